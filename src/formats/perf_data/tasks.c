#include "formats/perf_data/tasks.h"

#include "formats/perf_data/spaces.h"
#include "shapes/perf/names.h"

#include <inttypes.h>

static struct task *intern_task(struct tasks *tasks, int32_t pid, int32_t tid, int32_t idle_cpu)
{
    uint32_t *id = map_at(&tasks->by_tid, pair_key((uint32_t)idle_cpu + 1, (uint32_t)tid));
    if (*id == NO_ID) {
        *id = (uint32_t)tasks->list.count;
        struct task task = {.pid = pid, .tid = tid, .root = NO_ID, .idle_cpu = idle_cpu};
        ARRAY_PUSH(tasks->list, task);
    }
    return &tasks->list.at[*id];
}

struct task *tasks_find(struct tasks *tasks, int32_t pid, int32_t tid)
{
    return intern_task(tasks, pid, tid, -1);
}

struct task *tasks_find_stamped(struct tasks *tasks, struct stamp stamp)
{
    return intern_task(tasks, stamp.pid, stamp.tid, stamp.tid == 0 ? stamp.cpu : -1);
}

static void set_command(struct tasks *tasks, int32_t pid, int32_t tid, uint32_t command)
{
    struct task *task = tasks_find(tasks, pid, tid);
    task->pid = pid;
    task->command = command;
    task->root = NO_ID;
}

void tasks_rename(struct tasks *tasks, int32_t pid, int32_t tid, struct text command)
{
    set_command(tasks, pid, tid, pool_intern(&tasks->commands, text_trim(command)));
}

void tasks_fork(struct tasks *tasks, const struct task *parent, int32_t pid, int32_t tid,
                bool copies_space)
{
    if (pid != parent->pid && pid == tid) {
        uint32_t space = copies_space ? *tasks_space(tasks, parent->pid) : EMPTY_SPACE;
        *tasks_space(tasks, pid) = space;
    }
    set_command(tasks, pid, tid, parent->command);
}

uint32_t *tasks_space(struct tasks *tasks, int32_t pid)
{
    uint32_t *space = map_at(&tasks->spaces, (uint32_t)pid);
    if (*space == NO_ID)
        *space = EMPTY_SPACE;
    return space;
}

void tasks_show(struct tasks *tasks, struct task *task)
{
    if (task->root != NO_ID)
        return;
    /* As perf calls those that no record names. */
    struct buffer name = {0};
    if (task->command)
        buffer_add(&name, pool_text(&tasks->commands, task->command));
    else if (task->tid == 0)
        buffer_add_string(&name, "swapper");
    else
        buffer_printf(&name, ":%" PRId32, task->tid);
    uint32_t leader = map_get(&tasks->by_tid, (uint32_t)task->pid);
    uint32_t process = leader == NO_ID ? 0 : tasks->list.at[leader].command;
    task->root = perf_root_node(tasks->reader, buffer_text(&name), task->pid, task->tid);
    task->thread = perf_thread(tasks->reader->profile, task->pid, task->tid, task->idle_cpu,
                               buffer_text(&name), pool_text(&tasks->commands, process));
    buffer_release(&name);
}

void tasks_release(struct tasks *tasks)
{
    for (size_t i = 0; i < tasks->list.count; i++)
        buffer_release(&tasks->list.at[i].waiting);
    ARRAY_RELEASE(tasks->list);
    map_release(&tasks->by_tid);
    map_release(&tasks->spaces);
    pool_release(&tasks->commands);
}

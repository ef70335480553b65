#include "shapes/java/threads.h"

#include "shapes/java/names.h"
#include "shapes/java/waits.h"

static uint32_t parse_element(struct stack *stack, struct text line)
{
    return java_element_frame(stack->reader->profile, line);
}

void java_threads_init(struct java_threads *threads, struct reader *reader,
                       stack_line_parser *parse)
{
    struct profile *profile = reader->profile;
    *threads =
        (struct java_threads){.reader = reader,
                              .stack = {.reader = reader, .parse = parse ? parse : parse_element},
                              .blocking = {.profile = profile, .rules = java_waits},
                              .time_ns = NO_TIME,
                              .pid = UNKNOWN_PID};
    threads->samples = profile_samples_metric(profile, TEXT("samples"));
    threads->wall = profile_samples_metric(profile, TEXT("wall"));
    threads->off_cpu = profile_samples_metric(profile, TEXT("off-cpu"));
    waiting_metric(profile, threads->wall);
}

void java_threads_open(struct java_threads *threads, int64_t tid, struct text name,
                       uint64_t position)
{
    java_threads_close(threads);
    threads->is_open = true;
    threads->tid = tid;
    buffer_set(&threads->name, name);
    threads->position = position;
}

void java_threads_add_lock(struct java_threads *threads, enum java_lock_use use, struct text object)
{
    if (!threads->locks[use].size)
        java_add_class_name(&threads->locks[use], text_take_until(&object, '@'));
}

void java_threads_add_line(struct java_threads *threads, struct text line)
{
    if (!stack_add_line(&threads->stack, line))
        reader_lose(threads->reader, "skipped a malformed frame");
}

static struct text describe(struct java_threads *threads, enum wait_kind wait)
{
    struct object *metadata = &threads->metadata;
    object_add_text(metadata, "state", buffer_text(&threads->state));
    object_add_text(metadata, "waits_for", buffer_text(&threads->locks[JAVA_LOCK_AWAITED]));
    object_add_text(metadata, "holds", buffer_text(&threads->locks[JAVA_LOCK_HELD]));
    waiting_add_label(metadata, wait);
    return object_finish(metadata);
}

static bool is_carrier(const struct java_threads *threads, uint32_t node)
{
    const struct profile *profile = threads->reader->profile;
    return threads->lists_virtual_threads &&
           text_is(profile_frame_name(profile, profile->nodes.at[node].frame),
                   "jdk.internal.vm.Continuation.run");
}

/* Says whether the thread waits, and for what. */
static bool find_wait(struct java_threads *threads, uint32_t node, enum wait_kind *wait)
{
    struct text state = buffer_text(&threads->state);
    /* To the JVM, a thread that waits in native code is RUNNABLE; to jstack -F, all are BLOCKED. */
    bool ends_in_wait = blocking_is_certain(&threads->blocking, node);
    if (is_carrier(threads, node))
        *wait = WAIT_IDLE;
    else if (text_is(state, "BLOCKED") && !ends_in_wait)
        *wait = WAIT_LOCK;
    else if (ends_in_wait || (state.size && !text_is(state, "RUNNABLE")))
        *wait = blocking_kind(&threads->blocking, node);
    else
        return false;
    return true;
}

static void count_thread(struct java_threads *threads, uint32_t node)
{
    struct reader *reader = threads->reader;
    bool is_runnable = text_is(buffer_text(&threads->state), "RUNNABLE");
    enum wait_kind wait = WAIT_UNKNOWN;
    bool is_waiting = find_wait(threads, node, &wait);
    threads->lacks_states |= !threads->state.size;
    struct text metadata = reader_wants_metadata(reader) ? describe(threads, wait) : TEXT("");
    uint32_t thread = profile_thread(reader->profile, threads->pid, threads->tid,
                                     buffer_text(&threads->name), TEXT(""));
    uint32_t cell = reader_cell(reader, node, thread, metadata, threads->position);
    if (is_runnable || !is_waiting)
        profile_add(reader->profile, cell, threads->samples, 1, threads->time_ns);
    if (is_waiting)
        profile_add(reader->profile, cell, threads->off_cpu, 1, threads->time_ns);
    profile_add(reader->profile, cell, threads->wall, 1, threads->time_ns);
}

void java_threads_close(struct java_threads *threads)
{
    uint32_t node = stack_take_node(&threads->stack, threads->base);
    if (threads->is_open && node != ROOT_NODE)
        count_thread(threads, node);
    threads->is_open = false;
    threads->base = ROOT_NODE;
    threads->state.size = 0;
    threads->locks[JAVA_LOCK_AWAITED].size = threads->locks[JAVA_LOCK_HELD].size = 0;
}

void java_threads_finish(struct java_threads *threads)
{
    struct reader *reader = threads->reader;
    java_threads_close(threads);
    if (threads->lacks_states)
        reader_warn(reader, "the dump lacks its threads' states, so a thread counts as running "
                            "unless its stack ends in a wait; one that is blocked on a monitor "
                            "counts too");
    if (reader->profile->cells.count && !reader->profile->metrics.at[threads->samples].magnitude &&
        !reader->options->metric)
        reader_warn(reader, "no thread is RUNNABLE; --metric wall shows those that wait");
    stack_release(&threads->stack);
    blocking_release(&threads->blocking);
    buffer_release(&threads->name);
    buffer_release(&threads->state);
    buffer_release(&threads->locks[JAVA_LOCK_AWAITED]);
    buffer_release(&threads->locks[JAVA_LOCK_HELD]);
    object_release(&threads->metadata);
}

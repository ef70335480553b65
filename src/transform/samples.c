#include "transform/samples.h"

#include "base/map.h"
#include "base/number.h"
#include "model/carry.h"
#include "parse/json_stream.h"
#include "transform/labels.h"

#include <inttypes.h>

void samples_keep_between(struct profile *profile, int64_t from_ns, int64_t to_ns)
{
    struct profile kept;
    struct copy copy;
    copy_begin_rewrite(&copy, &kept, profile);
    struct carry how = {.has_range = true,
                        .from_ns = number_add_clamped(profile->start_ns, from_ns),
                        .to_ns = number_add_clamped(profile->start_ns, to_ns)};
    copy_nodes(&copy);
    for (size_t i = 0; i < profile->moments.count; i++) {
        struct moment moment = profile->moments.at[i];
        if (copy.cells[moment.cell] == NO_ID && carry_clip(&how, profile, &moment))
            copy_cell(&copy, moment.cell, copy.nodes[profile->cells.at[moment.cell].node]);
    }
    carry_and_replace(&copy, profile, &how);
}

struct condition {
    struct text key, value;
    bool is_negated;
};

static struct condition condition_of(const char *argument)
{
    struct condition condition = {.value = text_of(argument)};
    condition.key = text_take_until(&condition.value, '=');
    condition.is_negated = text_drop_suffix(&condition.key, "!");
    return condition;
}

/* Raises `matches` to `found` for each of the labels that the metadata has. */
static bool has_labels(const struct json *metadata, const struct words *labels,
                       enum label_match *matches, enum label_match found)
{
    bool has_all = true;
    for (size_t i = 0; i < labels->list.count; i++) {
        struct condition own = condition_of(labels->list.at[i]);
        const struct json *label = label_find(metadata, own.key);
        bool has_value = label_has_value(label, own.value);
        if (has_value)
            matches[i] = MAX(matches[i], found);
        for (size_t j = 0; j < labels->list.count && !own.is_negated; j++) {
            struct condition other = condition_of(labels->list.at[j]);
            has_value |= !other.is_negated && text_equal(other.key, own.key) &&
                         label_has_value(label, other.value);
        }
        has_all &= has_value != own.is_negated;
    }
    return has_all;
}

static bool is_thread_chosen(const struct profile *profile, uint32_t thread,
                             struct patterns *patterns)
{
    const struct thread *about = &profile->threads.at[thread];
    struct buffer text = {0};
    profile_describe_thread(profile, thread, &text);
    buffer_string(&text);
    bool is_chosen = patterns_match(patterns, buffer_text(&text));
    text.size = 0;
    buffer_printf(&text, "%" PRId64, about->tid);
    is_chosen |= about->tid != UNKNOWN_PID && patterns_match(patterns, buffer_text(&text));
    is_chosen |= about->name && patterns_match(patterns, profile_text(profile, about->name));
    buffer_release(&text);
    return is_chosen;
}

void samples_choose(struct profile *profile, struct patterns *threads, const struct words *labels,
                    enum label_match *matches)
{
    struct profile chosen;
    struct copy copy;
    struct json_document document = {0};
    struct map thread_verdicts = {0};
    struct map metadata_verdicts = {0};
    copy_begin_rewrite(&copy, &chosen, profile);
    copy_nodes(&copy);
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        const struct cell *cell = &profile->cells.at[i];
        uint32_t *on_thread = map_at(&thread_verdicts, cell->thread);
        bool has_weight = metric_weight(&profile->metrics.at[profile->metric], i) != 0;
        uint32_t *with_labels = map_at(&metadata_verdicts, pair_key(cell->metadata, has_weight));
        if (*on_thread == NO_ID)
            *on_thread = !threads->list.count || is_thread_chosen(profile, cell->thread, threads);
        if (*with_labels == NO_ID)
            *with_labels =
                !labels->list.count ||
                has_labels(json_parse(&document, profile_text(profile, cell->metadata)), labels,
                           matches, has_weight ? LABEL_MATCHED : LABEL_IN_OTHER_METRIC);
        if (*on_thread && *with_labels)
            copy_cell(&copy, i, copy.nodes[cell->node]);
    }
    carry_and_replace(&copy, profile, NULL);
    json_document_release(&document);
    map_release(&thread_verdicts);
    map_release(&metadata_verdicts);
}

static void name_process(struct buffer *name, const struct profile *profile,
                         const struct thread *thread, struct map *main_threads)
{
    uint32_t process = thread->process;
    if (!process && thread->pid != UNKNOWN_PID)
        process = map_get(main_threads, (uint64_t)thread->pid);
    if (!process) /* perf's command name is all there is */
        process = thread->name;
    buffer_add(name, process                      ? profile_text(profile, process)
                     : thread->pid == UNKNOWN_PID ? TEXT("(no process)")
                                                  : TEXT("Process"));
    if (thread->pid != UNKNOWN_PID)
        buffer_printf(name, " (%" PRId64 ")", thread->pid);
}

/* By process id: the name of the thread that has that id, or else of its first. */
static void find_main_threads(const struct profile *profile, struct map *main_threads)
{
    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct thread *thread = &profile->threads.at[i];
        uint32_t *name = map_at(main_threads, (uint64_t)thread->pid);
        if (*name == NO_ID || thread->tid == thread->pid)
            *name = thread->name;
    }
}

struct grouper {
    const struct profile *profile;
    struct text what;
    struct map main_threads;
    struct json_document document;
    struct buffer name;
};

static struct text name_group(struct grouper *grouper, const struct cell *cell)
{
    const struct profile *profile = grouper->profile;
    const struct thread *thread = &profile->threads.at[cell->thread];
    struct buffer *name = &grouper->name;
    struct text key = grouper->what;
    name->size = 0;
    if (text_drop_prefix(&key, "label:")) {
        label_describe(name, json_parse(&grouper->document, profile_text(profile, cell->metadata)),
                       key);
    } else if (text_is(key, "thread")) {
        profile_describe_thread(profile, cell->thread, name);
    } else if (text_is(key, "process")) {
        name_process(name, profile, thread, &grouper->main_threads);
    } else {
        buffer_add(name, profile_text(profile, thread->input));
    }
    return buffer_text(name);
}

/* By node: its twin below the root that it was last put under. Cells of one root come in runs. */
struct grafts {
    struct graft {
        uint32_t root, twin;
    } * of_node;
    ARRAY(uint32_t) missing;
};

static uint32_t graft(struct copy *copy, struct grafts *grafts, uint32_t root, uint32_t node)
{
    const struct node *nodes = copy->source->nodes.at;
    for (; node != ROOT_NODE && grafts->of_node[node].root != root; node = nodes[node].parent)
        ARRAY_PUSH(grafts->missing, node);
    uint32_t twin = node == ROOT_NODE ? root : grafts->of_node[node].twin;
    while (grafts->missing.count) {
        node = grafts->missing.at[--grafts->missing.count];
        twin = profile_child(copy->target, twin, copy_frame(copy, nodes[node].frame));
        grafts->of_node[node] = (struct graft){root, twin};
    }
    return twin;
}

static void add_roots(struct profile *profile, const char *what, bool keeps_stacks)
{
    struct profile grouped;
    struct copy copy;
    struct grouper grouper = {.profile = profile, .what = text_of(what)};
    struct map roots = {0};
    struct grafts grafts = {.of_node = memory_new(profile->nodes.count, sizeof(struct graft))};
    bool by_label = text_starts(grouper.what, "label:");
    find_main_threads(profile, &grouper.main_threads);
    copy_begin_rewrite(&copy, &grouped, profile);
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        const struct cell *cell = &profile->cells.at[i];
        uint32_t *root = map_at(&roots, by_label ? cell->metadata : cell->thread);
        if (*root == NO_ID) {
            struct frame_texts frame = {.name = name_group(&grouper, cell),
                                        .traits = keeps_stacks ? FUNCTION_IS_GROUP : 0};
            *root = profile_child(&grouped, ROOT_NODE, profile_frame(&grouped, &frame));
        }
        copy_cell(&copy, i, keeps_stacks ? graft(&copy, &grafts, *root, cell->node) : *root);
    }
    carry_and_replace(&copy, profile, NULL);
    map_release(&roots);
    free(grafts.of_node);
    ARRAY_RELEASE(grafts.missing);
    map_release(&grouper.main_threads);
    json_document_release(&grouper.document);
    buffer_release(&grouper.name);
}

void samples_group(struct profile *profile, const char *what)
{
    add_roots(profile, what, true);
}

void samples_total_by(struct profile *profile, const char *what)
{
    add_roots(profile, what, false);
}

#include "transform/samples.h"

#include "base/map.h"
#include "base/number.h"
#include "model/carry.h"
#include "parse/json_stream.h"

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
    copy_end_rewrite(&copy, profile, &how);
}

/* A label is a member of metadata; a key with dots also reaches into its objects. */
static const struct json *find_label(const struct json *object, struct text key)
{
    while (object) {
        const struct json *inner = NULL;
        JSON_FOR_EACH (member, object) {
            if (text_equal(member->key, key))
                return member;
            if (member->type == JSON_OBJECT &&
                text_equal(member->key, text_head(key, member->key.size)) &&
                text_first(text_after(key, member->key.size)) == '.')
                inner = member;
        }
        key = text_after(key, inner ? inner->key.size + 1 : 0);
        object = inner;
    }
    return NULL;
}

/* pprof allows a key several values. */
static bool has_value(const struct json *label, struct text value)
{
    if (!json_is(label, JSON_ARRAY))
        return label && label->type != JSON_OBJECT && text_equal(label->text, value);
    JSON_FOR_EACH (item, label)
        if (text_equal(item->text, value))
            return true;
    return false;
}

static bool has_labels(const struct json *metadata, const struct words *labels,
                       bool *is_label_found)
{
    bool has_all = true;
    for (size_t i = 0; i < labels->list.count; i++) {
        struct text key =
            text_take_until(&(struct text){labels->list.at[i], strlen(labels->list.at[i])}, '=');
        bool has_key = false;
        for (size_t j = 0; j < labels->list.count; j++) {
            struct text value = text_of(labels->list.at[j]);
            if (text_equal(text_take_until(&value, '='), key) &&
                has_value(find_label(metadata, key), value))
                has_key = is_label_found[j] = true;
        }
        has_all &= has_key;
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
                    bool *is_label_found)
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
        uint32_t *with_labels = map_at(&metadata_verdicts, cell->metadata);
        if (*on_thread == NO_ID)
            *on_thread = !threads->list.count || is_thread_chosen(profile, cell->thread, threads);
        if (*with_labels == NO_ID)
            *with_labels = !labels->list.count ||
                           has_labels(json_parse(&document, profile_text(profile, cell->metadata)),
                                      labels, is_label_found);
        if (*on_thread && *with_labels)
            copy_cell(&copy, i, copy.nodes[cell->node]);
    }
    copy_end_rewrite(&copy, profile, NULL);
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
        const struct json *label =
            find_label(json_parse(&grouper->document, profile_text(profile, cell->metadata)), key);
        buffer_add_string(name, label ? "" : "(no ");
        buffer_add(name, key);
        buffer_add_byte(name, label ? '=' : ')');
        if (json_is(label, JSON_STRING))
            buffer_add(name, label->text);
        else if (label)
            json_format(name, label);
    } else if (text_is(key, "thread")) {
        profile_describe_thread(profile, cell->thread, name);
    } else if (text_is(key, "process")) {
        name_process(name, profile, thread, &grouper->main_threads);
    } else {
        buffer_add(name, profile_text(profile, thread->input));
    }
    return buffer_text(name);
}

/* The twin of a node below another root. Each pair of root and node is made once. */
static uint32_t graft(struct copy *copy, struct map *twins, uint32_t root, uint32_t node)
{
    const struct node *nodes = copy->source->nodes.at;
    ARRAY(uint32_t) missing = {0};
    uint32_t twin = NO_ID;
    for (; node != ROOT_NODE && (twin = map_get(twins, pair_key(root, node))) == NO_ID;
         node = nodes[node].parent)
        ARRAY_PUSH(missing, node);
    twin = node == ROOT_NODE ? root : twin;
    while (missing.count) {
        node = missing.at[--missing.count];
        twin = profile_child(copy->target, twin, copy_frame(copy, nodes[node].frame));
        map_put(twins, pair_key(root, node), twin);
    }
    ARRAY_RELEASE(missing);
    return twin;
}

void samples_group(struct profile *profile, const char *what)
{
    struct profile grouped;
    struct copy copy;
    struct grouper grouper = {.profile = profile, .what = text_of(what)};
    struct map roots = {0};
    struct map twins = {0};
    bool by_label = text_starts(grouper.what, "label:");
    find_main_threads(profile, &grouper.main_threads);
    copy_begin_rewrite(&copy, &grouped, profile);
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        const struct cell *cell = &profile->cells.at[i];
        uint32_t *root = map_at(&roots, by_label ? cell->metadata : cell->thread);
        if (*root == NO_ID)
            *root = profile_child(&grouped, ROOT_NODE,
                                  profile_group_frame(&grouped, name_group(&grouper, cell)));
        copy_cell(&copy, i, graft(&copy, &twins, *root, cell->node));
    }
    copy_end_rewrite(&copy, profile, NULL);
    map_release(&roots);
    map_release(&twins);
    map_release(&grouper.main_threads);
    json_document_release(&grouper.document);
    buffer_release(&grouper.name);
}

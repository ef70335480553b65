#include "formats/pprof/labels.h"

#include "base/escape.h"
#include "base/number.h"
#include "formats/pprof/thread_labels.h"
#include "parse/protobuf.h"
#include "reader/held.h"
#include "shapes/located/values.h"

static int by_key(const void *a, const void *b, void *context)
{
    (void)context;
    return text_compare(((const struct label *)a)->key, ((const struct label *)b)->key);
}

/* False if the label says nothing about a thread, or nothing new. */
static bool describe_thread(struct profile *profile, struct thread *thread,
                            const struct label *label)
{
    enum thread_key role = pprof_thread_label(label->key);
    if (role == THREAD_NAME || role == THREAD_PROCESS) {
        uint32_t *name = role == THREAD_NAME ? &thread->name : &thread->process;
        if (*name || !label->string.size)
            return false;
        *name = profile_string(profile, label->string);
        return true;
    }
    int64_t *id = role == THREAD_TID ? &thread->tid : &thread->pid;
    int64_t number = label->number;
    if (role == NOT_A_THREAD_LABEL || *id != UNKNOWN_PID ||
        (label->string.size && !number_parse_integer(label->string, &number)))
        return false;
    *id = number;
    return true;
}

static void add_value(struct labels *labels, struct buffer *out, const struct label *label)
{
    if (label->string.size)
        escape_json(out, label->string);
    else if (!label->unit.size || text_equal(label->unit, label->key))
        number_format(out, label->number, 0);
    else
        located_format_amount(labels->tables->reader->profile, out, label->key, label->number,
                              label->unit);
}

/* The values of a key that comes more than once become an array. */
static struct text make_metadata(struct labels *labels)
{
    const struct label *list = labels->list.at;
    ARRAY_SORT(labels->list, by_key, NULL);
    for (size_t first = 0, end = 0; first < labels->list.count; first = end) {
        while (end < labels->list.count && text_equal(list[end].key, list[first].key))
            end++;
        struct buffer *out = object_key(&labels->metadata, list[first].key);
        for (size_t i = first; i < end; i++) {
            if (end - first > 1)
                buffer_add_byte(out, i == first ? '[' : ',');
            add_value(labels, out, &list[i]);
        }
        if (end - first > 1)
            buffer_add_byte(out, ']');
    }
    struct profile *profile = labels->tables->reader->profile;
    return profile_text(profile, profile_string(profile, object_finish(&labels->metadata)));
}

static struct label decode_label(struct tables *tables, struct text bytes)
{
    struct varint_fields record = tables_record(tables, bytes);
    return (struct label){
        .key = tables_string(tables, record.at[LABEL_KEY]),
        .string = tables_string(tables, record.at[LABEL_STRING]),
        .unit = tables_string(tables, record.at[LABEL_UNIT]),
        .number = (int64_t)record.at[LABEL_NUMBER],
    };
}

static struct label_set decode_set(struct labels *labels, struct text fields)
{
    struct reader *reader = labels->tables->reader;
    struct thread thread = {.pid = UNKNOWN_PID, .tid = UNKNOWN_PID};
    labels->list.count = 0;
    struct cursor message = cursor_over(fields);
    for (struct field field; protobuf_next(&message, &field);) {
        if (field.number != SAMPLE_LABEL)
            continue;
        struct label label = decode_label(labels->tables, field.bytes);
        labels->spelled_bytes += label.key.size + label.string.size + label.unit.size;
        if (held_check(reader, labels->spelled_bytes, "labels") != 0)
            return (struct label_set){NO_THREAD, {0}};
        if (describe_thread(reader->profile, &thread, &label) || !reader_wants_metadata(reader))
            continue;
        struct text key = label.key;
        if (labels->tables->is_ours && text_drop_prefix(&key, PPROF_METADATA_PREFIX) &&
            pprof_thread_label(key) != NOT_A_THREAD_LABEL)
            label.key = key;
        ARRAY_PUSH(labels->list, label);
    }
    return (struct label_set){profile_intern_thread(reader->profile, thread),
                              make_metadata(labels)};
}

struct label_set labels_find(struct labels *labels, struct text fields)
{
    uint32_t id = pool_intern(&labels->encodings, fields);
    if (id > labels->sets.count) {
        struct label_set set = decode_set(labels, fields);
        ARRAY_PUSH(labels->sets, set);
    }
    return id ? labels->sets.at[id - 1] : (struct label_set){NO_THREAD, {0}};
}

void labels_release(struct labels *labels)
{
    pool_release(&labels->encodings);
    ARRAY_RELEASE(labels->sets);
    ARRAY_RELEASE(labels->list);
    object_release(&labels->metadata);
}

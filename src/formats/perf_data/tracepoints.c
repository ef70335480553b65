/*
 * Among its binary framing, the tracing data holds each tracepoint's "format" file from tracefs:
 *
 *     ID: 316
 *     format:
 *         field:char prev_comm[16];   offset:8;   size:16;    signed:0;
 */
#include "formats/perf_data/tracepoints.h"

#include "base/number.h"
#include "parse/cursor.h"

#include <inttypes.h>

#define MOST_FIELDS 64

enum field_shape {
    FIELD_UNSIGNED,
    FIELD_SIGNED,
    FIELD_POINTER,
    FIELD_STRING,
    FIELD_LOCATED_STRING, /* a 16-bit offset and a 16-bit size */
};

struct tracepoint_field {
    uint64_t id;
    uint32_t name, offset, size;
    enum field_shape shape;
};

/* From " offset:8;" */
static uint32_t take_number(struct text *rest)
{
    uint64_t number = 0;
    text_take_until(rest, ':');
    number_parse_unsigned(text_take_until(rest, ';'), &number);
    return (uint32_t)number;
}

static void add_field(struct tracepoints *tracepoints, uint64_t id, struct text line)
{
    struct text type = text_take_until(&line, ';');
    bool is_array = text_contains(type, "[");
    struct text name = text_take_last_word(&type);
    name = text_take_until(&name, '[');
    struct tracepoint_field field = {.id = id, .name = pool_intern(&tracepoints->names, name)};
    field.offset = take_number(&line);
    field.size = take_number(&line);
    field.shape = take_number(&line) ? FIELD_SIGNED : FIELD_UNSIGNED;
    if (text_starts(type, "__data_loc char"))
        field.shape = FIELD_LOCATED_STRING;
    else if (is_array && text_is(text_trim(type), "char"))
        field.shape = FIELD_STRING;
    else if (is_array || !field.size || field.size > sizeof(uint64_t))
        return;
    else if (text_contains(type, "*"))
        field.shape = FIELD_POINTER;
    if (!text_starts(name, "common_") && !text_starts(name, "__"))
        ARRAY_PUSH(tracepoints->fields, field);
}

void tracepoints_read(struct tracepoints *tracepoints, struct text tracing_data)
{
    uint64_t id = 0;
    while (tracing_data.size) {
        struct text line = text_take_line(&tracing_data);
        if (text_drop_prefix(&line, "ID: ") && number_parse_unsigned(line, &id))
            map_put(&tracepoints->first_fields, id, (uint32_t)tracepoints->fields.count);
        else if (id && text_drop_prefix(&line, "\tfield:"))
            add_field(tracepoints, id, line);
    }
}

void tracepoints_release(struct tracepoints *tracepoints)
{
    map_release(&tracepoints->first_fields);
    ARRAY_RELEASE(tracepoints->fields);
    pool_release(&tracepoints->names);
}

static bool read_number(const struct tracepoint_field *field, struct text raw, uint64_t *value)
{
    struct cursor cursor = cursor_over(text_after(raw, field->offset));
    uint64_t sign = field->shape == FIELD_SIGNED ? (uint64_t)1 << (8 * field->size - 1) % 64 : 0;
    *value = (cursor_little(&cursor, field->size) ^ sign) - sign;
    return !cursor.failed;
}

static void describe_field(struct object *metadata, struct text name,
                           const struct tracepoint_field *field, struct text raw)
{
    struct text bytes = text_head(text_after(raw, field->offset), field->size);
    struct cursor cursor = cursor_over(bytes);
    if (field->shape == FIELD_LOCATED_STRING) {
        size_t offset = cursor_u16(&cursor);
        bytes = text_head(text_after(raw, offset), cursor_u16(&cursor));
    }
    if (field->shape == FIELD_STRING || field->shape == FIELD_LOCATED_STRING) {
        object_add_text(metadata, name.at, text_take_until(&bytes, '\0'));
        return;
    }
    uint64_t value;
    if (!read_number(field, raw, &value))
        return;
    if (field->shape == FIELD_SIGNED)
        object_add_integer(metadata, name.at, (int64_t)value);
    else if (field->shape == FIELD_POINTER)
        buffer_printf(object_key(metadata, name), "\"0x%" PRIx64 "\"", value);
    else
        buffer_printf(object_key(metadata, name), "%" PRIu64, value);
}

void tracepoints_metadata(struct tracepoints *tracepoints, uint64_t id, struct text raw,
                          struct object *metadata)
{
    size_t first = map_get(&tracepoints->first_fields, id);
    for (size_t i = first; i < tracepoints->fields.count && i - first < MOST_FIELDS; i++) {
        const struct tracepoint_field *field = &tracepoints->fields.at[i];
        if (field->id != id)
            break;
        describe_field(metadata, pool_text(&tracepoints->names, field->name), field, raw);
    }
}

bool tracepoints_number(struct tracepoints *tracepoints, uint64_t id, struct text raw,
                        const char *name, int64_t *value)
{
    size_t first = map_get(&tracepoints->first_fields, id);
    for (size_t i = first; i < tracepoints->fields.count && i - first < MOST_FIELDS; i++) {
        const struct tracepoint_field *field = &tracepoints->fields.at[i];
        uint64_t number;
        if (field->id == id && text_is(pool_text(&tracepoints->names, field->name), name) &&
            field->shape <= FIELD_SIGNED && read_number(field, raw, &number)) {
            *value = (int64_t)number;
            return true;
        }
    }
    return false;
}

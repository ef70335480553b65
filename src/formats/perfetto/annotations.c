#include "formats/perfetto/annotations.h"

#include "base/escape.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/real.h"
#include "parse/json_stream.h"

#include <inttypes.h>

enum {
    ANNOTATION_NAME_IID = 1,
    ANNOTATION_BOOL = 2,
    ANNOTATION_UNSIGNED = 3,
    ANNOTATION_INTEGER = 4,
    ANNOTATION_DOUBLE = 5,
    ANNOTATION_STRING = 6,
    ANNOTATION_POINTER = 7,
    ANNOTATION_NESTED = 8,
    ANNOTATION_JSON = 9,
    ANNOTATION_NAME = 10,
    ANNOTATION_MEMBERS = 11,
    ANNOTATION_ITEMS = 12,
    ANNOTATION_STRING_IID = 17,
    NESTED_KEYS = 2,
    NESTED_MEMBERS = 3,
    NESTED_ITEMS = 4,
    NESTED_INTEGER = 5,
    NESTED_DOUBLE = 6,
    NESTED_BOOL = 7,
    NESTED_STRING = 8,
};

#define MOST_LEVELS 32

/* The older NestedValue has the same scalars under other numbers. */
static uint32_t scalar_kind(uint32_t number, bool is_nested)
{
    static const uint32_t kinds[] = {
        [NESTED_INTEGER] = ANNOTATION_INTEGER,
        [NESTED_DOUBLE] = ANNOTATION_DOUBLE,
        [NESTED_BOOL] = ANNOTATION_BOOL,
        [NESTED_STRING] = ANNOTATION_STRING,
    };
    if (!is_nested)
        return number;
    return number < COUNT_OF(kinds) ? kinds[number] : 0;
}

static bool add_scalar(struct perfetto *trace, const struct field *field, bool is_nested)
{
    struct buffer *out = &trace->metadata.json;
    switch (scalar_kind(field->number, is_nested)) {
    case ANNOTATION_BOOL:
        buffer_add_string(out, field->value ? "true" : "false");
        return true;
    case ANNOTATION_UNSIGNED:
        buffer_printf(out, "%" PRIu64, field->value);
        return true;
    case ANNOTATION_INTEGER:
        number_format(out, (int64_t)field->value, 0);
        return true;
    case ANNOTATION_DOUBLE:
        real_format_json(out, field->value);
        return true;
    case ANNOTATION_POINTER:
        buffer_printf(out, "\"0x%" PRIx64 "\"", field->value);
        return true;
    case ANNOTATION_STRING:
        escape_json(out, field->bytes);
        return true;
    case ANNOTATION_STRING_IID:
        escape_json(out,
                    profile_text(trace->reader->profile,
                                 perfetto_string(trace, TABLE_ANNOTATION_STRINGS, field->value)));
        return true;
    case ANNOTATION_JSON: {
        const struct json *value = json_parse(&trace->document, field->bytes);
        if (value)
            json_format(out, value);
        else
            escape_json(out, field->bytes);
        return true;
    }
    default:
        return false;
    }
}

static struct text name_of(struct perfetto *trace, struct text annotation)
{
    struct field field;
    for (struct cursor fields = cursor_over(annotation); perfetto_next(trace, &fields, &field);) {
        if (field.number == ANNOTATION_NAME)
            return field.bytes;
        if (field.number == ANNOTATION_NAME_IID)
            return profile_text(trace->reader->profile,
                                perfetto_string(trace, TABLE_ANNOTATION_NAMES, field.value));
    }
    return TEXT("");
}

/* A NestedValue lists its keys apart from its members. */
static struct text next_key(struct cursor *keys)
{
    struct field key;
    return protobuf_find(keys, NESTED_KEYS, &key) ? key.bytes : TEXT("");
}

/* Interned strings would let a small event spell huge metadata. */
static bool has_room(struct perfetto *trace, int level)
{
    if (level < MOST_LEVELS && trace->metadata.json.size < MAX_NAME_BYTES)
        return true;
    reader_lose(trace->reader, "cut annotations that are longer than 1 MiB or 32 levels deep");
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): down to MOST_LEVELS
static void add_value(struct perfetto *trace, struct text value, bool is_nested, int level)
{
    struct buffer *out = &trace->metadata.json;
    uint32_t members = is_nested ? NESTED_MEMBERS : ANNOTATION_MEMBERS;
    uint32_t items = is_nested ? NESTED_ITEMS : ANNOTATION_ITEMS;
    uint32_t list = 0; /* one of those, once it is open */
    struct cursor keys = cursor_over(value);
    struct field field;
    for (struct cursor fields = cursor_over(value); perfetto_next(trace, &fields, &field);) {
        if (!list && !is_nested && field.number == ANNOTATION_NESTED) {
            add_value(trace, field.bytes, true, level);
            return;
        }
        if (!list && add_scalar(trace, &field, is_nested))
            return;
        if (list ? field.number != list : field.number != members && field.number != items)
            continue;
        if (!has_room(trace, level))
            break;
        buffer_add_string(out, list ? "," : field.number == members ? "{" : "[");
        list = field.number;
        if (list == members) {
            escape_json(out, is_nested ? next_key(&keys) : name_of(trace, field.bytes));
            buffer_add_byte(out, ':');
        }
        add_value(trace, field.bytes, is_nested, level + 1);
    }
    buffer_add_string(out, !list ? "null" : list == members ? "}" : "]");
}

void perfetto_annotate(struct perfetto *trace, struct text annotation)
{
    if (!has_room(trace, 0))
        return;
    object_key(&trace->metadata, name_of(trace, annotation));
    add_value(trace, annotation, false, 0);
}

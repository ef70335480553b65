#include "formats/otlp/message.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/real.h"

/* A list may name one long string of the table any number of times. */
#define MAX_VALUE_BYTES ((size_t)1 << 20)

bool otlp_next(struct otlp *otlp, struct cursor *message, uint32_t number, struct field *field)
{
    if (protobuf_find(message, number, field))
        return true;
    otlp->is_malformed |= message->failed;
    return false;
}

struct field otlp_field(struct otlp *otlp, struct text message, uint32_t number)
{
    struct cursor rest = cursor_over(message);
    struct field field;
    return number && otlp_next(otlp, &rest, number, &field) ? field : (struct field){0};
}

struct text otlp_bytes(struct otlp *otlp, struct text message, uint32_t number)
{
    struct field field = otlp_field(otlp, message, number);
    return field.type == WIRE_BYTES ? field.bytes : TEXT("");
}

struct text otlp_string(struct otlp *otlp, uint64_t index)
{
    if (index < otlp->strings.count)
        return otlp->strings.at[index];
    if (index)
        reader_lose(otlp->reader, "an index lies outside the table of strings");
    return TEXT("");
}

/* Field 1 is the key or its index. Field 3 is the unit's index or, in a KeyValue, the key's. */
struct attribute otlp_attribute(struct otlp *otlp, struct text message)
{
    struct field fields[ATTRIBUTE_UNIT + 1];
    otlp->is_malformed |= !protobuf_unpack(message, fields, COUNT_OF(fields));
    const struct field *key = &fields[ATTRIBUTE_KEY];
    struct text third = otlp_string(otlp, fields[ATTRIBUTE_UNIT].value);
    struct text value =
        fields[ATTRIBUTE_VALUE].type == WIRE_BYTES ? fields[ATTRIBUTE_VALUE].bytes : TEXT("");
    if (!key->bytes.size)
        return (struct attribute){third, value};
    if (key->type == WIRE_BYTES)
        return (struct attribute){key->bytes, value};
    return (struct attribute){otlp_string(otlp, key->value), value, third};
}

/* An AnyValue has one field, or none. */
static struct field choice_of(struct otlp *otlp, struct text value)
{
    struct cursor rest = cursor_over(value);
    struct field field;
    if (!protobuf_next(&rest, &field))
        field = (struct field){0};
    otlp->is_malformed |= rest.failed;
    if (field.number == VALUE_STRING_INDEX)
        field = (struct field){VALUE_STRING, WIRE_BYTES, 0, otlp_string(otlp, field.value)};
    return field;
}

struct text otlp_value_text(struct otlp *otlp, struct text value)
{
    struct field field = choice_of(otlp, value);
    return field.number == VALUE_STRING ? field.bytes : TEXT("");
}

int64_t otlp_value_integer(struct otlp *otlp, struct text value, int64_t otherwise)
{
    struct field field = choice_of(otlp, value);
    int64_t number = (int64_t)field.value;
    return field.number == VALUE_INTEGER ||
                   (field.number == VALUE_STRING && field.bytes.size <= 20 &&
                    number_parse_integer(field.bytes, &number))
               ? number
               : otherwise;
}

static void spell_hex(char *digits, struct text bytes)
{
    for (size_t i = 0; i < 2 * bytes.size; i++)
        digits[i] = "0123456789abcdef"[(uint8_t)bytes.at[i / 2] >> (i % 2 ? 0 : 4) & 15];
}

static void format_scalar(struct buffer *out, const struct field *field)
{
    switch (field->number) {
    case VALUE_STRING:
        escape_json(out, field->bytes);
        break;
    case VALUE_BOOLEAN:
        buffer_add_string(out, field->value ? "true" : "false");
        break;
    case VALUE_INTEGER:
        number_format(out, (int64_t)field->value, 0);
        break;
    case VALUE_DOUBLE:
        real_format_json(out, field->value);
        break;
    case VALUE_BYTES:
        buffer_add_byte(out, '"');
        spell_hex(buffer_room(out, 2 * field->bytes.size), field->bytes);
        out->size += 2 * field->bytes.size;
        buffer_add_byte(out, '"');
        break;
    default:
        buffer_add_string(out, "null");
    }
}

// NOLINTNEXTLINE(misc-no-recursion): down to MAX_VALUE_DEPTH
static void format_value(struct otlp *otlp, struct buffer *out, struct text value, int depth,
                         size_t most_bytes)
{
    struct field field = choice_of(otlp, value);
    bool is_map = field.number == VALUE_MAP;
    if (!is_map && field.number != VALUE_LIST) {
        format_scalar(out, &field);
        return;
    }
    buffer_add_byte(out, is_map ? '{' : '[');
    size_t start = out->size;
    struct field item;
    OTLP_FOR_EACH (otlp, item, field.bytes, VALUE_ITEMS) {
        if (depth == MAX_VALUE_DEPTH || out->size > most_bytes) {
            reader_lose(otlp->reader, "an attribute is cut at 1 MiB or 8 levels of nesting");
            break;
        }
        if (out->size > start)
            buffer_add_byte(out, ',');
        if (is_map) {
            struct attribute member = otlp_attribute(otlp, item.bytes);
            escape_json(out, member.key);
            buffer_add_byte(out, ':');
            item.bytes = member.value;
        }
        format_value(otlp, out, item.bytes, depth + 1, most_bytes);
    }
    buffer_add_byte(out, is_map ? '}' : ']');
}

void otlp_format_value(struct otlp *otlp, struct buffer *out, struct text value)
{
    format_value(otlp, out, value, 0, out->size + MAX_VALUE_BYTES);
}

uint64_t otlp_double_bits(struct text number)
{
    char digits[64] = "";
    if (number.size)
        memcpy(digits, number.at, MIN(number.size, sizeof digits - 1));
    double value = strtod(digits, NULL);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

struct text otlp_spell_id(struct text id, enum id_size size, struct id_digits *digits)
{
    if (id.size != (size_t)size)
        return id;
    spell_hex(digits->at, id);
    return (struct text){digits->at, 2 * id.size};
}

#include "formats/jfr/types.h"

#include "base/number.h"
#include "base/utf8.h"

/* The JDK's own types nest three deep. */
#define DEEPEST_VALUE 16

_Static_assert(JFR_ROLE_COUNT <= 32, "a record has a bit for each role");

enum string_form {
    STRING_NULL,
    STRING_EMPTY,
    STRING_CONSTANT,
    STRING_UTF8,
    STRING_UTF16,
    STRING_LATIN1,
};

/* The JVM's "modified UTF-8" spells a character past U+FFFF as two surrogates, three bytes each. */
static void add_modified_utf8(struct buffer *out, struct text text)
{
    for (size_t plain; (plain = text_find_byte(text, '\xed')) != NOT_FOUND;) {
        buffer_add(out, text_head(text, plain));
        text = text_after(text, plain);
        const uint8_t *at = (const uint8_t *)text.at;
        bool is_pair = text.size >= 6 && at[1] >> 4 == 0xa && at[3] == 0xed && at[4] >> 4 == 0xb;
        if (is_pair)
            utf8_add(out, 0x10000U + ((at[1] & 0xfU) << 16 | (at[2] & 0x3fU) << 10 |
                                      (at[4] & 0xfU) << 6 | (at[5] & 0x3fU)));
        else
            buffer_add_byte(out, text.at[0]);
        text = text_after(text, is_pair ? 6 : 1);
    }
    buffer_add(out, text);
}

static void read_utf16(struct cursor *cursor, struct buffer *out)
{
    struct buffer units = {0};
    for (size_t left = cursor_check_count(cursor, jfr_varint(cursor), 1); left; left--) {
        uint64_t unit = jfr_varint(cursor);
        if (out)
            buffer_add(&units, (struct text){(char[]){(char)unit, (char)(unit >> 8)}, 2});
    }
    if (out)
        utf8_add_utf16(out, buffer_text(&units));
    buffer_release(&units);
}

bool jfr_read_string(struct cursor *cursor, struct buffer *out, uint64_t *key)
{
    uint8_t form = cursor_u8(cursor);
    if (form == STRING_CONSTANT) {
        *key = jfr_varint(cursor);
    } else if (form == STRING_UTF16) {
        read_utf16(cursor, out);
    } else if (form == STRING_UTF8 || form == STRING_LATIN1) {
        struct text bytes = cursor_bytes(cursor, jfr_varint(cursor));
        if (out && form == STRING_UTF8)
            add_modified_utf8(out, bytes);
        for (size_t i = 0; out && form == STRING_LATIN1 && i < bytes.size; i++)
            utf8_add(out, (uint8_t)bytes.at[i]);
    } else if (form != STRING_NULL && form != STRING_EMPTY) {
        cursor_fail(cursor);
    }
    return form == STRING_CONSTANT;
}

static enum jfr_role role_named(struct text name)
{
    static const struct {
        const char *name;
        enum jfr_role role;
    } roles[] = {
        {"startTime", JFR_START_TIME},
        {"duration", JFR_DURATION},
        {"eventThread", JFR_THREAD},
        {"sampledThread", JFR_THREAD},
        {"stackTrace", JFR_STACK_TRACE},
        {"state", JFR_STATE},
        {"objectClass", JFR_CLASS},
        {"monitorClass", JFR_CLASS},
        {"parkedClass", JFR_CLASS},
        {"weight", JFR_SIZE},
        {"allocationSize", JFR_SIZE},
        {"size", JFR_SIZE},
        {"tlabSize", JFR_TLAB_SIZE},
        {"samples", JFR_SAMPLES},
        {"samplingPeriod", JFR_SAMPLING_PERIOD},
        {"previousOwner", JFR_PREVIOUS_OWNER},
        {"truncated", JFR_TRUNCATED},
        {"frames", JFR_FRAMES},
        {"method", JFR_METHOD},
        {"lineNumber", JFR_LINE},
        {"type", JFR_TYPE},
        {"name", JFR_NAME},
        {"string", JFR_NAME},
        {"javaName", JFR_NAME},
        {"descriptor", JFR_DESCRIPTOR},
        {"description", JFR_DESCRIPTION},
        {"osName", JFR_OS_NAME},
        {"osThreadId", JFR_OS_THREAD_ID},
        {"javaThreadId", JFR_JAVA_THREAD_ID},
        {"id", JFR_ID},
        {"value", JFR_VALUE},
        {"pid", JFR_PID},
        {"jvmVersion", JFR_JVM_VERSION},
        {"javaArguments", JFR_JAVA_ARGUMENTS},
        {"osVersion", JFR_OS_VERSION},
    };
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (text_is(name, roles[i].name))
            return roles[i].role;
    return JFR_IGNORED;
}

static enum jfr_encoding encoding_of(struct text type)
{
    static const char *const varints[] = {"char", "short", "int", "long", NULL};
    if (text_is_any(type, varints))
        return JFR_AS_VARINT;
    if (text_is(type, "boolean") || text_is(type, "byte"))
        return JFR_AS_BYTE;
    if (text_is(type, "float"))
        return JFR_AS_FLOAT;
    if (text_is(type, "double"))
        return JFR_AS_DOUBLE;
    return text_is(type, "java.lang.String") ? JFR_AS_STRING : JFR_AS_FIELDS;
}

/* The metadata is a tree of elements, like XML, whose words are places in a table of strings. */
struct metadata {
    struct cursor cursor;
    ARRAY(struct text) strings;
};

struct element {
    struct text tag, name;
    uint64_t id, type_id;
    bool is_constant, is_array;
    uint64_t children;
};

static void read_strings(struct metadata *metadata, struct pool *pool)
{
    struct cursor *cursor = &metadata->cursor;
    struct buffer string = {0};
    for (uint64_t left = jfr_varint(cursor), key; left && !cursor->failed; left--) {
        string.size = 0;
        jfr_read_string(cursor, &string, &key);
        ARRAY_PUSH(metadata->strings, pool_text(pool, pool_intern(pool, buffer_text(&string))));
    }
    buffer_release(&string);
}

static struct text read_word(struct metadata *metadata)
{
    uint64_t index = jfr_varint(&metadata->cursor);
    if (index < metadata->strings.count)
        return metadata->strings.at[index];
    cursor_fail(&metadata->cursor);
    return TEXT("");
}

static struct element read_element(struct metadata *metadata)
{
    struct cursor *cursor = &metadata->cursor;
    struct element element = {.tag = read_word(metadata)};
    for (uint64_t left = jfr_varint(cursor); left && !cursor->failed; left--) {
        struct text key = read_word(metadata);
        struct text value = read_word(metadata);
        if (text_is(key, "name"))
            element.name = value;
        else if (text_is(key, "id"))
            number_parse_unsigned(value, &element.id);
        else if (text_is(key, "class"))
            number_parse_unsigned(value, &element.type_id);
        else if (text_is(key, "constantPool"))
            element.is_constant = text_is(value, "true");
        else if (text_is(key, "dimension"))
            element.is_array = !text_is(value, "0");
    }
    element.children = cursor_check_count(cursor, jfr_varint(cursor), 1);
    return element;
}

/* A field may be of a type that is declared after it. */
static bool link_fields(struct jfr_types *types)
{
    for (size_t i = 0; i < types->fields.count; i++) {
        struct jfr_field *field = &types->fields.at[i];
        field->type = map_get(&types->by_id, field->type_id);
        if (field->type == NO_ID)
            return false;
        field->encoding = field->is_constant ? JFR_AS_VARINT : types->list.at[field->type].encoding;
    }
    for (size_t i = 0; i < types->list.count; i++) {
        struct jfr_type *type = &types->list.at[i];
        type->is_varints = type->field_count > 0;
        for (size_t j = type->first_field; j < type->first_field + type->field_count; j++)
            type->is_varints &=
                types->fields.at[j].encoding == JFR_AS_VARINT && !types->fields.at[j].is_array;
    }
    return true;
}

bool jfr_types_read(struct jfr_types *types, struct cursor event)
{
    struct metadata metadata = {.cursor = event};
    for (int i = 0; i < 3; i++) /* its time, duration and number */
        jfr_varint(&metadata.cursor);
    read_strings(&metadata, &types->strings);
    /* Elements lie in preorder, so a field belongs to the last class before it. */
    for (uint64_t left = 1; left && !metadata.cursor.failed; left--) {
        struct element element = read_element(&metadata);
        left += element.children;
        if (text_is(element.tag, "class")) {
            map_put(&types->by_id, element.id, (uint32_t)types->list.count);
            ARRAY_PUSH(types->list, (struct jfr_type){element.name, encoding_of(element.name),
                                                      types->fields.count, 0, false});
        } else if (text_is(element.tag, "field") && types->list.count) {
            ARRAY_PUSH(types->fields, (struct jfr_field){.role = role_named(element.name),
                                                         .is_constant = element.is_constant,
                                                         .is_array = element.is_array,
                                                         .type_id = element.type_id});
            ARRAY_LAST(types->list).field_count++;
        }
    }
    ARRAY_RELEASE(metadata.strings);
    return !metadata.cursor.failed && link_fields(types);
}

void jfr_types_release(struct jfr_types *types)
{
    ARRAY_RELEASE(types->list);
    ARRAY_RELEASE(types->fields);
    map_release(&types->by_id);
    pool_release(&types->strings);
}

static inline uint64_t read_scalar(struct cursor *cursor, enum jfr_encoding encoding)
{
    uint64_t key;
    if (encoding == JFR_AS_VARINT)
        return jfr_varint(cursor);
    if (encoding == JFR_AS_BYTE)
        return cursor_u8(cursor);
    if (encoding == JFR_AS_STRING)
        jfr_read_string(cursor, NULL, &key);
    else
        cursor_bytes(cursor, encoding == JFR_AS_FLOAT ? 4 : 8);
    return 0;
}

/* Stack frames are most of a chunk's constants, so this loop has no branch on their bytes. */
static void skip_varints(struct cursor *cursor, size_t count)
{
    struct text rest = cursor->rest;
    size_t used = 0;
    for (size_t length = 0; count && used < rest.size; used++) {
        size_t is_last = ((uint8_t)rest.at[used] < 0x80) | (length == 8);
        length = (length + 1) & (is_last - 1);
        count -= is_last;
    }
    cursor_bytes(cursor, used + count);
}

// NOLINTNEXTLINE(misc-no-recursion): down to DEEPEST_VALUE
static void read_fields(const struct jfr_types *types, const struct jfr_type *type,
                        struct cursor *cursor, struct jfr_record *record, int depth)
{
    /* Every value takes a byte or more, so that the work cannot outgrow the input. */
    if (depth > DEEPEST_VALUE || !type->field_count)
        cursor_fail(cursor);
    for (size_t i = 0; i < type->field_count && !cursor->failed; i++) {
        const struct jfr_field *field = &types->fields.at[type->first_field + i];
        struct jfr_value value = {field, 0, cursor->rest.at};
        uint64_t items = field->is_array ? jfr_varint(cursor) : 1;
        const struct jfr_type *inner = &types->list.at[field->type];
        if (field->encoding == JFR_AS_FIELDS && inner->is_varints) {
            skip_varints(cursor, cursor_check_count(cursor, items, inner->field_count) *
                                     inner->field_count);
            items = 0;
        }
        for (; items && !cursor->failed; items--) {
            if (field->encoding == JFR_AS_FIELDS)
                read_fields(types, inner, cursor, NULL, depth + 1);
            else
                value.number = read_scalar(cursor, field->encoding);
        }
        if (record && !cursor->failed) {
            record->roles |= 1U << field->role;
            record->values[field->role] = value;
        }
    }
}

void jfr_read_record(const struct jfr_types *types, uint32_t type, struct cursor *cursor,
                     struct jfr_record *record)
{
    if (record)
        record->roles = 0;
    if (types->list.at[type].encoding == JFR_AS_FIELDS)
        read_fields(types, &types->list.at[type], cursor, record, 0);
    else
        read_scalar(cursor, types->list.at[type].encoding);
}

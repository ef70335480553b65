#include "formats/otlp/json.h"

#include "base/number.h"
#include "formats/otlp/message.h"

/* A message's size is not known when it starts, so it gets a varint that is padded to this. */
#define SIZE_BYTES 5

enum encoding {
    AS_NUMBER,
    AS_DOUBLE,
    AS_TEXT,
    AS_MESSAGE,
    AS_WRAPPER, /* an object whose members count as its parent's */
};

/* A schema is a list of these that ends with all zeros. It has only what prof reads. */
struct json_member {
    const char *name;
    uint32_t number;
    enum encoding encoding;
    const struct json_member *schema;
};

/* Each of these makes one row, for the formatter too. */
// clang-format off
#define NUMBER(name, number) {name, number, AS_NUMBER, NULL}
#define STRING(name, number) {name, number, AS_TEXT, NULL}
#define MESSAGE(name, number, schema) {name, number, AS_MESSAGE, schema}
// clang-format on

static const struct json_member any_value[9];
static const struct json_member key_value[] = {STRING("key", 1),
                                               NUMBER("keyStrindex", 1),
                                               MESSAGE("value", 2, any_value),
                                               NUMBER("unitStrindex", 3),
                                               {0}};
static const struct json_member value_list[] = {MESSAGE("values", 1, any_value), {0}};
static const struct json_member value_map[] = {MESSAGE("values", 1, key_value), {0}};
static const struct json_member any_value[9] = {
    STRING("stringValue", 1),
    NUMBER("intValue", 3),
    NUMBER("boolValue", 2),
    {"doubleValue", 4, AS_DOUBLE, NULL},
    MESSAGE("arrayValue", 5, value_list),
    MESSAGE("kvlistValue", 6, value_map),
    STRING("bytesValue", 1), /* stays in base64 */
    NUMBER("stringValueStrindex", 8),
    {0},
};
static const struct json_member resource[] = {MESSAGE("attributes", 1, key_value), {0}};
static const struct json_member scope[] = {
    STRING("name", 1), STRING("version", 2), MESSAGE("attributes", 3, key_value), {0}};

static const struct json_member event[] = {
    NUMBER("timeUnixNano", 1), STRING("name", 2), MESSAGE("attributes", 3, key_value), {0}};
static const struct json_member status[] = {STRING("message", 2), NUMBER("code", 3), {0}};
static const struct json_member span[] = {
    STRING("traceId", 1),
    STRING("spanId", 2),
    STRING("parentSpanId", 4),
    STRING("name", 5),
    NUMBER("kind", 6),
    NUMBER("startTimeUnixNano", 7),
    NUMBER("endTimeUnixNano", 8),
    MESSAGE("attributes", 9, key_value),
    MESSAGE("events", 11, event),
    MESSAGE("status", 15, status),
    {0},
};
static const struct json_member scope_spans[] = {MESSAGE("spans", 2, span), {0}};
static const struct json_member resource_spans[] = {
    MESSAGE("resource", 1, resource),
    MESSAGE("scopeSpans", 2, scope_spans),
    MESSAGE("instrumentationLibrarySpans", 2, scope_spans),
    {0},
};

static const struct json_member mapping[] = {
    NUMBER("memoryStart", 1),      NUMBER("memoryLimit", 2),      NUMBER("fileOffset", 3),
    NUMBER("filenameStrindex", 4), NUMBER("attributeIndices", 5), {0},
};
static const struct json_member line[] = {
    NUMBER("functionIndex", 1), NUMBER("line", 2), NUMBER("column", 3), {0}};
static const struct json_member location[] = {
    NUMBER("mappingIndex", 1), NUMBER("address", 2),          MESSAGE("lines", 3, line),
    MESSAGE("line", 3, line),  NUMBER("attributeIndices", 4), {0},
};
static const struct json_member function[] = {
    NUMBER("nameStrindex", 1),
    NUMBER("systemNameStrindex", 2),
    NUMBER("filenameStrindex", 3),
    NUMBER("startLine", 4),
    {0},
};
static const struct json_member trace_link[] = {STRING("traceId", 1), STRING("spanId", 2), {0}};
static const struct json_member stack[] = {NUMBER("locationIndices", 1), {0}};
static const struct json_member value_type[] = {
    NUMBER("typeStrindex", 1), NUMBER("unitStrindex", 2), {0}};
static const struct json_member sample[] = {
    NUMBER("stackIndex", 1),
    NUMBER("attributeIndices", 2),
    NUMBER("linkIndex", 3),
    NUMBER("values", 4),
    NUMBER("value", 4),
    NUMBER("timestampsUnixNano", 5),
    NUMBER("locationsStartIndex", 6),
    NUMBER("locationsLength", 7),
    {0},
};

/* Serves the dictionary too, whose tables used to be in each profile. */
static const struct json_member profile[] = {
    MESSAGE("sampleType", 1, value_type),
    MESSAGE("samples", 2, sample),
    MESSAGE("sample", 2, sample),
    NUMBER("timeUnixNano", 3),
    NUMBER("timeNanos", 3),
    NUMBER("durationNano", 4),
    NUMBER("durationNanos", 4),
    MESSAGE("periodType", 5, value_type),
    NUMBER("period", 6),
    NUMBER("attributeIndices", 11),
    NUMBER("locationIndices", 12),
    MESSAGE("mappingTable", 21, mapping),
    MESSAGE("locationTable", 22, location),
    MESSAGE("functionTable", 23, function),
    MESSAGE("linkTable", 24, trace_link),
    STRING("stringTable", 25),
    MESSAGE("attributeTable", 26, key_value),
    MESSAGE("stackTable", 27, stack),
    {0},
};
static const struct json_member scope_profiles[] = {
    MESSAGE("scope", 1, scope), MESSAGE("profiles", 2, profile), {0}};
static const struct json_member resource_profiles[] = {
    MESSAGE("resource", 1, resource), MESSAGE("scopeProfiles", 2, scope_profiles), {0}};

static const struct json_member data[7] = {
    MESSAGE("resourceProfiles", 1, resource_profiles),
    MESSAGE("dictionary", 2, profile),
    MESSAGE("resourceSpans", JSON_DATA_TRACES, resource_spans),
    MESSAGE("batches", JSON_DATA_TRACES, resource_spans), /* Tempo's first API */
    {"trace", 0, AS_WRAPPER, data},                       /* Tempo's second */
    {"result", 0, AS_WRAPPER, data},                      /* Jaeger's third */
    {0},
};
static const struct json_member document = {"", 0, AS_WRAPPER, data};

/* Protobuf's own JSON, which Tempo writes, has names where OTLP's has numbers. */
static bool parse_enumerator(struct text name, uint64_t *value)
{
    static const char *const kinds[] = {"UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT",
                                        "PRODUCER",    "CONSUMER", NULL};
    static const char *const codes[] = {"UNSET", "OK", "ERROR", NULL};
    static const char *const booleans[] = {"false", "true", NULL};
    const char *const *names = text_drop_prefix(&name, "SPAN_KIND_") ? kinds : booleans;
    if (text_drop_prefix(&name, "STATUS_CODE_"))
        names = codes;
    for (*value = 0; names[*value]; ++*value)
        if (text_is(name, names[*value]))
            return true;
    return false;
}

/* Zeros are written too: in a list or a choice they are not the same as nothing. */
static bool add_number(struct buffer *out, const struct json_member *member,
                       const struct json *token)
{
    uint64_t value;
    int64_t signed_value;
    if (json_decimal(token, 0, &signed_value))
        value = (uint64_t)signed_value;
    else if (!number_parse_unsigned(token->text, &value) && !parse_enumerator(token->text, &value))
        return false;
    protobuf_add_present(out, member->number, value);
    return true;
}

/* Says whether the token is of the member's type. */
static bool add_value(struct buffer *out, const struct json_member *member,
                      const struct json *token)
{
    if ((token->type == JSON_OBJECT) != (member->schema != NULL))
        return false;
    switch (member->encoding) {
    case AS_NUMBER:
        return add_number(out, member, token);
    case AS_DOUBLE:
        protobuf_add_fixed64(out, member->number, otlp_double_bits(token->text));
        break;
    case AS_TEXT:
        protobuf_add_bytes(out, member->number, token->text);
        break;
    case AS_MESSAGE:
        buffer_add_varint(out, (uint64_t)member->number << 3 | WIRE_BYTES);
        buffer_repeat(out, 0, SIZE_BYTES);
        break;
    case AS_WRAPPER:
        break;
    }
    return true;
}

static void close_value(struct transcoder *transcoder)
{
    struct open_json value = transcoder->open.at[--transcoder->open.count];
    if (value.is_array || !value.member || value.member->encoding != AS_MESSAGE)
        return;
    uint64_t size = transcoder->out.size - value.start;
    char *digits = transcoder->out.at + value.start - SIZE_BYTES;
    for (size_t i = 0; i < SIZE_BYTES; i++, size >>= 7)
        digits[i] = (char)((size & 0x7f) | (i + 1 < SIZE_BYTES ? 0x80 : 0));
}

static const struct json_member *find_member(const struct transcoder *transcoder, struct text key)
{
    if (!transcoder->open.count)
        return &document;
    const struct open_json *parent = &ARRAY_LAST(transcoder->open);
    if (parent->is_array || !parent->member)
        return parent->member;
    for (const struct json_member *member = parent->member->schema; member->name; member++)
        if (member->name[0] == text_first(key) && text_is(key, member->name))
            return member;
    return NULL;
}

bool transcoder_add(struct transcoder *transcoder, const struct json *token)
{
    if (token->type == JSON_END) {
        close_value(transcoder);
        return !transcoder->open.count;
    }
    const struct json_member *member = find_member(transcoder, token->key);
    bool is_array = token->type == JSON_ARRAY;
    if (member && !is_array && token->type != JSON_NULL &&
        !add_value(&transcoder->out, member, token)) {
        reader_lose(transcoder->reader, "skipped a value of the wrong type for '%s'", member->name);
        member = NULL;
    }
    if (is_array || token->type == JSON_OBJECT)
        ARRAY_PUSH(transcoder->open, (struct open_json){member, transcoder->out.size, is_array});
    return false;
}

void transcoder_release(struct transcoder *transcoder)
{
    buffer_release(&transcoder->out);
    ARRAY_RELEASE(transcoder->open);
}

/* The types that a chunk's metadata declares, and how to read a value of one. */
#ifndef PROF_JFR_TYPES_H
#define PROF_JFR_TYPES_H

#include "base/buffer.h"
#include "base/map.h"
#include "base/pool.h"
#include "parse/cursor.h"

/* The fields that prof reads. Their order and company differ from one JDK to the next. */
enum jfr_role {
    JFR_IGNORED,
    JFR_START_TIME,
    JFR_DURATION,
    JFR_THREAD,
    JFR_STACK_TRACE,
    JFR_STATE,
    JFR_CLASS,
    JFR_SIZE,
    JFR_TLAB_SIZE,
    JFR_SAMPLES,
    JFR_SAMPLING_PERIOD,
    JFR_PREVIOUS_OWNER,
    JFR_TRUNCATED,
    JFR_FRAMES,
    JFR_METHOD,
    JFR_LINE,
    JFR_TYPE,
    JFR_NAME,
    JFR_DESCRIPTOR,
    JFR_DESCRIPTION,
    JFR_OS_NAME,
    JFR_OS_THREAD_ID,
    JFR_JAVA_THREAD_ID,
    JFR_ID,
    JFR_VALUE,
    JFR_PID,
    JFR_JVM_VERSION,
    JFR_JAVA_ARGUMENTS,
    JFR_OS_VERSION,
    JFR_ROLE_COUNT,
};

enum jfr_encoding {
    JFR_AS_FIELDS,
    JFR_AS_VARINT,
    JFR_AS_BYTE,
    JFR_AS_FLOAT,
    JFR_AS_DOUBLE,
    JFR_AS_STRING,
};

struct jfr_field {
    enum jfr_role role;
    enum jfr_encoding encoding; /* of one item, so a varint for the key of a constant */
    bool is_constant, is_array;
    uint64_t type_id;
    uint32_t type; /* its place in the list */
};

struct jfr_type {
    struct text name;
    enum jfr_encoding encoding;
    size_t first_field, field_count;
    bool is_varints; /* and nothing else, as a stack frame is */
};

/* All zeros has no types. */
struct jfr_types {
    ARRAY(struct jfr_type) list;
    ARRAY(struct jfr_field) fields;
    struct map by_id;
    struct pool strings;
};

struct jfr_value {
    const struct jfr_field *field; /* NULL if the record has no such field */
    uint64_t number;               /* or the key of a constant */
    const char *at;                /* where it lies in the chunk */
};

struct jfr_record {
    uint32_t roles; /* a bit for each of the values that is set */
    struct jfr_value values[JFR_ROLE_COUNT];
};

static inline struct jfr_value jfr_get(const struct jfr_record *record, enum jfr_role role)
{
    return record->roles >> role & 1 ? record->values[role] : (struct jfr_value){0};
}

/* LEB128, except that a ninth byte is the last and gives all its eight bits. */
static inline uint64_t jfr_varint(struct cursor *cursor)
{
    uint64_t value = 0;
    for (size_t i = 0; i < cursor->rest.size; i++) {
        uint64_t byte = (uint8_t)cursor->rest.at[i];
        if (byte < 0x80 || i == 8) {
            cursor->rest.at += i + 1;
            cursor->rest.size -= i + 1;
            return value | byte << (7 * i);
        }
        value |= (byte & 0x7f) << (7 * i);
    }
    return cursor_fail(cursor);
}

/* Appends a string as UTF-8, unless `out` is NULL. True, with `key` set, if it is a constant. */
bool jfr_read_string(struct cursor *cursor, struct buffer *out, uint64_t *key);

/* `event` is what follows the size and type of a metadata event. False if it is malformed. */
bool jfr_types_read(struct jfr_types *types, struct cursor event);
void jfr_types_release(struct jfr_types *types);

/* Consumes one value of a type, and shows its fields unless `record` is NULL. */
void jfr_read_record(const struct jfr_types *types, uint32_t type, struct cursor *cursor,
                     struct jfr_record *record);

#endif

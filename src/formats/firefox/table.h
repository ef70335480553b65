/* A table of numbers, gathered from JSON tokens in either of the two spellings. */
#ifndef PROF_FIREFOX_TABLE_H
#define PROF_FIREFOX_TABLE_H

#include "parse/json.h"

/* Numbers are held in millionths, so that a time in milliseconds is its nanoseconds. */
#define TABLE_DECIMALS 6
#define TABLE_ONE 1000000
#define TABLE_NULL INT64_MIN
#define TABLE_TOO_BIG (INT64_MIN + 1)

/* The columns that prof reads, of whichever table. */
enum table_column {
    COLUMN_ADDRESS,
    COLUMN_CATEGORY,
    COLUMN_COLUMN,
    COLUMN_COLUMN_NUMBER,
    COLUMN_CPU_DELTA,
    COLUMN_FILE_NAME,
    COLUMN_FLAGS,
    COLUMN_FRAME,
    COLUMN_FUNC,
    COLUMN_IMPLEMENTATION,
    COLUMN_INLINE_DEPTH,
    COLUMN_IS_JS,
    COLUMN_LIB,
    COLUMN_LINE,
    COLUMN_LINE_NUMBER,
    COLUMN_LOCATION,
    COLUMN_NAME,
    COLUMN_ORIGINAL,
    COLUMN_PREFIX,
    COLUMN_PREFIX_OFFSET,
    COLUMN_RESOURCE,
    COLUMN_SOURCE,
    COLUMN_SOURCE_FILE,
    COLUMN_STACK,
    COLUMN_SUBCATEGORY,
    COLUMN_TIME,
    COLUMN_TIME_DELTAS,
    COLUMN_TYPE,
    COLUMN_WEIGHT,
    COLUMN_COUNT,
};

enum weight_type {
    WEIGHT_SAMPLES,
    WEIGHT_MILLISECONDS,
    WEIGHT_BYTES,
};

struct numbers {
    int64_t *at;
    size_t count, capacity;
};

/* All zeros is an empty table. */
struct gecko_table {
    struct numbers columns[COLUMN_COUNT];
    enum weight_type weight_type;
};

static inline int64_t table_millionths(const struct gecko_table *table, enum table_column column,
                                       size_t row)
{
    return row < table->columns[column].count ? table->columns[column].at[row] : TABLE_NULL;
}

/* A place in another table, or NOT_FOUND for null, a negative number and a row that is not there.
 */
static inline size_t table_index(const struct gecko_table *table, enum table_column column,
                                 size_t row)
{
    int64_t value = table_millionths(table, column, row);
    return value < 0 ? NOT_FOUND : (size_t)(value / TABLE_ONE);
}

void table_release(struct gecko_table *table);

/* No producer's rows are longer. */
#define TABLE_WIDEST_ROW 16

/* All zeros is ready for a table. */
struct table_builder {
    size_t depth;
    enum {
        TABLE_IN_OTHER,
        TABLE_IN_COLUMN,
        TABLE_IN_SCHEMA,
        TABLE_IN_DATA
    } place;
    struct numbers *column;
    /* The schema may follow the rows, so until the table ends their values are kept by position. */
    struct numbers by_position[TABLE_WIDEST_ROW];
    uint8_t column_plus_one[TABLE_WIDEST_ROW];
    bool has_schema;
    size_t rows, position;
};

/* Takes the table's tokens, from its opening brace on. True when that was the last. */
bool table_add(struct gecko_table *table, struct table_builder *builder, const struct json *token);
void table_builder_release(struct table_builder *builder);

#endif

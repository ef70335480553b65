#include "formats/firefox/table.h"

#include "base/number.h"

static enum table_column column_named(struct text name)
{
    static const char *const names[COLUMN_COUNT] = {
        [COLUMN_ADDRESS] = "address",
        [COLUMN_CATEGORY] = "category",
        [COLUMN_COLUMN] = "column",
        [COLUMN_COLUMN_NUMBER] = "columnNumber",
        [COLUMN_CPU_DELTA] = "threadCPUDelta",
        [COLUMN_FILE_NAME] = "fileName",
        [COLUMN_FLAGS] = "flags",
        [COLUMN_FRAME] = "frame",
        [COLUMN_FUNC] = "func",
        [COLUMN_IMPLEMENTATION] = "implementation",
        [COLUMN_INLINE_DEPTH] = "inlineDepth",
        [COLUMN_IS_JS] = "isJS",
        [COLUMN_LIB] = "lib",
        [COLUMN_LINE] = "line",
        [COLUMN_LINE_NUMBER] = "lineNumber",
        [COLUMN_LOCATION] = "location",
        [COLUMN_NAME] = "name",
        [COLUMN_ORIGINAL] = "originalLocation",
        [COLUMN_PREFIX] = "prefix",
        [COLUMN_PREFIX_OFFSET] = "prefixOffset",
        [COLUMN_RESOURCE] = "resource",
        [COLUMN_SOURCE] = "source",
        [COLUMN_SOURCE_FILE] = "filename",
        [COLUMN_STACK] = "stack",
        [COLUMN_SUBCATEGORY] = "subcategory",
        [COLUMN_TIME] = "time",
        [COLUMN_TIME_DELTAS] = "timeDeltas",
        [COLUMN_TYPE] = "type",
        [COLUMN_WEIGHT] = "weight",
    };
    size_t column = 0;
    while (column < COLUMN_COUNT && !text_is(name, names[column]))
        column++;
    return (enum table_column)column;
}

static int64_t millionths_of(const struct json *token)
{
    int64_t value;
    if (token->type == JSON_BOOLEAN)
        return json_is_true(token) ? TABLE_ONE : 0;
    if (token->type != JSON_NUMBER)
        return TABLE_NULL;
    if (number_parse_integer(token->text, &value))
        return __builtin_mul_overflow(value, TABLE_ONE, &value) ? TABLE_TOO_BIG : value;
    return number_parse_decimal(token->text, TABLE_DECIMALS, &value) ? value : TABLE_TOO_BIG;
}

static void start_member(struct gecko_table *table, struct table_builder *builder,
                         const struct json *token)
{
    enum table_column column = column_named(token->key);
    builder->place = TABLE_IN_OTHER;
    if (token->type == JSON_ARRAY && column != COLUMN_COUNT) {
        builder->place = TABLE_IN_COLUMN;
        builder->column = &table->columns[column];
    } else if (text_is(token->key, "schema")) {
        builder->place = TABLE_IN_SCHEMA;
        builder->has_schema = true;
    } else if (text_is(token->key, "data")) {
        builder->place = TABLE_IN_DATA;
    } else if (text_is(token->key, "weightType")) {
        table->weight_type = text_is(token->text, "tracing-ms") ? WEIGHT_MILLISECONDS
                             : text_is(token->text, "bytes")    ? WEIGHT_BYTES
                                                                : WEIGHT_SAMPLES;
    }
}

static void add_item(struct table_builder *builder, const struct json *token)
{
    if (builder->place == TABLE_IN_COLUMN) {
        ARRAY_PUSH(*builder->column, millionths_of(token));
    } else if (builder->place == TABLE_IN_DATA) {
        builder->rows++;
        builder->position = 0;
    } else if (builder->place == TABLE_IN_SCHEMA) {
        uint64_t position = (uint64_t)json_integer(token, -1);
        enum table_column column = column_named(token->key);
        if (position < TABLE_WIDEST_ROW && column != COLUMN_COUNT)
            builder->column_plus_one[position] = (uint8_t)(column + 1);
    }
}

static void add_to_row(struct table_builder *builder, const struct json *token)
{
    size_t position = builder->position++;
    if (position >= TABLE_WIDEST_ROW ||
        (builder->has_schema && !builder->column_plus_one[position]))
        return;
    struct numbers *numbers = &builder->by_position[position];
    while (numbers->count + 1 < builder->rows) /* nulls at the end of a row are left off */
        ARRAY_PUSH(*numbers, TABLE_NULL);
    ARRAY_PUSH(*numbers, millionths_of(token));
}

static void finish(struct gecko_table *table, struct table_builder *builder)
{
    for (size_t i = 0; i < TABLE_WIDEST_ROW; i++) {
        if (!builder->column_plus_one[i])
            continue;
        struct numbers *column = &table->columns[builder->column_plus_one[i] - 1];
        ARRAY_RELEASE(*column);
        *column = builder->by_position[i];
        builder->by_position[i] = (struct numbers){0};
    }
    table_builder_release(builder);
}

bool table_add(struct gecko_table *table, struct table_builder *builder, const struct json *token)
{
    if (token->type == JSON_END) {
        if (--builder->depth)
            return false;
        finish(table, builder);
        return true;
    }
    if (builder->depth == 1)
        start_member(table, builder, token);
    else if (builder->depth == 2)
        add_item(builder, token);
    else if (builder->depth == 3 && builder->place == TABLE_IN_DATA)
        add_to_row(builder, token);
    builder->depth += token->type == JSON_ARRAY || token->type == JSON_OBJECT;
    return false;
}

void table_builder_release(struct table_builder *builder)
{
    for (size_t i = 0; i < TABLE_WIDEST_ROW; i++)
        ARRAY_RELEASE(builder->by_position[i]);
    *builder = (struct table_builder){0};
}

void table_release(struct gecko_table *table)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        ARRAY_RELEASE(table->columns[i]);
}

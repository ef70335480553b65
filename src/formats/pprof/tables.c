#include "formats/pprof/tables.h"

#include "parse/protobuf.h"

/* Mappings, locations and functions all have their id in this field. */
#define ROW_ID 1

int tables_refuse(struct tables *tables, const char *fault)
{
    return reader_fail(tables->reader, "the pprof data is damaged: %s; fetch or record it again",
                       fault);
}

struct varint_fields tables_record(struct tables *tables, struct text message)
{
    struct varint_fields record;
    if (!protobuf_unpack_values(message, record.at, COUNT_OF(record.at)))
        tables_refuse(tables, "a record is malformed");
    return record;
}

struct text tables_string(struct tables *tables, uint64_t index)
{
    if (index < tables->strings.count)
        return tables->strings.at[index];
    tables_refuse(tables, "a string is missing from its table, as when a file is cut short");
    return TEXT("");
}

static int refuse_joined(struct tables *tables, const char *what)
{
    return reader_fail(tables->reader,
                       "%s comes twice, as when pprof files are concatenated; "
                       "name them as separate files, and prof sums them",
                       what);
}

static int add_row(struct tables *tables, struct message_list *table, struct text row)
{
    struct cursor fields = cursor_over(row);
    struct field field;
    uint64_t id = protobuf_find(&fields, ROW_ID, &field) ? field.value : 0;
    if (table_find(table, id) != NO_ID)
        return id ? refuse_joined(tables, "the id of a location, function or mapping")
                  : reader_fail(tables->reader,
                                "several locations, functions or mappings have no id, so nothing "
                                "can refer to them; the program that wrote the file must number "
                                "them from 1");
    if (table->row_of_id.entries.count || id != table->rows.count + 1) {
        for (size_t i = table->row_of_id.entries.count; i < table->rows.count; i++)
            map_put(&table->row_of_id, i + 1, (uint32_t)i);
        map_put(&table->row_of_id, id, (uint32_t)table->rows.count);
    }
    ARRAY_PUSH(table->rows, row);
    return 0;
}

static int add_field(struct tables *tables, const struct field *field)
{
    switch (field->number) {
    case PROFILE_SAMPLE:
        return 0;
    case PROFILE_SAMPLE_TYPE:
        ARRAY_PUSH(tables->sample_types, field->bytes);
        return 0;
    case PROFILE_MAPPING:
        return add_row(tables, &tables->mappings, field->bytes);
    case PROFILE_LOCATION:
        return add_row(tables, &tables->locations, field->bytes);
    case PROFILE_FUNCTION:
        return add_row(tables, &tables->functions, field->bytes);
    case PROFILE_STRING:
        ARRAY_PUSH(tables->strings, field->bytes);
        return 0;
    case PROFILE_PERIOD_TYPE:
        tables->period_type = field->bytes;
        return 0;
    case PROFILE_COMMENT:
        for (struct cursor values = protobuf_values(field); values.rest.size;) {
            uint64_t comment = cursor_varint(&values);
            ARRAY_PUSH(tables->comments, comment);
        }
        return 0;
    default:
        if (field->number == PROFILE_TIME_NS && tables->scalars.at[PROFILE_TIME_NS])
            return refuse_joined(tables, "the time of the recording");
        if (field->number < COUNT_OF(tables->scalars.at))
            tables->scalars.at[field->number] = field->value;
        return 0;
    }
}

int tables_read(struct tables *tables, struct reader *reader, struct text file)
{
    *tables = (struct tables){.reader = reader};
    struct cursor message = cursor_over(file);
    size_t offset = 0;
    for (struct field field; protobuf_next(&message, &field);
         offset = file.size - message.rest.size)
        if (add_field(tables, &field) != 0)
            return -1;
    if (message.failed)
        return reader_fail(reader,
                           "offset %zu: the pprof data is cut short or damaged; "
                           "fetch or record it again",
                           offset);
    if (tables_string(tables, 0).size)
        return tables_refuse(tables, "the first string is not the empty one");
    return reader->error->failed ? -1 : 0;
}

static void table_release(struct message_list *table)
{
    ARRAY_RELEASE(table->rows);
    map_release(&table->row_of_id);
}

void tables_release(struct tables *tables)
{
    ARRAY_RELEASE(tables->strings);
    ARRAY_RELEASE(tables->sample_types);
    table_release(&tables->mappings);
    table_release(&tables->locations);
    table_release(&tables->functions);
    ARRAY_RELEASE(tables->comments);
}

/* All of a pprof file but its samples. Texts point into the input, which is held whole. */
#ifndef PROF_PPROF_TABLES_H
#define PROF_PPROF_TABLES_H

#include "base/map.h"
#include "formats/pprof/schema.h"
#include "reader/reader.h"

/* Mappings, locations or functions, still encoded. */
struct message_list {
    ARRAY(struct text) rows;
    struct map row_of_id; /* empty while the ids are 1, 2, 3 and so on, as they usually are */
};

/* The row of that id, or NO_ID. */
static inline uint32_t table_find(struct message_list *table, uint64_t id)
{
    if (table->row_of_id.entries.count)
        return map_get(&table->row_of_id, id);
    return id - 1 < table->rows.count ? (uint32_t)(id - 1) : NO_ID;
}

/* The varint fields of a small message, by number. Those that are absent are 0. */
struct varint_fields {
    uint64_t at[PROFILE_DOC_URL + 1];
};

struct tables {
    struct reader *reader;
    ARRAY(struct text) strings;
    ARRAY(struct text) sample_types;
    struct message_list mappings, locations, functions;
    ARRAY(uint64_t) comments;
    struct varint_fields scalars; /* of the Profile message itself */
    struct text period_type;
    bool is_ours; /* prof wrote the file, so its names are final */
};

int tables_read(struct tables *tables, struct reader *reader, struct text file);
void tables_release(struct tables *tables);

/* Returns -1. */
int tables_refuse(struct tables *tables, const char *fault);

/* These two set the reader's error when the data is wrong, and then yield zeros or no text. */
struct varint_fields tables_record(struct tables *tables, struct text message);
struct text tables_string(struct tables *tables, uint64_t index);

#endif

/* Names for addresses. All zeros is an empty table. */
#ifndef PROF_SYMBOL_TABLE_H
#define PROF_SYMBOL_TABLE_H

#include "base/text.h"
#include "symbols/ranges.h"

/* The better name for an address comes later. */
enum binding {
    BINDING_WEAK,
    BINDING_LOCAL,
    BINDING_GLOBAL,
};

struct symbol {
    uint64_t start;
    const char *name; /* borrowed, and not read until its address is looked up */
    uint32_t size;
    uint32_t binding : 2;
    uint32_t has_rival : 1; /* the next is an alias, and only their names can decide between them */
    /* In a linker's table: how far back the nearest symbol is that is still open at `start`. */
    uint32_t outer_distance : 29;
};

/* Push symbols, and then finish the table in one of the two ways. */
struct symbol_table {
    ARRAY(struct symbol) symbols;
    bool is_linked;
    struct ranges ranges; /* of a table that is finished in order */
};

/* For a linker's: one without a size reaches the next, and of aliases perf's choice stays. */
void symbol_table_finish_linked(struct symbol_table *table);

/* For code that replaces other code: where symbols overlap, the one pushed last counts. */
void symbol_table_finish_in_order(struct symbol_table *table);

/* NULL if there is none. */
const struct symbol *symbol_table_find(struct symbol_table *table, uint64_t address);

void symbol_table_release(struct symbol_table *table);

#endif

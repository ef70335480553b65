#include "symbols/symbol_table.h"

#include "base/keyed.h"
#include "base/search.h"
#include "symbols/spelling.h"

/* How far the last symbol reaches if it has no size. */
#define LAST_SYMBOL_BYTES 4096
#define MOST_LINKED_SYMBOLS ((1U << 29) - 1)

static bool is_underscore(char c)
{
    return c == '_';
}

/* The order of choose_best_symbol in perf, as far as it needs no names. Positive if `new` wins. */
static int compare_aliases(const struct symbol *new, const struct symbol *old)
{
    return !new->size != !old->size ? COMPARE(new->size, old->size)
                                    : COMPARE(new->binding, old->binding);
}

/* The rest of that order, which judges names once they are demangled. */
static bool is_better_name(struct text new, struct text old)
{
    int order = COMPARE(text_span(old, is_underscore), text_span(new, is_underscore));
    return order ? order > 0 : new.size > old.size;
}

/* Gives the first of several rivals the best of their names. */
static void choose_name(struct symbol *first)
{
    struct buffer best = {0};
    struct buffer other = {0};
    for (const struct symbol *rival = first; (rival++)->has_rival;) {
        if (strcmp(rival->name, first->name) == 0)
            continue;
        if (!best.size)
            symbol_demangle(&best, text_of(first->name));
        other.size = 0;
        symbol_demangle(&other, text_of(rival->name));
        if (is_better_name(buffer_text(&other), buffer_text(&best))) {
            buffer_set(&best, buffer_text(&other));
            first->name = rival->name;
        }
    }
    first->has_rival = false;
    buffer_release(&best);
    buffer_release(&other);
}

/* Of the first `count` symbols, the last that holds the address; as a count too, so 0 for none. */
static size_t find_holder(const struct symbol *symbols, size_t count, uint64_t address)
{
    while (count && address - symbols[count - 1].start >= symbols[count - 1].size)
        count -= symbols[count - 1].outer_distance;
    return count;
}

void symbol_table_finish_linked(struct symbol_table *table)
{
    ARRAY_SORT_BY_KEY(table->symbols);
    struct symbol *symbols = table->symbols.at;
    size_t count = MIN(table->symbols.count, MOST_LINKED_SYMBOLS);
    size_t kept = 0;
    size_t leader = 0; /* the first that is kept at the latest address */
    for (size_t i = 0; i < count; i++) {
        struct symbol symbol = symbols[i];
        struct symbol *last = &symbols[leader];
        if (!symbol.size && symbol.start > last->start && symbol.start - last->start < last->size)
            continue; /* a label within a function */
        uint64_t gap = i + 1 < count ? symbols[i + 1].start - symbol.start : LAST_SYMBOL_BYTES;
        if (!symbol.size)
            symbol.size = (uint32_t)MIN(gap, UINT32_MAX);
        bool is_alias = kept && last->start == symbol.start;
        int order = is_alias ? compare_aliases(&symbol, last) : 1;
        if (order < 0)
            continue;
        if (order == 0) {
            last->size = MAX(last->size, symbol.size);
            symbols[kept - 1].has_rival = true;
            symbol.size = 0; /* so that it holds no address itself */
        } else if (is_alias) {
            kept = leader;
        } else {
            leader = kept;
        }
        symbols[kept++] = symbol;
    }
    for (size_t i = 0; i < kept; i++)
        symbols[i].outer_distance =
            (i + 1 - find_holder(symbols, i, symbols[i].start)) & MOST_LINKED_SYMBOLS;
    table->symbols.count = kept;
    table->is_linked = true;
}

void symbol_table_finish_in_order(struct symbol_table *table)
{
    ARRAY_RESERVE(table->ranges.list, table->symbols.count);
    for (size_t i = 0; i < table->symbols.count; i++) {
        const struct symbol *symbol = &table->symbols.at[i];
        ranges_add(&table->ranges, symbol->start, symbol->start + symbol->size, i);
    }
    ranges_finish(&table->ranges);
}

static uint32_t find_linked(const struct symbol_table *table, uint64_t address)
{
    size_t count = ARRAY_COUNT_UP_TO(table->symbols, keyed_compare, &address);
    return (uint32_t)find_holder(table->symbols.at, count, address) - 1;
}

const struct symbol *symbol_table_find(struct symbol_table *table, uint64_t address)
{
    uint32_t found =
        table->is_linked ? find_linked(table, address) : ranges_find(&table->ranges, address);
    if (found == NO_ID)
        return NULL;
    struct symbol *symbol = &table->symbols.at[found];
    if (symbol->has_rival)
        choose_name(symbol);
    return symbol;
}

void symbol_table_release(struct symbol_table *table)
{
    ARRAY_RELEASE(table->symbols);
    ranges_release(&table->ranges);
}

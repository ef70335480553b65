#include "symbols/symbol_table.h"

#include "symbols/spelling.h"

/* How far the last symbol reaches if it has no size. */
#define LAST_SYMBOL_BYTES 4096

static int compare_starts(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct symbol *)a)->start, ((const struct symbol *)b)->start);
}

static bool is_underscore(char c)
{
    return c == '_';
}

/* The order of choose_best_symbol in perf, which judges names once they are demangled. */
static bool is_better_alias(const struct symbol *new, const struct symbol *old,
                            struct buffer *names)
{
    if (!new->size != !old->size)
        return new->size;
    if (new->binding != old->binding)
        return new->binding > old->binding;
    names->size = 0;
    symbol_demangle(names, new->name);
    size_t new_size = names->size;
    symbol_demangle(names, old->name);
    struct text new_name = text_head(buffer_text(names), new_size);
    struct text old_name = text_after(buffer_text(names), new_size);
    int order = COMPARE(text_span(old_name, is_underscore), text_span(new_name, is_underscore));
    return order ? order > 0 : new_name.size > old_name.size;
}

void symbol_table_finish_linked(struct symbol_table *table)
{
    struct symbol *symbols = table->symbols.at;
    size_t count = table->symbols.count;
    ARRAY_SORT(table->symbols, compare_starts, NULL);

    struct buffer names = {0};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct symbol symbol = symbols[i];
        const struct symbol *last = &symbols[kept ? kept - 1 : 0];
        if (!symbol.size && symbol.start > last->start && symbol.start - last->start < last->size)
            continue; /* a label within a function */
        if (!symbol.size)
            symbol.size = i + 1 < count ? symbols[i + 1].start - symbol.start : LAST_SYMBOL_BYTES;
        if (!kept || last->start != symbol.start)
            symbols[kept++] = symbol;
        else if (is_better_alias(&symbol, last, &names))
            symbols[kept - 1] = symbol;
    }
    buffer_release(&names);
    table->symbols.count = kept;
    symbol_table_finish_in_order(table);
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

const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    uint32_t found = ranges_find(&table->ranges, address);
    return found == NO_ID ? NULL : &table->symbols.at[found];
}

void symbol_table_release(struct symbol_table *table)
{
    ARRAY_RELEASE(table->symbols);
    ranges_release(&table->ranges);
}

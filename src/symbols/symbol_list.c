#include "symbols/symbol_list.h"

#include "base/number.h"
#include "symbols/files.h"

/* An address of 0, as where the line is no symbol, is one that is hidden from this user. */
static struct symbol take_kernel_symbol(struct text *rest)
{
    struct text line = text_take_line(rest);
    struct symbol symbol = {0};
    number_parse_hex(text_take_word(&line), &symbol.start);
    text_take_word(&line); /* the type */
    symbol.name = text_take_word(&line);
    return symbol;
}

static size_t start_of_line(struct text text, size_t offset)
{
    const char *before = offset ? memrchr(text.at, '\n', offset) : NULL;
    return before ? (size_t)(before + 1 - text.at) : 0;
}

uint64_t symbol_list_read_kallsyms(struct symbol_list *list, const char *path, struct text landmark)
{
    symbol_list_release(list);
    files_read(path, &list->content);
    struct text all = buffer_text(&list->content);
    size_t tab = text_find_byte(all, '\t');
    list->core = tab == NOT_FOUND ? all : text_head(all, start_of_line(all, tab));
    for (struct text rest = text_after(all, list->core.size); rest.size;) {
        struct symbol symbol = take_kernel_symbol(&rest);
        if (symbol.start && text_first(symbol.name) != '$')
            ARRAY_PUSH(list->table.symbols, symbol);
    }
    symbol_table_finish_linked(&list->table);
    for (struct text rest = list->core; rest.size;) {
        struct symbol symbol = take_kernel_symbol(&rest);
        if (text_equal(symbol.name, landmark))
            return symbol.start;
    }
    return 0;
}

/* Of aliases the last counts, as in perf. */
struct text symbol_list_find_core(const struct symbol_list *list, uint64_t address)
{
    struct text name = {0};
    for (struct text lines = list->core; lines.size;) {
        size_t middle = start_of_line(lines, lines.size / 2);
        struct text after = text_after(lines, middle);
        struct symbol symbol = take_kernel_symbol(&after);
        if (symbol.start <= address)
            name = symbol.name;
        lines = symbol.start <= address ? after : text_head(lines, middle);
    }
    return name;
}

struct text symbol_list_find(const struct symbol_list *list, uint64_t address)
{
    const struct symbol *symbol = symbol_table_find(&list->table, address);
    return symbol ? symbol->name : TEXT("");
}

bool symbol_list_read_perf_map(struct symbol_list *list, const char *path)
{
    if (!files_read(path, &list->content))
        return false;
    for (struct text rest = buffer_text(&list->content); rest.size;) {
        struct text line = text_take_line(&rest);
        struct symbol symbol = {0};
        if (number_parse_hex(text_take_word(&line), &symbol.start) &&
            number_parse_hex(text_take_word(&line), &symbol.size)) {
            symbol.name = text_trim(line);
            ARRAY_PUSH(list->table.symbols, symbol);
        }
    }
    symbol_table_finish_in_order(&list->table);
    return true;
}

void symbol_list_release(struct symbol_list *list)
{
    buffer_release(&list->content);
    symbol_table_release(&list->table);
    list->core = TEXT("");
}

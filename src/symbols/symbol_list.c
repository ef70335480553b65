#include "symbols/symbol_list.h"

#include "base/number.h"
#include "symbols/files.h"

struct kernel_line {
    uint64_t address; /* 0 if it is hidden from this user, or the line is no symbol */
    struct text name;
};

static struct kernel_line take_kernel_line(struct text *rest)
{
    struct text line = text_take_line(rest);
    struct kernel_line symbol = {0};
    number_parse_hex(text_take_word(&line), &symbol.address);
    text_take_word(&line); /* the type */
    symbol.name = text_take_word(&line);
    return symbol;
}

static size_t start_of_line(struct text text, size_t offset)
{
    while (offset && text.at[offset - 1] != '\n')
        offset--;
    return offset;
}

/* Ends the name where it lies, in a line of the content that has been read. */
static void add_symbol(struct symbol_list *list, uint64_t start, uint64_t size, struct text name)
{
    if (!name.size)
        return;
    list->content.at[(size_t)(name.at - list->content.at) + name.size] = '\0';
    struct symbol symbol = {
        .start = start, .name = name.at, .size = (uint32_t)MIN(size, UINT32_MAX)};
    ARRAY_PUSH(list->table.symbols, symbol);
}

uint64_t symbol_list_parse_kallsyms(struct symbol_list *list, struct text landmark)
{
    buffer_string(&list->content);
    struct text all = buffer_text(&list->content);
    size_t tab = text_find_byte(all, '\t');
    list->core = tab == NOT_FOUND ? all : text_head(all, start_of_line(all, tab));
    for (struct text rest = text_after(all, list->core.size); rest.size;) {
        struct kernel_line symbol = take_kernel_line(&rest);
        if (symbol.address && text_first(symbol.name) != '$')
            add_symbol(list, symbol.address, 0, symbol.name);
    }
    symbol_table_finish_linked(&list->table);
    for (struct text rest = list->core; rest.size;) {
        struct kernel_line symbol = take_kernel_line(&rest);
        if (text_equal(symbol.name, landmark))
            return symbol.address;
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
        struct kernel_line symbol = take_kernel_line(&after);
        if (symbol.address <= address)
            name = symbol.name;
        lines = symbol.address <= address ? after : text_head(lines, middle);
    }
    return name;
}

struct text symbol_list_find(struct symbol_list *list, uint64_t address)
{
    const struct symbol *symbol = symbol_table_find(&list->table, address);
    return symbol ? text_of(symbol->name) : TEXT("");
}

bool symbol_list_read_perf_map(struct symbol_list *list, const char *path)
{
    if (!files_read(path, &list->content))
        return false;
    buffer_string(&list->content);
    for (struct text rest = buffer_text(&list->content); rest.size;) {
        struct text line = text_take_line(&rest);
        uint64_t start, size;
        if (number_parse_hex(text_take_word(&line), &start) &&
            number_parse_hex(text_take_word(&line), &size))
            add_symbol(list, start, size, text_trim(line));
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

#include "symbols/symbol_list.h"

#include "base/number.h"
#include "symbols/files.h"

uint64_t symbol_list_read_kallsyms(struct symbol_list *list, const char *path, struct text landmark)
{
    uint64_t landmark_address = 0;
    symbol_list_release(list);
    files_read(path, &list->content);
    for (struct text rest = buffer_text(&list->content); rest.size;) {
        struct text line = text_take_line(&rest);
        struct symbol symbol = {0};
        if (!number_parse_hex(text_take_until(&line, ' '), &symbol.start) || !symbol.start)
            continue;
        char type = text_first(line);
        line = text_after(line, 2);
        symbol.name = text_take_until(&line, '\t');
        symbol.binding = type == 'W' ? BINDING_WEAK : type < 'a' ? BINDING_GLOBAL : BINDING_LOCAL;
        if (!landmark_address && text_equal(symbol.name, landmark))
            landmark_address = symbol.start;
        if (type && strchr("TtWwDdBb", type) && text_first(symbol.name) != '$')
            ARRAY_PUSH(list->table.symbols, symbol);
    }
    symbol_table_finish_linked(&list->table);
    return landmark_address;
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
}

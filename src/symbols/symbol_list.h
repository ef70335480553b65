/* Symbols that come as text: the kernel's, and those of a just-in-time compiler. */
#ifndef PROF_SYMBOL_LIST_H
#define PROF_SYMBOL_LIST_H

#include "base/buffer.h"
#include "symbols/symbol_table.h"

/* All zeros is an empty list. */
struct symbol_list {
    struct buffer content;
    struct text core; /* the kernel's own lines, which are many and sorted, so stay as text */
    struct symbol_table table; /* the rest */
};

/*
 * `content` has lines such as "ffffffff81000000 T _text" and "ffffffffc0a01000 t iget\t[ext4]".
 * Returns the address of the symbol `landmark`: 0 if it is missing, or hidden from this user.
 */
uint64_t symbol_list_parse_kallsyms(struct symbol_list *list, struct text landmark);

/* Lines such as "7f764afc6d00 1a0 JS:*fib app.js:2", as in perf's jit-interface.txt. */
bool symbol_list_read_perf_map(struct symbol_list *list, const char *path);

/* Empty if there is none. The first is for the kernel without its modules. */
struct text symbol_list_find_core(const struct symbol_list *list, uint64_t address);
struct text symbol_list_find(struct symbol_list *list, uint64_t address);

/* Leaves the list empty. */
void symbol_list_release(struct symbol_list *list);

#endif

/* A binary's symbols, and names for its PLT entries. Everything here needs HAVE_ELFUTILS. */
#ifndef PROF_ELF_SYMBOLS_H
#define PROF_ELF_SYMBOLS_H

#include "base/arena.h"
#include "symbols/elf_file.h"
#include "symbols/symbol_table.h"

struct elf_symbols {
    struct symbol_table linked, stubs;
    struct arena stub_names;
    struct elf_file mini; /* MiniDebugInfo, where a stripped binary has it */
};

/* Both files must outlast the symbols. `debug` may be one that was not found. */
void elf_symbols_init(struct elf_symbols *symbols, const struct elf_file *binary,
                      const struct elf_file *debug);
void elf_symbols_release(struct elf_symbols *symbols);

/* NULL if there is none. */
const struct symbol *elf_symbols_find(struct elf_symbols *symbols, uint64_t address);

#endif

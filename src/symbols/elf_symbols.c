#include "symbols/elf_symbols.h"

#ifdef HAVE_ELFUTILS

#include "base/map.h"
#include "parse/cursor.h"

#include <gelf.h>
#include <limits.h>

#define STUB_BYTES 16
#define LANDING_PAD "\xf3\x0f\x1e\xfa"
#define JUMP_THROUGH_SLOT "\xff\x25"

/* A section of symbols or of relocations. */
struct elf_table {
    Elf *elf;
    Elf_Data *data;
    size_t link; /* the section of their names, or of their symbols */
};

static struct elf_table entries_of(Elf *elf, Elf_Scn *section)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return (struct elf_table){0};
    return (struct elf_table){elf, elf_getdata(section, NULL), header.sh_link};
}

static struct text name_of(const struct elf_table *symbols, const GElf_Sym *symbol)
{
    return text_of(elf_strptr(symbols->elf, symbols->link, symbol->st_name));
}

/* Data counts too, since it ends a function that has no size. Arm's "$x" only marks a mode. */
static bool is_wanted(const GElf_Sym *symbol, const char *name, uint64_t section_flags)
{
    if (!(section_flags & SHF_ALLOC))
        return false;
    int type = GELF_ST_TYPE(symbol->st_info);
    if (type == STT_NOTYPE)
        return (section_flags & SHF_EXECINSTR) &&
               GELF_ST_VISIBILITY(symbol->st_other) != STV_HIDDEN && name[0] != '$';
    return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT;
}

/* By section. The caller frees them. */
static uint64_t *list_section_flags(Elf *elf, size_t *count)
{
    if (elf_getshdrnum(elf, count) != 0)
        *count = 0;
    *count = MIN(*count, SHN_LORESERVE);
    uint64_t *flags = memory_new(*count, sizeof *flags);
    GElf_Shdr header;
    for (size_t i = 0; i < *count; i++)
        flags[i] = gelf_getshdr(elf_getscn(elf, i), &header) ? header.sh_flags : 0;
    return flags;
}

/* The names are not read here: they are most of the file's bytes, and few will be needed. */
static void add_symbols(struct symbol_table *table, const struct elf_file *file, const char *name)
{
    struct elf_table entries = entries_of(file->elf, elf_file_section(file, name));
    if (!entries.data)
        return;
    struct text names = elf_section_bytes(elf_getscn(file->elf, entries.link));
    while (names.size && text_last(names))
        names.size--;
    GElf_Ehdr header;
    bool has_thumb_bit = gelf_getehdr(file->elf, &header) && header.e_machine == EM_ARM;
    size_t section_count;
    uint64_t *flags = list_section_flags(file->elf, &section_count);
    ARRAY_RESERVE(table->symbols, table->symbols.count + entries.data->d_size / sizeof(GElf_Sym));
    GElf_Sym entry;
    for (int i = 0; i < INT_MAX && gelf_getsym(entries.data, i, &entry); i++) {
        if (!entry.st_name || entry.st_name >= names.size || entry.st_shndx >= section_count)
            continue;
        int binding = GELF_ST_BIND(entry.st_info);
        struct symbol symbol = {.start = entry.st_value & ~(uint64_t)has_thumb_bit,
                                .name = names.at + entry.st_name,
                                .size = (uint32_t)MIN(entry.st_size, UINT32_MAX),
                                .binding = binding == STB_GLOBAL ? BINDING_GLOBAL
                                           : binding == STB_WEAK ? BINDING_WEAK
                                                                 : BINDING_LOCAL};
        if (is_wanted(&entry, symbol.name, flags[entry.st_shndx]))
            ARRAY_PUSH(table->symbols, symbol);
    }
    free(flags);
}

/* Where the first stub is, after the one that calls the dynamic linker. 0 if that is not known. */
static uint64_t find_first_stub(const struct elf_file *binary)
{
    GElf_Ehdr header;
    GElf_Shdr section;
    if (!gelf_getehdr(binary->elf, &header))
        return 0;
    if (gelf_getshdr(elf_file_section(binary, ".plt.sec"), &section))
        return section.sh_addr;
    if (!gelf_getshdr(elf_file_section(binary, ".plt"), &section))
        return 0;
    if (header.e_machine == EM_AARCH64 || header.e_machine == EM_RISCV)
        return section.sh_addr + 2 * STUB_BYTES;
    return header.e_machine == EM_X86_64 ? section.sh_addr + STUB_BYTES : 0;
}

/* A function that is chosen at run time has no symbol in its relocation, only its chooser. */
static struct text name_target(struct elf_symbols *symbols, const struct elf_table *imports,
                               const GElf_Rela *relocation)
{
    GElf_Sym import;
    int index = (int)GELF_R_SYM(relocation->r_info);
    if (index > 0 && gelf_getsym(imports->data, index, &import))
        return name_of(imports, &import);
    const struct symbol *chooser =
        symbol_table_find(&symbols->linked, (uint64_t)relocation->r_addend);
    return chooser ? text_of(chooser->name) : TEXT("");
}

static void add_stub(struct elf_symbols *symbols, uint64_t start, uint32_t size, struct text target)
{
    struct buffer name = {0};
    buffer_add(&name, target);
    buffer_add_string(&name, "@plt");
    if (target.size)
        ARRAY_PUSH(
            symbols->stubs.symbols,
            (struct symbol){start, arena_copy(&symbols->stub_names, buffer_text(&name)).at, size});
    buffer_release(&name);
}

/* Stubs are in the order of their slots in the GOT, which need not be the relocations' order. */
static void add_stubs(struct elf_symbols *symbols, const struct elf_file *binary)
{
    struct elf_table relocations = entries_of(binary->elf, elf_file_section(binary, ".rela.plt"));
    struct elf_table imports = entries_of(binary->elf, elf_getscn(binary->elf, relocations.link));
    uint64_t first_stub = find_first_stub(binary);
    uint64_t first_slot = UINT64_MAX;
    GElf_Rela relocation;
    int count = 0;
    for (; first_stub && imports.data && gelf_getrela(relocations.data, count, &relocation);
         count++)
        first_slot = MIN(first_slot, relocation.r_offset);

    for (int i = 0; i < count && gelf_getrela(relocations.data, i, &relocation); i++) {
        uint64_t slot = (relocation.r_offset - first_slot) / sizeof(uint64_t);
        if (slot < (uint64_t)count)
            add_stub(symbols, first_stub + slot * STUB_BYTES, STUB_BYTES,
                     name_target(symbols, &imports, &relocation));
    }
}

/*
 * On x86-64, a function whose address is also taken has its stub in .plt.got. Those are in no
 * order: each is a jump through its slot, `jmp *DISTANCE(%rip)`, after an optional landing pad.
 */
static void add_early_bound_stubs(struct elf_symbols *symbols, const struct elf_file *binary)
{
    Elf_Scn *section = elf_file_section(binary, ".plt.got");
    struct text code = elf_section_bytes(section);
    GElf_Ehdr file;
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || !gelf_getehdr(binary->elf, &file) ||
        file.e_machine != EM_X86_64)
        return;
    uint32_t size = text_starts(code, LANDING_PAD) ? STUB_BYTES : STUB_BYTES / 2;
    struct map stubs = {0}; /* from a slot's address to its stub's offset */
    for (uint32_t at = 0; at < MIN(code.size, INT_MAX); at += size) {
        struct text stub = text_head(text_after(code, at), size);
        size_t jump = text_find(stub, JUMP_THROUGH_SLOT);
        if (jump == NOT_FOUND)
            continue;
        struct cursor cursor = cursor_over(text_after(stub, jump + strlen(JUMP_THROUGH_SLOT)));
        int32_t distance = (int32_t)cursor_u32(&cursor);
        if (!cursor.failed)
            map_put(&stubs, header.sh_addr + (uint64_t)(cursor.rest.at - code.at + distance), at);
    }
    struct elf_table relocations = entries_of(binary->elf, elf_file_section(binary, ".rela.dyn"));
    struct elf_table imports = entries_of(binary->elf, elf_getscn(binary->elf, relocations.link));
    GElf_Rela relocation;
    for (int i = 0; imports.data && i < INT_MAX && gelf_getrela(relocations.data, i, &relocation);
         i++) {
        uint32_t at = GELF_R_SYM(relocation.r_info) ? map_get(&stubs, relocation.r_offset) : NO_ID;
        if (at != NO_ID)
            add_stub(symbols, header.sh_addr + at, size,
                     name_target(symbols, &imports, &relocation));
    }
    map_release(&stubs);
}

void elf_symbols_init(struct elf_symbols *symbols, const struct elf_file *binary,
                      const struct elf_file *debug)
{
    *symbols = (struct elf_symbols){0};
    const struct elf_file *whole = elf_file_section(debug, ".symtab") ? debug : binary;
    if (!elf_file_section(whole, ".symtab") && elf_file_unpack_mini_debug(&symbols->mini, binary))
        whole = &symbols->mini;
    add_symbols(&symbols->linked, whole, ".symtab");
    add_symbols(&symbols->linked, binary, ".dynsym");
    symbol_table_finish_linked(&symbols->linked);
    add_stubs(symbols, binary);
    add_early_bound_stubs(symbols, binary);
    symbol_table_finish_in_order(&symbols->stubs);
}

void elf_symbols_release(struct elf_symbols *symbols)
{
    symbol_table_release(&symbols->linked);
    symbol_table_release(&symbols->stubs);
    arena_release(&symbols->stub_names);
    elf_file_release(&symbols->mini);
}

const struct symbol *elf_symbols_find(struct elf_symbols *symbols, uint64_t address)
{
    const struct symbol *stub = symbol_table_find(&symbols->stubs, address);
    return stub ? stub : symbol_table_find(&symbols->linked, address);
}

#endif

/*
 * libdw's own dwarf_getscopes walks a whole unit for each address, and its dwarf_addrdie needs
 * .debug_aranges, which clang leaves out. So units are indexed here, and a unit's functions the
 * first time that an address falls in it.
 */
#include "symbols/debug_info.h"

#ifdef HAVE_ELFUTILS

#include "symbols/ranges.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

#define DEEPEST_NESTING 1024

/* A function's code, or that of one inlined in another. */
struct scope {
    Dwarf_Die die;
    uint64_t start;
    uint32_t caller; /* an earlier scope, or NO_ID */
};

struct source_unit {
    Dwarf_Die die;
    bool is_indexed, is_plain_c;
    struct ranges scopes;
};

struct debug_info {
    Dwarf *dwarf, *shared_dwarf;
    struct elf_file shared;
    ARRAY(struct source_unit) units;
    struct ranges unit_ranges;
    ARRAY(struct scope) scopes;
};

/* Returns where the first range starts, or 0, which is where a linker puts code that it dropped. */
static uint64_t add_ranges(struct ranges *ranges, Dwarf_Die *die, size_t value)
{
    uint64_t first = 0;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        if (!start || start >= end)
            continue;
        ranges_add(ranges, start, end, value);
        first = first ? first : start;
    }
    return first;
}

/* Left to itself, libdw would open whatever the link names. */
static bool attach_shared(struct debug_info *info, struct elf_file *file, const char *symfs)
{
    const char *path;
    const void *id;
    ssize_t size = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &path, &id);
    if (size <= 0)
        return true;
    if (elf_file_find_shared(&info->shared, symfs, file, path, (struct text){id, (size_t)size}))
        info->shared_dwarf = dwarf_begin_elf(info->shared.elf, DWARF_C_READ, NULL);
    dwarf_setalt(info->dwarf, info->shared_dwarf);
    return info->shared_dwarf;
}

/* libdw inflates every section that it knows, and these large ones say nothing about code. */
static void hide_unused_sections(const struct elf_file *file)
{
    static const char *const names[] = {".debug_loc", ".debug_loclists", ".debug_macro",
                                        ".debug_aranges", ".debug_pubnames"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Elf_Scn *section = elf_file_section(file, names[i]);
        GElf_Shdr header;
        if (gelf_getshdr(section, &header)) {
            header.sh_type = SHT_NOBITS;
            gelf_update_shdr(section, &header);
        }
    }
}

struct debug_info *debug_info_new(struct elf_file *file, const char *symfs)
{
    struct debug_info *info = memory_new(1, sizeof *info);
    hide_unused_sections(file);
    info->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (!info->dwarf || !attach_shared(info, file, symfs)) {
        debug_info_free(info);
        return NULL;
    }
    struct source_unit unit = {0};
    Dwarf_CU *at = NULL;
    while (dwarf_get_units(info->dwarf, at, &at, NULL, NULL, &unit.die, NULL) == 0)
        if (unit.die.addr && add_ranges(&info->unit_ranges, &unit.die, info->units.count))
            ARRAY_PUSH(info->units, unit);
    ranges_finish(&info->unit_ranges);
    return info;
}

void debug_info_free(struct debug_info *info)
{
    if (!info)
        return;
    for (size_t i = 0; i < info->units.count; i++)
        ranges_release(&info->units.at[i].scopes);
    ARRAY_RELEASE(info->units);
    ARRAY_RELEASE(info->scopes);
    ranges_release(&info->unit_ranges);
    dwarf_end(info->dwarf);
    dwarf_end(info->shared_dwarf);
    elf_file_release(&info->shared);
    free(info);
}

Dwarf *debug_info_dwarf(const struct debug_info *info)
{
    return info->dwarf;
}

/* Returns the scope that the entry's children are in. */
static uint32_t add_scope(struct debug_info *info, struct source_unit *unit, Dwarf_Die *die,
                          uint32_t outer)
{
    int tag = dwarf_tag(die);
    if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)
        return outer;
    struct scope scope = {*die, add_ranges(&unit->scopes, die, info->scopes.count),
                          tag == DW_TAG_subprogram ? NO_ID : outer};
    if (!scope.start)
        return scope.caller;
    ARRAY_PUSH(info->scopes, scope);
    return (uint32_t)info->scopes.count - 1;
}

/* Names are not mangled in these, and types have no methods. */
static bool is_plain_c(int language)
{
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
           language == DW_LANG_C11 || language == DW_LANG_Mips_Assembler;
}

/* A lambda's code is described in its class, even inside a function that has none of its own. */
static bool may_describe_code(const struct source_unit *unit, Dwarf_Die *die)
{
    switch (dwarf_tag(die)) {
    case DW_TAG_subprogram:
        return !dwarf_hasattr(die, DW_AT_declaration);
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
        return !unit->is_plain_c;
    case DW_TAG_array_type:
    case DW_TAG_subroutine_type:
    case DW_TAG_call_site:
    case DW_TAG_GNU_call_site:
        return false;
    default:
        return dwarf_haschildren(die) > 0;
    }
}
/*
 * From the zero that ends a list of children to what follows their parent, with the results of
 * dwarf_siblingof. That function would read the children again, as only GCC links siblings.
 */
static int step_out(const struct debug_info *info, Dwarf_Die *die)
{
    unsigned char *after = die->addr ? (unsigned char *)die->addr + 1 : NULL;
    if (!after || !dwarf_die_addr_die(info->dwarf, after, die))
        return -1;
    return *after == 0;
}

static void index_unit(struct debug_info *info, struct source_unit *unit)
{
    struct level {
        Dwarf_Die die;
        uint32_t scope;
    } *path = memory_new(DEEPEST_NESTING, sizeof *path);
    path[0].scope = NO_ID;
    unit->is_plain_c = is_plain_c(dwarf_srclang(&unit->die));
    size_t depth = dwarf_child(&unit->die, &path[0].die) == 0;
    while (depth) {
        struct level *level = &path[depth - 1];
        uint32_t scope = add_scope(info, unit, &level->die, level->scope);
        if (depth < DEEPEST_NESTING && may_describe_code(unit, &level->die) &&
            dwarf_child(&level->die, &path[depth].die) == 0) {
            path[depth++].scope = scope;
            continue;
        }
        Dwarf_Die next = {0};
        int status = dwarf_siblingof(&level->die, &next);
        while (status > 0 && --depth)
            status = step_out(info, &next);
        if (status != 0)
            break;
        path[depth - 1].die = next;
    }
    free(path);
    ranges_finish(&unit->scopes);
    unit->is_indexed = true;
}

static struct text string_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return text_of(dwarf_formstring(dwarf_attr_integrate(die, name, &attribute)));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name, Dwarf_Word otherwise)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : otherwise;
}

static void name_frame(struct code_frame *frame, struct source_unit *unit, Dwarf_Die *die)
{
    frame->name = string_of(die, DW_AT_linkage_name);
    if (!frame->name.size)
        frame->name = string_of(die, DW_AT_MIPS_linkage_name);
    frame->is_unqualified = !frame->name.size && !unit->is_plain_c;
    if (!frame->name.size)
        frame->name = string_of(die, DW_AT_name);
}

static void locate_address(struct code_frame *frame, struct source_unit *unit, uint64_t address)
{
    Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
    int line;
    if (row && dwarf_lineno(row, &line) == 0) {
        frame->file = text_of(dwarf_linesrc(row, NULL, NULL));
        frame->line = line;
    }
}

static void locate_call(struct code_frame *frame, struct source_unit *unit, Dwarf_Die *inlined)
{
    Dwarf_Files *files;
    size_t count;
    if (dwarf_getsrcfiles(&unit->die, &files, &count) != 0)
        return;
    Dwarf_Word file = number_of(inlined, DW_AT_call_file, count);
    frame->file = text_of(dwarf_filesrc(files, file, NULL, NULL));
    frame->line = (uint32_t)number_of(inlined, DW_AT_call_line, 0);
}

void debug_info_find(struct debug_info *info, uint64_t address, bool with_source,
                     struct code_frames *frames)
{
    frames->list.count = 0;
    uint32_t found = ranges_find(&info->unit_ranges, address);
    if (found == NO_ID)
        return;
    struct source_unit *unit = &info->units.at[found];
    if (!unit->is_indexed)
        index_unit(info, unit);
    uint32_t id = ranges_find(&unit->scopes, address);
    size_t depth = 0;
    for (uint32_t at = id; at != NO_ID; at = info->scopes.at[at].caller)
        depth++;
    ARRAY_EXTEND(frames->list, MAX(depth, 1));
    if (with_source)
        locate_address(&ARRAY_LAST(frames->list), unit, address);
    for (; depth--; id = info->scopes.at[id].caller) {
        struct scope *scope = &info->scopes.at[id];
        struct code_frame *frame = &frames->list.at[depth];
        name_frame(frame, unit, &scope->die);
        frame->scope = id;
        frame->start = scope->start;
        if (depth && with_source)
            locate_call(frame - 1, unit, &scope->die);
    }
}

#endif

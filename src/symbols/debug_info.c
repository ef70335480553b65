/*
 * libdw's own dwarf_getscopes walks a whole unit for each address, and its dwarf_addrdie needs
 * .debug_aranges, which clang leaves out. So units are indexed here, and a unit's functions the
 * first time that an address falls in it.
 */
#include "symbols/debug_info.h"

#ifdef HAVE_ELFUTILS

#include "base/map.h"
#include "parse/cursor.h"
#include "symbols/elf_packed.h"
#include "symbols/line_table.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

#define DEEPEST_NESTING 1024

/* A function's code, or that of one inlined in another. */
struct scope {
    Dwarf_Die die;
    uint64_t start;
    uint32_t caller;      /* an earlier scope, or NO_ID */
    uint32_t description; /* NO_ID until it is needed */
};

/* What is the same for each address in a scope. */
struct description {
    struct code_frame frame;
    unsigned details; /* with which it was made */
    struct text call_file;
    uint32_t call_line;
};

struct source_unit {
    uint64_t die_offset;
    Dwarf_Die die; /* once it is indexed */
    bool is_indexed, has_plain_names;
    struct ranges scopes;
};

struct debug_info {
    Dwarf *dwarf, *shared_dwarf;
    struct elf_file shared;
    ARRAY(struct source_unit) units;
    struct ranges unit_ranges;
    ARRAY(struct scope) scopes;
    ARRAY(struct description) descriptions;
    struct line_sections sections, shared_sections;
    ARRAY(struct line_table) line_tables;
    struct map line_table_ids; /* by the address of the unit's handle */
    struct pool paths;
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
    if (elf_file_find_shared(&info->shared, symfs, file, path, (struct text){id, (size_t)size})) {
        elf_file_unpack_sections(&info->shared);
        info->shared_dwarf = dwarf_begin_elf(info->shared.elf, DWARF_C_READ, NULL);
    }
    dwarf_setalt(info->dwarf, info->shared_dwarf);
    return info->shared_dwarf;
}

/* libdw inflates every section that it knows, and these large ones do not name code. */
static void hide_unused_sections(const struct elf_file *file)
{
    static const char *const endings[] = {"loc", "loclists", "macro", "pubnames", "frame"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        elf_section_hide(elf_file_dwarf_section(file, endings[i]));
}

/* Only once libdw has inflated them. */
static struct line_sections find_line_sections(const struct elf_file *file)
{
    const char *identity = elf_getident(file->elf, NULL);
    return (struct line_sections){elf_section_bytes(elf_file_dwarf_section(file, "line")),
                                  elf_section_bytes(elf_file_dwarf_section(file, "line_str")),
                                  elf_section_bytes(elf_file_dwarf_section(file, "str")),
                                  identity && identity[EI_DATA] == ELFDATA2MSB};
}

/*
 * Reads one unit's part of .debug_aranges, in its common form: 32-bit DWARF, with 64-bit addresses.
 * `units` goes from where a unit starts to its id.
 */
static void add_listed_ranges(struct debug_info *info, struct map *units, struct text bytes)
{
    struct cursor cursor = cursor_over(bytes);
    uint16_t version = cursor_u16(&cursor);
    uint32_t offset = cursor_u32(&cursor);
    uint16_t address_size = cursor_u16(&cursor); /* and above it a segment's, which is 0 */
    cursor_u32(&cursor);                         /* padding */
    if (version != 2 || address_size != sizeof(uint64_t) || map_get(units, offset) != NO_ID)
        return;
    map_put(units, offset, (uint32_t)info->units.count);
    while (cursor.rest.size) {
        uint64_t start = cursor_u64(&cursor);
        uint64_t size = cursor_u64(&cursor);
        if (start)
            ranges_add(&info->unit_ranges, start, start + size, info->units.count);
    }
    ARRAY_PUSH(info->units, (struct source_unit){0});
}

/* A unit's own ranges cost all its abbreviations, so they are read only if no list has them. */
static void list_units(struct debug_info *info, struct text listed_ranges)
{
    struct map listed = {0};
    for (struct cursor cursor = cursor_over(listed_ranges); cursor.rest.size;)
        add_listed_ranges(info, &listed, cursor_bytes(&cursor, cursor_u32(&cursor)));
    size_t header_size;
    for (Dwarf_Off at = 0, next;
         dwarf_nextcu(info->dwarf, at, &next, &header_size, NULL, NULL, NULL) == 0; at = next) {
        uint32_t id = map_get(&listed, at);
        struct source_unit unit = {.die_offset = at + header_size};
        if (id != NO_ID)
            info->units.at[id] = unit;
        else if (dwarf_offdie(info->dwarf, unit.die_offset, &unit.die) &&
                 add_ranges(&info->unit_ranges, &unit.die, info->units.count))
            ARRAY_PUSH(info->units, unit);
    }
    map_release(&listed);
}

struct debug_info *debug_info_new(struct elf_file *file, const char *symfs)
{
    struct debug_info *info = memory_new(1, sizeof *info);
    hide_unused_sections(file);
    elf_file_unpack_sections(file);
    info->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (!info->dwarf || !attach_shared(info, file, symfs)) {
        debug_info_free(info);
        return NULL;
    }
    info->sections = find_line_sections(file);
    info->shared_sections = find_line_sections(&info->shared);
    list_units(info, elf_section_bytes(elf_file_dwarf_section(file, "aranges")));
    ranges_finish(&info->unit_ranges);
    return info;
}

void debug_info_free(struct debug_info *info)
{
    if (!info)
        return;
    for (size_t i = 0; i < info->units.count; i++)
        ranges_release(&info->units.at[i].scopes);
    for (size_t i = 0; i < info->line_tables.count; i++)
        line_table_release(&info->line_tables.at[i]);
    ARRAY_RELEASE(info->line_tables);
    map_release(&info->line_table_ids);
    pool_release(&info->paths);
    ARRAY_RELEASE(info->descriptions);
    ARRAY_RELEASE(info->units);
    ARRAY_RELEASE(info->scopes);
    ranges_release(&info->unit_ranges);
    dwarf_end(info->dwarf);
    dwarf_end(info->shared_dwarf);
    elf_file_release(&info->shared);
    free(info);
}

/* Returns the scope that the entry's children are in. */
static uint32_t add_scope(struct debug_info *info, struct source_unit *unit, Dwarf_Die *die,
                          uint32_t outer)
{
    int tag = dwarf_tag(die);
    if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)
        return outer;
    struct scope scope = {*die, add_ranges(&unit->scopes, die, info->scopes.count),
                          tag == DW_TAG_subprogram ? NO_ID : outer, NO_ID};
    if (!scope.start)
        return scope.caller;
    ARRAY_PUSH(info->scopes, scope);
    return (uint32_t)info->scopes.count - 1;
}

/* In these a function's name is whole without mangling, and no function lies within a type. */
static bool has_plain_names(int language)
{
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
           language == DW_LANG_C11 || language == DW_LANG_Mips_Assembler || language == DW_LANG_Go;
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
        return !unit->has_plain_names;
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
    } path[DEEPEST_NESTING];
    path[0].scope = NO_ID;
    unit->has_plain_names = has_plain_names(dwarf_srclang(&unit->die));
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
    ranges_finish(&unit->scopes);
    unit->is_indexed = true;
}

static struct text string_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return text_of(dwarf_formstring(dwarf_attr_integrate(die, name, &attribute)));
}

/* `attribute` may be NULL. */
static Dwarf_Word number_in(Dwarf_Attribute *attribute, Dwarf_Word otherwise)
{
    Dwarf_Word number;
    return dwarf_formudata(attribute, &number) == 0 ? number : otherwise;
}

static void name_frame(struct code_frame *frame, struct source_unit *unit, Dwarf_Die *die)
{
    frame->name = string_of(die, DW_AT_linkage_name);
    if (!frame->name.size)
        frame->name = string_of(die, DW_AT_MIPS_linkage_name);
    frame->is_unqualified = !frame->name.size && !unit->has_plain_names;
    if (!frame->name.size)
        frame->name = string_of(die, DW_AT_name);
}

/* Valid until the next call. */
static struct line_table *line_table_of(struct debug_info *info, Dwarf_CU *unit)
{
    uint32_t *id = map_at(&info->line_table_ids, (uintptr_t)unit);
    if (*id != NO_ID)
        return &info->line_tables.at[*id];
    *id = (uint32_t)info->line_tables.count;
    ARRAY_EXTEND(info->line_tables, (size_t)*id + 1);
    struct line_table *table = &ARRAY_LAST(info->line_tables);
    Dwarf_Die die;
    Dwarf_Attribute attribute;
    bool is_shared = dwarf_cu_getdwarf(unit) != info->dwarf;
    if (dwarf_cu_die(unit, &die, NULL, NULL, NULL, NULL, NULL, NULL))
        line_table_init(table, is_shared ? &info->shared_sections : &info->sections,
                        number_in(dwarf_attr(&die, DW_AT_stmt_list, &attribute), UINT64_MAX),
                        string_of(&die, DW_AT_comp_dir));
    return table;
}

/* A file's number counts in the unit that has the attribute, which may not be the code's. */
static struct text file_in(struct debug_info *info, Dwarf_Attribute *attribute)
{
    if (!attribute)
        return TEXT("");
    return line_table_file(line_table_of(info, attribute->cu), number_in(attribute, UINT64_MAX),
                           &info->paths);
}

static const struct description *describe_scope(struct debug_info *info, struct source_unit *unit,
                                                uint32_t id, unsigned details)
{
    struct scope *scope = &info->scopes.at[id];
    if (scope->description == NO_ID) {
        scope->description = (uint32_t)info->descriptions.count;
        struct description named = {.frame = {.scope = id, .start = scope->start}};
        name_frame(&named.frame, unit, &scope->die);
        ARRAY_PUSH(info->descriptions, named);
    }
    struct description *description = &info->descriptions.at[scope->description];
    unsigned missing = details & ~description->details;
    description->details |= details;
    Dwarf_Die *die = &scope->die;
    Dwarf_Attribute room;
    if (missing & (CODE_DECLARATION | CODE_SOURCE)) {
        struct code_frame *frame = &description->frame;
        frame->declaring_file = file_in(info, dwarf_attr_integrate(die, DW_AT_decl_file, &room));
        frame->first_line =
            (uint32_t)number_in(dwarf_attr_integrate(die, DW_AT_decl_line, &room), 0);
    }
    if (missing & CODE_SOURCE) {
        description->call_file = file_in(info, dwarf_attr(die, DW_AT_call_file, &room));
        description->call_line = (uint32_t)number_in(dwarf_attr(die, DW_AT_call_line, &room), 0);
    }
    return description;
}

static void locate_address(struct debug_info *info, struct source_unit *unit, uint64_t address,
                           struct code_frame *frame)
{
    struct line_table *table = line_table_of(info, unit->die.cu);
    uint32_t file, line;
    if (line_table_find(table, address, &file, &line)) {
        frame->file = line_table_file(table, file, &info->paths);
        frame->line = line;
    }
}

/* Assembly and GCC's lambdas are declared nowhere, so only their lines can name their file. */
static bool lacks_declaration(struct debug_info *info, struct source_unit *unit, uint32_t id,
                              unsigned details)
{
    for (uint32_t at = id; at != NO_ID; at = info->scopes.at[at].caller) {
        bool is_shown = (details & CODE_INLINED) || info->scopes.at[at].caller == NO_ID;
        if (is_shown && !describe_scope(info, unit, at, details)->frame.declaring_file.size)
            return true;
    }
    return id == NO_ID;
}

void debug_info_find(struct debug_info *info, uint64_t address, unsigned details,
                     struct code_frames *frames)
{
    frames->list.count = 0;
    uint32_t found = ranges_find(&info->unit_ranges, address);
    if (found == NO_ID)
        return;
    struct source_unit *unit = &info->units.at[found];
    if (!unit->is_indexed &&
        (!unit->die_offset || !dwarf_offdie(info->dwarf, unit->die_offset, &unit->die)))
        return;
    if (!unit->is_indexed)
        index_unit(info, unit);
    uint32_t id = ranges_find(&unit->scopes, address);
    size_t depth = 0;
    for (uint32_t at = id; at != NO_ID; at = info->scopes.at[at].caller)
        depth++;
    ARRAY_EXTEND(frames->list, MAX(depth, 1));
    if ((details & CODE_DECLARATION) && lacks_declaration(info, unit, id, details))
        details |= CODE_SOURCE;
    struct text call_file = {0};
    uint32_t call_line = 0;
    /* Of inlined code that is not shown, only the outermost call's line is of use. */
    size_t wanted = details & CODE_INLINED ? depth : details & CODE_SOURCE ? 2 : 1;
    for (size_t level = depth; level--; id = info->scopes.at[id].caller) {
        if (level >= wanted)
            continue;
        const struct description *description = describe_scope(info, unit, id, details);
        struct code_frame *frame = &frames->list.at[level];
        *frame = description->frame;
        frame->file = call_file;
        frame->line = call_line;
        call_file = description->call_file;
        call_line = description->call_line;
    }
    if ((details & CODE_SOURCE) && (depth <= 1 || (details & CODE_INLINED)))
        locate_address(info, unit, address, &ARRAY_LAST(frames->list));
}

#endif

/*
 * One unit's line table: section 6.2 of DWARF 5, in versions 2 to 5. libdw decodes and sorts every
 * row before it names a file; here the files cost only the header, and the rows are left unsorted.
 */
#ifndef PROF_LINE_TABLE_H
#define PROF_LINE_TABLE_H

#include "base/pool.h"
#include "symbols/ranges.h"

/* .debug_line, .debug_line_str and .debug_str. */
struct line_sections {
    struct text tables, table_strings, strings;
    bool is_big_endian;
};

/* The numbers in the header that the rows are encoded by. */
struct line_encoding {
    uint8_t instruction_size, line_range, first_special;
    int line_base;
    struct text operand_counts; /* of the standard opcodes */
};

struct line_table {
    const struct line_sections *sections;
    struct text build_folder;
    ARRAY(struct text) folders;
    ARRAY(struct line_file) files;
    struct line_encoding encoding;
    struct text program; /* empty once it has been run */
    ARRAY(struct line_row) rows;
    ARRAY(uint32_t) sequence_ends; /* among the rows */
    struct ranges sequences;
};

/* The sections and the folder must outlast the table. A damaged table has no files or rows. */
void line_table_init(struct line_table *table, const struct line_sections *sections,
                     uint64_t offset, struct text build_folder);
void line_table_release(struct line_table *table);

/* A file's path without "." and "..", kept in `paths`. Empty if there is no such file. */
struct text line_table_file(struct line_table *table, uint64_t number, struct pool *paths);

/* Gives the number of the file, and the line. False if no row holds the address. */
bool line_table_find(struct line_table *table, uint64_t address, uint32_t *file, uint32_t *line);

#endif

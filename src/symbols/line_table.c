#include "symbols/line_table.h"

#ifdef HAVE_ELFUTILS

#include "base/buffer.h"
#include "base/keyed.h"
#include "base/search.h"
#include "parse/cursor.h"

#include <dwarf.h>

#define NEWEST_VERSION 5
#define HIGHEST_OPCODE 255

struct line_file {
    struct text name; /* the whole path, once `is_joined` */
    uint64_t folder;
    bool is_joined;
};

struct line_row {
    uint64_t address;
    uint32_t file, line;
};

struct decoder {
    struct cursor cursor;
    const struct line_sections *sections;
    size_t offset_size;
};

static uint64_t read_fixed(struct decoder *decoder, size_t size)
{
    return decoder->sections->is_big_endian ? cursor_big(&decoder->cursor, size)
                                            : cursor_little(&decoder->cursor, size);
}

static uint64_t read_signed(struct cursor *cursor)
{
    size_t before = cursor->rest.size;
    uint64_t value = cursor_varint(cursor);
    size_t bits = 7 * (before - cursor->rest.size);
    return bits && bits < 64 && value >> (bits - 1) ? value | UINT64_MAX << bits : value;
}

static struct text read_string_in(struct decoder *decoder, struct text section)
{
    struct cursor cursor = cursor_over(section);
    cursor_bytes(&cursor, read_fixed(decoder, decoder->offset_size));
    return cursor_string(&cursor);
}

/* Returns a number, or sets `string`. Every form takes at least a byte. */
static uint64_t read_form(struct decoder *decoder, uint64_t form, struct text *string)
{
    struct cursor *cursor = &decoder->cursor;
    switch (form) {
    case DW_FORM_string:
        *string = cursor_string(cursor);
        return 0;
    case DW_FORM_line_strp:
        *string = read_string_in(decoder, decoder->sections->table_strings);
        return 0;
    case DW_FORM_strp:
        *string = read_string_in(decoder, decoder->sections->strings);
        return 0;
    case DW_FORM_udata:
        return cursor_varint(cursor);
    case DW_FORM_data1:
        return read_fixed(decoder, 1);
    case DW_FORM_data2:
        return read_fixed(decoder, 2);
    case DW_FORM_data4:
        return read_fixed(decoder, 4);
    case DW_FORM_data8:
        return read_fixed(decoder, 8);
    case DW_FORM_data16:
        return cursor_bytes(cursor, 16).size;
    case DW_FORM_block:
        return cursor_bytes(cursor, cursor_varint(cursor)).size;
    default:
        return cursor_fail(cursor);
    }
}

/* Since version 5 a list starts with the layout of its entries. */
static void read_described_list(struct line_table *table, struct decoder *decoder, bool has_files)
{
    struct cursor *cursor = &decoder->cursor;
    size_t field_count = cursor_u8(cursor);
    const struct cursor first_field = *cursor;
    for (size_t i = 0; i < 2 * field_count; i++)
        cursor_varint(cursor);
    size_t count = cursor_check_count(cursor, cursor_varint(cursor), MAX(field_count, 1));
    for (; count && field_count && !cursor->failed; count--) {
        struct line_file entry = {0};
        struct cursor fields = first_field;
        for (size_t i = 0; i < field_count; i++) {
            uint64_t content = cursor_varint(&fields);
            struct text string = {0};
            uint64_t number = read_form(decoder, cursor_varint(&fields), &string);
            if (content == DW_LNCT_path)
                entry.name = string;
            else if (content == DW_LNCT_directory_index)
                entry.folder = number;
        }
        if (has_files)
            ARRAY_PUSH(table->files, entry);
        else
            ARRAY_PUSH(table->folders, entry.name);
    }
}

/* Before version 5 both lists count from 1, and end with an empty name. */
static void read_plain_lists(struct line_table *table, struct cursor *cursor)
{
    ARRAY_PUSH(table->folders, table->build_folder);
    for (struct text folder; (folder = cursor_string(cursor)).size;)
        ARRAY_PUSH(table->folders, folder);
    ARRAY_EXTEND(table->files, 1);
    for (struct line_file file = {0}; (file.name = cursor_string(cursor)).size;) {
        file.folder = cursor_varint(cursor);
        cursor_varint(cursor); /* its time */
        cursor_varint(cursor); /* its size */
        ARRAY_PUSH(table->files, file);
    }
}

void line_table_init(struct line_table *table, const struct line_sections *sections,
                     uint64_t offset, struct text build_folder)
{
    *table = (struct line_table){.sections = sections, .build_folder = build_folder};
    struct decoder decoder = {cursor_over(sections->tables), sections, sizeof(uint32_t)};
    struct cursor *cursor = &decoder.cursor;
    cursor_bytes(cursor, offset);
    uint64_t size = read_fixed(&decoder, decoder.offset_size);
    if (size == UINT32_MAX) {
        decoder.offset_size = sizeof(uint64_t);
        size = read_fixed(&decoder, decoder.offset_size);
    }
    *cursor = cursor_over(cursor_bytes(cursor, size));
    uint64_t version = read_fixed(&decoder, 2);
    cursor_bytes(cursor, version >= 5 ? 2 : 0); /* the sizes of addresses and of segments */
    struct text header = cursor_bytes(cursor, read_fixed(&decoder, decoder.offset_size));
    struct text program = cursor->rest;
    *cursor = cursor_over(header);
    struct line_encoding *encoding = &table->encoding;
    encoding->instruction_size = cursor_u8(cursor);
    cursor_bytes(cursor, version >= 4 ? 2 : 1); /* operations in an instruction, and is_stmt */
    encoding->line_base = (cursor_u8(cursor) ^ 0x80) - 0x80;
    encoding->line_range = cursor_u8(cursor);
    encoding->first_special = cursor_u8(cursor);
    encoding->operand_counts = cursor_bytes(cursor, (uint64_t)encoding->first_special - 1);
    if (cursor->failed || version > NEWEST_VERSION || !encoding->line_range)
        return;
    table->program = program;
    if (version < 5) {
        read_plain_lists(table, cursor);
    } else {
        read_described_list(table, &decoder, false);
        read_described_list(table, &decoder, true);
    }
}

void line_table_release(struct line_table *table)
{
    ARRAY_RELEASE(table->folders);
    ARRAY_RELEASE(table->files);
    ARRAY_RELEASE(table->rows);
    ARRAY_RELEASE(table->sequence_ends);
    ranges_release(&table->sequences);
}

/* Units reach one header by different ways, and its functions must have one file all the same. */
static void follow_path(struct buffer *path, struct text more)
{
    if (text_first(more) == '/')
        buffer_set(path, TEXT("/"));
    while (more.size) {
        struct text part = text_take_until(&more, '/');
        struct text last = text_basename(buffer_text(path));
        if (text_is(part, "..") && last.size && !text_is(last, "..") && !text_is(last, "/")) {
            path->size -= last.size;
            path->size -= path->size > 1;
        } else if (part.size && !text_is(part, ".")) {
            if (path->size && text_last(buffer_text(path)) != '/')
                buffer_add_byte(path, '/');
            buffer_add(path, part);
        }
    }
}

struct text line_table_file(struct line_table *table, uint64_t number, struct pool *paths)
{
    if (number >= table->files.count)
        return TEXT("");
    struct line_file *file = &table->files.at[number];
    if (!file->is_joined && file->name.size) {
        struct buffer path = {0};
        /* The first folder is the build's, and the others may lie in it. */
        if (file->folder)
            follow_path(&path, table->build_folder);
        if (file->folder < table->folders.count)
            follow_path(&path, table->folders.at[file->folder]);
        follow_path(&path, file->name);
        file->name = pool_text(paths, pool_intern(paths, buffer_text(&path)));
        file->is_joined = true;
        buffer_release(&path);
    }
    return file->name;
}

static uint32_t start_of_sequence(const struct line_table *table, size_t sequence)
{
    return sequence ? table->sequence_ends.at[sequence - 1] : 0;
}

/* Of rows at one address the last counts, and one that repeats the line before says nothing. */
static void add_row(struct line_table *table, struct line_row row)
{
    bool has_rows = table->rows.count > start_of_sequence(table, table->sequence_ends.count);
    struct line_row *last = has_rows ? &ARRAY_LAST(table->rows) : NULL;
    if (last && last->address == row.address)
        *last = row;
    else if (!last || last->line != row.line || last->file != row.file)
        ARRAY_PUSH(table->rows, row);
}

/* A linker puts the code that it dropped at 0. */
static void end_sequence(struct line_table *table, uint64_t end)
{
    uint32_t first = start_of_sequence(table, table->sequence_ends.count);
    if (first == table->rows.count || !table->rows.at[first].address) {
        table->rows.count = first;
        return;
    }
    ranges_add(&table->sequences, table->rows.at[first].address, end, table->sequence_ends.count);
    ARRAY_PUSH(table->sequence_ends, (uint32_t)table->rows.count);
}

static void run_extended(struct line_table *table, struct cursor *cursor, struct line_row *row)
{
    struct decoder operands = {cursor_over(cursor_bytes(cursor, cursor_varint(cursor))),
                               table->sections, 0};
    uint8_t opcode = cursor_u8(&operands.cursor);
    if (opcode == DW_LNE_set_address) {
        row->address = read_fixed(&operands, MIN(operands.cursor.rest.size, sizeof(uint64_t)));
    } else if (opcode == DW_LNE_end_sequence) {
        end_sequence(table, row->address);
        *row = (struct line_row){0, 1, 1};
    }
}

static void run_standard(struct line_table *table, struct decoder *decoder, uint8_t opcode,
                         struct line_row *row)
{
    const struct line_encoding *encoding = &table->encoding;
    struct cursor *cursor = &decoder->cursor;
    switch (opcode) {
    case DW_LNS_copy:
        add_row(table, *row);
        break;
    case DW_LNS_advance_pc:
        row->address += cursor_varint(cursor) * encoding->instruction_size;
        break;
    case DW_LNS_advance_line:
        row->line += (uint32_t)read_signed(cursor);
        break;
    case DW_LNS_set_file:
        row->file = (uint32_t)cursor_varint(cursor);
        break;
    case DW_LNS_const_add_pc:
        row->address += (uint64_t)(HIGHEST_OPCODE - encoding->first_special) /
                        encoding->line_range * encoding->instruction_size;
        break;
    case DW_LNS_fixed_advance_pc:
        row->address += read_fixed(decoder, 2);
        break;
    default:
        for (uint8_t left = (uint8_t)encoding->operand_counts.at[opcode - 1]; left; left--)
            cursor_varint(cursor);
    }
}

static void run_program(struct line_table *table)
{
    const struct line_encoding encoding = table->encoding;
    struct decoder decoder = {cursor_over(table->program), table->sections, 0};
    struct line_row row = {0, 1, 1};
    while (decoder.cursor.rest.size) {
        uint8_t opcode = cursor_u8(&decoder.cursor);
        if (opcode >= encoding.first_special) {
            int special = opcode - encoding.first_special;
            row.address += (uint64_t)(special / encoding.line_range) * encoding.instruction_size;
            row.line += (uint32_t)(encoding.line_base + special % encoding.line_range);
            add_row(table, row);
        } else if (opcode) {
            run_standard(table, &decoder, opcode, &row);
        } else {
            run_extended(table, &decoder.cursor, &row);
        }
    }
    ranges_finish(&table->sequences);
    table->program.size = 0;
}

bool line_table_find(struct line_table *table, uint64_t address, uint32_t *file, uint32_t *line)
{
    if (table->program.size)
        run_program(table);
    uint32_t sequence = ranges_find(&table->sequences, address);
    if (sequence == NO_ID)
        return false;
    const struct line_row *rows = table->rows.at + start_of_sequence(table, sequence);
    size_t count = table->sequence_ends.at[sequence] - start_of_sequence(table, sequence);
    size_t after = search_count_up_to(rows, count, sizeof *rows, keyed_compare, &address);
    if (!after)
        return false;
    *file = rows[after - 1].file;
    *line = rows[after - 1].line;
    return true;
}

#endif

#include "formats/perf_data/carried.h"

#include "parse/protobuf.h"

enum file_field {
    FILE_PATH = 1,
    FILE_KIND,
    FILE_CODE_ADDRESS,
    FILE_SYMBOL,
    FILE_DEX,
    FILE_ELF,
    FILE_KERNEL_MODULE,
    FILE_FIELD_COUNT,
};

enum symbol_field {
    SYMBOL_ADDRESS = 1,
    SYMBOL_SIZE,
    SYMBOL_NAME,
    SYMBOL_FIELD_COUNT,
};

static void add_symbol(struct carried_files *files, struct carried_file *file, uint64_t start,
                       uint32_t size, struct text name)
{
    text_drop_prefix(&name, "__dl_"); /* Android's linker has it before each mangled name */
    struct symbol symbol = {
        .start = start, .name = arena_copy(&files->names, name).at, .size = size};
    ARRAY_PUSH(file->symbols.symbols, symbol);
}

static bool read_plain_file(struct carried_files *files, struct carried_file *file,
                            struct text bytes, struct text *path)
{
    struct cursor cursor = cursor_over(bytes);
    *path = cursor_string(&cursor);
    file->kind = cursor_u32(&cursor);
    file->code_address = cursor_u64(&cursor);
    for (uint32_t left = cursor_u32(&cursor); left && !cursor.failed; left--) {
        uint64_t start = cursor_u64(&cursor);
        uint32_t size = cursor_u32(&cursor);
        add_symbol(files, file, start, size, cursor_string(&cursor));
    }
    if (file->kind != CARRIED_DEX && cursor.rest.size)
        file->code_offset = cursor_u64(&cursor);
    return !cursor.failed;
}

static bool read_protobuf_file(struct carried_files *files, struct carried_file *file,
                               struct text bytes, struct text *path)
{
    struct field fields[FILE_FIELD_COUNT];
    uint64_t details[2];
    if (!protobuf_unpack(bytes, fields, FILE_FIELD_COUNT))
        return false;
    *path = fields[FILE_PATH].bytes;
    file->kind = (uint32_t)fields[FILE_KIND].value;
    file->code_address = fields[FILE_CODE_ADDRESS].value;
    struct text more = fields[file->kind == CARRIED_ELF ? FILE_ELF : FILE_KERNEL_MODULE].bytes;
    if (!protobuf_unpack_values(more, details, COUNT_OF(details)))
        return false;
    file->code_offset = details[1];
    struct field item;
    for (struct cursor cursor = cursor_over(bytes); protobuf_find(&cursor, FILE_SYMBOL, &item);) {
        struct field parts[SYMBOL_FIELD_COUNT];
        if (!protobuf_unpack(item.bytes, parts, SYMBOL_FIELD_COUNT))
            return false;
        add_symbol(files, file, parts[SYMBOL_ADDRESS].value, (uint32_t)parts[SYMBOL_SIZE].value,
                   parts[SYMBOL_NAME].bytes);
    }
    return true;
}

static void free_file(struct carried_file *file)
{
    symbol_table_release(&file->symbols);
    free(file);
}

bool carried_files_read(struct carried_files *files, struct text feature, bool is_protobuf)
{
    struct cursor cursor = cursor_over(feature);
    while (cursor.rest.size) {
        struct text bytes = cursor_bytes(&cursor, cursor_u32(&cursor));
        struct text path = {0};
        struct carried_file *file = memory_new(1, sizeof *file);
        file->code_offset = NO_FILE_OFFSET;
        if (!(is_protobuf ? read_protobuf_file : read_plain_file)(files, file, bytes, &path))
            cursor_fail(&cursor);
        symbol_table_finish_in_order(&file->symbols);
        if (!cursor.failed && pool_intern(&files->paths, path) > files->list.count)
            ARRAY_PUSH(files->list, file);
        else
            free_file(file);
    }
    return !cursor.failed;
}

void carried_files_release(struct carried_files *files)
{
    for (size_t i = 0; i < files->list.count; i++)
        free_file(files->list.at[i]);
    ARRAY_RELEASE(files->list);
    pool_release(&files->paths);
    arena_release(&files->names);
}

struct carried_file *carried_files_find(struct carried_files *files, struct text path)
{
    uint32_t id = pool_find(&files->paths, path);
    return id && id != NO_ID ? files->list.at[id - 1] : NULL;
}

/* Older versions give no offset, and take each mapping to start at the first code. */
uint64_t carried_file_bias(const struct carried_file *file, uint64_t start, uint64_t offset)
{
    bool has_offset = file->code_offset != NO_FILE_OFFSET;
    switch (file->kind) {
    case CARRIED_KERNEL_MODULE:
        return file->code_address - start - (has_offset ? file->code_offset : 0);
    case CARRIED_ELF:
        return file->code_address - start + (has_offset ? offset - file->code_offset : 0);
    case CARRIED_DEX:
        return offset - start;
    default:
        return 0;
    }
}

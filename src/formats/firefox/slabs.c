#include "formats/firefox/slabs.h"

#include "base/number.h"
#include "base/real.h"
#include "formats/firefox/table.h"
#include "input/file.h"
#include "parse/cursor.h"
#include "parse/json_stream.h"

#include <math.h>

#define NEWEST_VERSION 1
#define ENTRY_BYTES 12

/* Producers nest three deep and use each slab once. These only end cycles and endless reuse. */
#define DEEPEST_SLAB 16
#define MOST_READINGS 16

enum slab_type {
    SLAB_INT8,
    SLAB_UINT8,
    SLAB_INT16,
    SLAB_UINT16,
    SLAB_INT32,
    SLAB_UINT32,
    SLAB_FLOAT32,
    SLAB_FLOAT64,
    SLAB_INT64,
    SLAB_UINT64,
    SLAB_JSON,
};

struct slab_reader {
    struct reader *reader;
    int (*take)(void *state, const struct json *token);
    void *state;
    struct text file, entries;
    uint64_t bytes_read;
    int depth;
    struct buffer number;
};

/* One JSON slab, while it is parsed. */
struct expansion {
    struct slab_reader *container;
    struct text key; /* under which its value stands in the slab that refers to it */
    bool has_started;
    /* An object is held back until its first member shows whether it is a reference. */
    enum {
        HOLDS_NOTHING,
        HOLDS_OBJECT,
        AWAITS_END_OF_REFERENCE
    } holding;
    struct buffer held_key;
};

bool slabs_has_magic(struct text head)
{
    return text_equal(text_head(head, SLABS_MAGIC_BYTES), TEXT("\xdc\xdfJSLB\x01\x00"));
}

/* Tables keep millionths, which are far quicker to spell than every digit. */
static void format_real(struct buffer *out, double value)
{
    if (value > -1e12 && value < 1e12) {
        int64_t whole = (int64_t)value;
        double millionths = (value - (double)whole) * TABLE_ONE + (value < 0 ? -0.5 : 0.5);
        number_format(out, whole * TABLE_ONE + (int64_t)millionths, TABLE_DECIMALS);
    } else if (!isnan(value)) {
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        real_format_json(out, bits);
    }
}

static void format_item(struct buffer *out, enum slab_type type, size_t size, uint64_t bits)
{
    if (type == SLAB_FLOAT64) {
        double value;
        memcpy(&value, &bits, sizeof value);
        format_real(out, value);
    } else if (type == SLAB_FLOAT32) {
        float value;
        memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
        format_real(out, value);
    } else if (type == SLAB_INT8 || type == SLAB_INT16 || type == SLAB_INT32 ||
               type == SLAB_INT64) {
        uint64_t sign = (uint64_t)1 << (8 * size - 1);
        number_format(out, (int64_t)((bits ^ sign) - sign), 0);
    } else {
        number_format(out, (int64_t)MIN(bits, INT64_MAX), 0);
    }
}

static int expand_numbers(struct slab_reader *container, enum slab_type type, struct text bytes,
                          struct text key)
{
    static const uint8_t sizes[SLAB_JSON] = {1, 1, 2, 2, 4, 4, 4, 8, 8, 8};
    if (bytes.size % sizes[type])
        return reader_fail(container->reader, "a slab ends in the middle of a number");
    int status = container->take(container->state, &(struct json){.type = JSON_ARRAY, .key = key});
    for (struct cursor items = cursor_over(bytes); status == 0 && items.rest.size;) {
        struct buffer *number = &container->number;
        number->size = 0;
        format_item(number, type, sizes[type], cursor_little(&items, sizes[type]));
        struct json item = {.type = number->size ? JSON_NUMBER : JSON_NULL,
                            .text = buffer_text(number)};
        status = container->take(container->state, &item);
    }
    return status ? status : container->take(container->state, &(struct json){.type = JSON_END});
}

static int take_token(void *state, const struct json *token);

static int expand_json(struct slab_reader *container, struct text bytes, struct text key)
{
    static const struct json_route everything = {"", .token = take_token};
    struct expansion expansion = {.container = container, .key = key};
    struct input input;
    input_open_memory(&input, container->reader->name, bytes, SIZE_MAX,
                      container->reader->input->context);
    container->depth++;
    int status = json_read(&input, &everything, 1, &expansion, 0);
    container->depth--;
    input_release(&input);
    buffer_release(&expansion.held_key);
    return status;
}

static int expand(struct slab_reader *container, int64_t index, struct text key)
{
    struct reader *reader = container->reader;
    if (index < 0 || (uint64_t)index >= container->entries.size / ENTRY_BYTES)
        return reader_fail(reader, "a slab is referred to that the file does not list");
    struct cursor entry = cursor_over(text_after(container->entries, (size_t)index * ENTRY_BYTES));
    uint32_t type = cursor_u32(&entry);
    struct cursor file = cursor_over(container->file);
    cursor_bytes(&file, cursor_u32(&entry));
    struct text bytes = cursor_bytes(&file, cursor_u32(&entry));
    if (file.failed)
        return reader_fail(reader, "the file is cut short: a slab lies beyond its end");
    if (type > SLAB_JSON)
        return reader_fail(reader, "a slab has the unknown type %u", type);
    container->bytes_read += bytes.size + ENTRY_BYTES;
    if (container->depth == DEEPEST_SLAB ||
        container->bytes_read / MOST_READINGS > container->file.size)
        return reader_fail(reader, "slabs refer to each other in a circle, or far too often");
    return type == SLAB_JSON ? expand_json(container, bytes, key)
                             : expand_numbers(container, type, bytes, key);
}

static int take_token(void *state, const struct json *token)
{
    struct expansion *expansion = state;
    struct slab_reader *container = expansion->container;
    struct text held_key = buffer_text(&expansion->held_key);
    if (expansion->holding == AWAITS_END_OF_REFERENCE) {
        expansion->holding = HOLDS_NOTHING;
        return token->type == JSON_END
                   ? 0
                   : reader_fail(container->reader, "a reference to a slab has other members");
    }
    if (expansion->holding == HOLDS_OBJECT) {
        if (token->type == JSON_NUMBER && text_is(token->key, "$s")) {
            expansion->holding = AWAITS_END_OF_REFERENCE;
            return expand(container, json_integer(token, -1), held_key);
        }
        if (container->take(container->state, &(struct json){.type = JSON_OBJECT, .key = held_key}))
            return -1;
    }
    struct json value = *token;
    value.key = expansion->has_started ? token->key : expansion->key;
    expansion->has_started = true;
    expansion->holding = value.type == JSON_OBJECT ? HOLDS_OBJECT : HOLDS_NOTHING;
    if (expansion->holding == HOLDS_NOTHING)
        return container->take(container->state, &value);
    buffer_set(&expansion->held_key, value.key);
    return 0;
}

int slabs_read(struct reader *reader, int (*take)(void *state, const struct json *token),
               void *state)
{
    struct slab_reader container = {
        .reader = reader, .take = take, .state = state, .file = input_peek_all(reader->input)};
    struct cursor header = cursor_over(text_after(container.file, SLABS_MAGIC_BYTES));
    uint32_t version = cursor_u32(&header);
    uint64_t count = cursor_u32(&header);
    uint32_t root = cursor_u32(&header);
    container.entries = cursor_bytes(&header, count * ENTRY_BYTES);
    if (header.failed)
        return reader_fail(reader, "the file is cut short in its table of slabs");
    reader_check_version(reader, "JsonSlabs", version, NEWEST_VERSION);
    int status = expand(&container, root, TEXT(""));
    buffer_release(&container.number);
    return status;
}

#include "formats/perfetto/stacks.h"

#include "shapes/native.h"

enum {
    CALLSTACK_FRAMES = 2,
    FRAME_NAME_IID = 2,
    FRAME_MAPPING_IID = 3,
    FRAME_PC = 4,
    FRAME_FILE_IID = 5,
    FRAME_LINE = 6,
    FRAME_KIND = 7,
    MAPPING_BUILD_ID_IID = 2,
    BUILD_ID_BYTES = 2,
    MAPPING_PATH_IIDS = 7,
    INLINE_FRAMES = 1,
    LINE_FUNCTION = 1,
    LINE_FILE = 2,
    LINE_NUMBER = 3,
    MODULE_PATH = 1,
    MODULE_ADDRESSES = 3,
    SYMBOLS_ADDRESS = 1,
    SYMBOLS_LINES = 2,
};

#define LONGEST_PATH 4096
#define LONGEST_BUILD_ID 128
#define MOST_INLINED 256

static uint32_t intern_address(struct perfetto *trace, struct recorded_frame address)
{
    return pool_intern(&trace->addresses, (struct text){(char *)&address, sizeof address});
}

static uint32_t intern_stack(struct perfetto *trace)
{
    struct text ids = {(char *)trace->ids.at, trace->ids.count * sizeof(uint32_t)};
    trace->ids.count = 0;
    return pool_intern(&trace->stacks, ids);
}

/* A path comes in parts, without its slashes. */
static uint32_t read_module(struct perfetto *trace, uint64_t iid)
{
    struct profile *profile = trace->reader->profile;
    uint32_t known = *perfetto_entry(trace, TABLE_READ_MAPPINGS, iid);
    if (known != NO_ID)
        return known;
    struct buffer *path = &trace->scratch;
    struct field field;
    path->size = 0;
    for (struct cursor fields = cursor_over(perfetto_message(trace, TABLE_MAPPINGS, iid));
         perfetto_next(trace, &fields, &field);) {
        struct cursor parts = protobuf_values(&field);
        while (field.number == MAPPING_PATH_IIDS && parts.rest.size && path->size < LONGEST_PATH) {
            struct text part = profile_text(
                profile, perfetto_string(trace, TABLE_MAPPING_PATHS, cursor_varint(&parts)));
            if (text_first(part) != '/' && (path->size || text_first(part) != '['))
                buffer_add_byte(path, '/');
            buffer_add(path, part);
        }
    }
    known = profile_string(profile, buffer_text(path));
    return *perfetto_entry(trace, TABLE_READ_MAPPINGS, iid) = known;
}

/* Android gives its bytes, and Chrome its digits. */
static uint32_t read_build_id(struct perfetto *trace, uint64_t mapping)
{
    struct profile *profile = trace->reader->profile;
    if (!(profile->keep & KEEP_ADDRESSES))
        return 0;
    struct message message;
    perfetto_unpack(trace, perfetto_message(trace, TABLE_MAPPINGS, mapping), &message);
    uint32_t entry =
        *perfetto_entry(trace, TABLE_BUILD_IDS, message.at[MAPPING_BUILD_ID_IID].value);
    perfetto_unpack(trace, pool_text(&trace->messages, entry == NO_ID ? 0 : entry), &message);
    struct text id = text_head(message.at[BUILD_ID_BYTES].bytes, LONGEST_BUILD_ID);
    if (text_all(id, is_hex_digit))
        return profile_string(profile, id);
    trace->scratch.size = 0;
    for (size_t i = 0; i < id.size; i++)
        buffer_printf(&trace->scratch, "%02x", (unsigned char)id.at[i]);
    return profile_string(profile, buffer_text(&trace->scratch));
}

static uint32_t read_frame(struct perfetto *trace, uint64_t iid)
{
    static const enum frame_kind kinds[] = {FRAME_UNKNOWN, FRAME_NATIVE, FRAME_KERNEL,
                                            FRAME_INTERPRETED, FRAME_JIT};
    uint32_t known = *perfetto_entry(trace, TABLE_READ_FRAMES, iid);
    if (known != NO_ID)
        return known;
    struct message frame;
    perfetto_unpack(trace, perfetto_message(trace, TABLE_FRAMES, iid), &frame);
    uint64_t kind = frame.at[FRAME_KIND].value;
    struct recorded_frame address = {.pc = frame.at[FRAME_PC].value,
                                     .line = (uint32_t)frame.at[FRAME_LINE].value,
                                     .kind = kind < COUNT_OF(kinds) ? kinds[kind] : FRAME_UNKNOWN};
    address.name = perfetto_string(trace, TABLE_FUNCTION_NAMES, frame.at[FRAME_NAME_IID].value);
    address.file = perfetto_string(trace, TABLE_SOURCE_PATHS, frame.at[FRAME_FILE_IID].value);
    address.module = read_module(trace, frame.at[FRAME_MAPPING_IID].value);
    address.build_id = read_build_id(trace, frame.at[FRAME_MAPPING_IID].value);
    if (text_is(profile_text(trace->reader->profile, address.module), "/kernel"))
        address.kind = FRAME_KERNEL;
    known = intern_address(trace, address);
    return *perfetto_entry(trace, TABLE_READ_FRAMES, iid) = known;
}

uint32_t perfetto_stack(struct perfetto *trace, uint64_t iid)
{
    uint32_t known = *perfetto_entry(trace, TABLE_READ_CALLSTACKS, iid);
    if (known != NO_ID)
        return known;
    struct field field;
    struct text callstack = perfetto_message(trace, TABLE_CALLSTACKS, iid);
    for (struct cursor fields = cursor_over(callstack); perfetto_next(trace, &fields, &field);) {
        struct cursor frames = protobuf_values(&field);
        while (field.number == CALLSTACK_FRAMES && frames.rest.size)
            ARRAY_PUSH(trace->ids, read_frame(trace, cursor_varint(&frames)));
    }
    known = intern_stack(trace);
    if (callstack.size)
        *perfetto_entry(trace, TABLE_READ_CALLSTACKS, iid) = known;
    return known;
}

/* An inline frame and a symbol's Line have the same fields. */
static uint32_t read_lines(struct perfetto *trace, struct text list, uint32_t number)
{
    struct profile *profile = trace->reader->profile;
    struct field field;
    for (struct cursor fields = cursor_over(list); perfetto_find(trace, &fields, number, &field);) {
        struct message line;
        perfetto_unpack(trace, field.bytes, &line);
        struct recorded_frame address = {.line = (uint32_t)line.at[LINE_NUMBER].value};
        address.name = profile_string(profile, line.at[LINE_FUNCTION].bytes);
        address.file = profile_string(profile, line.at[LINE_FILE].bytes);
        ARRAY_PUSH(trace->ids, intern_address(trace, address));
    }
    return intern_stack(trace);
}

uint32_t perfetto_inline_stack(struct perfetto *trace, struct text callstack)
{
    return read_lines(trace, callstack, INLINE_FRAMES);
}

static uint64_t symbol_key(uint32_t module, uint64_t pc)
{
    return hash_number(pc) + module;
}

void perfetto_add_symbols(struct perfetto *trace, struct text module_symbols)
{
    struct message message;
    struct field field;
    perfetto_unpack(trace, module_symbols, &message);
    uint32_t module = profile_string(trace->reader->profile, message.at[MODULE_PATH].bytes);
    for (struct cursor fields = cursor_over(module_symbols);
         perfetto_find(trace, &fields, MODULE_ADDRESSES, &field);) {
        perfetto_unpack(trace, field.bytes, &message);
        map_put(&trace->symbols, symbol_key(module, message.at[SYMBOLS_ADDRESS].value),
                read_lines(trace, field.bytes, SYMBOLS_LINES));
    }
}

/* A pool's bytes need not be aligned. */
static uint32_t id_at(struct text stack, size_t index)
{
    uint32_t id;
    memcpy(&id, stack.at + index * sizeof id, sizeof id);
    return id;
}

static struct recorded_frame address_of(const struct perfetto *trace, uint32_t id)
{
    struct recorded_frame address;
    memcpy(&address, pool_text(&trace->addresses, id).at, sizeof address);
    return address;
}

static uint32_t frame_of(struct perfetto *trace, struct recorded_frame address)
{
    const struct profile *profile = trace->reader->profile;
    struct frame_texts frame = {.name = profile_text(profile, address.name),
                                .line_file = profile_text(profile, address.file),
                                .line = address.line,
                                .address = address.pc,
                                .kind = address.kind,
                                .module = profile_text(profile, address.module),
                                .build_id = profile_text(profile, address.build_id)};
    if (address.kind == FRAME_INTERPRETED || address.kind == FRAME_JIT)
        frame.file = frame.line_file;
    return native_frame(trace->reader, frame);
}

/* Appends an address's frames to `trace->ids`, root first. Its symbols are innermost first. */
static void resolve(struct perfetto *trace, struct recorded_frame address)
{
    uint32_t symbols = map_get(&trace->symbols, symbol_key(address.module, address.pc));
    struct text lines = pool_text(&trace->stacks, symbols == NO_ID ? 0 : symbols);
    size_t count = lines.size / sizeof(uint32_t);
    if (count > MOST_INLINED) {
        reader_lose(trace->reader, "cut a chain of more than %d inlined calls", MOST_INLINED);
        count = MOST_INLINED;
    }
    if (!count)
        ARRAY_PUSH(trace->ids, frame_of(trace, address));
    for (size_t i = count; i-- > 0;) {
        struct recorded_frame line = address_of(trace, id_at(lines, i));
        line.pc = address.pc;
        line.module = address.module;
        line.build_id = address.build_id;
        line.kind = i + 1 == count ? address.kind : FRAME_INLINED;
        ARRAY_PUSH(trace->ids, frame_of(trace, line));
    }
}

uint32_t *perfetto_stack_nodes(struct perfetto *trace)
{
    struct stretch {
        size_t first, count;
    } *frames = memory_new(pool_size(&trace->addresses), sizeof *frames);
    uint32_t *nodes = memory_new(pool_size(&trace->stacks), sizeof *nodes);
    for (size_t i = 0; i < trace->samples.count; i++) {
        uint32_t id = trace->samples.at[i].stack;
        struct text stack = nodes[id] == ROOT_NODE ? pool_text(&trace->stacks, id) : TEXT("");
        for (size_t j = 0; j < stack.size / sizeof(uint32_t); j++) {
            struct stretch *own = &frames[id_at(stack, j)];
            if (!own->count) {
                own->first = trace->ids.count;
                resolve(trace, address_of(trace, id_at(stack, j)));
                own->count = trace->ids.count - own->first;
            }
            nodes[id] = profile_stack(trace->reader->profile, nodes[id], trace->ids.at + own->first,
                                      own->count);
        }
    }
    free(frames);
    return nodes;
}

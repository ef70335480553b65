#include "shapes/addresses.h"

#include "base/map.h"
#include "base/number.h"
#include "shapes/native.h"
#include "symbols/ranges.h"
#include "symbols/symbolizer.h"

struct map_line {
    uint64_t start, end, offset;
    struct text path;
};

struct addresses {
    struct reader *reader;
    struct symbolizer *symbolizer;
    ARRAY(struct map_line) mappings;
    struct ranges ranges;
    struct map first_frames; /* by address: a place in `frames` */
    ARRAY(uint32_t) frames;  /* for each address, outermost first, and then NO_ID */
    struct map listed;       /* by address: a place in `names` */
    ARRAY(struct text) names;
};

/* "400000-4cb000 r-xp 00001000 08:01 2130 /opt/app", or in brief "400000-4cb000: /opt/app" */
static bool parse_mapping(struct text line, struct map_line *mapping)
{
    struct text range = text_take_word(&line);
    bool is_brief = text_drop_suffix(&range, ":");
    *mapping = (struct map_line){0};
    if (!number_parse_hex(text_take_until(&range, '-'), &mapping->start) ||
        !number_parse_hex(range, &mapping->end))
        return false;
    if (!is_brief) {
        if (!text_contains(text_take_word(&line), "x") ||
            !number_parse_hex(text_take_word(&line), &mapping->offset))
            return false;
        text_take_word(&line); /* the device */
        text_take_word(&line); /* the inode */
    }
    mapping->path = text_trim(line);
    return mapping->path.size;
}

static struct module_mapping place_of(const struct map_line *file)
{
    return (struct module_mapping){file->start, file->end, file->offset};
}

struct addresses *addresses_new(struct reader *reader, struct text memory_map)
{
    struct addresses *addresses = memory_new(1, sizeof *addresses);
    addresses->reader = reader;
    addresses->symbolizer = native_symbolizer(reader);
    for (struct map_line mapping; memory_map.size;) {
        if (parse_mapping(text_take_line(&memory_map), &mapping)) {
            ranges_add(&addresses->ranges, mapping.start, mapping.end, addresses->mappings.count);
            ARRAY_PUSH(addresses->mappings, mapping);
        }
    }
    ranges_finish(&addresses->ranges);
    /* The program lies lowest, and pprof wants it as the first module. */
    if (addresses->mappings.count) {
        const struct map_line *program = addresses->mappings.at;
        struct module module = {.path = profile_string(reader->profile, program->path),
                                .mapping = place_of(program)};
        profile_intern_module(reader->profile, module);
    }
    return addresses;
}

void addresses_free(struct addresses *addresses)
{
    symbolizer_free(addresses->symbolizer);
    ARRAY_RELEASE(addresses->mappings);
    ranges_release(&addresses->ranges);
    ARRAY_RELEASE(addresses->frames);
    map_release(&addresses->first_frames);
    map_release(&addresses->listed);
    ARRAY_RELEASE(addresses->names);
    free(addresses);
}

struct text addresses_path(const struct addresses *addresses, uint64_t address)
{
    uint32_t found = ranges_find(&addresses->ranges, address);
    return found == NO_ID ? TEXT("") : addresses->mappings.at[found].path;
}

void addresses_use_list(struct addresses *addresses, struct text list)
{
    while (list.size) {
        struct text line = text_take_line(&list);
        uint64_t address;
        if (number_parse_hex(text_take_word(&line), &address) && text_trim(line).size) {
            map_put(&addresses->listed, address, (uint32_t)addresses->names.count);
            ARRAY_PUSH(addresses->names, text_trim(line));
        }
    }
}

static struct text take_listed_name(struct text *names)
{
    size_t end = text_find(*names, "--");
    if (end != NOT_FOUND && text_ends(text_head(*names, end), "operator")) {
        size_t more = text_find(text_after(*names, end + 2), "--");
        end = more == NOT_FOUND ? NOT_FOUND : end + 2 + more;
    }
    struct text name = text_head(*names, end);
    *names = text_after(text_after(*names, end), 2);
    size_t tag = text_find_last(name, "<0000");
    return tag != NOT_FOUND && name.size - tag == strlen("<0000000000000000>")
               ? text_head(name, tag)
               : name;
}

/* A caller is listed as it is looked up, one below its return address. A leaf is not. */
static bool add_listed_frames(struct addresses *addresses, struct frame_texts frame)
{
    uint32_t place = map_get(&addresses->listed, frame.address);
    place = place == NO_ID ? map_get(&addresses->listed, frame.address + 1) : place;
    if (place == NO_ID)
        return false;
    for (struct text names = addresses->names.at[place]; names.size; frame.kind = FRAME_INLINED) {
        frame.name = take_listed_name(&names);
        uint32_t id = native_frame(addresses->reader, frame);
        ARRAY_PUSH(addresses->frames, id);
    }
    return true;
}

static void add_frames(struct addresses *addresses, uint64_t address)
{
    struct reader *reader = addresses->reader;
    uint32_t found = ranges_find(&addresses->ranges, address);
    const struct map_line *mapping = found == NO_ID ? NULL : &addresses->mappings.at[found];
    struct frame_texts frame = {.kind = FRAME_NATIVE, .address = address};
    if (mapping) {
        frame.module = mapping->path;
        frame.mapping = place_of(mapping);
    }
    struct code_place place = {0};
    if (mapping && !addresses->names.count && text_first(mapping->path) != '[')
        place = symbolizer_find(symbolizer_binary(addresses->symbolizer, mapping->path, TEXT("")),
                                address - mapping->start + mapping->offset,
                                CODE_INLINED | native_details(reader));
    for (size_t i = 0; i < place.count; i++) {
        const struct code_frame *code = &place.frames[i];
        frame.name =
            i == 0 && code->is_unqualified && place.symbol.size ? place.symbol : code->name;
        native_locate(&frame, code);
        frame.kind = i ? FRAME_INLINED : FRAME_NATIVE;
        uint32_t id = native_frame(reader, frame);
        ARRAY_PUSH(addresses->frames, id);
    }
    if (!place.count && !add_listed_frames(addresses, frame))
        ARRAY_PUSH(addresses->frames, native_address_frame(reader, address, frame));
    ARRAY_PUSH(addresses->frames, NO_ID);
}

uint32_t addresses_descend(struct addresses *addresses, uint32_t parent, uint64_t address)
{
    uint32_t *first = map_at(&addresses->first_frames, address);
    if (*first == NO_ID) {
        *first = (uint32_t)addresses->frames.count;
        add_frames(addresses, address);
    }
    for (const uint32_t *frame = &addresses->frames.at[*first]; *frame != NO_ID; frame++)
        parent = profile_child(addresses->reader->profile, parent, *frame);
    return parent;
}

uint32_t addresses_parse_stack(struct addresses *addresses, struct text words)
{
    uint32_t node = ROOT_NODE;
    for (struct text word; (word = text_take_last_word(&words)).size;) {
        uint64_t address;
        if (!number_parse_hex(word, &address))
            reader_lose(addresses->reader, "skipped \"%.*s\", which is no address",
                        TEXT_ARGS(word));
        else if (address)
            node = addresses_descend(addresses, node, address - 1);
    }
    return node;
}

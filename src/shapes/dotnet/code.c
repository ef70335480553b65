#include "shapes/dotnet/code.h"

#include "base/search.h"
#include "shapes/dotnet/fields.h"
#include "shapes/dotnet/names.h"
#include "shapes/native.h"

/* Addresses are used again after an unload. This many neighbours are weighed against each other. */
#define MOST_RIVALS 64

enum runtime_event {
    METHOD_LOAD = 143,
    METHOD_UNLOAD = 144, /* in a rundown: still loaded at the end */
    MODULE_LOAD = 152,
};

struct method_range {
    uint64_t start, end;
    uint64_t reach; /* the highest end of this and the process's earlier ranges */
    uint64_t module_key;
    uint64_t offset; /* of an image, in its file */
    struct code_event event;
    uint32_t name, frame;
    bool is_method; /* from a runtime event; the name is final, and `module_key` is set */
};

static struct method_range range_of(struct code *code, struct code_event event, uint64_t start,
                                    uint64_t end, struct text name)
{
    return (struct method_range){.start = start,
                                 .end = end,
                                 .event = event,
                                 .name = pool_intern(&code->names, name),
                                 .frame = NO_ID};
}

void code_add_image(struct code *code, struct code_event event, struct module_mapping mapping,
                    struct text module)
{
    struct method_range range = range_of(code, event, mapping.start, mapping.limit, module);
    range.offset = mapping.offset;
    ARRAY_PUSH(code->images.list, range);
}

void code_add_symbol(struct code *code, struct code_event event, uint64_t start, uint64_t end,
                     struct text symbol)
{
    if (symbol.size)
        ARRAY_PUSH(code->functions.list, range_of(code, event, start, end, symbol));
}

static uint64_t module_key(struct code_event event, uint64_t module_id)
{
    return hash_number(event.pid) ^ module_id;
}

static void add_method(struct code *code, struct code_event event, struct cursor *payload)
{
    struct buffer *name = &code->scratch;
    cursor_u64(payload); /* the method's id */
    uint64_t module_id = cursor_u64(payload);
    uint64_t start = cursor_u64(payload);
    uint32_t size = cursor_u32(payload);
    cursor_bytes(payload, 8); /* its token and flags */
    name->size = 0;
    cursor_wide_string(payload, name);
    /* The runtime's own helpers belong to no type. */
    if (text_is(buffer_text(name), "NULL"))
        name->size = 0;
    if (name->size)
        buffer_add_byte(name, '.');
    cursor_wide_string(payload, name);
    if (payload->failed || !name->size)
        return;
    struct method_range range = range_of(code, event, start, start + size, buffer_text(name));
    range.is_method = true;
    range.module_key = module_key(event, module_id);
    ARRAY_PUSH(code->functions.list, range);
}

static void add_module(struct code *code, struct code_event event, struct cursor *payload)
{
    uint64_t module_id = cursor_u64(payload);
    cursor_bytes(payload, 16); /* its assembly and flags */
    code->scratch.size = 0;
    cursor_wide_string(payload, &code->scratch);
    struct text name = dotnet_module_name(buffer_text(&code->scratch));
    if (!payload->failed)
        map_put(&code->modules, module_key(event, module_id), pool_intern(&code->names, name));
}

bool code_add_runtime_event(struct code *code, enum runtime_provider provider, uint32_t id,
                            struct code_event event, struct text payload)
{
    struct cursor fields = cursor_over(payload);
    /* The rundown numbers its two module events one higher. */
    uint32_t first_module_event = provider == RUNTIME_LIVE ? MODULE_LOAD : MODULE_LOAD + 1;
    if (id == METHOD_LOAD || id == METHOD_UNLOAD) {
        event.is_unload = id == METHOD_UNLOAD && provider == RUNTIME_LIVE;
        code->has_rundown |= provider == RUNTIME_RUNDOWN;
        add_method(code, event, &fields);
    } else if (id == first_module_event || id == first_module_event + 1) {
        add_module(code, event, &fields);
    }
    return !fields.failed;
}

static int by_place(const void *a, const void *b, void *context)
{
    const struct method_range *first = a;
    const struct method_range *second = b;
    (void)context;
    return first->event.pid != second->event.pid ? COMPARE(first->event.pid, second->event.pid)
                                                 : COMPARE(first->start, second->start);
}

static void seal_ranges(struct code_ranges *ranges)
{
    ARRAY_SORT(ranges->list, by_place, NULL);
    for (size_t i = 0; i < ranges->list.count; i++) {
        struct method_range *range = &ranges->list.at[i];
        bool follows = i && range[-1].event.pid == range->event.pid;
        range->reach = follows ? MAX(range->end, range[-1].reach) : range->end;
    }
}

void code_seal(struct code *code)
{
    seal_ranges(&code->functions);
    seal_ranges(&code->images);
}

/* What was last loaded at the address; if that has gone or is not known, what is next seen there.
 */
static struct method_range *find_range(struct code_ranges *ranges, uint32_t pid, uint64_t address,
                                       int64_t time)
{
    struct method_range wanted = {.start = address, .event.pid = pid};
    size_t count = ARRAY_COUNT_UP_TO(ranges->list, by_place, &wanted);
    struct method_range *last = NULL;
    struct method_range *next = NULL;
    for (size_t back = 1; back <= MIN(count, MOST_RIVALS); back++) {
        struct method_range *range = &ranges->list.at[count - back];
        if (range->event.pid != pid || range->reach <= address)
            break;
        if (address >= range->end)
            continue;
        if (range->event.time <= time && (!last || range->event.time > last->event.time))
            last = range;
        if (range->event.time > time && (!next || range->event.time < next->event.time))
            next = range;
    }
    return next && (!last || last->event.is_unload) ? next : last;
}

static uint32_t function_frame(struct code *code, const struct method_range *function,
                               struct frame_texts frame)
{
    frame.name = pool_text(&code->names, function->name);
    code->scratch.size = 0;
    if (function->is_method) {
        uint32_t module = map_get(&code->modules, function->module_key);
        if (module != NO_ID)
            frame.module = pool_text(&code->names, module);
    } else if (dotnet_spell_perf_symbol(&code->scratch, frame.name, &frame.module)) {
        frame.name = buffer_text(&code->scratch);
    } else {
        return native_frame(code->reader, frame);
    }
    frame.kind = FRAME_JIT;
    frame.traits = FUNCTION_HAS_OVERLOADS;
    return profile_frame(code->reader->profile, &frame);
}

uint32_t code_frame(struct code *code, uint32_t pid, uint64_t address, int64_t time)
{
    struct method_range *function = find_range(&code->functions, pid, address, time);
    if (function && function->frame != NO_ID)
        return function->frame;
    struct method_range *image = find_range(&code->images, pid, address, time);
    if (!image)
        image = find_range(&code->images, KERNEL_PID, address, time);
    struct frame_texts frame = {0};
    if (image) {
        frame.module = pool_text(&code->names, image->name);
        frame.kind = image->event.pid == KERNEL_PID || address >> 63 ? FRAME_KERNEL : FRAME_NATIVE;
    }
    if (function)
        return function->frame = function_frame(code, function, frame);
    frame.address = address;
    if (!image) {
        code->met_unknown_code = true;
        return native_frame(code->reader, frame);
    }
    code->met_nameless = true;
    frame.mapping = (struct module_mapping){image->start, image->end, image->offset, 0};
    if (code->reader->profile->keep & KEEP_ADDRESSES)
        return native_frame(code->reader, frame);
    if (image->frame == NO_ID)
        image->frame = native_frame(code->reader, frame);
    return image->frame;
}

void code_release(struct code *code)
{
    pool_release(&code->names);
    ARRAY_RELEASE(code->functions.list);
    ARRAY_RELEASE(code->images.list);
    map_release(&code->modules);
    buffer_release(&code->scratch);
}

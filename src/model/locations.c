/* A profile's functions, its modules, and the frames that lie in them. */
#include "model/profile.h"

#include "base/limits.h"

static struct function kept_of_function(struct function function, unsigned keep)
{
    if (!(keep & KEEP_ADDRESSES))
        function.symbol = 0;
    if (keep & KEEP_SOURCE)
        return function;
    /* An anonymous function's name may yet need its column. */
    uint32_t traits = function.traits & (FUNCTION_IS_GROUP | FUNCTION_IS_ANONYMOUS);
    uint32_t column = traits & FUNCTION_IS_ANONYMOUS ? function.column : 0;
    return (struct function){.name = function.name, .column = column, .traits = traits};
}

static uint32_t add_function(struct profile *profile, struct function function)
{
    struct text name = profile_text(profile, function.name);
    if (name.size > MAX_NAME_BYTES)
        error_set(&profile->fault, "a name is longer than the limit of 1 MiB");
    ARRAY_PUSH(profile->functions, function);
    ARRAY_PUSH(profile->summaries,
               (struct function_summary){NO_ID, function.file, frame_kind_of_suffix(name)});
    return (uint32_t)profile->functions.count - 1;
}

static uint64_t hash_function(const struct function *function)
{
    return hash_text((struct text){(const char *)function, sizeof *function});
}

uint32_t profile_find_function(const struct profile *profile, struct function function)
{
    uint32_t first = function.name < profile->first_functions.count
                         ? profile->first_functions.at[function.name]
                         : 0;
    if (!first || memcmp(&profile->functions.at[first - 1], &function, sizeof function) == 0)
        return first - 1;
    if (!profile->function_index.count)
        return NO_ID;
    struct index_probe probe = index_look(&profile->function_index, hash_function(&function));
    for (uint32_t id; index_next(&probe, &id);)
        if (memcmp(&profile->functions.at[id], &function, sizeof function) == 0)
            return id;
    return NO_ID;
}

uint32_t profile_intern_function(struct profile *profile, struct function function)
{
    function = kept_of_function(function, profile->keep);
    uint32_t id = profile_find_function(profile, function);
    if (id != NO_ID)
        return id;
    id = add_function(profile, function);
    ARRAY_EXTEND(profile->first_functions, (size_t)function.name + 1);
    if (!profile->first_functions.at[function.name]) {
        profile->first_functions.at[function.name] = id + 1;
        return id;
    }
    struct index_probe probe = index_probe(&profile->function_index, hash_function(&function));
    for (uint32_t other; index_next(&probe, &other);)
        continue;
    index_insert(&probe, id);
    return id;
}

static bool same_module(const struct module *a, const struct module *b)
{
    return a->path == b->path && a->build_id == b->build_id &&
           a->mapping.offset == b->mapping.offset &&
           a->mapping.limit - a->mapping.start == b->mapping.limit - b->mapping.start;
}

uint32_t profile_intern_module(struct profile *profile, struct module module)
{
    if (!(profile->keep & KEEP_ADDRESSES))
        module = (struct module){.path = module.path};
    if (!(profile->keep & KEEP_SOURCE) || same_module(&module, &profile->modules.at[0]))
        return 0;
    uint64_t hash = hash_number(pair_key(module.path, module.build_id)) + module.mapping.offset;
    hash = hash_number(hash) + module.mapping.limit - module.mapping.start;
    struct index_probe probe = index_probe(&profile->module_index, hash_number(hash));
    for (uint32_t id; index_next(&probe, &id);) {
        if (same_module(&profile->modules.at[id], &module)) {
            profile->modules.at[id].mapping.flags &= module.mapping.flags;
            return id;
        }
    }
    index_insert(&probe, profile->modules.count);
    ARRAY_PUSH(profile->modules, module);
    return (uint32_t)profile->modules.count - 1;
}

static struct frame kept_of_frame(const struct profile *profile, struct frame frame)
{
    const struct function_summary *function = &profile->summaries.at[frame.function];
    if (!(profile->keep & KEEP_SOURCE))
        frame = (struct frame){.function = frame.function};
    if (!(profile->keep & KEEP_LINES))
        frame.line = frame.column = 0;
    if (!(profile->keep & KEEP_ADDRESSES))
        frame.address = 0;
    if (frame.file == function->file)
        frame.file = 0;
    if (function->marked_kind != FRAME_UNKNOWN)
        frame.kind = function->marked_kind;
    return frame;
}

static uint64_t hash_frame(const struct frame *frame)
{
    return hash_text((struct text){(const char *)frame, sizeof *frame});
}

uint32_t profile_intern_frame(struct profile *profile, struct frame frame)
{
    frame = kept_of_frame(profile, frame);
    uint32_t next = (uint32_t)profile->frames.count;
    uint32_t *first = &profile->summaries.at[frame.function].first_frame;
    if (*first == NO_ID) {
        *first = next;
    } else if (memcmp(&profile->frames.at[*first], &frame, sizeof frame) == 0) {
        return *first;
    } else {
        struct index_probe probe = index_probe(&profile->frame_index, hash_frame(&frame));
        for (uint32_t id; index_next(&probe, &id);)
            if (memcmp(&profile->frames.at[id], &frame, sizeof frame) == 0)
                return id;
        index_insert(&probe, next);
    }
    ARRAY_PUSH(profile->frames, frame);
    return next;
}

void profile_expect_frames(const struct profile *profile, const struct frame *frames, size_t count)
{
    const struct index *index = &profile->frame_index;
    uint64_t hashes[MOST_EXPECTED_FRAMES];
    for (size_t i = 0; index->count && i < count; i++) {
        hashes[i] = hash_frame(&frames[i]);
        __builtin_prefetch(&index->slots[hashes[i] & index->mask]);
        __builtin_prefetch(&profile->summaries.at[frames[i].function]);
    }
    for (size_t i = 0; index->count && i < count; i++) {
        uint32_t ids[] = {profile->summaries.at[frames[i].function].first_frame,
                          index_guess(index, hashes[i])};
        for (size_t k = 0; k < COUNT_OF(ids); k++)
            __builtin_prefetch(profile->frames.at + (ids[k] == NO_ID ? 0 : ids[k]));
    }
}

uint32_t profile_frame(struct profile *profile, const struct frame_texts *texts)
{
    struct function function = {.name = profile_string(profile, texts->name),
                                .line = frame_position(texts->first_line),
                                .column = frame_position(texts->first_column),
                                .traits = texts->traits};
    struct module module = {.mapping = texts->mapping};
    struct frame frame = {.line = frame_position(texts->line),
                          .column = frame_position(texts->column),
                          .kind = texts->kind};
    if (profile->keep & KEEP_SOURCE) {
        function.file = profile_string(profile, texts->file);
        frame.file = profile_string(profile, texts->line_file);
        module.path = profile_string(profile, texts->module);
    }
    if (profile->keep & KEEP_ADDRESSES) {
        function.symbol = profile_string(profile, texts->symbol);
        module.build_id = profile_string(profile, texts->build_id);
    }
    frame.function = profile_intern_function(profile, function);
    frame.module = profile_intern_module(profile, module);
    frame.address = profile_rebase(profile, frame.module, frame.module ? module.mapping.start : 0,
                                   texts->address);
    return profile_intern_frame(profile, frame);
}

uint32_t profile_plain_frame(struct profile *profile, uint32_t name, uint32_t module)
{
    struct frame frame = {.function =
                              profile_intern_function(profile, (struct function){.name = name})};
    if (module)
        frame.module = profile_intern_module(profile, (struct module){.path = module});
    return profile_intern_frame(profile, frame);
}

uint32_t profile_named_frame(struct profile *profile, struct text name)
{
    return profile_plain_frame(profile, profile_string(profile, name), 0);
}

uint32_t profile_group_frame(struct profile *profile, struct text name)
{
    return profile_frame(profile, &(struct frame_texts){.name = name, .traits = FUNCTION_IS_GROUP});
}

struct frame_texts profile_frame_texts(const struct profile *profile, uint32_t frame)
{
    const struct frame *location = &profile->frames.at[frame];
    const struct function *function = &profile->functions.at[location->function];
    const struct module *module = &profile->modules.at[location->module];
    return (struct frame_texts){
        .name = profile_text(profile, function->name),
        .file = profile_text(profile, function->file),
        .first_line = function->line,
        .first_column = function->column,
        .symbol = profile_text(profile, function->symbol),
        .traits = function->traits,
        .line_file = profile_text(profile, location->file),
        .line = location->line,
        .column = location->column,
        .address = location->address,
        .kind = location->kind,
        .module = profile_text(profile, module->path),
        .build_id = profile_text(profile, module->build_id),
        .mapping = module->mapping,
    };
}

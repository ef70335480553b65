/* pprof looks up every address of a mapping that is not marked as having functions. */
#include "formats/pprof/mappings.h"

struct usage {
    bool has_named, has_unnamed;
};

static struct usage *find_usage(const struct profile *profile)
{
    struct usage *usage = memory_new(profile->modules.count, sizeof *usage);
    for (size_t i = 1; i < profile->nodes.count; i++) {
        const struct frame *frame = &profile->frames.at[profile->nodes.at[i].frame];
        if (frame->address && profile->functions.at[frame->function].traits & FUNCTION_IS_UNNAMED)
            usage[frame->module].has_unnamed = true;
        else
            usage[frame->module].has_named = true;
    }
    return usage;
}

static bool is_used(struct usage usage)
{
    return usage.has_named || usage.has_unnamed;
}

static bool is_library(struct text path)
{
    return text_first(path) == '[' || text_ends(path, ".so") || text_contains(path, ".so.") ||
           text_ends(path, ".dylib") || text_ends(path, ".dll");
}

/* In a pprof file it is the first. Other formats have their modules in any order. */
static uint32_t find_program(const struct profile *profile, const struct usage *usage)
{
    if (profile->pprof.is_known && profile->modules.count > 1)
        return 1;
    for (uint32_t i = 1; i < profile->modules.count; i++)
        if (is_used(usage[i]) && !is_library(profile_text(profile, profile->modules.at[i].path)))
            return i;
    return NO_ID;
}

/* Where the place of a module is not known, a look-up could replace right names by wrong ones. */
static uint64_t flags_of(const struct module *module, struct usage usage)
{
    bool is_placed = module->mapping.limit || module->build_id;
    bool needs_names = !usage.has_named || (usage.has_unnamed && is_placed);
    return module->mapping.flags | (needs_names ? 0 : MODULE_HAS_FUNCTIONS);
}

bool mappings_write(struct encoder *encoder)
{
    const struct profile *profile = encoder->profile;
    const struct module *modules = profile->modules.at;
    struct usage *usage = find_usage(profile);
    uint32_t program = find_program(profile, usage);
    uint32_t count = 0;
    bool has_unnamed = false;
    if (program != NO_ID)
        encoder_mapping(encoder, program, ++count, flags_of(&modules[program], usage[program]));
    /* Module 0, which is none, comes last. */
    for (size_t i = 1; i <= profile->modules.count; i++) {
        uint32_t module = (uint32_t)(i % profile->modules.count);
        if (module != program && is_used(usage[module]))
            encoder_mapping(encoder, module, ++count, flags_of(&modules[module], usage[module]));
        has_unnamed |= usage[module].has_unnamed;
    }
    free(usage);
    return has_unnamed;
}

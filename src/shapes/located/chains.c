#include "shapes/located/chains.h"

#include "base/map.h"
#include "shapes/located/functions.h"

/* The chain that a node's frame goes on with, or NO_ID if it starts a location of its own. */
static uint32_t find_caller(const struct chains *chains, const struct node *node)
{
    const struct frame *frames = chains->profile->frames.at;
    if (frames[node->frame].kind != FRAME_INLINED || node->parent == ROOT_NODE)
        return NO_ID;
    uint32_t id = chains->of_node[node->parent];
    const struct chain *caller = &chains->list.at[id];
    bool is_same_module = frames[caller->frame].module == frames[node->frame].module;
    return is_same_module && caller->length < MAX_LOCATION_LINES ? id : NO_ID;
}

static uint32_t add_chain(struct chains *chains, uint32_t caller, uint32_t frame)
{
    struct chain chain = {caller, frame, 1, .address = chains->profile->frames.at[frame].address};
    if (caller != NO_ID) {
        chain.length += chains->list.at[caller].length;
        chain.address = chain.address ? chain.address : chains->list.at[caller].address;
    }
    ARRAY_PUSH(chains->list, chain);
    return (uint32_t)chains->list.count - 1;
}

void chains_init(struct chains *chains, const struct profile *profile)
{
    *chains =
        (struct chains){profile, .of_node = memory_new(profile->nodes.count, sizeof(uint32_t))};
    /* A chain of one frame has that frame's id, which spares most nodes the map. */
    for (uint32_t frame = 0; frame < profile->frames.count; frame++)
        add_chain(chains, NO_ID, frame);
    struct map longer = {0};
    for (size_t i = 1; i < profile->nodes.count; i++) {
        uint32_t frame = profile->nodes.at[i].frame;
        uint32_t caller = find_caller(chains, &profile->nodes.at[i]);
        uint32_t *id = caller == NO_ID ? &frame : map_at(&longer, pair_key(caller, frame));
        if (*id == NO_ID)
            *id = add_chain(chains, caller, frame);
        chains->of_node[i] = *id;
    }
    map_release(&longer);
}

void chains_release(struct chains *chains)
{
    ARRAY_RELEASE(chains->list);
    free(chains->of_node);
    buffer_release(&chains->name);
}

bool chains_is_bare(struct chains *chains, const struct chain *chain)
{
    const struct profile *profile = chains->profile;
    if (chain->length > 1 ||
        !(profile_function_of(profile, chain->frame)->traits & FUNCTION_IS_UNNAMED) ||
        profile_line_file(profile, chain->frame) || profile->frames.at[chain->frame].line)
        return false;
    chains->name.size = 0;
    located_name_bare(&chains->name, profile_module_path(profile, chain->frame), chain->address);
    return text_equal(buffer_text(&chains->name), profile_frame_name(profile, chain->frame));
}

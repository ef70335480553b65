#include "transform/namesakes.h"

#include "model/tree.h"

/* The parts of a function's place, from the coarsest to the finest. */
enum place_part {
    PLACE_FILE = 1,
    PLACE_LINE = 2,
    PLACE_COLUMN = 4,
};

/* What one profile has of one name. */
struct name_use {
    bool is_used;
    bool has_siblings; /* two of its functions have the same names as callers */
    uint8_t known;     /* the parts that some function of that name has */
    uint8_t telling;   /* the parts that tell two of them apart */
    uint8_t dropped;
};

struct namesake_survey {
    struct profile *profile;
    struct name_use *uses; /* by string */
    bool has_siblings;
    bool has_first_lines; /* which the first release did not store */
};

static uint8_t parts_of(const struct function *function)
{
    return (function->file ? PLACE_FILE : 0) | (function->line ? PLACE_LINE : 0) |
           (function->column ? PLACE_COLUMN : 0);
}

static uint8_t first_difference(const struct function *a, const struct function *b)
{
    return a->file != b->file ? PLACE_FILE : a->line != b->line ? PLACE_LINE : PLACE_COLUMN;
}

static void find_siblings(struct namesake_survey *survey, const struct ranking *ranking)
{
    const struct profile *profile = survey->profile;
    struct text *names = memory_new(profile->functions.count, sizeof *names);
    for (size_t i = 0; i < profile->functions.count; i++)
        names[i] = profile_text(profile, profile->functions.at[i].name);
    struct ranking by_name;
    struct tree tree;
    ranking_init_by_name(&by_name, profile, names);
    tree_init(&tree, profile, &by_name, by_name.rank);
    for (size_t i = 1; i < profile->nodes.count; i++) {
        uint32_t frame = profile->nodes.at[i].frame;
        uint32_t block = tree.block_of_node[i];
        if (block != NO_ID && ranking->rank[frame] != ranking->rank[tree.blocks.at[block].frame])
            survey->has_siblings =
                survey->uses[profile_function_of(profile, frame)->name].has_siblings = true;
    }
    tree_release(&tree);
    ranking_release(&by_name);
    free(names);
}

static struct namesake_survey survey_of(struct profile *profile, bool needs_siblings)
{
    struct namesake_survey survey = {
        profile, memory_new(pool_size(&profile->strings), sizeof(struct name_use))};
    struct ranking ranking;
    ranking_init(&ranking, profile);
    const struct function *last = NULL;
    for (size_t rank = 0; rank < ranking.count; rank++) {
        const struct function *function = ranking_function(&ranking, profile, rank);
        if (!ranking.is_used[rank] || (function->traits & FUNCTION_IS_GROUP))
            continue;
        struct name_use *use = &survey.uses[function->name];
        use->is_used = true;
        survey.has_first_lines |= function->line > 0;
        use->known |= parts_of(function);
        if (last && last->name == function->name)
            use->telling |= first_difference(last, function);
        last = function;
    }
    if (needs_siblings)
        find_siblings(&survey, &ranking);
    ranking_release(&ranking);
    return survey;
}

static void choose_dropped(struct namesake_survey *exact, struct namesake_survey *vague,
                           struct warnings *warnings)
{
    bool has_mixed =
        vague->profile->may_mix_siblings && !vague->has_siblings && !vague->has_first_lines;
    uint32_t example = 0;
    for (uint32_t name = 1; name < pool_size(&exact->profile->strings); name++) {
        struct name_use *use = &exact->uses[name];
        uint32_t twin =
            use->telling ? pool_find(&vague->profile->strings, profile_text(exact->profile, name))
                         : NO_ID;
        if (twin == NO_ID || !vague->uses[twin].is_used)
            continue;
        struct name_use *other = &vague->uses[twin];
        uint8_t dropped = use->telling & ~other->known;
        if (has_mixed && use->has_siblings && dropped != use->telling) {
            dropped = use->telling;
            example = name;
        }
        use->dropped |= dropped;
        other->dropped |= dropped;
    }
    if (example)
        warnings_add(warnings, false,
                     "some functions of one name, such as '%s', count as one, since --meta text "
                     "of prof 0.1.0 may mix them; a pprof file keeps them apart",
                     profile_text(exact->profile, example).at);
}

/* The finer parts go with a coarser one. The lines that ran keep their file. */
static void drop_places(const struct namesake_survey *survey)
{
    struct profile *profile = survey->profile;
    for (uint32_t i = 0; i < profile->frames.count; i++)
        if (survey->uses[profile_function_of(profile, i)->name].dropped & PLACE_FILE)
            profile->frames.at[i].file =
                profile->frames.at[i].line ? profile_line_file(profile, i) : 0;
    for (size_t i = 0; i < profile->functions.count; i++) {
        struct function *function = &profile->functions.at[i];
        uint8_t dropped = survey->uses[function->name].dropped;
        function->file = dropped & PLACE_FILE ? 0 : function->file;
        function->line = dropped & (PLACE_FILE | PLACE_LINE) ? 0 : function->line;
        function->column = dropped ? 0 : function->column;
    }
}

void namesakes_join_alike(struct profile *a, struct profile *b, struct warnings *warnings)
{
    if (!(a->keep & KEEP_SOURCE))
        return;
    bool needs_siblings = a->may_mix_siblings || b->may_mix_siblings;
    struct namesake_survey surveys[] = {survey_of(a, needs_siblings), survey_of(b, needs_siblings)};
    choose_dropped(&surveys[0], &surveys[1], warnings);
    choose_dropped(&surveys[1], &surveys[0], warnings);
    for (size_t i = 0; i < COUNT_OF(surveys); i++) {
        drop_places(&surveys[i]);
        free(surveys[i].uses);
    }
}

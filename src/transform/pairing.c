#include "transform/pairing.h"

#include "transform/alignment.h"
#include "transform/file_pairs.h"

/* A function of either profile, with the target's strings. */
struct family_member {
    struct function function;
    uint32_t id;
    bool is_target;
};

struct pairer {
    struct copy *copy;
    enum pairing_purpose purpose;
    ARRAY(struct family_member) members;
    struct landmark *landmarks[2]; /* by `is_target`, then by function; NULL until needed */
    bool has_moved;
};

static struct function translated(struct copy *copy, size_t id)
{
    struct function function = copy->source->functions.at[id];
    function.name = copy_string(copy, function.name);
    function.file = copy_string(copy, function.file);
    function.symbol = copy_string(copy, function.symbol);
    return function;
}

/*
 * By the target's string: both have a function of that name, but not in the same place. NULL if
 * nothing can have moved. What stands for a whole file has its path for a name, and moves with it.
 */
static bool *find_disputed_names(struct copy *copy)
{
    const struct profile *target = copy->target;
    bool *is_disputed = NULL;
    for (size_t i = 0; i < copy->source->functions.count; i++) {
        if (!copy->source->functions.at[i].file)
            continue;
        struct function function = translated(copy, i);
        copy->functions[i] = profile_find_function(target, function);
        bool is_known = function.name < target->first_functions.count &&
                        target->first_functions.at[function.name];
        if (copy->functions[i] != NO_ID || !(is_known || function.name == function.file))
            continue;
        if (!is_disputed)
            is_disputed = memory_new(target->first_functions.count, sizeof *is_disputed);
        if (is_known)
            is_disputed[function.name] = true;
    }
    return is_disputed;
}

static void add_member(struct pairer *pairer, const bool *is_disputed, struct family_member member)
{
    if (member.function.file &&
        member.function.name < pairer->copy->target->first_functions.count &&
        is_disputed[member.function.name])
        ARRAY_PUSH(pairer->members, member);
}

static int by_name_file_side_and_place(const void *left, const void *right, void *context)
{
    (void)context;
    const struct family_member *a = left;
    const struct family_member *b = right;
    int order = COMPARE(pair_key(a->function.name, a->function.file),
                        pair_key(b->function.name, b->function.file));
    order = order ? order : COMPARE(a->is_target, b->is_target);
    return order ? order
                 : COMPARE(pair_key(a->function.line, a->function.column),
                           pair_key(b->function.line, b->function.column));
}

static void pair(struct pairer *pairer, struct family_member *source, struct family_member *target)
{
    pairer->copy->functions[source->id] = target->id;
    pairer->has_moved = true;
}

static void align(struct pairer *pairer, struct family_member *family, size_t sources, size_t count)
{
    if (!pairer->landmarks[0]) {
        pairer->landmarks[false] = landmarks_survey(pairer->copy->source, NULL);
        pairer->landmarks[true] = landmarks_survey(pairer->copy->target, NULL);
    }
    struct landmark *marks = memory_new(count, sizeof *marks);
    for (size_t i = 0; i < count; i++)
        marks[i] = pairer->landmarks[family[i].is_target][family[i].id];
    align_landmarks(marks, sources, marks + sources, count - sources);
    for (size_t i = 0; i < sources; i++)
        if (marks[i].twin != NOT_FOUND)
            pair(pairer, &family[i], &family[sources + marks[i].twin]);
    free(marks);
}

/* Functions of one name in one file: the source's, then the target's, each in order of place. */
static void pair_in_file(struct pairer *pairer, struct family_member *family, size_t count)
{
    size_t sources = 0;
    bool has_lines = true;
    for (size_t i = 0; i < count; i++) {
        sources += !family[i].is_target;
        has_lines &=
            family[i].function.line && !(family[i].function.traits & FUNCTION_HAS_OVERLOADS);
    }
    size_t in_place = 0;
    for (size_t i = 0, j = sources; i < sources && j < count;) {
        int order = COMPARE(pair_key(family[i].function.line, family[i].function.column),
                            pair_key(family[j].function.line, family[j].function.column));
        in_place += !order;
        i += order <= 0;
        j += order >= 0;
    }
    /* Where one side has only functions that the other has too, sampling missed the rest. */
    if (!has_lines || in_place == MIN(sources, count - sources) ||
        (in_place && pairer->purpose == PAIR_RUNS))
        return;
    if (count == 2 && pairer->purpose == PAIR_VERSIONS)
        pair(pairer, &family[0], &family[1]);
    else
        align(pairer, family, sources, count);
}

static void pair_namesakes(struct pairer *pairer, struct family_member *family, size_t count)
{
    /* The only one of its name on each side has moved to another file, or its file was renamed. */
    if (count == 2 && pairer->purpose == PAIR_VERSIONS &&
        family[0].is_target != family[1].is_target &&
        family[0].function.file != family[1].function.file) {
        pair(pairer, &family[family[0].is_target], &family[family[1].is_target]);
        return;
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && family[end].function.file == family[start].function.file)
            end++;
        pair_in_file(pairer, family + start, end - start);
    }
}

/* A function's lines move with it. */
static void shift_lines(struct copy *copy)
{
    for (size_t i = 0; i < copy->source->frames.count; i++) {
        const struct frame *frame = &copy->source->frames.at[i];
        uint32_t twin = copy->functions[frame->function];
        uint32_t from = copy->source->functions.at[frame->function].line;
        uint32_t to = twin == NO_ID ? 0 : copy->target->functions.at[twin].line;
        if (!from || !to || from == to || frame->file || frame->line < from)
            continue;
        struct frame moved = copy_frame_fields(copy, (uint32_t)i);
        moved.line = frame_position((int64_t)frame->line - from + to);
        copy->frames[i] = profile_intern_frame(copy->target, moved);
    }
}

void pairing_map_functions(struct copy *copy, enum pairing_purpose purpose)
{
    bool *is_disputed = find_disputed_names(copy);
    if (!is_disputed)
        return;
    file_pairs_map(copy, purpose == PAIR_RUNS);
    struct pairer pairer = {.copy = copy, .purpose = purpose};
    for (uint32_t i = 0; i < copy->source->functions.count; i++)
        add_member(&pairer, is_disputed, (struct family_member){translated(copy, i), i, false});
    for (uint32_t i = 0; i < copy->target->functions.count; i++)
        add_member(&pairer, is_disputed,
                   (struct family_member){copy->target->functions.at[i], i, true});
    ARRAY_SORT(pairer.members, by_name_file_side_and_place, NULL);
    struct family_member *members = pairer.members.at;
    for (size_t start = 0, end = 0; start < pairer.members.count; start = end) {
        while (end < pairer.members.count &&
               members[end].function.name == members[start].function.name)
            end++;
        pair_namesakes(&pairer, members + start, end - start);
    }
    if (pairer.has_moved)
        shift_lines(copy);
    free(pairer.landmarks[false]);
    free(pairer.landmarks[true]);
    ARRAY_RELEASE(pairer.members);
    free(is_disputed);
}

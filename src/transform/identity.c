#include "transform/identity.h"

#include "base/map.h"
#include "transform/alignment.h"
#include "transform/file_pairs.h"
#include "transform/stable_name.h"

enum side {
    OLD,
    NEW
};

/* One name on one side. Without what varies from run to run, it is its key. */
struct spelling {
    uint32_t key;
    uint32_t file; /* of an anonymous function, if both sides have that file; or 0 */
    enum side side;
    bool is_anonymous; /* others with its key are other functions, and not other spellings */
    bool is_paired;
    struct landmark landmark;
    struct text name, identity;
};

struct matcher {
    const struct identity_options *options;
    struct arena joined_names;
    struct pool keys;
    struct pool names;
    struct map spelling_ids[2]; /* by name and file */
    ARRAY(struct spelling) spellings;
    uint32_t *files[2]; /* by function */
    struct buffer scratch;
};

/* Folded text has a colon for each semicolon of a name. */
static uint32_t intern_key(struct matcher *matcher, struct text key)
{
    struct buffer folded = {0};
    for (size_t end; (end = text_find_byte(key, ';')) != NOT_FOUND;
         key = text_after(key, end + 1)) {
        buffer_add(&folded, text_head(key, end));
        buffer_add_byte(&folded, ':');
    }
    if (folded.size) {
        buffer_add(&folded, key);
        key = buffer_text(&folded);
    }
    uint32_t id = pool_intern(&matcher->keys, key);
    buffer_release(&folded);
    return id;
}

static struct spelling spelling_of(struct matcher *matcher, enum side side, struct text name,
                                   bool is_root)
{
    struct spelling spelling = {.side = side, .name = name, .identity = name};
    struct text key = frame_bare_name(name);
    spelling.is_anonymous = stable_name_is_anonymous(key);
    if (is_root)
        key = stable_name_without_ids(key, matcher->options->has_pids);
    if (spelling.is_anonymous || !matcher->options->keeps_lines)
        key = stable_name_without_line(key, &spelling.landmark.place);
    uint64_t number;
    matcher->scratch.size = 0;
    /* Such a class only passes the call on, so all those of one class count as one. */
    if (stable_name_without_lambda_class(&matcher->scratch, key)) {
        key = buffer_text(&matcher->scratch);
    } else if (!spelling.is_anonymous &&
               stable_name_without_numbers(&matcher->scratch, key, &number)) {
        key = buffer_text(&matcher->scratch);
        spelling.is_anonymous = true;
        spelling.landmark.place = number;
    }
    spelling.key = intern_key(matcher, key);
    return spelling;
}

static uint32_t add_spelling(struct matcher *matcher, enum side side, struct text name,
                             uint32_t file, bool is_root)
{
    uint32_t string = pool_intern(&matcher->names, name);
    uint32_t *id = map_at(&matcher->spelling_ids[side], pair_key(string, file));
    if (*id == NO_ID) {
        *id = (uint32_t)matcher->spellings.count;
        struct spelling spelling =
            spelling_of(matcher, side, pool_text(&matcher->names, string), is_root);
        spelling.file = file;
        ARRAY_PUSH(matcher->spellings, spelling);
    }
    return *id;
}

/* Finds what the anonymous functions can be recognised by. */
static void survey(struct matcher *matcher, const struct profile *profile,
                   const uint32_t *spellings)
{
    bool has_anonymous = false;
    for (size_t i = 0; i < profile->functions.count; i++)
        has_anonymous |= matcher->spellings.at[spellings[i]].is_anonymous;
    if (!has_anonymous)
        return;
    struct text *keys = memory_new(profile->functions.count, sizeof *keys);
    for (size_t i = 0; i < profile->functions.count; i++)
        keys[i] = pool_text(&matcher->keys, matcher->spellings.at[spellings[i]].key);
    struct landmark *marks = landmarks_survey(profile, keys);
    for (size_t i = 0; i < profile->functions.count; i++)
        landmark_join(&matcher->spellings.at[spellings[i]].landmark, &marks[i]);
    free(marks);
    free(keys);
}

/* By function: its spelling. */
static uint32_t *add_side(struct matcher *matcher, enum side side, const struct profile *profile)
{
    /* Folded text does not say which roots only group, so all that are near the root may have ids.
     */
    bool *is_root = memory_new(profile->functions.count, sizeof *is_root);
    for (size_t i = 1; i < profile->nodes.count; i++)
        is_root[profile->frames.at[profile->nodes.at[i].frame].function] |=
            profile->nodes.at[i].depth <= 2;
    uint32_t *spellings = memory_new(profile->functions.count, sizeof *spellings);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.at[i];
        struct text name = profile_text(profile, function->name);
        uint32_t file = stable_name_is_anonymous(name) ? matcher->files[side][i] : 0;
        if (matcher->options->strip_hex) {
            matcher->scratch.size = 0;
            stable_name_mask_addresses(&matcher->scratch, name);
            name = buffer_text(&matcher->scratch);
        }
        spellings[i] = add_spelling(matcher, side, name, file,
                                    is_root[i] || (function->traits & FUNCTION_IS_GROUP));
    }
    free(is_root);
    survey(matcher, profile, spellings);
    return spellings;
}

static uint64_t family_of(const struct spelling *spelling)
{
    return pair_key(spelling->key, spelling->file);
}

static int by_family_side_and_place(const void *left, const void *right, void *context)
{
    (void)context;
    const struct spelling *a = *(struct spelling *const *)left;
    const struct spelling *b = *(struct spelling *const *)right;
    int order = COMPARE(family_of(a), family_of(b));
    if (!order)
        order = COMPARE(a->side, b->side);
    if (!order)
        order = COMPARE(a->landmark.place, b->landmark.place);
    return order ? order : text_compare(a->name, b->name);
}

/* Spellings with one key and file, of each side, in order of place. The new follow the old in
 * memory. */
struct family {
    struct spelling **old, **new;
    size_t old_count, new_count;
};

static bool is_spelled_alike(struct family family)
{
    for (size_t i = 0; i < family.old_count; i++)
        if (family.old_count != family.new_count ||
            !text_equal(family.old[i]->name, family.new[i]->name))
            return false;
    return true;
}

/* Several lines or threads go by their key, so that none stands for the others. */
static struct text joined_name(struct matcher *matcher, struct family family)
{
    const struct spelling *leader = family.new_count ? family.new[0] : family.old[0];
    struct text name = leader->name;
    bool keeps_suffix = true;
    bool is_several = false;
    for (size_t i = 0; i < family.old_count + family.new_count; i++) {
        struct text first = (i < family.old_count ? family.old : family.new)[0]->name;
        keeps_suffix &= frame_kind_of_suffix(family.old[i]->name) == frame_kind_of_suffix(name);
        is_several |= !text_equal(frame_bare_name(family.old[i]->name), frame_bare_name(first));
    }
    struct text bare = frame_bare_name(name);
    struct text key = pool_text(&matcher->keys, leader->key);
    is_several &= !leader->is_anonymous;
    buffer_set(&matcher->scratch, is_several ? key : bare);
    if (is_several && text_last(bare) == ')' && text_first(text_after(bare, key.size)) == ':')
        buffer_add_byte(&matcher->scratch, ')');
    buffer_add(&matcher->scratch, text_after(name, keeps_suffix ? bare.size : name.size));
    return arena_copy(&matcher->joined_names, buffer_text(&matcher->scratch));
}

static void pair_named(struct matcher *matcher, struct family family)
{
    size_t count = family.old_count + family.new_count;
    bool has_both = family.old_count && family.new_count;
    if (count < 2 || (!matcher->options->is_strict && (!has_both || is_spelled_alike(family))))
        return;
    struct text identity = joined_name(matcher, family);
    for (size_t i = 0; i < count; i++)
        family.old[i]->identity = identity;
}

/* An old function that is gone must not be taken for the one that now has its name. */
static void set_apart(struct matcher *matcher, struct spelling *gone, struct family family)
{
    struct text name = frame_bare_name(gone->name);
    size_t low = 0;
    for (size_t high = family.new_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (family.new[middle]->landmark.place < gone->landmark.place)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == family.new_count || !family.new[low]->is_paired ||
        !text_equal(frame_bare_name(family.new[low]->name), name))
        return;
    buffer_set(&matcher->scratch, name);
    buffer_add_string(&matcher->scratch, " (old)");
    gone->identity = arena_copy(&matcher->joined_names, buffer_text(&matcher->scratch));
}

/* Spellings in one place differ only by their kind, or by an address. Returns how many places. */
static size_t join_places(struct spelling **list, size_t count, struct landmark *marks,
                          size_t *starts)
{
    size_t places = 0;
    for (size_t i = 0; i < count; i++) {
        const struct landmark *own = &list[i]->landmark;
        if (i && own->place && own->place == marks[places - 1].place) {
            landmark_join(&marks[places - 1], own);
        } else {
            starts[places] = i;
            marks[places++] = *own;
        }
    }
    starts[places] = count;
    return places;
}

static void pair_anonymous(struct matcher *matcher, struct family family)
{
    size_t count = family.old_count + family.new_count;
    struct landmark *old = memory_new(count, sizeof *old);
    size_t *old_starts = memory_new(count + 2, sizeof *old_starts);
    struct spelling **twins = memory_new(count, sizeof *twins);
    size_t old_places = join_places(family.old, family.old_count, old, old_starts);
    size_t *new_starts = old_starts + old_places + 1;
    size_t new_places = join_places(family.new, family.new_count, old + old_places, new_starts);
    align_landmarks(old, old_places, old + old_places, new_places);
    /* Those that stay without a twin may still have several spellings. */
    for (size_t i = 0; i < new_places; i++) {
        struct spelling **first = family.new + new_starts[i];
        pair_named(matcher, (struct family){first, first, 0, new_starts[i + 1] - new_starts[i]});
    }
    for (size_t i = 0; i < old_places; i++) {
        size_t twin = old[i].twin;
        if (twin == NOT_FOUND) {
            pair_named(matcher, (struct family){family.old + old_starts[i], NULL,
                                                old_starts[i + 1] - old_starts[i], 0});
            continue;
        }
        struct family pair = {twins, twins + (old_starts[i + 1] - old_starts[i]),
                              old_starts[i + 1] - old_starts[i],
                              new_starts[twin + 1] - new_starts[twin]};
        memcpy(pair.old, family.old + old_starts[i], pair.old_count * sizeof *twins);
        memcpy(pair.new, family.new + new_starts[twin], pair.new_count * sizeof *twins);
        for (size_t j = 0; j < pair.old_count + pair.new_count; j++)
            twins[j]->is_paired = true;
        pair_named(matcher, pair);
    }
    for (size_t i = 0; i < family.old_count; i++)
        if (!family.old[i]->is_paired)
            set_apart(matcher, family.old[i], family);
    free(twins);
    free(old_starts);
    free(old);
}

static void pair_all(struct matcher *matcher)
{
    size_t count = matcher->spellings.count;
    struct spelling **sorted = memory_new(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &matcher->spellings.at[i];
    memory_sort(sorted, count, sizeof *sorted, by_family_side_and_place, NULL);
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t old_count = 0;
        for (; end < count && family_of(sorted[end]) == family_of(sorted[start]); end++)
            old_count += sorted[end]->side == OLD;
        struct family family = {sorted + start, sorted + start + old_count, old_count,
                                end - start - old_count};
        if (sorted[start]->is_anonymous)
            pair_anonymous(matcher, family);
        else
            pair_named(matcher, family);
    }
    free(sorted);
}

static void apply(const struct matcher *matcher, struct profile *profile, uint32_t *spellings)
{
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct spelling *spelling = &matcher->spellings.at[spellings[i]];
        struct function *function = &profile->functions.at[i];
        uint32_t name = profile_string(profile, spelling->identity);
        if (name == function->name)
            continue;
        function->name = name;
        function->symbol = 0;
        /* It is its twin now, wherever that lies. */
        if (spelling->side == OLD && spelling->is_anonymous)
            function->line = function->column = 0;
    }
    free(spellings);
}

void identity_unify_names(struct profile *old, struct profile *new,
                          const struct identity_options *options)
{
    struct matcher matcher = {.options = options};
    matcher.files[OLD] = memory_new(old->functions.count, sizeof(uint32_t));
    matcher.files[NEW] = memory_new(new->functions.count, sizeof(uint32_t));
    file_pairs_find_shared(old, new, matcher.files[OLD], matcher.files[NEW]);
    uint32_t *old_spellings = add_side(&matcher, OLD, old);
    uint32_t *new_spellings = add_side(&matcher, NEW, new);
    pair_all(&matcher);
    apply(&matcher, old, old_spellings);
    apply(&matcher, new, new_spellings);
    arena_release(&matcher.joined_names);
    pool_release(&matcher.keys);
    pool_release(&matcher.names);
    map_release(&matcher.spelling_ids[OLD]);
    map_release(&matcher.spelling_ids[NEW]);
    free(matcher.files[OLD]);
    free(matcher.files[NEW]);
    ARRAY_RELEASE(matcher.spellings);
    buffer_release(&matcher.scratch);
}

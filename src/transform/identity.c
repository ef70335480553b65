#include "transform/identity.h"

#include "base/number.h"
#include "transform/alignment.h"

#include <math.h>

enum side {
    OLD,
    NEW
};

/* A name without what varies from run to run is its key. */
struct spelling {
    uint32_t key;
    enum side side;
    bool is_anonymous;
    struct landmark landmark;
    struct text name, identity;
};

struct matcher {
    const struct identity_options *options;
    struct arena joined_names;
    struct pool keys;
    struct pool names[2];
    ARRAY(struct spelling) spellings;
    struct buffer scratch;
};

/* As difffolded.pl does. */
static void mask_addresses(struct buffer *out, struct text name)
{
    while (name.size) {
        struct text before = text_head(name, text_find(name, "0x"));
        name = text_after(name, before.size);
        size_t digits = text_span(text_after(name, 2), is_hex_digit);
        buffer_add(out, before);
        buffer_add(out, digits ? TEXT("0x...") : text_head(name, 2));
        name = text_after(name, 2 + digits);
    }
}

static bool drop_number(struct text *text, const char *separator, uint64_t *number)
{
    struct text rest = *text;
    while (is_digit(text_last(rest)))
        rest.size--;
    uint64_t value;
    if (!number_parse_unsigned(text_after(*text, rest.size), &value) ||
        !text_drop_suffix(&rest, separator))
        return false;
    *number = value;
    *text = rest;
    return true;
}

/* "worker (4101)" from --group-by, "app-4100/4101" from --tid, and "app-4100" from --pid. */
static struct text without_thread_id(struct text name, bool has_pids)
{
    uint64_t id;
    struct text rest = name;
    if (text_drop_suffix(&rest, ")") && drop_number(&rest, " (", &id))
        return rest;
    rest = name;
    if ((drop_number(&rest, "/", &id) || has_pids) &&
        (text_drop_suffix(&rest, "-?") || drop_number(&rest, "-", &id)))
        return rest;
    return name;
}

/* As prof, Python and V8's perf maps write a function that has no name. */
static bool is_anonymous(struct text name)
{
    static const char *const words[] = {"(anonymous", "<lambda>", "<anonymous>", NULL};
    struct text word = text_take_word(&name);
    return name.size && (text_is_any(word, words) ||
                         (text_contains(word, ":") && strchr(":*~^+", text_last(word))));
}

/* "f a.py:12", "f (a.py:12)", "JS:*f /a.js:12:3" and "(anonymous a.js:12)" lose what follows the
 * file. */
static struct text without_line(struct text name, uint64_t *line)
{
    struct text rest = name;
    text_drop_suffix(&rest, ")");
    if (!drop_number(&rest, ":", line))
        return name;
    drop_number(&rest, ":", line);
    struct text before = rest;
    struct text file = text_take_last_word(&before);
    bool is_file = text_contains(file, ".") || text_contains(file, "/");
    return (is_file && (before.size || text_contains(file, ":"))) ||
                   text_starts(name, "(anonymous ")
               ? rest
               : name;
}

static uint32_t add_spelling(struct matcher *matcher, enum side side, struct text name,
                             bool is_root)
{
    uint32_t id = pool_intern(&matcher->names[side], name);
    size_t known = matcher->spellings.count - (side == NEW ? pool_size(&matcher->names[OLD]) : 0);
    if (id == known) {
        struct spelling spelling = {.side = side, .name = pool_text(&matcher->names[side], id)};
        struct text key = frame_bare_name(spelling.name);
        spelling.is_anonymous = is_anonymous(key);
        if (is_root)
            key = without_thread_id(key, matcher->options->has_pids);
        if (spelling.is_anonymous || !matcher->options->keeps_lines)
            key = without_line(key, &spelling.landmark.place);
        spelling.key = pool_intern(&matcher->keys, key);
        spelling.identity = spelling.name;
        ARRAY_PUSH(matcher->spellings, spelling);
    }
    return id + (side == NEW ? (uint32_t)pool_size(&matcher->names[OLD]) : 0);
}

static void survey(struct matcher *matcher, const struct profile *profile,
                   const uint32_t *spellings)
{
    const struct metric *metric = &profile->metrics.at[profile->metric];
    double *shares = memory_new(profile->nodes.count, sizeof *shares);
    for (size_t cell = 0; cell < profile->cells.count; cell++)
        shares[profile->cells.at[cell].node] +=
            fabs((double)metric_weight(metric, cell)) / fmax((double)metric->magnitude, 1);
    for (size_t i = profile->nodes.count - 1; i > 0; i--) {
        const struct node *node = &profile->nodes.at[i];
        struct landmark *landmark = &matcher->spellings.at[spellings[node->frame]].landmark;
        uint32_t caller =
            node->parent
                ? matcher->spellings.at[spellings[profile->nodes.at[node->parent].frame]].key
                : 0;
        landmark->callers |= UINT64_C(1) << hash_number(caller) % 64;
        landmark->share += shares[i];
        shares[node->parent] += shares[i];
    }
    free(shares);
}

/* By frame: its spelling. */
static uint32_t *add_side(struct matcher *matcher, enum side side, const struct profile *profile)
{
    bool *is_root = memory_new(profile->frames.count, sizeof *is_root);
    for (size_t i = 1; i < profile->nodes.count; i++)
        is_root[profile->nodes.at[i].frame] |= profile->nodes.at[i].depth <= 2;
    uint32_t *spellings = memory_new(profile->frames.count, sizeof *spellings);
    add_spelling(matcher, side, TEXT(""), false);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        struct text name = profile_frame_name(profile, i);
        if (matcher->options->strip_hex) {
            matcher->scratch.size = 0;
            mask_addresses(&matcher->scratch, name);
            name = buffer_text(&matcher->scratch);
        }
        spellings[i] = add_spelling(matcher, side, name, is_root[i]);
    }
    free(is_root);
    survey(matcher, profile, spellings);
    return spellings;
}

static int by_key_side_and_line(const void *left, const void *right, void *context)
{
    (void)context;
    const struct spelling *a = *(struct spelling *const *)left;
    const struct spelling *b = *(struct spelling *const *)right;
    int order = a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->side, b->side);
    if (!order)
        order = COMPARE(a->landmark.place, b->landmark.place);
    return order ? order : text_compare(a->name, b->name);
}

/* Spellings with one key, of each side, in order of line. The new follow the old in memory. */
struct family {
    struct spelling **old, **new;
    size_t old_count, new_count;
};

static void pair_anonymous(struct family family)
{
    size_t count = family.old_count + family.new_count;
    struct landmark *landmarks = memory_new(count, sizeof *landmarks);
    for (size_t i = 0; i < count; i++)
        landmarks[i] = family.old[i]->landmark;
    align_landmarks(landmarks, family.old_count, landmarks + family.old_count, family.new_count);
    for (size_t i = 0; i < family.old_count; i++)
        if (landmarks[i].twin != NOT_FOUND)
            family.old[i]->identity = family.new[landmarks[i].twin]->name;
    free(landmarks);
}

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
    struct text name = family.new[0]->name;
    bool keeps_suffix = true;
    bool is_several = false;
    for (size_t i = 0; i < family.old_count + family.new_count; i++) {
        struct text first = (i < family.old_count ? family.old : family.new)[0]->name;
        keeps_suffix &= frame_kind_of_suffix(family.old[i]->name) == frame_kind_of_suffix(name);
        is_several |= !text_equal(frame_bare_name(family.old[i]->name), frame_bare_name(first));
    }
    struct text bare = frame_bare_name(name);
    struct text key = pool_text(&matcher->keys, family.new[0]->key);
    buffer_set(&matcher->scratch, is_several ? key : bare);
    if (is_several && text_last(bare) == ')' && text_first(text_after(bare, key.size)) == ':')
        buffer_add_byte(&matcher->scratch, ')');
    buffer_add(&matcher->scratch, text_after(name, keeps_suffix ? bare.size : name.size));
    return arena_copy(&matcher->joined_names, buffer_text(&matcher->scratch));
}

static void pair_named(struct matcher *matcher, struct family family)
{
    if (!family.old_count || !family.new_count ||
        (!matcher->options->is_strict && is_spelled_alike(family)))
        return;
    struct text identity = joined_name(matcher, family);
    for (size_t i = 0; i < family.old_count + family.new_count; i++)
        family.old[i]->identity = identity;
}

static void pair_all(struct matcher *matcher)
{
    size_t count = matcher->spellings.count;
    struct spelling **sorted = memory_new(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &matcher->spellings.at[i];
    memory_sort(sorted, count, sizeof *sorted, by_key_side_and_line, NULL);
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t old_count = 0;
        for (; end < count && sorted[end]->key == sorted[start]->key; end++)
            old_count += sorted[end]->side == OLD;
        struct family family = {sorted + start, sorted + start + old_count, old_count,
                                end - start - old_count};
        if (sorted[start]->is_anonymous)
            pair_anonymous(family);
        else
            pair_named(matcher, family);
    }
    free(sorted);
}

static struct text *collect(struct identities *identities, const struct matcher *matcher,
                            uint32_t *spellings, size_t count)
{
    struct text *names = memory_new(count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = arena_copy(&identities->texts, matcher->spellings.at[spellings[i]].identity);
    free(spellings);
    return names;
}

void identities_init(struct identities *identities, const struct profile *old,
                     const struct profile *new, const struct identity_options *options)
{
    struct matcher matcher = {.options = options};
    uint32_t *old_spellings = add_side(&matcher, OLD, old);
    uint32_t *new_spellings = add_side(&matcher, NEW, new);
    pair_all(&matcher);
    *identities = (struct identities){0};
    identities->old_names = collect(identities, &matcher, old_spellings, old->frames.count);
    identities->new_names = collect(identities, &matcher, new_spellings, new->frames.count);
    arena_release(&matcher.joined_names);
    pool_release(&matcher.keys);
    pool_release(&matcher.names[OLD]);
    pool_release(&matcher.names[NEW]);
    ARRAY_RELEASE(matcher.spellings);
    buffer_release(&matcher.scratch);
}

void identities_release(struct identities *identities)
{
    free(identities->old_names);
    free(identities->new_names);
    arena_release(&identities->texts);
}

#include "transform/identity.h"

#include "base/number.h"

enum side {
    OLD,
    NEW
};

/* A name without what varies from run to run is its key. */
struct spelling {
    uint32_t key;
    enum side side;
    bool is_anonymous;
    bool is_paired;
    uint64_t line;
    struct text name, identity;
};

struct matcher {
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

/* "worker (4101)" from --group-by, and "app-4100/4101" from --tid. */
static struct text without_thread_id(struct text name)
{
    uint64_t id;
    struct text rest = name;
    if (text_drop_suffix(&rest, ")") && drop_number(&rest, " (", &id))
        return rest;
    rest = name;
    if (drop_number(&rest, "/", &id) &&
        (text_drop_suffix(&rest, "-?") || drop_number(&rest, "-", &id)))
        return rest;
    return name;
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
        spelling.is_anonymous = text_starts(key, "(anonymous ") || text_starts(key, "<lambda> ") ||
                                text_starts(key, "<anonymous> ");
        key = without_line(is_root ? without_thread_id(key) : key, &spelling.line);
        spelling.key = pool_intern(&matcher->keys, key);
        spelling.identity = spelling.name;
        ARRAY_PUSH(matcher->spellings, spelling);
    }
    return id + (side == NEW ? (uint32_t)pool_size(&matcher->names[OLD]) : 0);
}

/* By frame: its spelling. */
static uint32_t *add_side(struct matcher *matcher, enum side side, const struct profile *profile,
                          bool strip_hex)
{
    bool *is_root = memory_new(profile->frames.count, sizeof *is_root);
    for (size_t i = 1; i < profile->nodes.count; i++)
        is_root[profile->nodes.at[i].frame] |= profile->nodes.at[i].depth <= 2;
    uint32_t *spellings = memory_new(profile->frames.count, sizeof *spellings);
    add_spelling(matcher, side, TEXT(""), false);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        struct text name = profile_frame_name(profile, i);
        if (strip_hex) {
            matcher->scratch.size = 0;
            mask_addresses(&matcher->scratch, name);
            name = buffer_text(&matcher->scratch);
        }
        spellings[i] = add_spelling(matcher, side, name, is_root[i]);
    }
    free(is_root);
    return spellings;
}

static int by_key_side_and_line(const void *left, const void *right, void *context)
{
    (void)context;
    const struct spelling *a = *(struct spelling *const *)left;
    const struct spelling *b = *(struct spelling *const *)right;
    int order = a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->side, b->side);
    if (!order)
        order = COMPARE(a->line, b->line);
    return order ? order : text_compare(a->name, b->name);
}

/* Spellings with one key, of each side, in order of line. */
struct family {
    struct spelling **old, **new;
    size_t old_count, new_count;
};

/* Pairs those that are spelled alike, and says how many. */
static size_t pair_equals(struct family family)
{
    size_t pairs = 0;
    for (size_t i = 0, j = 0; i < family.old_count && j < family.new_count;) {
        int order = COMPARE(family.old[i]->line, family.new[j]->line);
        order = order ? order : text_compare(family.old[i]->name, family.new[j]->name);
        if (!order) {
            family.old[i]->is_paired = family.new[j]->is_paired = true;
            pairs++;
        }
        i += order <= 0;
        j += order >= 0;
    }
    return pairs;
}

static struct spelling *next_unpaired(struct spelling **spellings, size_t count, size_t *at)
{
    while (*at < count && spellings[*at]->is_paired)
        ++*at;
    return *at < count ? spellings[(*at)++] : NULL;
}

/*
 * Anonymous functions of one file move with the code above them, and keep their order: equally
 * many pair in order. Otherwise those that stayed on their line pair first.
 */
static void pair_anonymous(struct family family)
{
    if (family.old_count != family.new_count)
        pair_equals(family);
    for (size_t i = 0, j = 0;;) {
        struct spelling *old = next_unpaired(family.old, family.old_count, &i);
        struct spelling *new = next_unpaired(family.new, family.new_count, &j);
        if (!old || !new)
            return;
        old->identity = new->name;
    }
}

/* Where both sides have the same spellings, they are all kept; otherwise they are one function. */
static void pair_named(struct family family)
{
    if (!family.old_count || !family.new_count ||
        (pair_equals(family) == family.old_count && family.old_count == family.new_count))
        return;
    struct text identity = family.new[0]->name;
    if (frame_kind_of_suffix(identity) != frame_kind_of_suffix(family.old[0]->name))
        identity = frame_bare_name(identity);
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
            pair_named(family);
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
                     const struct profile *new, bool strip_hex)
{
    struct matcher matcher = {0};
    uint32_t *old_spellings = add_side(&matcher, OLD, old, strip_hex);
    uint32_t *new_spellings = add_side(&matcher, NEW, new, strip_hex);
    pair_all(&matcher);
    *identities = (struct identities){0};
    identities->old_names = collect(identities, &matcher, old_spellings, old->frames.count);
    identities->new_names = collect(identities, &matcher, new_spellings, new->frames.count);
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

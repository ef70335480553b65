#include "formats/pprof/prune.h"

static struct regex *compile(struct reader *reader, const char *field, struct text expression)
{
    struct buffer whole = {0};
    struct error error = {0};
    buffer_add_string(&whole, "^(");
    buffer_add(&whole, expression);
    buffer_add_string(&whole, ")$");
    struct regex *regex = regex_new(buffer_text(&whole), false, &error);
    buffer_release(&whole);
    if (regex && !regex_refers_back(regex))
        return regex;
    reader_warn(reader, "no frames are dropped, as the expression in %s is refused: %s", field,
                regex ? "it has a back-reference" : error.message);
    regex_free(regex);
    return NULL;
}

void pruner_init(struct pruner *pruner, struct reader *reader, struct text drop, struct text keep)
{
    *pruner = (struct pruner){.profile = reader->profile};
    if (!drop.size)
        return;
    if (keep.size)
        pruner->keep = compile(reader, "keep_frames", keep);
    if (pruner->keep || !keep.size)
        pruner->drop = compile(reader, "drop_frames", drop);
}

void pruner_release(struct pruner *pruner)
{
    regex_free(pruner->drop);
    regex_free(pruner->keep);
    map_release(&pruner->verdicts);
}

/* What pprof matches: the name up to its first parenthesis, without the dot of PowerPC's ABI. */
static struct text simplified(struct text name)
{
    text_drop_prefix(&name, ".");
    struct text rest = name;
    while (rest.size && (rest.at[0] != '(' || text_starts(rest, "(anonymous namespace)")))
        if (!text_drop_prefix(&rest, "operator()"))
            rest = text_after(rest, 1);
    return text_head(name, name.size - rest.size);
}

bool pruner_drops(struct pruner *pruner, uint32_t name)
{
    if (!pruner->drop)
        return false;
    uint32_t *verdict = map_at(&pruner->verdicts, name);
    if (*verdict == NO_ID) {
        struct text text = simplified(profile_text(pruner->profile, name));
        *verdict = regex_matches(pruner->drop, text) &&
                   !(pruner->keep && regex_matches(pruner->keep, text));
    }
    return *verdict;
}

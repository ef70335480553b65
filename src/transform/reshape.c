#include "transform/reshape.h"

#include "model/carry.h"
#include "transform/anonymous.h"
#include "transform/stacks.h"
#include "transform/unbundle.h"

/* "1.5s"; a number alone is seconds, and nothing at all leaves `*ns` as it is. */
static bool parse_time(struct text text, int64_t *ns)
{
    size_t digits = 0;
    while (digits < text.size && (is_digit(text.at[digits]) || text.at[digits] == '.'))
        digits++;
    struct scaled_unit unit;
    return !text.size ||
           (unit_parse(digits < text.size ? text_after(text, digits) : TEXT("s"), &unit) &&
            unit.base == UNIT_NANOSECONDS && unit_parse_amount(text_head(text, digits), unit, ns));
}

static int parse_range(struct reshaper *reshaper, const char *argument, struct error *error)
{
    struct text range = text_of(argument);
    size_t dots = text_find(range, "..");
    if (dots == NOT_FOUND || !parse_time(text_head(range, dots), &reshaper->from_ns) ||
        !parse_time(text_after(range, dots + 2), &reshaper->to_ns))
        return error_set(error, "--time takes FROM..TO, such as 1.5s..2s or ..300ms, not '%s'",
                         argument);
    if (reshaper->to_ns <= reshaper->from_ns)
        return error_set(error, "--time %s ends before it starts", argument);
    return 0;
}

static bool groups_by(const struct reshape_options *options, const char *prefix)
{
    for (size_t i = 0; i < options->group_by.list.count; i++)
        if (text_starts(text_of(options->group_by.list.at[i]), prefix))
            return true;
    return false;
}

static bool is_by_label(const struct reshape_options *options)
{
    return text_starts(text_of(options->by), "label:");
}

static int check_words(const struct reshape_options *options, struct error *error)
{
    static const char *const groupings[] = {"thread", "process", "input", NULL};
    for (size_t i = 0; i < options->labels.list.count; i++)
        if (!strchr(options->labels.list.at[i], '='))
            return error_set(error, "--label takes KEY=VALUE, not '%s'",
                             options->labels.list.at[i]);
    for (size_t i = 0; i < options->group_by.list.count; i++) {
        struct text what = text_of(options->group_by.list.at[i]);
        if (!text_is_any(what, groupings) && !(text_drop_prefix(&what, "label:") && what.size))
            return error_set(error,
                             "--group-by takes thread, process, input or label:KEY, not '%s'",
                             options->group_by.list.at[i]);
    }
    return 0;
}

int reshaper_init(struct reshaper *reshaper, const struct reshape_options *options,
                  uint64_t max_input_bytes, struct error *error)
{
    *reshaper = (struct reshaper){
        .options = options,
        .to_ns = INT64_MAX,
        .label_matches = memory_new(options->labels.list.count, sizeof(enum label_match)),
    };
    patterns_init(&reshaper->threads, "--thread", &options->threads, false, error);
    patterns_init(&reshaper->focus, "--focus", &options->focus, false, error);
    patterns_init(&reshaper->ignore, "--ignore", &options->ignore, false, error);
    patterns_init(&reshaper->hide, "--hide", &options->hide, false, error);
    patterns_init(&reshaper->root, "--root", &options->root, false, error);
    patterns_init(&reshaper->rename, "--rename", &options->rename, true, error);
    static const char *const granularities[] = {"", "function", "line", "file", "module"};
    for (enum granularity by = BY_FUNCTION; by <= BY_MODULE; by++)
        if (text_is(text_of(options->by), granularities[by]))
            reshaper->by = by;
    check_words(options, error);
    if (options->source_maps.list.count)
        reshaper->unbundler = unbundler_new(
            options->source_maps.list.at, options->source_maps.list.count, max_input_bytes, error);
    if (options->time)
        parse_range(reshaper, options->time, error);
    return error->failed ? -1 : 0;
}

void reshaper_release(struct reshaper *reshaper)
{
    struct patterns *all[] = {&reshaper->threads, &reshaper->focus, &reshaper->ignore,
                              &reshaper->hide,    &reshaper->root,  &reshaper->rename};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        patterns_release(all[i]);
    free(reshaper->label_matches);
    unbundler_free(reshaper->unbundler);
}

void reshaper_serve_diff(struct reshaper *reshaper)
{
    reshaper->reverses_later = true;
    reshaper->focus.has_no_captions = reshaper->ignore.has_no_captions = true;
    reshaper->hide.has_no_captions = reshaper->root.has_no_captions = true;
}

unsigned reshaper_needs(const struct reshaper *reshaper)
{
    const struct reshape_options *options = reshaper->options;
    unsigned keep = options->time ? KEEP_ORDER : 0;
    if (options->threads.list.count || options->group_by.list.count)
        keep |= KEEP_THREADS;
    if (options->labels.list.count || groups_by(options, "label:") || is_by_label(options))
        keep |=
            KEEP_METADATA | KEEP_METRICS | KEEP_SOURCE; /* a waker is found by its frames' kinds */
    if (reshaper->by != BY_NOTHING || options->fold_recursion || reshaper->unbundler)
        keep |= KEEP_SOURCE;
    const struct patterns *filters[] = {&reshaper->focus, &reshaper->ignore, &reshaper->hide,
                                        &reshaper->root};
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        keep |= patterns_may_have_places(filters[i]) ? KEEP_SOURCE : 0;
    return keep | (reshaper->by == BY_LINE ? KEEP_LINES : 0);
}

static bool has_time_stamps(const struct profile *profile)
{
    for (size_t i = 0; i < profile->moments.count; i++)
        if (profile->moments.at[i].metric == profile->metric &&
            profile->moments.at[i].time_ns != NO_TIME)
            return true;
    return false;
}

int reshaper_apply_to_input(const struct reshaper *reshaper, struct profile *profile,
                            const char *name, struct error *error)
{
    const struct reshape_options *options = reshaper->options;
    if (options->time && !has_time_stamps(profile))
        return error_set(error, "%s: --time needs time stamps, and its '%s' has none", name,
                         profile_text(profile, profile->metrics.at[profile->metric].name).at);
    if (options->time)
        samples_keep_between(profile, reshaper->from_ns, reshaper->to_ns);
    if (groups_by(options, "input")) {
        struct profile named;
        struct copy copy;
        copy_begin_rewrite(&copy, &named, profile);
        for (size_t i = 0; i < profile->threads.count; i++) {
            struct thread twin = profile->threads.at[i];
            twin.name = copy_string(&copy, twin.name);
            twin.process = copy_string(&copy, twin.process);
            twin.input = profile_string(&named, text_of(name));
            copy.threads[i] = profile_intern_thread(&named, twin);
        }
        copy_nodes(&copy);
        copy_cells(&copy);
        carry_and_replace(&copy, profile, NULL);
    }
    return 0;
}

int reshaper_check_sum(const struct reshaper *reshaper, const struct profile *sum,
                       uint64_t max_input_bytes, struct error *error)
{
    /* Measured, for stacks some twenty frames deep, and with room to spare. */
    const uint64_t bytes_a_drawn_stack = 2048;
    if (!(sum->keep & KEEP_ORDER) || !groups_by(reshaper->options, "input") ||
        sum->cells.count <= max_input_bytes / bytes_a_drawn_stack)
        return 0;
    return error_set(error,
                     "--group-by input: the inputs have more stacks in all than the limit of %zu "
                     "for this output; merge them by host or "
                     "service first, write folded stacks or pprof, or raise --max-input",
                     (size_t)(max_input_bytes / bytes_a_drawn_stack));
}

static bool has_left_out_entries(const struct profile *profile)
{
    for (size_t i = 0; i < profile->cells.count; i++)
        if (text_is(profile_text(profile, profile->cells.at[i].metadata), LEFT_OUT_METADATA))
            return true;
    return false;
}

void reshaper_apply(struct reshaper *reshaper, struct profile *profile, unsigned keep,
                    struct warnings *warnings)
{
    const struct reshape_options *options = reshaper->options;
    reshaper->has_empty_range |= options->time && !profile->cells.count;
    if (reshaper->unbundler)
        unbundler_apply(reshaper->unbundler, profile, warnings);
    anonymous_add_columns(profile);
    if (reshaper_needs(reshaper) & KEEP_METADATA)
        reshaper->lacks_labels |= has_left_out_entries(profile);
    if (options->threads.list.count || options->labels.list.count)
        samples_choose(profile, &reshaper->threads, &options->labels, reshaper->label_matches);
    if (reshaper->focus.list.count || reshaper->ignore.list.count || reshaper->hide.list.count ||
        reshaper->root.list.count)
        stacks_filter(profile, &(struct stack_filter){&reshaper->focus, &reshaper->ignore,
                                                      &reshaper->hide, &reshaper->root});
    if (reshaper->by != BY_NOTHING && !rename_by(profile, reshaper->by))
        reshaper->lacks_lines |= reshaper->by == BY_LINE;
    if (reshaper->rename.list.count)
        rename_matches(profile, &reshaper->rename);
    if (options->short_names)
        rename_short(profile);
    if (is_by_label(options))
        samples_total_by(profile, options->by);
    if (options->fold_recursion)
        stacks_fold_recursion(profile);
    if (options->reverse && !reshaper->reverses_later)
        stacks_reverse(profile, 0);
    for (size_t i = options->group_by.list.count; i-- > 0;)
        samples_group(profile, options->group_by.list.at[i]);
    if (profile->keep & ~(keep | KEEP_METRICS)) {
        struct profile lean;
        struct copy copy;
        copy_begin_rewrite(&copy, &lean, profile);
        lean.keep = keep;
        copy_nodes(&copy);
        copy_cells(&copy);
        carry_and_replace(&copy, profile, NULL);
    }
}

int reshaper_reverse(const struct reshaper *reshaper, struct profile *profile, struct error *error)
{
    if (reshaper->options->reverse)
        stacks_reverse(profile, reshaper->options->group_by.list.count);
    return profile->fault.failed ? error_set(error, "%s", profile->fault.message) : 0;
}

int reshaper_conclude(const struct reshaper *reshaper, struct warnings *warnings,
                      struct error *error)
{
    const struct patterns *all[] = {&reshaper->threads, &reshaper->focus, &reshaper->ignore,
                                    &reshaper->hide,    &reshaper->root,  &reshaper->rename};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        patterns_conclude(all[i], warnings, error);
    if (reshaper->unbundler)
        unbundler_warn_unused(reshaper->unbundler, warnings);
    if (reshaper->has_empty_range)
        warnings_add(warnings, false, "--time %s matched nothing", reshaper->options->time);
    if (reshaper->lacks_lines)
        warnings_add(warnings, false,
                     "--by line: this input does not say which lines ran, so functions are shown");
    if (reshaper->lacks_labels)
        warnings_add(warnings, true,
                     "some samples' labels were left out when this profile was saved; use the "
                     "original, or save it with a larger --meta-limit");
    for (size_t i = 0; i < reshaper->options->labels.list.count; i++)
        if (reshaper->label_matches[i] != LABEL_MATCHED)
            warnings_add(
                warnings, false,
                reshaper->label_matches[i] == LABEL_UNSEEN
                    ? "--label '%s' matched nothing"
                    : "--label '%s' matches only under another metric; `prof info` with the "
                      "same option shows which, and --metric chooses it",
                reshaper->options->labels.list.at[i]);
    return error->failed ? -1 : 0;
}

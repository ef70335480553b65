#include "load/pipeline.h"

#include "load/metric_choice.h"

int pipeline_init(struct pipeline *pipeline, const struct reshape_options *reshape)
{
    const struct read_options *options = pipeline->options;
    struct scaled_unit unit;
    if (reshaper_init(&pipeline->reshaper, reshape, options->max_input_bytes, pipeline->error) != 0)
        return -1;
    if (options->unit && !unit_parse(text_of(options->unit), &unit))
        return error_set(pipeline->error,
                         "--unit takes ns, us, ms, s, bytes, KiB or count, not '%s'",
                         options->unit);
    if (options->format && !format_named(options->format))
        return error_set(pipeline->error, "--from: unknown format '%s'; `prof formats` lists them",
                         options->format);
    return 0;
}

void pipeline_release(struct pipeline *pipeline)
{
    reshaper_release(&pipeline->reshaper);
    buffer_release(&pipeline->format_names);
}

static struct batch batch_of(const struct pipeline *pipeline, const struct words *paths)
{
    /* A script that keeps going is told the same of a file, however many it happened to find. */
    bool is_of_several = paths->list.count > 1 || pipeline->keeps_going;
    return (struct batch){
        .paths = paths->list.at,
        .count = paths->list.count,
        .options = pipeline->options,
        .reshaper = &pipeline->reshaper,
        /* Which metric an input contributes depends on the others. */
        .keep = pipeline->keep | reshaper_needs(&pipeline->reshaper) |
                (is_of_several ? KEEP_METRICS : 0),
        .has_other_inputs = is_of_several,
        .needs_samples = !is_of_several,
        .keeps_going = pipeline->keeps_going,
        .read_bytes = pipeline->read_bytes,
    };
}

/* Takes over its warnings and its error. */
static int accept_loaded(struct pipeline *pipeline, struct loaded *loaded)
{
    warnings_take(pipeline->warnings, &loaded->warnings);
    return loaded->error.failed ? error_set(pipeline->error, "%s", loaded->error.message) : 0;
}

static int reshape(struct pipeline *pipeline, struct profile *profile)
{
    reshaper_apply(&pipeline->reshaper, profile, pipeline->keep, pipeline->warnings);
    return profile->fault.failed ? error_set(pipeline->error, "%s", profile->fault.message) : 0;
}

int pipeline_sum(struct pipeline *pipeline, const struct words *paths, struct profile *sum)
{
    struct batch batch = batch_of(pipeline, paths);
    struct loaded loaded;
    batch_sum(&batch, &loaded);
    *sum = loaded.profile;
    profile_init(&loaded.profile, 0);
    int status = accept_loaded(pipeline, &loaded);
    if (status == 0 && sum->metric == NO_ID)
        status = error_set(pipeline->error, "none of the inputs has any samples");
    if (status == 0 && !loaded.has_weight && !pipeline->options->metric && sum->baseline == NO_ID)
        metric_give_way(sum, pipeline->warnings);
    for (size_t i = 0; i < loaded.formats.count; i++)
        buffer_printf(&pipeline->format_names, "%s%s", i ? ", " : "", loaded.formats.at[i]->name);
    loaded_release(&loaded);
    if (status != 0 || reshape(pipeline, sum) != 0)
        return -1;
    size_t warned = pipeline->warnings->list.count;
    if (reshaper_conclude(&pipeline->reshaper, pipeline->warnings, pipeline->error) != 0)
        return -1;
    const struct metric *metric = &sum->metrics.at[sum->metric];
    if (warned == pipeline->warnings->list.count && !metric->magnitude && sum->baseline == NO_ID)
        warnings_add(
            pipeline->warnings, false, "the result is empty: nothing %sweighs anything in '%s'",
            loaded.has_weight ? "that was chosen " : "", profile_text(sum, metric->name).at);
    return 0;
}

struct visit {
    struct pipeline *pipeline;
    int (*take)(void *context, struct loaded *input);
    void *context;
};

static bool reshape_and_hand_over(void *context, struct loaded *input)
{
    struct visit *visit = context;
    return accept_loaded(visit->pipeline, input) == 0 &&
           (input->profile.metric == NO_ID || reshape(visit->pipeline, &input->profile) == 0) &&
           visit->take(visit->context, input) == 0;
}

int pipeline_visit(struct pipeline *pipeline, const struct words *paths, bool needs_samples,
                   int (*take)(void *context, struct loaded *input), void *context)
{
    struct batch batch = batch_of(pipeline, paths);
    batch.needs_samples = needs_samples;
    batch_visit(&batch, reshape_and_hand_over, &(struct visit){pipeline, take, context});
    if (pipeline->error->failed)
        return -1;
    return reshaper_conclude(&pipeline->reshaper, pipeline->warnings, pipeline->error);
}

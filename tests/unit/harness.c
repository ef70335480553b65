#include "harness.h"

#include "input/file.h"
#include "load/load.h"
#include "render/options.h"

struct error harness_read(struct profile *profile, struct text bytes, const char *format,
                          unsigned keep, size_t step)
{
    struct error error = {0};
    struct warnings warnings = {0};
    /* No binary lies below this folder, so what a profile names is never opened. */
    struct read_options options = {
        .format = format, .symfs = "/dev/null", .jobs = 1, .max_input_bytes = 16 << 20};
    struct loader loader = {.options = &options, .warnings = &warnings, .error = &error};
    struct input input;
    profile_init(profile, keep);
    input_open_memory(&input, "input", bytes, step, loader_context(&loader, profile));
    if (load_input(&loader, &input, profile) == 0 && profile->metric == NO_ID)
        error_set(&error, "there are no samples");
    input_release(&input);
    warnings_release(&warnings);
    return error;
}

bool harness_write(struct profile *profile, const char *format, bool with_metadata,
                   struct buffer *out)
{
    struct output output = {.descriptor = -1};
    struct error error = {0};
    struct warnings warnings = {0};
    struct render_options render = RENDER_DEFAULTS;
    struct writer writer = {profile, &output, &warnings, &error, "input", with_metadata, &render};
    int status = format_named(format)->write(&writer);
    buffer_release(out);
    *out = output.pending;
    warnings_release(&warnings);
    return status == 0;
}

bool harness_load_file(const char *path, struct buffer *out)
{
    struct error error = {0};
    struct input input;
    input_open_file(&input, path,
                    (struct input_context){.error = &error, .max_held_bytes = UINT64_MAX});
    buffer_set(out, input_peek_all(&input));
    input_release(&input);
    return !error.failed;
}

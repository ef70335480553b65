#include "cli/run.h"

#include "base/escape.h"
#include "cli/destination.h"
#include "render/render.h"
#include "report/source_texts.h"
#include "transform/limit.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define USUAL_COLUMNS 80

/* Otherwise the next file to be opened would take the place of a closed one, and get its bytes. */
static void hold_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0) /* opened the wrong way round, so that using it fails */
            (void)!open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* Large inputs are mapped, and the system sends this when one is cut short under the reader. */
static void on_vanished_input(int number)
{
    static const char message[] = "prof: an input was cut short while it was being read\n";
    (void)number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    destination_abandon(); // NOLINT(bugprone-signal-handler): it only calls unlink
    _exit(2);
}

void run_init(struct run *run)
{
    signal(SIGBUS, on_vanished_input);
    hold_standard_descriptors();
    *run = (struct run){.output = {.descriptor = STDOUT_FILENO}};
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and is reported */
}

void run_tell(const char *prefix, struct text message)
{
    struct buffer line = {0};
    buffer_printf(&line, "prof: %s", prefix);
    escape_terminal(&line, message);
    fprintf(stderr, "%s\n", buffer_string(&line));
    buffer_release(&line);
}

int run_tell_warnings(struct run *run)
{
    progress_stop(&run->progress);
    struct buffer message = {0};
    for (size_t i = 0; i < run->warnings.list.count; i++) {
        const struct warning *warning = &run->warnings.list.at[i];
        buffer_set(&message, text_of(warning->message));
        if (warning->count > 1)
            buffer_printf(&message, " (%" PRIu64 " times in all)", warning->count);
        if (warning->is_loss && run->options.strict && !run->error.failed)
            error_set(&run->error, "%s; --strict refuses to lose data", buffer_string(&message));
        else if (!run->options.quiet)
            run_tell("warning: ", buffer_text(&message));
    }
    buffer_release(&message);
    warnings_release(&run->warnings);
    return run->error.failed ? -1 : 0;
}

int run_finish(struct run *run)
{
    run_tell_warnings(run);
    int status = destination_close(&run->output, &run->error);
    if (status != 0)
        run_tell("", text_of(run->error.message));
    options_release(&run->options);
    arena_release(&run->listed_files);
    pipeline_release(&run->pipeline);
    return status;
}

static const char *name_for_ending(struct text path, const char *json)
{
    if (text_ends(path, ".json"))
        return json;
    if (text_ends(path, ".md"))
        return "markdown";
    for (const struct format *const *format = formats; *format; format++)
        if (((*format)->ending && text_ends(path, (*format)->ending)) ||
            ((*format)->other_ending && text_ends(path, (*format)->other_ending)))
            return (*format)->name;
    return NULL;
}

const char *run_choose_output(struct run *run, const char *usual, const char *json)
{
    const char *name = run->options.to;
    if (!name)
        name = name_for_ending(text_of(run->options.output), json);
    if (!name)
        return usual;
    if (options_is_choice(run->outputs, name))
        return name;
    error_set(&run->error, "this command cannot write %s; --to takes %s", name, run->outputs);
    return NULL;
}

static void check_ending(struct run *run, const struct format *format)
{
    static const char *const others[] = {".png", ".jpg",  ".jpeg", ".gif",
                                         ".pdf", ".html", ".htm",  NULL};
    struct text path = text_of(run->options.output);
    if (text_is_any(text_after(path, text_find_last(path, ".")), others))
        warnings_add(
            &run->warnings, false,
            "%s will hold %s, whatever its ending; prof's picture is an .svg, which browsers open",
            path.at, format ? format->name : "a report as text");
}

int run_open_output(struct run *run, const struct format *format)
{
    if (run->error.failed || render_check_options(&run->options.render, &run->error) != 0 ||
        destination_open(&run->output, run->options.output, &run->error) != 0)
        return -1;
    check_ending(run, format);
    if (format && format->is_binary && run->output.is_terminal)
        return error_set(&run->error, "%s output is not for a terminal; add `-o out%s`, or a pipe",
                         format->name, format->ending);
    return 0;
}

struct report_style run_report_style(const struct run *run, const char *form)
{
    if (strcmp(form, "json") == 0 || strcmp(form, "markdown") == 0)
        return (struct report_style){.form = strcmp(form, "json") == 0 ? FORM_JSON : FORM_MARKDOWN};
    struct report_style style = {.form = FORM_TABLE};
    if (run->output.is_terminal) {
        struct winsize window = {0};
        ioctl(run->output.descriptor, TIOCGWINSZ, &window);
        style.width = window.ws_col ? window.ws_col : USUAL_COLUMNS;
        style.height = window.ws_row;
        style.has_colour =
            !text_of(getenv("NO_COLOR")).size && !text_is(text_of(getenv("TERM")), "dumb");
    }
    return style;
}

struct report_rows run_report_rows(const struct run *run, const struct report_style *style,
                                   const char *sort)
{
    enum {
        USUAL_ROWS = 30
    };
    int64_t limit = run->options.limit;
    if (limit < 0)
        limit = style->form == FORM_JSON ? 0 : USUAL_ROWS;
    return (struct report_rows){run->options.sort ? run->options.sort : sort,
                                limit ? (size_t)limit : SIZE_MAX};
}

unsigned run_keep_for(const struct run *run, const struct format *format)
{
    unsigned keep =
        format->keep | (run->options.meta ? KEEP_SOURCE | KEEP_LINES | KEEP_METADATA : 0);
    return keep ? keep | KEEP_METRICS : 0;
}

struct source_texts *run_find_sources(struct run *run)
{
    return source_texts_new(&run->options.source_paths, run->pipeline.reshaper.unbundler,
                            &run->error);
}

int run_write(struct run *run, const struct format *format, struct profile *profile)
{
    if (run_tell_warnings(run) != 0)
        return -1;
    int64_t limit = run->options.meta_limit;
    if (limit >= 0 || !format->keeps_all_entries)
        limit_entries(profile, limit >= 0 ? (size_t)limit : DEFAULT_ENTRY_LIMIT);
    const struct words *files = &run->options.files;
    bool has_name = files->list.count == 1 && strcmp(files->list.at[0], "-") != 0;
    run->options.render.is_reversed = run->options.reshape.reverse;
    struct writer writer = {
        .profile = profile,
        .output = &run->output,
        .warnings = &run->warnings,
        .error = &run->error,
        .name = has_name ? text_basename(text_of(files->list.at[0])).at : "",
        .with_metadata = run->options.meta,
        .render = &run->options.render,
        .jobs = run->options.read.jobs,
    };
    if ((writer.render->with_source || render_links_to_code_host(writer.render)) &&
        !(writer.sources = run_find_sources(run)))
        return -1;
    int status = format->write(&writer);
    source_texts_free(writer.sources);
    return status;
}

#include "reader/reader.h"

#include "symbols/spelling.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(4, 0)
static void word(const struct reader *reader, char *message, size_t room, const char *format,
                 va_list arguments)
{
    const struct input *input = reader->input;
    char place[40] = "";
    if (input && input->line)
        snprintf(place, sizeof place, ":%" PRIu64, input->line);
    else if (input && input->offset)
        snprintf(place, sizeof place, ": offset %" PRIu64, input->offset);
    int size = snprintf(message, room, "%.400s%s: ", reader->name, place);
    vsnprintf(message + size, room - (size_t)size, format, arguments);
}

int reader_fail(struct reader *reader, const char *format, ...)
{
    /* An input that ended early because of a limit only looks cut short. */
    if (reader->profile->fault.failed)
        return error_set(reader->error, "%s: %s", reader->name, reader->profile->fault.message);
    char message[sizeof reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    word(reader, message, sizeof message, format, arguments);
    va_end(arguments);
    return error_set(reader->error, "%s", message);
}

PRINTF_LIKE(3, 0)
static void tell(struct reader *reader, bool is_loss, const char *format, va_list arguments)
{
    if (!reader_is_in_order(reader))
        return;
    struct warning *warning = warnings_count(reader->warnings, format, is_loss);
    if (warning)
        word(reader, warning->message, sizeof warning->message, format, arguments);
}

void reader_warn(struct reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(reader, false, format, arguments);
    va_end(arguments);
}

void reader_lose(struct reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(reader, true, format, arguments);
    va_end(arguments);
}

void reader_check_version(struct reader *reader, const char *what, int64_t version, int64_t newest)
{
    if (version > newest)
        reader_warn(reader,
                    "this is version %" PRId64 " of %s, and prof knows it up to %" PRId64
                    "; check the result against the producer's own tool",
                    version, what, newest);
}

int reader_read_whole_lines(struct reader *reader, int (*read)(struct reader *reader))
{
    struct input *input = reader->input;
    _Atomic bool has_cut_line = false;
    input->context.has_cut_line = &has_cut_line;
    int status = read(reader);
    input->context.has_cut_line = NULL;
    if (has_cut_line) {
        reader->input = NULL; /* its line may be any that the reader last spoke of */
        reader_lose(reader, "skipped the last line, which has no end: the file seems to be cut "
                            "short");
    }
    return status;
}

uint32_t reader_cell(struct reader *reader, uint32_t node, uint32_t thread, struct text metadata,
                     uint64_t position)
{
    struct profile *profile = reader->profile;
    if (!metadata.size || !reader_wants_metadata(reader) || !reader_is_in_order(reader))
        return profile_cell(profile, node, thread);
    if (!reader->origin)
        reader->origin = profile_string(profile, text_of(reader->name));
    struct cell cell = {node,           thread,   profile_string(profile, metadata),
                        reader->origin, position, 1};
    return profile_intern_cell(profile, cell);
}

bool reader_demangle(struct reader *reader, struct buffer *out, struct text symbol)
{
    if (reader->options->no_demangle) {
        buffer_add(out, symbol);
        return false;
    }
    enum demangling result = symbol_demangle(out, symbol);
    if (result == SYMBOL_NEEDS_LIBIBERTY)
        reader_warn(reader, "names stay mangled: this prof was built without libiberty "
                            "(package libiberty-dev)");
    return result == SYMBOL_DEMANGLED;
}

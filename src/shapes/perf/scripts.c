#include "shapes/perf/scripts.h"

#include "base/number.h"

static bool take_last_number(struct text *text, int64_t *number)
{
    size_t colon = text_find_last(*text, ":");
    struct text digits = text_after(*text, colon + 1);
    if (colon == NOT_FOUND || !text_all(digits, is_digit) || !number_parse_integer(digits, number))
        return false;
    text->size = colon;
    return true;
}

/* Names ("get size") and paths may both hold spaces, so look for what starts a path or a URL. */
static struct text find_v8_file(struct text name_and_file)
{
    static const char *const starts[] = {" /", " file:", " node:", " http:", " https:"};
    size_t space = NOT_FOUND;
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        size_t found = text_find(name_and_file, starts[i]);
        space = found < space ? found : space;
    }
    if (space == NOT_FOUND)
        space = text_find_last(name_and_file, " ");
    return space == NOT_FOUND ? TEXT("") : text_after(name_and_file, space + 1);
}

/* Older versions of V8 give no column. */
static void locate_v8(struct text rest, struct frame_texts *frame)
{
    int64_t last;
    int64_t before = 0;
    if (!take_last_number(&rest, &last))
        return;
    bool has_column = take_last_number(&rest, &before);
    struct text file = find_v8_file(rest);
    if (!file.size)
        return;
    frame->file = file;
    frame->first_line = has_column ? before : last;
    frame->first_column = has_column ? last : 0;
}

void perf_locate_script(struct text symbol, struct frame_texts *frame)
{
    static const char *const v8_tags[] = {
        "JS", "LazyCompile", "Function", "InterpretedFunction", "Script", "Eval", NULL};
    struct text tag = text_take_until(&symbol, ':');
    if (text_is_any(tag, v8_tags)) {
        locate_v8(symbol, frame);
    } else if (text_is(tag, "py") && text_drop_prefix(&symbol, ":")) {
        text_take_until(&symbol, ':');
        frame->file = symbol;
    }
}

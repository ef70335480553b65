#include "symbols/script_syntax.h"

#include "base/memory.h"

/* How far from a position the text is looked at. */
#define REACH 4096

static const char *const modifiers[] = {
    "export",    "default",  "async",    "static", "get", "set", "public",   "private",
    "protected", "override", "readonly", "const",  "let", "var", "abstract", NULL};
static const char *const statements[] = {"if",   "for",    "while", "switch", "catch",
                                         "with", "return", "yield", "await",  NULL};

static bool is_name_character(char c)
{
    return is_word_character(c) || c == '$' || c == '#' || (c & 0x80);
}

struct text script_last_word(struct text text)
{
    size_t start = text.size;
    while (start && is_name_character(text.at[start - 1]))
        start--;
    return text_after(text, start);
}

/* These three also take the blanks that they come to next. */
static struct text take_word(struct text *rest)
{
    struct text word = text_head(*rest, text_span(*rest, is_name_character));
    *rest = text_trim_start(text_after(*rest, word.size));
    return word;
}

static struct text take_last_word(struct text *before)
{
    struct text word = script_last_word(*before);
    *before = text_trim_end(text_head(*before, before->size - word.size));
    return word;
}

static bool take_brackets(struct text *rest, char opening, char closing)
{
    size_t depth = 0;
    for (size_t i = 0; text_first(*rest) == opening && i < rest->size; i++) {
        depth += rest->at[i] == opening;
        bool is_arrow = i && rest->at[i] == '>' && rest->at[i - 1] == '=';
        if (rest->at[i] == closing && !is_arrow && !--depth) {
            *rest = text_trim_start(text_after(*rest, i + 1));
            return true;
        }
    }
    return false;
}

static void take_star(struct text *rest)
{
    text_drop_prefix(rest, "*");
    *rest = text_trim_start(*rest);
}

/* The "<T>" of "sort<T>(". */
static void drop_type_parameters(struct text *before)
{
    size_t opening = text_find_last(*before, "<");
    if (text_ends(*before, ">") && !text_ends(*before, "=>") && opening != NOT_FOUND)
        *before = text_trim_end(text_head(*before, opening));
}

static bool is_one_of(char c, const char *choices)
{
    return c && strchr(choices, c);
}

/* Names a function that has no name of its own by what stands before it, as engines do. */
static void name_by_place(struct function_head *head, struct text before)
{
    before = text_trim_end(before);
    if (text_is(script_last_word(before), "async"))
        take_last_word(&before);
    char sign = text_last(before);
    head->is_anonymous = is_one_of(sign, "(,[?|&") || text_ends(before, "=>") ||
                         text_is(script_last_word(before), "return");
    if (sign != '=' && sign != ':')
        return;
    struct text target = text_trim_end(text_head(before, before.size - 1));
    before = target;
    while (before.size && (is_name_character(text_last(before)) || text_last(before) == '.'))
        before.size--;
    target = text_after(target, before.size);
    before = text_trim_end(before);
    head->is_anonymous = sign == ':' && is_one_of(text_last(before), target.size ? "?" : ")}");
    /* Anything else may be a type, as in "f: Handler = ". */
    if (is_one_of(text_last(before), sign == ':' ? "{," : "{},;") ||
        (sign == '=' && (!before.size || text_is_any(script_last_word(before), modifiers))))
        head->name = target;
}

/* Reads on from the words before the parameters to the parameters, or to an arrow's only one. */
static struct text find_parameters(struct text rest)
{
    for (;;) {
        take_star(&rest);
        struct text start = rest;
        struct text word = take_word(&rest);
        if (word.size && text_starts(rest, "=>"))
            return start;
        if (word.size && is_one_of(text_first(rest), "=:")) {
            rest = text_trim_start(text_after(rest, 1));
        } else if (!text_is(word, "function") && !text_is_any(word, modifiers)) {
            take_brackets(&rest, '<', '>');
            return rest;
        }
    }
}

static struct function_head read_head(struct text source, size_t offset)
{
    struct text rest = find_parameters(text_head(text_after(source, offset), REACH));
    struct function_head head = {.offset = (size_t)(rest.at - source.at)};
    struct text before = text_after(text_head(source, head.offset), offset - MIN(offset, REACH));
    before = text_trim_end(before);
    bool has_list = take_brackets(&rest, '(', ')');
    if (!has_list && !take_word(&rest).size)
        return head;
    bool is_arrow = text_starts(rest, "=>");
    if (!is_arrow && !(has_list && is_one_of(text_first(rest), "{:")))
        return head;
    drop_type_parameters(&before);
    struct text place = before;
    if (text_drop_suffix(&before, "*"))
        before = text_trim_end(before);
    struct text word = take_last_word(&before);
    bool is_statement = text_is_any(word, statements);
    head.is_function = !is_statement || text_first(rest) != '{';
    bool is_async_arrow = text_is(word, "async") && text_first(rest) != '{';
    if (is_async_arrow)
        head.offset = (size_t)(word.at - source.at);
    if (is_async_arrow || text_is(word, "function"))
        name_by_place(&head, before);
    else if (is_arrow || is_statement || !word.size)
        name_by_place(&head, place);
    else
        head.name = word;
    return head;
}

struct function_head script_read_head(struct text source, size_t offset)
{
    /* A minifier turns "(item) =>" into "i=>", which it maps to the parameter. */
    struct text before = text_trim_end(text_head(source, offset));
    struct function_head head = read_head(source, offset);
    return !head.is_function && text_ends(before, "(") ? read_head(source, before.size - 1) : head;
}

struct text script_read_class(struct text source, size_t offset)
{
    struct text before = text_after(text_head(source, offset), offset - MIN(offset, REACH));
    struct text rest = text_head(text_after(source, offset), REACH);
    struct text word = take_word(&rest);
    if (text_is(script_last_word(text_trim_end(before)), "class"))
        return text_is(word, "extends") ? TEXT("") : word;
    while (text_is_any(word, modifiers))
        word = take_word(&rest);
    if (!text_is(word, "class"))
        return TEXT("");
    struct function_head head = {.name = take_word(&rest)};
    if (!head.name.size || text_is(head.name, "extends")) {
        head.name.size = 0;
        name_by_place(&head, before);
    }
    return head.name;
}

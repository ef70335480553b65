#include "render/label.h"

#include "base/escape.h"
#include "base/utf8.h"

/* Whether a dot parts a package from a name, and not a name from "js", "cold" or "func1". */
static bool starts_name(struct text rest)
{
    static const char *const suffixes[] = {"cold", "isra", "part", "constprop",
                                           "func", "html", "json", NULL};
    struct text word = text_head(rest, text_span(rest, is_letter));
    bool is_lower_case = text_first(rest) >= 'a' && text_first(rest) <= 'z';
    return is_lower_case ? word.size > 3 && !text_is_any(word, suffixes)
                         : !is_digit(text_first(rest));
}

/* The name without its first qualifier, or the empty text. viewer/labels.js does the same. */
static struct text drop_qualifier(struct text name)
{
    size_t depth = 0;
    for (size_t i = 0; i + 1 < name.size; i++) {
        char c = name.at[i];
        struct text rest = text_after(name, i + 1);
        if (c == '<' || c == '(' || c == '[' || c == '{')
            depth++;
        else if (c == '>' || c == ')' || c == ']' || c == '}')
            depth -= depth > 0;
        else if (!depth && i && c == ' ')
            break;
        else if (!depth && i && (c == '/' || (c == '.' && starts_name(rest))))
            return rest;
        else if (!depth && i && c == ':' && rest.at[0] == ':')
            return text_after(rest, rest.size > 1 && rest.at[1] == ':' ? 2 : 1);
    }
    return (struct text){0};
}

void label_add(struct buffer *out, struct text name, size_t columns)
{
    enum {
        LONGEST_CONSIDERED = 1024,
        ELLIPSIS_COLUMNS = 2
    };
    name = text_head(name, MAX(LONGEST_CONSIDERED, 4 * columns));
    if (utf8_width(name) > columns)
        name = text_head(name, MIN(text_find(name, " /"), text_find(name, " node:")));
    for (struct text shorter; utf8_width(name) > columns && (shorter = drop_qualifier(name)).size;)
        name = shorter;
    bool is_cut = utf8_width(name) > columns;
    escape_xml(out, is_cut ? utf8_head(name, columns - ELLIPSIS_COLUMNS) : name);
    buffer_add_string(out, is_cut ? "…" : "");
}

/* viewer/labels.js does the same, and tests/data/vectors.json holds both to one result. */
#include "base/short_name.h"

#include "base/utf8.h"

#define LONGEST_CONSIDERED 1024

/* A < that opens arguments follows a name, and is no operator. Rust's <T as Trait> follows none. */
static bool opens_arguments(struct text before)
{
    struct text name = before;
    text_drop_suffix(&name, "::");
    return is_word_character(text_last(name)) && !text_ends(before, "operator");
}

/* The size of the bracketed part that `rest` starts with, or 0 if it does not close. */
static size_t bracketed_size(struct text rest)
{
    size_t depth = 0;
    for (size_t i = 0; i < rest.size; i++) {
        depth += rest.at[i] == '<';
        if (rest.at[i] == '>' && rest.at[i - 1] != '-' && !--depth)
            return i + 1;
    }
    return 0;
}

static bool is_path_character(char c)
{
    return is_word_character(c) || (c && strchr(".-~@%+", c));
}

static bool is_lower_case(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_package_character(char c)
{
    return is_lower_case(c) || is_digit(c) || c == '_';
}

/* The size of "java.util." before a class: two or more words in lower case. Otherwise 0. */
static size_t package_size(struct text rest)
{
    size_t size = 0;
    size_t words = 0;
    for (size_t word; is_lower_case(text_first(text_after(rest, size)));
         size += word + 1, words++) {
        word = text_span(text_after(rest, size), is_package_character);
        if (text_first(text_after(rest, size + word)) != '.')
            return 0;
    }
    char first = text_first(text_after(rest, size));
    return words >= 2 && first >= 'A' && first <= 'Z' ? size : 0;
}

/* The size of the folders that `rest` starts with, if a file's or package's name follows them. */
static size_t folders_size(struct text rest)
{
    size_t size = 0;
    for (size_t i = 0; i < rest.size && (is_path_character(rest.at[i]) || rest.at[i] == '/'); i++)
        if (rest.at[i] == '/' && i + 1 < rest.size && is_letter(rest.at[i + 1]))
            size = i + 1;
    return size;
}

void short_name_add(struct buffer *out, struct text name)
{
    bool may_have_arguments = true;
    for (size_t i = 0; i < name.size;) {
        struct text rest = text_after(name, i);
        if (!i || strchr(" (<[,*", name.at[i - 1])) {
            rest = text_after(rest, folders_size(rest));
            rest = text_after(rest, package_size(rest));
            i = name.size - rest.size;
        }
        size_t size = 0;
        if (rest.at[0] == '<' && may_have_arguments && opens_arguments(text_head(name, i))) {
            size = bracketed_size(rest);
            may_have_arguments = size > 0;
        }
        buffer_add(out, size ? TEXT("<…>") : text_head(rest, 1));
        i += MAX(size, 1);
    }
}

/* Whether a dot parts a package from a name, and not a name from "js", "cold" or "func1". */
static bool starts_name(struct text rest)
{
    static const char *const suffixes[] = {"cold", "isra", "part", "constprop",
                                           "func", "html", "json", NULL};
    struct text word = text_head(rest, text_span(rest, is_letter));
    return is_lower_case(text_first(rest)) ? word.size > 3 && !text_is_any(word, suffixes)
                                           : !is_digit(text_first(rest));
}

/* Rust's "::<T>" and "::{closure#0}" say nothing without the name before them. */
static bool needs_qualifier(struct text rest)
{
    return text_starts(rest, ":<") || text_starts(rest, ":{");
}

/* The name without its first qualifier, or the empty text. */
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
        else if (!depth && i && c == ':' && rest.at[0] == ':' && !needs_qualifier(rest))
            return text_after(rest, rest.size > 1 && rest.at[1] == ':' ? 2 : 1);
    }
    return (struct text){0};
}

void short_name_fit(struct buffer *out, struct text name, size_t columns)
{
    struct buffer shortened = {0};
    name = text_head(name, MAX(LONGEST_CONSIDERED, 4 * columns));
    if (utf8_width(name) > columns) {
        short_name_add(&shortened, name);
        name = buffer_text(&shortened);
    }
    for (struct text shorter; utf8_width(name) > columns && (shorter = drop_qualifier(name)).size;)
        name = shorter;
    bool is_cut = utf8_width(name) > columns;
    buffer_add(out, is_cut ? utf8_head(name, columns - 1) : name);
    buffer_add_string(out, is_cut ? "…" : "");
    buffer_release(&shortened);
}

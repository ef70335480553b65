#include "formats/callgrind/contexts.h"

static struct text without_level(struct text name)
{
    size_t mark = text_find_last(name, "'");
    bool has_level =
        mark > 0 && mark != NOT_FOUND && text_all(text_after(name, mark + 1), is_digit);
    return has_level ? text_head(name, mark) : name;
}

/* No name ends in these signs, but for a C++ method such as "f() const &". */
static bool can_end_name(struct text head)
{
    if (text_drop_suffix(&head, " &") || text_drop_suffix(&head, " &&"))
        return text_ends(head, ")") || text_ends(head, " const");
    return head.size && !strchr("<&, :(", text_last(head));
}

static bool is_quoted_character(char c)
{
    return is_word_character(c) || c == '-' || c == '\\';
}

/* A demangled name may hold a Rust lifetime, <'a>, a character, <'+'>, or LLVM's 'lambda'. */
static struct text without_any_context(struct text name)
{
    for (size_t i = 0; i < name.size; i++) {
        if (name.at[i] != '\'')
            continue;
        if (can_end_name(text_head(name, i)))
            return text_head(name, i);
        size_t end = i + 2 + text_span(text_after(name, i + 2), is_quoted_character);
        if (text_first(text_after(name, end)) == '\'')
            i = end;
    }
    return name;
}

struct text contexts_remove(enum contexts contexts, struct text name)
{
    return contexts == CONTEXTS_ALL      ? without_any_context(name)
           : contexts == CONTEXTS_LEVELS ? without_level(name)
                                         : name;
}

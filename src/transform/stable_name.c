#include "transform/stable_name.h"

#include "base/number.h"
#include "transform/alignment.h"

void stable_name_mask_addresses(struct buffer *out, struct text name)
{
    while (name.size) {
        struct text before = text_head(name, text_find(name, "0x"));
        name = text_after(name, before.size);
        size_t digits = text_span(text_after(name, 2), is_hex_digit);
        buffer_add(out, before);
        buffer_add(out, digits ? TEXT("0x...") : text_head(name, 2));
        name = text_after(name, 2 + digits);
    }
}

static bool drop_number(struct text *text, const char *separator, uint64_t *number)
{
    struct text rest = *text;
    while (is_digit(text_last(rest)))
        rest.size--;
    uint64_t value;
    if (!number_parse_unsigned(text_after(*text, rest.size), &value) ||
        !text_drop_suffix(&rest, separator))
        return false;
    *number = value;
    *text = rest;
    return true;
}

struct text stable_name_without_ids(struct text name, bool has_pids)
{
    uint64_t id;
    struct text rest = name;
    if (text_drop_suffix(&rest, ")") && drop_number(&rest, " (", &id))
        return rest;
    rest = name;
    if ((drop_number(&rest, "/", &id) || has_pids) &&
        (text_drop_suffix(&rest, "-?") || drop_number(&rest, "-", &id)))
        return rest;
    return name;
}

bool stable_name_is_anonymous(struct text name)
{
    static const char *const words[] = {"(anonymous", "<lambda>", "<anonymous>", NULL};
    if (text_starts(name, "(anonymous namespace)"))
        return false;
    struct text word = text_take_word(&name);
    return name.size && (text_is_any(word, words) ||
                         (text_contains(word, ":") && strchr(":*~^+", text_last(word))));
}

struct text stable_name_without_line(struct text name, uint64_t *place)
{
    struct text rest = name;
    uint64_t last;
    uint64_t line;
    text_drop_suffix(&rest, ")");
    if (!drop_number(&rest, ":", &last))
        return name;
    *place = drop_number(&rest, ":", &line) ? landmark_place((uint32_t)line, (uint32_t)last)
                                            : landmark_place((uint32_t)last, 0);
    struct text before = rest;
    struct text file = text_take_last_word(&before);
    bool is_file = text_contains(file, ".") || text_contains(file, "/");
    return (is_file && (before.size || text_contains(file, ":"))) ||
                   text_starts(name, "(anonymous ")
               ? rest
               : name;
}

bool stable_name_without_lambda_class(struct buffer *out, struct text name)
{
    size_t start = text_find(name, "$$Lambda");
    if (start == NOT_FOUND)
        return false;
    struct text kept = text_head(name, start + strlen("$$Lambda"));
    struct text rest = text_after(name, kept.size);
    while (rest.size > 1 && rest.at[0] && strchr("$/.+_", rest.at[0]) && is_digit(rest.at[1])) {
        rest = text_after(rest, 1);
        text_drop_prefix(&rest, "0x");
        rest = text_after(rest, text_span(rest, is_hex_digit));
    }
    buffer_add(out, kept);
    buffer_add(out, rest);
    return true;
}

/* Whether digits that follow `before` count closures. `has_one` says that earlier ones did. */
static bool is_closure_number(struct text before, struct text after, bool has_one)
{
    static const char *const endings[] = {
        ".func", ".gowrap",  ".deferwrap",     "-range",   /* Go */
        "$",     "$lambda-",                               /* Java, Kotlin and Scala */
        ">b__",  ">d__",     "__DisplayClass", "|",        /* C# */
        "$_",    "'lambda",  "'unnamed",       "<lambda_", /* clang and MSVC */
    };
    if (is_letter(text_first(after)))
        return false;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends(before, endings[i]))
            return true;
    /* GCC's and Rust's {closure#0}; and the inner numbers of func2.1 and b__0_1. */
    return (text_last(before) == '#' && text_first(after) == '}') ||
           (has_one && (text_ends(before, ".") || text_ends(before, "_")) &&
            is_digit(before.at[before.size - 2]));
}

bool stable_name_without_numbers(struct buffer *out, struct text name, uint64_t *place)
{
    /* The first number takes the place of a line, and the next two share that of a column. */
    static const int shifts[] = {32, 16, 0};
    size_t count = 0;
    *place = 0;
    for (size_t i = 0; i < name.size;) {
        struct text before = text_head(name, i);
        struct text rest = text_after(name, i);
        struct text digits = text_head(rest, text_span(rest, is_digit));
        uint64_t number = 0;
        /* LLVM counts 'lambda', 'lambda0', 'lambda1'. */
        bool is_first = text_first(rest) == '\'' && text_ends(before, "'lambda");
        bool is_number = digits.size && number_parse_unsigned(digits, &number) &&
                         is_closure_number(before, text_after(rest, digits.size), count > 0);
        if (is_first || is_number) {
            /* A place of 0 is "not known". */
            if (count < COUNT_OF(shifts))
                *place |= (1 + is_number + MIN(number, UINT16_MAX - 2)) << shifts[count];
            count++;
            buffer_add_byte(out, '0');
        }
        if (!is_number)
            buffer_add(out, text_head(rest, MAX(digits.size, 1)));
        i += MAX(digits.size, 1);
    }
    return count > 0;
}

#include "symbols/spelling.h"

#include "base/number.h"
#include "base/utf8.h"
#include "symbols/demangle.h"

#include <inttypes.h>

/* `code` lies between two dollar signs. */
static bool add_rust_escape(struct buffer *out, struct text code)
{
    static const char *const escapes[] = {"SP@", "BP*", "RF&", "LT<", "GT>", "LP(", "RP)", "C,"};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        size_t size = strlen(escapes[i]) - 1;
        if (text_equal(code, (struct text){escapes[i], size})) {
            buffer_add_byte(out, escapes[i][size]);
            return true;
        }
    }
    uint64_t character;
    if (!text_drop_prefix(&code, "u") || !number_parse_hex(code, &character) ||
        character > 0x10ffff)
        return false;
    utf8_add(out, (uint32_t)character);
    return true;
}

static bool drop_rust_hash(struct text *name)
{
    enum {
        DIGITS = 16
    };
    struct text rest = *name;
    /* Searching for one byte is much quicker, and rules out most names. */
    if (rest.size < DIGITS || text_find_byte(rest, ':') == NOT_FOUND)
        return false;
    rest = text_head(rest, text_find(rest, ".llvm."));
    if (rest.size < DIGITS || !text_all(text_after(rest, rest.size - DIGITS), is_hex_digit))
        return false;
    rest.size -= DIGITS;
    if (!text_drop_suffix(&rest, "::h"))
        return false;
    *name = rest;
    return true;
}

/* A C++ demangler leaves Rust's older mangling half done: _$LT$a..B$GT$::f::h0123456789abcdef */
static bool finish_rust(struct buffer *out, struct text name)
{
    enum {
        LONGEST_ESCAPE = 8
    };
    struct text escaped = text_after(name, text_find_byte(name, '$'));
    if (!drop_rust_hash(&name) && !text_contains(escaped, "$LT$") &&
        !text_contains(escaped, "$u7b$"))
        return false;
    /* Only the first padding _ goes: "f::_{{closure}}" is how stored results spell it. */
    if (text_starts(name, "_$"))
        name = text_after(name, 1);
    while (name.size) {
        struct text code = text_head(text_after(name, 1), LONGEST_ESCAPE);
        size_t end = text_find_byte(code, '$');
        size_t used = 1;
        if (name.at[0] == '$' && end != NOT_FOUND && add_rust_escape(out, text_head(code, end))) {
            used = end + 2;
        } else if (text_starts(name, "..")) {
            buffer_add_string(out, "::");
            used = 2;
        } else {
            buffer_add_byte(out, name.at[0]);
        }
        name = text_after(name, used);
    }
    return true;
}

enum demangling symbol_demangle(struct buffer *out, struct text symbol)
{
    struct text suffix = text_after(symbol, text_find_byte(symbol, '@'));
    struct text mangled = text_head(symbol, symbol.size - suffix.size);
    if (text_starts(mangled, "__Z") || text_starts(mangled, "__R")) /* Mach-O */
        mangled = text_after(mangled, 1);
    bool is_mangled = text_starts(mangled, "_Z") || text_starts(mangled, "_R");
    if (is_mangled && demangle_bounded(out, mangled)) {
        buffer_add(out, suffix);
        return SYMBOL_DEMANGLED;
    }
#ifdef HAVE_LIBIBERTY
    is_mangled = false;
#endif
    if (finish_rust(out, symbol))
        return SYMBOL_DEMANGLED;
    buffer_add(out, symbol);
    return is_mangled ? SYMBOL_NEEDS_LIBIBERTY : SYMBOL_PLAIN;
}

/* Where the bracket that ends the text opens, or NOT_FOUND. */
static size_t find_opening(struct text text, char open, char close)
{
    size_t depth = 0;
    for (size_t i = text.size; i-- > 0;) {
        depth += text.at[i] == close;
        if (text.at[i] == open && --depth == 0)
            return i;
    }
    return NOT_FOUND;
}

/* Also "[clone .cold]" from GCC, and "[OptimizedTier1]" from .NET. */
static struct text without_qualifiers(struct text name)
{
    static const char *const qualifiers[] = {" const", " volatile", " &", " &&", " noexcept"};
    for (size_t size = 0; size != name.size;) {
        size = name.size;
        for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
            text_drop_suffix(&name, qualifiers[i]);
        if (text_last(name) != ']')
            continue;
        struct text before = text_head(name, find_opening(name, '[', ']'));
        struct text inside = text_after(text_head(name, name.size - 1), before.size + 1);
        if (text_starts(inside, "clone ") ||
            (inside.size > 3 && text_all(inside, is_word_character)))
            name = text_trim_end(before);
    }
    return name;
}

struct text symbol_without_arguments(struct text name)
{
    struct text bare = without_qualifiers(name);
    size_t start = text_last(bare) == ')' ? find_opening(bare, '(', ')') : NOT_FOUND;
    if (start == NOT_FOUND || start == 0)
        return name;
    struct text before = text_trim_end(text_head(bare, start));
    struct text list = text_after(bare, start);
    struct text owner = before;
    bool is_call_operator = text_drop_suffix(&owner, "operator") && text_is(list, "()") &&
                            !is_word_character(text_last(owner));
    /* After ":" or "." comes a name, as in RegExp:(a|b) or f::(anonymous namespace). */
    bool is_name = !before.size || text_last(before) == ':' || text_last(before) == '.';
    return is_call_operator || is_name ? name : before;
}

void symbol_name_function(struct buffer *out, struct text name, struct text file, int64_t line)
{
    if (name.size) {
        buffer_add(out, name);
        return;
    }
    struct text base = text_basename(text_head(file, text_find_byte(file, '?')));
    buffer_add_string(out, base.size ? "(anonymous " : "(anonymous");
    buffer_add(out, base);
    if (base.size && line > 0)
        buffer_printf(out, ":%" PRId64, line);
    buffer_add_byte(out, ')');
}

void symbol_name_unknown(struct buffer *out, struct text module)
{
    struct text base = text_basename(module);
    buffer_add_byte(out, '[');
    buffer_add(out, base.size ? base : TEXT("unknown"));
    buffer_add_byte(out, ']');
}

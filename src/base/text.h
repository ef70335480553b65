/* Borrowed bytes. A text may hold NUL and invalid UTF-8, and is not NUL-terminated. */
#ifndef PROF_TEXT_H
#define PROF_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* All zeros is the empty text. */
struct text {
    const char *at;
    size_t size;
};

#define TEXT(literal) ((struct text){"" literal, sizeof(literal) - 1})
#define NOT_FOUND SIZE_MAX

/* The arguments of "%.*s", cut to a length that suits a message. */
#define TEXT_ARGS(text) (int)((text).size < 80 ? (text).size : 80), (text).size ? (text).at : ""

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | 32) >= 'a' && (c | 32) <= 'z';
}

static inline bool is_hex_digit(char c)
{
    return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f');
}

static inline bool is_word_character(char c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

/* A space, a tab or part of a line break. */
static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* NULL gives the empty text. */
static inline struct text text_of(const char *string)
{
    return (struct text){string, string ? strlen(string) : 0};
}

/* The first `size` bytes, or all if there are fewer. */
static inline struct text text_head(struct text text, size_t size)
{
    return (struct text){text.at, size < text.size ? size : text.size};
}

/* What follows the first `size` bytes. */
static inline struct text text_after(struct text text, size_t size)
{
    size = size < text.size ? size : text.size;
    return size ? (struct text){text.at + size, text.size - size} : text;
}

static inline struct text text_between(const char *start, const char *end)
{
    return (struct text){start, (size_t)(end - start)};
}

/* The first or last byte, or NUL if there is none. */
static inline char text_first(struct text text)
{
    return (char)(text.size ? text.at[0] : 0);
}

static inline char text_last(struct text text)
{
    return (char)(text.size ? text.at[text.size - 1] : 0);
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.size == b.size && (!a.size || memcmp(a.at, b.at, a.size) == 0);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts(struct text text, const char *prefix)
{
    return text_is(text_head(text, strlen(prefix)), prefix);
}

static inline bool text_ends(struct text text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && text_is(text_after(text, text.size - size), suffix);
}

/* Remove a prefix or a suffix, and say whether it was there. */
static inline bool text_drop_prefix(struct text *text, const char *prefix)
{
    if (!text_starts(*text, prefix))
        return false;
    *text = text_after(*text, strlen(prefix));
    return true;
}

static inline bool text_drop_suffix(struct text *text, const char *suffix)
{
    if (!text_ends(*text, suffix))
        return false;
    text->size -= strlen(suffix);
    return true;
}

/* An offset, or NOT_FOUND. */
static inline size_t text_find_byte(struct text text, char byte)
{
    const char *found = text.size ? memchr(text.at, byte, text.size) : NULL;
    return found ? (size_t)(found - text.at) : NOT_FOUND;
}

size_t text_find(struct text text, const char *needle);
size_t text_find_last(struct text text, const char *needle);
bool text_contains(struct text text, const char *needle);

/* Bytewise order: negative, zero or positive. */
int text_compare(struct text a, struct text b);

/* Whether the text is one of a NULL-terminated list. */
bool text_is_any(struct text text, const char *const *choices);

/* How many leading bytes pass the test. */
static inline size_t text_span(struct text text, bool (*test)(char))
{
    size_t size = 0;
    while (size < text.size && test(text.at[size]))
        size++;
    return size;
}

/* Whether the text has bytes, and all pass the test. */
static inline bool text_all(struct text text, bool (*test)(char))
{
    return text.size && text_span(text, test) == text.size;
}

static inline struct text text_trim_start(struct text text)
{
    return text_after(text, text_span(text, is_blank));
}

static inline struct text text_trim_end(struct text text)
{
    while (is_blank(text_last(text)))
        text.size--;
    return text;
}

static inline struct text text_trim(struct text text)
{
    return text_trim_start(text_trim_end(text));
}

/* Take a piece off `*rest`: up to the separator (or all), a word, or a line without its break. */
static inline struct text text_take_until(struct text *rest, char separator)
{
    struct text piece = text_head(*rest, text_find_byte(*rest, separator));
    *rest = text_after(*rest, piece.size + 1);
    return piece;
}

static inline struct text text_take_word(struct text *rest)
{
    struct text from = text_trim_start(*rest);
    size_t size = 0;
    while (size < from.size && !is_blank(from.at[size]))
        size++;
    *rest = text_after(from, size);
    return text_head(from, size);
}

static inline struct text text_take_last_word(struct text *rest)
{
    struct text from = text_trim_end(*rest);
    size_t start = from.size;
    while (start > 0 && !is_blank(from.at[start - 1]))
        start--;
    *rest = text_head(from, start);
    return text_after(from, start);
}

static inline struct text text_take_line(struct text *rest)
{
    struct text line = text_take_until(rest, '\n');
    text_drop_suffix(&line, "\r");
    return line;
}

/* What follows the last / or \. */
struct text text_basename(struct text path);

#endif

#ifndef PROF_UTF8_H
#define PROF_UTF8_H

#include "base/buffer.h"

#define REPLACEMENT_CHARACTER 0xfffdU

/* Takes one character off a text that is not empty. Invalid bytes give U+FFFD. */
uint32_t utf8_take(struct text *rest);

void utf8_add(struct buffer *out, uint32_t character);
bool utf8_is_valid(struct text text);

/* Appends the text with U+FFFD for whatever is invalid. */
void utf8_add_repaired(struct buffer *out, struct text text);

/* Appends little-endian UTF-16, as binary formats hold their names. */
void utf8_add_utf16(struct buffer *out, struct text units);

/* How many terminal columns a character takes: 0, 1 or 2. */
size_t utf8_character_width(uint32_t character);
size_t utf8_width(struct text text);

/* The longest start, or end, of the text that fits so many columns. */
struct text utf8_head(struct text text, size_t width);
struct text utf8_tail(struct text text, size_t width);

#endif

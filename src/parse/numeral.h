/* Numbers as a locale spells them: 1,234.5 or 1.234,5 or 1 234,5 or 1'234.5 or 1,23,456.5. */
#ifndef PROF_NUMERAL_H
#define PROF_NUMERAL_H

#include "base/buffer.h"

/* The number that starts the text, with which a unit or anything else may follow. */
struct text numeral_take(struct text *rest);

/*
 * Appends the numeral as number.h reads it, given that its decimal mark is '.' or ','.
 * False if it is no number with that mark.
 */
bool numeral_respell(struct buffer *out, struct text numeral, char decimal_mark);

/* Takes the whole text: hexadecimal after 0x, and otherwise decimal. */
bool numeral_parse_decimal_or_hex(struct text text, uint64_t *value);

#endif

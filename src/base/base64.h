#ifndef PROF_BASE64_H
#define PROF_BASE64_H

#include "base/buffer.h"

void base64_encode(struct buffer *out, struct text bytes);

/* What a character stands for, from 0 to 63, or -1. */
int base64_digit(char character);

/* Passes over blanks and padding. False at any other character outside the alphabet. */
bool base64_decode(struct buffer *out, struct text text);

#endif

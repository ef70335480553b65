/* The parts of one line of folded stacks. prof-folded(5) defines them. */
#ifndef PROF_FOLDED_LINE_H
#define PROF_FOLDED_LINE_H

#include "parse/json.h"
#include "reader/reader.h"

#define FOLDED_VERSION 1
#define FOLDED_HEADER "# prof:"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The metric of plain folded stacks, which do not say what they count. */
#define FOLDED_METRIC "weight"

struct folded_line {
    struct text stack, weight;
    struct text words;         /* key=value words after the weight */
    const struct json *object; /* or the JSON object there */
};

/* Blank lines too. */
bool folded_is_comment(struct text line);

/* False if the line has no stack and weight. `document` holds the object. */
bool folded_split(struct text line, struct folded_line *parts, struct json_document *document);

/* Takes a count off the end of a text, if some text is left before it. */
bool folded_take_count(struct text *text, struct text *count);

/* Gives the metric as many decimals as the weight needs. */
int folded_parse_weight(struct reader *reader, uint32_t metric, struct text text, int64_t *weight);

#endif

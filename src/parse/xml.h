/*
 * Streams XML through libxml2's SAX2 push parser. Nothing but the input is ever read.
 *
 * Names come without their namespace prefix, and texts are valid UTF-8 with references undone.
 * Control characters, which XML forbids and producers write anyway, become their visible symbols.
 */
#ifndef PROF_XML_H
#define PROF_XML_H

#include "input/input.h"

struct xml_attribute {
    struct text name, value;
};

struct xml_element {
    struct text name;
    size_t depth; /* 1 for the root */
    /* Only when it opens. */
    const struct xml_attribute *attributes;
    size_t attribute_count;
    /* Only when it closes: what came since the last tag, so all of an element without children. */
    struct text text;
};

/* What a callback returns to end the parse without a fault. */
#define XML_STOP 1

/*
 * Any may be NULL. A callback returns 0, XML_STOP, or -1 after setting the error. What it is shown
 * dies when it returns.
 */
struct xml_handlers {
    int (*open)(void *state, const struct xml_element *element);
    int (*close)(void *state, const struct xml_element *element);
    /* Takes text and CDATA in pieces, however long; `close` then gets none. */
    int (*text)(void *state, struct text piece);
};

enum xml_flag {
    XML_MAY_END_EARLY = 1,    /* xml_read then gives XML_CUT_SHORT and sets no error */
    XML_MAY_HAVE_DOCTYPE = 2, /* one that declares nothing itself; what it names is not loaded */
};

enum xml_result {
    XML_FAILED = -1,
    XML_COMPLETE = 0,  /* or stopped by a callback */
    XML_CUT_SHORT = 1, /* a tag that was not whole by then has not been shown */
};

/* Consumes the input, keeping its `line` at the tag at hand. A fault sets its error. */
enum xml_result xml_read(struct input *input, const struct xml_handlers *handlers, void *state,
                         unsigned flags);

/* An attribute's value. If there is no such attribute, the empty text with `at` NULL. */
static inline struct text xml_attribute(const struct xml_element *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++)
        if (element->attributes[i].name.at[0] == name[0] &&
            text_is(element->attributes[i].name, name))
            return element->attributes[i].value;
    return (struct text){0};
}

#endif

/* Just enough of JavaScript and TypeScript to tell whether a function starts, and its name. */
#ifndef PROF_SCRIPT_SYNTAX_H
#define PROF_SCRIPT_SYNTAX_H

#include "base/text.h"

struct function_head {
    bool is_function;
    bool is_anonymous; /* certainly; an empty `name` alone only means that it was not found */
    struct text name;  /* its own, or what it is assigned to: "render", "Cart.prototype.add" */
    size_t offset;     /* where engines say that it is: at its parameters, or an arrow's start */
};

/* `offset` is at any of the words before a function's parameters, at their parenthesis or at the
 * first. */
struct function_head script_read_head(struct text source, size_t offset);

/* The name of the class whose keyword or name is at `offset`, or the empty text. */
struct text script_read_class(struct text source, size_t offset);

/* The identifier that a text ends with. */
struct text script_last_word(struct text text);

#endif

/* The symbols and threads that a .trace bundle keeps in its form.template. */
#ifndef PROF_FORM_H
#define PROF_FORM_H

#include "base/map.h"
#include "reader/reader.h"

/* A function, or one address in it whose line is known. */
struct form_range {
    uint64_t pid, start, size;
    uint32_t frame;
};

/* All zeros is an empty form. */
struct form {
    ARRAY(struct form_range) functions, addresses; /* by process and start */
    struct map threads;                            /* the profile's, by thread id */
};

int form_read(struct form *form, struct reader *reader, struct text bytes);

/* NO_ID if no symbol covers the address, in that process or in the kernel. */
uint32_t form_frame(const struct form *form, uint64_t pid, uint64_t address);

void form_release(struct form *form);

#endif

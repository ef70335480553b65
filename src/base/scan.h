/* The inner loops of the big text readers. */
#ifndef PROF_SCAN_H
#define PROF_SCAN_H

#include "base/hash.h"
#include "base/memory.h"

/* The lines before a text's first empty one. All zeros is ready for use. */
struct paragraph {
    size_t size, lines;
    ARRAY(uint64_t) breaks; /* a bit for each byte, the first lowest: whether it is a line break */
};

/*
 * False if the text has no empty line yet. A longer text that starts alike may then be given with
 * `resumes`, and is not read again from its start. The first line is never taken to be empty.
 */
bool scan_paragraph(struct text text, bool resumes, struct paragraph *paragraph);

/* Where the line starts that ends at `end`, after its break. */
static inline size_t paragraph_line_start(const struct paragraph *paragraph, size_t end)
{
    size_t word = (end - 1) / 64;
    uint64_t earlier = paragraph->breaks.at[word] & (((uint64_t)1 << (end - 1) % 64) - 1);
    while (!earlier && word)
        earlier = paragraph->breaks.at[--word];
    return earlier ? 64 * word + 64 - (size_t)__builtin_clzll(earlier) : 0;
}

/* Gives what hash_digest does, and is quicker for long texts. */
struct digest scan_digest(struct text text);

/* How many bytes two texts share at their starts, or at their ends. */
size_t scan_shared_start(struct text a, struct text b);
size_t scan_shared_end(struct text a, struct text b);

/* The functions above call whichever of these sets the processor can run. */
struct scan_loops {
    bool (*paragraph)(struct text text, bool resumes, struct paragraph *paragraph);
    struct digest (*digest)(struct text text);
    size_t (*shared_start)(struct text a, struct text b);
    size_t (*shared_end)(struct text a, struct text b);
};

extern const struct scan_loops scan_portable_loops, scan_avx2_loops;

#endif

/* Finds a trace's header, such as "Caused by: java.io.IOException: no key", in the log above it. */
#ifndef PROF_JAVA_EXCEPTIONS_HEADER_H
#define PROF_JAVA_EXCEPTIONS_HEADER_H

#include "base/buffer.h"

enum trace_role {
    TRACE_THROWN,
    TRACE_CAUSE,
    TRACE_SUPPRESSED,
};

/* How much a line looks like a header, from least to most. */
enum header_likeness {
    HEADER_NONE,
    HEADER_WORD,   /* it starts with a word that may be a class without a package */
    HEADER_INSIDE, /* it names an exception's class further on */
    HEADER_CLASS,  /* it starts with a class */
};

/* All zeros is ready for a log's first line. */
struct trace_header {
    enum trace_role role;
    struct buffer type; /* empty if no line names one */
    enum header_likeness likeness;
    bool is_in_message;  /* the next line may be more of its message */
    struct buffer lines; /* that wait for a frame to show the logger's prefix */
    struct buffer prefix;
};

/* Takes a line that is no part of a stack. */
void trace_header_add_line(struct trace_header *header, struct text line);

/* Sets `role` and `type`, given what stands before the "at" of the trace's first frame. */
void trace_header_find(struct trace_header *header, struct text prefix);

/* Forgets the header of a trace that has ended. */
void trace_header_clear(struct trace_header *header);
void trace_header_release(struct trace_header *header);

#endif

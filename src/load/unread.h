/* Formats that prof knows but does not read, each with the way to something that it does. */
#ifndef PROF_UNREAD_H
#define PROF_UNREAD_H

#include "input/archive.h"

/* Each gives the words of the refusal, or NULL. `head` is the input's start, once unpacked. */
const char *unread_stream(struct text head);
const char *unread_archive(const struct archive *archive);

#endif

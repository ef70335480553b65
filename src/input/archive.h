/* The files in a zip or in a folder. After a failure the archive may still be released. */
#ifndef PROF_ARCHIVE_H
#define PROF_ARCHIVE_H

#include "input/members.h"

bool archive_is_zip(struct text head);

/* The archive borrows the input. */
int archive_open_zip(struct archive *archive, struct input *input);
int archive_open_folder(struct archive *archive, const char *path, struct input_context context);
void archive_release(struct archive *archive);

/* The first member whose name has this ending, or NOT_FOUND. */
size_t archive_find(const struct archive *archive, const char *ending);

/* Only one member may be open at a time. The caller releases the input, even after a failure. */
int archive_open_member(struct archive *archive, size_t member, struct input *input);

#endif

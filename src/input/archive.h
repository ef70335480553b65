/* The files in a zip or in a folder. After a failure the archive may still be released. */
#ifndef PROF_ARCHIVE_H
#define PROF_ARCHIVE_H

#include "base/arena.h"
#include "input/input.h"

struct member {
    struct text name;       /* the path inside the archive, with / between its parts */
    uint64_t place, number; /* in a zip's directory */
};

struct archive {
    const char *name;
    struct input_context context;
    ARRAY(struct member) members; /* sorted by name; no folders, and nothing from __MACOSX/ */
    struct arena names;
    struct zip *zip; /* NULL for a folder */
};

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

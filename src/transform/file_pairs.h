/* Which source file of one profile is which of another, when the program lay in another folder. */
#ifndef PROF_FILE_PAIRS_H
#define PROF_FILE_PAIRS_H

#include "model/copy.h"

/*
 * Maps each path that only the source has to the one, of those that only the target has, with the
 * longest common end. Two that lie side by side in one tree stay apart. Under
 * `expects_one_tree`, so do app/a/util.py and app/b/util.py where both profiles have app/main.py.
 */
void file_pairs_map(struct copy *copy, bool expects_one_tree);

/* Paths that are equal for one file in two versions of a program. */
struct common_paths {
    struct copy old_to_new;
    /* Last parts, such as index.js, that several files of one version have, if both have files. */
    struct pool crowded;
};

void common_paths_init(struct common_paths *paths, const struct profile *old, struct profile *new);
void common_paths_release(struct common_paths *paths);

/* For a file of either profile: the string of its path in the new one. */
uint32_t common_paths_find(struct common_paths *paths, const struct profile *profile,
                           uint32_t file);

#endif

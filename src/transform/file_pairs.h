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

/*
 * Fills two arrays by function, with a number for its file that is the same in both profiles; or
 * with 0 if the other profile lacks that file.
 */
void file_pairs_find_shared(const struct profile *old, struct profile *new, uint32_t *old_files,
                            uint32_t *new_files);

#endif

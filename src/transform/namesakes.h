/* Functions of one name that one profile tells apart, and another cannot. */
#ifndef PROF_NAMESAKES_H
#define PROF_NAMESAKES_H

#include "base/warnings.h"
#include "model/profile.h"

/*
 * Where only one profile knows the files, lines or columns that tell namesakes apart, they become
 * one function, as they are in the other. Afterwards the two are only good for being copied.
 */
void namesakes_join_alike(struct profile *a, struct profile *b, struct warnings *warnings);

#endif

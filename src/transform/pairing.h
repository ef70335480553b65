/* Which function of one profile is which of another, though its path or its line has changed. */
#ifndef PROF_PAIRING_H
#define PROF_PAIRING_H

#include "model/copy.h"

enum pairing_purpose {
    PAIR_RUNS,     /* most likely of one program, so a function has only moved if the rest agrees */
    PAIR_VERSIONS, /* of a program that was changed */
};

/* Call it on a copy that has mapped no function yet. It maps those that have moved. */
void pairing_map_functions(struct copy *copy, enum pairing_purpose purpose);

#endif

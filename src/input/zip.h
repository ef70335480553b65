/* The zip side of an archive, through minizip. */
#ifndef PROF_ZIP_H
#define PROF_ZIP_H

#include "input/members.h"

/* Sets the archive's `zip` and lists its members. */
int zip_open(struct archive *archive, struct input *input);

/* Gives the input its source. */
int zip_open_member(struct zip *zip, const struct member *member, struct input *input);

void zip_free(struct zip *zip);

#endif

#ifndef PROF_OTLP_PROFILES_H
#define PROF_OTLP_PROFILES_H

#include "formats/otlp/revision.h"

/* Adds the samples of a ProfilesData message to the profile. */
int otlp_read_profiles(struct otlp *otlp, struct text data, const struct revision *revision);

#endif

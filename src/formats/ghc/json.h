/* GHC's profile as JSON. */
#ifndef PROF_GHC_JSON_H
#define PROF_GHC_JSON_H

#include "formats/ghc/centres.h"

int ghc_read_json(struct ghc *ghc);

#endif

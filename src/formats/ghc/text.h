/* GHC's profile as text. */
#ifndef PROF_GHC_TEXT_H
#define PROF_GHC_TEXT_H

#include "formats/ghc/centres.h"

int ghc_read_text(struct ghc *ghc);

#endif

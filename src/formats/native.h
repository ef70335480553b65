/* Frames of compiled code, spelled alike whichever tool printed the symbol. */
#ifndef PROF_NATIVE_H
#define PROF_NATIVE_H

#include "formats/reader.h"

/*
 * The name is demangled, and loses its arguments and its symbol version. A frame without a name is
 * named after its module. Do it once for each distinct frame.
 */
uint32_t native_frame(struct reader *reader, struct frame_texts frame);

#endif

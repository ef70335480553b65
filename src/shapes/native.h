/* Frames of compiled code, spelled alike whichever tool printed the symbol. */
#ifndef PROF_NATIVE_H
#define PROF_NATIVE_H

#include "reader/reader.h"

/*
 * The name is demangled, and loses its arguments and its symbol version. A frame without a name is
 * named after its module. Do it once for each distinct frame.
 */
uint32_t native_frame(struct reader *reader, struct frame_texts frame);

/* A frame that is named by its address, "0x4005d0". `frame` gives all but the name. */
uint32_t native_address_frame(struct reader *reader, uint64_t address, struct frame_texts frame);

/* One that follows --symfs and warns as the reader does. See symbols/symbolizer.h. */
struct symbolizer *native_symbolizer(struct reader *reader);

/* The set of enum code_detail for what the profile keeps, without CODE_INLINED. */
unsigned native_details(const struct reader *reader);

/* Fills in where a function that the symbolizer found is declared, and where it ran. */
struct code_frame;
void native_locate(struct frame_texts *frame, const struct code_frame *code);

#endif

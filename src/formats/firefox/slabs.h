/*
 * JsonSlabs (.jslb), the binary container in which samply and the Firefox Profiler may save a
 * processed profile. FORMAT.md in https://github.com/mstange/json-slabs specifies it.
 *
 *     magic, version, number of slabs, index of the root slab
 *     for each slab: type, offset, size in bytes
 *
 * All but the magic are 32 bits, little-endian. A slab is JSON or an array of numbers, and in JSON
 * {"$s": 3} stands for all of slab 3.
 */
#ifndef PROF_FIREFOX_SLABS_H
#define PROF_FIREFOX_SLABS_H

#include "parse/json.h"
#include "reader/reader.h"

#define SLABS_MAGIC_BYTES 8

bool slabs_has_magic(struct text head);

/* Holds the whole input, and hands over the tokens of the one JSON value that it stands for. */
int slabs_read(struct reader *reader, int (*take)(void *state, const struct json *token),
               void *state);

#endif

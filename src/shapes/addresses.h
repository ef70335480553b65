/* Names a process's addresses by the memory map that ends its profile, as gperftools' does. */
#ifndef PROF_ADDRESSES_H
#define PROF_ADDRESSES_H

#include "reader/reader.h"

/* `memory_map` is lines as in /proc/PID/maps, among others. */
struct addresses *addresses_new(struct reader *reader, struct text memory_map);
void addresses_free(struct addresses *addresses);

/*
 * Takes names from a list, as `jeprof --raw` writes one, and no longer from this machine's files.
 * A line is "0x4005d0 outer<00000000004005a0>--inlined". The text must outlive `addresses`.
 */
void addresses_use_list(struct addresses *addresses, struct text list);

/* The path of the file that is mapped at an address, or the empty text. */
struct text addresses_path(const struct addresses *addresses, uint64_t address);

/* The node, below `parent`, of what runs at an address. Take one off a return address. */
uint32_t addresses_descend(struct addresses *addresses, uint32_t parent, uint64_t address);

/* The node of a stack that is written as return addresses in hex, leaf first. */
uint32_t addresses_parse_stack(struct addresses *addresses, struct text words);

#endif

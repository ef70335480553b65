/* Names a process's addresses by the memory map that ends its profile, as gperftools' does. */
#ifndef PROF_ADDRESSES_H
#define PROF_ADDRESSES_H

#include "reader/reader.h"

/* `memory_map` is lines as in /proc/PID/maps, among others. */
struct addresses *addresses_new(struct reader *reader, struct text memory_map);
void addresses_free(struct addresses *addresses);

/* The node, below `parent`, of what runs at an address. Take one off a return address. */
uint32_t addresses_descend(struct addresses *addresses, uint32_t parent, uint64_t address);

/* The node of a stack that is written as return addresses in hex, leaf first. */
uint32_t addresses_parse_stack(struct addresses *addresses, struct text words);

#endif

/*
 * Names the addresses in a profile from the binaries that it names.
 *
 * Binaries and their debug files are looked for on this machine, or below --symfs, and in perf's
 * build-id cache. Only regular files are opened, and nothing is fetched. What cannot be found is
 * warned of, and has no symbols. A look-up is not cached: make one an address.
 */
#ifndef PROF_SYMBOLIZER_H
#define PROF_SYMBOLIZER_H

#include "base/warnings.h"
#include "symbols/code_frame.h"
#include "symbols/files.h"

struct code_place {
    struct text symbol; /* from the symbol table; empty if there is none */
    uint64_t symbol_start;
    const struct code_frame *frames; /* valid until the binary's next look-up */
    size_t count;                    /* 0 if the address has no name */
};

/* Warnings start with the name of the input. `symfs` may be NULL. All three must outlive it. */
struct symbolizer *symbolizer_new(const char *input_name, const char *symfs,
                                  struct warnings *warnings);
void symbolizer_free(struct symbolizer *symbolizer);

/*
 * Never NULL, and owned by the symbolizer. `build_id` is in hex, or empty; a file of another build
 * is not used. Nothing is opened before the first look-up.
 */
struct binary *symbolizer_binary(struct symbolizer *symbolizer, struct text path,
                                 struct text build_id);

/*
 * `offset` is in the file: the address, less the mapping's start, plus the mapping's offset. Take
 * one off a return address. `details` is a set of enum code_detail.
 */
struct code_place symbolizer_find(struct binary *binary, uint64_t offset, unsigned details);

/* The same for an address as the linker gave it. */
struct code_place symbolizer_find_address(struct binary *binary, uint64_t address,
                                          unsigned details);

/* As symbolizer_binary, for a recording that also says which process mapped which file. */
struct binary *symbolizer_mapped_binary(struct symbolizer *symbolizer, struct text path,
                                        struct text build_id, int32_t pid,
                                        struct file_identity identity);

/* Gives back the memory that look-ups have read the binary into. Their texts stay valid. */
void symbolizer_drop_pages(struct binary *binary);

/* Warns, once, if the binary has been looked for in vain. */
void symbolizer_tell(struct binary *binary);

/* The rest may be called on any thread, and so warn of nothing. */

/* Reads ahead what look-ups with these details will need. */
void symbolizer_load(struct binary *binary, unsigned details);

/* As symbolizer_find. A binary's look-ups must be made by one thread at a time. */
struct code_place symbolizer_find_quietly(struct binary *binary, uint64_t offset, unsigned details);

/*
 * For the unwinder: shows `visit` what DWARF says of the stack frame at an offset, and returns its
 * answer. False if DWARF says nothing.
 */
struct Dwarf_Frame_s;
bool symbolizer_visit_call_frame(struct binary *binary, uint64_t offset,
                                 bool (*visit)(struct Dwarf_Frame_s *frame, void *context),
                                 void *context);

#endif

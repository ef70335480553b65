/* The files that a profile names. A profile may name anything, so only regular files are opened. */
#ifndef PROF_SYMBOL_FILES_H
#define PROF_SYMBOL_FILES_H

#include "base/buffer.h"

/* A descriptor for reading, or -1. */
int files_open(const char *path);

/* Replaces `content` with the whole file. */
bool files_read(const char *path, struct buffer *content);

/* Sets `path` to `symfs`, which may be NULL, and what follows it. Returns the path. */
const char *files_path(struct buffer *path, const char *symfs, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Sets `path` to a member, such as "elf", of a build's folder in perf's build-id cache. */
const char *files_cached_path(struct buffer *path, const char *symfs, const char *build_id,
                              const char *member);

/* A file as the kernel knew it when it was mapped. An inode of 0 is not known. */
struct file_identity {
    uint32_t major, minor;
    uint64_t inode;
};

bool files_is_same(const char *path, struct file_identity recorded);

/* Appends a build id's bytes in hex. */
void build_id_format(struct buffer *out, struct text bytes);

/* Both in hex. perf cuts a recorded id at 20 bytes, and older versions pad it with zeros. */
bool build_id_matches(struct text recorded, struct text actual);

#endif

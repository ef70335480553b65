/* --source-map: gives bundled JavaScript the names, files and lines of its sources. */
#ifndef PROF_UNBUNDLE_H
#define PROF_UNBUNDLE_H

#include "base/warnings.h"
#include "model/profile.h"

struct unbundler;

/*
 * Each path is a source map, a script with one inside, or a folder of such files. Nothing else is
 * read. The paths are borrowed. NULL on failure.
 */
struct unbundler *unbundler_new(const char *const *paths, size_t count, uint64_t max_input_bytes,
                                struct error *error);

/* Rewrites a profile that has KEEP_SOURCE in place. Call it before rename_anonymous. */
void unbundler_apply(struct unbundler *unbundler, struct profile *profile,
                     struct warnings *warnings);

/* The text that a map holds for a file that unbundler_apply gave to a frame. */
bool unbundler_find_source(const struct unbundler *unbundler, struct text file,
                           struct text *content);

/* After the last profile: tells of each path that had no map for any script. */
void unbundler_warn_unused(const struct unbundler *unbundler, struct warnings *warnings);

/* Accepts NULL. */
void unbundler_free(struct unbundler *unbundler);

#endif

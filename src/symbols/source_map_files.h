/* The source maps in the files and folders that the user gave. No other file is ever opened. */
#ifndef PROF_SOURCE_MAP_FILES_H
#define PROF_SOURCE_MAP_FILES_H

#include "base/buffer.h"
#include "symbols/source_map.h"

/* A map, or a script that may have one inside. */
struct map_file {
    const char *path;
    struct text script; /* the path of the code that it is for, going by the file's own name */
    size_t argument;    /* which of the user's paths it is, or lies in */
    bool is_read, has_map;
    struct source_map map;
};

/* Starts as all zeros, but for `max_bytes`. */
struct map_files {
    uint64_t max_bytes; /* of one file */
    ARRAY(struct map_file) list;
    struct arena paths;
};

/* Reads a file at once. A folder is only listed, since most of its files will not be needed. */
int map_files_add(struct map_files *files, const char *path, size_t argument, struct error *error);

/* Reads one of a folder's files, if that is still to do. A script without a map is no fault. */
int map_files_read(struct map_files *files, struct map_file *file, struct error *error);

void map_files_release(struct map_files *files);

/* Sets `out` to a script's URL or path as a file would be named: no query, and no %20. */
void map_script_path(struct buffer *out, struct text url);

/* Sets `out` to where a map's source is, if the map lies beside the script at `url`. */
void map_source_path(struct buffer *out, struct text url, struct text source);

#endif

/* The lines that du prints, and how they are told from other tables. */
#ifndef PROF_DU_LINES_H
#define PROF_DU_LINES_H

#include "formats/format.h"

/* Enough for a line with the longest path. */
#define DU_HEAD_BYTES 8192

struct du_line {
    int64_t size;
    struct text date, path;
    bool has_suffix; /* the size is rounded, and in bytes */
    bool has_tab;    /* a copy from a terminal has spaces instead */
};

/* The path loses a slash at its end. */
bool du_parse_line(struct text text, struct du_line *line);

/* With its last slash, or empty. */
struct text du_folder_of(struct text path);

/* With -0, a NUL ends each line, and a path may hold line breaks. */
bool du_ends_lines_with_nul(struct text head);

enum bid du_bid(const struct probe *probe);

#endif

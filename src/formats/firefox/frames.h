/* From the frame and function tables to the profile's frames. */
#ifndef PROF_FIREFOX_FRAMES_H
#define PROF_FIREFOX_FRAMES_H

#include "formats/firefox/process.h"

struct firefox_place firefox_read_frame(struct reader *reader,
                                        const struct firefox_process *process,
                                        const struct firefox_tables *tables, size_t row);

#endif

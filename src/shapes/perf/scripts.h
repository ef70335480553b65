/* The places in scripts that runtimes write into the names of their perf maps. */
#ifndef PROF_PERF_SCRIPTS_H
#define PROF_PERF_SCRIPTS_H

#include "model/frame.h"

/*
 * Sets where the function is declared, if the symbol is V8's "JS:*render /srv/app.js:12:9" or
 * CPython's "py::render:/srv/app.py". The frame borrows from the symbol.
 */
void perf_locate_script(struct text symbol, struct frame_texts *frame);

#endif

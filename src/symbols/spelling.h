/* Spelling functions' names. Each function appends to `out`; do it once for each distinct name. */
#ifndef PROF_SYMBOL_H
#define PROF_SYMBOL_H

#include "base/buffer.h"

enum demangling {
    SYMBOL_PLAIN, /* it was not mangled, and is appended as it is */
    SYMBOL_DEMANGLED,
    SYMBOL_NEEDS_LIBIBERTY, /* likewise unchanged */
};

/* C++ and Rust, without parameters or Rust's hash. A suffix such as @plt stays. */
enum demangling symbol_demangle(struct buffer *out, struct text symbol);

/* Without the trailing argument list and its qualifiers. Other parentheses stay. */
struct text symbol_without_arguments(struct text name);

/* A script's function: its name, or "(anonymous file.js:12)" if it has none. Line 0 is unknown. */
void symbol_name_function(struct buffer *out, struct text name, struct text file, int64_t line);

/* "[libc.so.6]" for code without a symbol, and "[unknown]" if the module is not known either. */
void symbol_name_unknown(struct buffer *out, struct text module);

#endif

/*
 * The frames of PerfView and dotnet-trace, in their stack files and their exports alike:
 *
 *     Process64 shop (4100) Args: --port 80      the process of the thread below
 *     (Non-Activities)                           dropped
 *     Threads                                    dropped
 *     Thread (4101) CPU=12ms (Startup Thread)    a thread
 *     Shop!Shop.Cart.Add(class Shop.Item)        the frame Shop.Cart.Add, in the module Shop
 *     CPU_TIME                                   the metadata {"state":"CPU_TIME"}
 *
 * Read each distinct name once with perfview_label. Walk a stack from PERFVIEW_ROOT with
 * perfview_descend, and give the weight to perfview_cell of where it ends.
 */
#ifndef PROF_DOTNET_NAMES_H
#define PROF_DOTNET_NAMES_H

#include "reader/reader.h"
#include "shapes/blocking.h"

/* Set `reader`, and leave the rest zero. */
struct perfview_names {
    struct reader *reader;
    struct pool texts;
    ARRAY(struct perfview_label) labels; /* by the id of their text */
    struct blocking blocking;
    struct object metadata;
    struct buffer scratch;
    bool has_types; /* some stack ends in an allocated type, so weights are probably bytes */
};

/* How far a stack has come. */
struct perfview_place {
    uint32_t node;
    uint32_t process, thread, leaf; /* labels, or 0 */
    bool is_broken, is_large;
};

#define PERFVIEW_ROOT ((struct perfview_place){ROOT_NODE, 0, 0, 0, false, false})

/* Whether a name is "Thread (4101)" or "Process64 shop (4100) ...", which give an export away. */
bool perfview_is_root_name(struct text name);

/* `module` is empty, except that the Chromium export gives it apart from the name. */
uint32_t perfview_label(struct perfview_names *names, struct text module, struct text name);

struct perfview_place perfview_descend(struct perfview_names *names, struct perfview_place place,
                                       uint32_t label);

/* As reader_cell: each call counts the place's metadata as seen once. */
uint32_t perfview_cell(struct perfview_names *names, struct perfview_place place,
                       uint64_t position);

/* Whether the place's state, or else its stack, shows that the thread waited there. */
bool perfview_is_waiting(struct perfview_names *names, struct perfview_place place);

void perfview_names_release(struct perfview_names *names);

/* What PerfView calls a module: its file's name without .dll or .exe. */
struct text dotnet_module_name(struct text path);

/*
 * If the symbol is as the runtime writes them for Linux perf, such as
 * "void [Shop] Shop.Cart::Add(int32)[Tier1]", appends "Shop.Cart.Add" and finds the module.
 */
bool dotnet_spell_perf_symbol(struct buffer *out, struct text symbol, struct text *module);

#endif

#include "cli/options.h"

#define AT(member) offsetof(struct options, member)

/* clang-format off */
const struct option_row option_rows[] = {
    {GROUP_FORMAT, 't', "to", OPTION_TEXT, AT(to), "FORMAT", "write this format"},

    {GROUP_DIFF, 0, "vs", OPTION_DIVIDER, AT(old_count), NULL, "stands between the old runs and the new"},
    {GROUP_DIFF, 'n', "normalize", OPTION_FLAG, AT(normalize), NULL, "scale OLD to NEW's total"},
    {GROUP_DIFF, 's', "strip-hex", OPTION_FLAG, AT(strip_hex), NULL, "mask addresses in names"},
    {GROUP_DIFF, 0, "fail-over", OPTION_REAL, AT(fail_over), "PCT", "exit 1 on growth above PCT% of OLD's total"},

    {GROUP_FUNCTIONS, 'f', "function", OPTION_LIST, AT(functions), "RE", "add the callers and callees of each match"},
    {GROUP_REPORT, 0, "sort", OPTION_TEXT, AT(sort), "self|total|calls|name", "order the rows by this"},
    {GROUP_REPORT, 'l', "limit", OPTION_WHOLE, AT(limit), "N", "show N rows; 0 shows all"},

    {GROUP_TREE, 0, "min", OPTION_REAL, AT(least_share), "PCT", "tree: leave out what is under PCT% (1)"},
    {GROUP_TREE, 0, "depth", OPTION_WHOLE, AT(depth), "N", "tree: show N levels; 0 shows all"},

    {GROUP_LISTING, 'C', "context", OPTION_WHOLE, AT(context), "N", "show N lines around those that ran (2)"},
    {GROUP_SOURCE, 0, "source-path", OPTION_LIST, AT(source_paths), "DIR", "also look for source files below DIR"},

    {GROUP_FILES, 0, "files-from", OPTION_LIST, AT(files_from), "FILE", "also read the files listed in FILE"},
    {GROUP_FILES, 0, "keep-going", OPTION_FLAG, AT(keep_going), NULL, "skip files that cannot be read, and name them"},

    {GROUP_GENERAL, 'o', "output", OPTION_TEXT, AT(output), "FILE", "write to FILE, replacing it only on success"},
    {GROUP_GENERAL, 'q', "quiet", OPTION_FLAG, AT(quiet), NULL, "no warnings and no progress"},
    {GROUP_GENERAL, 0, "strict", OPTION_FLAG, AT(strict), NULL, "exit 2 if any data would be lost"},
    {GROUP_GENERAL, 'h', "help", OPTION_FLAG, AT(help), NULL, "show this help"},

    {GROUP_META, 0, "meta", OPTION_FLAG, AT(meta), NULL, "keep units and metadata in folded output"},
    {GROUP_META, 0, "no-meta", OPTION_FLAG, AT(no_meta), NULL, "drop all metadata, for sharing"},
    {GROUP_META, 0, "meta-limit", OPTION_WHOLE, AT(meta_limit), "N", "keep a block's N heaviest entries (32)"},

    {GROUP_PICTURE, 0, "title", OPTION_TEXT, AT(render.title), "TEXT", "the heading"},
    {GROUP_PICTURE, 0, "subtitle", OPTION_TEXT, AT(render.subtitle), "TEXT", "a second heading"},
    {GROUP_PICTURE, 0, "view", OPTION_TEXT, AT(render.view), "flame|left-heavy|time-order|sandwich|heat-map", "the view that opens first"},
    {GROUP_PICTURE, 0, "static", OPTION_FLAG, AT(render.is_static), NULL, "only the picture: no data, no script"},
    {GROUP_PICTURE, 0, "source", OPTION_FLAG, AT(render.with_source), NULL, "store the hot lines of source in the file"},
    {GROUP_PICTURE, 0, "source-url", OPTION_TEXT, AT(render.source_url), "TEMPLATE", "link lines to this, with {file} and {line}"},
    {GROUP_PICTURE, 0, "inverted", OPTION_FLAG, AT(render.inverted), NULL, "an icicle graph, with the root on top"},
    {GROUP_PICTURE, 0, "flamechart", OPTION_FLAG, AT(render.flame_chart), NULL, "samples in their order, not merged"},
    {GROUP_PICTURE, 0, "width", OPTION_POSITIVE, AT(render.width), "PIXELS", "of the picture (1200)"},
    {GROUP_PICTURE, 0, "height", OPTION_POSITIVE, AT(render.frame_height), "PIXELS", "of each frame (18)"},
    {GROUP_PICTURE, 0, "minwidth", OPTION_TEXT, AT(render.min_width), "N[%]", "leave narrower frames out of the picture (1)"},
    {GROUP_PICTURE, 0, "fonttype", OPTION_TEXT, AT(render.font_family), "FONT", "the font family"},
    {GROUP_PICTURE, 0, "fontsize", OPTION_REAL, AT(render.font_size), "PIXELS", "the font's size (12)"},
    {GROUP_PICTURE, 0, "fontwidth", OPTION_REAL, AT(render.font_width), "RATIO", "a letter's width to that size (0.59)"},
    {GROUP_PICTURE, 0, "countname", OPTION_TEXT, AT(render.count_name), "TEXT", "what the weights count"},
    {GROUP_PICTURE, 0, "nametype", OPTION_TEXT, AT(render.name_type), "TEXT", "what the names are"},
    {GROUP_PICTURE, 0, "colors", OPTION_TEXT, AT(render.colors), "kind|hot|mem|io|wakeup|chain|java|js|perl|red|green|blue|aqua|yellow|purple|orange", "the palette (kind)"},
    {GROUP_PICTURE, 0, "color", OPTION_TEXT, AT(render.colors), "kind|hot|mem|io|wakeup|chain|java|js|perl|red|green|blue|aqua|yellow|purple|orange", NULL},
    {GROUP_PICTURE, 0, "bgcolors", OPTION_TEXT, AT(render.background), "COLOR", "yellow, blue, green, grey or #rrggbb"},
    {GROUP_PICTURE, 0, "bgcolor", OPTION_TEXT, AT(render.background), "COLOR", NULL},
    {GROUP_PICTURE, 0, "hash", OPTION_FLAG, AT(render.hash), NULL, "like names get like colours"},
    {GROUP_PICTURE, 0, "random", OPTION_FLAG, AT(render.random), NULL, "random colours, from a fixed seed"},
    {GROUP_PICTURE, 0, "cp", OPTION_FLAG, AT(render.consistent_palette), NULL, "keep colours in ./palette.map"},
    {GROUP_PICTURE, 0, "negate", OPTION_FLAG, AT(render.negate), NULL, "swap a diff's colours"},
    {GROUP_PICTURE, 0, "total", OPTION_REAL, AT(render.total), "N", "the weight of the full width"},
    {GROUP_PICTURE, 0, "factor", OPTION_REAL, AT(render.factor), "N", "multiply the weights shown by N"},
    {GROUP_PICTURE, 0, "nameattr", OPTION_TEXT, AT(render.attributes_path), "FILE", "links and attributes, by function"},
    {GROUP_PICTURE, 0, "notes", OPTION_TEXT, AT(render.notes), "TEXT", "a comment in the file"},
    {GROUP_PICTURE, 0, "encoding", OPTION_TEXT, AT(render.encoding), "NAME", "the encoding that the file declares"},

    {GROUP_READING, 0, "from", OPTION_TEXT, AT(read.format), "FORMAT", "read this format, whatever the content"},
    {GROUP_READING, 'm', "metric", OPTION_TEXT, AT(read.metric), "NAME", "weigh by this metric; `prof info` lists them"},
    {GROUP_READING, 0, "unit", OPTION_TEXT, AT(read.unit), "UNIT", "of PerfView's or du's numbers: ms, bytes, KiB"},
    {GROUP_READING, 0, "source-map", OPTION_LIST, AT(reshape.source_maps), "PATH", "give bundled JavaScript its original names"},
    {GROUP_READING, 0, "no-demangle", OPTION_FLAG, AT(read.no_demangle), NULL, "leave C++ and Rust symbols mangled"},
    {GROUP_READING, 'j', "jobs", OPTION_POSITIVE, AT(read.jobs), "N", "use up to N threads (one a processor)"},
    {GROUP_READING, 0, "max-input", OPTION_BYTES, AT(read.max_input_bytes), "SIZE", "the most input to hold in memory (4G)"},

    {GROUP_RESHAPE, 0, "thread", OPTION_LIST, AT(reshape.threads), "RE", "keep matching threads"},
    {GROUP_RESHAPE, 0, "time", OPTION_TEXT, AT(reshape.time), "FROM..TO", "keep this time from the start: 1.5s..2s"},
    {GROUP_RESHAPE, 0, "label", OPTION_LIST, AT(reshape.labels), "KEY=VALUE", "keep samples with this label; KEY!=VALUE drops them"},
    {GROUP_RESHAPE, 0, "focus", OPTION_LIST, AT(reshape.focus), "RE", "keep stacks through a match"},
    {GROUP_RESHAPE, 0, "ignore", OPTION_LIST, AT(reshape.ignore), "RE", "drop stacks through a match"},
    {GROUP_RESHAPE, 0, "hide", OPTION_LIST, AT(reshape.hide), "RE", "drop matching frames, keep their weight"},
    {GROUP_RESHAPE, 0, "root", OPTION_LIST, AT(reshape.root), "RE", "start stacks at the first match"},
    {GROUP_RESHAPE, 0, "rename", OPTION_LIST, AT(reshape.rename), "RE=TEXT", "replace each match in a name"},
    {GROUP_RESHAPE, 0, "short-names", OPTION_FLAG, AT(reshape.short_names), NULL, "drop template arguments and packages"},
    {GROUP_RESHAPE, 0, "fold-recursion", OPTION_FLAG, AT(reshape.fold_recursion), NULL, "show a recursive function once"},
    {GROUP_RESHAPE, 0, "reverse", OPTION_FLAG, AT(reshape.reverse), NULL, "leaves first, callers above them"},
    {GROUP_RESHAPE, 0, "by", OPTION_TEXT, AT(reshape.by), "function|line|file|module|label:KEY", "what a frame is"},
    {GROUP_RESHAPE, 0, "group-by", OPTION_LIST, AT(reshape.group_by), "WHAT", "add a root: thread, process, input, label:KEY"},

    {GROUP_PERF, 0, "pid", OPTION_FLAG, AT(read.perf.pid), NULL, "add the process id to the command name"},
    {GROUP_PERF, 0, "tid", OPTION_FLAG, AT(read.perf.tid), NULL, "add the process and thread ids"},
    {GROUP_PERF, 0, "no-comm", OPTION_FLAG, AT(read.perf.no_comm), NULL, "no root frame for the command name"},
    {GROUP_PERF, 0, "kernel", OPTION_FLAG, AT(read.perf.mark_kernel), NULL, "mark kernel functions with _[k]"},
    {GROUP_PERF, 0, "jit", OPTION_FLAG, AT(read.perf.mark_jit), NULL, "mark JIT functions with _[j]"},
    {GROUP_PERF, 0, "all", OPTION_FLAG, AT(read.perf.mark_all), NULL, "both --kernel and --jit"},
    {GROUP_PERF, 0, "addrs", OPTION_FLAG, AT(read.perf.addresses), NULL, "show the addresses of unknown symbols"},
    {GROUP_PERF, 0, "srcline", OPTION_FLAG, AT(read.perf.source_lines), NULL, "add source lines to names"},
    {GROUP_PERF, 0, "event-filter", OPTION_TEXT, AT(read.perf.event_filter), "EVENT", "keep only this event"},
    {GROUP_PERF, 0, "inline", OPTION_FLAG, AT(read.perf.with_inlined), NULL, "perf.data: always show inlined frames"},
    {GROUP_PERF, 0, "no-inline", OPTION_FLAG, AT(read.perf.without_inlined), NULL, "perf.data: never show them"},
    {GROUP_PERF, 0, "symfs", OPTION_TEXT, AT(read.symfs), "DIR", "look for binaries and symbols below DIR"},
    {0},
};
/* clang-format on */

const char *option_group_title(enum option_group group)
{
    switch (group) {
    case GROUP_META:
        return "Metadata";
    case GROUP_PICTURE:
        return "The SVG";
    case GROUP_READING:
        return "Reading";
    case GROUP_RESHAPE:
        return "Choosing and reshaping (RE is a POSIX extended expression)";
    case GROUP_PERF:
        return "Linux perf";
    default:
        return "Options";
    }
}

#include "load/unread.h"

/* Something that stands in a file's first bytes, from an offset up to `slack` bytes later. */
struct sign {
    struct text bytes;
    size_t offset, slack;
};

struct unread_format {
    struct sign signs[2];   /* all must be there */
    const char *members[2]; /* or, in a zip, all of these */
    const char *refusal;
};

#define BYTES(literal)                                                                             \
    {                                                                                              \
        "" literal, sizeof(literal) - 1                                                            \
    }
#define LZ4_FRAME "\x04\x22\x4d\x18"
#define MEMRAY_REFUSAL                                                                             \
    "this is memray's binary capture; `memray transform csv FILE` writes what prof reads"

/* The first row that fits is taken. */
static const struct unread_format unread_formats[] = {
    {{{BYTES("memray\0")}}, .refusal = MEMRAY_REFUSAL},
    /* memray compresses its captures unless told not to. LZ4 leaves the first bytes as they are. */
    {{{BYTES(LZ4_FRAME)}, {BYTES("memray\0"), 8, 32}}, .refusal = MEMRAY_REFUSAL},
    {{{BYTES("go 1.")}, {BYTES(" trace\0"), 6, 1}},
     .refusal = "this is Go's execution trace; `go tool trace -pprof=sched FILE >sched.pprof` "
                "writes what prof reads, as do -pprof=sync, syscall and net"},
    {{{BYTES("JAVA PROFILE 1.0")}, {BYTES(", created"), 16, 2}},
     .refusal = "this is the text of Java's HPROF agent; `stackcollapse-hprof FILE | prof svg` "
                "draws its CPU samples (that script is in the Python package hprof2flamegraph)"},
    {{{BYTES("JAVA PROFILE 1.0")}},
     .refusal =
         "this is a Java heap dump (HPROF), which holds objects and not the stacks that made "
         "them; `jcmd PID JFR.start settings=profile duration=30s filename=FILE.jfr` records "
         "those, for --metric alloc"},
    {{{BYTES("BeginHeader")}, {BYTES("TimeStamp,"), 12, 200}},
     .refusal = "this is xperf's CSV; give prof the .etl file itself, or for native names run "
                "`node etlfold.js FILE PROGRAM.exe` (from ETWFlamegraph) and give it FILE.fold"},
    {{{BYTES("<!DOCTYPE html>")}, {BYTES("var pyinstrumentHTMLRenderer"), 15, 400}},
     .refusal = "this is pyinstrument's page; `pyinstrument -r session -o FILE.pyisession app.py` "
                "records what prof reads"},
    {.members = {"Callstacks.txt", "Symbols.txt"},
     .refusal = "this is a capture of Very Sleepy; open it there, and give prof what File > Export "
                "as Callgrind writes"},
    {{{BYTES("BZh")}, {BYTES("1AY&SY"), 4}},
     .refusal = "this is compressed with bzip2; `bzcat FILE | prof svg` reads it"},
    {{{BYTES("\xfd"
             "7zXZ\0")}},
     .refusal = "this is compressed with xz; `xzcat FILE | prof svg` reads it"},
    {{{BYTES(LZ4_FRAME)}},
     .refusal = "this is compressed with LZ4; `lz4cat FILE | prof svg` reads it"},
    /* The NUL ends the field before the magic, so no text has this. The 0 starts the mode. */
    {{{BYTES("\0ustar"), 256}, {BYTES("0"), 100}},
     .refusal = "this is a tar archive; `tar -xf FILE` takes out the profiles in it"},
};

static bool has_sign(struct text head, const struct sign *sign)
{
    for (size_t offset = sign->offset; offset <= sign->offset + sign->slack; offset++)
        if (text_equal(text_head(text_after(head, offset), sign->bytes.size), sign->bytes))
            return true;
    return false;
}

const char *unread_stream(struct text head)
{
    for (size_t i = 0; i < COUNT_OF(unread_formats); i++) {
        const struct sign *signs = unread_formats[i].signs;
        if (signs[0].bytes.size && has_sign(head, &signs[0]) && has_sign(head, &signs[1]))
            return unread_formats[i].refusal;
    }
    return NULL;
}

const char *unread_archive(const struct archive *archive)
{
    for (size_t i = 0; i < COUNT_OF(unread_formats); i++) {
        const char *const *members = unread_formats[i].members;
        if (members[0] && archive_find(archive, members[0]) != NOT_FOUND &&
            archive_find(archive, members[1]) != NOT_FOUND)
            return unread_formats[i].refusal;
    }
    return NULL;
}

/*
 * speedscope's own JSON, which py-spy, rbspy, pyinstrument, dotnet-trace and PerfView also write.
 * https://www.speedscope.app/file-format-schema.json
 *
 *     {"shared": {"frames": [{"name": "main", "file": "a.py", "line": 3}, {"name": "parse"}]},
 *      "profiles": [
 *       {"type": "sampled", "unit": "seconds", "samples": [[0], [0, 1]], "weights": [0.1, 0.2]},
 *       {"type": "evented", "unit": "milliseconds",
 *        "events": [{"type": "O", "frame": 0, "at": 0}, {"type": "C", "frame": 0, "at": 9.5}]}]}
 *
 * The frames may follow the profiles that use them, and a unit may follow its numbers. Each profile
 * has a unit of its own. PerfView closes the frames of one instant in any order, has written
 * numbers as strings, and puts threads and states among the frames.
 */
#include "formats/speedscope/speedscope.h"

static const char *const marks[] = {
    "shared/frames",        "activeProfileIndex",     "profiles/[]/events",  "profiles/[]/samples",
    "profiles/[]/endValue", "profiles/[]/startValue", "profiles/[]/weights", NULL,
};

const struct format speedscope_format = {
    .name = "speedscope",
    .summary = "speedscope JSON, also from py-spy, dotnet-trace and PerfView",
    .json_marks = marks,
    .read = speedscope_read,
    .write = speedscope_write,
    .keep = KEEP_ALL & ~KEEP_ADDRESSES,
};

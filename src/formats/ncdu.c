/*
 * What `ncdu -o` exports, and gdu too: https://dev.yorhel.nl/ncdu/jsonfmt
 *
 *     [1, 2, {"progname": "ncdu", "timestamp": 1700000000},
 *      [{"name": "/srv", "asize": 4096, "dsize": 4096, "dev": 2049},
 *       {"name": "a.log", "asize": 812, "dsize": 4096, "mtime": 1690000000},
 *       [{"name": "old", "asize": 4096, "dsize": 4096}]]]
 *
 * A folder is a list that starts with its own object, and sizes leave out what is inside. Zeros
 * are left out, as is a device that is the parent's. Every name of a hard link has the full size.
 * Names are bytes, and need not be UTF-8.
 */
#include "base/map.h"
#include "base/number.h"
#include "formats/format.h"
#include "parse/date.h"
#include "parse/json_stream.h"
#include "reader/held.h"

#define NEWEST_MINOR_VERSION 2
#define BINARY_EXPORT_MAGIC "\xbfncduEX1"

struct folder {
    uint32_t node;
    uint64_t device;
    bool is_named; /* its own object has come; until then the rest is its parent's */
};

struct ncdu {
    struct reader *reader;
    ARRAY(struct folder) open; /* the first stands for the list around the whole export */
    struct json_document object;
    size_t version_parts; /* that have been read: the major number, then the minor */
    struct map hard_links;
    uint32_t disk, size, entries; /* metrics */
    uint64_t position;
    struct object metadata;
};

static struct date_string format_date(const struct json *seconds)
{
    return seconds ? date_format(json_integer(seconds, 0)) : (struct date_string){""};
}

/* As ls shows it. */
static void add_mode(struct object *metadata, uint64_t mode)
{
    char letters[] = "?rwxrwxrwx";
    letters[0] = "?pc?d?b?-?l?s???"[mode >> 12 & 15];
    for (unsigned i = 0; i < 9; i++)
        if (!(mode & (0400U >> i)))
            letters[1 + i] = '-';
    for (unsigned i = 0; i < 3; i++)
        if (mode & (04000U >> i))
            letters[3 + 3 * i] = (letters[3 + 3 * i] == 'x' ? "sst" : "SST")[i];
    object_add_text(metadata, "mode", text_of(letters));
}

static struct text build_metadata(struct object *metadata, const struct json *entry,
                                  bool is_counted)
{
    static const char *const kept[] = {"uid", "gid", "nlink", "excluded", "read_error"};
    struct date_string modified = format_date(json_get(entry, "mtime"));
    object_add_text(metadata, "modified", text_of(modified.at));
    if (json_get(entry, "mode"))
        add_mode(metadata, (uint64_t)json_integer(json_get(entry, "mode"), 0));
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (json_get(entry, kept[i]))
            json_format(object_key(metadata, text_of(kept[i])), json_get(entry, kept[i]));
    if (is_counted)
        object_add_text(metadata, "hard link", TEXT("counted under another name"));
    return object_finish(metadata);
}

/* The number of a device or an inode, which may need all 64 bits. */
static bool read_id(const struct json *value, uint64_t *id)
{
    *id = (uint64_t)json_integer(value, -1);
    return *id != UINT64_MAX || number_parse_unsigned(json_text(value), id);
}

static bool is_counted_link(struct ncdu *ncdu, const struct json *entry, uint64_t device)
{
    uint64_t inode;
    if (!json_is_true(json_get(entry, "hlnkc")) && json_integer(json_get(entry, "nlink"), 1) < 2)
        return false;
    if (!read_id(json_get(entry, "ino"), &inode))
        return false;
    uint32_t *seen = map_at(&ncdu->hard_links, hash_number(device) ^ inode);
    bool is_counted = *seen != NO_ID;
    *seen = 0;
    return is_counted;
}

/* The root is named by its whole path, which becomes a fact. */
static struct text shorten_root(struct profile *profile, struct text path)
{
    profile_add_fact(profile, TEXT("path"), path);
    while (path.size > 1 && text_last(path) == '/')
        path.size--;
    return text_basename(path).size ? text_basename(path) : path;
}

static int read_entry(struct ncdu *ncdu, const struct json *entry)
{
    struct reader *reader = ncdu->reader;
    struct profile *profile = reader->profile;
    struct folder *folder = &ARRAY_LAST(ncdu->open);
    struct text name = json_text(json_get(entry, "name"));
    int64_t disk = json_integer(json_get(entry, "dsize"), 0);
    int64_t size = json_integer(json_get(entry, "asize"), 0);
    if (!name.size || disk < 0 || size < 0)
        return reader_fail(reader, "an entry has no name, or a negative size");
    if (folder->node == ROOT_NODE)
        name = shorten_root(profile, name);
    uint32_t node = profile_child(profile, folder->node, profile_named_frame(profile, name));
    uint64_t device;
    if (!read_id(json_get(entry, "dev"), &device))
        device = folder->device;
    bool is_counted = folder->is_named && is_counted_link(ncdu, entry, device);
    if (!folder->is_named)
        *folder = (struct folder){node, device, true};
    if (json_is_true(json_get(entry, "read_error")))
        reader_warn(reader, "ncdu could not read all of '%.*s'", TEXT_ARGS(name));

    struct text metadata = reader_wants_metadata(reader)
                               ? build_metadata(&ncdu->metadata, entry, is_counted)
                               : TEXT("");
    uint32_t cell = reader_cell(reader, node, NO_THREAD, metadata, ++ncdu->position);
    profile_add(profile, cell, ncdu->entries, 1, NO_TIME);
    if (!is_counted && !json_get(entry, "excluded")) {
        profile_add(profile, cell, ncdu->disk, disk, NO_TIME);
        profile_add(profile, cell, ncdu->size, size, NO_TIME);
    }
    return 0;
}

static void read_header(struct profile *profile, const struct json *header)
{
    struct date_string date = format_date(json_get(header, "timestamp"));
    profile_add_fact(profile, TEXT("program"), json_text(json_get(header, "progname")));
    profile_add_fact(profile, TEXT("version"), json_text(json_get(header, "progver")));
    profile_add_fact(profile, TEXT("date"), text_of(date.at));
}

static int add_to_object(struct ncdu *ncdu, const struct json *token)
{
    if (!json_document_add(&ncdu->object, token))
        return held_check(ncdu->reader, HELD_BYTES(ncdu->object.values), "values of an entry");
    int status = 0;
    if (ncdu->open.count > 1)
        status = read_entry(ncdu, ncdu->object.values.at);
    else
        read_header(ncdu->reader->profile, ncdu->object.values.at);
    json_document_clear(&ncdu->object);
    return status;
}

static int take_token(void *state, const struct json *token)
{
    struct ncdu *ncdu = state;
    if (ncdu->object.values.count || token->type == JSON_OBJECT)
        return add_to_object(ncdu, token);
    if (token->type == JSON_END) {
        ncdu->open.count--;
    } else if (token->type == JSON_ARRAY) {
        struct folder inner = ncdu->open.count ? ARRAY_LAST(ncdu->open) : (struct folder){0};
        if (ncdu->open.count > 1 && !inner.is_named)
            return reader_fail(ncdu->reader, "a folder does not start with its own entry");
        inner.is_named = false;
        ARRAY_PUSH(ncdu->open, inner);
    } else if (ncdu->open.count > 1) {
        reader_lose(ncdu->reader, "skipped a value that is neither a file nor a folder");
    } else if (!ncdu->version_parts && json_integer(token, 0) != 1) {
        return reader_fail(ncdu->reader, "this export has version '%.*s'; prof reads version 1",
                           TEXT_ARGS(token->text));
    } else if (++ncdu->version_parts == 2) {
        reader_check_version(ncdu->reader, "ncdu's format 1", json_integer(token, 0),
                             NEWEST_MINOR_VERSION);
    }
    return 0;
}

static int read_ncdu(struct reader *reader)
{
    static const struct json_route route = {"", .token = take_token};
    if (text_starts(input_peek(reader->input, sizeof BINARY_EXPORT_MAGIC), BINARY_EXPORT_MAGIC))
        return reader_fail(reader, "this is ncdu's binary export; make JSON of it with "
                                   "`ncdu -f FILE -o FILE.json`");
    struct profile *profile = reader->profile;
    struct ncdu ncdu = {.reader = reader};
    ncdu.disk = profile_metric(profile, TEXT("disk"), UNIT_BYTES);
    ncdu.size = profile_metric(profile, TEXT("size"), UNIT_BYTES);
    ncdu.entries = profile_metric(profile, TEXT("entries"), UNIT_COUNT);
    profile->is_order_lost = true;
    enum json_result result = json_read(reader->input, &route, 1, &ncdu, JSON_MAY_END_EARLY);
    int status = result == JSON_FAILED ? -1 : 0;
    if (result == JSON_CUT_SHORT && !ncdu.position)
        status = reader_fail(reader, "the export is cut short before its first entry ends");
    else if (result == JSON_CUT_SHORT)
        reader_lose(reader, "the export is cut short; the entries before that are read");
    profile->metric = profile->metrics.at[ncdu.disk].magnitude ? ncdu.disk : ncdu.size;
    ARRAY_RELEASE(ncdu.open);
    json_document_release(&ncdu.object);
    map_release(&ncdu.hard_links);
    object_release(&ncdu.metadata);
    return status;
}

static enum bid bid_binary_export(const struct probe *probe)
{
    return text_starts(probe->head, BINARY_EXPORT_MAGIC) ? BID_CERTAIN : BID_NONE;
}

const struct format ncdu_format = {
    .name = "ncdu",
    .summary = "disk usage, as ncdu -o exports it",
    .bid = bid_binary_export,
    .json_marks = (const char *const[]){"[]/progname", "[]/[]/asize", "[]/[]/dsize", NULL},
    .read = read_ncdu,
};

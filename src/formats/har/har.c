/*
 * HTTP Archives, as browsers, Playwright and proxies save them:
 * http://www.softwareishard.com/blog/har-12-spec/
 *
 *     {"log": {"entries": [{"startedDateTime": "2025-03-01T10:00:00.250Z", "time": 41.5,
 *         "request": {"method": "GET", "url": "https://shop.example/api/cart?page=2"},
 *         "response": {"status": 200, "content": {"size": 812}}, "timings": {"wait": 38.1}}]}}
 *
 * A request's stack is its host and the segments of its path. Times are milliseconds, -1 is
 * unknown, and `ssl` is a part of `connect`. The file is full of secrets, so metadata takes only
 * the members that are named here: no header, cookie or body, and URLs only once they are redacted.
 */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "formats/har/url.h"
#include "parse/date.h"
#include "parse/json_stream.h"
#include "reader/held.h"
#include "shapes/lanes.h"

enum measure {
    TIME,
    CALLS,
    ERRORS,
    TRANSFERRED,
    SIZE,
    MEASURE_COUNT,
};

struct request {
    int64_t start_ns; /* or NO_TIME */
    int64_t weights[MEASURE_COUNT];
    uint32_t node, metadata;
};

struct har {
    struct reader *reader;
    ARRAY(struct request) requests; /* held, as lanes are dealt in the order of time */
    struct object metadata, timings;
    struct buffer scratch;
};

static const char *const phases[] = {"blocked", "dns", "connect", "ssl", "send", "wait", "receive"};

/* In nanoseconds, or -1. */
static int64_t read_milliseconds(const struct json *value)
{
    int64_t nanoseconds;
    return json_decimal(value, MILLISECOND_DECIMALS, &nanoseconds) && nanoseconds >= 0 ? nanoseconds
                                                                                       : -1;
}

static int64_t find_duration(const struct json *entry)
{
    int64_t sum_ns = read_milliseconds(json_get(entry, "time"));
    if (sum_ns >= 0)
        return sum_ns;
    sum_ns = 0;
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        int64_t phase_ns = read_milliseconds(json_get(json_get(entry, "timings"), phases[i]));
        if (phase_ns > 0 && strcmp(phases[i], "ssl") != 0)
            sum_ns = number_add_clamped(sum_ns, phase_ns);
    }
    return sum_ns;
}

static int64_t read_size(const struct json *object, const char *key)
{
    int64_t size = json_integer(json_get(object, key), 0);
    return MAX(size, 0);
}

/* Chrome knows only the whole for HTTP/2, and gives it in a member of its own. */
static int64_t find_transferred(const struct json *response)
{
    int64_t whole = read_size(response, "_transferSize");
    return whole ? whole
                 : number_add_clamped(read_size(response, "headersSize"),
                                      read_size(response, "bodySize"));
}

static struct text find_failure(const struct json *response)
{
    struct text chrome = json_text(json_get(response, "_error"));
    return chrome.size ? chrome : json_text(json_get(response, "_failureText"));
}

static uint32_t find_node(struct har *har, const struct url *url)
{
    struct profile *profile = har->reader->profile;
    struct text host = url->host.size ? url->host : url->scheme;
    uint32_t module = profile_string(profile, host.size ? host : TEXT("(no host)"));
    uint32_t node = profile_child(profile, ROOT_NODE, profile_plain_frame(profile, module, module));
    for (struct text rest = url->path; rest.size;) {
        har->scratch.size = 0;
        url_add_segment(&har->scratch, text_take_until(&rest, '/'));
        uint32_t name = profile_string(profile, buffer_text(&har->scratch));
        if (name)
            node = profile_child(profile, node, profile_plain_frame(profile, name, module));
    }
    return node;
}

static struct text redact(struct har *har, const struct json *address)
{
    struct url url = url_split(json_text(address));
    har->scratch.size = 0;
    url_add_redacted(&har->scratch, &url);
    return buffer_text(&har->scratch);
}

static struct text format_amount(struct har *har, enum unit unit, int64_t amount)
{
    har->scratch.size = 0;
    if (amount > 0)
        unit_format(&har->scratch, unit, amount, 0);
    return buffer_text(&har->scratch);
}

static void add_timings(struct har *har, const struct json *timings)
{
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        int64_t phase_ns = read_milliseconds(json_get(timings, phases[i]));
        object_add_text(&har->timings, phases[i], format_amount(har, UNIT_NANOSECONDS, phase_ns));
    }
    struct text object = object_finish(&har->timings);
    if (object.size)
        buffer_add(object_key(&har->metadata, TEXT("timings")), object);
}

static struct text build_metadata(struct har *har, const struct json *entry, const int64_t *weights)
{
    const struct json *request = json_get(entry, "request");
    const struct json *response = json_get(entry, "response");
    struct text type = json_text(json_get(json_get(response, "content"), "mimeType"));
    struct object *metadata = &har->metadata;
    object_add_text(metadata, "method", json_text(json_get(request, "method")));
    object_add_text(metadata, "url", redact(har, json_get(request, "url")));
    object_add_integer(metadata, "status", json_integer(json_get(response, "status"), 0));
    object_add_text(metadata, "failure", find_failure(response));
    object_add_text(metadata, "redirect", redact(har, json_get(response, "redirectURL")));
    object_add_text(metadata, "type", text_take_until(&type, ';'));
    object_add_text(metadata, "protocol", json_text(json_get(response, "httpVersion")));
    object_add_text(metadata, "server", json_text(json_get(entry, "serverIPAddress")));
    object_add_text(metadata, "cache", json_text(json_get(entry, "_fromCache")));
    object_add_text(metadata, "page", json_text(json_get(entry, "pageref")));
    object_add_text(metadata, "started", json_text(json_get(entry, "startedDateTime")));
    if (read_size(request, "bodySize"))
        object_add_integer(metadata, "sent", read_size(request, "bodySize"));
    object_add_integer(metadata, "transferred", weights[TRANSFERRED]);
    object_add_integer(metadata, "size", weights[SIZE]);
    add_timings(har, json_get(entry, "timings"));
    return object_finish(metadata);
}

static int take_entry(void *state, const struct json *entry)
{
    struct har *har = state;
    const struct json *address = json_get(json_get(entry, "request"), "url");
    if (!json_is(address, JSON_STRING)) {
        reader_lose(har->reader, "skipped an entry without a URL");
        return 0;
    }
    const struct json *response = json_get(entry, "response");
    struct url url = url_split(address->text);
    struct request request = {.weights = {
                                  [TIME] = find_duration(entry),
                                  [CALLS] = 1,
                                  [ERRORS] = json_integer(json_get(response, "status"), 0) >= 400 ||
                                             find_failure(response).size,
                                  [TRANSFERRED] = find_transferred(response),
                                  [SIZE] = read_size(json_get(response, "content"), "size"),
                              }};
    if (!date_parse(json_text(json_get(entry, "startedDateTime")), &request.start_ns))
        request.start_ns = NO_TIME;
    request.node = find_node(har, &url);
    if (reader_wants_metadata(har->reader))
        request.metadata =
            profile_string(har->reader->profile, build_metadata(har, entry, request.weights));
    ARRAY_PUSH(har->requests, request);
    return held_check(har->reader, HELD_BYTES(har->requests), "requests");
}

static int take_program(void *state, const struct json *program)
{
    struct har *har = state;
    buffer_set(&har->scratch, json_text(json_get(program, "name")));
    buffer_add_byte(&har->scratch, ' ');
    buffer_add(&har->scratch, json_text(json_get(program, "version")));
    profile_add_fact(har->reader->profile, program->key, text_trim(buffer_text(&har->scratch)));
    return 0;
}

/* "1.2". Only a new major version may change what members mean. */
static int take_version(void *state, const struct json *version)
{
    int64_t major;
    if (number_parse_integer(text_head(version->text, text_span(version->text, is_digit)), &major))
        reader_check_version(((struct har *)state)->reader, "HAR", major, 1);
    return 0;
}

/* A page's title is often its URL. */
static int take_page(void *state, const struct json *page)
{
    struct har *har = state;
    struct profile *profile = har->reader->profile;
    const struct json *title = json_get(page, "title");
    bool is_url = text_contains(json_text(title), "/") || text_contains(json_text(title), "=");
    profile_add_fact(profile, TEXT("page"), is_url ? redact(har, title) : json_text(title));
    int64_t load_ns = read_milliseconds(json_get(json_get(page, "pageTimings"), "onLoad"));
    profile_add_fact(profile, TEXT("page load"), format_amount(har, UNIT_NANOSECONDS, load_ns));
    return 0;
}

static void add_requests(struct har *har)
{
    static const struct {
        const char *name;
        enum unit unit;
    } measures[MEASURE_COUNT] = {
        {"time", UNIT_NANOSECONDS},  {"calls", UNIT_COUNT}, {"errors", UNIT_COUNT},
        {"transferred", UNIT_BYTES}, {"size", UNIT_BYTES},
    };
    struct profile *profile = har->reader->profile;
    uint32_t metrics[MEASURE_COUNT];
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        metrics[i] = i == CALLS
                         ? profile_calls_metric(profile)
                         : profile_metric(profile, text_of(measures[i].name), measures[i].unit);

    struct stay *stays = memory_new(har->requests.count, sizeof *stays);
    for (size_t i = 0; i < har->requests.count; i++) {
        const struct request *request = &har->requests.at[i];
        stays[i].start_ns = request->start_ns;
        stays[i].end_ns = request->start_ns == NO_TIME
                              ? NO_TIME
                              : number_add_clamped(request->start_ns, request->weights[TIME]);
    }
    lanes_assign_threads(profile, stays, har->requests.count);
    for (size_t i = 0; i < har->requests.count; i++) {
        const struct request *request = &har->requests.at[i];
        uint32_t cell =
            reader_cell(har->reader, request->node, lanes_thread(profile, stays[i].lane),
                        profile_text(profile, request->metadata), i + 1);
        for (size_t j = 0; j < MEASURE_COUNT; j++)
            profile_add(profile, cell, metrics[j], request->weights[j], request->start_ns);
        profile_add_slice(profile,
                          (struct slice){stays[i].start_ns, stays[i].end_ns, cell, metrics[TIME]});
    }
    free(stays);
}

static int read_har(struct reader *reader)
{
    static const struct json_route routes[] = {
        {"log/entries/[]", .take = take_entry}, {"log/pages/[]", .take = take_page},
        {"log/version", .take = take_version},  {"log/creator", .take = take_program},
        {"log/browser", .take = take_program},
    };
    struct har har = {.reader = reader};
    enum json_result result = json_read(reader->input, routes, COUNT_OF(routes), &har,
                                        JSON_MANY_VALUES | JSON_MAY_END_EARLY);
    int status = result == JSON_FAILED ? -1 : 0;
    if (result == JSON_CUT_SHORT && !har.requests.count)
        status = reader_fail(reader, "the JSON is cut short before its first entry ends");
    else if (result == JSON_CUT_SHORT)
        reader_lose(reader, "the JSON is cut short; the entries before that are read");
    if (status == 0)
        add_requests(&har);
    ARRAY_RELEASE(har.requests);
    object_release(&har.metadata);
    object_release(&har.timings);
    buffer_release(&har.scratch);
    return status;
}

const struct format har_format = {
    .name = "har",
    .summary = "a browser's network log, by host and path",
    .json_marks = (const char *const[]){"log/entries", "log/creator", "log/pages", NULL},
    .read = read_har,
};

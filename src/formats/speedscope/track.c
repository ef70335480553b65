#include "formats/speedscope/track.h"

#include "base/limits.h"
#include "base/number.h"
#include "reader/held.h"

void track_init(struct speedscope_track *track, struct reader *reader, struct profile *draft,
                uint32_t thread)
{
    *track = (struct speedscope_track){
        .reader = reader, .draft = draft, .thread = thread, .metric = NO_ID};
}

void track_release(struct speedscope_track *track)
{
    buffer_release(&track->start_value);
    buffer_release(&track->end_value);
    buffer_release(&track->held);
    ARRAY_RELEASE(track->runs);
    ARRAY_RELEASE(track->path);
    ARRAY_RELEASE(track->samples);
    buffer_release(&track->at);
    buffer_release(&track->now_text);
    ARRAY_RELEASE(track->events);
    map_release(&track->early_closes);
}

static void set_unit(struct speedscope_track *track, struct text name)
{
    static const char *const metrics[] = {[UNIT_NONE] = "weight",
                                          [UNIT_COUNT] = "count",
                                          [UNIT_NANOSECONDS] = "time",
                                          [UNIT_BYTES] = "bytes"};
    if (!unit_parse(name, &track->unit)) {
        reader_warn(track->reader, "the unit \"%.*s\" is unknown, so the weights have none",
                    TEXT_ARGS(name));
        track->unit = (struct scaled_unit){UNIT_NONE, 1};
    }
    if (track->unit.base == UNIT_NONE)
        unit_parse(track->assumed_unit, &track->unit);
    enum unit base = track->unit.base;
    track->metric = profile_metric(track->draft, text_of(metrics[base]), base);
}

int track_take_unit(struct speedscope_track *track, const struct json *value)
{
    if (track->metric == NO_ID)
        set_unit(track, value->text);
    return 0;
}

static bool has_clock(const struct speedscope_track *track)
{
    return track->unit.base == UNIT_NANOSECONDS;
}

/* Times become whole nanoseconds. Other amounts keep their decimals, and `now` keeps up. */
static bool parse_amount(struct speedscope_track *track, struct text number, int64_t *amount)
{
    if (has_clock(track) || track->unit.factor != 1)
        return unit_parse_amount(number, track->unit, amount);
    int decimals = track->draft->metrics.at[track->metric].decimals;
    if (!decimals && number_parse_integer(number, amount))
        return true;
    int needed = MAX(number_decimals(number), decimals);
    profile_refine_metric(track->draft, track->metric, needed);
    return !__builtin_mul_overflow(track->now, number_power_of_ten(needed - decimals),
                                   &track->now) &&
           number_parse_decimal(number, needed, amount);
}

static int refuse_number(struct speedscope_track *track, struct text number)
{
    return reader_fail(track->reader, "\"%.*s\" is no number, or too large for 64 bits",
                       TEXT_ARGS(number));
}

static int hold_number(struct speedscope_track *track, struct text number)
{
    if (!number.size || text_find_byte(number, ' ') != NOT_FOUND)
        return refuse_number(track, number);
    buffer_add(&track->held, number);
    buffer_add_byte(&track->held, ' ');
    return held_check(track->reader, track->held.size + HELD_BYTES(track->events), "numbers");
}

static inline uint32_t parse_frame(const struct json *token)
{
    uint64_t frame;
    if (!number_parse_unsigned(token->text, &frame))
        frame = (uint64_t)json_integer(token, -1);
    return frame < EMPTY_SAMPLE_FRAME ? (uint32_t)frame : NO_ID;
}

/* Follows the nesting of a list's tokens, and returns the depth that this one lies at. */
static inline size_t follow_depth(struct speedscope_track *track, const struct json *token)
{
    if (token->type == JSON_END)
        return --track->depth;
    return token->type == JSON_ARRAY || token->type == JSON_OBJECT ? track->depth++ : track->depth;
}

int track_run_token(struct speedscope_track *track, const struct json *token)
{
    if (!reader_wants_metadata(track->reader))
        return 0;
    if (!track->has_begun && token->type == JSON_NUMBER)
        ARRAY_PUSH(track->runs, json_integer(token, 0));
    if (track->has_begun && token->type == JSON_END)
        reader_lose(track->reader, "metadata lost its weights, as \"prof.notes\" has been moved "
                                   "behind both the unit and the events");
    return held_check(track->reader, HELD_BYTES(track->runs), "notes");
}

/* The cell for the next `*length` of the track, which is cut to where the metadata changes. */
static uint32_t next_cell(struct speedscope_track *track, uint32_t node, int64_t *length)
{
    struct cell cell = {.node = node, .thread = track->thread};
    while (track->run + 1 < track->runs.count && track->runs.at[track->run + 1] <= 0)
        track->run += 2;
    if (track->run + 1 < track->runs.count) {
        int64_t *left = &track->runs.at[track->run + 1];
        cell.metadata = (uint32_t)track->runs.at[track->run];
        *length = MIN(*length, *left);
        *left -= *length;
    }
    return profile_intern_cell(track->draft, cell);
}

static int check_limits(struct speedscope_track *track)
{
    const struct error *fault = &track->draft->fault;
    return fault->failed ? reader_fail(track->reader, "%s", fault->message) : 0;
}

static int check_closes(struct speedscope_track *track)
{
    if (!track->early_close_count)
        return 0;
    return reader_fail(track->reader, "the events are not nested: a frame is closed while it is "
                                      "not the innermost one that is open");
}

static int advance(struct speedscope_track *track, int64_t time)
{
    if (track->has_begun && time < track->now)
        return reader_fail(track->reader, "an event is earlier than the one before it; "
                                          "events must be in the order of their times");
    if (time == track->now)
        return 0;
    while (track->node != ROOT_NODE && track->now < time) {
        int64_t length = number_subtract_clamped(time, track->now);
        uint32_t cell = next_cell(track, track->node, &length);
        profile_add(track->draft, cell, track->metric, length,
                    has_clock(track) ? track->now : NO_TIME);
        track->now += length;
    }
    track->now = time;
    return check_closes(track);
}

static void leave(struct speedscope_track *track)
{
    track->node = track->draft->nodes.at[track->node].parent;
}

static void settle_early_closes(struct speedscope_track *track)
{
    while (track->early_close_count) {
        uint32_t frame = track->draft->nodes.at[track->node].frame;
        uint32_t count = map_get(&track->early_closes, frame);
        if (count == NO_ID || !count)
            return;
        map_put(&track->early_closes, frame, count - 1);
        track->early_close_count--;
        leave(track);
    }
}

/* Most events are at the instant of the one before, which is not parsed again. */
static int advance_to(struct speedscope_track *track, struct text at)
{
    if (text_equal(at, buffer_text(&track->now_text)))
        return 0;
    int64_t time;
    if (!parse_amount(track, buffer_set(&track->now_text, at), &time))
        return refuse_number(track, at);
    return advance(track, time);
}

static int play(struct speedscope_track *track, struct speedscope_event event, struct text at)
{
    if (advance_to(track, at) != 0)
        return -1;
    track->has_begun = true;
    if (event.type == 'O') {
        track->node = profile_child(track->draft, track->node, event.frame);
    } else if (track->draft->nodes.at[track->node].frame == event.frame) {
        leave(track);
    } else {
        uint32_t *count = map_at(&track->early_closes, event.frame);
        *count = *count == NO_ID ? 1 : *count + 1;
        track->early_close_count++;
    }
    settle_early_closes(track);
    return check_limits(track);
}

static int end_event(struct speedscope_track *track)
{
    struct speedscope_event event = track->event;
    if ((event.type != 'O' && event.type != 'C') || event.frame == NO_ID || !track->at.size)
        return reader_fail(track->reader,
                           "an event needs a \"type\" of O or C, a \"frame\" index and an \"at\"");
    if (track->metric != NO_ID)
        return play(track, event, buffer_text(&track->at));
    ARRAY_PUSH(track->events, event);
    return hold_number(track, buffer_text(&track->at));
}

int track_event_token(struct speedscope_track *track, const struct json *token)
{
    size_t depth = follow_depth(track, token);
    if (depth == 2) {
        if (text_equal(token->key, TEXT("at")))
            buffer_set(&track->at, token->text);
        else if (text_equal(token->key, TEXT("frame")))
            track->event.frame = parse_frame(token);
        else if (text_equal(token->key, TEXT("type")) && token->text.size == 1)
            track->event.type = token->text.at[0];
    } else if (depth == 1) {
        if (token->type != JSON_END) {
            track->event = (struct speedscope_event){0, NO_ID};
            track->at.size = 0;
        }
        if (track->depth == 1)
            return end_event(track);
    }
    return 0;
}

/* Most samples start as the one before did, which spares the look-up. */
static inline void descend(struct speedscope_track *track, uint32_t frame)
{
    size_t depth = track->sample_depth++;
    if (depth < track->path.count && track->path.at[depth].frame == frame)
        return;
    uint32_t parent = depth ? track->path.at[depth - 1].node : ROOT_NODE;
    struct track_step step = {frame, profile_child(track->draft, parent, frame)};
    track->path.count = depth;
    ARRAY_PUSH(track->path, step);
}

static int end_sample(struct speedscope_track *track)
{
    if (!track->sample_depth)
        descend(track, EMPTY_SAMPLE_FRAME);
    ARRAY_PUSH(track->samples, track->path.at[track->sample_depth - 1].node);
    track->sample_depth = 0;
    if (held_check(track->reader, HELD_BYTES(track->samples), "samples") != 0)
        return -1;
    return check_limits(track);
}

int track_sample_token(struct speedscope_track *track, const struct json *token)
{
    size_t depth = follow_depth(track, token);
    uint32_t frame = depth == 2 ? parse_frame(token) : NO_ID;
    if (frame != NO_ID) {
        descend(track, frame);
        return track->sample_depth > MAX_DEPTH ? check_limits(track) : 0;
    }
    if (depth == 1 && token->type == JSON_END)
        return end_sample(track);
    if (depth == 2 || (depth == 1 && token->type != JSON_ARRAY))
        return reader_fail(track->reader, "a sample must be a list of frame indexes");
    return 0;
}

int track_weight_token(struct speedscope_track *track, const struct json *token)
{
    return follow_depth(track, token) == 1 ? hold_number(track, token->text) : 0;
}

static int add_samples(struct speedscope_track *track, struct text weights)
{
    uint32_t samples = profile_samples_metric(track->draft, TEXT("samples"));
    size_t count = 0;
    struct text previous = {0};
    int64_t weight = 0;
    for (; count < track->samples.count && weights.size; count++) {
        struct text number = text_take_until(&weights, ' ');
        if (!text_equal(number, previous) && !parse_amount(track, number, &weight))
            return refuse_number(track, number);
        previous = number;
        uint32_t cell = next_cell(track, track->samples.at[count], &(int64_t){1});
        profile_add(track->draft, cell, track->metric, weight, NO_TIME);
        profile_add(track->draft, cell, samples, 1, NO_TIME);
    }
    if (count == track->samples.count && !weights.size)
        return check_limits(track);
    return reader_fail(track->reader, "a profile has %zu samples but %s weights; each needs one",
                       track->samples.count, weights.size ? "more" : "fewer");
}

static void cover(struct speedscope_track *track, const struct buffer *bound)
{
    int64_t time;
    if (has_clock(track) && unit_parse_amount(buffer_text(bound), track->unit, &time))
        profile_cover(track->draft, time);
}

int track_finish(struct speedscope_track *track)
{
    if (track->metric == NO_ID)
        set_unit(track, TEXT("none"));
    struct text held = buffer_text(&track->held);
    for (size_t i = 0; i < track->events.count; i++)
        if (play(track, track->events.at[i], text_take_until(&held, ' ')) != 0)
            return -1;
    if (check_closes(track) != 0)
        return -1;
    if (track->node != ROOT_NODE)
        return reader_fail(track->reader,
                           "frame %u is never closed; add its \"C\" event, or export the profile "
                           "again",
                           (unsigned)track->draft->nodes.at[track->node].frame);
    if (track->has_begun) {
        cover(track, &track->start_value);
        cover(track, &track->end_value);
    }
    return track->samples.count || held.size ? add_samples(track, held) : 0;
}

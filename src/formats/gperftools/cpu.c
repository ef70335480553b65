/*
 * The CPU profiles of gperftools' libprofiler: see cpuprofile-fileformat.html in gperftools.
 *
 *     0 3 0 PERIOD 0                  the header; the period is in microseconds
 *     COUNT DEPTH ADDRESS...          a record, leaf first
 *     0 1 0                           the end, after which comes the memory map as text
 *
 * Words have the size and byte order of the machine that was profiled, which only the header tells.
 * Every address but the leaf is a return address.
 */
#include "formats/gperftools/gperftools.h"
#include "parse/cursor.h"
#include "shapes/addresses.h"

struct word_reader {
    struct cursor cursor;
    size_t size;
    bool is_big_endian;
};

static uint64_t take_word(struct word_reader *words)
{
    return words->is_big_endian ? cursor_big(&words->cursor, words->size)
                                : cursor_little(&words->cursor, words->size);
}

static uint64_t word_at(struct word_reader words, size_t index)
{
    cursor_bytes(&words.cursor, index * words.size);
    return take_word(&words);
}

/* Leaves `words` at the first record. */
static bool parse_header(struct text bytes, struct word_reader *words, uint64_t *period_us)
{
    for (int layout = 0; layout < 4; layout++) {
        *words = (struct word_reader){cursor_over(bytes), layout & 1 ? 4 : 8, layout & 2};
        uint64_t header[5];
        for (size_t i = 0; i < COUNT_OF(header); i++)
            header[i] = take_word(words);
        *period_us = header[3];
        if (!words->cursor.failed && !header[0] && header[1] == 3 && !header[2] && !header[4])
            return true;
    }
    return false;
}

bool gperftools_is_cpu(struct text head)
{
    struct word_reader words;
    uint64_t period_us;
    return parse_header(head, &words, &period_us);
}

struct cpu_record {
    uint64_t count;
    size_t depth;
    struct word_reader stack;
};

/* False at the end of the records, or if they are cut short. */
static bool take_record(struct word_reader *words, struct cpu_record *record)
{
    record->count = take_word(words);
    uint64_t depth = take_word(words);
    record->depth = cursor_check_count(&words->cursor, depth, words->size);
    record->stack = *words;
    cursor_bytes(&words->cursor, record->depth * words->size);
    return !words->cursor.failed &&
           (record->count || record->depth != 1 || word_at(record->stack, 0));
}

static uint32_t find_node(struct addresses *addresses, const struct cpu_record *record)
{
    uint64_t leaf = word_at(record->stack, 0);
    uint32_t node = ROOT_NODE;
    for (size_t i = record->depth; i-- > 0;) {
        uint64_t address = word_at(record->stack, i);
        /* The leaf comes from the signal's context, and some unwinders find it too. */
        if (i != 1 || address != leaf)
            node = addresses_descend(addresses, node, address - (i > 0));
    }
    return node;
}

static uint32_t add_cpu_metric(struct profile *profile, uint32_t samples, uint64_t period_us)
{
    uint32_t cpu = profile_metric(profile, TEXT("cpu"), UNIT_NANOSECONDS);
    profile_mark_sampled(profile, cpu, samples);
    profile->pprof = (struct pprof_header){
        .is_known = true,
        .period_type = profile->metrics.at[cpu].name,
        .period_unit = profile_string(profile, TEXT("nanoseconds")),
        .period = (int64_t)MIN(period_us, INT64_MAX / 1000) * 1000,
    };
    return cpu;
}

int gperftools_read_cpu(struct reader *reader)
{
    struct profile *profile = reader->profile;
    struct word_reader records;
    struct cpu_record record;
    uint64_t period_us;
    parse_header(input_peek_all(reader->input), &records, &period_us);
    struct word_reader end = records;
    while (take_record(&end, &record))
        continue;
    if (end.cursor.failed)
        reader_lose(reader, "the profile is cut short, and lacks the memory map that names its "
                            "functions; let the program exit, or call ProfilerStop()");
    struct text memory_map = end.cursor.rest;
    memory_map.size = text_find_last(memory_map, "\n") + 1;
    if (text_trim(text_after(end.cursor.rest, memory_map.size)).size)
        reader_lose(reader, "the memory map that names the functions is cut short");

    uint32_t samples = profile_samples_metric(profile, TEXT("samples"));
    uint32_t cpu = period_us ? add_cpu_metric(profile, samples, period_us) : samples;
    struct addresses *addresses = addresses_new(reader, memory_map);
    int status = 0;
    while (status == 0 && !profile->fault.failed && take_record(&records, &record)) {
        int64_t time_ns;
        if (record.count > INT64_MAX || __builtin_mul_overflow(record.count, period_us, &time_ns) ||
            __builtin_mul_overflow(time_ns, 1000, &time_ns)) {
            status = reader_fail(reader, "a record's time overflows 64 bits");
        } else {
            uint32_t cell = profile_cell(profile, find_node(addresses, &record), NO_THREAD);
            profile_add(profile, cell, samples, (int64_t)record.count, NO_TIME);
            profile_add(profile, cell, cpu, time_ns, NO_TIME);
        }
    }
    profile->metric = cpu;
    addresses_free(addresses);
    return status;
}

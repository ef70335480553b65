/*
 * The Windows kernel's events in an .etl: CPU samples, context switches, their stacks and threads.
 * Buffers are written by processor, so the events are held, and joined in order of time at the end.
 */
#ifndef PROF_DOTNET_KERNEL_H
#define PROF_DOTNET_KERNEL_H

#include "shapes/dotnet/tally.h"

/* The high byte is the event's group, and the low one its opcode. */
enum kernel_hook {
    HOOK_FILE_HEADER = 0x0000,
    HOOK_PROCESS_START = 0x0301,
    HOOK_PROCESS_AT_START = 0x0303,
    HOOK_PROCESS_AT_END = 0x0304,
    HOOK_PROCESS_LOADS_IMAGE = 0x030a,
    HOOK_THREAD_START = 0x0501,
    HOOK_THREAD_AT_START = 0x0503,
    HOOK_THREAD_AT_END = 0x0504,
    HOOK_CONTEXT_SWITCH = 0x0524,
    HOOK_THREAD_NAME = 0x0548,
    HOOK_SAMPLE = 0x0f2e,
    HOOK_SAMPLING_START = 0x0f49,
    HOOK_IMAGE_UNLOAD = 0x1402,
    HOOK_IMAGE_AT_START = 0x1403,
    HOOK_IMAGE_AT_END = 0x1404,
    HOOK_IMAGE_LOAD = 0x140a,
    HOOK_STACK = 0x1820,
    HOOK_STACK_KEY_FREED = 0x1823,
    HOOK_STACK_KEY_AT_END = 0x1824,
    HOOK_KERNEL_STACK_KEY = 0x1825,
    HOOK_USER_STACK_KEY = 0x1826,
};

struct kernel_record {
    uint16_t hook;
    uint8_t version;
    size_t pointer_size;
    int64_t time_ns;
    struct cursor fields; /* left failed if the record is damaged */
};

enum fact_kind {
    FACT_PROCESS,
    FACT_THREAD_START,
    FACT_THREAD,
    FACT_THREAD_NAME,
    FACT_SAMPLE,
    FACT_SWITCH_OUT,
    FACT_THREAD_EXIT,
    FACT_SWITCH_IN,
    FACT_KERNEL_STACK,
    FACT_USER_STACK,
    FACT_STACK_KEY,
};

/* What is held of an event. */
struct kernel_fact {
    int64_t time_ns;
    int64_t sample_ns; /* of a stack: the time of the event that it belongs to */
    uint64_t key;      /* of a stack that a later event spells out, or 0 */
    uint32_t pid, tid;
    uint32_t value; /* a stack of the tally, or a name of the profile */
    uint8_t kind;
    uint8_t flags; /* of a sample; of a switch out, its wait_kind */
};

enum sample_flag {
    SAMPLE_IN_DPC = 1,
    SAMPLE_IN_INTERRUPT = 2
};

/* Set the tally up and the clock, and leave the rest zero. */
struct kernel {
    struct tally tally;
    uint64_t start_ticks, ticks_per_second;
    int64_t period_ns;
    ARRAY(struct kernel_fact) facts;
    uint64_t samples, idle_samples, switches;
    struct buffer scratch;
};

void kernel_add(struct kernel *kernel, struct kernel_record *record);

/* Gives each sample and each wait its stack and its thread, and fills the profile. */
void kernel_join(struct kernel *kernel);

void kernel_release(struct kernel *kernel);

#endif

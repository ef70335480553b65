/* Reads the kernel's events. KernelTraceEventParser.cs in PerfView has their layouts. */
#include "formats/etl/kernel.h"

#include "shapes/dotnet/fields.h"
#include "shapes/dotnet/names.h"

#define IDLE_TID 0
#define THREAD_HAS_ENDED 4
#define THREAD_IS_WAITING 5
#define TIMER_SOURCE 0
#define INTERVAL_UNIT_NS 100

static void hold(struct kernel *kernel, const struct kernel_record *record, enum fact_kind kind,
                 struct kernel_fact fact)
{
    fact.time_ns = record->time_ns;
    fact.kind = (uint8_t)kind;
    if (!record->fields.failed)
        ARRAY_PUSH(kernel->facts, fact);
}

static uint64_t take_pointer(struct kernel_record *record)
{
    return record->pointer_size == 8 ? cursor_u64(&record->fields) : cursor_u32(&record->fields);
}

static struct text take_wide_string(struct kernel *kernel, struct kernel_record *record)
{
    kernel->scratch.size = 0;
    cursor_wide_string(&record->fields, &kernel->scratch);
    return buffer_text(&kernel->scratch);
}

static void skip_user(struct kernel_record *record)
{
    struct cursor *fields = &record->fields;
    if (!cursor_u32(fields))
        return;
    cursor_bytes(fields, 2 * record->pointer_size - sizeof(uint32_t) + 1);
    size_t authorities = cursor_u8(fields);
    cursor_bytes(fields, 6 + 4 * authorities);
}

static void add_process(struct kernel *kernel, struct kernel_record *record)
{
    struct kernel_fact process = {0};
    take_pointer(record);
    process.pid = cursor_u32(&record->fields);
    cursor_bytes(&record->fields, 12); /* its parent, session and exit status */
    if (record->version >= 3)
        take_pointer(record);
    if (record->version >= 4)
        cursor_u32(&record->fields);
    skip_user(record);
    struct text name = dotnet_module_name(cursor_string(&record->fields));
    process.value = profile_string(kernel->tally.reader->profile, name);
    hold(kernel, record, FACT_PROCESS, process);
}

static void add_thread(struct kernel *kernel, struct kernel_record *record)
{
    struct kernel_fact thread = {.pid = cursor_u32(&record->fields)};
    thread.tid = cursor_u32(&record->fields);
    bool is_renamed = record->hook == HOOK_THREAD_NAME;
    /* Since Windows 10 a name follows the thread's stacks and priorities. */
    size_t name_offset = is_renamed ? 0 : 7 * record->pointer_size + 8;
    if (record->fields.rest.size > name_offset) {
        struct cursor name = cursor_over(text_after(record->fields.rest, name_offset));
        kernel->scratch.size = 0;
        cursor_wide_string(&name, &kernel->scratch);
        thread.value = profile_string(kernel->tally.reader->profile, buffer_text(&kernel->scratch));
    }
    enum fact_kind kind = record->hook == HOOK_THREAD_START ? FACT_THREAD_START : FACT_THREAD;
    hold(kernel, record, is_renamed ? FACT_THREAD_NAME : kind, thread);
}

static void add_image(struct kernel *kernel, struct kernel_record *record)
{
    uint64_t start = take_pointer(record);
    uint64_t size = take_pointer(record);
    struct code_event event = {cursor_u32(&record->fields), record->time_ns,
                               record->hook == HOOK_IMAGE_UNLOAD};
    cursor_bytes(&record->fields, 28 + record->pointer_size);
    struct text module = dotnet_module_name(take_wide_string(kernel, record));
    if (!record->fields.failed)
        code_add_image(&kernel->tally.code, event,
                       (struct module_mapping){.start = start, .limit = start + size}, module);
}

static void add_sample(struct kernel *kernel, struct kernel_record *record)
{
    struct text address = cursor_bytes(&record->fields, record->pointer_size);
    struct kernel_fact sample = {.tid = cursor_u32(&record->fields)};
    cursor_u16(&record->fields);
    sample.flags = cursor_u8(&record->fields);
    if (record->fields.failed)
        return;
    if (sample.tid == IDLE_TID) {
        kernel->idle_samples++;
        return;
    }
    kernel->samples++;
    sample.value = tally_stack(&kernel->tally, address, record->pointer_size);
    hold(kernel, record, FACT_SAMPLE, sample);
}

/* The numbers are those of KTHREAD_STATE and KWAIT_REASON, as the CSwitch class documents them. */
static enum wait_kind wait_of(uint8_t state, uint8_t reason)
{
    static const enum wait_kind reasons[] = {
        [2] = WAIT_IO,     /* PageIn */
        [4] = WAIT_SLEEP,  /* DelayExecution */
        [9] = WAIT_IO,     /* WrPageIn */
        [11] = WAIT_SLEEP, /* WrDelayExecution */
        [15] = WAIT_IDLE,  /* WrQueue: a pool's thread at its completion port */
        [19] = WAIT_IO,    /* WrPageOut */
        [27] = WAIT_LOCK,  /* WrResource */
        [28] = WAIT_LOCK,  /* WrPushLock */
        [29] = WAIT_LOCK,  /* WrMutex */
        [34] = WAIT_LOCK,  /* WrFastMutex */
        [35] = WAIT_LOCK,  /* WrGuardedMutex */
    };
    if (state != THREAD_IS_WAITING)
        return WAIT_CPU;
    return reason < COUNT_OF(reasons) ? reasons[reason] : WAIT_UNKNOWN;
}

static void add_switch(struct kernel *kernel, struct kernel_record *record)
{
    struct kernel_fact in = {.tid = cursor_u32(&record->fields)};
    struct kernel_fact out = {.tid = cursor_u32(&record->fields)};
    cursor_u32(&record->fields); /* their priorities, and the processor's state */
    uint8_t reason = cursor_u8(&record->fields);
    cursor_u8(&record->fields); /* the mode of the wait */
    uint8_t state = cursor_u8(&record->fields);
    out.flags = (uint8_t)wait_of(state, reason);
    kernel->switches++;
    if (out.tid != IDLE_TID)
        hold(kernel, record, state == THREAD_HAS_ENDED ? FACT_THREAD_EXIT : FACT_SWITCH_OUT, out);
    if (in.tid != IDLE_TID)
        hold(kernel, record, FACT_SWITCH_IN, in);
}

static void add_stack(struct kernel *kernel, struct kernel_record *record)
{
    struct cursor *fields = &record->fields;
    struct kernel_fact stack = {.sample_ns = ticks_to_ns(cursor_u64(fields), kernel->start_ticks,
                                                         kernel->ticks_per_second)};
    stack.pid = cursor_u32(fields);
    stack.tid = cursor_u32(fields);
    bool is_kernel = record->hook == HOOK_KERNEL_STACK_KEY;
    if (stack.tid == IDLE_TID)
        return;
    if (record->hook == HOOK_STACK) {
        /* The outermost address decides, and the kernel has the upper half of them. */
        is_kernel = (uint8_t)text_last(fields->rest) >> 7;
        stack.value = tally_stack(&kernel->tally, fields->rest, record->pointer_size);
    } else {
        stack.key = take_pointer(record);
    }
    hold(kernel, record, is_kernel ? FACT_KERNEL_STACK : FACT_USER_STACK, stack);
}

static void add_stack_key(struct kernel *kernel, struct kernel_record *record)
{
    struct kernel_fact stack = {.key = take_pointer(record)};
    stack.value = tally_stack(&kernel->tally, record->fields.rest, record->pointer_size);
    hold(kernel, record, FACT_STACK_KEY, stack);
}

static void add_period(struct kernel *kernel, struct kernel_record *record)
{
    uint32_t source = cursor_u32(&record->fields);
    uint32_t interval = cursor_u32(&record->fields);
    if (source == TIMER_SOURCE && interval)
        kernel->period_ns = (int64_t)interval * INTERVAL_UNIT_NS;
}

void kernel_add(struct kernel *kernel, struct kernel_record *record)
{
    switch (record->hook) {
    case HOOK_PROCESS_START:
    case HOOK_PROCESS_AT_START:
    case HOOK_PROCESS_AT_END:
        add_process(kernel, record);
        break;
    case HOOK_THREAD_START:
    case HOOK_THREAD_AT_START:
    case HOOK_THREAD_AT_END:
    case HOOK_THREAD_NAME:
        add_thread(kernel, record);
        break;
    case HOOK_PROCESS_LOADS_IMAGE:
    case HOOK_IMAGE_LOAD:
    case HOOK_IMAGE_UNLOAD:
    case HOOK_IMAGE_AT_START:
    case HOOK_IMAGE_AT_END:
        add_image(kernel, record);
        break;
    case HOOK_SAMPLE:
        add_sample(kernel, record);
        break;
    case HOOK_CONTEXT_SWITCH:
        add_switch(kernel, record);
        break;
    case HOOK_SAMPLING_START:
        add_period(kernel, record);
        break;
    case HOOK_STACK:
    case HOOK_KERNEL_STACK_KEY:
    case HOOK_USER_STACK_KEY:
        add_stack(kernel, record);
        break;
    case HOOK_STACK_KEY_FREED:
    case HOOK_STACK_KEY_AT_END:
        add_stack_key(kernel, record);
        break;
    default:
        break;
    }
}

void kernel_release(struct kernel *kernel)
{
    tally_release(&kernel->tally);
    ARRAY_RELEASE(kernel->facts);
    buffer_release(&kernel->scratch);
}

/*
 * Java thread dumps as JSON, one after another. `jcmd PID Thread.dump_to_file -format=json` writes
 * the first kind (jdk.internal.vm.ThreadDumper in OpenJDK):
 *
 *     {"threadDump": {"time": "2026-03-01T10:39:13Z", "threadContainers": [{"threads": [
 *         {"tid": "3", "name": "main", "state": "RUNNABLE", "stack": ["Shop.main(Shop.java:4)"]}
 *
 * Spring Boot's /actuator/threaddump writes the second, which is java.lang.management.ThreadInfo:
 *
 *     {"threads": [{"threadName": "main", "threadId": 1, "threadState": "RUNNABLE",
 *         "stackTrace": [{"className": "Shop", "methodName": "main", "lineNumber": 4}]}
 *
 * The JDK writes numbers as strings, and states only from JDK 25 on. Spring Boot 1 has only the
 * list.
 */
#include "formats/format.h"
#include "parse/date.h"
#include "parse/json_stream.h"
#include "shapes/java/names.h"
#include "shapes/java/threads.h"

static struct text text_at(const struct json *object, const char *key)
{
    return json_text(json_get(object, key));
}

static int take_pid(void *state, const struct json *pid)
{
    struct java_threads *threads = state;
    threads->pid = json_integer(pid, UNKNOWN_PID);
    return 0;
}

static int take_time(void *state, const struct json *time)
{
    struct java_threads *threads = state;
    if (!date_parse(json_text(time), &threads->time_ns))
        threads->time_ns = NO_TIME;
    return 0;
}

static int take_runtime(void *state, const struct json *runtime)
{
    struct java_threads *threads = state;
    profile_add_fact(threads->reader->profile, TEXT("jvm"), json_text(runtime));
    return 0;
}

static int take_jdk_thread(void *state, const struct json *thread)
{
    struct java_threads *threads = state;
    java_threads_open(threads, json_integer(json_get(thread, "tid"), UNKNOWN_PID),
                      text_at(thread, "name"), threads->position + 1);
    threads->lists_virtual_threads = true;
    buffer_set(&threads->state, text_at(thread, "state"));
    java_threads_add_lock(threads, JAVA_LOCK_AWAITED, text_at(thread, "blockedOn"));
    java_threads_add_lock(threads, JAVA_LOCK_AWAITED, text_at(thread, "waitingOn"));
    java_threads_add_lock(threads, JAVA_LOCK_AWAITED,
                          text_at(json_get(thread, "parkBlocker"), "object"));
    JSON_FOR_EACH (owned, json_get(thread, "monitorsOwned"))
        java_threads_add_lock(threads, JAVA_LOCK_HELD,
                              json_text(json_at(json_get(owned, "locks"), 0)));
    JSON_FOR_EACH (element, json_get(thread, "stack"))
        java_threads_add_line(threads, json_text(element));
    java_threads_close(threads);
    return 0;
}

static int take_thread_info(void *state, const struct json *thread)
{
    struct java_threads *threads = state;
    java_threads_open(threads, json_integer(json_get(thread, "threadId"), UNKNOWN_PID),
                      text_at(thread, "threadName"), threads->position + 1);
    buffer_set(&threads->state, text_at(thread, "threadState"));
    java_threads_add_lock(threads, JAVA_LOCK_AWAITED, text_at(thread, "lockName"));
    java_threads_add_lock(threads, JAVA_LOCK_HELD,
                          text_at(json_at(json_get(thread, "lockedMonitors"), 0), "className"));
    JSON_FOR_EACH (element, json_get(thread, "stackTrace")) {
        struct java_place place = {.owner = text_at(element, "className"),
                                   .method = text_at(element, "methodName"),
                                   .source = text_at(element, "fileName"),
                                   .line = json_integer(json_get(element, "lineNumber"), 0),
                                   .module = text_at(element, "moduleName")};
        if (json_is_true(json_get(element, "nativeMethod")))
            place.kind = FRAME_NATIVE;
        if (place.method.size)
            stack_add_frame(&threads->stack, java_frame(threads->reader->profile, &place));
        else
            reader_lose(threads->reader, "skipped a frame without a methodName");
    }
    java_threads_close(threads);
    return 0;
}

static int read_jstack_json(struct reader *reader)
{
    static const struct json_route routes[] = {
        {"threadDump/processId", .take = take_pid},
        {"threadDump/time", .take = take_time},
        {"threadDump/runtimeVersion", .take = take_runtime},
        {"threadDump/threadContainers/[]/threads/[]", .take = take_jdk_thread},
        {"threads/[]", .take = take_thread_info},
        {"[]", .take = take_thread_info},
    };
    struct java_threads threads;
    java_threads_init(&threads, reader, NULL);
    enum json_result result = json_read(reader->input, routes, COUNT_OF(routes), &threads,
                                        JSON_MAY_END_EARLY | JSON_MANY_VALUES);
    if (result == JSON_CUT_SHORT)
        reader_lose(reader, "the dump is cut short; read the threads before that");
    java_threads_finish(&threads);
    return result == JSON_FAILED ? -1 : 0;
}

const struct format jstack_json_format = {
    .name = "jstack-json",
    .summary = "Java thread dumps as JSON, from jcmd Thread.dump_to_file or Spring Boot",
    .json_marks = (const char *const[]){"threadDump/threadContainers", "threads/[]/blockedCount",
                                        "threads/[]/threadState", "[]/blockedCount", NULL},
    .read = read_jstack_json,
};

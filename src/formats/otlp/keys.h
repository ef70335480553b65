/* The attributes that mean something to prof: OpenTelemetry's semantic conventions, and its own. */
#ifndef PROF_OTLP_KEYS_H
#define PROF_OTLP_KEYS_H

#include "base/text.h"

#define KEY_THREAD_NAME "thread.name"
#define KEY_THREAD_ID "thread.id"
#define KEY_PROCESS_ID "process.pid"
#define KEY_PROCESS_NAME "process.executable.name"
#define KEY_BUILD_ID "process.executable.build_id.gnu"
#define KEY_FRAME_TYPE "profile.frame.type"

/* Of a location: a kind that has no frame type, and a JSON list of each line's extras. */
#define KEY_KIND "prof.kind"
#define KEY_EXTRAS "prof.functions"

/* The name of prof's scope. Its attribute is JSON: {"version":1,"info":{FACTS},"meanings":{...}} */
#define OUR_SCOPE "prof"
#define KEY_SIGNATURE "prof.signature"
#define SIGNATURE_VERSION 1

/* prof writes this before a key of metadata that would be taken for a thread's attribute. */
#define METADATA_PREFIX "note."

static inline bool otlp_is_thread_key(struct text key)
{
    return text_is(key, KEY_THREAD_NAME) || text_is(key, KEY_THREAD_ID) ||
           text_is(key, KEY_PROCESS_ID);
}

#endif

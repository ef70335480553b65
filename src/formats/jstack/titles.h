/*
 * The line that starts a thread in a dump. Each tool spells it in its own way:
 *
 *     "main" #1 prio=5 tid=0x00007fbae00be060 nid=0x5d9a runnable     HotSpot
 *     "main" prio=5 Id=1 BLOCKED on Till@5ca8 owned by "clerk" Id=9   ThreadInfo.toString
 *     "main" - Thread t@1                                             VisualVM, Spring Boot
 *     "main" id=1 state=RUNNABLE                                      Dropwizard
 *     "main" prio=5 tid=1 Runnable                                    Android
 *     #1 "main" RUNNABLE 2026-03-01T10:39:13.250Z                     Thread.dump_to_file
 *     Thread 4101: (state = IN_JAVA)                                  jstack -F
 *     Thread 1 (main):                                                Hadoop
 */
#ifndef PROF_JSTACK_TITLES_H
#define PROF_JSTACK_TITLES_H

#include "base/text.h"

struct thread_title {
    struct text name;
    struct text state;   /* as java.lang.Thread.State names it, or empty */
    struct text awaited; /* an object, or empty */
    int64_t tid;         /* or UNKNOWN_PID */
    bool is_hotspot, is_of_dump_to_file;
    bool has_bare_frames; /* they may lack their "at " */
};

/* False if the trimmed line is no title. */
bool thread_title_parse(struct thread_title *title, struct text line);

#endif

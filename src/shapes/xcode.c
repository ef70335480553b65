#include "shapes/xcode.h"

#include "base/number.h"
#include "model/profile.h"

bool xcode_parse_thread(struct text label, struct thread_label *thread)
{
    *thread = (struct thread_label){.name = label, .pid = UNKNOWN_PID, .tid = UNKNOWN_PID};
    size_t start = text_find_last(label, "0x");
    struct text rest = text_after(label, start);
    struct text id = text_take_word(&rest);
    struct text name = text_head(label, start);
    text_drop_suffix(&id, ")"); /* newer versions have "Main Thread (0x3c1f)" */
    text_drop_suffix(&name, "(");
    uint64_t tid;
    if (!number_parse_hex(id, &tid) || tid > INT64_MAX || text_last(name) != ' ')
        return false;
    thread->name = text_trim(name);
    thread->tid = (int64_t)tid;
    if (text_drop_prefix(&rest, " (") && text_drop_suffix(&rest, ")") &&
        number_parse_integer(text_take_last_word(&rest), &thread->pid))
        thread->process = text_head(rest, text_find_last(rest, ", pid:"));
    return true;
}

bool xcode_parse_process(struct text label, struct text *name, int64_t *pid)
{
    struct text id = text_take_last_word(&label);
    *name = text_trim(label);
    return name->size && text_drop_prefix(&id, "(") && text_drop_suffix(&id, ")") &&
           number_parse_integer(id, pid);
}

/* Frames of code on a JVM or on Android, spelled alike whichever tool named them. */
#ifndef PROF_JAVA_NAMES_H
#define PROF_JAVA_NAMES_H

#include "model/profile.h"

/* Leave out what the input does not say. */
struct java_place {
    struct text owner; /* the class, with dots or slashes */
    struct text method;
    struct text source; /* "Bank.java" */
    int64_t line;
    struct text module;
    enum frame_kind kind;
};

/*
 * The frame "com.shop.Bank.pay" in the file "com/shop/Bank.java". Without a `source`, the file is
 * named after the outermost class. Do it once for each distinct frame.
 */
uint32_t java_frame(struct profile *profile, const struct java_place *place);

/* Appends a class as Java's source spells it: "java.lang.String[]" for "[Ljava/lang/String;". */
void java_add_class_name(struct buffer *out, struct text name);

/* Splits "com.shop.Bank.pay" into the place's `owner` and `method`. */
void java_split_method(struct java_place *place, struct text name);

/* Reads "Bank.java:12", "Native Method" and their kin, as they stand in a frame's parentheses. */
void java_parse_source(struct java_place *place, struct text source);

/*
 * Reads a line of a stack trace without its "at ", as StackTraceElement or HotSpot prints it:
 * "app//com.shop.Bank.pay(Bank.java:12)". False if it is none.
 */
bool java_parse_element(struct java_place *place, struct text element);

/* The frame of such a line, or NO_ID. */
uint32_t java_element_frame(struct profile *profile, struct text element);

#endif

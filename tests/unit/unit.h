/* cmocka, with the headers that it needs before it. */
#ifndef PROF_UNIT_TEST_H
#define PROF_UNIT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Checks a buffer's content, and empties it. */
#define assert_written(buffer, expected)                                                           \
    (assert_string_equal(buffer_string(buffer), expected), (void)((buffer)->size = 0))

#endif

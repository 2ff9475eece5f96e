// cmocka, and asserts for numbers, vectors, ids and refusals that report the caller's line.
#ifndef BW_TESTS_ASSERTS_H
#define BW_TESTS_ASSERTS_H

// cmocka.h needs these four first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "geometry.h"

#include <bulletweave/base.h>

/// Two numbers differ by at most `tolerance`. NaN never passes.
#define assert_near(actual, expected, tolerance)                                                   \
    check_near((double)(actual), (double)(expected), (double)(tolerance), #actual, __FILE__,       \
               __LINE__)

/// A bw_vec3 lies within `tolerance` of (x, y, z).
#define assert_vec3(actual, x, y, z, tolerance)                                                    \
    check_point(widen(actual), d3((double)(x), (double)(y), (double)(z)), (double)(tolerance),     \
                #actual, __FILE__, __LINE__)

/// Two dvec3 lie within `tolerance` of each other.
#define assert_dvec3(actual, expected, tolerance)                                                  \
    check_point((actual), (expected), (double)(tolerance), #actual, __FILE__, __LINE__)

#define assert_ok(result) assert_int_equal((result), BW_OK)

// These take any kind of id.
#define assert_id(id) assert_int_not_equal((id).generation, 0)
#define assert_null_id(id) assert_int_equal((id).generation, 0)
#define assert_same_id(a, b) assert_true(SAME_ID(a, b))
/// Evaluates each argument twice.
#define SAME_ID(a, b) ((a).index == (b).index && (a).generation == (b).generation)

/// The world's latest refusal has this code, and `word` in its message.
#define assert_refused(world, code, word) check_refused((world), (code), (word), __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line);
void check_point(dvec3 actual, dvec3 expected, double tolerance, const char *text, const char *file,
                 int line);
void check_refused(const bw_world *world, bw_result code, const char *word, const char *file,
                   int line);

#endif

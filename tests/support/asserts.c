// The comparisons behind the asserts.
#include "asserts.h"

#include <bulletweave/world.h>

#include <math.h>
#include <string.h>

void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line) {
    if (fabs(actual - expected) <= tolerance) {
        return;
    }
    print_error("%s is %.9g, not within %g of %.9g\n", text, actual, tolerance, expected);
    _fail(file, line);
}

void check_point(dvec3 actual, dvec3 expected, double tolerance, const char *text, const char *file,
                 int line) {
    if (d3_distance(actual, expected) <= tolerance) {
        return;
    }
    print_error("%s is (%.9g, %.9g, %.9g), not within %g of (%.9g, %.9g, %.9g)\n", text, actual.x,
                actual.y, actual.z, tolerance, expected.x, expected.y, expected.z);
    _fail(file, line);
}

void check_refused(const bw_world *world, bw_result code, const char *word, const char *file,
                   int line) {
    const bw_error *error = bw_world_last_error(world);
    if (error->code == (uint32_t)code && strstr(error->message, word) != NULL) {
        return;
    }
    print_error("expected error %d with \"%s\", but got %u: \"%s\"\n", (int)code, word,
                (unsigned)error->code, error->message);
    _fail(file, line);
}

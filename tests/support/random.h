// A seeded generator that gives the same numbers on every platform.
//
// C leaves the order of a call's arguments open, so draw at most once in each expression.
#ifndef BW_TESTS_RANDOM_H
#define BW_TESTS_RANDOM_H

#include <bulletweave/base.h>

#include <stdbool.h>

/// Any state is a good seed: `rng random = {seed};`.
typedef struct rng {
    uint64_t state;
} rng;

uint64_t random_bits(rng *random);
/// From 0 to `limit` - 1.
uint32_t random_below(rng *random, uint32_t limit);
double random_between(rng *random, double low, double high);
bool random_chance(rng *random, double probability);
/// A point within `extent` of the origin on each axis.
bw_vec3 random_point(rng *random, double extent);
/// A vector of this length, in any direction.
bw_vec3 random_vector(rng *random, double length);
bw_quat random_rotation(rng *random);
/// A random rotation at a random_point.
bw_transform random_transform(rng *random, double extent);

#endif

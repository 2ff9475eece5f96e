// What a pattern's bullets should be: one plain matrix product a leaf, in double precision.
#ifndef BW_TESTS_PATTERN_REFERENCE_H
#define BW_TESTS_PATTERN_REFERENCE_H

#include "geometry.h"

#include <bulletweave/attacks.h>

#include <stdbool.h>

/// A leaf, in the pattern's own axes.
typedef struct reference_leaf {
    dvec3 position;
    dvec3 axes[3]; ///< Its rotation: where forward, sideways and up point.
    double resize; ///< The factor on its radius.
    double reach; ///< The lengths of its layers' translations, added up: the scale of its rounding.
    bw_bullet_type_id type;
    bool active;
} reference_leaf;

/// What a firing depends on. Every variation is taken to use the one parameter.
typedef struct reference_firing {
    double age;
    uint32_t volley;
    double parameter;
} reference_firing;

/// Writes up to `capacity` leaves, arm by arm, and returns how many there are. It knows nothing of
/// seeded draws.
size_t reference_leaves(const bw_pattern_def *pattern, reference_firing firing,
                        reference_leaf *leaves, size_t capacity);

#endif

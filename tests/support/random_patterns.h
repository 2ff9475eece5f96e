// Seeded patterns that use every kind of layer and amount, except those with draws of their own.
#ifndef BW_TESTS_RANDOM_PATTERNS_H
#define BW_TESTS_RANDOM_PATTERNS_H

#include "random.h"

#include <bulletweave/attacks.h>

/// What patterns are made from.
typedef struct pattern_palette {
    bw_bullet_type_id types[4];
    bw_parameter_id parameter;
    uint32_t bullets; ///< Roughly the most bullets of each list of layers, before variations.
} pattern_palette;

/// A pattern's def, and all that it points to. It must not be moved.
typedef struct random_pattern {
    bw_pattern_def lists[8]; ///< The first is the pattern; the rest are arms.
    bw_layer layers[40];
    bw_key keys[40][4];
    bw_variation variations[BW_MAX_VARIATIONS];
    bw_path paths[64];
    pattern_palette palette;
    uint32_t list_count, layer_count, variation_count;
} random_pattern;

/// Fills in `pattern`, and returns its def.
const bw_pattern_def *draw_pattern(random_pattern *pattern, rng *random, pattern_palette palette);

#endif

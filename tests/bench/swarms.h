// Worlds full of free bullets or of attacks among the 64 still spheres, at any size.
#ifndef BW_BENCH_SWARMS_H
#define BW_BENCH_SWARMS_H

#include "field.h"
#include "random.h"

/// A pattern of rings and of rotations about Z.
typedef struct pattern_layers {
    bw_layer layers[6];
    uint32_t count;
    uint32_t bullets;
} pattern_layers;

/// Rotate, ring 8, rotate, ring 8, rotate, ring 16.
pattern_layers layers_of_1024(void);
/// Rotate, ring 3, rotate, ring 4.
pattern_layers layers_of_12(void);

/// So many free bullets, in a pool of that size.
field_stage open_free_swarm(uint32_t bullets);
/// As many scattered attacks as fit a pool of `capacity`.
field_stage open_tree_swarm(const pattern_layers *pattern, uint32_t capacity);

#endif

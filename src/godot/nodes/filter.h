// The filters that a world's methods take.
#ifndef BW_GODOT_FILTER_H
#define BW_GODOT_FILTER_H

#include "world_state.h"

// The arguments of methods.
#define BULLETS                                                                                    \
    { "bullets", GD(PACKED_INT64_ARRAY) }
#define FILTER                                                                                     \
    { "filter", GD(DICTIONARY) }

/// Reports a mistake. `self` may be null, which fails too. The filter's types are temporary.
bool read_filter(const world_node *self, gd_value given, bw_filter *filter);

#endif

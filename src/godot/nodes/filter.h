// The filters that a world's methods take.
#ifndef BW_GODOT_FILTER_H
#define BW_GODOT_FILTER_H

#include "world_state.h"

// The arguments of methods.
#define BULLETS                                                                                    \
    { "bullets", GD(PACKED_INT64_ARRAY) }
#define FILTER                                                                                     \
    { "filter", GD(DICTIONARY) }

/// Reads a solid shape, or null for none, at a global transform. Reports any other as `owner`'s.
bool read_region(const world_node *self, const char *owner, gd_value resource, gd_value transform,
                 bw_shape *shape, bw_transform *pose);

/// Reports a mistake. `self` may be null, which fails too. The filter's types are temporary.
bool read_filter(const world_node *self, gd_value given, bw_filter *filter);

#endif

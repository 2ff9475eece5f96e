// Turns Godot's shape resources into the library's shapes.
#ifndef BW_GODOT_SHAPES_H
#define BW_GODOT_SHAPES_H

#include "space.h"

#include <bulletweave/shapes.h>

typedef struct shape_outline {
    bw_shape shape; ///< Of a mesh, the id is still to be filled in.
    vec3s offset;   ///< Of the shape's origin from the node's: only a plane has one.
    /// Of a mesh: three corners for each triangle, in temporary memory.
    const bw_vec3 *corners;
    size_t corner_count;
} shape_outline;

/// Reads a Shape2D or a Shape3D through a placement's `stretch`. One that has no surface, such as a
/// polygon with no points yet, gives BW_SHAPE_NONE.
shape_outline read_outline(gd_value resource, mat4s stretch);

/// Where the shape's origin is, when that of its node is at `pose`.
bw_transform offset_pose(bw_transform pose, vec3s offset);

#endif

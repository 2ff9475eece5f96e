// Converts between a scene's global coordinates and a world's own.
//
// A world simulates in the space of its node. In 2D that space has y up and is measured in the
// units of attack files, and everything lies in the plane z = 0.
#ifndef BW_GODOT_SPACE_H
#define BW_GODOT_SPACE_H

#include "binding/value.h"

#include <bulletweave/base.h>
#include <cglm/struct.h>

typedef struct world_space {
    mat4s to_scene, to_world;
    float unit;  ///< The node's own length of one of the world's units.
    float scale; ///< The scene's length of one.
    bool is_2d;
} world_space;

/// A node's place in a world: the rigid part of its transform, and the scale or mirror that is
/// left.
typedef struct placement {
    bw_transform pose;
    mat4s stretch;
} placement;

/// The space of a node, one of whose units is `unit` long.
world_space space_of(gd_value node, bool is_2d, float unit);

/// Places a global Transform2D or Transform3D. Null is the identity.
placement space_place(const world_space *space, gd_value transform);

// Each takes or gives a global Vector2 or Vector3.
bw_vec3 point_in(const world_space *space, gd_value point);
bw_vec3 vector_in(const world_space *space, gd_value vector);
gd_value point_out(const world_space *space, bw_vec3 point);
gd_value vector_out(const world_space *space, bw_vec3 vector);
gd_value direction_out(const world_space *space, bw_vec3 direction);

/// A packed array of Vector2 or Vector3, through `matrix`, as temporary memory.
/// `w` is 1 for points and 0 for vectors.
bw_vec3 *unpack_vectors(gd_value packed, mat4s matrix, float w);

/// A Vector2 or a Vector3 as it is.
vec3s read_vector(gd_value vector);

static inline vec3s from_bw(bw_vec3 v) {
    return (vec3s){{v.x, v.y, v.z}};
}

static inline bw_vec3 to_bw(vec3s v) {
    return (bw_vec3){v.raw[0], v.raw[1], v.raw[2]};
}

#endif

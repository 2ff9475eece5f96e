// Converts between a scene's global coordinates and a world's own.
#include "space.h"

/// A Transform2D is three columns of two. A Transform3D is three rows of three, then the origin.
static mat4s read_transform(gd_value transform) {
    if (gd_is_null(transform)) {
        return GLMS_MAT4_IDENTITY;
    }
    const float *t = gd_native(&transform);
    if (gd_type_of(transform) == GD(TRANSFORM2D)) {
        return (mat4s){{{t[0], t[1], 0, 0}, {t[2], t[3], 0, 0}, {0, 0, 1, 0}, {t[4], t[5], 0, 1}}};
    }
    return (mat4s){{{t[0], t[3], t[6], 0},
                    {t[1], t[4], t[7], 0},
                    {t[2], t[5], t[8], 0},
                    {t[9], t[10], t[11], 1}}};
}

vec3s read_vector(gd_value vector) {
    const float *v = gd_native(&vector);
    return (vec3s){{v[0], v[1], gd_type_of(vector) == GD(VECTOR2) ? 0.0f : v[2]}};
}

world_space space_of(gd_value node, bool is_2d, float unit) {
    const bool is_in_tree = gd_true(gd_call(node, "is_inside_tree"));
    mat4s to_scene =
        read_transform(gd_call(node, is_in_tree ? "get_global_transform" : "get_transform"));
    if (is_2d) {
        to_scene = glms_scale(to_scene, (vec3s){{unit, -unit, unit}});
    }
    return (world_space){to_scene, glms_mat4_inv(to_scene), unit,
                         glms_vec3_norm(glms_vec3(to_scene.col[0])), is_2d};
}

/// The rotation that keeps the direction of X in 2D, and of Z in 3D.
static mat4s rotation_of(mat4s matrix, bool is_2d) {
    const vec3s z = is_2d ? GLMS_ZUP : glms_vec3_normalize(glms_vec3(matrix.col[2]));
    const vec3s x = glms_vec3_normalize(is_2d ? glms_vec3(matrix.col[0])
                                              : glms_vec3_cross(glms_vec3(matrix.col[1]), z));
    mat4s rotation = GLMS_MAT4_IDENTITY;
    if (glms_vec3_norm2(x) > 0.5f) { // A node that is scaled to nothing has no direction.
        rotation.col[0] = glms_vec4(x, 0.0f);
        rotation.col[1] = glms_vec4(glms_vec3_cross(z, x), 0.0f);
        rotation.col[2] = glms_vec4(z, 0.0f);
    }
    return rotation;
}

placement space_place(const world_space *space, gd_value transform) {
    mat4s matrix = glms_mat4_mul(space->to_world, read_transform(transform));
    const bw_vec3 position = to_bw(glms_vec3(matrix.col[3]));
    matrix.col[3] = GLMS_VEC4_BLACK;
    const mat4s rotation = rotation_of(matrix, space->is_2d);
    const versors q = glms_mat4_quat(rotation);
    return (placement){{position, {q.raw[0], q.raw[1], q.raw[2], q.raw[3]}},
                       glms_mat4_mul(glms_mat4_transpose(rotation), matrix)};
}

bw_vec3 point_in(const world_space *space, gd_value point) {
    return to_bw(glms_mat4_mulv3(space->to_world, read_vector(point), 1.0f));
}

bw_vec3 vector_in(const world_space *space, gd_value vector) {
    return to_bw(glms_mat4_mulv3(space->to_world, read_vector(vector), 0.0f));
}

static gd_value write_vector(const world_space *space, vec3s vector) {
    return gd_from(space->is_2d ? GD(VECTOR2) : GD(VECTOR3), vector.raw);
}

gd_value point_out(const world_space *space, bw_vec3 point) {
    return write_vector(space, glms_mat4_mulv3(space->to_scene, from_bw(point), 1.0f));
}

gd_value vector_out(const world_space *space, bw_vec3 vector) {
    return write_vector(space, glms_mat4_mulv3(space->to_scene, from_bw(vector), 0.0f));
}

gd_value direction_out(const world_space *space, bw_vec3 direction) {
    const vec3s turned = glms_mat4_mulv3(space->to_scene, from_bw(direction), 0.0f);
    return write_vector(space, glms_vec3_normalize(turned));
}

bw_vec3 *unpack_vectors(gd_value packed, mat4s matrix, float w) {
    const size_t count = gd_size(packed);
    const size_t width = gd_type_of(packed) == GD(PACKED_VECTOR2_ARRAY) ? 2 : 3;
    const float *v = gd_items(packed);
    bw_vec3 *vectors = gd_scratch(count, sizeof *vectors);
    for (size_t i = 0; i < count; i++, v += width) {
        vectors[i] =
            to_bw(glms_mat4_mulv3(matrix, (vec3s){{v[0], v[1], width == 3 ? v[2] : 0}}, w));
    }
    return vectors;
}

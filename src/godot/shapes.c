// Turns Godot's shape resources into the library's shapes.
#include "shapes.h"

/// Lengths must be above zero, even for a node that grows from nothing.
#define SHORTEST 1e-6f

static float number(gd_value resource, const char *property) {
    return (float)gd_to_float(gd_get(resource, property));
}

static float stretched(mat4s stretch, int axis, float length) {
    return glm_max(length * glms_vec3_norm(glms_vec3(stretch.col[axis])), SHORTEST);
}

/// A round shape stays round, at the larger of its stretches along X and Y.
static shape_outline read_ball(gd_value resource, mat4s stretch) {
    const float radius = number(resource, "radius");
    return (shape_outline){.shape = bw_shape_sphere(glm_max(stretched(stretch, 0, radius),
                                                            stretched(stretch, 1, radius)))};
}

static shape_outline read_box(gd_value resource, mat4s stretch) {
    const gd_value given = gd_get(resource, "size");
    const bw_vec3 size = to_bw(read_vector(given));
    const float x = stretched(stretch, 0, size.x);
    const float y = stretched(stretch, 1, size.y);
    // A rectangle is so deep that its sides are always nearer than its front.
    const float z = gd_type_of(given) == GD(VECTOR2) ? x + y : stretched(stretch, 2, size.z);
    return (shape_outline){.shape = bw_shape_box(x, y, z)};
}

static shape_outline read_capsule(gd_value resource, mat4s stretch) {
    const float radius = stretched(stretch, 0, number(resource, "radius"));
    const float reach = glm_max(stretched(stretch, 1, number(resource, "height")) / 2 - radius, 0);
    return (shape_outline){
        .shape = bw_shape_capsule((bw_vec3){0, -reach, 0}, (bw_vec3){0, reach, 0}, radius)};
}

static shape_outline plane(vec3s normal, float distance, mat4s stretch) {
    const vec3s point = glms_vec3_scale(normal, distance / glms_vec3_norm2(normal));
    const mat4s for_normals = glms_mat4_transpose(glms_mat4_inv(stretch));
    return (shape_outline){.shape = bw_shape_plane(to_bw(glms_mat4_mulv3(for_normals, normal, 0))),
                           .offset = glms_mat4_mulv3(stretch, point, 0)};
}

static shape_outline read_line(gd_value resource, mat4s stretch) {
    return plane(read_vector(gd_get(resource, "normal")), number(resource, "distance"), stretch);
}

static shape_outline read_plane(gd_value resource, mat4s stretch) {
    const gd_value given = gd_get(resource, "plane");
    return plane(read_vector(gd_get(given, "normal")), number(given, "d"), stretch);
}

static shape_outline mesh(const bw_vec3 *corners, size_t count) {
    return (shape_outline){.shape.kind = count > 0 ? BW_SHAPE_MESH : BW_SHAPE_NONE,
                           .corners = corners,
                           .corner_count = count};
}

/// A wall through z = 0 from every `step`th point to the next one.
static shape_outline walls(gd_value packed, size_t step, mat4s stretch) {
    const size_t count = gd_size(packed);
    const bw_vec3 *points = unpack_vectors(packed, stretch, 1.0f);
    bw_vec3 *corners = gd_scratch(6 * count, sizeof *corners);
    size_t written = 0;
    for (size_t i = 0; i + step <= count; i += step) {
        const bw_vec3 a = points[i];
        const bw_vec3 b = points[(i + 1) % count];
        const bw_vec3 quad[] = {{a.x, a.y, -1}, {b.x, b.y, -1}, {b.x, b.y, 1},
                                {a.x, a.y, -1}, {b.x, b.y, 1},  {a.x, a.y, 1}};
        for (size_t k = 0; k < GD_COUNT(quad); k++) {
            corners[written++] = quad[k];
        }
    }
    return mesh(corners, written);
}

static shape_outline read_segment(gd_value resource, mat4s stretch) {
    const gd_value ends = GD_ARRAY(gd_get(resource, "a"), gd_get(resource, "b"));
    return walls(gd_as(ends, GD(PACKED_VECTOR2_ARRAY)), 2, stretch);
}

static shape_outline read_segments(gd_value resource, mat4s stretch) {
    return walls(gd_get(resource, "segments"), 2, stretch);
}

static shape_outline read_polygon(gd_value resource, mat4s stretch) {
    return walls(gd_get(resource, "points"), 1, stretch);
}

static shape_outline read_faces(gd_value resource, mat4s stretch) {
    const gd_value faces = gd_call(resource, "get_faces");
    return mesh(unpack_vectors(faces, stretch, 1.0f), gd_size(faces));
}

/// Cylinders, convex hulls and height maps, as the triangles that the engine shows them with.
static shape_outline read_solid(gd_value resource, mat4s stretch) {
    // A CollisionShape3D may have turned the faces of the original off.
    return read_faces(gd_call(gd_call(resource, "duplicate"), "get_debug_mesh"), stretch);
}

shape_outline read_outline(gd_value resource, mat4s stretch) {
    static const struct {
        const char *class_name;
        shape_outline (*read)(gd_value resource, mat4s stretch);
    } readers[] = {
        {"CircleShape2D", read_ball},
        {"SphereShape3D", read_ball},
        {"RectangleShape2D", read_box},
        {"BoxShape3D", read_box},
        {"CapsuleShape2D", read_capsule},
        {"CapsuleShape3D", read_capsule},
        {"WorldBoundaryShape2D", read_line},
        {"WorldBoundaryShape3D", read_plane},
        {"SegmentShape2D", read_segment},
        {"ConcavePolygonShape2D", read_segments},
        {"ConvexPolygonShape2D", read_polygon},
        {"ConcavePolygonShape3D", read_faces},
        {"Shape3D", read_solid},
    };
    for (size_t i = 0; i < GD_COUNT(readers); i++) {
        if (gd_is_a(resource, readers[i].class_name)) {
            return readers[i].read(resource, stretch);
        }
    }
    return (shape_outline){.shape.kind = BW_SHAPE_NONE};
}

bw_transform offset_pose(bw_transform pose, vec3s offset) {
    const versors turn = {{pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w}};
    pose.position = to_bw(glms_vec3_add(from_bw(pose.position), glms_quat_rotatev(turn, offset)));
    return pose;
}

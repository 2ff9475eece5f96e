// Makes, checks and sweeps each kind of shape.
#include "collision/solid.h"

/// The least radius or length of a shape.
#define THINNEST 1e-9

bw_shape bw_shape_sphere(float radius) {
    return (bw_shape){.kind = BW_SHAPE_SPHERE, .radius = radius};
}

bw_shape bw_shape_box(float x, float y, float z) {
    return (bw_shape){.kind = BW_SHAPE_BOX, .size = {x, y, z}};
}

bw_shape bw_shape_capsule(bw_vec3 from, bw_vec3 to, float radius) {
    return (bw_shape){.kind = BW_SHAPE_CAPSULE, .radius = radius, .from = from, .to = to};
}

bw_shape bw_shape_plane(bw_vec3 normal) {
    return (bw_shape){.kind = BW_SHAPE_PLANE, .normal = normal};
}

bw_shape bw_shape_mesh(bw_mesh_id mesh) {
    return (bw_shape){.kind = BW_SHAPE_MESH, .mesh = mesh};
}

bw_shape bw_shape_host(float radius) {
    return (bw_shape){.kind = BW_SHAPE_HOST, .radius = radius};
}

static bool check_length(bw_errors *errors, const char *name, float length) {
    return bw_check_range(errors, name, (double)length, THINNEST, BW_MAX_MAGNITUDE);
}

bool bw_check_shape(const bw_registry *meshes, bw_errors *errors, const char *name,
                    const bw_shape *shape, uint32_t kinds) {
    if (shape->kind > BW_SHAPE_HOST || (kinds >> shape->kind & 1u) == 0) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s.kind is %u, which is not a shape allowed here",
                  name, shape->kind);
        return false;
    }
    if (!bw_check_reserved(errors, name, shape->reserved, sizeof shape->reserved)) {
        return false;
    }
    switch (shape->kind) {
    case BW_SHAPE_NONE:
        return true;
    case BW_SHAPE_BOX:
        return check_length(errors, "shape.size.x", shape->size.x) &&
               check_length(errors, "shape.size.y", shape->size.y) &&
               check_length(errors, "shape.size.z", shape->size.z);
    case BW_SHAPE_CAPSULE:
        return check_length(errors, "shape.radius", shape->radius) &&
               bw_check_vec3(errors, "shape.from", shape->from) &&
               bw_check_vec3(errors, "shape.to", shape->to);
    case BW_SHAPE_PLANE:
        return bw_check_direction(errors, "shape.normal", shape->normal);
    case BW_SHAPE_MESH:
        return bw_registry_require(meshes, errors, "shape.mesh", BW_HANDLE(shape->mesh)) != BW_NONE;
    default:
        return check_length(errors, "shape.radius", shape->radius);
    }
}

bw_solid bw_solid_from(const bw_registry *meshes, const bw_shape *shape) {
    bw_solid solid = {.kind = shape->kind, .mesh = BW_NONE};
    if (shape->kind == BW_SHAPE_BOX) {
        solid.a = bw_vec3_from(bw_scale(bw_vec_from(shape->size), 0.5));
    } else if (shape->kind == BW_SHAPE_PLANE) {
        solid.a = bw_vec3_from(bw_unit_or(bw_vec_from(shape->normal), bw_vec_of(0, 0, 1)));
    } else if (shape->kind == BW_SHAPE_MESH) {
        solid.mesh = bw_registry_current(meshes, BW_HANDLE(shape->mesh));
    } else if (shape->kind == BW_SHAPE_CAPSULE) {
        solid.radius = shape->radius;
        solid.a = shape->from;
        solid.b = shape->to;
    } else if (shape->kind != BW_SHAPE_NONE) {
        solid.radius = shape->radius;
    }
    return solid;
}

bw_shape bw_shape_from(const bw_registry *meshes, const bw_solid *solid) {
    const bw_handle mesh = bw_registry_id(meshes, solid->mesh);
    switch (solid->kind) {
    case BW_SHAPE_BOX:
        return bw_shape_box(2.0f * solid->a.x, 2.0f * solid->a.y, 2.0f * solid->a.z);
    case BW_SHAPE_CAPSULE:
        return bw_shape_capsule(solid->a, solid->b, solid->radius);
    case BW_SHAPE_PLANE:
        return bw_shape_plane(solid->a);
    case BW_SHAPE_MESH:
        return bw_shape_mesh((bw_mesh_id){mesh.index, mesh.generation});
    default:
        return (bw_shape){.kind = solid->kind, .radius = solid->radius};
    }
}

bw_extent bw_solid_extent(const bw_registry *meshes, const bw_solid *solid) {
    const bw_vec a = bw_vec_from(solid->a);
    if (solid->kind == BW_SHAPE_BOX) {
        return (bw_extent){{0.0, 0.0, 0.0}, a, bw_length(a)};
    }
    if (solid->kind == BW_SHAPE_MESH) {
        const bw_mesh *const mesh = bw_registry_data(meshes, solid->mesh);
        return (bw_extent){bw_vec_from(mesh->center), bw_vec_from(mesh->half),
                           (double)mesh->radius};
    }
    // The rest are capsules, of no length if they are spheres.
    const double radius = (double)solid->radius;
    const bw_vec arm = bw_scale(bw_sub(bw_vec_from(solid->b), a), 0.5);
    return (bw_extent){bw_add(a, arm), bw_add(bw_vec_abs(arm), bw_vec_of(radius, radius, radius)),
                       bw_length(arm) + radius};
}

bw_nearest bw_solid_nearest(const bw_solid *solid, bw_vec point) {
    const bw_vec a = bw_vec_from(solid->a);
    const bw_vec x_axis = {1.0, 0.0, 0.0};
    switch (solid->kind) {
    case BW_SHAPE_BOX:
        return bw_nearest_on_box(a, point);
    case BW_SHAPE_PLANE:
        return (bw_nearest){bw_reject(point, a), a, bw_dot(point, a)};
    case BW_SHAPE_CAPSULE: {
        const bw_vec b = bw_vec_from(solid->b);
        return bw_nearest_on_sphere(bw_nearest_on_segment(a, b, point), (double)solid->radius,
                                    point, bw_perpendicular(bw_unit_or(bw_sub(b, a), x_axis)));
    }
    default:
        return bw_nearest_on_sphere(a, (double)solid->radius, point, x_axis);
    }
}

static double enter(const bw_solid *solid, const bw_segment *segment, const bw_nearest *start) {
    const bw_vec a = bw_vec_from(solid->a);
    switch (solid->kind) {
    case BW_SHAPE_BOX:
        return bw_enter_box(segment, a);
    case BW_SHAPE_PLANE:
        return (start->distance - segment->radius) / -bw_dot(segment->travel, a);
    case BW_SHAPE_CAPSULE:
        return bw_enter_capsule(segment, a, bw_vec_from(solid->b), (double)solid->radius);
    default:
        return bw_enter_sphere(segment, a, (double)solid->radius);
    }
}

double bw_solid_touch(const bw_registry *meshes, bw_simd simd, const bw_solid *solid,
                      const bw_segment *segment, bw_nearest *nearest) {
    if (solid->kind == BW_SHAPE_MESH) {
        return bw_mesh_touch(bw_registry_data(meshes, solid->mesh), simd, segment, nearest);
    }
    *nearest = bw_solid_nearest(solid, segment->from);
    const double gap = nearest->distance - segment->radius;
    if (gap <= 0.0) {
        return bw_is_leaving(segment, nearest) ? BW_MISS : 0.0;
    }
    // A convex shape lies wholly behind the plane at its nearest point.
    if (!(gap <= -bw_dot(segment->travel, nearest->normal))) {
        return BW_MISS;
    }
    const double fraction = enter(solid, segment, nearest);
    if (!(fraction <= 1.0)) {
        return BW_MISS;
    }
    // A ray's centre ends on the surface itself, so its face is taken from just outside.
    const bw_vec center = bw_add_scaled(segment->from, segment->travel, fraction);
    *nearest = bw_solid_nearest(solid, bw_add_scaled(center, segment->travel, -1e-12));
    return fraction;
}

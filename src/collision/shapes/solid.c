// Each kind of shape, and the table of them.
#include "collision/shapes/solid.h"
#include "collision/shapes/convex.h"

/// The least radius or length of a shape.
#define THINNEST 1e-9

static bool check_length(bw_errors *errors, const char *name, float length) {
    return bw_check_range(errors, name, (double)length, THINNEST, BW_MAX_MAGNITUDE);
}

/// Sweeps against a convex shape. `enter` is only asked about a segment that starts outside it.
BW_INLINE double touch_convex(const bw_solid *solid, const bw_segment *segment, bw_nearest *nearest,
                              bw_nearest (*nearest_on)(const bw_solid *, bw_vec),
                              double (*enter)(const bw_solid *, const bw_segment *)) {
    *nearest = nearest_on(solid, segment->from);
    const double gap = nearest->distance - segment->radius;
    if (gap <= 0.0) {
        return bw_is_leaving(segment, nearest) ? BW_MISS : 0.0;
    }
    // A convex shape lies wholly behind the plane at its nearest point.
    if (!(gap <= -bw_dot(segment->travel, nearest->normal))) {
        return BW_MISS;
    }
    const double fraction = enter(solid, segment);
    if (!(fraction <= 1.0)) {
        return BW_MISS;
    }
    // A ray's centre ends on the surface itself, so its face is taken from just outside.
    const bw_vec center = bw_add_scaled(segment->from, segment->travel, fraction);
    *nearest = nearest_on(solid, bw_add_scaled(center, segment->travel, -1e-12));
    return fraction;
}

// Spheres. A target with no shape, and the bounds of a host's, are spheres too.

static bool check_sphere(const bw_registry *meshes, bw_errors *errors, const bw_shape *shape) {
    (void)meshes;
    return shape->kind == BW_SHAPE_NONE || check_length(errors, "shape.radius", shape->radius);
}

static void store_sphere(const bw_registry *meshes, const bw_shape *shape, bw_solid *solid) {
    (void)meshes;
    solid->radius = shape->kind != BW_SHAPE_NONE ? shape->radius : 0.0f;
}

static void read_sphere(const bw_registry *meshes, const bw_solid *solid, bw_shape *shape) {
    (void)meshes;
    shape->radius = solid->radius;
}

static bw_extent extent_of_sphere(const bw_registry *meshes, const bw_solid *solid) {
    (void)meshes;
    const double radius = (double)solid->radius;
    return (bw_extent){{0.0, 0.0, 0.0}, {radius, radius, radius}, radius};
}

static bw_nearest nearest_on_sphere(const bw_solid *solid, bw_vec point) {
    return bw_nearest_on_sphere(bw_vec_of(0.0, 0.0, 0.0), (double)solid->radius, point,
                                bw_vec_of(1.0, 0.0, 0.0));
}

static double enter_sphere(const bw_solid *solid, const bw_segment *segment) {
    return bw_enter_sphere(segment, bw_vec_of(0.0, 0.0, 0.0), (double)solid->radius);
}

static double touch_sphere(const bw_registry *meshes, bw_simd simd, const bw_solid *solid,
                           const bw_segment *segment, bw_nearest *nearest) {
    (void)meshes, (void)simd;
    return touch_convex(solid, segment, nearest, nearest_on_sphere, enter_sphere);
}

static void draw_sphere(bw_pen *pen, const bw_registry *meshes, const bw_solid *solid) {
    (void)meshes;
    if (solid->radius > 0.0f) {
        bw_pen_sphere(pen, (bw_vec3){0.0f, 0.0f, 0.0f}, solid->radius);
    }
}

// Boxes.

static bool check_box(const bw_registry *meshes, bw_errors *errors, const bw_shape *shape) {
    (void)meshes;
    return check_length(errors, "shape.size.x", shape->size.x) &&
           check_length(errors, "shape.size.y", shape->size.y) &&
           check_length(errors, "shape.size.z", shape->size.z);
}

static void store_box(const bw_registry *meshes, const bw_shape *shape, bw_solid *solid) {
    (void)meshes;
    solid->a = bw_vec3_from(bw_scale(bw_vec_from(shape->size), 0.5));
}

static void read_box(const bw_registry *meshes, const bw_solid *solid, bw_shape *shape) {
    (void)meshes;
    shape->size = bw_vec3_from(bw_scale(bw_vec_from(solid->a), 2.0));
}

static bw_extent extent_of_box(const bw_registry *meshes, const bw_solid *solid) {
    (void)meshes;
    return (bw_extent){{0.0, 0.0, 0.0}, bw_vec_from(solid->a), bw_length(bw_vec_from(solid->a))};
}

static bw_nearest nearest_on_box(const bw_solid *solid, bw_vec point) {
    return bw_nearest_on_box(bw_vec_from(solid->a), point);
}

static double enter_box(const bw_solid *solid, const bw_segment *segment) {
    return bw_enter_box(segment, bw_vec_from(solid->a));
}

static double touch_box(const bw_registry *meshes, bw_simd simd, const bw_solid *solid,
                        const bw_segment *segment, bw_nearest *nearest) {
    (void)meshes, (void)simd;
    return touch_convex(solid, segment, nearest, nearest_on_box, enter_box);
}

static void draw_box(bw_pen *pen, const bw_registry *meshes, const bw_solid *solid) {
    (void)meshes;
    bw_pen_box(pen, (bw_vec3){-solid->a.x, -solid->a.y, -solid->a.z}, solid->a);
}

// Capsules.

static bool check_capsule(const bw_registry *meshes, bw_errors *errors, const bw_shape *shape) {
    (void)meshes;
    return check_length(errors, "shape.radius", shape->radius) &&
           bw_check_vec3(errors, "shape.from", shape->from) &&
           bw_check_vec3(errors, "shape.to", shape->to);
}

static void store_capsule(const bw_registry *meshes, const bw_shape *shape, bw_solid *solid) {
    (void)meshes;
    solid->radius = shape->radius;
    solid->a = shape->from;
    solid->b = shape->to;
}

static void read_capsule(const bw_registry *meshes, const bw_solid *solid, bw_shape *shape) {
    (void)meshes;
    shape->radius = solid->radius;
    shape->from = solid->a;
    shape->to = solid->b;
}

static bw_extent extent_of_capsule(const bw_registry *meshes, const bw_solid *solid) {
    (void)meshes;
    const double radius = (double)solid->radius;
    const bw_vec arm = bw_scale(bw_sub(bw_vec_from(solid->b), bw_vec_from(solid->a)), 0.5);
    return (bw_extent){bw_add(bw_vec_from(solid->a), arm),
                       bw_add(bw_vec_abs(arm), bw_vec_of(radius, radius, radius)),
                       bw_length(arm) + radius};
}

static bw_nearest nearest_on_capsule(const bw_solid *solid, bw_vec point) {
    const bw_vec a = bw_vec_from(solid->a);
    const bw_vec b = bw_vec_from(solid->b);
    return bw_nearest_on_sphere(
        bw_nearest_on_segment(a, b, point), (double)solid->radius, point,
        bw_perpendicular(bw_unit_or(bw_sub(b, a), bw_vec_of(1.0, 0.0, 0.0))));
}

static double enter_capsule(const bw_solid *solid, const bw_segment *segment) {
    return bw_enter_capsule(segment, bw_vec_from(solid->a), bw_vec_from(solid->b),
                            (double)solid->radius);
}

static double touch_capsule(const bw_registry *meshes, bw_simd simd, const bw_solid *solid,
                            const bw_segment *segment, bw_nearest *nearest) {
    (void)meshes, (void)simd;
    return touch_convex(solid, segment, nearest, nearest_on_capsule, enter_capsule);
}

static void draw_capsule(bw_pen *pen, const bw_registry *meshes, const bw_solid *solid) {
    (void)meshes;
    bw_pen_capsule(pen, solid->a, solid->b, solid->radius);
}

// Planes.

static bool check_plane(const bw_registry *meshes, bw_errors *errors, const bw_shape *shape) {
    (void)meshes;
    return bw_check_direction(errors, "shape.normal", shape->normal);
}

static void store_plane(const bw_registry *meshes, const bw_shape *shape, bw_solid *solid) {
    (void)meshes;
    solid->a = bw_vec3_from(bw_unit_or(bw_vec_from(shape->normal), bw_vec_of(0, 0, 1)));
}

static void read_plane(const bw_registry *meshes, const bw_solid *solid, bw_shape *shape) {
    (void)meshes;
    shape->normal = solid->a;
}

static bw_nearest nearest_on_plane(const bw_solid *solid, bw_vec point) {
    const bw_vec normal = bw_vec_from(solid->a);
    return (bw_nearest){bw_reject(point, normal), normal, bw_dot(point, normal)};
}

static double enter_plane(const bw_solid *solid, const bw_segment *segment) {
    const bw_vec normal = bw_vec_from(solid->a);
    return (bw_dot(segment->from, normal) - segment->radius) / -bw_dot(segment->travel, normal);
}

static double touch_plane(const bw_registry *meshes, bw_simd simd, const bw_solid *solid,
                          const bw_segment *segment, bw_nearest *nearest) {
    (void)meshes, (void)simd;
    return touch_convex(solid, segment, nearest, nearest_on_plane, enter_plane);
}

static void draw_plane(bw_pen *pen, const bw_registry *meshes, const bw_solid *solid) {
    (void)meshes;
    bw_pen_plane(pen, solid->a);
}

// Meshes.

static bool check_mesh(const bw_registry *meshes, bw_errors *errors, const bw_shape *shape) {
    return bw_registry_require(meshes, errors, "shape.mesh", BW_HANDLE(shape->mesh)) != BW_NONE;
}

static void store_mesh(const bw_registry *meshes, const bw_shape *shape, bw_solid *solid) {
    solid->mesh = bw_registry_current(meshes, BW_HANDLE(shape->mesh));
}

static void read_mesh(const bw_registry *meshes, const bw_solid *solid, bw_shape *shape) {
    const bw_handle id = bw_registry_id(meshes, solid->mesh);
    shape->mesh = (bw_mesh_id){id.index, id.generation};
}

static bw_extent extent_of_mesh(const bw_registry *meshes, const bw_solid *solid) {
    const bw_mesh *const mesh = bw_registry_data(meshes, solid->mesh);
    return (bw_extent){bw_vec_from(mesh->center), bw_vec_from(mesh->half), (double)mesh->radius};
}

static double touch_mesh(const bw_registry *meshes, bw_simd simd, const bw_solid *solid,
                         const bw_segment *segment, bw_nearest *nearest) {
    return bw_mesh_touch(bw_registry_data(meshes, solid->mesh), simd, segment, nearest);
}

static void draw_mesh(bw_pen *pen, const bw_registry *meshes, const bw_solid *solid) {
    const bw_mesh *const mesh = bw_registry_data(meshes, solid->mesh);
    const bw_triangle *const triangles = bw_mesh_triangles(mesh);
    for (uint32_t i = 0; i < mesh->bvh.item_count; i++) {
        for (int k = 0; k < 3; k++) {
            bw_pen_line(pen, triangles[i].corners[k], triangles[i].corners[(k + 1) % 3]);
        }
    }
}

#define ANYWHERE (BW_AS_TARGET | BW_AS_HULL | BW_AS_PART | BW_AS_REGION)

static const bw_shape_class classes[] = {
    [BW_SHAPE_NONE] = {ANYWHERE & ~BW_AS_PART, BW_FORM_EMPTY, check_sphere, store_sphere,
                       read_sphere, extent_of_sphere, nearest_on_sphere, touch_sphere, draw_sphere},
    [BW_SHAPE_SPHERE] = {ANYWHERE | BW_AS_SKIN, BW_FORM_ROUND, check_sphere, store_sphere,
                         read_sphere, extent_of_sphere, nearest_on_sphere, touch_sphere,
                         draw_sphere},
    [BW_SHAPE_BOX] = {ANYWHERE | BW_AS_SKIN, BW_FORM_CONVEX, check_box, store_box, read_box,
                      extent_of_box, nearest_on_box, touch_box, draw_box},
    [BW_SHAPE_CAPSULE] = {ANYWHERE | BW_AS_SKIN, BW_FORM_CONVEX, check_capsule, store_capsule,
                          read_capsule, extent_of_capsule, nearest_on_capsule, touch_capsule,
                          draw_capsule},
    [BW_SHAPE_PLANE] = {BW_AS_TARGET | BW_AS_REGION, BW_FORM_HALF_SPACE, check_plane, store_plane,
                        read_plane, extent_of_sphere, nearest_on_plane, touch_plane, draw_plane},
    [BW_SHAPE_MESH] = {ANYWHERE & ~BW_AS_REGION, BW_FORM_SURFACE, check_mesh, store_mesh, read_mesh,
                       extent_of_mesh, NULL, touch_mesh, draw_mesh},
    [BW_SHAPE_HOST] = {BW_AS_TARGET, BW_FORM_ROUND, check_sphere, store_sphere, read_sphere,
                       extent_of_sphere, nearest_on_sphere, touch_sphere, draw_sphere},
};

_Static_assert(BW_COUNT_OF(classes) == BW_SHAPE_COUNT, "each shape has a row");

const bw_shape_class *bw_shape_class_of(uint32_t kind) {
    return kind < BW_COUNT_OF(classes) ? &classes[kind] : NULL;
}

bool bw_check_shape(const bw_registry *meshes, bw_errors *errors, const char *name,
                    const bw_shape *shape, bw_shape_use use) {
    const bw_shape_class *const row = bw_shape_class_of(shape->kind);
    if (row == NULL || (row->uses & use) == 0) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s.kind is %u, which is not a shape allowed here",
                  name, shape->kind);
        return false;
    }
    if (shape->hollow && ((row->uses & BW_AS_SKIN) == 0 || use == BW_AS_REGION)) {
        bw_refuse(errors, BW_ERROR_ARGUMENT,
                  "%s.hollow is set, which only a target's sphere, box or capsule can be", name);
        return false;
    }
    return bw_check_reserved(errors, name, shape->reserved, sizeof shape->reserved) &&
           row->check(meshes, errors, shape);
}

bw_solid bw_solid_from(const bw_registry *meshes, const bw_shape *shape) {
    const bw_shape_class *const row = &classes[shape->kind];
    bw_solid solid = {.kind = (uint16_t)shape->kind,
                      .form = (uint16_t)(shape->hollow ? BW_FORM_SURFACE : row->form),
                      .mesh = BW_NONE};
    row->store(meshes, shape, &solid);
    return solid;
}

bw_shape bw_shape_from(const bw_registry *meshes, const bw_solid *solid) {
    bw_shape shape = {.kind = solid->kind, .hollow = bw_solid_is_hollow(solid)};
    classes[solid->kind].read(meshes, solid, &shape);
    return shape;
}

static bw_nearest nearest_on_solid(const void *solid, bw_vec point) {
    return bw_solid_nearest(solid, point);
}

double bw_solid_touch(const bw_registry *meshes, bw_simd simd, const bw_solid *solid,
                      const bw_segment *segment, bw_nearest *nearest) {
    const bw_shape_class *const row = &classes[solid->kind];
    const bw_convex convex = {nearest_on_solid, solid};
    if (bw_solid_is_hollow(solid) && row->nearest(solid, segment->from).distance < 0.0) {
        return bw_convex_touch_within(convex, segment, nearest);
    }
    return segment->is_capsule && row->nearest != NULL
               ? bw_convex_touch_capsule(convex, segment, nearest)
               : row->touch(meshes, simd, solid, segment, nearest);
}

// The nearest places on shapes, in their own frames.
#include "maths.glsl"
#include "collision/shapes/nearest.h"

struct Shape {
    uint kind;
    vec3 a, b;
    float radius;
};

// The normal of a side of a box: -X, +X, -Y and so on.
vec3 outward_of(uint side) {
    return vec3(equal(uvec3(side / 2u), uvec3(0, 1, 2))) * (side % 2u == 0u ? -1.0 : 1.0);
}

// The nearest place on a shape. Where every way out of a round one is as short, the normal
// is `fallback`.
bw_nearest surface_of(Shape shape, vec3 point, vec3 fallback) {
    if (shape.kind == BW_SHAPE_BOX) {
        return bw_nearest_on_box(shape.a, point);
    }
    if (shape.kind == BW_SHAPE_PLANE) {
        float height = dot(point, shape.a);
        return bw_nearest(point - shape.a * height, shape.a, height);
    }
    return bw_nearest_on_sphere(bw_nearest_on_segment(shape.a, shape.b, point), shape.radius, point,
                                fallback);
}

// The nearest place on a shape to the axis of a capsule, from center - arm to center + arm.
// `offset` leads from the axis's own nearest point to its centre.
bw_nearest surface_near(Shape shape, vec3 center, vec3 arm, vec3 fallback, out vec3 offset) {
    // The gap to a convex shape falls and then rises along a line, so halving finds its least.
    bw_nearest surface;
    float along = 0.0;
    float stride = 1.0;
    do {
        offset = -along * arm;
        surface = surface_of(shape, center - offset, fallback);
        float slope = dot(surface.normal, arm);
        stride = abs(slope) > 1e-6 * largest(arm) ? 0.5 * stride : 0.0;
        along -= sign(slope) * stride;
    } while (stride > 2e-6);
    return surface;
}

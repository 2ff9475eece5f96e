// The nearest places on shapes, in their own frames.
#include "maths.glsl"

struct Shape {
    uint kind;
    vec3 a, b;
    float radius;
};

struct Surface {
    vec3 point;
    vec3 normal;
    float gap; // From the point that was asked about; negative inside.
};

// The normal of a side of a box: -X, +X, -Y and so on.
vec3 outward_of(uint side) {
    return vec3(equal(uvec3(side / 2u), uvec3(0, 1, 2))) * (side % 2u == 0u ? -1.0 : 1.0);
}

Surface surface_about(vec3 core, float radius, vec3 point, vec3 fallback) {
    vec3 normal = unit_or(point - core, fallback);
    return Surface(core + normal * radius, normal, distance(point, core) - radius);
}

Surface box_surface(vec3 half_size, vec3 point, vec3 fallback) {
    vec3 excess = abs(point) - half_size;
    float most = max(excess.x, max(excess.y, excess.z));
    if (most > 1e-12) {
        return surface_about(clamp(point, -half_size, half_size), 0.0, point, fallback);
    }
    vec3 axis = excess.x == most ? vec3(1, 0, 0) : excess.y == most ? vec3(0, 1, 0) : vec3(0, 0, 1);
    float side = dot(point, axis) != 0.0 ? dot(point, axis) : dot(fallback, axis);
    vec3 normal = side < 0.0 ? -axis : axis;
    return Surface(point - normal * most, normal, most);
}

// The nearest place on a shape. Where every way out is as short, the normal is `fallback`.
Surface surface_of(Shape shape, vec3 point, vec3 fallback) {
    if (shape.kind == BW_SHAPE_BOX) {
        return box_surface(shape.a, point, fallback);
    }
    if (shape.kind == BW_SHAPE_PLANE) {
        float height = dot(point, shape.a);
        return Surface(point - shape.a * height, shape.a, height);
    }
    vec3 axis = shape.b - shape.a;
    float along = clamp(dot(point - shape.a, axis) / max(dot(axis, axis), 1e-30), 0.0, 1.0);
    return surface_about(shape.a + axis * along, shape.radius, point, fallback);
}

// The nearest place on a shape to the axis of a capsule, from center - arm to center + arm.
// `offset` leads from the axis's own nearest point to its centre.
Surface surface_near(Shape shape, vec3 center, vec3 arm, vec3 fallback, out vec3 offset) {
    // The gap to a convex shape falls and then rises along a line, so halving finds its least.
    Surface surface;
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

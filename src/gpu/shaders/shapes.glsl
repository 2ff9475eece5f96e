// Spheres swept against shapes, in the shape's own frame. A sweep runs from `start` by `path`, and
// gives the fraction of the path at which it first touches, or MISS.

#define MISS 2.0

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

// Against a ball about the origin. Working from the closest approach keeps a long path exact.
float sweep_ball(vec3 start, vec3 path, float radius) {
    float approach = -dot(start, path);
    if (dot(start, start) <= square(radius)) {
        return 0.0;
    }
    if (approach <= 0.0) {
        return MISS;
    }
    float closest = approach / dot(path, path);
    vec3 offset = start + path * closest;
    float room = square(radius) - dot(offset, offset);
    return room < 0.0 ? MISS : max(closest - sqrt(room / dot(path, path)), 0.0);
}

float sweep_capsule(vec3 start, vec3 path, vec3 a, vec3 b, float radius) {
    vec3 axis = unit_or(b - a, vec3(0));
    vec3 offset = start - a;
    // Seen along the axis, the cylinder is a ball. A sphere has no axis, and ends here.
    float side =
        sweep_ball(offset - axis * dot(offset, axis), path - axis * dot(path, axis), radius);
    float along = dot(offset + path * side, axis);
    if (side > 1.0 || (along >= 0.0 && along <= distance(a, b))) {
        return side;
    }
    return sweep_ball(along < 0.0 ? offset : start - b, path, radius);
}

float sweep_slabs(vec3 start, vec3 path, vec3 half_size) {
    float enter = 0.0;
    float leave = 1.0;
    for (int i = 0; i < 3; i++) {
        if (abs(path[i]) > 1e-20) {
            float near = (-sign(path[i]) * half_size[i] - start[i]) / path[i];
            float far = (sign(path[i]) * half_size[i] - start[i]) / path[i];
            enter = max(enter, near);
            leave = min(leave, far);
        } else if (abs(start[i]) > half_size[i]) {
            leave = -1.0;
        }
    }
    return enter <= leave ? enter : MISS;
}

// A sweep that enters the grown box beyond an edge or a corner first touches, if anything, a capsule
// on one of the three edges that meet at the nearest corner.
float sweep_box(vec3 start, vec3 path, vec3 half_size, float radius) {
    float outer = sweep_slabs(start, path, half_size + radius);
    vec3 beyond = vec3(greaterThan(abs(start + path * outer), half_size));
    if (outer > 1.0 || radius == 0.0 || beyond.x + beyond.y + beyond.z < 2.0) {
        return outer;
    }
    float first = MISS;
    vec3 axis = vec3(1, 0, 0);
    vec3 corner = half_size * sign(start + path * outer);
    for (int i = 0; i < 3; i++) {
        first = min(first, sweep_capsule(start, path, corner * (1.0 - axis) - half_size * axis,
                                         corner * (1.0 - axis) + half_size * axis, radius));
        axis = axis.zxy;
    }
    return first;
}

float sweep_shape(Shape shape, vec3 start, vec3 path, float radius) {
    if (shape.kind == BW_SHAPE_BOX) {
        return sweep_box(start, path, shape.a, radius);
    }
    if (shape.kind == BW_SHAPE_PLANE) {
        float height = dot(start, shape.a) - radius;
        float descent = -dot(path, shape.a);
        return height <= 0.0 ? 0.0 : height <= descent ? height / descent : MISS;
    }
    return sweep_capsule(start, path, shape.a, shape.b, shape.radius + radius);
}

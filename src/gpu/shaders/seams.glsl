// Makes shapes that touch act as one surface: finds the way out for a bullet that starts inside
// them, as src/collision/escape.c does, and hides their seams from rays, as bw_contact_weld does.
#include "probe.glsl"

// A way out leads through no more shapes than this.
#define MOST_SHAPES 16u
#define SEAM_SKINS 64.0

// A piece at one moment.
struct Solid {
    Shape shape;
    Pose pose;
    vec3 spin; // Radians in a step.
};

// What stops the bullet about a point.
struct Neighbours {
    uint first;      // The lowest of the pieces, or BW_NONE.
    Surface nearest; // Of those that the point is outside. Its normal is 0 if there is none.
};

Solid solid_at(uint index, bw_ticks moment) {
    bw_gpu_piece piece = piece_of(span, index);
    Body body = body_of(piece, index, piece_of(span, piece.target).track);
    float when = step_fraction(moment);
    Pose outer = pose_on(body.outer, when);
    return Solid(body.shape, pose_within(outer, pose_on(body.inner, when)),
                 TAU * (body.outer.axis * body.outer.turns +
                        rotate(outer.rotation, body.inner.axis * body.inner.turns)));
}

Surface surface_in_world(Solid solid, vec3 point) {
    Surface local = surface_of(solid.shape, to_local(solid.pose, point), vec3(1, 0, 0));
    return Surface(to_world(solid.pose, local.point), rotate(solid.pose.rotation, local.normal),
                   local.gap);
}

Neighbours neighbours_of(vec3 point, float radius, bw_ticks moment) {
    Neighbours found = Neighbours(BW_NONE, Surface(point, vec3(0), radius));
    Walk walk = begin_walk(span);
    uint index = BW_NONE;
    while (index != BW_NONE || goes_on(walk)) {
        if (index == BW_NONE) {
            bw_gpu_box box = load_box(walk.next);
            float gap = largest(point - clamp(point, box.low, max(box.low, box.high)));
            index = walk_on(walk, box, has(box.groups, type.stopped_by) && gap <= radius);
            continue;
        }
        effort += 2u;
        bw_gpu_piece piece = piece_of(span, index);
        bw_gpu_piece target = piece_of(span, piece.target);
        Surface surface = surface_in_world(solid_at(index, moment), point);
        if (surface.gap <= radius && has(piece.flags, BW_PIECE_COLLIDES) &&
            piece.kind != BW_SHAPE_NONE && !is_remote(piece.kind) && is_foe(target, own_side()) &&
            stands(piece, moment) && stands(target, moment)) {
            found.first = min(found.first, index);
            if (surface.gap > 0.0 && surface.gap < found.nearest.gap) {
                found.nearest = surface;
            }
        }
        index = piece.generation != 0u ? piece.next : BW_NONE;
    }
    return found;
}

// Brings a sphere back toward `start`, from `way` along a direction, and returns the way that is
// left where it meets a solid: below 0 if it does not. As in sweep_body, by Newton's method.
float come_back(Solid solid, vec3 start, vec3 direction, float way, float radius, out Surface met) {
    bool is_over = false;
    for (float pass = 0.0; !is_over; pass++) {
        effort++;
        vec3 center = start + direction * way;
        met = surface_in_world(solid, center);
        float gap = met.gap - radius;
        float slope = dot(met.normal, direction);
        bool touches = gap <= 0.25 * skin_at(center);
        way = touches && (pass == 0.0 || slope <= 1e-6) ? way
              : slope > 1e-6                            ? way - gap / slope
                                                        : -1.0;
        is_over = touches || way < 0.0 || pass >= MOST_APPROACHES;
    }
    return way;
}

// Whether the bullet, a velocity and a vector of length about 1 all lie square to an axis.
bool is_flat(vec3 axis, vec3 velocity, vec3 other) {
    return abs(dot(here.position, axis)) <= 4.0 * skin_at(here.position) &&
           abs(dot(velocity, axis)) <= 1e-5 * largest(velocity) && abs(dot(other, axis)) <= 1e-5;
}

// Carries the bullet along a direction until it is clear. Returns how far that is, or `limit` if it
// is no less, and sets `exit` to its contact with the last shape.
float leave_along(vec3 direction, float radius, bw_ticks moment, float limit, out Surface exit) {
    vec3 point = here.position;
    float gone = limit;
    exit = Surface(point, direction, 0.0);
    for (uint i = 0u; i < MOST_SHAPES; i++) {
        uint piece = neighbours_of(point, radius, moment).first;
        if (piece == BW_NONE) {
            return gone;
        }
        Solid solid = solid_at(piece, moment);
        float far = 2.0 * (distance(point, solid.pose.position) + radius + solid.shape.radius +
                           max(length(solid.shape.a), length(solid.shape.b)));
        float way = come_back(solid, point, direction, far, radius, exit);
        vec3 center = exit.point + exit.normal * radius;
        point = center + exit.normal * (2.0 * skin_at(center));
        gone = distance(center, here.position);
        if (way < -skin_at(center) || way == far || gone >= limit) {
            break;
        }
    }
    return limit;
}

// For a touch whose centre is inside `struck`: moves it to the nearest way out, if one is found.
// In a flat game, that way is in its plane.
void escape(inout Touch touch, Solid struck, float radius, bw_ticks moment) {
    vec3 origin = struck.pose.position / max(largest(struck.pose.position), 1.0);
    vec3 level = is_flat(vec3(0, 0, 1), here.velocity, origin)  ? vec3(0, 0, 1)
                 : is_flat(constants.up, here.velocity, origin) ? constants.up
                                                                : vec3(0);
    vec3 direction = touch.surface.normal;
    float least = BW_GPU_ENDLESS;
    // After the normal, it tries both ways along each axis of the piece.
    for (uint side = 0u; side <= 6u; side++) {
        Surface exit;
        float limit = 0.999 * least;
        float gone = abs(dot(direction, level)) < 1e-5
                         ? leave_along(direction, radius, moment, limit, exit)
                         : limit;
        if (gone < limit) {
            least = gone;
            touch.travel += cross(struck.spin, exit.point - touch.surface.point);
            touch.surface = Surface(exit.point, exit.normal, -max(gone - radius, 0.0));
            touch.offset = vec3(0);
        }
        direction = rotate(struck.pose.rotation, -outward_of(side));
    }
}

// Where a ray that came from `back` meets the seam between `struck` and another shape, gives its
// contact the normal of the surface that they form.
void weld(inout Surface contact, Solid struck, vec3 back, bw_ticks moment) {
    float skin = skin_at(contact.point);
    float seam = SEAM_SKINS * skin;
    vec3 center = contact.point + contact.normal * contact.gap;
    // A little way back the ray is outside every shape, and the nearest one is what it came over.
    Surface under = neighbours_of(center + back * seam, 2.0 * seam, moment).nearest;
    vec3 up = under.normal;
    if (abs(dot(contact.point - under.point, up)) <= 2.0 * skin &&
        dot(up, contact.normal) < 0.999 && dot(up, back) > 0.0) {
        // The side of a tile ends at that surface. A wall that rises from it does not.
        vec3 outward = unit_or(reject(contact.normal, up), up);
        Surface wall;
        if (come_back(struck, contact.point + (up - 64.0 * outward) * seam, outward, 128.0 * seam,
                      0.0, wall) < 0.0) {
            contact = Surface(center - up * contact.gap, up, contact.gap);
        }
    }
}

// Corrects the touch of `next`, which stops the bullet, for the shapes around its piece.
void join_shapes(inout Touch touch, Sweep sweep, bw_ticks moment) {
    uint kind = piece_of(span, next.index).kind;
    // A ray's touch may lie a rounding deep.
    bool is_inside = touch.fraction == 0.0 && touch.surface.gap < 0.0;
    bool is_ray = sweep.radius <= SEAM_SKINS * skin_at(touch.surface.point) &&
                  touch.fraction > 0.0 && kind != BW_SHAPE_SPHERE && !next.is_answer;
    if (is_inside || is_ray) {
        Solid struck = solid_at(next.index, moment);
        if (is_inside) {
            escape(touch, struck, sweep.radius, moment);
        } else {
            weld(touch.surface, struck, unit_or(sweep.from - sweep.to, touch.surface.normal),
                 moment);
        }
    }
}

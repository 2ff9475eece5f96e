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
    uint first;         // The lowest of the pieces, or BW_NONE...
    Solid solid;        // ...and that one.
    bw_nearest nearest; // Of those that the point is outside. Its normal is 0 if there is none.
    vec2 room; // How far the bullet is sure to pass the others, against and along a normal.
};

// A search for the nearest way out. It goes along the contact's normal, and then both ways along
// each axis of the piece.
struct Escape {
    uint tried; // Of those seven directions.
    vec3 direction;
    uint shapes;     // That it has left along this one...
    vec3 point;      // ...where it has got to...
    bw_nearest exit; // ...and its contact with the last, whose distance is how far it has gone.
    float limit;     // A way that is no shorter is no better.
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

bw_nearest surface_in_world(Solid solid, vec3 point) {
    bw_nearest local = surface_of(solid.shape, to_local(solid.pose, point), vec3(1, 0, 0));
    return bw_nearest(to_world(solid.pose, local.point), rotate(solid.pose.rotation, local.normal),
                   local.distance);
}

// Those within `radius`. The room is that of a sphere of `thickness`, from the piece of `next`.
Neighbours neighbours_of(vec3 point, float radius, bw_ticks moment, vec3 normal, float thickness) {
    Solid none = Solid(ball(point, 0.0), Pose(point, NO_ROTATION), vec3(0));
    Neighbours found = Neighbours(BW_NONE, none, bw_nearest(point, vec3(0), radius),
                                  vec2(BW_GPU_ENDLESS));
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
        Solid solid = solid_at(index, moment);
        bw_nearest surface = surface_in_world(solid, point);
        bool stops =
            all(bvec3(is_solid(piece), !is_remote(piece.kind), is_foe(target, own_side())));
        if (all(bvec4(surface.distance <= radius, stops, stands(piece, moment),
                      stands(target, moment)))) {
            if (index < found.first) {
                found.first = index;
                found.solid = solid;
            }
            if (surface.distance > 0.0 && surface.distance < found.nearest.distance) {
                found.nearest = surface;
            }
            // A convex shape lies wholly behind the plane at its nearest point.
            vec2 slopes = vec2(1, -1) * (index != next.index ? dot(surface.normal, normal) : 0.0);
            vec2 ways = max(surface.distance - thickness, 0.0) / max(slopes, 1e-3);
            found.room = mix(found.room, min(found.room, ways), greaterThan(slopes, vec2(1e-3)));
        }
        index = piece.generation != 0u ? piece.next : BW_NONE;
    }
    return found;
}

// Finds where a sphere in a solid leaves that along a direction; false if it never does. It comes
// back from outside by Newton's method, as in sweep_body.
bool leave(Solid solid, vec3 start, vec3 direction, float radius, out bw_nearest exit) {
    float way = 2.0 * (distance(start, solid.pose.position) + radius + solid.shape.radius +
                       max(length(solid.shape.a), length(solid.shape.b)));
    float passes = 0.0;
    bool is_clear;
    float slope;
    do {
        effort++;
        vec3 center = start + direction * way;
        exit = surface_in_world(solid, center);
        slope = dot(exit.normal, direction);
        is_clear = exit.distance - radius > 0.25 * skin_at(center);
        way -= (exit.distance - radius) / max(slope, 1e-6);
    } while (++passes < MOST_APPROACHES && is_clear && slope > 1e-6);
    return passes > 1.0 && !is_clear;
}

// Whether the bullet, a velocity and a vector of length about 1 all lie square to an axis.
bool is_flat(vec3 axis, vec3 velocity, vec3 other) {
    vec3 rises = vec3(dot(here.position, axis), dot(velocity, axis), dot(other, axis));
    vec3 limits = vec3(4.0 * skin_at(here.position), 1e-5 * largest(velocity), 1e-5);
    return all(lessThanEqual(abs(rises), limits));
}

// Whether a way out of `struck` keeps the bullet in the plane of a flat game, if it is in one.
bool is_level(vec3 direction, Solid struck) {
    vec3 origin = struck.pose.position / max(largest(struck.pose.position), 1.0);
    vec3 axis = is_flat(vec3(0, 0, 1), here.velocity, origin) ? vec3(0, 0, 1) : constants.up;
    return either(!is_flat(axis, here.velocity, origin), abs(dot(direction, axis)) < 1e-5);
}

// Takes a search out of one more shape. Where there is none, `touch` moves to that way out.
void escape_on(inout Escape escape, inout Touch touch, Neighbours around, Solid struck,
               float radius) {
    bool carries_on = both(around.first != BW_NONE, is_level(escape.direction, struck));
    if (carries_on) {
        carries_on = leave(around.solid, escape.point, escape.direction, radius, escape.exit);
        vec3 center = escape.exit.point + escape.exit.normal * radius;
        escape.point = center + escape.exit.normal * (2.0 * skin_at(center));
        escape.exit.distance = distance(center, here.position);
        escape.shapes++;
    } else if (escape.shapes > 0u) {
        escape.limit = 0.999 * escape.exit.distance;
        touch.travel += cross(struck.spin, escape.exit.point - touch.surface.point);
        touch.surface = escape.exit;
        touch.surface.distance = min(radius - escape.exit.distance, 0.0);
        touch.offset = vec3(0);
    }
    if (!carries_on || escape.exit.distance >= escape.limit || escape.shapes == MOST_SHAPES) {
        escape.direction = rotate(struck.pose.rotation, -outward_of(escape.tried++));
        escape.shapes = 0u;
        escape.point = here.position;
    }
}

// Where a ray that came from `back`, over `under`, meets the seam between that and `struck`, gives
// its contact the normal of the surface that they form.
void weld(inout bw_nearest contact, Solid struck, bw_nearest under, vec3 back, float skin) {
    vec3 up = under.normal;
    // The side of a tile ends at that surface. A wall that rises from it does not.
    bw_nearest top = surface_in_world(struck, contact.point + up * (SEAM_SKINS * skin));
    if (all(bvec4(abs(dot(contact.point - under.point, up)) <= 2.0 * skin, dot(up, back) > 0.0,
                  dot(up, contact.normal) < 0.999, dot(up, top.normal) >= 0.999))) {
        contact.point += (contact.normal - up) * contact.distance;
        contact.normal = up;
    }
}

// Corrects the touch of `next`, which stops the bullet, for the shapes around its piece. For a
// capsule that may bounce or land, it finds the `room` that they leave.
void join_shapes(inout Touch touch, inout vec2 room, Sweep sweep, bw_ticks moment) {
    float skin = skin_at(touch.surface.point);
    float seam = SEAM_SKINS * skin;
    bool is_inside = touch.fraction == 0.0 && touch.surface.distance < 0.0;
    bool is_ray = touch.fraction > 0.0 && sweep.radius <= seam && !next.is_answer &&
                  piece_of(span, next.index).kind != BW_SHAPE_SPHERE;
    bool measures = all(bvec4(sweep.half_length > 0.0, type.bounces > 0u, !is(BW_IS_LANDED),
                              !either(is_inside, next.is_answer)));
    if (!any(bvec3(is_inside, is_ray, measures))) {
        return;
    }
    Solid struck = solid_at(next.index, moment);
    // A little way back a ray is outside every shape, and the nearest one is what it came over.
    vec3 back = unit_or(sweep.from - sweep.to, touch.surface.normal);
    vec3 behind = touch.surface.point + touch.surface.normal * touch.surface.distance + back * seam;
    Escape escape =
        Escape(0u, touch.surface.normal, 0u, here.position, touch.surface, BW_GPU_ENDLESS);
    // One loop serves all three, so that the kernel has one copy of neighbours_of.
    do {
        float reach = is_ray ? 2.0 * seam : sweep.radius + (measures ? sweep.half_length : 0.0);
        Neighbours around = neighbours_of(is_ray ? behind : escape.point, reach, moment,
                                          touch.surface.normal, sweep.radius + skin);
        if (is_ray) {
            weld(touch.surface, struck, around.nearest, back, skin);
        } else if (is_inside) {
            escape_on(escape, touch, around, struck, sweep.radius);
        } else {
            room = around.room;
            measures = false;
        }
        is_ray = false;
    } while (either(measures, both(is_inside, escape.tried < 7u)));
}

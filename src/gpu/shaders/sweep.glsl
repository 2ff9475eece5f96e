// Follows a sphere or a capsule in the moving frame of a piece, as src/collision/sweep.c does.
#include "buffers.glsl"
#include "gpu/arcs.h"
#include "shapes.glsl"

#define CHORD_ERROR 5e-5
#define CHORD_TURN 0.02
#define MOST_CHORDS 128.0
// Of Newton's method, besides one for each chord. Only a sweep that skims a curve needs many.
#define MOST_APPROACHES 32.0

// As bw_sweep.
struct Sweep {
    vec3 from, to;
    float radius, half_length;
    vec3 first_velocity, last_velocity; // A capsule lies along their interpolation.
    float start, end;
};

// What a sweep lets pass, and what it does not.
struct Leniency {
    float slop;  // An overlap this deep, while it is leaving.
    bool trails; // Any overlap, while its centre is leaving.
    float cling; // A gap this wide at its start is a touch, if it is closing.
};

#define STRICT Leniency(0.0, false, 0.0)

// A piece, and the target that it belongs to.
struct Body {
    Shape shape;
    bw_gpu_track outer; // The target's.
    bw_gpu_track inner; // A part's, within that.
};

// How a sweep lies to a body at one of its fractions, in the world.
struct Touch {
    float fraction; // Or MISS.
    bw_nearest surface;
    vec3 offset; // As in bw_contact.
    vec3 travel; // Of the surface in a step, at the rate that it has now.
};

#define NO_TOUCH Touch(MISS, bw_nearest(vec3(0), vec3(0), 0.0), vec3(0), vec3(0))

const bw_gpu_track STILL = bw_gpu_track(NO_ROTATION, vec3(0), 0.0, vec3(0), 0u, vec3(0), 0u);

Shape ball(vec3 center, float radius) {
    return Shape(BW_SHAPE_SPHERE, center, center, radius);
}

Body body_of(bw_gpu_piece piece, uint index, bw_gpu_track target) {
    Body body = Body(Shape(piece.kind, piece.a, piece.b, piece.radius), target, STILL);
    if (piece.target != index) {
        body.inner = piece.track;
    }
    return body;
}

Pose pose_within(Pose outer, Pose inner) {
    return Pose(to_world(outer, inner.position), compose(outer.rotation, inner.rotation));
}

vec3 point_at(Sweep sweep, float fraction) {
    return sweep.from + (sweep.to - sweep.from) * fraction;
}

// As bw_sweep_arm.
vec3 arm_at(Sweep sweep, float fraction) {
    return sweep.half_length *
           unit_or(mix(sweep.first_velocity, sweep.last_velocity, fraction),
                   unit_or(sweep.first_velocity - sweep.last_velocity, vec3(1, 0, 0)));
}

Touch touch_at(Body body, Sweep sweep, float fraction) {
    float when = mix(sweep.start, sweep.end, fraction);
    Pose outer = pose_on(body.outer, when);
    Pose inner = pose_on(body.inner, when);
    Pose pose = pose_within(outer, inner);
    vec3 path =
        sweep.to - sweep.from - (body.outer.to - body.outer.from) * (sweep.end - sweep.start);
    vec3 offset;
    bw_nearest local = surface_near(body.shape, to_local(pose, point_at(sweep, fraction)),
                                 unrotate(pose.rotation, arm_at(sweep, fraction)),
                                 unrotate(pose.rotation, unit_or(-path, vec3(1, 0, 0))), offset);
    vec3 arm = rotate(inner.rotation, local.point);
    vec3 from_origin = rotate(outer.rotation, inner.position + arm);
    return Touch(
        fraction,
        bw_nearest(outer.position + from_origin, rotate(pose.rotation, local.normal),
                   local.distance),
        rotate(pose.rotation, offset),
        travel_on(body.outer, from_origin) + rotate(outer.rotation, travel_on(body.inner, arm)));
}

// The fractions between which a sweep is within reach of a body, and the length of a chord there:
// a part of the sweep in which the two may be taken not to turn.
vec3 cut(Body body, Sweep sweep) {
    vec3 swing = arm_at(sweep, 1.0) - arm_at(sweep, 0.0);
    float chords = 1.0 + floor(length(swing) / max(CHORD_TURN * sweep.half_length, 1e-20));
    float angle = TAU * (body.outer.turns + body.inner.turns) * abs(sweep.end - sweep.start);
    bool is_round = all(bvec3(body.shape.kind == BW_SHAPE_SPHERE, body.inner.from == vec3(0),
                              body.inner.to == vec3(0)));
    vec2 part = vec2(0, 1);
    if (angle > 0.0 && !is_round) {
        vec3 from = sweep.from - mix(body.outer.from, body.outer.to, sweep.start);
        vec3 to = sweep.to - mix(body.outer.from, body.outer.to, sweep.end);
        float reach = max(length(body.shape.a), length(body.shape.b)) + body.shape.radius +
                      max(length(body.inner.from), length(body.inner.to));
        float farthest = max(length(from), length(to));
        reach = (body.shape.kind == BW_SHAPE_PLANE ? farthest : min(reach, farthest)) +
                sweep.radius + sweep.half_length + 1e-6;
        bw_stay stay = bw_stay_in(true, vec3(1.001 * reach), from, to - from);
        part =
            stay.enter < stay.leave ? vec2(max(stay.enter, 0.0), min(stay.leave, 1.0)) : vec2(1, 0);
        float share = part.y - part.x;
        float way = (distance(from, to) + distance(body.inner.from, body.inner.to)) * share;
        float error = (2.0 * way + reach * angle * share) * angle * share / 8.0;
        chords += floor(sqrt(abs(error) / (CHORD_ERROR * reach)));
    }
    return vec3(part, (part.y - part.x) / min(chords, MOST_CHORDS));
}

// Where a sweep first touches a body, from the fraction `first` on. A convex shape lies wholly
// behind the plane at its nearest point, so the sweep can go as far as that plane, again and again.
Touch sweep_body(Body body, Sweep sweep, float first, Leniency leniency) {
    vec3 part = cut(body, sweep);
    vec3 path = sweep.to - sweep.from;
    vec3 swing = (arm_at(sweep, 1.0) - arm_at(sweep, 0.0)) / max(sweep.half_length, 1e-20);
    Touch touch = NO_TOUCH;
    float fraction = max(part.x, first);
    bool touches = false;
    for (float pass = 0.0; !touches && fraction <= part.y; pass++) {
        touch = touch_at(body, sweep, fraction);
        effort += sweep.half_length > 0.0 ? 20u : 2u;
        float gap = touch.surface.distance - sweep.radius;
        float closing = dot(touch.travel * (sweep.end - sweep.start) - path, touch.surface.normal);
        float approach = closing + dot(swing, touch.surface.normal) *
                                       dot(touch.offset, unit_or(arm_at(sweep, fraction), vec3(0)));
        float close = 0.25 * skin_at(point_at(sweep, fraction)) * (fraction == 1.0 ? 2.0 : 1.0);
        bool is_forgiven = leniency.trails
                               ? closing <= 0.0
                               : approach <= 0.0 && -gap <= leniency.slop && leniency.slop > 0.0;
        touches = gap <= close ? !is_forgiven
                               : fraction == 0.0 && gap <= leniency.cling && approach > 0.0;

        float next = min(fraction + part.z, part.y);
        bool arrives = both(gap > close, gap - approach * (next - fraction) <= 4.0 * close);
        // A long path has too few fractions to come close. One that cannot go on is there.
        float nearer = min(fraction + gap / max(approach, 1e-20), next);
        touches = touches || (arrives && approach > 0.0 && nearer <= fraction && fraction < part.y);
        bool is_over = fraction == part.y || (!arrives && part.z == 1.0) ||
                       pass > MOST_CHORDS + MOST_APPROACHES;
        fraction = is_over ? MISS : arrives ? nearer : next;
    }
    touch.fraction = touches ? touch.fraction : MISS;
    return touch;
}

// Follows a sweep in the moving frame of a piece, as src/collision/sweep.c does.

#define CHORD_ERROR 5e-5
#define MOST_CHORDS 128.0

struct Contact {
    float fraction; // Of the sweep, or MISS.
    uint piece;
};

// A piece, and the target that it belongs to.
struct Body {
    Shape shape;
    bw_gpu_track outer; // The target's.
    bw_gpu_track inner; // A part's, within that.
    float reach;
};

const bw_gpu_track STILL = bw_gpu_track(NO_ROTATION, vec3(0), 0.0, vec3(0), 0u, vec3(0), 0u);

// `base` is the index of the step's piece 0.
Body body_of(uint base, uint piece) {
    uint index = base + piece;
    uint target = pieces[index].target;
    Shape shape = Shape(pieces[index].kind, pieces[index].a, pieces[index].b, pieces[index].radius);
    Body body = Body(shape, pieces[base + target].track, STILL, pieces[index].reach);
    if (target != piece) {
        body.inner = pieces[index].track;
    }
    return body;
}

// A target's own sphere is swept in the world's axes, however it spins.
void stop_needless_spin(inout Body body, bool is_part) {
    if (!is_part && body.shape.kind == BW_SHAPE_SPHERE) {
        body.outer.turns = 0.0;
    }
}

Pose pose_of(Body body, float when) {
    Pose outer = pose_on(body.outer, when);
    Pose inner = pose_on(body.inner, when);
    return Pose(to_world(outer, inner.position), compose(outer.rotation, inner.rotation));
}

// How far the point of a body that is at `point` would go in a step, at the rate that it has now.
vec3 travel_of(Body body, vec3 point, float when) {
    Pose outer = pose_on(body.outer, when);
    vec3 arm = to_local(outer, point) - mix(body.inner.from, body.inner.to, when);
    return travel_on(body.outer, point - outer.position) +
           rotate(outer.rotation, travel_on(body.inner, arm));
}

vec3 point_at(Sweep sweep, float fraction) {
    return sweep.from + (sweep.to - sweep.from) * fraction;
}

float when_at(Sweep sweep, float fraction) {
    return sweep.start + (sweep.end - sweep.start) * fraction;
}

// The fractions between which a sweep is within reach of a body, and the chords that this needs.
vec3 cut(Body body, Sweep sweep) {
    vec3 from = sweep.from - mix(body.outer.from, body.outer.to, sweep.start);
    vec3 to = sweep.to - mix(body.outer.from, body.outer.to, sweep.end);
    float angle = TAU * (body.outer.turns + body.inner.turns) * (sweep.end - sweep.start);
    if (angle == 0.0) {
        return vec3(0, 1, 1);
    }
    float reach = body.reach + max(length(body.inner.from), length(body.inner.to));
    reach = min(reach, max(length(from), length(to))) + sweep.radius + 1e-6;
    float first = sweep_ball(from, to - from, 1.001 * reach);
    float last = 1.0 - sweep_ball(to, from - to, 1.001 * reach);
    float share = last - first;
    float way = (distance(from, to) + distance(body.inner.from, body.inner.to)) * share;
    float error = (2.0 * way + reach * angle * share) * angle * share / 8.0;
    float chords = min(floor(1.0 + sqrt(abs(error) / (CHORD_ERROR * reach))), MOST_CHORDS);
    return vec3(first, last, share >= 0.0 ? chords : 0.0);
}

// As bw_solid_touch. An overlap of at most `slop` is forgiven if the sweep is leaving.
float touch(Shape shape, vec3 start, vec3 path, float radius, float slop) {
    Surface nearest = surface_of(shape, start, vec3(1, 0, 0));
    float gap = nearest.gap - radius;
    float approach = -dot(path, nearest.normal);
    if (gap <= 0.0) {
        return slop > 0.0 && -gap <= slop && approach <= 0.0 ? MISS : 0.0;
    }
    // A convex shape lies wholly behind the plane at its nearest point.
    return gap <= approach ? sweep_shape(shape, start, path, radius) : MISS;
}

// The fraction at which a sweep first touches a body, or MISS.
float sweep_body(Body body, Sweep sweep, float slop) {
    vec3 part = cut(body, sweep);
    float first = part.x;
    vec3 start = vec3(0);
    // Pass 0 only finds the start.
    for (float chord = 0.0; chord <= part.z && part.z > 0.0; chord++) {
        float last = mix(part.x, part.y, chord / part.z);
        vec3 end = to_local(pose_of(body, when_at(sweep, last)), point_at(sweep, last));
        float share = chord > 0.0 ? touch(body.shape, start, end - start, sweep.radius, slop) : MISS;
        if (share <= 1.0) {
            return first + (last - first) * share;
        }
        start = end;
        first = last;
    }
    return MISS;
}

// The place that a sweep touches at a fraction, in the world.
Surface surface_at(Body body, Sweep sweep, float fraction) {
    Pose pose = pose_of(body, when_at(sweep, fraction));
    vec3 center = point_at(sweep, fraction);
    vec3 path = sweep.to - sweep.from - travel_of(body, center, when_at(sweep, fraction)) *
                                            (sweep.end - sweep.start);
    vec3 back = unrotate(pose.rotation, unit_or(-path, vec3(1, 0, 0)));
    // A ray's centre ends on the surface itself, so its face is taken from just outside.
    float offset = fraction > 0.0 && sweep.radius == 0.0 ? skin_at(center) : 0.0;
    Surface local = surface_of(body.shape, to_local(pose, center) + back * offset, back);
    return Surface(to_world(pose, local.point), rotate(pose.rotation, local.normal), local.gap);
}

// Whether a sweep comes near a target's bounding sphere.
bool reaches_sphere(Sweep sweep, uint target) {
    bw_gpu_track track = pieces[target].track;
    vec3 center = rotate(track.rotation, pieces[target].whole_center);
    vec3 from = sweep.from - mix(track.from, track.to, sweep.start) - center;
    vec3 to = sweep.to - mix(track.from, track.to, sweep.end) - center;
    float swing = length(center) * min(TAU * track.turns, 2.0);
    float radius = pieces[target].whole_radius + swing + sweep.radius + 8.0 * skin_at(sweep.to);
    return sweep_ball(from, to - from, radius) <= 1.0;
}

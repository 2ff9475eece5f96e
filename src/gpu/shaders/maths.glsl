// Ticks, rotations and random numbers, as the core has them.

#define TICKS_PER_SECOND 705600000.0
#define TWO_TO_THE_32 4294967296.0
#define TAU 6.28318530718
#define NO_ROTATION vec4(0, 0, 0, 1)

// Ticks are signed 64-bit numbers, with the low word in x.

bool is_before(bw_ticks a, bw_ticks b) {
    return int(a.y) < int(b.y) || (a.y == b.y && a.x < b.x);
}

bw_ticks earlier(bw_ticks a, bw_ticks b) {
    return is_before(a, b) ? a : b;
}

bw_ticks later(bw_ticks a, bw_ticks b) {
    return is_before(a, b) ? b : a;
}

bw_ticks add_ticks(bw_ticks a, bw_ticks b) {
    uint low = a.x + b.x;
    return bw_ticks(low, a.y + b.y + uint(low < a.x));
}

float seconds_between(bw_ticks from, bw_ticks to) {
    uint low = to.x - from.x;
    // Taking the low word as signed keeps short spans exact whichever way they run.
    int high = int(to.y - from.y - uint(to.x < from.x) + (low >> 31));
    return (float(high) * TWO_TO_THE_32 + float(int(low))) * (1.0 / TICKS_PER_SECOND);
}

// The moment at a fraction, from 0 to 1, of the way from `start` to `end`.
bw_ticks moment_of(bw_ticks start, bw_ticks end, float fraction) {
    float ticks = fraction * seconds_between(start, end) * TICKS_PER_SECOND;
    float high = floor(ticks / TWO_TO_THE_32);
    return earlier(add_ticks(start, bw_ticks(ticks - high * TWO_TO_THE_32, high)), end);
}

// How far a moment is from `start` to `end`. An empty span has always ended.
float fraction_of(bw_ticks start, bw_ticks end, bw_ticks moment) {
    if (!is_before(moment, end)) {
        return 1.0;
    }
    return max(seconds_between(start, moment), 0.0) / max(seconds_between(start, end), 1e-10);
}

float square(float x) {
    return x * x;
}

float largest(vec3 v) {
    return max(abs(v.x), max(abs(v.y), abs(v.z)));
}

// How far from a surface a bullet near `point` is set, to stay clear of it through all rounding.
float skin_at(vec3 point) {
    return 1e-6 * (largest(point) + 2.0);
}

vec3 unit_or(vec3 v, vec3 fallback) {
    float length_squared = dot(v, v);
    return length_squared > 1e-30 ? v / sqrt(length_squared) : fallback;
}

// As bw_perpendicular.
vec3 perpendicular(vec3 unit) {
    return normalize(abs(unit.z) < 0.9 ? vec3(-unit.y, unit.x, 0.0) : vec3(0.0, unit.z, -unit.y));
}

// The cosine and the sine. GLSL sets no bound on the error of its own, so this sums their series
// for an eighth of the angle and doubles it three times.
vec2 unit_circle(float turns) {
    float x = (turns - round(turns)) * (TAU / 8.0);
    float xx = x * x;
    float sine = x * (1.0 - xx / 6.0 * (1.0 - xx / 20.0 * (1.0 - xx / 42.0)));
    float versine = xx / 2.0 * (1.0 - xx / 12.0 * (1.0 - xx / 30.0 * (1.0 - xx / 56.0)));
    for (int i = 0; i < 3; i++) {
        float doubled = 2.0 * sine * (1.0 - versine);
        versine = 2.0 * sine * sine;
        sine = doubled;
    }
    return vec2(1.0 - versine, sine);
}

vec4 rotation_about(vec3 axis, float turns) {
    vec2 half_angle = unit_circle(0.5 * turns);
    return vec4(axis * half_angle.y, half_angle.x);
}

vec3 rotate(vec4 rotation, vec3 v) {
    vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

vec3 unrotate(vec4 rotation, vec3 v) {
    return rotate(vec4(-rotation.xyz, rotation.w), v);
}

// `inner`, then `outer`.
vec4 compose(vec4 outer, vec4 inner) {
    return vec4(outer.w * inner.xyz + inner.w * outer.xyz + cross(outer.xyz, inner.xyz),
                outer.w * inner.w - dot(outer.xyz, inner.xyz));
}

struct Pose {
    vec3 position;
    vec4 rotation;
};

Pose pose_on(bw_gpu_track track, float when) {
    vec3 position = track.from + (track.to - track.from) * when;
    return Pose(position, compose(rotation_about(track.axis, track.turns * when), track.rotation));
}

vec3 to_world(Pose pose, vec3 point) {
    return pose.position + rotate(pose.rotation, point);
}

vec3 to_local(Pose pose, vec3 point) {
    return unrotate(pose.rotation, point - pose.position);
}

// How far a point at `arm` from a track's origin would go in a step, at the rate that it has now.
vec3 travel_on(bw_gpu_track track, vec3 arm) {
    return track.to - track.from + cross(track.axis * (TAU * track.turns), arm);
}

// As bw_mix.
uint mix_seed(uint seed, uint value) {
    uint x = seed + (value + 1u) * 0x9E3779B9u;
    x = (x ^ (x >> 16)) * 0x85EBCA6Bu;
    x = (x ^ (x >> 13)) * 0xC2B2AE35u;
    return x ^ (x >> 16);
}

// As bw_random: evenly from -1 up to 1.
float random(uint seed, uint draw) {
    return float(mix_seed(seed, draw) >> 8) / 8388608.0 - 1.0;
}

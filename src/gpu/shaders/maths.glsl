// Ticks, rotations and random numbers, as the core has them. These are inlined hundreds of times,
// so they avoid branches and loops, which are what takes a driver long to compile.
#include "gpu/records.h"

#define BW_TICKS_PER_SECOND 705600000.0
#define TWO_TO_THE_32 4294967296.0
#define TAU 6.28318530718
#define NO_ROTATION vec4(0, 0, 0, 1)
#define NEVER bw_ticks(0, 1 << 29)
#define SUBSTEP 2940000u
#define MISS 2.0

bool has(uint bits, uint any_of) {
    return (bits & any_of) != 0u;
}

// Unlike && and ||, these work out both sides, and so make no branch. Measure each new use
// on both APIs: one can slow a whole kernel on NVIDIA's OpenGL driver.

bool both(bool a, bool b) {
    return a && b;
}

bool either(bool a, bool b) {
    return a || b;
}

// Ticks are signed 64-bit numbers, with the low word in x.

bw_ticks subtract_ticks(bw_ticks a, bw_ticks b) {
    return bw_ticks(a.x - b.x, a.y - b.y - uint(a.x < b.x));
}

bool is_before(bw_ticks a, bw_ticks b) {
    return int(subtract_ticks(a, b).y) < 0;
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

bw_ticks after(bw_ticks moment, uint ticks) {
    return add_ticks(moment, bw_ticks(ticks, 0));
}

bw_ticks multiply_ticks(bw_ticks a, uint factor) {
    bw_ticks product;
    umulExtended(a.x, factor, product.y, product.x);
    return bw_ticks(product.x, product.y + a.y * factor);
}

float float_of(bw_ticks a) {
    // Taking the low word as signed keeps short spans exact whichever way they run.
    return float(int(a.y + (a.x >> 31))) * TWO_TO_THE_32 + float(int(a.x));
}

// For a number that is not negative.
bw_ticks ticks_of(float ticks) {
    float high = floor(ticks / TWO_TO_THE_32);
    return bw_ticks(ticks - high * TWO_TO_THE_32, high);
}

// The low word of a / b, for an `a` that is not negative. `a` becomes the remainder.
uint divide_ticks(inout bw_ticks a, bw_ticks b) {
    uint quotient = 0u;
    while (!is_before(a, b)) {
        // A float's quotient is taken a little short, so each pass gains some 20 bits.
        uint part = uint(clamp(0.999999 * float_of(a) / float_of(b), 1.0, 4e9));
        a = subtract_ticks(a, multiply_ticks(b, part));
        quotient += part;
    }
    return quotient;
}

uint coarse(bw_ticks moment) {
    return moment.x >> BW_COARSE_BITS | moment.y << (32u - BW_COARSE_BITS);
}

float seconds_between(bw_ticks from, bw_ticks to) {
    return float_of(subtract_ticks(to, from)) * (1.0 / BW_TICKS_PER_SECOND);
}

// The moment at a fraction, from 0 to 1, of the way from `start` to `end`.
bw_ticks moment_of(bw_ticks start, bw_ticks end, float fraction) {
    float ticks = fraction * float_of(subtract_ticks(end, start));
    bw_ticks moment = earlier(add_ticks(start, ticks_of(ticks)), end);
    return fraction < 1.0 ? moment : end;
}

// How far a moment is from `start` to `end`. An empty span has always ended.
float fraction_of(bw_ticks start, bw_ticks end, bw_ticks moment) {
    float part = max(seconds_between(start, moment), 0.0) / max(seconds_between(start, end), 1e-10);
    return is_before(moment, end) ? part : 1.0;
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
    vec3 unit = v / sqrt(max(length_squared, 1e-30));
    return length_squared > 1e-30 ? unit : fallback;
}

vec3 reject(vec3 v, vec3 unit) {
    return v - unit * dot(v, unit);
}

// As bw_perpendicular.
vec3 perpendicular(vec3 unit) {
    return normalize(abs(unit.z) < 0.9 ? vec3(-unit.y, unit.x, 0.0) : vec3(0.0, unit.z, -unit.y));
}

// The versine and the sine of twice an angle, from its own.
vec2 doubled(vec2 angle) {
    return 2.0 * angle.y * vec2(angle.y, 1.0 - angle.x);
}

// The cosine and the sine. GLSL sets no bound on the error of its own, so this sums their series
// for an eighth of the angle and doubles it three times.
vec2 unit_circle(float turns) {
    float x = (turns - round(turns)) * (TAU / 8.0);
    float xx = x * x;
    float sine = x * (1.0 - xx * (1.0 / 6.0 - xx * (1.0 / 120.0 - xx * (1.0 / 5040.0))));
    float versine = xx * (0.5 - xx * (1.0 / 24.0 - xx * (1.0 / 720.0 - xx * (1.0 / 40320.0))));
    vec2 angle = doubled(doubled(doubled(vec2(versine, sine))));
    return vec2(1.0 - angle.x, angle.y);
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

// The core's maths under its own names, for the headers that C reads too.

#define bw_real float
#define bw_real_from float
#define bw_vec vec3
#define bw_vec_of vec3
#define bw_vec_from vec3
#define bw_pose Pose
#define bw_add(a, b) ((a) + (b))
#define bw_sub(a, b) ((a) - (b))
#define bw_scale(v, factor) ((v) * (factor))
#define bw_add_scaled(a, b, factor) ((a) + (b) * (factor))
#define bw_dot dot
#define bw_cross cross
#define bw_length length
#define bw_largest largest
#define bw_unit_or unit_or
#define bw_unrotate unrotate
#define bw_min min
#define bw_max max
#define bw_clamp clamp
#define bw_vec_min min
#define bw_vec_max max
#define bw_vec_abs abs
#define bw_round round
#define fabs abs

struct bw_sincos {
    float sin, cos;
};

bw_sincos bw_sincos_of(float radians) {
    vec2 point = unit_circle(radians / TAU);
    return bw_sincos(point.y, point.x);
}

struct bw_decay {
    float velocity, distance, fall;
};

bw_decay bw_decay_over(float drag, float seconds) {
    float x = drag * seconds;
    vec3 shares = vec3(1.0, 1.0, 0.5);
    if (x > 0.5) {
        shares.x = exp(-x);
        shares.y = (1.0 - shares.x) / x;
        shares.z = (1.0 - shares.y) / x;
    } else if (x > 0.0) {
        float tail = 1.0 / 120.0 - x * (1.0 / 720.0 - x * (1.0 / 5040.0 - x * (1.0 / 40320.0)));
        shares.z = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * tail));
        shares.y = 1.0 - shares.z * x;
        shares.x = 1.0 - shares.y * x;
    }
    return bw_decay(shares.x, seconds * shares.y, seconds * seconds * shares.z);
}

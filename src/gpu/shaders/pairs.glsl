// Numbers with twice a float's digits, as the sum of a high and a low float. They stand in for
// doubles, which many GPUs lack.
#include "maths.glsl"

#define SECONDS_PER_TICK vec2(1.417233553e-09, 7.354439665e-18)
#define TURNS_PER_RADIAN vec2(1.591549367e-01, 6.420638243e-09)

// Hides where a number comes from, so that no compiler cancels its rounding error. `precise` would
// too, but it spreads to all that leads to it, and NVIDIA's OpenGL driver then compiles far longer.
float rounded(float x) {
    return uintBitsToFloat(floatBitsToUint(x) ^ SECRET_ZERO);
}

// For |high| >= |low|.
vec2 tidy_pair(float high, float low) {
    low = rounded(low);
    float sum = rounded(high + low);
    return vec2(sum, rounded(low - rounded(sum - high)));
}

vec2 add_pairs(vec2 a, vec2 b) {
    float sum = rounded(a.x + b.x);
    float taken = rounded(sum - a.x);
    float error = rounded(a.x - rounded(sum - taken)) + rounded(b.x - taken);
    return tidy_pair(sum, error + a.y + b.y);
}

vec2 multiply_pairs(vec2 a, vec2 b) {
    // Halves of 12 bits multiply exactly, with or without a fused multiply-add.
    vec2 high = uintBitsToFloat(floatBitsToUint(vec2(a.x, b.x)) & 0xFFFFF000u);
    vec2 low = vec2(rounded(a.x - high.x), rounded(b.x - high.y));
    float product = rounded(a.x * b.x);
    float error = rounded(high.x * high.y - product);
    error = rounded(rounded(error + high.x * low.y) + low.x * high.y) + low.x * low.y;
    return tidy_pair(product, error + a.x * b.y + a.y * b.x);
}

float fraction_of_pair(vec2 a) {
    return fract(a.x) + a.y;
}

// For ticks that are not negative.
vec2 seconds_of(bw_ticks ticks) {
    vec2 sum = tidy_pair(float(ticks.y) * TWO_TO_THE_32, float(ticks.x & 0xFFFF0000u));
    return multiply_pairs(tidy_pair(sum.x, sum.y + float(ticks.x & 0xFFFFu)), SECONDS_PER_TICK);
}

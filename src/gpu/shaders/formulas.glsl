// Works out the formulas of `t` in a layer, as src/base/expressions/terms.c does. Each number is a
// vec2 of its value and its rate.
#include "words.glsl"

vec2 quotient(vec2 a, vec2 b) {
    return b.x != 0.0 ? vec2(a.x, a.y - a.x * b.y / b.x) / b.x : vec2(0);
}

vec2 power(vec2 base, vec2 exponent) {
    bool is_whole = exponent.x == floor(exponent.x);
    if (base.x == 0.0 || (base.x < 0.0 && !is_whole)) {
        return vec2(exponent.x == 0.0, exponent.x == 1.0 ? base.y : 0.0);
    }
    float value = exponent.x == 2.0 ? base.x * base.x : pow(abs(base.x), exponent.x);
    value = base.x < 0.0 && fract(0.5 * exponent.x) != 0.0 ? -value : value;
    return value * vec2(1.0, exponent.y * log(abs(base.x)) + exponent.x * base.y / base.x);
}

// What is a few roundings short of a whole number counts as that number.
float lenient_floor(float x) {
    return floor(x + min(3e-7 * abs(x), 1e-3));
}

vec2 apply_unary(uint kind, vec2 a) {
    vec2 circle = unit_circle(a.x / 360.0);
    float root = sqrt(max(a.x, 0.0));
    return kind == BW_TERM_NEGATE ? -a
           : kind == BW_TERM_SIN  ? vec2(circle.y, circle.x * a.y * (TAU / 360.0))
           : kind == BW_TERM_COS  ? vec2(circle.x, -circle.y * a.y * (TAU / 360.0))
           : kind == BW_TERM_SQRT ? vec2(root, root > 0.0 ? 0.5 * a.y / root : 0.0)
           : kind == BW_TERM_ABS  ? (a.x < 0.0 ? -a : a)
                                  : vec2(lenient_floor(a.x), 0.0);
}

vec2 apply_binary(uint kind, vec2 a, vec2 b) {
    vec2 ratio = quotient(a, b);
    vec2 rest = b.x != 0.0 ? a - b * lenient_floor(ratio.x) : vec2(0);
    return kind == BW_TERM_ADD        ? a + b
           : kind == BW_TERM_SUBTRACT ? a - b
           : kind == BW_TERM_MULTIPLY ? vec2(a.x * b.x, a.x * b.y + a.y * b.x)
           : kind == BW_TERM_DIVIDE   ? ratio
           : kind == BW_TERM_POWER    ? power(a, b)
           : kind == BW_TERM_MIN      ? (a.x < b.x ? a : b)
           : kind == BW_TERM_MAX      ? (a.x > b.x ? a : b)
                                      : rest;
}

// The values and the rates of the four formulas from `word` on, each of which ends with
// BW_TERM_END.
mat2x4 evaluate(uint word, float t) {
    // The stack has BW_FORMULA_DEPTH numbers, two in a column, with its top first.
    mat4 stack = mat4(0);
    mat2x4 results = mat2x4(0);
    for (uint ended = 0u; ended < 4u; word += 2u) {
        uint kind = table_word(word);
        if (kind == BW_TERM_END) {
            vec2 result = abs(stack[0].x) <= 1e9 ? stack[0].xy : vec2(1e9 * sign(stack[0].x), 0.0);
            results = mat2x4(results[0].yzw, result.x, results[1].yzw, result.y);
            stack[0].xy = vec2(0);
            ended++;
        } else if (kind < BW_TERM_NEGATE) {
            vec2 operand = kind == BW_TERM_TIME ? vec2(t, 1.0) : vec2(table_float(word + 1u), 0.0);
            stack = mat4(operand, stack[0].xy, stack[0].zw, stack[1].xy, stack[1].zw, stack[2].xy,
                         stack[2].zw, stack[3].xy);
        } else if (kind < BW_TERM_ADD) {
            stack[0].xy = apply_unary(kind, stack[0].xy);
        } else {
            stack = mat4(apply_binary(kind, stack[0].zw, stack[0].xy), stack[1].xy, stack[1].zw,
                         stack[2].xy, stack[2].zw, stack[3].xy, stack[3].zw, vec2(0));
        }
    }
    return results;
}

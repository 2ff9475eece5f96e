// Random expressions have the values that libm gives them, and stay within their bounds.
#include "support.h"

#include "base/expressions/bounds.h"
#include "base/expressions/parser.h"

#include <stdio.h>
#include <string.h>

enum { NUMBER, TIME, ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, MIN, MAX, MOD };
enum { SIN = MOD + 1, COS, SQRT, ABS, FLOOR, NEGATE, KINDS };

typedef struct text {
    char bytes[1000];
    size_t length;
} text;

static void add(text *out, const char *part) {
    out->length +=
        (size_t)snprintf(out->bytes + out->length, sizeof out->bytes - out->length, "%s", part);
}

static double reference(uint32_t kind, double a, double b) {
    const double power = pow(a, b);
    const double values[KINDS] = {[ADD] = a + b,
                                  [SUBTRACT] = a - b,
                                  [MULTIPLY] = a * b,
                                  [DIVIDE] = b != 0 ? a / b : 0,
                                  [POWER] = isnan(power) || (a == 0 && b < 0) ? 0 : power,
                                  [MIN] = fmin(a, b),
                                  [MAX] = fmax(a, b),
                                  [MOD] = b != 0 ? a - b * floor(a / b) : 0,
                                  [SIN] = sin(a * PI / 180),
                                  [COS] = cos(a * PI / 180),
                                  [SQRT] = a > 0 ? sqrt(a) : 0,
                                  [ABS] = fabs(a),
                                  [FLOOR] = floor(a),
                                  [NEGATE] = -a};
    return values[kind];
}

/// Writes a random expression, and returns its value at `t`. That is NaN if a part of it is so
/// large, or so near to a jump, that roundings decide.
static double invent(rng *random, int depth, double t, text *out) {
    static const char *const heads[KINDS] = {
        [MIN] = "min(",   [MAX] = "max(", [MOD] = "mod(",     [SIN] = "sin(90*", [COS] = "cos(90*",
        [SQRT] = "sqrt(", [ABS] = "abs(", [FLOOR] = "floor(", [NEGATE] = "(-"};
    static const char *const middles[] = {"", "", " + ", " - ", "*", "/", "^", ", ", ",", ", "};
    const uint32_t kind = random_below(random, depth == 0 ? ADD : KINDS);
    if (kind <= TIME) {
        const int quarters = 1 + (int)random_below(random, 12);
        char number[32];
        (void)snprintf(number, sizeof number, "%d.%02d", quarters / 4, quarters % 4 * 25);
        add(out, kind == TIME ? "t" : number);
        return kind == TIME ? t : quarters / 4.0;
    }
    add(out, heads[kind] != NULL ? heads[kind] : "(");
    const double a = invent(random, depth - 1, t, out) * (kind == SIN || kind == COS ? 90 : 1);
    add(out, kind <= MOD ? middles[kind] : "");
    const double b = kind <= MOD ? invent(random, depth - 1, t, out) : 1;
    add(out, ")");
    const double value = reference(kind, a, b);
    const double nudged =
        reference(kind, a + 1e-12, b - 1e-12) + reference(kind, a - 1e-12, b + 1e-12);
    const bool is_nearly_whole = kind == POWER && b != round(b) && fabs(b - round(b)) < 1e-9;
    const bool is_plain =
        !isnan(a + b) && !is_nearly_whole && fabs(value) < 1e3 && fabs(nudged - 2 * value) < 1e-9;
    return is_plain ? value : (double)NAN;
}

static uint32_t no_parameter(const void *context, const char *name, size_t length) {
    (void)context, (void)name, (void)length;
    return BW_NONE;
}

/// False for a text with a part, such as 1/0, that can never have a value.
static bool compile(const text *source, bw_term *terms) {
    bw_parser parser = {.next = source->bytes,
                        .end = source->bytes + source->length,
                        .terms = terms,
                        .allowed = BW_USES(TIME),
                        .find_parameter = no_parameter};
    const bool good = bw_parse(&parser);
    assert_true(good || strstr(parser.problem, "expected") == NULL);
    return good;
}

static double value_at(const bw_term *terms, bw_ticks tick) {
    return bw_terms_value(terms, &(bw_inputs){.time = bw_seconds_from(tick)});
}

static void require(bool holds, const char *what, const text *source, bw_ticks tick) {
    if (!holds) {
        fail_msg("%s: %s at t = %.17g", what, source->bytes, bw_seconds_from(tick));
    }
}

static void values_are_those_of_libm(void **state) {
    (void)state;
    rng random = {1};
    int compared = 0;
    for (int i = 0; i < SIZED(40000, 4000); i++) {
        const bw_ticks tick = bw_ticks_from(random_between(&random, 0, 4));
        text source = {.length = 0};
        bw_term terms[BW_MAX_TERMS];
        const double expected = invent(&random, 1 + i % 4, bw_seconds_from(tick), &source);
        if (compile(&source, terms) && !isnan(expected)) {
            require(fabs(value_at(terms, tick) - expected) < 1e-8, "value", &source, tick);
            compared++;
        }
    }
    assert_true(compared > SIZED(20000, 2000));
}

static bool is_within(double value, bw_interval bounds, double slack) {
    return value >= bounds.low - slack && value <= bounds.high + slack;
}

/// Samples a span, and compares values and differences with what is claimed for it.
static void check_span(const bw_term *terms, const text *source, bw_span span) {
    const bw_inputs inputs = {.time = 0};
    const bw_outlook outlook = bw_terms_bound_over(terms, &inputs, (bw_timeline){0, 1}, span);
    const bw_ticks stride = (span.end - span.start) / 16;
    const double h = bw_seconds_from(stride);
    require(bw_terms_can_break(terms) || !outlook.may_break, "break", source, span.start);
    for (bw_ticks tick = span.start + stride; h > 1e-4 && tick + stride <= span.end;
         tick += stride) {
        const double before = value_at(terms, tick - stride);
        const double here = value_at(terms, tick);
        const double after = value_at(terms, tick + stride);
        const double size = fabs(before) + fabs(here) + fabs(after);
        const double slack = 1e-10 * (1 + size);
        require(is_within(here, outlook.value, slack), "bounds", source, tick);
        require(size > 1e8 || is_within((after - here) / h, outlook.speed, slack / h), "speed",
                source, tick);
        require(size > 1e8 || is_within((after - 2 * here + before) / (h * h), outlook.accel,
                                        slack / (h * h)),
                "accel", source, tick);
    }
}

static void bounds_hold_across_breaks_and_are_finite_between_them(void **state) {
    (void)state;
    rng random = {2};
    int broken = 0;
    for (int i = 0; i < SIZED(20000, 2000); i++) {
        const bw_ticks start = bw_ticks_from(random_between(&random, 0, 4));
        const bw_span step = {start, start + bw_ticks_from(i % 2 ? 0.25 : 1.0 / 60)};
        text source = {.length = 0};
        bw_term terms[BW_MAX_TERMS];
        (void)invent(&random, 1 + i % 4, 0, &source);
        if (compile(&source, terms)) {
            check_span(terms, &source, step);
            const bw_span smooth = bw_terms_smooth_span(terms, &(bw_inputs){.time = 0},
                                                        (bw_timeline){0, 1}, start, step);
            require(smooth.start == start && smooth.end > start, "span", &source, start);
            check_span(terms, &source, (bw_span){start, bw_earlier(smooth.end - 1, step.end)});
            broken += smooth.end <= step.end;
        }
    }
    assert_in_range(broken, SIZED(200, 20), SIZED(4000, 400));
}

static void breaks_are_found_to_the_tick(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double from, to;
    } cases[] = {{"floor(10*t)", 0.3, 0.4},       {"mod(t, 0.1)", 0.3, 0.4},
                 {"floor(t/0.025)", 0.35, 0.375}, {"min(t - t, 0) + floor(t)", 0, 1},
                 {"1/(t - 0.5)", 0, 0.5},         {"abs(t - 0.25) + mod(2*t, 1.5)", 0.25, 0.75}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text source = {.length = 0};
        bw_term terms[BW_MAX_TERMS];
        add(&source, cases[i].text);
        assert_true(compile(&source, terms));
        const bw_span smooth =
            bw_terms_smooth_span(terms, &(bw_inputs){.time = 0}, (bw_timeline){0, 1},
                                 bw_ticks_from(0.36), (bw_span){0, bw_ticks_from(2)});
        assert_int_equal(smooth.start, bw_ticks_from(cases[i].from));
        assert_int_equal(smooth.end, bw_ticks_from(cases[i].to));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_those_of_libm),
        cmocka_unit_test(bounds_hold_across_breaks_and_are_finite_between_them),
        cmocka_unit_test(breaks_are_found_to_the_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

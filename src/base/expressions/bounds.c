// Carries intervals of a value and of its derivatives through an expression.
#include "base/expressions/bounds.h"

#include "base/maths.h"

/// It stands for "without limit", and can still be multiplied by itself.
#define VAST 1e100
#define ANYTHING ((bw_interval){-VAST, VAST})
/// The most stretches that one search for a break tries. It needs about two for each halving.
#define MOST_TRIES 160

/// A part of an expression.
typedef struct part {
    double first, last; ///< Its exact values at the two ends.
    bw_interval value, speed, accel;
} part;

static bw_interval between(double a, double b) {
    return (bw_interval){bw_clamp(bw_min(a, b), -VAST, VAST), bw_clamp(bw_max(a, b), -VAST, VAST)};
}

static bw_interval hull(bw_interval a, bw_interval b) {
    return (bw_interval){bw_min(a.low, b.low), bw_max(a.high, b.high)};
}

static bw_interval sum(bw_interval a, bw_interval b) {
    return between(a.low + b.low, a.high + b.high);
}

static bw_interval scaled(bw_interval a, double factor) {
    return between(a.low * factor, a.high * factor);
}

static bw_interval product(bw_interval a, bw_interval b) {
    return hull(scaled(a, b.low), scaled(a, b.high));
}

static bool has_zero(bw_interval a) {
    return a.low <= 0.0 && a.high >= 0.0;
}

static bool is_constant(const part *a) {
    return a->value.low == a->value.high && a->speed.low == 0.0 && a->speed.high == 0.0;
}

static part constant(double value) {
    return (part){value, value, between(value, value), {0.0, 0.0}, {0.0, 0.0}};
}

/// What jumps about among `values`.
static part rough(bw_interval values, bw_outlook *outlook) {
    outlook->may_break = outlook->may_jump = true;
    return (part){0.0, 0.0, values, ANYTHING, ANYTHING};
}

/// a + b * factor
static part add(const part *a, const part *b, double factor) {
    return (part){a->first + b->first * factor, a->last + b->last * factor,
                  sum(a->value, scaled(b->value, factor)), sum(a->speed, scaled(b->speed, factor)),
                  sum(a->accel, scaled(b->accel, factor))};
}

static part multiply(const part *a, const part *b) {
    const bw_interval cross = scaled(product(a->speed, b->speed), 2.0);
    return (part){a->first * b->first, a->last * b->last, product(a->value, b->value),
                  sum(product(a->value, b->speed), product(a->speed, b->value)),
                  sum(sum(product(a->value, b->accel), product(a->accel, b->value)), cross)};
}

/// The chain rule, for a function that has these values and derivatives over the values of `a`.
static part chain(const part *a, bw_interval value, bw_interval slope, bw_interval bend) {
    return (part){0.0, 0.0, value, product(slope, a->speed),
                  sum(product(bend, product(a->speed, a->speed)), product(slope, a->accel))};
}

/// Narrows the values of a part whose ends are exact. This tells that t - t is 0.
static part tightened(part a, double seconds) {
    const bw_interval ends = between(a.first, a.last);
    if (a.speed.low >= 0.0 || a.speed.high <= 0.0) {
        a.value = ends;
    } else if (bw_interval_size(a.speed) < VAST && seconds > 0.0) {
        a.value.low = bw_max(a.value.low, a.first + a.speed.low * seconds);
        a.value.high = bw_min(a.value.high, a.first + a.speed.high * seconds);
    }
    a.value = hull(a.value, ends);
    return a;
}

/// The sines of some degrees, each taken `lead` degrees further on.
static bw_interval sines(bw_interval degrees, double lead) {
    const double low = (degrees.low + lead) / 360.0;
    const double high = (degrees.high + lead) / 360.0;
    const bw_interval ends =
        between(bw_sincos_of_turns(bw_wrap(low)).sin, bw_sincos_of_turns(bw_wrap(high)).sin);
    return (bw_interval){ceil(low - 0.75) <= high - 0.75 ? -1.0 : ends.low,
                         ceil(low - 0.25) <= high - 0.25 ? 1.0 : ends.high};
}

static part sine(const part *a, double lead) {
    const double degree = BW_PI / 180.0;
    const bw_interval value = sines(a->value, lead);
    return chain(a, value, scaled(sines(a->value, lead + 90.0), degree),
                 scaled(value, -degree * degree));
}

/// The powers of bases that are not negative unless the exponent is whole.
static bw_interval powers(bw_interval bases, double exponent) {
    if (has_zero(bases) && exponent < 0.0) {
        return ANYTHING;
    }
    const bw_interval ends = between(bw_term_apply(BW_TERM_POWER, bases.low, exponent),
                                     bw_term_apply(BW_TERM_POWER, bases.high, exponent));
    return has_zero(bases) && exponent > 0.0 ? hull(ends, between(0.0, 0.0)) : ends;
}

static part raised(const part *a, double exponent, bw_outlook *outlook) {
    const bool is_root = exponent != floor(exponent);
    if (is_root && a->value.high <= 0.0) {
        return constant(0.0);
    }
    const bw_interval bases = {is_root ? bw_max(a->value.low, 0.0) : a->value.low, a->value.high};
    if (exponent < 0.0 && has_zero(bases)) {
        return is_constant(a) ? constant(0.0) : rough(ANYTHING, outlook);
    }
    part result = chain(a, powers(bases, exponent), scaled(powers(bases, exponent - 1.0), exponent),
                        scaled(powers(bases, exponent - 2.0), exponent * (exponent - 1.0)));
    if (is_root && has_zero(bases)) {
        outlook->may_break = true;
        result.speed = hull(result.speed, between(0.0, 0.0));
        result.accel = ANYTHING;
    }
    return result;
}

static part power(const part *a, const part *b, bw_outlook *outlook) {
    if (is_constant(b)) {
        return raised(a, b->first, outlook);
    }
    if (a->value.low <= 0.0) {
        const bool is_root = ceil(b->value.low) > b->value.high;
        return is_root && a->value.high <= 0.0 ? constant(0.0) : rough(ANYTHING, outlook);
    }
    // a^b = e^(b ln a)
    const part logarithm = chain(a, between(bw_log(a->value.low), bw_log(a->value.high)),
                                 powers(a->value, -1.0), scaled(powers(a->value, -2.0), -1.0));
    const part exponent = multiply(b, &logarithm);
    const bw_interval value =
        between(bw_exponential(exponent.value.low), bw_exponential(exponent.value.high));
    return chain(&exponent, value, value, value);
}

static part divide(const part *a, const part *b, double seconds, bw_outlook *outlook) {
    const part inverse = raised(b, -1.0, outlook);
    part result = multiply(a, &inverse);
    result.first = bw_term_apply(BW_TERM_DIVIDE, a->first, b->first);
    result.last = bw_term_apply(BW_TERM_DIVIDE, a->last, b->last);
    return tightened(result, seconds);
}

static part whole_part(const part *a, bw_outlook *outlook) {
    const bw_interval values = between(bw_term_apply(BW_TERM_FLOOR, a->value.low, 0.0),
                                       bw_term_apply(BW_TERM_FLOOR, a->value.high, 0.0));
    return values.low == values.high ? constant(values.low) : rough(values, outlook);
}

static part modulo(const part *a, const part *b, double seconds, bw_outlook *outlook) {
    const part quotient = divide(a, b, seconds, outlook);
    const part times = whole_part(&quotient, outlook);
    if (has_zero(b->value) || !is_constant(&times)) {
        return is_constant(b) && b->first == 0.0
                   ? *b
                   : rough(hull(b->value, between(0.0, 0.0)), outlook);
    }
    return add(a, b, -times.first);
}

/// The larger of two parts if `sign` is 1, and the smaller if it is -1.
static part choose(const part *a, const part *b, double sign, double seconds, bw_outlook *outlook) {
    const bw_interval lead = scaled(tightened(add(a, b, -1.0), seconds).value, sign);
    if (lead.low >= 0.0 || lead.high < 0.0) {
        return lead.low >= 0.0 ? *a : *b;
    }
    const uint32_t kind = sign > 0.0 ? BW_TERM_MAX : BW_TERM_MIN;
    outlook->may_break = true;
    return (part){.value = {bw_term_apply(kind, a->value.low, b->value.low),
                            bw_term_apply(kind, a->value.high, b->value.high)},
                  .speed = hull(a->speed, b->speed),
                  .accel = ANYTHING};
}

/// Leaves the ends of the result to its caller.
static part operate(uint32_t kind, const part *a, const part *b, double seconds,
                    bw_outlook *outlook) {
    const part zero = constant(0.0);
    switch (kind) {
    case BW_TERM_NEGATE:
        return add(&zero, a, -1.0);
    case BW_TERM_SIN:
    case BW_TERM_COS:
        return sine(a, kind == BW_TERM_COS ? 90.0 : 0.0);
    case BW_TERM_SQRT:
        return raised(a, 0.5, outlook);
    case BW_TERM_ABS: {
        const part opposite = add(&zero, a, -1.0);
        part size = choose(a, &opposite, 1.0, seconds, outlook);
        size.value.low = bw_max(size.value.low, 0.0);
        return size;
    }
    case BW_TERM_FLOOR:
        return whole_part(a, outlook);
    case BW_TERM_ADD:
    case BW_TERM_SUBTRACT:
        return add(a, b, kind == BW_TERM_ADD ? 1.0 : -1.0);
    case BW_TERM_MULTIPLY:
        return multiply(a, b);
    case BW_TERM_DIVIDE:
        return divide(a, b, seconds, outlook);
    case BW_TERM_POWER:
        return power(a, b, outlook);
    case BW_TERM_MIN:
    case BW_TERM_MAX:
        return choose(a, b, kind == BW_TERM_MAX ? 1.0 : -1.0, seconds, outlook);
    default:
        return modulo(a, b, seconds, outlook);
    }
}

static part operand(const bw_term *term, const bw_inputs *first, const bw_inputs *last) {
    part result = constant(bw_term_operand(term, first));
    result.last = bw_term_operand(term, last);
    result.value = between(result.first, result.last);
    if (term->kind == BW_TERM_TIME) {
        result.speed = between(1.0, 1.0);
    } else if (result.first != result.last) {
        result.speed = result.accel = ANYTHING; // It is tied to no time.
    }
    return result;
}

double bw_draw_least(const void *context, uint32_t index) {
    (void)context;
    (void)index;
    return 0.0;
}

double bw_draw_most(const void *context, uint32_t index) {
    return 1.0 + bw_draw_least(context, index);
}

bw_outlook bw_terms_bound(const bw_term *terms, const bw_inputs *first, const bw_inputs *last) {
    const double seconds = last->time - first->time;
    bw_outlook outlook = {.may_break = false};
    part waiting[BW_MAX_OPERANDS];
    size_t count = 0;
    part top = operand(terms++, first, last);
    for (; terms->kind != BW_TERM_END; terms++) {
        const uint32_t arity = bw_term_arity(terms->kind);
        if (arity == 0) {
            waiting[count++] = top;
            top = operand(terms, first, last);
            continue;
        }
        const part *const left = arity == 2 && count > 0 ? &waiting[--count] : &top;
        part result = constant(bw_term_apply(terms->kind, left->first, top.first));
        if (!is_constant(left) || !is_constant(&top)) {
            const double start = result.first;
            result = operate(terms->kind, left, &top, seconds, &outlook);
            result.first = start;
            result.last = bw_term_apply(terms->kind, left->last, top.last);
        }
        top = tightened(result, seconds);
    }
    outlook.value = (bw_interval){bw_clamp(top.value.low, -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE),
                                  bw_clamp(top.value.high, -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE)};
    outlook.speed = top.speed;
    outlook.accel = top.accel;
    return outlook;
}

bw_outlook bw_terms_bound_over(const bw_term *terms, const bw_inputs *inputs, bw_timeline line,
                               bw_span ticks) {
    bw_inputs first = *inputs;
    bw_inputs last = *inputs;
    first.time = bw_timeline_time(line, ticks.start);
    last.time = bw_timeline_time(line, ticks.end);
    return bw_terms_bound(terms, &first, &last);
}

bool bw_terms_can_break(const bw_term *terms) {
    const uint32_t smooth = BW_USES(NEGATE) | BW_USES(SIN) | BW_USES(COS) | BW_USES(ADD) |
                            BW_USES(SUBTRACT) | BW_USES(MULTIPLY);
    bool is_timed[BW_MAX_OPERANDS + 1] = {false};
    for (size_t count = 0; terms->kind != BW_TERM_END; terms++) {
        const uint32_t arity = bw_term_arity(terms->kind);
        if (arity == 0) {
            is_timed[count++] = terms->kind == BW_TERM_TIME;
            continue;
        }
        const bool is_right_timed = is_timed[count - 1];
        count -= arity - 1;
        is_timed[count - 1] |= is_right_timed;
        const bool is_harmless =
            (smooth >> terms->kind & 1u) != 0 ||
            (terms->kind == BW_TERM_DIVIDE && !is_right_timed) ||
            (terms->kind == BW_TERM_POWER && terms[-1].kind == BW_TERM_NUMBER &&
             terms[-1].number == fabs(floor(terms[-1].number)));
        if (is_timed[count - 1] && !is_harmless) {
            return true;
        }
    }
    return false;
}

/// The farthest tick from `from` toward `to` that no break parts from it.
static bw_ticks reach(const bw_term *terms, const bw_inputs *inputs, bw_timeline line,
                      bw_ticks from, bw_ticks to) {
    bw_ticks stride = to > from ? to - from : from - to;
    for (int tries = 0; from != to && stride > 0 && tries < MOST_TRIES; tries++) {
        const bw_ticks next =
            to > from ? bw_earlier(from + stride, to) : bw_later(from - stride, to);
        const bw_span ticks = {bw_earlier(from, next), bw_later(from, next)};
        // Where every tick is a break, halving would be a long way to find that out.
        const bw_span first = {to > from ? from : from - 1, to > from ? from + 1 : from};
        if (!bw_terms_bound_over(terms, inputs, line, ticks).may_break) {
            from = next;
        } else if (tries == 0 && bw_terms_bound_over(terms, inputs, line, first).may_break) {
            break;
        } else {
            stride /= 2;
        }
    }
    return from;
}

bw_span bw_terms_smooth_span(const bw_term *terms, const bw_inputs *inputs, bw_timeline line,
                             bw_ticks tick, bw_span within) {
    const bw_ticks last = reach(terms, inputs, line, tick, bw_later(within.end, tick));
    return (bw_span){reach(terms, inputs, line, tick, bw_earlier(within.start, tick)),
                     last < within.end ? last + 1 : BW_NEVER};
}

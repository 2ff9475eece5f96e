// Evaluates expressions.
#include "base/expressions/terms.h"

#define LN2 0.693147180559945309417
/// Whole powers up to this are products, and so exact where they can be.
#define MOST_FACTORS 1024.0

double bw_log(double x) {
    // With x = m 2^n and m near 1, ln m = 2 atanh((m - 1) / (m + 1)).
    int n = 0;
    double m = frexp(x, &n);
    if (m < 0.7) {
        m *= 2.0;
        n--;
    }
    const double z = (m - 1.0) / (m + 1.0);
    double sum = 0.0;
    for (int k = 23; k > 0; k -= 2) {
        sum = 1.0 / k + z * z * sum;
    }
    return n * LN2 + 2.0 * z * sum;
}

double bw_exponential(double x) {
    const double bounded = bw_clamp(x, -700.0, 700.0);
    const double doublings = ceil(bounded / LN2);
    return ldexp(bw_exp(bw_min(bounded - doublings * LN2, 0.0)), (int)doublings);
}

static double quotient(double left, double right) {
    return right != 0.0 ? left / right : 0.0;
}

static double power(double base, double exponent) {
    const bool is_whole = exponent == floor(exponent);
    if (is_whole && fabs(exponent) <= MOST_FACTORS) {
        double product = 1.0;
        for (uint32_t left = (uint32_t)fabs(exponent); left != 0; left /= 2) {
            product *= left % 2 != 0 ? base : 1.0;
            base *= base;
        }
        return exponent < 0.0 ? quotient(1.0, product) : product;
    }
    if (base == 0.0 || !(fabs(base) < HUGE_VAL) || (base < 0.0 && !is_whole)) {
        return 0.0;
    }
    const double size =
        exponent == 0.5 ? sqrt(base) : bw_exponential(exponent * bw_log(fabs(base)));
    return base < 0.0 && exponent != 2.0 * floor(0.5 * exponent) ? -size : size;
}

/// What is a few roundings short of a whole number, as 0.3 / 0.1 is, counts as that number.
static double lenient_floor(double x) {
    return floor(x + bw_min(fabs(x) * 0x1p-50, 1e-6));
}

/// It has the sign of `right`.
static double modulo(double left, double right) {
    const double rest = left - right * lenient_floor(quotient(left, right));
    return rest * right > 0.0 && fabs(rest) < fabs(right) ? rest : 0.0;
}

BW_INLINE double operand(const bw_term *term, const bw_inputs *inputs) {
    switch (term->kind) {
    case BW_TERM_PARAMETER:
        return inputs->parameters[term->index];
    case BW_TERM_TIME:
        return inputs->time;
    case BW_TERM_SHARE:
        return inputs->share;
    case BW_TERM_VOLLEY:
        return inputs->volley;
    case BW_TERM_RANDOM:
        return inputs->random(inputs->context, term->index);
    default:
        return term->number;
    }
}

BW_INLINE double apply(uint32_t kind, double left, double right) {
    switch (kind) {
    case BW_TERM_NEGATE:
        return -left;
    case BW_TERM_SIN:
        return bw_sincos_of_turns(bw_wrap(left / 360.0)).sin;
    case BW_TERM_COS:
        return bw_sincos_of_turns(bw_wrap(left / 360.0)).cos;
    case BW_TERM_SQRT:
        return sqrt(bw_max(left, 0.0));
    case BW_TERM_ABS:
        return fabs(left);
    case BW_TERM_FLOOR:
        return lenient_floor(left);
    case BW_TERM_ADD:
        return left + right;
    case BW_TERM_SUBTRACT:
        return left - right;
    case BW_TERM_MULTIPLY:
        return left * right;
    case BW_TERM_DIVIDE:
        return quotient(left, right);
    case BW_TERM_POWER:
        return power(left, right);
    case BW_TERM_MIN:
        return bw_min(left, right);
    case BW_TERM_MAX:
        return bw_max(left, right);
    case BW_TERM_MOD:
        return modulo(left, right);
    case BW_TERM_C_DIVIDE:
        return left / right;
    default:
        return fmod(left, right); // It is exact, and so the same everywhere.
    }
}

double bw_term_operand(const bw_term *term, const bw_inputs *inputs) {
    return operand(term, inputs);
}

double bw_term_apply(uint32_t kind, double left, double right) {
    return apply(kind, left, right);
}

double bw_terms_evaluate(const bw_term **terms, const bw_inputs *inputs) {
    double waiting[BW_MAX_OPERANDS];
    size_t count = 0;
    const bw_term *term = *terms;
    double value = operand(term++, inputs);
    for (; term->kind != BW_TERM_END; term++) {
        const uint32_t arity = bw_term_arity(term->kind);
        if (arity == 0) {
            waiting[count++] = value;
            value = operand(term, inputs);
        } else {
            value = apply(term->kind, arity == 2 && count > 0 ? waiting[--count] : value, value);
        }
    }
    *terms = term + 1;
    return value;
}

double bw_terms_value(const bw_term *terms, const bw_inputs *inputs) {
    return bw_term_bounded(bw_terms_evaluate(&terms, inputs));
}

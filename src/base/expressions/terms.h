// A compiled expression, which is a list of terms in postfix order, and its value.
//
// Every operation is built from those that IEEE 754 rounds exactly, so a value has the same bits
// everywhere. Where arithmetic gives no answer, as for 1/0 or sqrt(-1), an operation gives 0.
#ifndef BW_BASE_EXPRESSIONS_TERMS_H
#define BW_BASE_EXPRESSIONS_TERMS_H

#include "base/maths.h"

/// The most brackets, signs and powers that are open at once.
#define BW_MAX_NESTING 32u
/// The most values that evaluation holds: three wait outside each bracket, and four meet inside.
#define BW_MAX_OPERANDS (3 * BW_MAX_NESTING + 4)

typedef enum bw_term_kind {
    BW_TERM_END,

    BW_TERM_NUMBER,
    BW_TERM_PARAMETER,
    BW_TERM_TIME,  ///< `t`
    BW_TERM_SHARE, ///< `u`, or BulletML's $rank.
    BW_TERM_VOLLEY,
    BW_TERM_RANDOM,

    BW_TERM_NEGATE,
    BW_TERM_SIN,
    BW_TERM_COS,
    BW_TERM_SQRT,
    BW_TERM_ABS,
    BW_TERM_FLOOR,

    BW_TERM_ADD,
    BW_TERM_SUBTRACT,
    BW_TERM_MULTIPLY,
    BW_TERM_DIVIDE,
    BW_TERM_POWER,
    BW_TERM_MIN,
    BW_TERM_MAX,
    BW_TERM_MOD,
    // BulletML's / and % are C's, and may give what is not finite.
    BW_TERM_C_DIVIDE,
    BW_TERM_C_REMAINDER,
} bw_term_kind;

/// The bit of a kind of term in a set of them.
#define BW_USES(kind) (1u << BW_TERM_##kind)

typedef struct bw_term {
    uint32_t kind;  ///< A bw_term_kind.
    uint32_t index; ///< Of a parameter, or of a draw.
    double number;
} bw_term;

/// What the names in an expression stand for.
typedef struct bw_inputs {
    const double *parameters;
    double time, share, volley;
    /// The value of the `random` that has this index.
    double (*random)(const void *context, uint32_t index);
    const void *context;
} bw_inputs;

/// How many operands a term takes.
BW_INLINE uint32_t bw_term_arity(uint32_t kind) {
    return (kind >= BW_TERM_NEGATE ? 1u : 0u) + (kind >= BW_TERM_ADD ? 1u : 0u);
}

/// The value of a term that takes no operand.
double bw_term_operand(const bw_term *term, const bw_inputs *inputs);

/// The result of any other kind of term. One that takes a single operand ignores `right`.
double bw_term_apply(uint32_t kind, double left, double right);

/// Evaluates the expression at `*terms`, and moves that past its end. After an overflow the value
/// is not finite.
double bw_terms_evaluate(const bw_term **terms, const bw_inputs *inputs);

/// Takes any result to within BW_MAX_MAGNITUDE of zero. Adding 0 takes the sign off a zero.
BW_INLINE double bw_term_bounded(double value) {
    return fabs(value) <= HUGE_VAL ? bw_clamp(value, -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE) + 0.0
                                   : 0.0;
}

/// The value of an expression, within BW_MAX_MAGNITUDE of zero.
double bw_terms_value(const bw_term *terms, const bw_inputs *inputs);

/// The natural logarithm of a positive number.
double bw_log(double x);

/// e^x, for any x.
double bw_exponential(double x);

#endif

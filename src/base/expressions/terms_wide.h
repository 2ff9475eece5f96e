// Evaluates an expression for several values of `u` at once, with the bits that terms.c gives.
// Only for kernels, whose instruction sets the compiler makes its loops from.
#ifndef BW_BASE_EXPRESSIONS_TERMS_WIDE_H
#define BW_BASE_EXPRESSIONS_TERMS_WIDE_H

#include "base/expressions/terms.h"
#include "base/maths.h"
#include "base/simd.h"

typedef struct wide_doubles {
    double lanes[BW_LANES];
} wide_doubles;

// A loop with the index `i`. GCC would unroll so short a one before it looked for vectors in it.
#if defined(__GNUC__) && !defined(__clang__)
#define EACH_LANE _Pragma("GCC unroll 1") for (size_t i = 0; i < BW_LANES; i++)
#else
#define EACH_LANE for (size_t i = 0; i < BW_LANES; i++)
#endif

BW_INLINE void wide_term_sine(bool is_cosine, double *degrees) {
    double turns[BW_LANES];
    EACH_LANE {
        turns[i] = degrees[i] / 360.0;
    }
    EACH_LANE {
        turns[i] = fabs(turns[i]) < 1e15 ? turns[i] : 0.0; // As in bw_wrap.
    }
    EACH_LANE {
        const bw_sincos angle = bw_sincos_of_turns(turns[i] - bw_round(turns[i]));
        degrees[i] = is_cosine ? angle.cos : angle.sin;
    }
}

/// Leaves the result in `left`. The commonest operations have loops of their own.
BW_INLINE void wide_term_apply(uint32_t kind, double *left, const double *right) {
    if (kind == BW_TERM_MULTIPLY) {
        EACH_LANE {
            left[i] *= right[i];
        }
    } else if (kind == BW_TERM_ADD || kind == BW_TERM_SUBTRACT) {
        const double sign = kind == BW_TERM_ADD ? 1.0 : -1.0;
        EACH_LANE {
            left[i] += sign * right[i];
        }
    } else if (kind == BW_TERM_SIN) {
        wide_term_sine(false, left);
    } else if (kind == BW_TERM_COS) {
        wide_term_sine(true, left);
    } else {
        EACH_LANE {
            left[i] = bw_term_apply(kind, left[i], right[i]);
        }
    }
}

/// Writes bw_terms_value for each of the `shares`.
static inline void wide_terms_values(const bw_term *terms, const bw_inputs *inputs,
                                     const wide_doubles *shares, float values[BW_LANES]) {
    wide_doubles stack[BW_MAX_OPERANDS + 1];
    wide_doubles *top = stack;
    *top = *shares;
    for (; terms->kind != BW_TERM_END; terms++) {
        const uint32_t arity = bw_term_arity(terms->kind);
        if (arity == 0) {
            const double value = bw_term_operand(terms, inputs);
            top++;
            EACH_LANE {
                top->lanes[i] = terms->kind == BW_TERM_SHARE ? shares->lanes[i] : value;
            }
        } else {
            const wide_doubles *const right = top;
            top -= arity - 1;
            wide_term_apply(terms->kind, top->lanes, right->lanes);
        }
    }
    EACH_LANE {
        values[i] = (float)bw_term_bounded(top->lanes[i]);
    }
}

#endif

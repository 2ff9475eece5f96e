// Makes the compiler round each operation as it is written, or refuses to compile. It comes before
// all other code where flags alone can't do that: with MSVC and clang-cl, and in the single file.
#ifndef BW_BASE_EXACT_FLOATS_H
#define BW_BASE_EXACT_FLOATS_H

#include <float.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) ||              \
    defined(__RECIPROCAL_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Fast maths would change results. Add -fno-fast-math, or /fp:precise, for this file."
#endif

// 16 differs from 0 only for _Float16.
#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "x87 arithmetic would change results. Add -msse2 -mfpmath=sse for this file."
#endif

typedef char bw_constants_must_be_doubles[sizeof(1.0) == sizeof(double) ? 1 : -1];

#if defined(_MSC_VER) && !defined(__clang__)
// Before Visual Studio 2022, /fp:precise fuses multiplications with additions.
#pragma fp_contract(off)
#endif

#endif

// The numbers of a file's model that follow parameters, volleys, chance or time.
//
// The core works out those of its own definitions. These serve for the scene and for capacities.
#ifndef BW_FILE_FORMULAS_H
#define BW_FILE_FORMULAS_H

#include "base/expressions/bounds.h"
#include "file/binding.h"

/// Puts a file's formulas in order of their members, once it has been read.
void bw_model_sort_formulas(bw_file *file);

/// The first formula for a member in the `size` bytes at `home`, or null.
const bw_model_formula *bw_model_find_formula(const bw_file *file, const void *home, size_t size);

/// A value of a formula's expression as its member holds it: within its range, and in its unit.
double bw_model_formula_fit(const bw_model_formula *formula, double value);

/// Works out the formulas of what the model has at `home`, for a copy of that, with the world's
/// parameters and seed.
void bw_bound_numbers(bw_binding binding, const void *home, size_t size, double time, void *copy);

/// Whether any of the formulas at `home` jumps during a span of `t`.
bool bw_bound_numbers_jump(bw_binding binding, const void *home, size_t size, bw_span ticks);

#endif

// Formulas, each of which sets one number of a definition. A def gives them as text or as
// variations, and a definition stores them one after another.
#ifndef BW_BASE_EXPRESSIONS_FORMULAS_H
#define BW_BASE_EXPRESSIONS_FORMULAS_H

#include "base/expressions/live_numbers.h"
#include "base/expressions/parameters.h"

typedef struct bw_formula {
    uint32_t row;     ///< Of its number, in the table of live numbers.
    uint32_t element; ///< Which of its def's children or phases it is about.
    uint32_t uses;    ///< The names in it.
    uint32_t size;    ///< In bytes, with its terms.
    bw_term terms[];
} bw_formula;

/// Where some formulas lie in a definition, in bytes.
typedef struct bw_formula_list {
    uint32_t start, end;
} bw_formula_list;

/// Compiles the formulas of a definition. That takes two passes, of which the first only measures.
typedef struct bw_formula_writer {
    bw_errors *errors;
    const bw_parameters *parameters;
    unsigned char *bytes; ///< The definition, or null in the first pass.
    uint64_t at;          ///< Where the next formula goes.
    /// The parameters that have been named, in order. That is the same in any world.
    uint8_t named[BW_MAX_PARAMETERS];
    uint32_t named_count;
    uint32_t simulated_count; ///< Of those, the first ones. Only looks name the rest.
    bool renumbers; ///< A term gives a parameter's place in `named`, and not in the world.
    /// Variation k has draw k, and each `random` of a text has one from BW_MAX_VARIATIONS up.
    uint32_t variations, randoms;
    /// By row, for the last def alone: the names in its formula, and BW_USES(END) if it has one.
    uint8_t uses[BW_MAX_LIVE_NUMBERS];
} bw_formula_writer;

/// What one def says.
typedef struct bw_formula_source {
    const char *text; ///< May be null.
    const void *def;
    bw_holder holder;                 ///< The def's own.
    uint32_t counts[BW_HOLDER_COUNT]; ///< How many of each other holder it has.
    uint32_t barred;                  ///< Names that have no meaning in this def.
    const bw_variation *variations;   ///< Checked already.
    uint32_t variation_count;
} bw_formula_source;

/// Checks a variation, whose field must be among the bits of `allowed`.
bool bw_check_variation(const bw_parameters *parameters, bw_errors *errors,
                        const bw_variation *variation, uint32_t allowed);

/// Checks and adds the formulas of a def, and writes where they lie to `list`.
bool bw_formulas_write(bw_formula_writer *writer, const bw_formula_source *source,
                       bw_formula_list *list);

/// One `NAME = EXPRESSION` of a def's text.
typedef struct bw_formula_text {
    const char *start, *end;
} bw_formula_text;

/// Moves on from a formula's `end` to the next that sets a look, or to the next that does not.
/// False if there is none.
bool bw_formula_text_next(bw_formula_text *formula, bool of_look);

/// The `uses` of the last def's members that lie in `size` bytes from `offset` of a holder.
uint32_t bw_formulas_written(const bw_formula_writer *writer, bw_holder holder, size_t offset,
                             size_t size);

/// Walks `formula` over a list of the definition at `data`.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares `formula`
#define BW_FOR_FORMULAS(formula, data, list)                                                       \
    for (const bw_formula *formula = bw_formula_at(data, (list).start);                            \
         (formula) != bw_formula_at(data, (list).end);                                             \
         (formula) = bw_formula_at(formula, (formula)->size))
// NOLINTEND(bugprone-macro-parentheses)

BW_INLINE const bw_formula *bw_formula_at(const void *data, uint32_t offset) {
    return (const void *)((const unsigned char *)data + offset);
}

/// The offset of a formula's terms in the definition at `data`.
BW_INLINE uint32_t bw_formula_terms_offset(const void *data, const bw_formula *formula) {
    return (uint32_t)((const unsigned char *)formula->terms - (const unsigned char *)data);
}

BW_INLINE const bw_term *bw_terms_at(const void *data, uint32_t offset) {
    return (const void *)((const unsigned char *)data + offset);
}

/// A formula's value, within what its number can be.
double bw_formula_value(const bw_formula *formula, const bw_inputs *inputs);

/// Sets the numbers of `object`, which is that `element` of its kind of holder.
void bw_formulas_apply(const void *data, bw_formula_list list, const bw_inputs *inputs,
                       bw_holder holder, uint32_t element, void *object);

/// The formula of a list for the number at `offset` of a holder, or null.
const bw_formula *bw_formulas_find(const void *data, bw_formula_list list, bw_holder holder,
                                   size_t offset);

#endif

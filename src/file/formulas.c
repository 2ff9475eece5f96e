// Finds a model's formulas by their members, and works them out.
#include "file/formulas.h"

#include "base/env.h"

#include <stdlib.h>

static int compare_members(const void *left, const void *right) {
    const uintptr_t a = (uintptr_t)((const bw_model_formula *)left)->member;
    const uintptr_t b = (uintptr_t)((const bw_model_formula *)right)->member;
    return (a > b) - (a < b);
}

void bw_model_sort_formulas(bw_file *file) {
    if (file->formulas.count > 0) {
        qsort(file->formulas.items, file->formulas.count, sizeof(bw_model_formula),
              compare_members);
    }
}

/// Formula number `index`, if its member is in the `size` bytes at `home`; or else null.
static const bw_model_formula *formula_within(const bw_file *file, size_t index, const void *home,
                                              size_t size) {
    const bw_model_formula *all = file->formulas.items;
    return index < file->formulas.count && (uintptr_t)all[index].member - (uintptr_t)home < size
               ? &all[index]
               : NULL;
}

static size_t first_from(const bw_file *file, const void *home) {
    const bw_model_formula *all = file->formulas.items;
    size_t low = 0;
    for (size_t high = file->formulas.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if ((uintptr_t)all[middle].member < (uintptr_t)home) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const bw_model_formula *bw_model_find_formula(const bw_file *file, const void *home, size_t size) {
    return formula_within(file, first_from(file, home), home, size);
}

double bw_model_formula_fit(const bw_model_formula *formula, double value) {
    const bool is_whole = formula->type == BW_AS_COUNT || formula->type == BW_AS_LARGE;
    return bw_clamp(is_whole ? floor(value + 0.5) : value, formula->low, formula->high) *
           formula->unit;
}

/// What the names of a scene's formulas stand for.
typedef struct names {
    double parameters[BW_MAX_PARAMETERS];
    uint32_t seed;
    bw_inputs inputs;
} names;

static double draw(const void *context, uint32_t index) {
    return 0.5 + 0.5 * bw_random(*(const uint32_t *)context, index);
}

static void look_up(bw_binding binding, double time, names *found) {
    for (uint32_t i = 0; i < bw_section_count(binding.file, BW_SECTION_PARAMETERS); i++) {
        const char *name = bw_section_name(binding.file, BW_SECTION_PARAMETERS, i);
        found->parameters[i] =
            bw_parameter_get(binding.world, bw_parameter_find(binding.world, name));
    }
    found->seed = ~bw_seed_from(bw_world_get_def(binding.world).seed);
    found->inputs = (bw_inputs){
        .parameters = found->parameters, .time = time, .random = draw, .context = &found->seed};
}

void bw_bound_numbers(bw_binding binding, const void *home, size_t size, double time, void *copy) {
    size_t index = first_from(binding.file, home);
    const bw_model_formula *formula = formula_within(binding.file, index, home, size);
    if (!formula) {
        return;
    }
    names now;
    look_up(binding, time, &now);
    for (; formula; formula = formula_within(binding.file, ++index, home, size)) {
        bw_number_store((char *)copy + ((uintptr_t)formula->member - (uintptr_t)home),
                        formula->type,
                        bw_model_formula_fit(formula, bw_terms_value(formula->terms, &now.inputs)));
    }
}

bool bw_bound_numbers_jump(bw_binding binding, const void *home, size_t size, bw_span ticks) {
    size_t index = first_from(binding.file, home);
    const bw_model_formula *formula = formula_within(binding.file, index, home, size);
    for (; formula; formula = formula_within(binding.file, ++index, home, size)) {
        if (bw_terms_can_break(formula->terms)) {
            names now;
            look_up(binding, 0.0, &now);
            const bw_timeline line = {0, 1.0};
            if (bw_terms_bound_over(formula->terms, &now.inputs, line, ticks).may_jump) {
                return true;
            }
        }
    }
    return false;
}

// The values that a file's numbers can take.
#include "file/capacity/estimator.h"

range bw_range_drawn(const estimator *estimate, const void *member, double plain,
                     double last_volley) {
    const bw_model_formula *formula = bw_model_find_formula(estimate->file, member, 1);
    if (!formula) {
        return (range){plain, plain};
    }
    double lows[BW_MAX_PARAMETERS];
    double highs[BW_MAX_PARAMETERS];
    for (size_t i = 0; i < BW_MAX_PARAMETERS; i++) {
        lows[i] = estimate->parameters[i].low;
        highs[i] = estimate->parameters[i].high;
    }
    const bw_inputs first = {.parameters = lows, .random = bw_draw_least};
    const bw_inputs last = {
        .parameters = highs, .volley = fmin(last_volley, UINT32_MAX), .random = bw_draw_most};
    const bw_interval values = bw_terms_bound(formula->terms, &first, &last).value;
    const bool is_endless = last_volley == HUGE_VAL && values.high > BW_MAX_ATTACK_BULLETS;
    return (range){bw_model_formula_fit(formula, values.low),
                   is_endless ? INFINITY : bw_model_formula_fit(formula, values.high)};
}

range bw_range_varied(const estimator *estimate, range values, bw_field field,
                      const bw_variation *variations, uint32_t count, double last_volley) {
    for (const bw_variation *v = variations; count > 0; v++, count--) {
        if (v->field != field) {
            continue;
        }
        const double volleys = v->cycle ? fmin(last_volley, v->cycle - 1.0) : last_volley;
        const range parameter = estimate->parameters[v->parameter.index];
        const double a = v->per_parameter * parameter.low;
        const double b = v->per_parameter * parameter.high;
        values.low += fmin(a, b) - v->random - times(-v->per_volley, volleys);
        values.high += fmax(a, b) + v->random + times(v->per_volley, volleys);
    }
    return values;
}

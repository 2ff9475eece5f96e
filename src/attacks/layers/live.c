// Evaluates the formulas of stages.
#include "attacks/layers/live.h"

#include "base/expressions/bounds.h"
#include "base/random.h"

/// The rows of the table of live numbers that a stage's `timed` and `shape` stand for.
enum { FIRST_SHAPE_ROW = BW_TIMED_COUNT };

/// Where each row of a layer goes in a stage.
static const struct {
    size_t offset;
    bw_number_type type;
} places[] = {
#define PLACE(member, stored, ...)                                                                 \
    {offsetof(bw_stage, stored), BW_NUMBER_TYPE(((bw_stage *)0)->stored)},
    BW_LAYER_NUMBERS(PLACE)
#undef PLACE
};

static double draw(const void *context, uint32_t index) {
    const bw_arguments *const arguments = context;
    return 0.5 + 0.5 * bw_random(~arguments->seed, index);
}

bw_inputs bw_live_inputs(bw_live live) {
    return (bw_inputs){.parameters = live.arguments->parameters,
                       .volley = live.arguments->volley,
                       .random = draw,
                       .context = live.arguments};
}

static void store(bw_stage *stage, const bw_formula *formula, double value) {
    bw_number_store((unsigned char *)stage + places[formula->row].offset, places[formula->row].type,
                    value);
}

/// Bounds the children of a curve.
static void measure_curve(bw_stage *stage, bw_live live) {
    const bw_inputs first = bw_live_inputs(live);
    bw_inputs last = first;
    last.share = (stage->count - 1.0) / stage->count;
    double sizes[3] = {(double)stage->offset.x, (double)stage->offset.y, (double)stage->offset.z};
    for (size_t axis = 0; axis < 3; axis++) {
        if (stage->shape[axis] != 0) {
            const bw_term *const terms = bw_terms_at(live.pattern, stage->shape[axis]);
            sizes[axis] = bw_interval_size(bw_terms_bound(terms, &first, &last).value);
        }
    }
    stage->reach.arm = (float)bw_length(bw_vec_of(sizes[0], sizes[1], sizes[2]));
}

static void settle(bw_stage *stage, bw_live live) {
    if (stage->kind == BW_LAYER_CURVE) {
        measure_curve(stage, live);
    }
    bw_stage_derive(stage);
}

void bw_stage_adopt(bw_stage *stage, const void *pattern) {
    const bw_live live = {pattern, &(bw_arguments){.volley = 0}};
    const bw_inputs inputs = bw_live_inputs(live);
    BW_FOR_FORMULAS (formula, pattern, stage->formulas) {
        const uint32_t terms = bw_formula_terms_offset(pattern, formula);
        if ((formula->uses & BW_USES(TIME)) != 0) {
            stage->timed[formula->row] = terms;
            stage->can_break |= bw_terms_can_break(formula->terms);
            store(stage, formula, 0.0);
        } else if ((formula->uses & BW_USES(SHARE)) != 0) {
            stage->shape[formula->row - FIRST_SHAPE_ROW] = terms;
        } else if (formula->uses == 0) {
            store(stage, formula, bw_formula_value(formula, &inputs));
        }
        stage->varies |= (formula->uses & BW_DRAWN_NAMES) != 0;
    }
    settle(stage, live);
}

static double largest(const bw_formula *formula, const bw_inputs *inputs) {
    bw_inputs first = *inputs;
    bw_inputs last = *inputs;
    first.random = bw_draw_least;
    last.random = bw_draw_most;
    const bw_live_number *const member = bw_live_number_at(formula->row);
    return bw_clamp(bw_terms_bound(formula->terms, &first, &last).value.high, member->low,
                    member->high);
}

void bw_stage_vary(bw_stage *stage, bw_live live, bool at_most) {
    const bw_inputs inputs = bw_live_inputs(live);
    BW_FOR_FORMULAS (formula, live.pattern, stage->formulas) {
        if ((formula->uses & (BW_USES(TIME) | BW_USES(SHARE))) == 0) {
            store(stage, formula,
                  at_most ? largest(formula, &inputs) : bw_formula_value(formula, &inputs));
        }
    }
    settle(stage, live);
}

double bw_stage_timed(const bw_stage *stage, bw_live live, uint32_t which, bw_ticks age) {
    bw_inputs inputs = bw_live_inputs(live);
    inputs.time = bw_seconds_from(bw_curve_ticks(&stage->curve, age));
    return bw_terms_value(bw_terms_at(live.pattern, stage->timed[which]), &inputs);
}

/// From an attack's age to a curve's own time, until that next starts over.
static bw_timeline line_at(const bw_curve *curve, bw_ticks age) {
    return (bw_timeline){bw_curve_ticks(curve, age) - age, age < curve->wait ? 0.0 : 1.0};
}

bw_rates bw_stage_bound_timed(const bw_stage *stage, bw_live live, uint32_t which, bw_span ages) {
    if (stage->timed[which] == 0) {
        return (bw_rates){0.0, 0.0, 0.0};
    }
    const bw_inputs inputs = bw_live_inputs(live);
    const bw_timeline line = line_at(&stage->curve, ages.start);
    // The last age may be the first after a break.
    const bw_outlook outlook =
        bw_terms_bound_over(bw_terms_at(live.pattern, stage->timed[which]), &inputs, line,
                            (bw_span){ages.start, bw_later(ages.end - 1, ages.start)});
    return (bw_rates){bw_interval_size(outlook.value), line.pace * bw_interval_size(outlook.speed),
                      line.pace * bw_interval_size(outlook.accel)};
}

bw_span bw_stage_smooth_span(const bw_stage *stage, bw_live live, bw_ticks age, bw_span within) {
    const bw_curve *const curve = &stage->curve;
    const bw_key *const keys = (const void *)((const unsigned char *)live.pattern + curve->keys);
    bw_span smooth = bw_curve_smooth_span(curve, keys, age);
    const bw_inputs inputs = bw_live_inputs(live);
    for (uint32_t i = 0; stage->can_break && i < BW_TIMED_COUNT; i++) {
        if (stage->timed[i] != 0) {
            within = bw_span_overlap(within, (bw_span){smooth.start, smooth.end - 1});
            smooth = bw_span_overlap(
                smooth, bw_terms_smooth_span(bw_terms_at(live.pattern, stage->timed[i]), &inputs,
                                             line_at(curve, age), age, within));
        }
    }
    return smooth;
}

void bw_stage_tabulate(bw_stage *stage, void *pattern) {
    float *const columns = (void *)((unsigned char *)pattern + stage->paths);
    const float plain[3] = {stage->offset.x, stage->offset.y, stage->offset.z};
    for (size_t axis = 0; axis < 3; axis++) {
        const bw_term *const terms = bw_terms_at(pattern, stage->shape[axis]);
        float *const directions = columns + (3 + axis) * stage->count;
        for (uint32_t k = 0; k < stage->count; k++) {
            const bw_inputs inputs = {.share = (double)k / stage->count};
            directions[k] =
                stage->shape[axis] != 0 ? (float)bw_terms_value(terms, &inputs) : plain[axis];
        }
    }
    stage->kind = BW_LAYER_LINEAR;
    bw_stage_measure_paths(stage, columns);
    bw_stage_derive(stage);
}

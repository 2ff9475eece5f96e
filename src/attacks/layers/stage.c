// Checks a layer and turns it into a stage.
#include "attacks/layers/stage.h"

#include "attacks/layers/kinds.h"
#include "base/maths.h"
#include "base/strided.h"

#include <bulletweave/attacks.h>

/// The widest spread, in radians. Angles are floats in turns, and would lose their precision.
#define WIDEST_SPREAD 1e5
/// The most children of a curve that is stored as paths.
#define MOST_TABULATED 4096

static bw_children children_of(const bw_layer *layer) {
    return bw_layer_class_of(layer->kind)->children;
}

static bool has_paths(const bw_layer *layer) {
    return children_of(layer) == BW_CHILDREN_PATHS;
}

static uint32_t varying_fields(const bw_layer *layer) {
    const bool is_fixed = children_of(layer) != BW_CHILDREN_COUNT;
    return 1u << BW_FIELD_START | 1u << BW_FIELD_SPEED | 1u << BW_FIELD_ACCEL |
           1u << BW_FIELD_SPREAD | (is_fixed ? 0u : 1u << BW_FIELD_COUNT);
}

static bool check_lists(const bw_pattern_context *context, const bw_layer *layer) {
    bw_errors *const errors = context->errors;
    bool good =
        bw_check_count(errors, "bullet_count", layer->bullet_count, 0, BW_MAX_ALTERNATING) &&
        bw_check_array(errors, "bullets", layer->bullets, layer->bullet_count) &&
        bw_check_count(errors, "variation_count", layer->variation_count, 0, BW_MAX_VARIATIONS) &&
        bw_check_array(errors, "variations", layer->variations, layer->variation_count);
    for (uint32_t i = 0; good && i < layer->bullet_count; i++) {
        good = bw_registry_check_reference(context->types, errors, "one of bullets",
                                           BW_HANDLE(layer->bullets[i]));
    }
    for (uint32_t i = 0; good && i < layer->variation_count; i++) {
        good = bw_check_variation(context->parameters, errors, &layer->variations[i],
                                  varying_fields(layer));
    }
    return good;
}

bool bw_check_layer(const bw_pattern_context *context, const bw_layer *layer) {
    bw_errors *const errors = context->errors;
    const bw_layer_class *const row = bw_layer_class_of(layer->kind);
    if (row == NULL) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "kind is %u, which is no kind of layer", layer->kind);
        return false;
    }
    const uint32_t most = row->children == BW_CHILDREN_ONE ? 1 : BW_MAX_ATTACK_BULLETS;
    return (row->children == BW_CHILDREN_CELLS ||
            bw_check_count(errors, "count", layer->count, 1, most)) &&
           bw_check_amount(errors, &layer->amount) &&
           bw_check_range(errors, "spread", layer->spread, -WIDEST_SPREAD, WIDEST_SPREAD) &&
           bw_check_size(errors, "active_from", layer->active_from) &&
           bw_check_duration(errors, "active_to", layer->active_to) &&
           bw_check_range(errors, "active_to", layer->active_to, layer->active_from, HUGE_VAL) &&
           bw_check_number(errors, "ramp_first", (double)layer->ramp_first) &&
           bw_check_number(errors, "ramp_last", (double)layer->ramp_last) &&
           bw_check_size(errors, "scatter", (double)layer->scatter) &&
           (row->check == NULL || row->check(errors, layer)) && check_lists(context, layer) &&
           bw_check_count(errors, "color_count", layer->color_count, 0, BW_MAX_COLORS) &&
           bw_check_array(errors, "colors", layer->colors, layer->color_count) &&
           bw_check_reserved(errors, "layer", layer->reserved, sizeof layer->reserved);
}

uint32_t bw_layer_children(const bw_layer *layer) {
    return children_of(layer) == BW_CHILDREN_CELLS
               ? layer->cells[0] * layer->cells[1] * layer->cells[2]
               : layer->count;
}

// A layer's data is its keyframes, then its types, then its paths.

static uint32_t types_offset(const bw_layer *layer) {
    return layer->amount.key_count * (uint32_t)sizeof(bw_key);
}

static uint32_t paths_offset(const bw_layer *layer) {
    return types_offset(layer) + layer->bullet_count * (uint32_t)sizeof(bw_bullet_type_id);
}

static void copy_paths(const bw_layer *layer, float *columns) {
    const bw_vec zero = {0.0, 0.0, 0.0};
    const float *const directions = layer->directions != NULL ? layer->directions : layer->starts;
    const bool normalises = layer->kind == BW_LAYER_MESH || layer->directions == NULL;
    for (size_t i = 0; i < layer->count; i++) {
        const bw_vec3 start = bw_strided_vec3(layer->starts, layer->stride, i);
        bw_vec3 direction = bw_strided_vec3(directions, layer->stride, i);
        if (normalises) {
            direction = bw_vec3_from(bw_unit_or(bw_vec_from(direction), zero));
        }
        const float values[] = {start.x, start.y, start.z, direction.x, direction.y, direction.z};
        for (size_t column = 0; column < BW_COUNT_OF(values); column++) {
            columns[column * layer->count + i] = values[column];
        }
    }
}

static void copy_data(const bw_layer *layer, unsigned char *data) {
    if (layer->amount.key_count > 0) {
        memcpy(data, layer->amount.keys, layer->amount.key_count * sizeof(bw_key));
    }
    if (layer->bullet_count > 0) {
        memcpy(data + types_offset(layer), layer->bullets,
               layer->bullet_count * sizeof(bw_bullet_type_id));
    }
    if (has_paths(layer)) {
        copy_paths(layer, (void *)(data + paths_offset(layer)));
    }
}

#define WRITTEN(first, last)                                                                       \
    bw_formulas_written(writer, BW_IN_LAYER, offsetof(bw_layer, first),                            \
                        offsetof(bw_layer, last) + 1 - offsetof(bw_layer, first))

/// Why a layer cannot have the formulas that have just been written for it, or null.
static const char *conflict_in(const bw_formula_writer *writer, const bw_layer *layer) {
    if (children_of(layer) != BW_CHILDREN_COUNT && WRITTEN(count, count) != 0) {
        return "count cannot vary in this kind of layer";
    }
    if (layer->kind == BW_LAYER_SCALE && WRITTEN(ramp_first, scatter) != 0) {
        return "a scale takes no ramp and no scatter";
    }
    return layer->resize && WRITTEN(stretch, stretch_accel.z) != 0
               ? "resize is set, but the scale differs between axes"
               : NULL;
}

bool bw_layer_write(bw_formula_writer *writer, const bw_layer *layer, bw_layer_plan *plan) {
    const bool is_curve = layer->kind == BW_LAYER_CURVE;
    const bw_formula_source source = {.text = layer->formulas,
                                      .def = layer,
                                      .holder = BW_IN_LAYER,
                                      .barred = is_curve ? 0 : BW_USES(SHARE),
                                      .variations = layer->variations,
                                      .variation_count = layer->variation_count};
    if (!bw_formulas_write(writer, &source, &plan->formulas)) {
        return false;
    }
    const char *const conflict = conflict_in(writer, layer);
    if (conflict != NULL) {
        bw_refuse(writer->errors, BW_ERROR_ARGUMENT, "formulas: %s", conflict);
        return false;
    }
    plan->is_tabulated = is_curve && layer->count <= MOST_TABULATED && WRITTEN(count, count) == 0 &&
                         (WRITTEN(offset, offset.z) & BW_DRAWN_NAMES) == 0;
    plan->data = (uint32_t)writer->at;
    if (writer->bytes != NULL) {
        copy_data(layer, writer->bytes + plan->data);
    }
    const uint64_t paths = has_paths(layer) || plan->is_tabulated ? layer->count : 0;
    writer->at += paths_offset(layer) + paths * sizeof(bw_path);
    return true;
}

void bw_stage_measure_paths(bw_stage *stage, const float *columns) {
    const size_t count = stage->count;
    double longest[2] = {0.0, 0.0};
    for (size_t i = 0; i < 2 * count; i++) {
        const float *const x = columns + i / count * 3 * count + i % count;
        const bw_vec3 vector = {x[0], x[count], x[2 * count]};
        longest[i / count] = bw_max(longest[i / count], bw_length(bw_vec_from(vector)));
    }
    stage->reach = (bw_leverage){.base = (float)longest[0], .arm = (float)longest[1]};
}

void bw_stage_init(bw_stage *stage, const bw_layer *layer, uint32_t ordinal,
                   const bw_layer_plan *plan, const void *pattern) {
    stage->kind = layer->kind;
    stage->count = bw_layer_children(layer);
    stage->ordinal = ordinal;
    stage->resize = layer->resize != 0;
    stage->spread = layer->spread;
    stage->ramp_first = layer->ramp_first;
    stage->ramp_last = layer->ramp_last;
    stage->scatter = layer->scatter;
    memcpy(stage->cells, layer->cells, sizeof stage->cells);
    stage->sides = layer->sides;
    stage->given_axis = layer->axis;
    stage->offset = layer->offset;
    stage->stretch = layer->stretch;
    stage->stretch_speed = layer->stretch_speed;
    stage->stretch_accel = layer->stretch_accel;
    stage->active = (bw_span){bw_ticks_from(layer->active_from), bw_ticks_from(layer->active_to)};
    stage->bullets = plan->data + types_offset(layer);
    stage->bullet_count = layer->bullet_count;
    stage->paths = plan->data + paths_offset(layer);
    stage->formulas = plan->formulas;
    bw_curve_init(&stage->curve, &layer->amount, plan->data);
    if (has_paths(layer)) {
        bw_stage_measure_paths(stage,
                               (const void *)((const unsigned char *)pattern + stage->paths));
    }
}

void bw_stage_derive(bw_stage *stage) {
    const bw_layer_class *const row = bw_layer_class_of(stage->kind);
    if (row->children == BW_CHILDREN_CELLS) {
        const double cells = (double)stage->cells[0] * stage->cells[1] * stage->cells[2];
        stage->count = (uint32_t)bw_min(cells, BW_MAX_ATTACK_BULLETS + 1);
    }
    stage->op = (uint32_t)row->op;
    stage->turns = row->turns;
    stage->is_uneven =
        stage->ramp_first != 1.0f || stage->ramp_last != 1.0f || stage->scatter != 0.0f;
    stage->step = (float)(1.0 / stage->count);
    stage->first = 0.0;
    stage->leverage = row->leverage(stage);
    stage->leverage.arm *= bw_stage_most_share(stage);
    stage->leverage.spin *= bw_stage_most_share(stage);
    bw_curve_derive(&stage->curve);
    for (size_t i = 0; i < BW_TIMED_COUNT; i++) {
        stage->curve.is_parabola &= stage->timed[i] == 0;
    }
    if (row->derive != NULL) {
        row->derive(stage, bw_clamp(stage->spread, -WIDEST_SPREAD, WIDEST_SPREAD) / BW_TAU);
    }
}

// The checks and angles of each kind of layer, and the table of them.
#include "attacks/layers/kinds.h"
#include "base/layer_kinds.h"
#include "base/maths.h"
#include "base/strided.h"

#include <bulletweave/attacks.h>

#define MOST_SIDES 4096

static bool check_paths(bw_errors *errors, const bw_layer *layer) {
    bool good = bw_check_pointer(errors, "starts", layer->starts) &&
                bw_check_stride(errors, "stride", layer->stride, sizeof(bw_vec3));
    for (uint32_t i = 0; good && i < layer->count; i++) {
        good = bw_check_vec3(errors, "one of starts",
                             bw_strided_vec3(layer->starts, layer->stride, i)) &&
               (layer->directions == NULL ||
                bw_check_vec3(errors, "one of directions",
                              bw_strided_vec3(layer->directions, layer->stride, i)));
    }
    return good;
}

static bool check_scale(bw_errors *errors, const bw_layer *layer) {
    const bool stretches = !bw_vec3_is_zero(layer->stretch) ||
                           !bw_vec3_is_zero(layer->stretch_speed) ||
                           !bw_vec3_is_zero(layer->stretch_accel);
    if (layer->resize && stretches) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "resize is set, but the scale differs between axes");
        return false;
    }
    if (layer->ramp_first != 1.0f || layer->ramp_last != 1.0f || layer->scatter != 0.0f) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "a scale takes no ramp and no scatter");
        return false;
    }
    return bw_check_vec3(errors, "stretch", layer->stretch) &&
           bw_check_vec3(errors, "stretch_speed", layer->stretch_speed) &&
           bw_check_vec3(errors, "stretch_accel", layer->stretch_accel);
}

static bool check_axis(bw_errors *errors, const bw_layer *layer) {
    return bw_check_direction(errors, "axis", layer->axis);
}

static bool check_grid(bw_errors *errors, const bw_layer *layer) {
    return bw_check_range(errors, "the product of cells",
                          (double)layer->cells[0] * layer->cells[1] * layer->cells[2], 1.0,
                          BW_MAX_ATTACK_BULLETS);
}

static bool check_polygon(bw_errors *errors, const bw_layer *layer) {
    return bw_check_count(errors, "sides", layer->sides, 2, MOST_SIDES);
}

static bool check_offset(bw_errors *errors, const bw_layer *layer) {
    return bw_check_vec3(errors, "offset", layer->offset);
}

static void derive_axis(bw_stage *stage, double spread) {
    (void)spread;
    stage->axis = bw_vec3_from(bw_unit_or(bw_vec_from(stage->given_axis), bw_vec_of(0, 0, 1)));
}

static void derive_rotate(bw_stage *stage, double spread) {
    derive_axis(stage, spread);
    if (stage->axis.x == 0.0f && stage->axis.y == 0.0f && !stage->is_uneven) {
        stage->op = BW_OP_SPIN;
    }
}

static void derive_arc(bw_stage *stage, double spread) {
    if (stage->count > 1) {
        stage->step = (float)(spread / (stage->count - 1));
        stage->first = -0.5 * spread;
    }
}

static void derive_spiral(bw_stage *stage, double spread) {
    derive_arc(stage, spread);
    stage->first = 0.0;
    stage->is_uneven = true;
}

static void derive_cone(bw_stage *stage, double spread) {
    stage->first = 0.5 * spread;
}

static void derive_jitter(bw_stage *stage, double spread) {
    stage->first = 0.5 * spread;
    stage->axis = stage->offset;
    stage->leverage.spin = (float)(BW_PI * fabs(spread)) * bw_stage_most_share(stage);
}

static bw_leverage no_leverage(const bw_stage *stage) {
    (void)stage;
    return (bw_leverage){.arm = 0.0f};
}

static bw_leverage spin_only(const bw_stage *stage) {
    (void)stage;
    return (bw_leverage){.spin = 1.0f};
}

static bw_leverage outward(const bw_stage *stage) {
    (void)stage;
    return (bw_leverage){.arm = 1.0f};
}

static bw_leverage along_line(const bw_stage *stage) {
    (void)stage;
    return (bw_leverage){.arm = 0.5f};
}

static bw_leverage across_grid(const bw_stage *stage) {
    const bw_vec cells = {stage->cells[0] - 1.0, stage->cells[1] - 1.0, stage->cells[2] - 1.0};
    return (bw_leverage){.arm = (float)(0.5 * bw_length(cells))};
}

static bw_leverage by_jitter(const bw_stage *stage) {
    // Its spin follows from its spread, which may vary from firing to firing.
    return (bw_leverage){.arm = (float)bw_length(bw_vec_from(stage->offset))};
}

static bw_leverage along_paths(const bw_stage *stage) {
    return stage->reach;
}

static const bw_layer_class rotate_class = {BW_OP_OTHER, BW_CHILDREN_ONE, true,
                                            spin_only,   check_axis,      derive_rotate};
static const bw_layer_class scale_class = {BW_OP_SCALE, BW_CHILDREN_ONE, false,
                                           no_leverage, check_scale,     NULL};
static const bw_layer_class linear_class = {BW_OP_OTHER, BW_CHILDREN_PATHS, false,
                                            along_paths, check_paths,       NULL};
static const bw_layer_class mesh_class = {BW_OP_OTHER, BW_CHILDREN_PATHS, false,
                                          along_paths, check_paths,       NULL};
static const bw_layer_class ring_class = {BW_OP_FAN, BW_CHILDREN_COUNT, true, outward, NULL, NULL};
static const bw_layer_class arc_class = {BW_OP_FAN, BW_CHILDREN_COUNT, true, outward,
                                         NULL,      derive_arc};
static const bw_layer_class spiral_class = {BW_OP_FAN, BW_CHILDREN_COUNT, true, outward,
                                            NULL,      derive_spiral};
static const bw_layer_class cone_class = {BW_OP_OTHER, BW_CHILDREN_COUNT, true, outward,
                                          NULL,        derive_cone};
static const bw_layer_class sphere_class = {BW_OP_OTHER, BW_CHILDREN_COUNT, true, outward, NULL,
                                            NULL};
static const bw_layer_class line_class = {BW_OP_OTHER, BW_CHILDREN_COUNT, false,
                                          along_line,  check_axis,        derive_axis};
static const bw_layer_class grid_class = {BW_OP_OTHER, BW_CHILDREN_CELLS, false,
                                          across_grid, check_grid,        NULL};
static const bw_layer_class polygon_class = {BW_OP_OTHER, BW_CHILDREN_COUNT, true,
                                             outward,     check_polygon,     NULL};
static const bw_layer_class jitter_class = {BW_OP_OTHER, BW_CHILDREN_ONE, true,
                                            by_jitter,   check_offset,    derive_jitter};
static const bw_layer_class curve_class = {BW_OP_OTHER, BW_CHILDREN_COUNT, false,
                                           along_paths, check_offset,      NULL};

const bw_layer_class *bw_layer_class_of(uint32_t kind) {
#define ROW(constant, name) [constant] = &name##_class,
    static const bw_layer_class *const classes[] = {BW_LAYER_KINDS(ROW)};
    return kind < BW_COUNT_OF(classes) ? classes[kind] : NULL;
}

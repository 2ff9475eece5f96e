// A layer as a pattern stores it.
#ifndef BW_ATTACKS_LAYERS_STAGE_H
#define BW_ATTACKS_LAYERS_STAGE_H

#include "attacks/layers/curve.h"
#include "base/expressions/formulas.h"
#include "base/registry.h"

/// The most bullet types that alternate across one layer.
#define BW_MAX_ALTERNATING 64
/// The numbers of a stage that may use `t`: its start, then the three of its stretch.
#define BW_TIMED_COUNT 4

/// How a stage is evaluated. Turns about Z are by far the commonest, and have their own.
typedef enum bw_op_kind {
    BW_OP_SPIN, ///< A turn about Z that is the same for every node.
    BW_OP_FAN,  ///< A ring, an arc or a spiral.
    BW_OP_SCALE,
    BW_OP_OTHER, ///< By the layer's kind.
} bw_op_kind;

/// For an amount m, a child is at most base + arm * |m| from its parent, and is turned about a
/// fixed axis by at most spin * |m|, besides what does not change.
typedef struct bw_leverage {
    float base, arm, spin;
} bw_leverage;

typedef struct bw_stage {
    uint32_t op; ///< A bw_op_kind.
    uint32_t count;
    bool is_uneven; ///< Its children or nodes do not all have the same amount.
    bool resize;
    bool turns;   ///< Its children, besides moving them.
    float step;   ///< Turns from one child to the next.
    double first; ///< The turns of child 0.
    bw_curve curve;

    bw_leverage leverage; ///< With its ramp and scatter.
    uint32_t kind;        ///< A bw_layer_kind.
    uint32_t ordinal;     ///< Its layer's place in the whole pattern, which seeds its draws.
    double spread;
    float ramp_first, ramp_last, scatter;
    uint32_t cells[3], sides;
    bw_vec3 axis; ///< Of unit length; for jitter, the offset.
    bw_vec3 stretch, stretch_speed, stretch_accel;
    uint32_t paths; ///< The offset in its pattern of six columns: starts, then directions.
    uint32_t bullets, bullet_count; ///< The offset and the number of its alternating types.

    // What the members above are derived from.
    bw_span active;
    bw_vec3 given_axis, offset;
    bw_leverage reach; ///< Of its paths, or of its curve.

    bw_formula_list formulas;
    // The offsets of the terms of those that use `t`, and of those that use `u`; or 0.
    uint32_t timed[BW_TIMED_COUNT], shape[3];
    bool varies;    ///< From attack to attack.
    bool can_break; ///< By a formula of `t`.
} bw_stage;

/// What a layer is checked against.
typedef struct bw_pattern_context {
    bw_errors *errors;
    const bw_registry *types;
    const bw_parameters *parameters;
} bw_pattern_context;

/// Where a layer's data lies in its pattern.
typedef struct bw_layer_plan {
    uint32_t data; ///< The offset of its keyframes, types and paths.
    bw_formula_list formulas;
    bool is_tabulated; ///< It is a curve that is stored as paths.
} bw_layer_plan;

/// Checks a layer, all but its formulas.
bool bw_check_layer(const bw_pattern_context *context, const bw_layer *layer);

/// Checks the formulas of a checked layer, and adds them and its data to a pattern.
bool bw_layer_write(bw_formula_writer *writer, const bw_layer *layer, bw_layer_plan *plan);

/// Fills a zeroed stage from a layer that has been written to `pattern`, and derives nothing.
void bw_stage_init(bw_stage *stage, const bw_layer *layer, uint32_t ordinal,
                   const bw_layer_plan *plan, const void *pattern);

/// Sets a stage's `reach` from its six columns of paths.
void bw_stage_measure_paths(bw_stage *stage, const float *columns);

/// Derives all that follows from a stage's numbers.
void bw_stage_derive(bw_stage *stage);

/// The children of each node, for a checked layer.
uint32_t bw_layer_children(const bw_layer *layer);

/// Whether each node of a stage makes draws of its own.
static inline bool bw_stage_is_random(const bw_stage *stage) {
    return stage->kind == BW_LAYER_JITTER || stage->scatter > 0.0f;
}

/// The largest multiple of a stage's amount that its ramp and its scatter give any child.
static inline float bw_stage_most_share(const bw_stage *stage) {
    const float first = fabsf(stage->ramp_first);
    const float last = fabsf(stage->ramp_last);
    return (first > last ? first : last) * (1.0f + stage->scatter);
}

/// A stage's amount at `t`, but for its keyframes, waves and formulas.
BW_INLINE double bw_stage_parabola(const bw_stage *stage, double t) {
    return stage->curve.start + t * (stage->curve.speed + 0.5 * t * stage->curve.accel);
}

/// The turns about Z that an amount gives a stage of BW_OP_SPIN.
BW_INLINE double bw_spin_turns(const bw_stage *stage, double amount) {
    return amount * ((double)stage->axis.z * (1.0 / BW_TAU));
}

#endif

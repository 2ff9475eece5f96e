// Drag, thrust, turning, homing, changes that take time, and the forces of fields.
//
// Such a bullet flies a chain of arcs, counted from its anchor. Each is one beat of its type long,
// or ends sooner where the rules change, as at a field's boundary or a limit of speed. An arc is
// planned once, as it begins, and is then a cubic that any moment can be read from. So the path is
// the same however the steps fall.
#ifndef BW_BULLETS_STEERING_H
#define BW_BULLETS_STEERING_H

#include "bullets/fields.h"

/// The longest arc of a bullet that is easing: 1/15 s.
#define BW_EASING_BEAT (4 * BW_SHORT_BEAT)
#define BW_MOST_ARCS 512

/// The longest arc in a field. Drag and acceleration alone have a closed form, and need few.
static inline bw_ticks bw_field_beat(const bw_type *type) {
    return type->steers ? BW_SHORT_BEAT : 4 * BW_SHORT_BEAT;
}

/// A point that moves evenly through the step, and how near to it is near enough to hit it.
typedef struct bw_goal {
    bw_vec3 start, travel;
    float reach;
    float unused; ///< Makes it a vector.
} bw_goal;

/// What each row homes on, as its new arc begins.
typedef struct bw_goals {
    bw_goal items[BW_BLOCK_ROWS];
    uint32_t shared; ///< A bit for each granule whose first item stands for all its rows.
    uint32_t mask[BW_BLOCK_WORDS];
} bw_goals;

/// What the new arcs of a block's bullets depend on, besides their rows.
typedef struct bw_arc_plan {
    const bw_env *env;
    const bw_type *type;
    const bw_forces *forces;
    const bw_goals *goals; ///< May be null.
    bw_span span;          ///< That the bullets have to cross.
    bool is_cut;           ///< No arc goes past the end of that, which is no more than a substep.
} bw_arc_plan;

/// By how much a type's arcs are longer while they cross `duration`: 1, unless that would take more
/// than BW_MOST_ARCS.
static inline bw_ticks bw_arc_stretch(const bw_type *type, const bw_forces *forces,
                                      bw_ticks duration) {
    const bw_ticks beat = forces->count > 0 ? bw_earlier(type->beat, BW_SHORT_BEAT) : type->beat;
    bw_ticks stretch = 1;
    while (stretch * beat < duration / BW_MOST_ARCS) {
        stretch *= 2;
    }
    return stretch;
}

/// A bound on the acceleration of a type's bullets that are no faster than `speed`.
double bw_type_most_acceleration(const bw_type *type, double speed);

/// A bullet that has no goal and meets no field, after `duration` of its type's motion.
bw_motion bw_motion_after(const bw_env *env, const bw_type *type, bw_motion motion,
                          bw_ticks duration);

/// Likewise, after `count` arcs of one length.
BW_KERNEL_DECLARE(bw_motion, bw_arcs_fly,
                  (const bw_arc_plan *plan, bw_motion motion, bw_ticks length, bw_ticks count));

/// Clears the rows of a block's `mask` whose arcs do not end before `moment`. True if any is left.
BW_KERNEL_DECLARE(bool, bw_arcs_keep_ended,
                  (const bw_rows *rows, uint32_t block, bw_ticks moment, uint32_t *mask));

/// Moves the rows of a block's `mask` to the ends of their arcs, and plans their next. One that
/// needs none goes on along a parabola.
BW_KERNEL_DECLARE(void, bw_arcs_plan,
                  (const bw_arc_plan *plan, bw_rows *rows, uint32_t block, const uint32_t *mask));

/// The greatest speed, by its own time, at the ends of the arcs of a block's `mask`.
BW_KERNEL_DECLARE(float, bw_arcs_top_speed,
                  (const bw_rows *rows, uint32_t block, const uint32_t *mask));

#endif

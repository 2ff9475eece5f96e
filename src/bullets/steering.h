// Drag, thrust, turning and homing.
//
// A steered bullet flies a chain of arcs, each one beat of its type long, counted from its anchor.
// An arc is planned once, as it begins, and is then a cubic that any moment can be read from. So
// the path is the same however the steps fall.
#ifndef BW_BULLETS_STEERING_H
#define BW_BULLETS_STEERING_H

#include "bullets/motion.h"

/// The columns of some arcs, from a block's first row on.
typedef struct bw_arcs {
    float *position[3], *velocity[3];
    float *travel[3], *end_velocity[3];
    float *length;
    double *anchor;
} bw_arcs;

/// What all the arcs of one type and one length have in common.
typedef struct bw_arc_rule {
    const bw_type *type;
    bw_vec3 forward, up;
    float length, seconds;
    float decay[2], distance[2]; ///< Of bw_decay, half way and at the end.
    float fall;
    float turn_sin[2], turn_cos[2]; ///< Likewise.
    float homing_sin, homing_cos;   ///< Of the most that it can turn toward a goal.
} bw_arc_rule;

/// What each row homes on, as its new arc begins.
typedef struct bw_goals {
    bw_points points; ///< In `turns`, how near to a point is near enough to hit it.
    uint32_t mask[BW_BLOCK_WORDS];
} bw_goals;

bw_arc_rule bw_arc_rule_of(const bw_type *type, const bw_axes *axes, bw_ticks length);

bw_arcs bw_block_arcs(bw_rows *rows, uint32_t block);

/// The length of the longest arc with which a type crosses `duration`: its beat, unless that would
/// take more than some hundreds.
bw_ticks bw_longest_arc(const bw_type *type, bw_ticks duration);

/// A bullet that has no goal, after `duration` of its type's motion.
bw_motion bw_motion_after(const bw_env *env, const bw_type *type, bw_motion motion,
                          bw_ticks duration);

/// A bound on the acceleration of a type's bullets that are no faster than `speed`.
double bw_type_most_acceleration(const bw_type *type, double speed);

/// Sets `due` to the rows of `mask`, below `count`, whose arcs end before `moment`. True if any do.
BW_KERNEL_DECLARE(bool, bw_arcs_find_ended,
                  (const bw_arcs *arcs, uint32_t count, const uint32_t *mask, bw_ticks moment,
                   uint32_t *due));

/// Moves the rows of `mask` to the ends of their arcs, and plans their next. `goals` may be null.
BW_KERNEL_DECLARE(void, bw_arcs_plan,
                  (const bw_arc_rule *rule, const bw_goals *goals, uint32_t count,
                   const uint32_t *mask, bw_arcs *arcs));

/// The greatest speed at the ends of the arcs of `mask`.
BW_KERNEL_DECLARE(float, bw_arcs_top_speed,
                  (const bw_arcs *arcs, uint32_t count, const uint32_t *mask));

#endif

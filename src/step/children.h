// Attacks that bullets fire. They wait in a queue until the pass that set them off is resolved.
#ifndef BW_STEP_CHILDREN_H
#define BW_STEP_CHILDREN_H

#include "world/world.h"

/// Whether a timer of a type falls due while its age goes from `ages.start` to `ages.end`.
bool bw_timers_are_due(const bw_type *type, bw_span ages);

/// Queues a bullet's timed children of a part of the step.
void bw_children_time(bw_world *world, uint32_t row, bw_span part);

/// Queues a bullet's children of a trigger. `contact` is its hit, or null.
void bw_children_trigger(bw_world *world, uint32_t row, bw_trigger trigger, bw_ticks moment,
                         bw_motion motion, const bw_contact *contact);

/// Fires all that is queued, each at its own moment, or at `earliest` if that is later.
void bw_children_fire(bw_world *world, bw_ticks earliest);

/// Ends a bullet by a hit, with the `contact` of that, or by its lifetime, with null. Unlike
/// bw_bullet_end, this sets off its explosion and its last children.
void bw_bullet_die(bw_world *world, uint32_t row, bw_ticks moment, bw_motion motion,
                   const bw_contact *contact);

/// Ends a bullet that is at `position` by its lifetime.
void bw_bullet_expire(bw_world *world, uint32_t row, bw_ticks moment, bw_vec3 position);

#endif

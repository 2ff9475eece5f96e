// Late firings: those whose age is to be swept. Each is made at its moment in the past, and waits.
//
// The next step is then preceded by one that runs from the earliest of those moments until now.
// Targets, fields and mounts stand still in it, and it moves only the late bullets and what comes
// of them, by making those, and no others, fresh for each slice.
#ifndef BW_WORLD_LATE_H
#define BW_WORLD_LATE_H

#include "world/world.h"

/// Checks that an age can be swept now.
bool bw_check_late(bw_world *world, double age);

/// Notes a late firing with a checked age, and returns its moment.
bw_ticks bw_late_moment(bw_env *env, double age);

/// What the step of late firings has set aside.
typedef struct bw_late_step {
    bw_world *world;
    bw_span step;
    bw_bullet_id first; ///< Every bullet that it fires has this id or a later one.
    uint32_t interrupts;
} bw_late_step;

/// Puts that step in the place of the one that has begun.
bw_late_step bw_late_begin(bw_world *world);

/// Makes the bullets fresh that fly in the slice.
void bw_late_pick(const bw_late_step *late);

void bw_late_end(const bw_late_step *late);

/// Whether a bullet flies in the late step, and has set off by the end of the slice.
bool bw_late_has(const bw_late_step *late, uint32_t slot);

#endif

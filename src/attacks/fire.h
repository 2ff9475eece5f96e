// Brings bullets into a world: for the host, for emitters and for other bullets.
//
// A `moment` lies in the running step, or is now if none is running. What is fired before the
// motion pass flies through the rest of the step in that pass.
#ifndef BW_ATTACKS_FIRE_H
#define BW_ATTACKS_FIRE_H

#include "attacks/bullet.h"
#include <bulletweave/bullets.h>

/// What firing touches.
typedef struct bw_firing {
    const bw_parameters *parameters;
    bw_targets *targets; ///< Only their bounds change, which are refreshed before aiming.
    bw_bullets *bullets;
    bw_event_log *events;
    bw_errors *errors;
    bw_stats *stats;
} bw_firing;

/// Fires a pattern with a checked def, and returns the attack. If the pattern is stale or does not
/// fit, it refuses and returns BW_NONE. A carrier that has gone since the check is ignored.
uint32_t bw_fire_attack(bw_firing *firing, bw_pattern_id pattern, const bw_fire_def *def,
                        bw_ticks moment);

/// Makes room for free bullets by the world's policy, or refuses.
bool bw_fire_make_room(bw_firing *firing, size_t bullets, bw_ticks moment);

/// Adds a checked shot of a type's version, for which there is room, as if it had been shot `age`
/// before `moment`. `expected` counts it and those that are about to follow it.
bw_bullet_id bw_fire_bullet(bw_firing *firing, uint32_t version, const bw_shot *shot,
                            uint32_t expected, bw_ticks moment, bw_ticks age);

/// Whether an age is one that a bullet can be given a flight through. In a greater, it only flies
/// on.
BW_INLINE bool bw_age_can_be_flown(bw_ticks age) {
    return age > 0 && age <= bw_ticks_from(BW_MAX_SWEPT_AGE);
}

/// Whether a type has a timed change other than its `children`, which come first.
BW_INLINE bool bw_type_changes_in_time(const bw_type *type) {
    return type->triggered[BW_TRIGGER_TIME] >> type->def.child_count != 0;
}

/// Whether a bullet of a type that is fired with an age needs a flight through that, since a timer,
/// a field or the bounds may have acted on it.
bool bw_type_catches_up(const bw_bullets *bullets, const bw_type *type, bw_ticks age);

/// Likewise for a leaf, which may also have been released.
bool bw_leaf_catches_up(const bw_bullets *bullets, uint32_t row, bw_ticks age);

/// Counts volleys, phases or child attacks that did not fit.
BW_INLINE void bw_count_refused(bw_stats *stats, int64_t count) {
    stats->refused = (uint32_t)bw_earlier(stats->refused + count, UINT32_MAX);
}

#endif

// What changes do to bullets.
#ifndef BW_STEP_CHANGES_EFFECTS_H
#define BW_STEP_CHANGES_EFFECTS_H

#include "step/changes/children.h"

#define BW_BATCH_SIZE BW_MOST_RELEASED

/// Living bullets that get the same effects, each at its own moment.
typedef struct bw_batch {
    uint32_t count;
    bool is_timed; ///< A timer is the cause; see BW_REACTION.
    uint32_t slots[BW_BATCH_SIZE];
    bw_ticks moments[BW_BATCH_SIZE];
} bw_batch;

/// Some changes of a bullet's type that fall due together.
typedef struct bw_occasion {
    uint32_t slot;
    uint32_t changes; ///< As bits.
    bw_ticks moment;
    const bw_contact *contact; ///< Its hit, or null.
    const bw_span *ages;       ///< Those that timers count in, or null for another trigger.
} bw_occasion;

/// Applies `aim`, `turn` and `speed` to a batch. It may move any row, but ends no bullet.
void bw_effects_steer_batch(bw_contact_pass *pass, const bw_effects *effects,
                            const bw_batch *batch);

/// Applies `become` to a bullet, and returns whether it has. It may move any row.
bool bw_effects_become(bw_contact_pass *pass, const bw_effects *effects, uint32_t slot,
                       bw_ticks moment);

/// Applies `fire`, `become` and `end` to one bullet. What it fires is added to a brood.
bw_sequel bw_effects_finish(bw_contact_pass *pass, const bw_effects *effects,
                            const bw_occasion *when, uint32_t volley, bw_brood *brood);

/// Applies all of some effects to one bullet, likewise.
bw_sequel bw_effects_apply(bw_contact_pass *pass, const bw_effects *effects,
                           const bw_occasion *when, uint32_t volley, bw_brood *brood);

/// Applies the changes of an occasion in their order, likewise.
bw_sequel bw_changes_apply(bw_contact_pass *pass, const bw_occasion *when, bw_brood *brood);

/// Applies them, and fires the brood.
bw_sequel bw_changes_run(bw_contact_pass *pass, const bw_occasion *when);

/// Counts a hit that a bullet has survived, and applies the changes that it sets off.
bw_sequel bw_live_on(bw_contact_pass *pass, uint32_t row, bw_outcome outcome, const bw_cause *cause,
                     bw_brood *brood);

#endif

// The end of a bullet by a hit or by its lifetime, with what that sets off.
#ifndef BW_STEP_IMPACTS_DEATH_H
#define BW_STEP_IMPACTS_DEATH_H

#include "step/changes/children.h"
#include "step/pairs/damage.h"

/// Deals a blast among the targets of a pass. `harmed` takes the damage: those targets themselves,
/// or what they have become since, if the pass has a copy from the past.
void bw_blast_targets(bw_contact_pass *pass, const bw_blast *blast, bw_targets *harmed);

/// Ends a bullet by the hit of `cause`, or by its lifetime if that has none. It sets off its
/// explosion, and adds its last children to a brood.
void bw_bullet_die(bw_contact_pass *pass, uint32_t row, const bw_cause *cause, bw_brood *brood);

#endif

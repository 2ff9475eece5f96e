// The end of a bullet by a hit or by its lifetime, with what that sets off.
#ifndef BW_STEP_DEATH_H
#define BW_STEP_DEATH_H

#include "step/changes/children.h"

/// Ends a bullet by the hit of `cause`, or by its lifetime if that has none. It sets off its
/// explosion, and adds its last children to a brood.
void bw_bullet_die(bw_contact_pass *pass, uint32_t row, const bw_cause *cause, bw_brood *brood);

#endif

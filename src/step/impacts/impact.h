// What a flight's contact does: damage, and death, piercing, bouncing, landing or sticking.
#ifndef BW_STEP_IMPACTS_IMPACT_H
#define BW_STEP_IMPACTS_IMPACT_H

#include "step/contact_pass.h"

/// Applies the contact that is a flight's event.
bw_sequel bw_impact_apply(bw_contact_pass *pass, const bw_flight *flight);

#endif

// The contact pass: all that happens in a slice, in order of time.
//
// Each bullet that the motion pass has picked out waits in a queue for its next event. Emitters and
// beams take their turns among those, and what is fired joins the queue at once.
#ifndef BW_STEP_CONTACTS_H
#define BW_STEP_CONTACTS_H

#include "emitters/emitter.h"
#include "step/contact_pass.h"

/// Plays the slice whose motion pass has finished.
void bw_contacts_run(bw_contact_pass *pass, bw_emitting *emitting, bw_motion_pass *motion);

#endif

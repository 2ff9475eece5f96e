// Volleys that are fired with an age: only what would be alive by now is left of them.
#ifndef BW_EMITTERS_AGEING_H
#define BW_EMITTERS_AGEING_H

#include "emitters/emitter.h"

/// Whether all of a volley is sure to have ended at an age, so that it need not be fired.
bool bw_volley_has_ended(const bw_bullets *bullets, const bw_payload *load, bw_ticks age);

/// Whether the free bullet of a load is shot at the start of an age, for bw_volley_age to fly.
bool bw_bullet_catches_up(const bw_bullets *bullets, const bw_payload *load, bw_ticks age);

/// Brings a volley that has just been fired to the end of `flown`. What is dead by then is removed,
/// with no event, from the world and from `volley`. Returns whether any of it is left.
bool bw_volley_age(bw_emitting *with, const bw_payload *load, bw_span flown,
                   bw_volley_event *volley);

#endif

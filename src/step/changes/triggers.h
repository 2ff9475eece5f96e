// Finds what sets off changes along a path, and applies them: targets that come near, fields, edges
// and timers.
#ifndef BW_STEP_CHANGES_TRIGGERS_H
#define BW_STEP_CHANGES_TRIGGERS_H

#include "step/block_pass.h"
#include "step/contact_pass.h"

/// The first of such events on a flight's segment.
typedef struct bw_trigger_found {
    double fraction; ///< BW_MISS if there is none.
    bw_flight_event event;
    uint32_t index;
} bw_trigger_found;

/// Looks for targets near, and for fields, along a laid flight. Any thread may do it.
bw_trigger_found bw_triggers_find(const bw_bullets *bullets, const bw_targets *targets,
                                  const bw_flight *flight, uint32_t row);

/// Adds to a pass's `touching` the rows of `mask` for which that may find anything.
void bw_triggers_screen(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask);

// Each of these applies a flight's event.
bw_sequel bw_flight_time(bw_contact_pass *pass, bw_flight *flight);
bw_sequel bw_flight_near(bw_contact_pass *pass, const bw_flight *flight);
bw_sequel bw_flight_field(bw_contact_pass *pass, const bw_flight *flight);
bw_sequel bw_flight_edge(bw_contact_pass *pass, const bw_flight *flight);

/// Ages a free bullet by a tick if its timers for the age 0 have rung. If a field stops its time,
/// it must not be newborn again.
void bw_flight_come_of_age(bw_contact_pass *pass, bw_flight *flight);

#endif

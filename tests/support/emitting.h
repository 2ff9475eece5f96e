// Short forms of the emitter and beam calls that a test expects to succeed.
#ifndef BW_TESTS_EMITTING_H
#define BW_TESTS_EMITTING_H

#include <bulletweave/bulletweave.h>

/// Shoots a new type of small free bullet at `speed`, once in `every` seconds.
bw_emitter_def gun(bw_world *world, double speed, double every);
bw_emitter_type_id add_emitter_type(bw_world *world, const bw_emitter_def *def);
bw_emitter_id start_from(bw_world *world, const bw_emitter_def *def, const bw_fire_def *from);
/// Starts at the origin.
bw_emitter_id start(bw_world *world, const bw_emitter_def *def);
bw_emitter_state get_emitter(bw_world *world, bw_emitter_id emitter);
bw_beam_state get_beam(bw_world *world, bw_beam_id beam);
/// The angle about Z from +X to the forward axis of a volley.
double heading_of(const bw_volley_event *volley);

#endif

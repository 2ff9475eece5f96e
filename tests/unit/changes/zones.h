// What the tests of forces, slow time and gates share.
#ifndef BW_TESTS_ZONES_H
#define BW_TESTS_ZONES_H

#include "flock.h"

bw_field_id add_field(bw_world *world, const bw_field_def *def);

/// A tall box between two values of x.
bw_field_def band(double from, double to);

const flock *launch_plain(bw_world *world, double speed);

/// A bar of length 40 at the origin, which turns half a turn a second for some seconds.
uint32_t count_volleys_under_bar(bw_world *world, bw_field_def bar, double seconds);

#endif

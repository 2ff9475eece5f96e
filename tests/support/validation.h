// Has a world check its own invariants after the calls that change it.
#ifndef BW_TESTS_VALIDATION_H
#define BW_TESTS_VALIDATION_H

#include <bulletweave/base.h>

/// From now on, a call that leaves `world` inconsistent prints why and aborts. A world of up to 256
/// bullets and targets is checked after every such call. A larger one is checked less often, in
/// proportion, so that filling it call by call takes linear time. Returns `world`, which may be
/// null.
bw_world *validated(bw_world *world);

#endif

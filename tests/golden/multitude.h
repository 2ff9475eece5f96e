// A scene with enough bullets and targets that workers share every pass, in a world whose up is Y.
//
// Like the scene that uses every feature, it needs no function of libm that is not exactly rounded.
#ifndef BW_TESTS_MULTITUDE_H
#define BW_TESTS_MULTITUDE_H

#include <bulletweave/bulletweave.h>

#include <stdbool.h>

enum { MULTITUDE_TARGETS = 400 };

/// The host's side of the scene.
typedef struct multitude {
    bw_target_id targets[MULTITUDE_TARGETS];
    bw_vec3 places[MULTITUDE_TARGETS];
} multitude;

bw_world_def multitude_world_def(void);

/// Creates the targets and fires every bullet. Returns false if the world refused anything.
bool multitude_begin(multitude *scene, bw_world *world);

/// Moves the targets, and steps.
void multitude_step(multitude *scene, bw_world *world);

#endif

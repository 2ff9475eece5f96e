// Saving a scene that is being played, and going back to it.
#ifndef BW_PREVIEW_CHECKPOINT_H
#define BW_PREVIEW_CHECKPOINT_H

#include <bulletweave/scene.h>
#include <stdbool.h>

/// All zero is an empty one. Free `bytes`.
typedef struct checkpoint {
    unsigned char *bytes; ///< The world's snapshot, then that of the scene's BulletML runner.
    size_t world_size, runner_size;
} checkpoint;

/// Replaces what `saved` holds. False if memory ran out.
bool checkpoint_save(checkpoint *saved, bw_world *world, const bw_scene *scene);

/// False if the world refuses it.
bool checkpoint_restore(const checkpoint *saved, bw_world *world, bw_scene *scene);

#endif

// Saving a scene that is being played, and going back to it.
#include "checkpoint.h"

#include <bulletweave/snapshot.h>
#include <stdlib.h>

bool checkpoint_save(checkpoint *saved, bw_world *world, const bw_scene *scene) {
    free(saved->bytes);
    *saved = (checkpoint){.world_size = bw_world_snapshot_size(world)};
#ifdef BW_HAS_BULLETML
    bw_bulletml_runner *runner = bw_scene_bulletml_runner(scene);
    saved->runner_size = bw_bulletml_runner_snapshot_size(runner);
#else
    (void)scene;
#endif
    saved->bytes = malloc(saved->world_size + saved->runner_size);
    bool is_saved = saved->bytes && bw_world_snapshot(world, saved->bytes, saved->world_size) > 0;
#ifdef BW_HAS_BULLETML
    if (is_saved && runner) {
        is_saved = bw_bulletml_runner_snapshot(runner, saved->bytes + saved->world_size,
                                               saved->runner_size) > 0;
    }
#endif
    return is_saved;
}

bool checkpoint_restore(const checkpoint *saved, bw_world *world, bw_scene *scene) {
#ifdef BW_HAS_BULLETML
    bw_bulletml_runner *runner = bw_scene_bulletml_runner(scene);
    if (runner && bw_bulletml_runner_restore(runner, saved->bytes + saved->world_size,
                                             saved->runner_size) != BW_OK) {
        return false;
    }
#endif
    return bw_world_restore(world, saved->bytes, saved->world_size) == BW_OK &&
           bw_scene_resync(scene) == BW_OK;
}

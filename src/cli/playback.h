// A file that is being played. `trace`, `render` and `dodge` work through this.
//
// Its operations read and step the world on the CPU, until --gpu replaces them.
#ifndef BW_CLI_PLAYBACK_H
#define BW_CLI_PLAYBACK_H

#include "options.h"
#include "preview/player.h"
#include "preview/route.h"

#include <bulletweave/bulletweave.h>
#include <bulletweave/scene.h>

typedef struct playback playback;

/// An active bullet.
typedef struct playback_bullet {
    bw_bullet_id id;
    bw_bullet_type_id type;
    bw_vec3 position;
    float radius;
} playback_bullet;

/// Those that return false or null have said why.
typedef struct playback_operations {
    /// Steps the world, between the scene's own calls.
    bool (*step)(playback *playing, double dt);
    /// Deals with a cue of the scene and returns true, or leaves it to the scene. May be null.
    bool (*take_cue)(playback *playing, const bw_cue *cue);
    /// The active bullets, in any order, in memory from malloc.
    playback_bullet *(*list_bullets)(playback *playing, size_t *count);
    bw_events (*events)(playback *playing);
    bw_stats (*stats)(playback *playing);
    uint64_t (*hash)(playback *playing);
    /// Writes the matrices as a game would, for --stats to time.
    bool (*write_instances)(playback *playing);
    /// Frees `context`, before the world goes. May be null.
    void (*close)(playback *playing);
} playback_operations;

struct playback {
    const options *chosen;
    const char *path;
    double seconds; ///< That it will be played for.
    bool is_quiet;  ///< Whether to keep warnings back, as in a rehearsal.

    playback_operations operations;
    void *context; ///< For operations that have been replaced.
    bw_world *world;
    bw_file *file;
    bw_scene *scene;
    uint32_t step;         ///< Steps so far.
    uint32_t first_bullet; ///< The index from which the ids of its bullets start.
    bool has_failed;
    const route *way; ///< That the target of --player follows, or null.
    player steered;   ///< That target.

    void *memory;
    struct bw_threads *threads;
    float *instances;
    size_t instance_capacity;
    uint64_t warning_count;
};

/// Loads `chosen->files[0]` and fires what is due at time 0. `way` is null or empty, or else must
/// outlast the playback. If it fails it says why. Close the playback either way.
bool playback_open(playback *playing, const options *chosen, double seconds, const route *way,
                   bool is_quiet);

/// The def that an attack file needs with the parameters of --set. False if one is unknown.
bool playback_world_def(const bw_file *file, const options *chosen, double seconds,
                        bw_world_def *def);

/// Takes one step, and warns of shots that were refused in it.
bool playback_step(playback *playing);

/// Writes instances of `floats` floats each to `playing->instances`. False if memory ran out.
bool playback_instances(playback *playing, const bw_view *view, size_t floats, size_t *count);

void playback_close(playback *playing);

#endif

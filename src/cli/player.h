// A file that is being played. `trace` and `render` see every kind of input through this.
//
// A player starts out with operations that read and step its world. Another kind of input, or of
// simulation, replaces those that differ.
#ifndef BW_CLI_PLAYER_H
#define BW_CLI_PLAYER_H

#include "options.h"

#include <bulletweave/bulletweave.h>
#include <bulletweave/scene.h>

typedef struct player player;

/// An active bullet.
typedef struct player_bullet {
    bw_bullet_id id;
    bw_bullet_type_id type;
    bw_vec3 position;
    float radius;
} player_bullet;

/// Those that return false or null have said why.
typedef struct player_operations {
    /// Steps the world, between the scene's own calls.
    bool (*step)(player *playing, double dt);
    /// Deals with a cue of the scene and returns true, or leaves it to the scene. May be null.
    bool (*take_cue)(player *playing, const bw_cue *cue);
    /// The active bullets, in any order, in memory from malloc.
    player_bullet *(*list_bullets)(player *playing, size_t *count);
    bw_events (*events)(player *playing);
    bw_stats (*stats)(player *playing);
    uint64_t (*hash)(player *playing);
    /// Writes the matrices as a game would, for --stats to time.
    bool (*write_instances)(player *playing);
    /// Frees `context`, before the world goes. May be null.
    void (*close)(player *playing);
} player_operations;

struct player {
    const options *chosen;
    const char *path;
    double seconds; ///< That it will be played for.
    bool is_quiet;  ///< Whether to keep warnings back, as in a rehearsal.

    player_operations operations;
    void *context; ///< For operations that have been replaced.
    bw_world *world;
    bw_file *file;         ///< Null unless the input is an attack file.
    bw_scene *scene;       ///< Likewise.
    uint32_t step;         ///< Steps so far.
    uint32_t first_bullet; ///< The index from which the ids of its bullets start.
    bool has_failed;

    void *memory;
    struct bw_threads *threads;
    float *instances;
    size_t instance_capacity;
    uint64_t warning_count;
};

/// Loads `chosen->files[0]` and fires what is due at time 0. If it fails it says why. Close the
/// player either way.
bool player_open(player *playing, const options *chosen, double seconds, bool is_quiet);

/// The def that an attack file needs with the parameters of --set. False if one is unknown.
bool player_world_def(const bw_file *file, const options *chosen, double seconds,
                      bw_world_def *def);

/// Takes one step, and warns of shots that were refused in it.
bool player_step(player *playing);

/// Prints a warning about the current step, unless there have been too many.
void player_warn(player *playing, const char *warning);

/// Prints why the scene cannot be played, and has the current step fail.
void player_fail(player *playing, const char *reason);

/// Warns that the world has just refused to fire, or fails if that was for lack of a feature.
void player_hear_refusal(player *playing, const char *refusal);

/// Writes instances of `floats` floats each to `playing->instances`. False if memory ran out.
bool player_instances(player *playing, const bw_view *view, size_t floats, size_t *count);

void player_close(player *playing);

#endif

// Plays a scene along one track of the player after another, from the last checkpoint they share.
#ifndef BW_PREVIEW_REPLAY_H
#define BW_PREVIEW_REPLAY_H

#include "checkpoint.h"
#include "player.h"

enum { MAX_CHECKPOINTS = 256 };

typedef struct replay {
    player *steered;
    double dt;
    bw_vec3 *track;   ///< The player's place at the start and after each step.
    uint32_t spacing; ///< Checkpoint k is the scene after k * `spacing` steps along the track.
    checkpoint checkpoints[MAX_CHECKPOINTS + 1];
    size_t bytes;    ///< In the checkpoints.
    double work;     ///< So far, in units of about one bullet moved for one step.
    double steps;    ///< So far.
    bool has_failed; ///< Memory ran out.
} replay;

/// Prepares to play up to `steps` steps of a scene that has just started. The first track stands
/// still. False if memory ran out. Close it either way.
bool replay_open(replay *play, player *steered, uint32_t steps, double dt);

void replay_close(replay *play);

/// Puts the scene where it is after `step` steps along `track`.
void replay_seek(replay *play, const bw_vec3 *track, uint32_t step);

/// Takes a step in which the player goes to `position`. No checkpoint keeps it.
void replay_step(replay *play, bw_vec3 position);

#endif

// A game's worth of bullets: 20,000 in a plane, from 40 emitters, inside four walls, around a
// moving player with a graze ring.
#ifndef BW_BENCH_GAME_H
#define BW_BENCH_GAME_H

#include "stage.h"

typedef struct game {
    stage stage;
    bw_target_id player;
    uint64_t grazes;
} game;

/// Plays the game into its steady state. stage_close ends it.
game game_open(void);
/// Moves the player, steps and writes the matrices, as the frame of a bench_side.
void game_frame(void *context);

#endif

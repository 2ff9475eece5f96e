// A game's worth of bullets: 20,000 in a plane, from 40 emitters, inside four walls, around a
// moving player with a graze ring.
#ifndef BW_BENCH_GAME_H
#define BW_BENCH_GAME_H

#include "stage.h"

enum { GAME_EMITTERS = 40, GAME_WARM_UP = 20 * 60 };
#define GAME_HALF_ARENA 30.0f

typedef enum game_bullets {
    GAME_ORBS,
    GAME_KNIVES,   ///< With capsules for hitboxes.
    GAME_CHANGING, ///< Each stops, aims at the player and becomes another type, once a second.
} game_bullets;

// How those change.
#define GAME_STOP_AGE 0.7f
#define GAME_SPEED 5.0f
#define GAME_LAST_LIFETIME 0.2f
enum { GAME_CHANGES = 6 };

typedef struct game {
    stage stage;
    bw_target_id player;
    uint64_t grazes;
} game;

/// Plays the game into its steady state. stage_close ends it.
game game_open(void);
game game_open_with(game_bullets bullets);
bw_vec3 game_player_at(float time);
/// Moves the player, steps and writes the matrices, as the frame of a bench_side.
void game_frame(void *context);

#endif

// The baseline `loop`: what a game programmer writes by hand. It has structs in an array, Euler
// steps, circles and a uniform grid, and no sweeps, ids or events.
#ifndef BW_BENCH_LOOP_H
#define BW_BENCH_LOOP_H

#include "bench.h"

/// The everyday features, each of which has a loop of its own.
// clang-format off
#define LOOP_FEATURES(X)                                                                           \
    X(PLAIN, plain, 1) X(TIMER, timer, 1.25) X(FACING, facing, 1.25) X(SMOOTH, smooth, 1.25)       \
    X(SPRITES, sprites, 1.25) X(DRAG, drag, 1.5) X(THRUST, thrust, 1.25) X(TURN, turn, 1.5)        \
    X(HOMING, homing, 1.5) X(SWARM, swarm, 1) X(STAGGERED, staggered, 0)
// clang-format on

#define LOOP_ENUMERATE(constant, name, goal) FEATURE_##constant,
typedef enum feature { LOOP_FEATURES(LOOP_ENUMERATE) FEATURE_COUNT } feature;

// What both sides play by.
#define LOOP_RADIUS 0.1f
#define LOOP_TARGET_RADIUS 0.5f
#define LOOP_PLAYER_X 900.0f
#define LOOP_DRAG 0.05f
#define LOOP_THRUST 0.1f
#define LOOP_TOP_SPEED 50.0f
#define LOOP_TURN 0.5f
#define LOOP_TIMER 1000.0f
enum { LOOP_MOVERS = 4000, LOOP_GRID_SIDE = 128 };

typedef struct loop_bullet {
    float x, y, vx, vy;
    float last_x, last_y, age;
} loop_bullet;

typedef struct loop_game {
    feature kind;
    loop_bullet *bullets;
    uint32_t count;
    float *instances;
    const bw_vec3 *movers; ///< Of the swarm, LOOP_MOVERS of them.
    int32_t first_in_cell[LOOP_GRID_SIDE * LOOP_GRID_SIDE];
    int32_t next_in_cell[LOOP_MOVERS];
    uint64_t hits;
} loop_game;

/// The frame of a bench_side whose context is a loop_game.
void loop_frame(void *context);

/// The matrix of a ball in the plane.
static inline void loop_write_matrix(float *out, float x, float y, float radius) {
    typedef float row __attribute__((vector_size(16)));
    row *const rows = (row *)(void *)out;
    rows[0] = (row){radius, 0, 0, 0};
    rows[1] = (row){0, radius, 0, 0};
    rows[2] = (row){0, 0, radius, 0};
    rows[3] = (row){x, y, 0, 1};
}

#endif

// One hand-written loop for each feature, which the compiler makes from one text.
#include "loop.h"

#include <math.h>
#include <string.h>

#define DT ((float)BENCH_DT)
#define REACH (LOOP_RADIUS + LOOP_TARGET_RADIUS)
#define SPECIALISED static inline __attribute__((always_inline))

typedef float quad __attribute__((vector_size(16)));

/// Cells are 2 wide, and the grid wraps round.
SPECIALISED int32_t column_of(float coordinate) {
    return (int32_t)(0.5f * coordinate + 1024.0f);
}

SPECIALISED int32_t cell_at(int32_t column, int32_t row) {
    return (row & (LOOP_GRID_SIDE - 1)) * LOOP_GRID_SIDE + (column & (LOOP_GRID_SIDE - 1));
}

static void fill_grid(loop_game *game) {
    memset(game->first_in_cell, -1, sizeof game->first_in_cell);
    for (int32_t i = 0; i < LOOP_MOVERS; i++) {
        const int32_t cell = cell_at(column_of(game->movers[i].x), column_of(game->movers[i].y));
        game->next_in_cell[i] = game->first_in_cell[cell];
        game->first_in_cell[cell] = i;
    }
}

SPECIALISED bool touches(float x, float y, float target_x, float target_y) {
    return (x - target_x) * (x - target_x) + (y - target_y) * (y - target_y) < REACH * REACH;
}

/// The movers that a bullet has just entered.
SPECIALISED uint32_t count_entries(const loop_game *game, const loop_bullet *b) {
    uint32_t count = 0;
    for (int32_t row = column_of(b->y - REACH); row <= column_of(b->y + REACH); row++) {
        for (int32_t column = column_of(b->x - REACH); column <= column_of(b->x + REACH);
             column++) {
            for (int32_t i = game->first_in_cell[cell_at(column, row)]; i >= 0;
                 i = game->next_in_cell[i]) {
                const bw_vec3 at = game->movers[i];
                count +=
                    touches(b->x, b->y, at.x, at.y) && !touches(b->last_x, b->last_y, at.x, at.y);
            }
        }
    }
    return count;
}

SPECIALISED void steer(feature kind, loop_bullet *b) {
    float factor = kind == FEATURE_DRAG ? expf(-LOOP_DRAG * DT) : 1.0f;
    if (kind == FEATURE_THRUST) {
        const float speed = sqrtf(b->vx * b->vx + b->vy * b->vy);
        factor = (speed < LOOP_TOP_SPEED ? speed + LOOP_THRUST * DT : speed) / speed;
    }
    if (kind == FEATURE_DRAG || kind == FEATURE_THRUST) {
        b->vx *= factor;
        b->vy *= factor;
    }
    if (kind == FEATURE_TURN || kind == FEATURE_STAGGERED || kind == FEATURE_HOMING) {
        const float side =
            kind != FEATURE_HOMING ? 1.0f : -b->vx * b->y - b->vy * (LOOP_PLAYER_X - b->x);
        const float sine = copysignf(sinf(LOOP_TURN * DT), side);
        const float vx = b->vx * cosf(LOOP_TURN * DT) - b->vy * sine;
        b->vy = b->vx * sine + b->vy * cosf(LOOP_TURN * DT);
        b->vx = vx;
    }
}

SPECIALISED quad *draw(feature kind, const loop_bullet *b, quad *out) {
    const bool is_smooth = kind == FEATURE_SMOOTH || kind == FEATURE_SPRITES;
    const float x = is_smooth ? 0.5f * (b->x + b->last_x) : b->x;
    const float y = is_smooth ? 0.5f * (b->y + b->last_y) : b->y;
    float along = LOOP_RADIUS;
    float across = 0.0f;
    if (kind == FEATURE_FACING || kind == FEATURE_SPRITES) {
        const float scale = LOOP_RADIUS / sqrtf(b->vx * b->vx + b->vy * b->vy);
        along = b->vx * scale;
        across = b->vy * scale;
    }
    if (kind == FEATURE_SPRITES) {
        out[0] = (quad){along, across, -across, along};
        out[1] = (quad){x, y, 1.0f, b->age};
        return out + 2;
    }
    out[0] = (quad){along, across, 0.0f, 0.0f};
    out[1] = (quad){-across, along, 0.0f, 0.0f};
    out[2] = (quad){0.0f, 0.0f, LOOP_RADIUS, 0.0f};
    out[3] = (quad){x, y, 0.0f, 1.0f};
    return out + 4;
}

SPECIALISED void run(feature kind, loop_game *game) {
    if (kind == FEATURE_SWARM) {
        fill_grid(game);
    }
    quad *out = (void *)game->instances;
    uint64_t hits = 0;
    for (loop_bullet *b = game->bullets, *end = b + game->count; b < end; b++) {
        b->last_x = b->x;
        b->last_y = b->y;
        b->age += DT;
        steer(kind, b);
        b->x += b->vx * DT;
        b->y += b->vy * DT;
        hits += kind == FEATURE_TIMER && b->age > LOOP_TIMER;
        hits += kind == FEATURE_SWARM ? count_entries(game, b)
                                      : touches(b->x, b->y, LOOP_PLAYER_X, 0.0f);
        out = draw(kind, b, out);
    }
    game->hits += hits;
}

void loop_frame(void *context) {
    loop_game *const game = context;
#define RUN(constant, name, goal)                                                                  \
    if (game->kind == FEATURE_##constant) {                                                        \
        run(FEATURE_##constant, game);                                                             \
    }
    LOOP_FEATURES(RUN)
}

// Shots against as many missiles, and the loop with a grid that a game would have instead.
#include "loop.h"
#include "random.h"
#include "scenes.h"
#include "stage.h"

#include <stdlib.h>
#include <string.h>

enum { SHOTS, MISSILES, EACH = 10000, SIDE = 256, SHOOTABLE = 2 };

#define HALF_FIELD 200.0
#define DT ((float)BENCH_DT)

static const float radii[] = {0.1f, 0.2f};
static const double speeds[] = {20.0, 5.0};

typedef struct ball {
    float x, y, vx, vy;
} ball;

typedef struct by_hand {
    rng random;
    ball balls[2][EACH];
    uint32_t counts[2];
    bool is_down[EACH];
    int32_t first_in_cell[SIDE * SIDE], next_in_cell[EACH];
    float *matrices;
    uint64_t hits;
} by_hand;

typedef struct by_us {
    stage stage;
    rng random;
    bw_bullet_type_id types[2];
} by_us;

static ball random_ball(rng *random, int kind) {
    const bw_vec3 place = random_point(random, HALF_FIELD);
    const bw_vec3 velocity = random_point(random, speeds[kind]);
    return (ball){place.x, place.y, velocity.x, velocity.y};
}

static void refill_ours(void *context) {
    by_us *ours = context;
    while (bw_world_stats(ours->stage.world).bullets < 2 * EACH) {
        for (int kind = 0; kind < 2; kind++) {
            const ball b = random_ball(&ours->random, kind);
            bw_bullet_shoot(ours->stage.world, ours->types[kind],
                            &(bw_shot){.position = {b.x, b.y, 0}, .velocity = {b.vx, b.vy, 0}});
        }
    }
}

static void refill_theirs(void *context) {
    by_hand *game = context;
    while (game->counts[SHOTS] < EACH) {
        for (int kind = 0; kind < 2; kind++) {
            game->balls[kind][game->counts[kind]++] = random_ball(&game->random, kind);
        }
    }
}

/// Cells are 2 wide, and the grid wraps round.
static int32_t column_of(float coordinate) {
    return (int32_t)(0.5f * coordinate + 1024.0f);
}

static int32_t cell_at(int32_t column, int32_t row) {
    return (row & (SIDE - 1)) * SIDE + (column & (SIDE - 1));
}

static bool shoots_down(by_hand *game, const ball *shot) {
    const float reach = radii[SHOTS] + radii[MISSILES];
    for (int32_t row = column_of(shot->y - reach); row <= column_of(shot->y + reach); row++) {
        for (int32_t column = column_of(shot->x - reach); column <= column_of(shot->x + reach);
             column++) {
            for (int32_t i = game->first_in_cell[cell_at(column, row)]; i >= 0;
                 i = game->next_in_cell[i]) {
                const float x = game->balls[MISSILES][i].x - shot->x;
                const float y = game->balls[MISSILES][i].y - shot->y;
                if (x * x + y * y < reach * reach && !game->is_down[i]) {
                    game->is_down[i] = true;
                    return true;
                }
            }
        }
    }
    return false;
}

static void play_by_hand(void *context) {
    by_hand *game = context;
    float *out = game->matrices;
    memset(game->first_in_cell, -1, sizeof game->first_in_cell);
    for (int32_t i = 0; i < (int32_t)game->counts[MISSILES]; i++) {
        ball *b = &game->balls[MISSILES][i];
        b->x += b->vx * DT;
        b->y += b->vy * DT;
        const int32_t cell = cell_at(column_of(b->x), column_of(b->y));
        game->next_in_cell[i] = game->first_in_cell[cell];
        game->first_in_cell[cell] = i;
        game->is_down[i] = false;
    }
    for (uint32_t i = game->counts[SHOTS]; i-- > 0;) {
        ball *b = &game->balls[SHOTS][i];
        b->x += b->vx * DT;
        b->y += b->vy * DT;
        if (shoots_down(game, b)) {
            *b = game->balls[SHOTS][--game->counts[SHOTS]];
            game->hits++;
        } else {
            loop_write_matrix(out, b->x, b->y, radii[SHOTS]);
            out += 16;
        }
    }
    for (uint32_t i = game->counts[MISSILES]; i-- > 0;) {
        ball *b = &game->balls[MISSILES][i];
        if (game->is_down[i]) {
            *b = game->balls[MISSILES][--game->counts[MISSILES]];
        } else {
            loop_write_matrix(out, b->x, b->y, radii[MISSILES]);
            out += 16;
        }
    }
}

void scene_interception(void) {
    if (!bench_wants("loop")) {
        return;
    }
    const bw_world_def def = stage_def(bw_world_def_default().max_bullets);
    by_us ours = {.stage = stage_open(&def), .random = {9}};
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.shootable.group = SHOOTABLE;
    for (int kind = 0; kind < 2; kind++) {
        bw_bullet_def type = bw_bullet_def_default();
        type.radius = radii[kind];
        type.hurts = kind == SHOTS ? SHOOTABLE : 1;
        type.traits = kind == SHOTS ? NULL : &traits;
        ours.types[kind] = bw_bullet_type_create(ours.stage.world, &type);
    }
    by_hand *theirs = bench_allocate(1, sizeof *theirs);
    theirs->random = ours.random;
    theirs->matrices = bench_allocate((size_t)2 * EACH, sizeof(float[16]));
    bench_measure(&(bench_match){.baseline = "loop",
                                 .ours = {stage_frame, &ours, refill_ours},
                                 .theirs = {play_by_hand, theirs, refill_theirs},
                                 .turns = 10,
                                 .frames = 20,
                                 .at_most = 1});
    bench_same_work("hits, of which the loop misses some", ours.stage.hits, theirs->hits, 0.1);
    free(theirs->matrices);
    free(theirs);
    stage_close(&ours.stage);
}

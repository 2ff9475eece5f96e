// The game with bullets that change, against the same without, and against a hand-written loop.
#include "game.h"
#include "loop.h"
#include "random.h"
#include "scenes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST = 32768 };

#define DT ((float)BENCH_DT)
/// As many as the game's emitters fire.
#define SHOTS_A_SECOND 3226.0f

typedef struct ball {
    float x, y, vx, vy, age;
    uint16_t type;
    bool has_grazed;
} ball;

typedef struct by_hand {
    ball balls[MOST];
    uint32_t count, shots;
    bw_vec3 emitters[GAME_EMITTERS];
    float time;
    float *matrices;
    uint64_t drawn, hits, grazes;
} by_hand;

/// Moves a bullet, and returns whether it lives.
static bool fly(by_hand *scene, ball *b, bw_vec3 player) {
    b->age += DT;
    if (b->type == GAME_CHANGES && b->age >= GAME_LAST_LIFETIME) {
        return false;
    }
    if (b->age >= 1) {
        const float speed = GAME_SPEED / sqrtf((player.x - b->x) * (player.x - b->x) +
                                               (player.y - b->y) * (player.y - b->y) + 1e-9f);
        *b = (ball){b->x,
                    b->y,
                    speed * (player.x - b->x),
                    speed * (player.y - b->y),
                    b->age - 1,
                    (uint16_t)(b->type + 1),
                    b->has_grazed};
    } else if (b->age >= GAME_STOP_AGE) {
        b->vx = b->vy = 0;
    }
    b->x += b->vx * DT;
    b->y += b->vy * DT;
    const float square =
        (player.x - b->x) * (player.x - b->x) + (player.y - b->y) * (player.y - b->y);
    if (square < 1.15f * 1.15f) {
        scene->grazes += b->has_grazed ? 0 : 1;
        b->has_grazed = true;
        scene->hits += square < 0.35f * 0.35f ? 1 : 0;
        return square >= 0.35f * 0.35f;
    }
    return fabsf(b->x) < GAME_HALF_ARENA && fabsf(b->y) < GAME_HALF_ARENA;
}

static void play_by_hand(void *context) {
    by_hand *scene = context;
    const bw_vec3 player = game_player_at(scene->time);
    scene->time += DT;
    for (; (float)scene->shots < SHOTS_A_SECOND * scene->time; scene->shots++) {
        const bw_vec3 from = scene->emitters[scene->shots % GAME_EMITTERS];
        const float angle = 0.061f * (float)(scene->shots % 103);
        scene->balls[scene->count++] =
            (ball){from.x, from.y, GAME_SPEED * cosf(angle), GAME_SPEED * sinf(angle), 0, 0, false};
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->count; i++) {
        ball b = scene->balls[i];
        if (fly(scene, &b, player)) {
            loop_write_matrix(scene->matrices + (size_t)16 * count, b.x, b.y, 0.15f);
            scene->balls[count++] = b;
        }
    }
    scene->count = count;
    scene->drawn += count;
}

/// Measures a match against a side that counts what it draws in `drawn`.
static void measure(bench_match match, uint64_t *drawn) {
    game ours = game_open_with(GAME_CHANGING);
    ours.stage.drawn_total = *drawn = 0;
    match.ours = (bench_side){.frame = game_frame, .context = &ours};
    match.turns = 50;
    match.frames = 20;
    bench_measure(&match);
    bench_same_work("bullets", ours.stage.drawn_total, *drawn, 0.03);
    bench_note("hits: %" PRIu64 "; grazes: %" PRIu64, ours.stage.hits, ours.grazes);
    stage_close(&ours.stage);
}

void scene_changes(void) {
    if (bench_wants("game")) {
        game plain = game_open();
        measure(
            (bench_match){.baseline = "game", .theirs = {game_frame, &plain, NULL}, .at_most = 1.5},
            &plain.stage.drawn_total);
        stage_close(&plain.stage);
    }
    if (bench_wants("loop")) {
        by_hand *theirs = bench_allocate(1, sizeof *theirs);
        theirs->matrices = bench_allocate(MOST, sizeof(float[16]));
        rng random = {5};
        for (int i = 0; i < GAME_EMITTERS; i++) {
            theirs->emitters[i] = random_point(&random, 0.8 * GAME_HALF_ARENA);
        }
        for (int i = 0; i < GAME_WARM_UP; i++) {
            play_by_hand(theirs);
        }
        measure((bench_match){.baseline = "loop",
                              .theirs = {play_by_hand, theirs, NULL},
                              .at_most = 1.25},
                &theirs->drawn);
        free(theirs->matrices);
        free(theirs);
    }
}

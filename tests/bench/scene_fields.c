// Free bullets among winds, wells, mud and slow time, and the loop that a game would have instead.
#include "loop.h"
#include "random.h"
#include "scenes.h"
#include "stage.h"

#include <math.h>
#include <stdlib.h>

enum { BULLETS = 100000, FIELDS = 16, SIDE = 64 };

#define HALF_FIELD 100.0
#define RADIUS 10.0f
#define CELL 4.0f
#define DT ((float)BENCH_DT)

typedef struct ball {
    float x, y, vx, vy;
} ball;

typedef struct by_hand {
    ball balls[BULLETS];
    bw_field_def fields[FIELDS];
    uint16_t near[SIDE * SIDE]; ///< A bit for each field that reaches a cell.
    float *matrices;
} by_hand;

static int32_t column_of(float coordinate) {
    return (int32_t)(coordinate / CELL + 1024.0f);
}

static int32_t cell_at(int32_t column, int32_t row) {
    return (row & (SIDE - 1)) * SIDE + (column & (SIDE - 1));
}

static void play_by_hand(void *context) {
    by_hand *game = context;
    for (size_t i = 0; i < BULLETS; i++) {
        ball *b = &game->balls[i];
        float dt = DT;
        for (uint32_t bits = game->near[cell_at(column_of(b->x), column_of(b->y))]; bits != 0;
             bits &= bits - 1) {
            const bw_field_def *field = &game->fields[__builtin_ctz(bits)];
            const float x = field->transform.position.x - b->x;
            const float y = field->transform.position.y - b->y;
            if (x * x + y * y < RADIUS * RADIUS) {
                const float pull =
                    field->pull != 0 ? field->pull / sqrtf(x * x + y * y + 1e-6f) : 0;
                b->vx += (field->acceleration.x + pull * x - field->drag * b->vx) * DT;
                b->vy += (field->acceleration.y + pull * y - field->drag * b->vy) * DT;
                dt *= field->time_scale;
            }
        }
        b->x += b->vx * dt;
        b->y += b->vy * dt;
        loop_write_matrix(game->matrices + 16 * i, b->x, b->y, LOOP_RADIUS);
    }
}

static void add_field(bw_world *world, by_hand *game, int index) {
    bw_field_def *def = &game->fields[index];
    const int row = index / 4;
    const float x = 50.0f * (float)(index % 4) - 75.0f;
    const float y = 50.0f * (float)row - 75.0f;
    const int kind = (index + row) % 4;
    *def = bw_field_def_default();
    def->shape = bw_shape_sphere(RADIUS);
    def->transform = bw_transform_at(x, y, 0);
    def->acceleration.x = kind == 0 ? 6.0f : 0.0f;
    def->pull = kind == 1 ? 12.0f : 0.0f;
    def->drag = kind == 2 ? 1.0f : 0.0f;
    def->time_scale = kind == 3 ? 0.3f : 1.0f;
    bw_field_create(world, def);
    for (int32_t up = column_of(y - RADIUS); up <= column_of(y + RADIUS); up++) {
        for (int32_t along = column_of(x - RADIUS); along <= column_of(x + RADIUS); along++) {
            game->near[cell_at(along, up)] |= (uint16_t)(1u << index);
        }
    }
}

/// How many of the bullets that matrices place are in a field.
static uint64_t count_inside(const by_hand *game, const float *matrices) {
    uint64_t count = 0;
    for (size_t i = 0; i < (size_t)BULLETS * FIELDS; i++) {
        const bw_vec3 center = game->fields[i % FIELDS].transform.position;
        const float *place = matrices + 16 * (i / FIELDS) + 12;
        count += hypotf(place[0] - center.x, place[1] - center.y) < RADIUS ? 1 : 0;
    }
    return count;
}

void scene_fields(void) {
    if (!bench_wants("loop")) {
        return;
    }
    const bw_world_def def = stage_def(BULLETS);
    stage ours = stage_open(&def);
    by_hand *theirs = bench_allocate(1, sizeof *theirs);
    theirs->matrices = bench_allocate(BULLETS, sizeof(float[16]));
    for (int i = 0; i < FIELDS; i++) {
        add_field(ours.world, theirs, i);
    }
    const bw_bullet_def orb = bw_bullet_def_default();
    const bw_bullet_type_id type = bw_bullet_type_create(ours.world, &orb);
    rng random = {11};
    for (size_t i = 0; i < BULLETS; i++) {
        const bw_vec3 place = random_point(&random, HALF_FIELD);
        const bw_vec3 velocity = random_point(&random, 10);
        theirs->balls[i] = (ball){place.x, place.y, velocity.x, velocity.y};
        bw_bullet_shoot(
            ours.world, type,
            &(bw_shot){.position = {place.x, place.y, 0}, .velocity = {velocity.x, velocity.y, 0}});
    }
    bench_measure(&(bench_match){.baseline = "loop",
                                 .ours = {stage_frame, &ours, NULL},
                                 .theirs = {play_by_hand, theirs, NULL},
                                 .turns = 10,
                                 .frames = 20,
                                 .at_most = 1});
    bench_same_work("bullets that end in a field", count_inside(theirs, ours.matrices),
                    count_inside(theirs, theirs->matrices), 0.01);
    free(theirs->matrices);
    free(theirs);
    stage_close(&ours);
}

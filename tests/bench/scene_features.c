// The scene `features`: what each everyday feature costs, against a hand-written loop.
#include "loop.h"
#include "random.h"
#include "scenes.h"
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

/// Our side of a feature.
typedef struct showcase {
    stage stage;
    bw_view view;
    bw_target_id ids[LOOP_MOVERS];
    bw_vec3 movers[LOOP_MOVERS];
    uint32_t mover_count;
} showcase;

static void frame(void *context) {
    showcase *const ours = context;
    bw_world *const world = ours->stage.world;
    if (ours->mover_count > 0) {
        bw_targets_move(world, ours->ids, ours->mover_count, ours->movers, 0, NULL, 0);
    }
    stage_step(&ours->stage);
    ours->stage.drawn =
        bw_world_write_instances(world, &ours->view, ours->stage.matrices, ours->stage.capacity);
}

static void drift(void *context) {
    showcase *const ours = context;
    for (uint32_t i = 0; i < ours->mover_count; i++) {
        ours->movers[i].x += 0.001f;
    }
}

static bw_bullet_type_id type_for(bw_world *world, feature kind) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = LOOP_RADIUS;
    def.lifetime = BW_FOREVER;
    const bw_layer ring = bw_layer_ring(3, 0, 1);
    bw_child child = bw_child_default(
        bw_pattern_create(world, bw_bullet_type_create(world, &def), &ring, 1), BW_TRIGGER_TIME);
    child.delay = (double)LOOP_TIMER;
    def.children = &child;
    def.child_count = kind == FEATURE_TIMER;
    def.drag = kind == FEATURE_DRAG ? LOOP_DRAG : 0;
    def.steering.thrust = kind == FEATURE_THRUST ? LOOP_THRUST : 0;
    def.steering.max_speed = LOOP_TOP_SPEED;
    def.steering.turn = kind == FEATURE_TURN || kind == FEATURE_STAGGERED ? LOOP_TURN : 0;
    def.steering.homing = kind == FEATURE_HOMING ? LOOP_TURN : 0;
    def.facing =
        kind == FEATURE_FACING || kind == FEATURE_SPRITES ? BW_FACING_VELOCITY : def.facing;
    def.pierce.count = kind == FEATURE_SWARM ? BW_UNLIMITED : 0;
    return bw_bullet_type_create(world, &def);
}

static bw_view view_for(feature kind) {
    bw_view view = bw_view_default();
    view.interpolation = kind == FEATURE_SMOOTH || kind == FEATURE_SPRITES ? 0.5f : 1.0f;
    if (kind == FEATURE_SPRITES) {
        view.layout = BW_LAYOUT_2D;
        view.stride = 32;
        view.color_offset = 24;
        view.age_offset = 28;
        view.oldest_first = 1;
    }
    return view;
}

static bw_vec3 flat_point(rng *random, double extent) {
    const bw_vec3 point = random_point(random, extent);
    return (bw_vec3){point.x, point.y, 0};
}

static void set_up(showcase *ours, loop_game *theirs) {
    bw_world_def def = stage_def(theirs->count);
    def.max_targets = theirs->kind == FEATURE_SWARM ? LOOP_MOVERS + 1 : BW_AUTO;
    ours->stage = stage_open(&def);
    ours->view = view_for(theirs->kind);
    ours->mover_count = theirs->kind == FEATURE_SWARM ? LOOP_MOVERS : 0;
    bw_world *const world = ours->stage.world;
    bw_target_def body = bw_target_def_default();
    body.shape = bw_shape_sphere(LOOP_TARGET_RADIUS);
    body.transform = bw_transform_at(ours->mover_count > 0 ? 0 : LOOP_PLAYER_X, 0, 0);
    const bw_target_id player = bw_target_create(world, &body);
    rng random = {7};
    for (uint32_t i = 0; i < ours->mover_count; i++) {
        body.transform.position = ours->movers[i] = flat_point(&random, 80);
        ours->ids[i] = bw_target_create(world, &body);
    }
    const bw_bullet_type_id type = type_for(world, theirs->kind);
    for (uint32_t i = 0; i < theirs->count; i++) {
        bw_shot shot = bw_shot_default();
        shot.position = flat_point(&random, 50);
        shot.velocity = flat_point(&random, 10);
        shot.target = theirs->kind == FEATURE_HOMING ? player : shot.target;
        shot.age = theirs->kind == FEATURE_STAGGERED ? (float)((i % 61) * BENCH_DT) : 0;
        bw_bullet_shoot(world, type, &shot);
        theirs->bullets[i] = (loop_bullet){
            shot.position.x, shot.position.y, shot.velocity.x, shot.velocity.y, 0, 0, 0};
    }
}

static void measure(feature kind, const char *name, double goal, uint32_t count) {
    char variant[32];
    (void)snprintf(variant, sizeof variant, count == 20000 ? "%s" : "%s-%u", name, count);
    if (!bench_wants_variant(variant)) {
        return;
    }
    const double at_most = count == 20000 ? goal : 0;
    count = bench_sized(count);
    showcase *const ours = bench_allocate(1, sizeof *ours);
    loop_game *const theirs = bench_allocate(1, sizeof *theirs);
    theirs->kind = kind;
    theirs->count = count;
    theirs->bullets = bench_allocate(count, sizeof(loop_bullet));
    theirs->instances = bench_allocate(count, sizeof(float[16]));
    theirs->movers = ours->movers;
    set_up(ours, theirs);

    bench_measure(&(bench_match){.baseline = "loop",
                                 .variant = variant,
                                 .ours = {frame, ours, drift},
                                 .theirs = {loop_frame, theirs, NULL},
                                 .turns = 15,
                                 .frames = 12,
                                 .at_most = at_most});
    bench_same_work("bullets", ours->stage.drawn, count, 0);
    if (kind == FEATURE_SWARM) {
        // The loop misses the bullets that start inside a mover, or cross its rim within a frame.
        bench_same_work("hits", ours->stage.hits, theirs->hits, 0.1);
    }
    stage_close(&ours->stage);
    free(theirs->bullets);
    free(theirs->instances);
    free(theirs);
    free(ours);
}

void scene_features(void) {
    static const uint32_t counts[] = {20000, 1000};
    for (size_t i = 0; i < 2 && bench_wants("loop"); i++) {
#define MEASURE(constant, name, goal) measure(FEATURE_##constant, #name, goal, counts[i]);
        LOOP_FEATURES(MEASURE)
    }
}

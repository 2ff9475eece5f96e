// Attacks that formulas shape, each against as many plain rings.
#include "scenes.h"
#include "stage.h"

enum { ATTACKS = 200, CHILDREN = 100 };

#define ROSE(petals)                                                                               \
    "offset.x = cos(" petals "*180*u) * cos(180*u); offset.y = cos(" petals "*180*u) * sin(180*u)"

/// Attacks of one layer, each of its own age, beside a target that they never reach.
static stage open_attacks(bw_layer layer) {
    const bw_world_def def = stage_def(bench_sized(ATTACKS * CHILDREN));
    const stage ours = stage_open(&def);
    bw_parameter_create(ours.world, "level", 5.0);
    bw_target_def player = bw_target_def_default();
    player.shape = bw_shape_sphere(0.5f);
    player.transform = bw_transform_at(0.0f, 0.0f, 3.0f);
    bw_target_create(ours.world, &player);
    const bw_bullet_def orb = bw_bullet_def_default();
    const bw_pattern_id pattern =
        bw_pattern_create(ours.world, bw_bullet_type_create(ours.world, &orb), &layer, 1);
    bw_fire_def from = bw_fire_def_default();
    for (uint32_t i = 0; i < bench_sized(ATTACKS); i++) {
        from.age = 0.013 * i;
        bw_attack_fire(ours.world, pattern, &from);
    }
    return ours;
}

static bw_layer ring_with(const char *formulas) {
    bw_layer ring = bw_layer_ring(CHILDREN, 0.0, 2.0);
    ring.formulas = formulas;
    return ring;
}

static void against_rings(const char *variant, bw_layer layer) {
    stage ours = open_attacks(layer);
    stage theirs = open_attacks(ring_with(NULL));
    bench_measure(&(bench_match){.baseline = "easy",
                                 .variant = variant,
                                 .ours = {stage_frame, &ours, NULL},
                                 .theirs = {stage_frame, &theirs, NULL},
                                 .turns = 10,
                                 .frames = 20});
    bench_same_work("bullets drawn", ours.drawn_total, theirs.drawn_total, 0);
    stage_close(&theirs);
    stage_close(&ours);
}

void scene_formulas(void) {
    if (bench_wants("easy")) {
        against_rings("parameter", ring_with("count = 20 * level; amount.speed = 1 + random"));
        against_rings("time", ring_with("amount.start = 1 + sin(180*t)"));
        against_rings("jumps", ring_with("amount.start = floor(t) + mod(t, 1)^2"));
        against_rings("curve", bw_layer_curve(CHILDREN, ROSE("5"), 0.0, 2.0));
        against_rings("live-curve", bw_layer_curve(CHILDREN, ROSE("level"), 0.0, 2.0));
    }
}

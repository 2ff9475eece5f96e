// The scene `cliffs`: uses that could be very slow, each against the same step without that use.
#include "random.h"
#include "scenes.h"
#include "stage.h"

#include <math.h>
#include <stdlib.h>

enum { CROWD = 10000, HORDE = 1, BOSS = 2, NOBODY = 4, CALLS = 1000 };

/// One side of a cliff.
typedef struct ledge {
    stage stage;
    rng random;
    bool is_hard;
    uint32_t size; ///< What the case is about, such as a number of parts.
    bw_target_id targets[CROWD];
    bw_vec3 places[CROWD];
    uint64_t found;
} ledge;

typedef struct cliff {
    const char *name;
    void (*build)(ledge *side);
    void (*frame)(void *side);
    uint32_t size;
    double at_most;
} cliff;

static bw_world *open_world(ledge *side, uint32_t bullets, uint32_t targets, uint32_t parts) {
    bw_world_def def = stage_def(bench_sized(bullets));
    def.max_targets = targets;
    def.max_parts = parts;
    def.max_beams = bench_sized(64);
    side->stage = stage_open(&def);
    return side->stage.world;
}

static bw_vec3 flat_point(ledge *side, double extent) {
    const bw_vec3 point = random_point(&side->random, extent);
    return (bw_vec3){point.x, point.y, 0};
}

static bw_target_id add_sphere(ledge *side, bw_vec3 position, float radius, uint32_t groups) {
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(radius);
    def.transform.position = position;
    def.groups = groups;
    return bw_target_create(side->stage.world, &def);
}

static void add_crowd(ledge *side, uint32_t count, float x, uint32_t groups) {
    for (uint32_t i = 0; i < count; i++) {
        side->places[i] = flat_point(side, 100);
        side->places[i].x += x;
        side->targets[i] = add_sphere(side, side->places[i], 0.5f, groups);
    }
}

/// Shoots slow bullets all over a square, in team 1.
static void scatter(ledge *side, bw_bullet_def def, uint32_t count, double extent) {
    def.lifetime = BW_FOREVER;
    const bw_bullet_type_id type = bw_bullet_type_create(side->stage.world, &def);
    for (uint32_t i = 0; i < bench_sized(count); i++) {
        bw_shot shot = bw_shot_default();
        shot.position = flat_point(side, extent);
        shot.velocity = flat_point(side, 1);
        shot.team = 1;
        bw_bullet_shoot(side->stage.world, type, &shot);
    }
}

static void step(void *context) {
    stage_step(&((ledge *)context)->stage);
}

/// Boxes lie 10 apart, above and below the bullets: as the parts of one ship, or as targets.
static void build_parts(ledge *side) {
    bw_world *const world = open_world(side, 10000, side->size + 1, side->size);
    bw_target_def target = bw_target_def_default();
    const bw_target_id ship = side->is_hard ? bw_target_create(world, &target) : (bw_target_id){0};
    const uint32_t across = (uint32_t)ceil(sqrt(side->size));
    for (uint32_t i = 0; i < side->size; i++) {
        const uint32_t row = i / across;
        bw_part_def part = bw_part_def_default();
        target.shape = part.shape = bw_shape_box(1, 1, 1);
        target.transform = part.transform =
            bw_transform_at(10.0f * (float)(i % across) - 5.0f * (float)across,
                            10.0f * (float)row - 5.0f * (float)across, i % 2 == 0 ? 2 : -2);
        if (side->is_hard) {
            bw_part_create(world, ship, &part);
        } else {
            bw_target_create(world, &target);
        }
    }
    scatter(side, bw_bullet_def_default(), 10000, 4.5 * across);
}

/// The size is the group that the hard side homes on. A far horde is in BOSS too.
static void build_homing(ledge *side) {
    open_world(side, 1000, 2 * CROWD, 0);
    const bool has_far_horde = side->size == (BOSS | NOBODY);
    add_crowd(side, has_far_horde ? CROWD / 2 : CROWD, 0, HORDE);
    add_crowd(side, has_far_horde ? CROWD / 2 : 1, 1000, BOSS);
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = 0;
    def.steering.homing = 1;
    def.steering.homing_groups = side->is_hard ? side->size : HORDE;
    scatter(side, def, 1000, 100);
}

enum { IN_RING, IN_PIERCED, IN_FRIEND, IN_COMPOUND };

/// The size says what the bullets are inside. On the easy side it is far away.
static void build_inside(ledge *side) {
    bw_world *const world = open_world(side, 100000, BW_AUTO, BW_AUTO);
    bw_target_def target = bw_target_def_default();
    target.transform = bw_transform_at(side->is_hard ? 0 : 9000, 0, side->size == IN_RING ? 5 : 0);
    if (side->size != IN_COMPOUND) {
        target.shape = bw_shape_sphere(side->size == IN_RING ? 1 : 200);
    }
    target.graze_radius = side->size == IN_RING ? 200 : 0;
    target.team = side->size == IN_FRIEND;
    const bw_target_id id = bw_target_create(world, &target);
    for (int i = 0; side->size == IN_COMPOUND && i < 2; i++) {
        bw_part_def part = bw_part_def_default();
        part.shape = bw_shape_sphere(1);
        part.transform = i == 0 ? bw_transform_at(-200, -200, -9) : bw_transform_at(200, 200, 9);
        bw_part_create(world, id, &part);
    }
    bw_bullet_def def = bw_bullet_def_default();
    def.pierce.count = BW_UNLIMITED;
    scatter(side, def, 100000, 100);
}

static void build_huge(ledge *side) {
    open_world(side, 100000, CROWD + 100, 0);
    add_crowd(side, 1000, 0, HORDE);
    for (uint32_t i = 0; i < (side->is_hard ? 100u : 12u); i++) {
        add_sphere(side, flat_point(side, 100), 300, BOSS);
    }
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = HORDE;
    scatter(side, def, 100000, 1000);
}

static void build_casts(ledge *side) {
    open_world(side, 1, CROWD, 0);
    add_crowd(side, CROWD, 0, HORDE);
}

static void cast(void *context) {
    ledge *const side = context;
    for (uint32_t count = 0; count < bench_sized(CROWD); count++) {
        const uint32_t i = count % CROWD;
        if (side->is_hard) {
            side->places[i].x += 0.01f;
            bw_targets_move(side->stage.world, &side->targets[i], 1, &side->places[i], 0, NULL, 0);
        }
        const bw_vec3 from = flat_point(side, 100);
        const bw_cast ray = bw_cast_default(from, (bw_vec3){from.x + 10, from.y, 0});
        bw_cast_hit hit;
        bw_world_cast(side->stage.world, &ray, &hit);
        side->found += hit.target.generation != 0;
    }
    step(side);
}

static void build_queries(ledge *side) {
    open_world(side, 20000, BW_AUTO, BW_AUTO);
    add_sphere(side, (bw_vec3){900, 0, 0}, 1, HORDE);
    scatter(side, bw_bullet_def_default(), 20000, 50);
}

/// With a size it finds the bullets in a region, and without one the nearest.
static void query(void *context) {
    ledge *const side = context;
    step(side);
    for (uint32_t i = 0; side->is_hard && i < CALLS; i++) {
        bw_filter filter = bw_filter_default();
        const bw_vec3 point = flat_point(side, 50);
        if (side->size > 0) {
            filter.region = bw_shape_sphere((float)side->size);
            filter.transform.position = point;
            side->found += bw_bullets_find(side->stage.world, &filter, NULL, NULL, 0);
        } else {
            side->found += bw_bullets_nearest(side->stage.world, &filter, point).index;
        }
    }
}

static void add_beams(ledge *side) {
    for (uint32_t i = 0; i < bench_sized(side->size); i++) {
        bw_beam_def beam = bw_beam_def_default();
        beam.duration = BW_FOREVER;
        beam.turn = 1;
        bw_fire_def from = bw_fire_def_default();
        from.transform.position = flat_point(side, 50);
        bw_beam_fire(side->stage.world, &beam, &from);
    }
}

/// With a size there are that many turning beams, and without one 100 wide piercing bullets.
static void build_sweepers(ledge *side) {
    open_world(side, 1000, CROWD, 0);
    add_crowd(side, side->is_hard ? CROWD : CROWD / 10, 0, HORDE);
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 5;
    def.pierce.count = BW_UNLIMITED;
    scatter(side, def, side->size == 0 ? 100 : 0, 100);
    add_beams(side);
}

static void build_lasers(ledge *side) {
    open_world(side, CROWD, CROWD, 0);
    add_crowd(side, side->is_hard ? 0 : CROWD, 0, HORDE);
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.shootable = (bw_shootable){HORDE, 1000};
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.5f;
    def.hurts = BOSS;
    def.traits = &traits;
    scatter(side, def, side->is_hard ? CROWD : 0, 100);
    add_beams(side);
}

static void build_roomy(ledge *side) {
    open_world(side, 200, side->is_hard ? side->size : 256, BW_AUTO);
    side->targets[0] = add_sphere(side, (bw_vec3){900, 0, 0}, 1, HORDE);
    scatter(side, bw_bullet_def_default(), 200, 50);
}

static void move_and_step(void *context) {
    ledge *const side = context;
    bw_target_move(side->stage.world, side->targets[0],
                   bw_transform_at(900, (float)(side->found++ % 2), 0));
    step(side);
}

static const cliff cliffs[] = {
    {"parts-100", build_parts, step, 100, 2},
    {"parts-1000", build_parts, step, 1000, 2},
    {"parts-10000", build_parts, step, 10000, 2},
    {"far-boss", build_homing, step, BOSS, 2},
    {"far-horde", build_homing, step, BOSS | NOBODY, 2},
    {"empty-group", build_homing, step, NOBODY, 2},
    {"in-ring", build_inside, step, IN_RING, 4},
    {"in-pierced", build_inside, step, IN_PIERCED, 4},
    {"in-friend", build_inside, step, IN_FRIEND, 4},
    {"in-compound", build_inside, step, IN_COMPOUND, 4},
    {"huge", build_huge, step, 0, 1.2},
    {"casts", build_casts, cast, 0, 3},
    {"find", build_queries, query, 2, 30},
    {"nearest", build_queries, query, 0, 30},
    {"wide", build_sweepers, step, 0, 12},
    {"beams", build_sweepers, step, 64, 12},
    {"lasers", build_lasers, step, 16, 0},
    {"capacity", build_roomy, move_and_step, 500000, 1.2},
};

void scene_cliffs(void) {
    for (size_t i = 0; i < sizeof cliffs / sizeof cliffs[0] && bench_wants("easy"); i++) {
        if (!bench_wants_variant(cliffs[i].name)) {
            continue;
        }
        ledge *const sides = bench_allocate(2, sizeof *sides);
        for (int k = 0; k < 2; k++) {
            sides[k].is_hard = k == 0;
            sides[k].size = cliffs[i].size;
            cliffs[i].build(&sides[k]);
        }
        bench_measure(&(bench_match){.baseline = "easy",
                                     .variant = cliffs[i].name,
                                     .ours = {cliffs[i].frame, &sides[0], NULL},
                                     .theirs = {cliffs[i].frame, &sides[1], NULL},
                                     .turns = 4,
                                     .frames = 5,
                                     .at_most = cliffs[i].at_most});
        stage_close(&sides[0].stage);
        stage_close(&sides[1].stage);
        free(sides);
    }
}

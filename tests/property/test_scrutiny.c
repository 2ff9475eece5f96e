// No result depends on which bullets get a closer look in vain, or on how many plans the queue
// keeps. Both differ between a world and its restored copy. The twin of each world here has a
// harmless shape of the host's about everything, a beam whose shadow lies over the fight, and room
// for two plans.
#include "digest.h"
#include "support.h"

enum { SEEDS = SIZED(24, 3), STEPS = 40, TYPES = 6, TARGETS = 8, MISSILES = 4, HAZE = 8 };
enum { SHADE = 16 };

typedef struct fight {
    bw_world *world;
    rng random;
    bw_bullet_type_id types[TYPES];
    uint32_t burns; ///< Of bullets.
} fight;

static void miss(void *context, bw_host_cast *casts, uint32_t count) {
    (void)casts;
    *(uint32_t *)context += count;
}

static bw_bullet_type_id add_random_type(fight *f, bw_pattern_id fragments) {
    rng *const random = &f->random;
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = (float)random_between(random, 0.1, 0.4);
    def.lifetime = 0.1 * (2 + random_below(random, 6));
    def.hurts = HAZE | (1 + random_below(random, 7));
    def.stopped_by = random_below(random, 4);
    def.pierce.count = random_below(random, 3);
    def.bounce.count = random_below(random, 2);
    def.sticks = random_chance(random, 0.5);
    def.acceleration.y = random_chance(random, 0.3) ? -9.0f : 0.0f;
    def.steering.turn = random_chance(random, 0.4) ? 3.0f : 0.0f;
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.shootable.group = random_chance(random, 0.2) ? MISSILES : 0;
    def.traits = &traits;
    // A timer that fires nothing is run in bulk unless a shape of the host's is near, so it would
    // order the twin's events otherwise.
    const bool is_timed = fragments.generation != 0 && random_chance(random, 0.5);
    bw_change change = bw_change_default(is_timed ? BW_TRIGGER_TIME : BW_TRIGGER_HIT);
    change.at = is_timed ? 0.2 : change.at;
    change.effects.turn = 1;
    change.effects.fire = fragments;
    def.changes = &change;
    def.change_count = random_below(random, 2);
    return add_type(f->world, &def);
}

static fight open_fight(uint64_t seed, bool is_thorough, uint32_t *questions) {
    bw_world_def def = world_def(300);
    def.when_full = seed % 2 == 0 ? BW_FULL_REFUSE : BW_FULL_RECYCLE;
    def.max_contacts = is_thorough ? 1 : BW_AUTO;
    def.hooks = (bw_hooks){.cast = miss, .context = questions};
    fight f = {.world = make_world_from(&def), .random = {seed}};
    const bw_layer ring = bw_layer_ring(3, 0.0, 6.0);
    f.types[0] = add_random_type(&f, (bw_pattern_id){0, 0});
    const bw_pattern_id fragments = add_pattern(f.world, f.types[0], &ring, 1);
    for (size_t i = 1; i < TYPES; i++) {
        f.types[i] = add_random_type(&f, fragments);
    }
    for (uint32_t i = 0; i < TARGETS; i++) {
        bw_target_def target = bw_target_def_default();
        target.shape = bw_shape_sphere(1.5f);
        target.groups = 1 + i % 2;
        target.health = (float)random_between(&f.random, 1, 60);
        target.transform.position = random_point(&f.random, 8);
        target.transform.position.z = 0;
        add_target_from(f.world, &target);
    }
    add_target_in(f.world, HAZE, bw_shape_host(100), v3(0, 0, is_thorough ? 0 : 1000));
    add_target_in(f.world, SHADE, bw_shape_sphere(1), v3(-90, 0, 0));
    bw_beam_def shaded = bw_beam_def_default();
    shaded.duration = BW_FOREVER;
    shaded.length = is_thorough ? 200.0f : 1.0f;
    shaded.radius = 6;
    shaded.hurts = MISSILES;
    shaded.stopped_by = SHADE;
    bw_fire_def from = bw_fire_def_default();
    from.transform.position.x = -100;
    assert_id(bw_beam_fire(f.world, &shaded, &from));
    return f;
}

/// A straight one that turns, or a curved one if its head has found room.
static void fire_random_beam(fight *f, bw_bullet_id head) {
    bw_beam_def def = bw_beam_def_default();
    def.warning = random_between(&f->random, 0, 0.05);
    def.duration = random_between(&f->random, 0.05, 0.3);
    def.turn = random_between(&f->random, -9, 9);
    def.tail = 0.2;
    def.damage = (float)random_between(&f->random, 1, 60);
    def.hurts = MISSILES;
    def.stopped_by = random_below(&f->random, 4);
    const bw_fire_def from = bw_fire_def_default();
    if (random_chance(&f->random, 0.5) && head.generation != 0) {
        assert_id(bw_beam_follow(f->world, &def, head));
    } else {
        assert_id(bw_beam_fire(f->world, &def, &from));
    }
}

/// Takes a step, and returns a digest of its events and of the bullets that are left.
static uint64_t step_fight(fight *f) {
    const bw_bullet_type_id type = f->types[random_below(&f->random, TYPES)];
    bw_bullet_id last = {0, 0};
    for (int i = 0; i < 30; i++) {
        bw_shot shot = bw_shot_default();
        shot.position = random_point(&f->random, 8);
        shot.velocity = random_point(&f->random, 15);
        shot.position.z = shot.velocity.z = 0;
        last = bw_bullet_shoot(f->world, type, &shot); // The pool is often full.
    }
    fire_random_beam(f, last);
    const bw_events events = step(f->world, 1.0 / 30);
    for (uint32_t i = 0; i < events.hit_count; i++) {
        f->burns += events.hits[i].outcome == BW_OUTCOME_BEAM ? 1 : 0;
    }
    uint64_t digest = digest_events(0, f->world);
    const bw_filter all = bw_filter_default();
    bw_bullet_id bullets[300];
    const size_t count = bw_bullets_find(f->world, &all, bullets, NULL, COUNT_OF(bullets));
    for (size_t i = 0; i < count; i++) {
        const bw_vec3 position = get_bullet(f->world, bullets[i]).position;
        digest += digest_bytes(bullets[i].index, &position, sizeof position);
    }
    return digest;
}

static void a_closer_look_at_every_bullet_changes_no_bit(void **state) {
    uint32_t burns = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint32_t questions[2] = {0, 0};
        fight quick = open_fight(seed, false, &questions[0]);
        fight thorough = open_fight(seed, true, &questions[1]);
        for (int i = 0; i < STEPS; i++) {
            if (step_fight(&quick) != step_fight(&thorough)) {
                fail_msg("seed %d differs in step %d", (int)seed, i);
            }
        }
        assert_int_equal(questions[0], 0);
        assert_true(questions[1] > 1000);
        burns += quick.burns;
        (void)free_worlds(state);
    }
    assert_in_range(burns, 20 * SEEDS, UINT32_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {WORLD_TEST(a_closer_look_at_every_bullet_changes_no_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

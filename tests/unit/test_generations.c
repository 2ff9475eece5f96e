// Ids across the wrap of their 32-bit generations. Reaching that by play would take hours, so these
// tests wind the world's counters on.
#include "emitting.h"
#include "everything.h"
#include "support.h"
#include "world/world.h"

#define NEAR_THE_WRAP (UINT32_MAX - 2)

static void a_bullet_id_is_never_null_or_reused_across_the_wrap(void **state) {
    (void)state;
    bw_world *world = make_world(3);
    world->bullets.rows.ring.lap = NEAR_THE_WRAP;
    const bw_bullet_type_id type = add_plain_type(world, 0);
    const bw_bullet_id lasting = shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
    bw_bullet_id dead[16];
    for (size_t i = 0; i < COUNT_OF(dead); i++) {
        dead[i] = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
        for (size_t k = 0; k < i; k++) {
            assert_int_equal(bw_bullet_kill(world, dead[k]), BW_ERROR_STALE_ID);
        }
        assert_false(bw_bullet_is_alive(world, (bw_bullet_id){dead[i].index, 0}));
        assert_ok(bw_bullet_kill(world, dead[i]));
        const bw_events events = step(world, 1.0);
        assert_same_id(events.deaths[0].bullet, dead[i]);
    }
    assert_true(dead[COUNT_OF(dead) - 1].generation < lasting.generation);
    assert_vec3(get_bullet(world, lasting).position, 16, 0, 0, 1e-6);
}

static void the_oldest_is_recycled_and_drawn_first_across_the_wrap(void **state) {
    (void)state;
    enum { CAPACITY = 6 };
    bw_world_def def = world_def(CAPACITY);
    def.when_full = BW_FULL_RECYCLE;
    bw_world *world = make_world_from(&def);
    world->bullets.rows.ring.lap = NEAR_THE_WRAP;
    const bw_bullet_type_id type = add_plain_type(world, 0);
    const bw_pattern_id single = add_pattern(world, type, NULL, 0);
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    view.oldest_first = 1;
    for (uint32_t i = 0; i < 8 * CAPACITY; i++) {
        bw_fire_def fired = bw_fire_def_default();
        fired.transform = at(v3(i, 0, 0));
        if (i % 2 == 0) {
            fire_from(world, single, &fired);
        } else {
            shoot(world, type, v3(i, 0, 0), v3(0, 0, 0));
        }
        float spheres[CAPACITY][4];
        const size_t count = bw_world_write_instances(world, &view, spheres, CAPACITY);
        assert_int_equal(count, i < CAPACITY ? i + 1 : CAPACITY);
        for (size_t k = 0; k < count; k++) {
            assert_near(spheres[k][0], i + 1 - count + k, 0);
        }
    }
    assert_true(world->bullets.rows.ring.lap < NEAR_THE_WRAP);
}

static void an_attack_id_goes_stale_across_the_wrap(void **state) {
    bw_world *world = *state;
    world->bullets.attacks.pool.last_generation = NEAR_THE_WRAP;
    const bw_pattern_id single = add_pattern(world, add_plain_type(world, 0), NULL, 0);
    bw_attack_id before = {0, 0};
    for (uint32_t i = 0; i < 6; i++) {
        const bw_attack_id attack = fire(world, single);
        assert_int_equal(bw_attack_implode(world, before), BW_ERROR_STALE_ID);
        assert_ok(bw_attack_implode(world, attack));
        before = attack;
    }
    assert_true(before.generation < NEAR_THE_WRAP);
}

static void shooters_and_passages_hold_across_the_wrap(void **state) {
    bw_world *world = *state;
    world->targets.pool.last_generation = NEAR_THE_WRAP;
    world->targets.parts.last_generation = NEAR_THE_WRAP;
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 1.0;
    def.pierce.count = BW_UNLIMITED;
    def.pierce.by_part = 1;
    const bw_bullet_type_id type = add_type(world, &def);
    bw_shot shot = bw_shot_default();
    for (uint32_t i = 0; i < 6; i++) {
        // The last shooter is gone, and the target in its slot takes one hit on its part.
        const bw_target_id target = add_target(world, (bw_shape){0}, v3(0, 0, 0));
        const bw_part_id part = add_part(world, target, bw_shape_sphere(1), v3(0, 0, 0));
        assert_id(bw_bullet_shoot(world, type, &shot));
        shot.shooter = target;
        assert_id(bw_bullet_shoot(world, type, &shot));
        const event_log *log = play(world, 1.0, 10);
        assert_int_equal(log->hit_count, 1);
        assert_same_id(log->hits[0].part, part);
        assert_ok(bw_target_remove(world, target));
    }
    assert_true(shot.shooter.generation < NEAR_THE_WRAP);
}

static void a_removed_type_stays_stale_across_the_wrap(void **state) {
    bw_world *world = *state;
    world->types.ids.last_generation = NEAR_THE_WRAP;
    world->types.versions.last_generation = NEAR_THE_WRAP;
    const bw_shot shot = bw_shot_default();
    bw_bullet_type_id before = {0, 0};
    for (uint32_t i = 0; i < 6; i++) {
        assert_ok(bw_set_begin(world, "level"));
        const bw_bullet_type_id type = add_plain_type(world, 0);
        assert_ok(bw_set_commit(world));
        assert_null_id(bw_bullet_shoot(world, before, &shot));
        const bw_bullet_id bullet = bw_bullet_shoot(world, type, &shot);
        assert_same_id(get_bullet(world, bullet).type, type);
        assert_ok(bw_set_remove(world, "level"));
        before = type;
    }
    assert_true(before.generation < NEAR_THE_WRAP);
    assert_int_equal(step(world, 30.0).death_count, 6);
    assert_int_equal(bw_world_stats(world).bullet_types, 0);
}

static void emitter_and_beam_ids_go_stale_across_the_wrap(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    world->emitters.schedules.pool.last_generation = NEAR_THE_WRAP;
    world->beams.pool.last_generation = NEAR_THE_WRAP;
    const bw_emitter_def def = gun(world, 1, 1);
    const bw_beam_def laser = bw_beam_def_default();
    const bw_fire_def from = bw_fire_def_default();
    bw_emitter_id old_emitter = {0, 0};
    bw_beam_id old_beam = {0, 0};
    for (uint32_t i = 0; i < 6; i++) {
        const bw_emitter_id emitter = start(world, &def);
        const bw_beam_id beam = bw_beam_fire(world, &laser, &from);
        assert_id(beam);
        assert_int_equal(bw_emitter_stop(world, old_emitter), BW_ERROR_STALE_ID);
        assert_int_equal(bw_beam_stop(world, old_beam), BW_ERROR_STALE_ID);
        assert_ok(bw_emitter_stop(world, emitter));
        assert_ok(bw_beam_stop(world, beam));
        old_emitter = emitter;
        old_beam = beam;
    }
    assert_true(old_emitter.generation < NEAR_THE_WRAP && old_beam.generation < NEAR_THE_WRAP);
}

static void a_game_moves_to_another_world_at_any_moment_of_the_wrap(void **state) {
    (void)state;
    bw_world_def def = everything_world_def();
    def.max_bullets = 200;
    bw_world *world = make_world_from(&def);
    bw_world *joiner = make_world_from(&def);
    uint32_t *const counters[] = {&world->bullets.rows.ring.lap,
                                  &world->bullets.attacks.pool.last_generation,
                                  &world->targets.pool.last_generation,
                                  &world->targets.parts.last_generation,
                                  &world->emitters.schedules.pool.last_generation,
                                  &world->beams.pool.last_generation};
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        *counters[i] = NEAR_THE_WRAP;
    }
    everything scene;
    assert_true(everything_define(&scene, joiner) && everything_begin(&scene, world));
    for (uint32_t frame = 0; frame < 300; frame++) {
        static unsigned char snapshot[1 << 17];
        const size_t size = bw_world_snapshot(world, snapshot, sizeof snapshot);
        assert_ok(bw_world_restore(joiner, snapshot, size));
        everything joined = scene;
        everything_act(&scene, world);
        everything_step(&scene, world);
        everything_act(&joined, joiner);
        everything_step(&joined, joiner);
        assert_int_equal(joined.digest, scene.digest);
        assert_int_equal(bw_world_hash(joiner), bw_world_hash(world));
    }
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        assert_true(*counters[i] < NEAR_THE_WRAP);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_bullet_id_is_never_null_or_reused_across_the_wrap),
        WORLD_TEST(the_oldest_is_recycled_and_drawn_first_across_the_wrap),
        TEST_IN_WORLD(an_attack_id_goes_stale_across_the_wrap),
        TEST_IN_WORLD(shooters_and_passages_hold_across_the_wrap),
        TEST_IN_WORLD(a_removed_type_stays_stale_across_the_wrap),
        WORLD_TEST(emitter_and_beam_ids_go_stale_across_the_wrap),
        WORLD_TEST(a_game_moves_to_another_world_at_any_moment_of_the_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

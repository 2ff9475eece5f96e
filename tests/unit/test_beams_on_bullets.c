// Beams that burn shootable bullets.
#include "emitting.h"
#include "support.h"

enum { MISSILES = 2, WALLS = 4 };

static const double rates[] = {1, 7, 60, 144};

static bw_bullet_type_id add_missile(bw_world *world, bw_bullet_def def, float health) {
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.shootable = (bw_shootable){MISSILES, health};
    def.radius = 0.5f;
    def.traits = &traits;
    return add_type(world, &def);
}

static bw_bullet_type_id add_plain_missile(bw_world *world, float health) {
    return add_missile(world, bw_bullet_def_default(), health);
}

/// It touches a missile whose centre is within 0.6 of its line.
static bw_beam_def laser(float damage) {
    bw_beam_def def = bw_beam_def_default();
    def.duration = BW_FOREVER;
    def.damage = damage;
    def.hurts = MISSILES;
    def.stopped_by = WALLS;
    return def;
}

static bw_beam_id fire_along_x(bw_world *world, bw_beam_def def) {
    const bw_fire_def from = bw_fire_def_default();
    const bw_beam_id beam = bw_beam_fire(world, &def, &from);
    assert_id(beam);
    return beam;
}

static double damage_in(bw_world *world, double seconds, double hz) {
    double damage = 0;
    for (int i = 0; i < (int)(seconds * hz); i++) {
        const bw_events events = step(world, 1 / hz);
        for (uint32_t k = 0; k < events.hit_count; k++) {
            damage += (double)events.hits[k].damage;
        }
    }
    return damage;
}

static void one_event_a_step_names_the_beam_and_the_victim(void **state) {
    bw_world *world = *state;
    const bw_shot shot = {.position = {10, -5, 0}, .velocity = {0, 10, 0}, .user_data = 7};
    const bw_bullet_id missile = bw_bullet_shoot(world, add_plain_missile(world, 100), &shot);
    const bw_beam_id beams[] = {fire_along_x(world, laser(100)), fire_along_x(world, laser(50))};
    const bw_events events = step(world, 1);
    assert_int_equal(events.hit_count, 2);
    for (size_t i = 0; i < 2; i++) {
        const bw_hit_event *hit = &events.hits[i];
        assert_int_equal(hit->outcome, BW_OUTCOME_BEAM);
        assert_same_id(hit->beam, beams[i]);
        assert_same_id(hit->victim, missile);
        assert_null_id(hit->target);
        assert_int_equal(hit->target_user_data, 7);
        assert_near(hit->time, 0.44, 1e-4);
        assert_vec3(hit->point, 10, -0.1, 0, 0.02);
        assert_near(hit->damage, i == 0 ? 12 : 6, 0.01);
    }
    assert_true(bw_bullet_is_alive(world, missile));
}

static void a_missile_falls_once_its_health_is_burnt_at_any_frame_rate(void **state) {
    (void)state;
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        bw_world *world = make_world(64);
        bw_bullet_def def = bw_bullet_def_default();
        def.explosion.radius = 1;
        def.explosion.on_impact = true;
        shoot(world, add_missile(world, def, 3.1f), v3(50, 0, 0), v3(-10, 0, 0));
        fire_along_x(world, laser(10));
        const event_log *log = play(world, 1, rates[r]);
        double damage = 0;
        for (uint32_t i = 0; i < log->hit_count; i++) {
            damage += (double)log->hits[i].damage;
        }
        assert_near(damage, 3.1, 1e-4);
        assert_int_equal(log->explosion_count, 1);
        assert_int_equal(log->death_count, 1);
        assert_int_equal(log->deaths[0].cause, BW_DEATH_HIT);
        assert_near(log->deaths[0].time, 0.31 + 1.0 / 480, 1.0 / 480 + 1e-6);
    }
}

static void a_fast_shell_falls_at_the_beam_and_not_at_the_ship_behind_it(void **state) {
    (void)state;
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        bw_world *world = make_world(64);
        const bw_target_id ship = add_target(world, bw_shape_sphere(1), v3(10, 3, 0));
        shoot(world, add_plain_missile(world, 1), v3(10, -101, 0), v3(0, 2000, 0));
        fire_along_x(world, laser(1e5f));
        const event_log *log = play(world, 1, rates[r]);
        assert_int_equal(log->death_count, 1);
        assert_vec3(log->deaths[0].position, 10, -0.33, 0, 0.27);
        assert_near(get_target(world, ship).damage, 0, 0);
    }
}

static void a_missile_that_falls_as_it_reaches_a_ship_spares_it(void **state) {
    (void)state;
    for (int is_enough = 0; is_enough < 2; is_enough++) {
        bw_world *world = make_world(64);
        const bw_target_id ship = add_target(world, bw_shape_sphere(1), v3(10, 0, 0));
        // It gets there after 0.103 s, which is between two stints.
        shoot(world, add_plain_missile(world, is_enough ? 1.02f : 1.04f), v3(12.53, 0, 0),
              v3(-10, 0, 0));
        fire_along_x(world, laser(10));
        step(world, 1);
        assert_near(get_target(world, ship).damage, is_enough ? 0 : 1, 0);
    }
}

static void a_beam_that_whips_round_burns_each_for_its_share_of_the_turn(void **state) {
    (void)state;
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        bw_world *world = make_world(4096);
        const bw_bullet_type_id type = add_plain_missile(world, 1e3f);
        double expected = 0;
        for (int i = 0; i < 600; i++) {
            const double distance = 5 + 0.15 * i;
            const double angle = 0.2 + 0.0097 * i;
            shoot(world, type, v3(distance * cos(angle), distance * sin(angle), 0), v3(0, 0, 0));
            expected += 1000 * 2 * asin(0.6 / distance) / 60;
        }
        bw_beam_def def = laser(1000);
        def.turn = 60;
        def.duration = 6.2 / 60;
        fire_along_x(world, def);
        assert_near(damage_in(world, 1, rates[r]), expected, 1e-3 * expected);
    }
}

static void a_capsule_and_a_turning_missile_are_burnt_along_their_true_paths(void **state) {
    (void)state;
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        bw_world *world = make_world(64);
        bw_bullet_def def = bw_bullet_def_default();
        def.hitbox_length = 2;
        shoot(world, add_missile(world, def, 1e3f), v3(10, -5, 0), v3(0, 10, 0));
        fire_along_x(world, laser(100));
        assert_near(damage_in(world, 1, rates[r]), 100 * (1.2 + 2) / 10, 0.02);

        // It goes half way round a circle of radius 2, whose centre is on the beam.
        def = bw_bullet_def_default();
        def.steering.turn = 3;
        shoot(world, add_missile(world, def, 1e3f), v3(30, -2, 0), v3(6, 0, 0));
        assert_near(damage_in(world, 1, rates[r]), 100 * 2 * asin(0.3) / 3, 0.1);
    }
}

static void a_wall_a_team_a_shooter_a_warning_or_another_group_spares_it(void **state) {
    bw_world *world = *state;
    const bw_target_id gun = add_target(world, bw_shape_sphere(1), v3(0, 0, 50));
    const bw_bullet_type_id type = add_plain_missile(world, 1);
    add_target_in(world, WALLS, bw_shape_box(1, 9, 9), v3(20, 0, 0));
    shoot(world, type, v3(30, 0, 0), v3(0, 0, 0));
    bw_bullet_shoot(world, type, &(bw_shot){.position = {5, 0, 0}, .team = 1});
    bw_bullet_shoot(world, type, &(bw_shot){.position = {7, 0, 0}, .shooter = gun});
    bw_fire_def from = bw_fire_def_default();
    from.team = 1;
    from.shooter = gun;
    bw_beam_def def = laser(100);
    def.warning = 1;
    assert_id(bw_beam_fire(world, &def, &from));
    def = laser(100);
    def.hurts = BW_GROUP_DEFAULT;
    fire_along_x(world, def);
    const bw_bullet_id exposed = shoot(world, type, v3(9, 0, 0), v3(0, 0, 0));
    assert_int_equal(step(world, 1).hit_count, 0);
    const bw_events events = step(world, 1);
    assert_int_equal(events.death_count, 1);
    assert_same_id(events.deaths[0].bullet, exposed);
}

static void a_curved_beam_burns_its_old_side_once_its_head_is_parried(void **state) {
    (void)state;
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        bw_world *const world = make_world(8);
        bw_target_def shield = bw_target_def_default();
        shield.shape = bw_shape_sphere(1);
        shield.transform = at(v3(11.9, 0, 0));
        shield.groups = 8;
        shield.team = 2;
        add_target_from(world, &shield);
        bw_shot shot = bw_shot_default();
        shot.team = 1;
        shot.position = v3(4, 0, 0);
        const bw_bullet_id missile = bw_bullet_shoot(world, add_plain_missile(world, 1), &shot);
        bw_bullet_def head = bw_bullet_def_default();
        head.hurts = 0;
        head.stopped_by = head.bounce.parried_by = 8;
        head.bounce.count = 1;
        head.bounce.keep = 0.1f;
        shot.position = v3(0, 0, 0);
        shot.velocity = v3(40, 0, 0);
        bw_beam_def def = laser(100);
        def.tail = 0.4;
        assert_id(
            bw_beam_follow(world, &def, bw_bullet_shoot(world, add_type(world, &head), &shot)));
        const event_log *const log = play(world, 1, rates[r]);
        assert_int_equal(log->death_count, 1);
        assert_same_id(log->deaths[0].bullet, missile);
        assert_near(log->deaths[0].time, 0.27 + 0.01, 1.0 / 240);
    }
}

static void a_beam_that_jumps_burns_for_as_long_as_it_lies_on_a_bullet(void **state) {
    (void)state;
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        bw_world *const world = make_world(8);
        shoot(world, add_plain_missile(world, 100), v3(5, 2, 0), v3(0, 0, 0));
        const bw_beam_def beam = laser(1);
        bw_emitter_def def = bw_emitter_def_default();
        def.beam = &beam;
        def.count = 1;
        def.follow = true;
        def.formulas = "move.y = 2 * floor((t - 0.14) / 0.24)";
        start(world, &def);
        assert_near(damage_in(world, 1, rates[r]), 0.24, 1e-3);
    }
}

static void a_curved_beam_spares_its_own_head(void **state) {
    (void)state;
    bw_world *const world = make_world(8);
    const bw_bullet_id head = shoot(world, add_plain_missile(world, 1), v3(0, 0, 0), v3(5, 0, 0));
    const bw_beam_def def = laser(10);
    assert_id(bw_beam_follow(world, &def, head));
    assert_int_equal(play(world, 1, 60)->hit_count, 0);
    assert_true(bw_bullet_is_alive(world, head));
}

/// It has no health left by 0.014 s, is slowed by a clash at 0.015 s, and is then about to hit.
static void a_clash_does_not_save_a_bullet_from_its_burns(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        bw_world *const world = make_world(8);
        const bw_target_id ship = add_target(world, bw_shape_sphere(1), v3(5, 1.1, 0));
        bw_bullet_traits traits = bw_bullet_traits_default();
        traits.shootable = (bw_shootable){8, 1};
        bw_bullet_def def = bw_bullet_def_default();
        def.hurts = 0;
        def.traits = &traits;
        const bw_bullet_type_id orb = add_type(world, &def);
        def = bw_bullet_def_default();
        def.hurts = 1 | 8;
        def.pierce.count = 1;
        def.pierce.keep = 0.9f;
        for (size_t k = 0; k < 2; k++) { // Either may have the lower slot.
            if (k == i % 2) {
                shoot(world, orb, v3(5, 0.18, 0), v3(0, 0, 0));
            } else {
                shoot(world, add_missile(world, def, 1), v3(5, -1.17, 0), v3(0, 50, 0));
            }
        }
        bw_beam_def beam = laser(1000);
        beam.radius = 0.02f;
        fire_along_x(world, beam);
        const event_log *const log = play(world, 1, rates[i / 2]);
        assert_int_equal(log->death_count, 2);
        for (uint32_t k = 0; k < log->hit_count; k++) {
            assert_false(SAME_ID(log->hits[k].target, ship));
        }
    }
}

static void an_emitter_s_beam_burns_from_the_moment_that_it_is_fired(void **state) {
    (void)state;
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        bw_world *world = make_world(64);
        shoot(world, add_plain_missile(world, 1e3f), v3(10, 0, 0), v3(0, 0, 0));
        bw_beam_def def = laser(100);
        def.duration = 0.101;
        bw_emitter_def emitter = bw_emitter_def_default();
        emitter.beam = &def;
        emitter.delay = 0.013;
        emitter.every = 0.3;
        emitter.count = 3;
        const bw_fire_def from = bw_fire_def_default();
        assert_id(bw_emitter_start(world, bw_emitter_type_create(world, &emitter), &from));
        assert_near(damage_in(world, 1, rates[r]), 3 * 10.1, 1e-3);
    }
}

static void a_curved_beam_burns_while_it_runs_through(void **state) {
    (void)state;
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        bw_world *world = make_world(64);
        shoot(world, add_plain_missile(world, 1e3f), v3(10, 0, 0), v3(0, 0, 0));
        bw_bullet_def head = bw_bullet_def_default();
        head.hurts = 0;
        bw_beam_def def = laser(100);
        def.tail = 0.25;
        assert_id(bw_beam_follow(world, &def,
                                 shoot(world, add_type(world, &head), v3(0, 0, 0), v3(40, 0, 0))));
        assert_near(damage_in(world, 1, rates[r]), 100 * (0.25 + 1.2 / 40), 100.0 / 240);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(one_event_a_step_names_the_beam_and_the_victim),
        WORLD_TEST(a_missile_falls_once_its_health_is_burnt_at_any_frame_rate),
        WORLD_TEST(a_fast_shell_falls_at_the_beam_and_not_at_the_ship_behind_it),
        WORLD_TEST(a_missile_that_falls_as_it_reaches_a_ship_spares_it),
        WORLD_TEST(a_beam_that_whips_round_burns_each_for_its_share_of_the_turn),
        WORLD_TEST(a_capsule_and_a_turning_missile_are_burnt_along_their_true_paths),
        TEST_IN_WORLD(a_wall_a_team_a_shooter_a_warning_or_another_group_spares_it),
        WORLD_TEST(a_curved_beam_burns_its_old_side_once_its_head_is_parried),
        WORLD_TEST(a_beam_that_jumps_burns_for_as_long_as_it_lies_on_a_bullet),
        WORLD_TEST(a_curved_beam_spares_its_own_head),
        WORLD_TEST(a_clash_does_not_save_a_bullet_from_its_burns),
        WORLD_TEST(an_emitter_s_beam_burns_from_the_moment_that_it_is_fired),
        WORLD_TEST(a_curved_beam_burns_while_it_runs_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

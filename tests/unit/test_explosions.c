// Explosions on impact and on a fuse.
#include "support.h"

static bw_bullet_def shell(void) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.0f;
    def.lifetime = 0.5;
    def.explosion.radius = 4.0f;
    def.explosion.damage = 100.0f;
    def.explosion.edge = 0.2f;
    return def;
}

static void damage_falls_with_the_distance_to_each_surface(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = shell();
    const struct {
        bw_target_id target;
        double damage;
    } cases[] = {
        {add_target(world, bw_shape_sphere(1), v3(5, 2, 0)), 80},
        {add_target(world, bw_shape_box(2, 2, 2), v3(5, -3, 0)), 60},
        {add_target(world, bw_shape_plane(v3(0, 0, 1)), v3(0, 0, -3)), 40},
        {add_target(world, bw_shape_capsule(v3(-9, 0, 0), v3(9, 0, 0), 1), v3(0, 0, 3.5)), 50},
        {add_target(world, bw_shape_mesh(add_box_mesh(world, v3(2, 2, 2))), v3(9, 0, 0)), 40},
        {add_target(world, bw_shape_sphere(1), v3(5, 5.1, 0)), 0},
    };
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(10, 0, 0));

    const bw_events events = step(world, 0.7);
    assert_int_equal(events.explosion_count, 1);
    assert_same_id(events.explosions[0].bullet, bullet);
    assert_vec3(events.explosions[0].position, 5, 0, 0, 1e-5);
    assert_near(events.explosions[0].radius, 4, 0);
    assert_near(events.explosions[0].time, 0.5, 1e-6);
    assert_int_equal(events.hit_count, 5);
    for (uint32_t i = 0; i < events.hit_count; i++) {
        const bw_hit_event hit = events.hits[i];
        assert_int_equal(hit.outcome, BW_OUTCOME_BLAST);
        assert_near(hit.damage, 100 - 20 * d3_distance(widen(hit.point), d3(5, 0, 0)), 1e-3);
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_near(get_target(world, cases[i].target).damage, cases[i].damage, 1e-3);
    }
}

static void an_impact_deals_its_own_damage_and_then_the_blast(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = shell();
    const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(3, 0, 0));
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(10, 0, 0));
    const event_log *log = play(world, 1.0, 60);
    assert_int_equal(log->explosion_count, 1);
    assert_vec3(log->explosions[0].position, 2, 0, 0, 1e-4);
    assert_int_equal(log->hits[0].outcome, BW_OUTCOME_DIED);
    assert_int_equal(log->hits[1].outcome, BW_OUTCOME_BLAST);
    assert_near(get_target(world, target).damage, 101, 1e-2);
}

static void each_trigger_can_be_turned_off_and_a_kill_never_explodes(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_sphere(1), v3(3, 0, 0));
    for (uint32_t i = 0; i < 4; i++) {
        bw_bullet_def def = shell();
        def.explosion.on_impact = i & 1u;
        def.explosion.on_lifetime = i >> 1;
        const bw_bullet_type_id type = add_type(world, &def);
        shoot(world, type, v3(0, 0, 0), v3(10, 0, 0));
        assert_int_equal(step(world, 1.0).explosion_count, def.explosion.on_impact);
        shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
        assert_int_equal(step(world, 1.0).explosion_count, def.explosion.on_lifetime);
        assert_ok(bw_bullet_kill(world, shoot(world, type, v3(0, 0, 0), v3(0, 0, 0))));
        assert_int_equal(step(world, 1.0).explosion_count, 0);
    }
}

static void a_blast_spares_its_side_and_reaches_each_part(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = shell();
    def.hurts = BW_GROUP_DEFAULT;
    bw_target_def target = bw_target_def_default();
    const bw_target_id ship = add_target_from(world, &target);
    const bw_part_id near = add_part(world, ship, bw_shape_sphere(1), v3(2, 0, 0));
    const bw_part_id far = add_part(world, ship, bw_shape_sphere(1), v3(4, 0, 0));
    add_target_in(world, 2, bw_shape_sphere(1), v3(0, 2, 0));
    target.shape = bw_shape_sphere(1);
    target.team = 4;
    add_target_from(world, &target);
    const bw_shot shot = {.shooter = add_target(world, target.shape, v3(0, 0, 0)), .team = 4};
    assert_id(bw_bullet_shoot(world, add_type(world, &def), &shot));

    assert_int_equal(step(world, 1.0).hit_count, 2);
    assert_near(get_part(world, near).damage, 80, 1e-3);
    assert_near(get_part(world, far).damage, 40, 1e-3);
}

static void a_wall_that_a_blast_breaks_still_covers_a_bullet(void **state) {
    (void)state;
    for (int breaks = 0; breaks < 2; breaks++) {
        bw_world *const world = make_world(8);
        bw_target_def wall = bw_target_def_default();
        wall.shape = bw_shape_box(0.2f, 10, 10);
        wall.transform = at(v3(1, 0, 0));
        wall.groups = 2;
        wall.health = breaks ? 1 : 1000;
        wall.recovery = 0.5f;
        add_target_from(world, &wall);
        bw_bullet_traits traits = bw_bullet_traits_default();
        traits.shootable.group = 4;
        bw_bullet_def def = bw_bullet_def_default();
        def.traits = &traits;
        const bw_bullet_type_id missile = add_type(world, &def);
        const bw_bullet_id covered = shoot(world, missile, v3(2, 0, 0), v3(0, 0, 0));
        const bw_bullet_id bare = shoot(world, missile, v3(-2, 0, 0), v3(0, 0, 0));
        def = shell();
        def.stopped_by = 2;
        shoot(world, add_type(world, &def), v3(0, 0, 0), v3(0, 0, 0));
        assert_int_equal(play(world, 1, 60)->break_count, breaks);
        assert_true(bw_bullet_is_alive(world, covered));
        assert_false(bw_bullet_is_alive(world, bare));
    }
}

static void a_blast_finds_a_moving_target_where_it_is_at_that_moment(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = shell();
    const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(-20, 3, 0));
    assert_ok(bw_target_set_health(world, target, 50));
    assert_ok(bw_target_move(world, target, at(v3(20, 3, 0))));
    fire(world, add_pattern(world, add_type(world, &def), NULL, 0));
    const bw_events events = step(world, 1.0);
    assert_near(get_target(world, target).damage, 60, 1e-3);
    assert_int_equal(events.break_count, 1);
}

static void a_fuse_burns_on_while_the_bullet_is_stuck(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = shell();
    def.stopped_by = BW_GROUP_ALL;
    def.sticks = 1;
    const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(2, 0, 0));
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(10, 0, 0));
    assert_int_equal(step(world, 0.25).explosion_count, 0);
    assert_ok(bw_target_move(world, target, at(v3(2, 10, 0))));
    const bw_events events = step(world, 0.5);
    assert_int_equal(events.explosion_count, 1);
    assert_vec3(events.explosions[0].position, 1, 5, 0, 1e-3);
    assert_near(get_target(world, target).damage, 101, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(damage_falls_with_the_distance_to_each_surface),
        TEST_IN_WORLD(an_impact_deals_its_own_damage_and_then_the_blast),
        TEST_IN_WORLD(each_trigger_can_be_turned_off_and_a_kill_never_explodes),
        TEST_IN_WORLD(a_blast_spares_its_side_and_reaches_each_part),
        WORLD_TEST(a_wall_that_a_blast_breaks_still_covers_a_bullet),
        TEST_IN_WORLD(a_blast_finds_a_moving_target_where_it_is_at_that_moment),
        TEST_IN_WORLD(a_fuse_burns_on_while_the_bullet_is_stuck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

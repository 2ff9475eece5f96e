// Bullets that hit bullets.
#include "support.h"

enum { MISSILES = 2, OTHERS = 4 };

static bw_bullet_def def_of(float radius, uint32_t hurts) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = radius;
    def.hurts = hurts;
    return def;
}

static bw_bullet_type_id add_shootable(bw_world *world, bw_bullet_def def, uint32_t group,
                                       float health) {
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.shootable = (bw_shootable){group, health};
    def.traits = &traits;
    return add_type(world, &def);
}

static bw_bullet_type_id add_missile(bw_world *world, float health) {
    return add_shootable(world, def_of(0.5f, 1), MISSILES, health);
}

static bw_bullet_type_id add_shot(bw_world *world, uint32_t pierces) {
    bw_bullet_def def = def_of(0.25f, MISSILES);
    def.pierce.count = pierces;
    return add_type(world, &def);
}

static void the_event_names_both_and_both_die_where_they_touch(void **state) {
    bw_world *world = *state;
    const bw_shot mark = {.position = {10, 0, 0}, .velocity = {-100, 0, 0}, .user_data = 7};
    const bw_bullet_id missile = bw_bullet_shoot(world, add_missile(world, 1), &mark);
    const bw_bullet_id shot = shoot(world, add_shot(world, 0), v3(0, 0, 0), v3(300, 0, 0));
    const bw_events events = step(world, 1);
    assert_int_equal(events.hit_count, 1);
    const bw_hit_event *hit = &events.hits[0];
    assert_same_id(hit->bullet, shot);
    assert_same_id(hit->victim, missile);
    assert_null_id(hit->target);
    assert_int_equal(hit->target_user_data, 7);
    assert_int_equal(hit->outcome, BW_OUTCOME_DIED);
    assert_near(hit->time, 9.25 / 400, 1e-6);
    assert_vec3(hit->point, 300 * 9.25 / 400 + 0.25, 0, 0, 1e-4);
    assert_vec3(hit->normal, -1, 0, 0, 1e-6);
    assert_int_equal(events.death_count, 2);
    assert_int_equal(events.deaths[0].cause, BW_DEATH_HIT);
    assert_int_equal(events.deaths[1].cause, BW_DEATH_HIT);
    assert_vec3(events.deaths[0].position, 10 - 100 * 9.25 / 400, 0, 0, 1e-4);
}

static void every_head_on_pair_meets_at_any_frame_rate(void **state) {
    (void)state;
    static const double rates[] = {1, 7, 60, 240};
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        bw_world *world = make_world(256);
        const bw_bullet_type_id missile = add_missile(world, 1);
        const bw_bullet_type_id shot = add_shot(world, 0);
        for (int i = 0; i < 100; i++) {
            shoot(world, missile, v3(20 + 0.37 * i, 3 * i, 0), v3(-60, 0, 0));
            shoot(world, shot, v3(0, 3 * i + 0.7, 0), v3(90, 0, 0));
        }
        assert_int_equal(play(world, 1, rates[r])->hit_count, 100);
        assert_int_equal(bw_world_stats(world).bullets, 0);
    }
}

static void paths_that_cross_at_different_moments_do_not_meet(void **state) {
    bw_world *world = *state;
    shoot(world, add_missile(world, 1), v3(10, -5, 0), v3(0, 20, 0));
    shoot(world, add_shot(world, 0), v3(0, 0, 0), v3(20, 0, 0));
    assert_int_equal(step(world, 1).hit_count, 0);
}

static void a_shared_type_team_or_shooter_or_another_group_spares_it(void **state) {
    bw_world *world = *state;
    const bw_target_id gun = add_target_in(world, OTHERS, bw_shape_sphere(1), v3(0, 0, 50));
    const bw_bullet_type_id missile = add_shootable(world, def_of(0.5f, MISSILES), MISSILES, 1);
    const bw_bullet_type_id shot = add_shot(world, 0);
    const bw_bullet_def blank = def_of(0.5f, OTHERS);
    const bw_shot from = {.team = 1, .shooter = gun};
    const bw_bullet_id id = bw_bullet_shoot(world, missile, &from);
    const bw_bullet_id twin = shoot(world, missile, v3(0, 0, 0), v3(0, 0, 0));
    assert_int_equal(step(world, 0.1).hit_count, 0);
    assert_ok(bw_bullet_kill(world, twin));
    bw_bullet_shoot(world, shot, &(bw_shot){.team = 1});
    bw_bullet_shoot(world, shot, &(bw_shot){.team = 2, .shooter = gun});
    shoot(world, add_type(world, &blank), v3(0, 0, 0), v3(0, 0, 0));
    assert_int_equal(step(world, 0.1).hit_count, 0);
    assert_true(bw_bullet_is_alive(world, id));
    bw_bullet_shoot(world, shot, &(bw_shot){.team = 2});
    assert_int_equal(step(world, 0.1).hit_count, 1);
    assert_false(bw_bullet_is_alive(world, id));
}

static void health_lasts_for_several_hits_and_a_piercing_bullet_counts_once(void **state) {
    bw_world *world = *state;
    const bw_bullet_id missile = shoot(world, add_missile(world, 3), v3(0, 0, 0), v3(0, 0, 0));
    const bw_bullet_type_id drill = add_shot(world, 1);
    const bw_bullet_type_id mower = add_shot(world, BW_UNLIMITED);
    shoot(world, drill, v3(-1, 0, 0), v3(1, 0, 0));
    shoot(world, mower, v3(1, 0, 0), v3(-1, 0, 0));
    assert_int_equal(play(world, 1, 60)->hit_count, 2);

    // Both are inside it now, and a snapshot knows that.
    static unsigned char snapshot[4096];
    const size_t size = bw_world_snapshot_size(world);
    assert_in_range(size, 1, sizeof snapshot);
    const uint64_t hash = bw_world_hash(world);
    assert_int_equal(bw_world_snapshot(world, snapshot, size), size);
    assert_int_equal(play(world, 0.5, 60)->hit_count, 0);
    assert_ok(bw_world_restore(world, snapshot, size));
    assert_int_equal(bw_world_hash(world), hash);
    assert_int_equal(play(world, 2, 60)->hit_count, 0);

    assert_true(bw_bullet_is_alive(world, missile));
    shoot(world, drill, v3(0, 1, 0), v3(0, -1, 0));
    assert_int_equal(play(world, 1, 60)->death_count, 1);
    assert_false(bw_bullet_is_alive(world, missile));
}

static void one_that_stays_inside_hits_again_after_its_delay(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = def_of(1, MISSILES);
    def.pierce.count = BW_UNLIMITED;
    def.pierce.delay = 0.3;
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(0, 0, 0));
    shoot(world, add_missile(world, 3), v3(0, 0, 0), v3(0, 0, 0));
    const event_log *log = play(world, 2, 1);
    assert_int_equal(log->hit_count, 3);
    assert_near(log->deaths[0].time, 0.6, 1e-6);
}

static void two_that_can_shoot_each_other_both_hit(void **state) {
    bw_world *world = *state;
    shoot(world, add_shootable(world, def_of(0.5f, OTHERS), MISSILES, 1), v3(-5, 0, 0),
          v3(10, 0, 0));
    shoot(world, add_shootable(world, def_of(0.5f, MISSILES), OTHERS, 1), v3(5, 0, 0),
          v3(-10, 0, 0));
    const bw_events events = step(world, 1);
    assert_int_equal(events.hit_count, 2);
    assert_same_id(events.hits[0].bullet, events.hits[1].victim);
    assert_int_equal(events.death_count, 2);
}

static void a_missile_that_is_shot_down_first_hits_nothing(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_bullet_type_id missile = add_missile(world, 1);
    const bw_bullet_type_id shot = add_shot(world, 0);
    shoot(world, missile, v3(10, 0, 0), v3(-20, 0, 0));
    shoot(world, shot, v3(5, -5, 0), v3(0, 20, 0));
    shoot(world, missile, v3(-10, 0, 0), v3(20, 0, 0)); // Its shot would meet it behind the target.
    shoot(world, shot, v3(2, 12, 0), v3(0, -20, 0));
    const bw_events events = step(world, 1);
    assert_int_equal(events.hit_count, 2);
    assert_id(events.hits[0].victim);
    assert_id(events.hits[1].target);
    assert_int_equal(bw_world_stats(world).bullets, 1);
}

static void a_wide_shot_erases_a_whole_attack(void **state) {
    (void)state;
    bw_world *world = make_world(4096);
    const bw_layer rings[] = {bw_layer_ring(50, 2, 1), bw_layer_ring(40, 0.5, 0)};
    const bw_attack_id attack = fire(world, add_pattern(world, add_missile(world, 1), rings, 2));
    bw_bullet_def def = def_of(8, MISSILES);
    def.pierce.count = BW_UNLIMITED;
    shoot(world, add_type(world, &def), v3(-20, 0, 0), v3(40, 0, 0));
    assert_int_equal(step(world, 1).hit_count, 2000);
    assert_false(bw_attack_is_alive(world, attack));
}

static void blasts_set_each_other_off_but_not_through_a_wall(void **state) {
    (void)state;
    bw_world *world = make_world(1024);
    bw_bullet_def def = def_of(0.1f, MISSILES);
    def.stopped_by = OTHERS;
    def.explosion =
        (bw_explosion){.radius = 1.2f, .damage = 1, .edge = 1, .on_impact = true, .cover = true};
    const bw_bullet_type_id mines[] = {add_shootable(world, def, MISSILES, 1),
                                       add_shootable(world, def, MISSILES, 1)};
    for (int i = 0; i < 510; i++) {
        shoot(world, mines[i % 2], v3(i, 0, 0), v3(0, 0, 0));
    }
    add_target_in(world, OTHERS, bw_shape_box(0.1f, 4, 4), v3(499.5, 0, 0));
    shoot(world, add_shot(world, 0), v3(-5, 0, 0), v3(10, 0, 0));
    const bw_events events = step(world, 1);
    assert_int_equal(events.explosion_count, 500);
    assert_near(events.explosions[499].time, 0.465, 1e-6);
    assert_int_equal(events.hits[1].outcome, BW_OUTCOME_BLAST);
    assert_int_equal(bw_world_stats(world).bullets, 10);
}

static void a_fuse_fells_one_that_changed_course_in_an_earlier_step(void **state) {
    bw_world *world = *state;
    bw_bullet_def bomb = def_of(0.1f, MISSILES);
    bomb.lifetime = 1.5;
    bomb.explosion = (bw_explosion){.radius = 2, .damage = 1, .edge = 1, .on_lifetime = true};
    shoot(world, add_type(world, &bomb), v3(0, 0, 0), v3(0, 0, 0));
    bw_change stop = bw_change_default(BW_TRIGGER_TIME);
    stop.at = 0.5;
    stop.effects.speed = 0;
    bw_bullet_def missile = def_of(0.5f, 1);
    missile.changes = &stop;
    missile.change_count = 1;
    shoot(world, add_shootable(world, missile, MISSILES, 1), v3(0.4, 0.5, 0), v3(0.2, 0, 0));
    assert_int_equal(step(world, 1).death_count, 0);
    const bw_events events = step(world, 1);
    assert_int_equal(events.death_count, 2);
    assert_near(events.deaths[1].time, 0.5, 1e-6);
    assert_vec3(events.deaths[1].position, 0.5, 0.5, 0, 1e-5);
}

static void ignore_all(void *context, bw_impact *impacts, uint32_t count) {
    *(uint32_t *)context += count;
    impacts[0].action = BW_IMPACT_IGNORE;
}

/// Every other missile moves to another list, until the full pool has to be packed.
static void a_blast_finds_those_whose_rows_have_moved_within_the_step(void **state) {
    (void)state;
    enum { COUNT = 4096 };
    bw_world_def size = world_def(COUNT + 1);
    size.max_bullet_types = 3;
    bw_world *world = make_world_from(&size);
    bw_change arm = bw_change_default(BW_TRIGGER_TIME);
    arm.at = 1;
    arm.effects.become = add_missile(world, 1);
    bw_bullet_def def = def_of(0.5f, 1);
    def.changes = &arm;
    def.change_count = 1;
    const bw_bullet_type_id missile = add_shootable(world, def, MISSILES, 1);
    for (int i = 0; i < COUNT; i++) {
        const bw_shot shot = {.position = {(float)(2 * i), 0, 0}, .age = i % 2 == 0 ? 0.9f : 0.0f};
        bw_bullet_shoot(world, missile, &shot);
    }
    def = def_of(0.1f, MISSILES);
    def.lifetime = 0.5;
    def.explosion.radius = 0.5f * COUNT;
    def.explosion.damage = def.explosion.edge = 1;
    def.explosion.on_lifetime = 1;
    shoot(world, add_type(world, &def), v3(2 * COUNT, 0, 0), v3(0, 0, 0));
    const bw_events events = step(world, 0.75);
    assert_int_equal(events.hit_count, COUNT / 4);
    for (size_t i = 0; i < events.hit_count; i++) {
        assert_true(events.hits[i].point.x >= 1.5f * COUNT);
    }
}

static void the_hook_is_asked_once_and_may_let_them_pass(void **state) {
    (void)state;
    uint32_t asked = 0;
    bw_world_def def = world_def(16);
    def.hooks = (bw_hooks){.impact = ignore_all, .context = &asked};
    bw_world *world = make_world_from(&def);
    shoot(world, add_missile(world, 1), v3(0, 0, 0), v3(0, 0, 0));
    shoot(world, add_shot(world, 0), v3(-1, 0, 0), v3(1, 0, 0));
    assert_int_equal(play(world, 2, 60)->hit_count, 0);
    assert_int_equal(asked, 1);
    assert_int_equal(bw_world_stats(world).bullets, 2);
}

static void one_whose_health_drops_below_its_damage_falls_to_the_next_hit(void **state) {
    bw_world *const world = *state;
    const bw_bullet_id missile = shoot(world, add_missile(world, 5), v3(5, 0, 0), v3(0, 0, 0));
    const bw_bullet_type_id shot = add_shot(world, 0);
    for (int i = 0; i < 3; i++) {
        shoot(world, shot, v3(0, 0, 0), v3(10, 0, 0));
    }
    assert_int_equal(play(world, 1, 10)->hit_count, 3);
    assert_ok(bw_bullet_set_type(world, missile, add_missile(world, 2)));
    shoot(world, shot, v3(0, 0, 0), v3(10, 0, 0));
    assert_int_equal(play(world, 1, 10)->hit_count, 1);
    assert_false(bw_bullet_is_alive(world, missile));
}

static void fragments_pass_through_the_bullet_that_their_parent_hit(void **state) {
    bw_world *const world = *state;
    const bw_bullet_type_id missile = add_missile(world, 10);
    const bw_bullet_id first = shoot(world, missile, v3(5, 0, 0), v3(0, 0, 0));
    const bw_bullet_id second = shoot(world, missile, v3(7, 0, 0), v3(0, 0, 0));
    const bw_layer fan = bw_layer_arc(3, 0.1, 0, 5);
    const bw_child split =
        bw_child_default(add_pattern(world, add_shot(world, 0), &fan, 1), BW_TRIGGER_HIT);
    bw_bullet_def shell = def_of(0.25f, MISSILES);
    shell.children = &split;
    shell.child_count = 1;
    shoot(world, add_type(world, &shell), v3(0, 0, 0), v3(10, 0, 0));
    const event_log *const log = play(world, 2, 10);
    assert_int_equal(log->hit_count, 4);
    assert_same_id(log->hits[0].victim, first);
    assert_same_id(log->hits[1].victim, second);
}

/// When a piercing knife meets a missile beside its way, which a shot may hit just before.
static float time_of_meeting(double offset, bool is_second) {
    bw_world *const world = make_world(8);
    if (is_second) {
        shoot(world, add_shot(world, 0), v3(1.7, offset + 1.33, 0), v3(0, -100, 0));
    }
    bw_bullet_def def = def_of(0.1f, 1 | MISSILES);
    def.hitbox_length = 1;
    def.pierce.count = BW_UNLIMITED;
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(100, 0, 0));
    shoot(world, add_missile(world, 9), v3(1.7, offset, 0), v3(0, 0, 0));
    const bw_events events = step(world, 0.1);
    assert_int_equal(events.hit_count, is_second ? 2 : 1);
    const float time = events.hits[events.hit_count - 1].time;
    free_world(world);
    return time;
}

/// A restore changes when a flight is planned again, and must not change its result.
static void a_capsule_meets_a_bullet_at_the_same_bits_whenever_it_looks(void **state) {
    (void)state;
    for (int i = 0; i < 60; i++) {
        assert_near(time_of_meeting(0.01 * i, true), time_of_meeting(0.01 * i, false), 0);
    }
}

static void hits_on_bullets_are_missed_once_hits_on_targets_have_spilled(void **state) {
    (void)state;
    bw_world_def def = world_def(64);
    def.max_hit_events = 4;
    bw_world *const world = make_world_from(&def);
    for (int i = 0; i < 6; i++) {
        add_target(world, bw_shape_sphere(0.1f), v3(1 + i, 0, 0));
    }
    for (int i = 0; i < 20; i++) {
        shoot(world, add_missile(world, 9), v3(10 + 2 * i, 0, 0), v3(0, 0, 0));
    }
    bw_bullet_def ray = def_of(0.1f, 1 | MISSILES);
    ray.pierce.count = BW_UNLIMITED;
    shoot(world, add_type(world, &ray), v3(0, 0, 0), v3(600, 0, 0));
    (void)bw_world_step(world, 0.1);
    assert_refused(world, BW_ERROR_CAPACITY, "max_hit_events");
    assert_int_equal(bw_world_events(world).hit_count, 6);
    assert_int_equal(bw_world_events(world).missed, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(the_event_names_both_and_both_die_where_they_touch),
        WORLD_TEST(every_head_on_pair_meets_at_any_frame_rate),
        TEST_IN_WORLD(paths_that_cross_at_different_moments_do_not_meet),
        TEST_IN_WORLD(a_shared_type_team_or_shooter_or_another_group_spares_it),
        TEST_IN_WORLD(health_lasts_for_several_hits_and_a_piercing_bullet_counts_once),
        TEST_IN_WORLD(one_that_stays_inside_hits_again_after_its_delay),
        TEST_IN_WORLD(two_that_can_shoot_each_other_both_hit),
        TEST_IN_WORLD(a_missile_that_is_shot_down_first_hits_nothing),
        WORLD_TEST(a_wide_shot_erases_a_whole_attack),
        WORLD_TEST(blasts_set_each_other_off_but_not_through_a_wall),
        TEST_IN_WORLD(a_fuse_fells_one_that_changed_course_in_an_earlier_step),
        WORLD_TEST(a_blast_finds_those_whose_rows_have_moved_within_the_step),
        WORLD_TEST(the_hook_is_asked_once_and_may_let_them_pass),
        TEST_IN_WORLD(one_whose_health_drops_below_its_damage_falls_to_the_next_hit),
        TEST_IN_WORLD(fragments_pass_through_the_bullet_that_their_parent_hit),
        WORLD_TEST(a_capsule_meets_a_bullet_at_the_same_bits_whenever_it_looks),
        WORLD_TEST(hits_on_bullets_are_missed_once_hits_on_targets_have_spilled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

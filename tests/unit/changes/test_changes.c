// What a bullet does by itself at an age, on a contact or near a target.
#include "flock.h"

#include <string.h>

static void a_timer_turns_and_sets_the_speed_at_its_exact_age(void **state) {
    bw_change change = change_at(0.37);
    change.effects.turn = (float)(PI / 2);
    change.effects.speed = 5;
    const flock *const f = launch(*state, add_changing(*state, &change, 1), 2);
    fly(*state, 1);
    assert_flock(f, 0.74, 5 * 0.63, 0, 5, 1e-3);
    assert_null_id(first_of(f).attack);
    assert_near(first_of(f).age, 1, 1e-6);
}

static void a_timer_repeats_from_the_age_of_zero_as_often_as_it_says(void **state) {
    bw_change change = change_at(0);
    change.every = 0.25;
    change.count = 3;
    change.effects.turn = (float)(PI / 2);
    const flock *const f = launch(*state, add_changing(*state, &change, 1), 4);
    fly(*state, 1.5);
    assert_flock(f, -1, 1 - 4, 0, -4, 1e-3);
}

static void a_stopped_bullet_keeps_its_heading(void **state) {
    bw_change changes[] = {change_at(0.1), change_at(0.3), change_at(0.6)};
    changes[0].effects.speed = 0;
    changes[1].effects.turn = (float)(-PI / 2);
    changes[2].effects.speed = 3;
    const flock *const f = launch(*state, add_changing(*state, changes, 3), 10);
    fly(*state, 0.5);
    assert_flock(f, 1, 0, 0, 0, 1e-4);
    assert_vec3(first_of(f).heading, 0, -1, 0, 1e-4);
    fly(*state, 0.5);
    assert_flock(f, 1, -1.2, 0, -3, 1e-3);
}

static void it_aims_at_the_nearest_foe_and_then_turns(void **state) {
    bw_target_def ally = ball_def(MARKS, 0.5, 1, -1);
    ally.team = 7;
    add_target_from(*state, &ally);
    const bw_target_id shooter = add_ball(*state, MARKS, 0.5, 1, 1);
    add_ball(*state, SHIPS, 0.5, 1, -2);
    add_ball(*state, MARKS, 0.5, 4, 4);
    add_ball(*state, MARKS, 0.5, -9, 0);
    bw_change change = change_at(0.4);
    change.effects.aim = MARKS;
    change.effects.turn = (float)(PI / 2);
    change.effects.speed = 5;
    const bw_shot shot = {.velocity = {2.5f, 0, 0}, .shooter = shooter, .team = 7};
    const flock *const f = launch_shot(*state, add_changing(*state, &change, 1), &shot);
    fly(*state, 1);
    assert_flock(f, 1 - 4 * 0.6, 3 * 0.6, -4, 3, 1e-3);
}

static void with_nothing_to_aim_at_it_keeps_its_heading(void **state) {
    bw_change change = change_at(0.4);
    change.effects.aim = MARKS;
    const flock *const f = launch(*state, add_changing(*state, &change, 1), 2);
    fly(*state, 1);
    assert_flock(f, 2, 0, 2, 0, 1e-3);
}

static void speed_is_reached_evenly_over_a_time(void **state) {
    bw_change changes[] = {change_at(0.1), change_at(1.1)};
    changes[0].effects.speed = 0;
    changes[0].effects.over = 0.8f;
    changes[1].effects.speed = 6;
    changes[1].effects.over = 0.3f;
    const flock *const f = launch(*state, add_changing(*state, changes, 2), 8);
    fly(*state, 0.5);
    assert_flock(f, 0.8 + 6 * 0.4, 0, 4, 0, 1e-3);
    fly(*state, 0.5);
    assert_flock(f, 4, 0, 0, 0, 1e-3);
    fly(*state, 1);
    assert_flock(f, 4 + 0.9 + 3.6, 0, 6, 0, 1e-3);
}

static void gravity_does_not_hurry_a_speed_that_is_under_way(void **state) {
    bw_change change = change_at(0);
    change.effects.speed = 0;
    change.effects.over = 1;
    bw_bullet_def def = plain_def();
    def.acceleration.x = 10;
    def.changes = &change;
    def.change_count = 1;
    const flock *const f = launch(*state, add_type(*state, &def), 8);
    fly(*state, 0.5);
    assert_flock(f, 3, 0, 4, 0, 1e-3);
    fly(*state, 1);
    assert_flock(f, 4 + 1.25, 0, 5, 0, 2e-3);
}

static void a_turn_over_a_time_is_an_arc_of_a_circle(void **state) {
    bw_change change = change_at(0.1);
    change.effects.turn = (float)PI;
    change.effects.over = 0.8f;
    const flock *const f = launch(*state, add_changing(*state, &change, 1), 5);
    const double radius = 5 * 0.8 / PI;
    fly(*state, 0.5);
    assert_flock(f, 0.5 + radius, radius, 0, 5, 1e-3);
    fly(*state, 1);
    assert_flock(f, 0.5 - 3, 2 * radius, -5, 0, 1e-3);
}

static void a_new_speed_calls_off_one_that_is_under_way(void **state) {
    bw_change changes[] = {change_at(0), change_at(0.4)};
    changes[0].effects.speed = 12;
    changes[0].effects.over = 1;
    changes[1].effects.speed = 1;
    const flock *const f = launch(*state, add_changing(*state, changes, 2), 2);
    fly(*state, 1.5);
    assert_flock(f, 4 * 0.4 + 1.1, 0, 1, 0, 1e-3);
}

static void easing_goes_on_through_a_change_of_type(void **state) {
    bw_change changes[] = {change_at(0.1), change_at(0.4)};
    changes[0].effects.speed = 12;
    changes[0].effects.over = 1;
    changes[1].effects.become = add_changing(*state, NULL, 0);
    const flock *const f = launch(*state, add_changing(*state, changes, 2), 2);
    fly(*state, 1.5);
    assert_flock(f, 0.2 + 7 + 0.4 * 12, 0, 12, 0, 1e-3);
}

static void changes_that_fall_due_together_act_in_their_order(void **state) {
    bw_change changes[] = {change_at(0.5), change_at(0.5), change_at(0.5)};
    changes[0].effects.speed = 9;
    changes[1].effects.become = add_changing(*state, NULL, 0);
    changes[2].effects.speed = 3;
    const flock *const f = launch(*state, add_changing(*state, changes, 3), 2);
    fly(*state, 1);
    assert_flock(f, 2.5, 0, 3, 0, 1e-3);
    assert_same_id(first_of(f).type, changes[1].effects.become);
}

static void become_keeps_the_path_and_starts_the_age_again(void **state) {
    bw_bullet_def brief = plain_def();
    brief.lifetime = 1;
    bw_change change = change_at(0.3);
    change.effects.become = add_type(*state, &brief);
    brief.lifetime = 0.4;
    brief.changes = &change;
    brief.change_count = 1;
    const flock *const f = launch(*state, add_type(*state, &brief), 2);
    assert_int_equal(fly(*state, 1)->death_count, 0);
    assert_flock(f, 2, 0, 2, 0, 1e-3);
    assert_same_id(first_of(f).attack, f->attack);
    assert_near(first_of(f).age, 0.7, 1e-6);
    const event_log *const log = fly(*state, 1);
    assert_int_equal(log->death_count, f->count);
    assert_same_id(log->deaths[0].type, change.effects.become);
    assert_near(log->deaths[0].time, 0.3, 1e-5);
    assert_vec3(log->deaths[0].position, 2.6, 0, 0, 1e-3);
}

static void a_harmless_bullet_that_arms_inside_a_target_hits_then(void **state) {
    add_ball(*state, SHIPS, 1, 2, 0);
    bw_change change = change_at(0.9);
    change.effects.become = add_changing(*state, NULL, 0);
    bw_bullet_def harmless = plain_def();
    harmless.hurts = harmless.stopped_by = 0;
    harmless.changes = &change;
    harmless.change_count = 1;
    const flock *const f = launch(*state, add_type(*state, &harmless), 2);
    const event_log *const log = fly(*state, 1);
    assert_int_equal(log->hit_count, f->count);
    assert_near(log->hits[0].time, 0.9, 1e-5);
}

/// Two types that become each other at an age, and turn left as they do.
static bw_bullet_type_id add_cycle(bw_world *world, double age, double turn) {
    assert_ok(bw_set_begin(world, "cycle"));
    bw_change change = change_at(age);
    change.effects.turn = (float)turn;
    change.effects.become = bw_bullet_type_declare(world, "second");
    bw_bullet_def def = plain_def();
    def.changes = &change;
    def.change_count = 1;
    change.effects.become = add_type(world, &def);
    def.name = "second";
    add_type(world, &def);
    assert_ok(bw_set_commit(world));
    return change.effects.become;
}

static void two_types_become_each_other(void **state) {
    const bw_bullet_type_id first = add_cycle(*state, 0.1, PI / 2);
    const flock *const f = launch(*state, first, 10);
    fly(*state, 1.25);
    assert_flock(f, 0.5, 0, 10, 0, 2e-3);
    assert_same_id(first_of(f).type, first);
    fly(*state, 0.5);
    assert_flock(f, 1, 0.5, 0, 10, 2e-3);
    assert_same_id(first_of(f).type, bw_bullet_type_find(*state, "second"));
}

static void a_declared_type_must_be_created(void **state) {
    assert_null_id(bw_bullet_type_declare(*state, "outside a set"));
    assert_ok(bw_set_begin(*state, "set"));
    assert_id(bw_bullet_type_declare(*state, "missing"));
    assert_int_not_equal(bw_set_commit(*state), BW_OK);
    assert_int_equal(bw_bullet_types_list(*state, NULL, 0), 0);
}

static void a_cycle_that_takes_no_time_is_cut_short(void **state) {
    const flock *const f = launch(*state, add_cycle(*state, 0, 0), 2);
    fly(*state, 0.5);
    assert_refused(*state, BW_ERROR_CAPACITY, "in no time");
    assert_flock(f, 1, 0, 2, 0, 1e-3);
}

static void a_bullet_becomes_the_latest_version_of_a_type(void **state) {
    bw_bullet_def def = plain_def();
    def.name = "next";
    bw_change change = change_at(0.6);
    change.effects.become = add_type(*state, &def);
    const flock *const f = launch(*state, add_changing(*state, &change, 1), 2);
    fly(*state, 0.5);
    def.radius = 3;
    add_type(*state, &def);
    fly(*state, 0.5);
    assert_near(first_of(f).radius, 3, 0);
}

static void what_has_been_removed_is_neither_become_nor_fired(void **state) {
    bw_change change = change_at(0.6);
    assert_ok(bw_set_begin(*state, "gone"));
    change.effects.become = add_changing(*state, NULL, 0);
    change.effects.fire = add_spark(*state, 1);
    assert_ok(bw_set_commit(*state));
    change.effects.speed = 4;
    const bw_bullet_type_id type = add_changing(*state, &change, 1);
    const flock *const f = launch(*state, type, 2);
    assert_ok(bw_set_remove(*state, "gone"));
    assert_int_equal(fly(*state, 1)->volley_count, 0);
    assert_flock(f, 1.2 + 1.6, 0, 4, 0, 1e-3);
    assert_same_id(first_of(f).type, type);
    assert_int_equal(bw_world_last_error(*state)->code, BW_OK);
}

static void the_last_bullets_of_a_removed_type_still_change(void **state) {
    bw_change changes[] = {change_at(0.6), change_at(0.6)};
    changes[0].effects.become = add_changing(*state, NULL, 0);
    changes[1].effects.speed = 4;
    assert_ok(bw_set_begin(*state, "gone"));
    const bw_bullet_type_id type = add_changing(*state, changes, 2);
    assert_ok(bw_set_commit(*state));
    const flock *const f = launch(*state, type, 2);
    assert_ok(bw_set_remove(*state, "gone"));
    fly(*state, 1);
    assert_flock(f, 1.2 + 1.6, 0, 4, 0, 1e-3);
    assert_int_equal(bw_world_stats(*state).bullet_types, 1);
}

static void it_fires_along_its_new_heading_and_hands_on_its_velocity(void **state) {
    bw_change change = change_at(0.4);
    change.effects.turn = (float)(PI / 2);
    change.effects.fire = add_spark(*state, 3);
    change.effects.inherit = 0.5f;
    const bw_shot shot = {.velocity = {2, 0, 0}, .user_data = 77, .team = 3};
    const flock *const f = launch_shot(*state, add_changing(*state, &change, 1), &shot);
    const event_log *const log = fly(*state, 1);
    assert_int_equal(log->volley_count, f->count);
    assert_near(log->volleys[0].time, 0.4, 1e-5);
    const bw_bullet_state spark = get_bullet(*state, get_leaf(*state, log->volleys[0].attack, 0));
    assert_vec3(spark.position, 0.8, 4 * 0.6, 0, 1e-3);
    assert_int_equal(spark.user_data, 77);
    assert_int_equal(spark.team, 3);
}

static void fragments_inherit_a_share_of_the_velocity(void **state) {
    bw_child child = bw_child_default(add_spark(*state, 3), BW_TRIGGER_DEATH);
    child.heading = BW_HEADING_WORLD;
    child.inherit = 0.25f;
    bw_bullet_def def = plain_def();
    def.lifetime = 0.4;
    def.children = &child;
    def.child_count = 1;
    launch_shot(*state, add_type(*state, &def), &(bw_shot){.velocity = {0, 8, 0}});
    const bw_attack_id attack = fly(*state, 1)->volleys[0].attack;
    assert_vec3(get_bullet(*state, get_leaf(*state, attack, 0)).position, 1.8, 3.2 + 1.2, 0, 1e-3);
}

static void a_full_pool_refuses_what_is_fired_and_the_rest_still_happens(void **state) {
    bw_change change = change_at(0.1);
    change.every = 0.2;
    change.count = 4;
    change.effects.turn = (float)(PI / 2);
    change.effects.fire = add_spark(*state, 1);
    const bw_bullet_type_id type = add_changing(*state, &change, 1);
    const flock *const f = launch(*state, type, 10);
    const bw_layer rest = bw_layer_ring(flock_world_def().max_bullets - f->count, 1, 0);
    fire(*state, add_pattern(*state, add_changing(*state, NULL, 0), &rest, 1));
    assert_int_equal(fly(*state, 1)->volley_count, 0);
    assert_refused(*state, BW_ERROR_CAPACITY, "max_bullets");
    assert_flock(f, 2, 0, 10, 0, 1e-3);
}

static void a_hit_changes_a_bullet_only_if_it_lives_on(void **state) {
    add_ball(*state, SHIPS, 0.9, 2, 0);
    add_ball(*state, SHIPS, 0.9, 6, 0);
    bw_change change = bw_change_default(BW_TRIGGER_HIT);
    change.effects.speed = 8;
    change.effects.fire = add_spark(*state, 1);
    bw_bullet_def def = plain_def();
    def.pierce.count = 1;
    def.changes = &change;
    def.change_count = 1;
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    const event_log *const log = fly(*state, 1);
    assert_int_equal(log->hit_count, 2 * f->count);
    assert_int_equal(log->volley_count, f->count);
    assert_near(log->deaths[0].time, 0.2 + 0.5, 1e-4);
}

static void after_a_hit_it_aims_at_another_target(void **state) {
    add_ball(*state, SHIPS, 0.9, 2, 0);
    add_ball(*state, SHIPS, 0.9, 1, 4);
    bw_change change = bw_change_default(BW_TRIGGER_HIT);
    change.effects.aim = SHIPS;
    bw_bullet_def def = plain_def();
    def.pierce.count = 1;
    def.changes = &change;
    def.change_count = 1;
    launch(*state, add_type(*state, &def), 5);
    assert_vec3(fly(*state, 1)->deaths[0].position, 1, 3, 0, 1e-3);
}

static void a_bounce_makes_another_type_whose_counts_start_again(void **state) {
    add_ball(*state, WALLS, 0.9, 2, 0);
    add_ball(*state, WALLS, 0.9, -2, 0);
    bw_bullet_def def = plain_def();
    def.bounce.count = 1;
    bw_change change = bw_change_default(BW_TRIGGER_BOUNCE);
    change.effects.become = add_type(*state, &def);
    change.effects.speed = 4;
    def.changes = &change;
    def.change_count = 1;
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    fly(*state, 0.5);
    assert_int_equal(first_of(f).bounces, 0);
    const event_log *const log = fly(*state, 1);
    assert_int_equal(log->death_count, f->count);
    assert_near(log->deaths[0].time, 0.2 + 1 - 0.5, 1e-3);
}

static void a_bullet_that_grows_as_it_bounces_does_not_hit_the_wall_again(void **state) {
    add_ball(*state, WALLS, 0.9, 2, 0);
    bw_bullet_def def = plain_def();
    def.radius = 0.5f;
    bw_change change = bw_change_default(BW_TRIGGER_BOUNCE);
    change.effects.become = add_type(*state, &def);
    def = plain_def();
    def.bounce.count = 1;
    def.changes = &change;
    def.change_count = 1;
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    assert_int_equal(fly(*state, 1)->hit_count, f->count);
    assert_flock(f, 0.6 - 4, 0, -5, 0, 1e-3);
}

static void a_bullet_that_shrinks_as_it_pierces_does_not_hit_the_target_again(void **state) {
    add_ball(*state, SHIPS, 0.5, 2, 0);
    bw_change change = bw_change_default(BW_TRIGGER_HIT);
    change.effects.become = add_changing(*state, NULL, 0);
    bw_bullet_def def = plain_def();
    def.radius = 1;
    def.pierce.count = 1;
    def.changes = &change;
    def.change_count = 1;
    const flock *const f = launch(*state, add_type(*state, &def), 3);
    assert_int_equal(fly(*state, 1)->hit_count, f->count);
}

static void a_curving_bullet_that_changes_as_it_pierces_hits_once(void **state) {
    add_ball(*state, SHIPS, 1, 0, 0);
    bw_change change = bw_change_default(BW_TRIGGER_HIT);
    change.effects.speed = 9;
    bw_bullet_def def = plain_def();
    def.acceleration.x = 12;
    def.pierce.count = 1;
    def.changes = &change;
    def.change_count = 1;
    const bw_bullet_type_id type = add_type(*state, &def);
    for (int i = 0; i < 20; i++) {
        shoot(*state, type, v3(-1.5 - 0.1 * i, 0, 0), v3(1, 0, 0));
    }
    assert_int_equal(fly(*state, 1)->hit_count, 20);
}

static void a_graze_changes_a_bullet(void **state) {
    bw_target_def player = ball_def(SHIPS, 0.1, 2, 0.6);
    player.graze_radius = 0.9f;
    add_target_from(*state, &player);
    bw_change change = bw_change_default(BW_TRIGGER_GRAZE);
    change.effects.speed = 0;
    const flock *const f = launch(*state, add_changing(*state, &change, 1), 5);
    assert_int_equal(fly(*state, 1)->graze_count, f->count);
    assert_flock(f, 2.8, 0, 0, 0, 1e-3);
}

static void a_proximity_fuse_goes_off_at_its_distance_from_the_surface(void **state) {
    const bw_target_id shooter = add_ball(*state, SHIPS, 1, 0, 0);
    const bw_target_id ship = add_ball(*state, SHIPS, 1, 100, 3);
    add_ball(*state, MARKS, 1, 50, 0);
    bw_change change = bw_change_default(BW_TRIGGER_NEAR);
    change.groups = SHIPS;
    change.within = 4;
    change.effects.end = true;
    bw_bullet_def def = plain_def();
    def.changes = &change;
    def.change_count = 1;
    def.explosion.radius = 5;
    def.explosion.edge = 1;
    const bw_shot shot = {.velocity = {1000, 0, 0}, .shooter = shooter};
    const flock *const f = launch_shot(*state, add_type(*state, &def), &shot);
    const event_log *const log = fly(*state, 0.25);
    assert_int_equal(log->explosion_count, f->count);
    assert_vec3(log->explosions[0].position, 96, 0, 0, 1e-3);
    assert_int_equal(log->deaths[0].cause, BW_DEATH_LIFETIME);
    assert_near(get_target(*state, ship).damage, f->count, 0);
}

static void a_near_change_happens_once_even_if_the_target_does_the_moving(void **state) {
    const bw_target_id mark = add_ball(*state, MARKS, 1, -50, 1);
    bw_change change = bw_change_default(BW_TRIGGER_NEAR);
    change.within = 1;
    change.effects.fire = add_spark(*state, 0);
    const flock *const f = launch(*state, add_changing(*state, &change, 1), 0);
    fly(*state, 0.25);
    assert_ok(bw_target_move(*state, mark, at(v3(50, 1, 0))));
    const event_log *const log = fly(*state, 0.25);
    assert_int_equal(log->volley_count, f->count);
    assert_near(log->volleys[0].time, flock_step() * (50 - sqrt(3)) / 100, 1e-5);
    assert_same_id(first_of(f).attack, f->attack);
    assert_ok(bw_target_move(*state, mark, at(v3(0, 0, 0))));
    assert_int_equal(fly(*state, 0.5)->volley_count, 0);
}

static void a_timer_takes_a_bullet_off_what_it_is_stuck_to(void **state) {
    add_ball(*state, WALLS, 0.9, 2, 0);
    bw_change change = change_at(0.6);
    change.effects.turn = (float)PI;
    change.effects.speed = 5;
    bw_bullet_def def = plain_def();
    def.sticks = true;
    def.changes = &change;
    def.change_count = 1;
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    assert_int_equal(fly(*state, 1)->hit_count, f->count);
    assert_flock(f, -1, 0, -5, 0, 1e-3);
}

static void the_hit_that_sticks_a_bullet_does_not_steer_it(void **state) {
    add_ball(*state, WALLS, 0.9, 2, 0);
    bw_change change = bw_change_default(BW_TRIGGER_HIT);
    change.effects.turn = 0.1f;
    change.effects.speed = 5;
    bw_bullet_def def = plain_def();
    def.sticks = true;
    def.changes = &change;
    def.change_count = 1;
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    assert_int_equal(fly(*state, 1)->hit_count, f->count);
    assert_flock(f, 1, 0, 0, 0, 1e-3);
}

static void a_mine_that_is_stuck_goes_off_as_it_is_carried_near_a_target(void **state) {
    const bw_target_id cart = add_ball(*state, WALLS, 0.9, 2, 0);
    add_ball(*state, SHIPS, 1, 1, 30);
    bw_change change = bw_change_default(BW_TRIGGER_NEAR);
    change.groups = SHIPS;
    change.within = 1;
    change.effects.end = true;
    bw_bullet_def def = plain_def();
    def.sticks = true;
    def.changes = &change;
    def.change_count = 1;
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    fly(*state, 0.5);
    assert_ok(bw_target_move(*state, cart, at(v3(2, 100, 0))));
    const event_log *const log = fly(*state, 0.25);
    assert_int_equal(log->death_count, f->count);
    assert_vec3(log->deaths[0].position, 1, 28, 0, 1e-3);
}

static void a_curving_bullet_that_a_hit_slows_pierces_once(void **state) {
    bw_change change = bw_change_default(BW_TRIGGER_HIT);
    change.effects.speed = 2;
    bw_bullet_def def = plain_def();
    def.changes = &change;
    def.change_count = 1;
    def.pierce.count = BW_UNLIMITED;
    def.steering.turn = 2;
    // It circles (0, 2), and meets the ball on the inside of its curve.
    add_ball(*state, SHIPS, 0.8, 1.3, 2);
    const flock *const f = launch_free(*state, add_type(*state, &def), 4);
    assert_int_equal(fly(*state, 0.75)->hit_count, f->count);
}

static void bad_changes_are_refused_by_name(void **state) {
    static const char *const names[] = {"DEATH",  "trigger", "count",  "change.at", "every",
                                        "within", "speed",   "over",   "turn",      "become",
                                        "fire",   "heading", "inherit"};
    bw_change changes[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        changes[i] = change_at(1);
    }
    changes[0].trigger = BW_TRIGGER_DEATH;
    changes[1].trigger = 99;
    changes[2].count = 0;
    changes[3].at = -1;
    changes[4].count = 2;
    changes[5].within = NAN;
    changes[6].effects.speed = -2;
    changes[7].effects.over = -1;
    changes[8].effects.turn = INFINITY;
    changes[9].effects.become = (bw_bullet_type_id){1, 99};
    changes[10].effects.fire = (bw_pattern_id){1, 99};
    changes[11].effects.heading = 9;
    changes[12].effects.inherit = NAN;
    bw_bullet_def def = plain_def();
    def.change_count = 1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        def.changes = &changes[i];
        assert_null_id(bw_bullet_type_create(*state, &def));
        assert_non_null(strstr(bw_world_last_error(*state)->message, names[i]));
    }
    def.change_count = BW_MAX_CHANGES + 1;
    assert_null_id(bw_bullet_type_create(*state, &def));
    assert_refused(*state, BW_ERROR_ARGUMENT, "change_count");
    assert_int_equal(bw_bullet_types_list(*state, NULL, 0), 0);
}

static void a_leaf_that_stops_on_a_circle_sets_off_along_its_last_tangent(void **state) {
    static const double angles[] = {PI / 2, 1.5 * PI, 2 * PI};
    bw_change launch_it = change_at(2);
    launch_it.effects.speed = 1;
    const bw_bullet_type_id type = add_changing(*state, &launch_it, 1);
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        const bw_key keys[] = {{.time = 0, .value = 0}, {.time = 1, .value = angles[i]}};
        bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 0), bw_layer_ring(1, 1, 0)};
        layers[0].amount = (bw_amount){.keys = keys, .key_count = 2};
        const bw_bullet_id leaf =
            get_leaf(*state, fire(*state, add_pattern(*state, type, layers, 2)), 0);
        fly(*state, 2.25);
        assert_vec3(get_bullet(*state, leaf).velocity, -sin(angles[i]), cos(angles[i]), 0, 5e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FLOCK_TEST(a_timer_turns_and_sets_the_speed_at_its_exact_age),
        FLOCK_TEST(a_timer_repeats_from_the_age_of_zero_as_often_as_it_says),
        FLOCK_TEST(a_stopped_bullet_keeps_its_heading),
        FLOCK_TEST(it_aims_at_the_nearest_foe_and_then_turns),
        FLOCK_TEST(with_nothing_to_aim_at_it_keeps_its_heading),
        FLOCK_TEST(speed_is_reached_evenly_over_a_time),
        FLOCK_TEST(gravity_does_not_hurry_a_speed_that_is_under_way),
        FLOCK_TEST(a_turn_over_a_time_is_an_arc_of_a_circle),
        FLOCK_TEST(a_new_speed_calls_off_one_that_is_under_way),
        FLOCK_TEST(easing_goes_on_through_a_change_of_type),
        FLOCK_TEST(changes_that_fall_due_together_act_in_their_order),
        FLOCK_TEST(become_keeps_the_path_and_starts_the_age_again),
        FLOCK_TEST(a_harmless_bullet_that_arms_inside_a_target_hits_then),
        FLOCK_TEST(two_types_become_each_other),
        FLOCK_TEST(a_declared_type_must_be_created),
        FLOCK_TEST(a_cycle_that_takes_no_time_is_cut_short),
        FLOCK_TEST(a_bullet_becomes_the_latest_version_of_a_type),
        FLOCK_TEST(what_has_been_removed_is_neither_become_nor_fired),
        FLOCK_TEST(the_last_bullets_of_a_removed_type_still_change),
        FLOCK_TEST(it_fires_along_its_new_heading_and_hands_on_its_velocity),
        FLOCK_TEST(fragments_inherit_a_share_of_the_velocity),
        FLOCK_TEST(a_full_pool_refuses_what_is_fired_and_the_rest_still_happens),
        FLOCK_TEST(a_hit_changes_a_bullet_only_if_it_lives_on),
        FLOCK_TEST(after_a_hit_it_aims_at_another_target),
        FLOCK_TEST(a_bounce_makes_another_type_whose_counts_start_again),
        FLOCK_TEST(a_bullet_that_grows_as_it_bounces_does_not_hit_the_wall_again),
        FLOCK_TEST(a_bullet_that_shrinks_as_it_pierces_does_not_hit_the_target_again),
        FLOCK_TEST(a_curving_bullet_that_changes_as_it_pierces_hits_once),
        FLOCK_TEST(a_graze_changes_a_bullet),
        FLOCK_TEST(a_proximity_fuse_goes_off_at_its_distance_from_the_surface),
        FLOCK_TEST(a_near_change_happens_once_even_if_the_target_does_the_moving),
        FLOCK_TEST(a_timer_takes_a_bullet_off_what_it_is_stuck_to),
        FLOCK_TEST(the_hit_that_sticks_a_bullet_does_not_steer_it),
        FLOCK_TEST(a_mine_that_is_stuck_goes_off_as_it_is_carried_near_a_target),
        FLOCK_TEST(a_curving_bullet_that_a_hit_slows_pierces_once),
        FLOCK_TEST(bad_changes_are_refused_by_name),
        FLOCK_TEST(a_leaf_that_stops_on_a_circle_sets_off_along_its_last_tangent),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}

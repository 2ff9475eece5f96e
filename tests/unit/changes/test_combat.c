// Parries, invulnerability, graze on entry, falloff, and homing that leads or comes back.
#include "flock.h"

static bw_target_id add_member(bw_world *world, uint32_t groups, uint32_t team, double x) {
    bw_target_def def = ball_def(groups, 0.9, x, 0);
    def.team = team;
    return add_target_from(world, &def);
}

/// A flock of team 1, shot along +X by a ship at the origin.
static const flock *launch_from(bw_world *world, const bw_bullet_def *def, bw_target_id shooter,
                                double speed) {
    const bw_shot shot = {.velocity = v3(speed, 0, 0), .shooter = shooter, .team = 1};
    return launch_shot(world, add_type(world, def), &shot);
}

static double damage_of(bw_world *world, bw_target_id target) {
    return get_target(world, target).damage;
}

static void a_parried_bullet_spares_its_new_side_and_hits_its_old(void **state) {
    const bw_target_id player = add_member(*state, SHIPS, 0, 4);
    const bw_target_id ally = add_member(*state, SHIPS, 2, 6);
    const bw_target_id foe = add_member(*state, SHIPS, 1, 8);
    const bw_bullet_def def = plain_def();
    const flock *const f = launch_from(*state, &def, foe, 4);
    fly(*state, 0.5);
    for (uint32_t i = 0; i < f->count; i++) {
        assert_ok(bw_bullet_parry(*state, f->ids[i], player, 2));
    }
    assert_int_equal(first_of(f).team, 2);
    fly(*state, 1.5);
    assert_near(damage_of(*state, player) + damage_of(*state, ally), 0, 0);
    assert_near(damage_of(*state, foe), f->count, 0);
}

static void a_parry_forgets_what_the_bullet_has_hit(void **state) {
    const bw_target_id ship = add_member(*state, SHIPS, 0, 2);
    bw_bullet_def def = plain_def();
    def.pierce.count = BW_UNLIMITED;
    const flock *const f = launch(*state, add_type(*state, &def), 4);
    fly(*state, 0.5);
    const bw_filter all = bw_filter_default();
    assert_int_equal(bw_bullets_parry(*state, &all, (bw_target_id){0}, 2, NULL), f->count);
    fly(*state, 0.5);
    assert_near(damage_of(*state, ship), 2 * f->count, 0);
}

static void a_parried_bullet_homes_on_its_old_shooter_whenever_it_comes_to_home(void **state) {
    const bw_target_id foe = add_ball(*state, SHIPS, 1, 0, 5);
    const bw_target_id player = add_ball(*state, SHIPS, 1, 3, 0);
    bw_bullet_def def = plain_def();
    def.steering.homing = 8;
    const bw_bullet_type_id missile = add_type(*state, &def);
    for (int i = 0; i < 2; i++) {
        const bw_shot shot = {.velocity = {4, 0, 0}, .shooter = foe, .target = player};
        const flock *const f =
            launch_shot(*state, i ? add_changing(*state, NULL, 0) : missile, &shot);
        fly(*state, 0.25);
        const bw_filter all = bw_filter_default();
        bw_effects effects = bw_effects_default();
        effects.speed = 8;
        effects.become = missile;
        assert_int_equal(bw_bullets_parry(*state, &all, player, 2, i ? &effects : NULL), f->count);
        fly(*state, 1.5);
        assert_near(damage_of(*state, foe), (i + 1.0) * f->count, 0);
    }
}

static void a_shield_parries_what_bounces_off_it(void **state) {
    const bw_target_id foe = add_member(*state, SHIPS, 1, 0);
    add_member(*state, WALLS, 2, 4);
    bw_bullet_def def = plain_def();
    def.bounce.count = 1;
    def.bounce.parried_by = WALLS;
    const flock *const f = launch_from(*state, &def, foe, 8);
    fly(*state, 0.5);
    assert_int_equal(first_of(f).team, 2);
    assert_near(fly(*state, 0.5)->hits[0].time, 5.0 / 8 - 0.5, 1e-3);
    assert_near(damage_of(*state, foe), f->count, 0);
}

static void parry_for_team_two(void *velocity, bw_impact *impacts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (impacts[i].hit.target_user_data == 2) {
            impacts[i].action = BW_IMPACT_PARRY;
            impacts[i].velocity = *(const bw_vec3 *)velocity;
        }
    }
}

static void the_impact_hook_parries_with_a_velocity_or_by_reflection(void **state) {
    const bw_target_id foe = add_member(*state, SHIPS, 1, 0);
    bw_target_def parrier = ball_def(SHIPS, 0.9, 4, 0);
    parrier.team = 2;
    parrier.user_data = 2;
    const bw_target_id player = add_target_from(*state, &parrier);
    bw_vec3 velocity = {0, 0, 0};
    assert_ok(bw_world_set_hooks(*state,
                                 &(bw_hooks){.impact = parry_for_team_two, .context = &velocity}));
    const bw_bullet_def def = plain_def();
    const flock *f = launch_from(*state, &def, foe, 8);
    assert_int_equal(fly(*state, 0.5)->hits[0].outcome, BW_OUTCOME_REDIRECTED);
    assert_flock(f, 2, 0, -8, 0, 1e-3);
    fly(*state, 0.5);
    assert_near(damage_of(*state, foe), f->count, 0);

    velocity = v3(16, 0, 0);
    f = launch_from(*state, &def, foe, 8);
    assert_int_equal(fly(*state, 0.5)->hit_count, f->count);
    assert_flock(f, 5, 0, 16, 0, 1e-3);
    assert_near(damage_of(*state, player), 0, 0);
}

static void two_targets_that_parry_a_bullet_to_and_fro_do_not_hold_up_the_step(void **state) {
    bw_target_def parrier = ball_def(SHIPS, 1, 0, 0);
    parrier.user_data = 2;
    add_target_from(*state, &parrier);
    add_target_from(*state, &parrier);
    bw_vec3 velocity = {1, 0, 0};
    assert_ok(bw_world_set_hooks(*state,
                                 &(bw_hooks){.impact = parry_for_team_two, .context = &velocity}));
    shoot(*state, add_changing(*state, NULL, 0), v3(0, 0, 0), velocity);
    step(*state, flock_step());
    assert_true(bw_world_stats(*state).waiting > 0);
}

static void a_ricochet_can_hurt_its_shooter_but_not_its_team(void **state) {
    const bw_target_id shooter = add_member(*state, SHIPS, 1, 0);
    const bw_target_id ally = add_member(*state, SHIPS, 1, 2);
    add_member(*state, WALLS, 0, 5);
    bw_bullet_def def = plain_def();
    def.bounce.count = 1;
    for (int hurts = 0; hurts < 2; hurts++) {
        def.bounce.hurts_shooter = hurts == 1;
        const flock *const f = launch_from(*state, &def, shooter, 8);
        fly(*state, 1.5);
        assert_near(damage_of(*state, shooter), hurts ? f->count : 0, 0);
    }
    assert_near(damage_of(*state, ally), 0, 0);
}

static void a_blast_can_hurt_its_shooter_but_not_its_team(void **state) {
    const bw_target_id shooter = add_member(*state, SHIPS, 1, 0);
    const bw_target_id ally = add_member(*state, SHIPS, 1, 2);
    bw_bullet_def def = plain_def();
    def.lifetime = 0.1;
    def.explosion.radius = 5;
    def.explosion.edge = 1;
    for (int hurts = 0; hurts < 2; hurts++) {
        def.explosion.hurts_shooter = hurts == 1;
        const flock *const f = launch_from(*state, &def, shooter, 8);
        fly(*state, 0.25);
        assert_near(damage_of(*state, shooter), hurts ? f->count : 0, 0);
    }
    assert_near(damage_of(*state, ally), 0, 0);
}

static void a_boomerang_comes_back_and_is_caught(void **state) {
    const bw_target_id thrower = add_ball(*state, SHIPS, 0.5, -2, 0);
    add_ball(*state, SHIPS, 0.5, 9, 0);
    bw_change caught = bw_change_default(BW_TRIGGER_NEAR);
    caught.within = 0.5f;
    caught.effects.end = true;
    bw_bullet_def def = plain_def();
    def.steering.homing = 8;
    def.steering.homing_groups = SHIPS;
    def.steering.homes_on_shooter = true;
    def.changes = &caught;
    def.change_count = 1;
    const flock *const f = launch_from(*state, &def, thrower, 4);
    if (f->attack.generation != 0) {
        assert_ok(bw_attack_release(*state, f->attack));
    }
    const event_log *const log = fly(*state, 1.5);
    assert_int_equal(log->hit_count, 0);
    assert_int_equal(log->death_count, f->count);
    assert_near(d3_distance(widen(log->deaths[0].position), d3(-2, 0, 0)), 1, 2e-3);
}

static void a_boomerang_that_becomes_a_missile_goes_for_its_own_target(void **state) {
    (void)state;
    for (int is_named = 0; is_named < 2; is_named++) {
        bw_world *const world = make_world(8);
        bw_shot shot = {.position = v3(1, 0, 0), .velocity = v3(10, 0, 0)};
        shot.shooter = add_ball(world, MARKS, 0.5, 0, 0);
        const bw_target_id foe = add_ball(world, SHIPS, 0.5, 12, 8);
        shot.target = is_named ? foe : (bw_target_id){0, 0};
        bw_bullet_def def = plain_def();
        def.steering.homing = 6;
        def.steering.homing_groups = is_named ? 0 : SHIPS;
        bw_change change = change_at(0.1);
        change.effects.become = add_type(world, &def);
        def.steering.homing = 0.1f;
        def.steering.homes_on_shooter = true;
        def.changes = &change;
        def.change_count = 1;
        assert_id(bw_bullet_shoot(world, add_type(world, &def), &shot));
        play(world, 2, 60);
        assert_near(damage_of(world, foe), 1, 0);
    }
}

/// Each of the throwers is made after so many others that they share a chain.
static void each_boomerang_finds_its_thrower_after_targets_have_come_and_gone(void **state) {
    (void)state;
    bw_world_def small = world_def(8);
    small.max_targets = 4;
    bw_world *const world = make_world_from(&small);
    bw_target_id throwers[3];
    for (int i = 0; i < 3; i++) {
        throwers[i] = add_ball(world, MARKS, 0.5, 0, 20 * i);
        for (int k = 0; k < 3; k++) {
            assert_ok(bw_target_remove(world, add_ball(world, MARKS, 0.5, 0, 0)));
        }
    }
    bw_change caught = bw_change_default(BW_TRIGGER_NEAR);
    caught.within = 0.5f;
    caught.effects.end = true;
    bw_bullet_def def = plain_def();
    def.steering.homing = 8;
    def.steering.homes_on_shooter = true;
    def.changes = &caught;
    def.change_count = 1;
    bw_bullet_id thrown[3];
    for (int i = 0; i < 3; i++) {
        const bw_shot shot = {
            .position = v3(2, 20 * i, 0), .velocity = v3(4, 0, 0), .shooter = throwers[i]};
        thrown[i] = bw_bullet_shoot(world, add_type(world, &def), &shot);
    }
    assert_ok(bw_target_remove(world, throwers[1]));
    assert_int_equal(play(world, 1.5, 60)->death_count, 2);
    assert_vec3(get_bullet(world, thrown[1]).position, 8, 20, 0, 1e-3);
}

static void a_second_parry_by_the_same_player_leaves_a_missile_its_goal(void **state) {
    (void)state;
    bw_world *const world = make_world(8);
    const bw_target_id player = add_member(world, SHIPS, 1, -4);
    const bw_target_id boss = add_member(world, SHIPS, 2, 6);
    bw_bullet_def def = plain_def();
    def.steering.homing = 6;
    const bw_shot shot = {.velocity = v3(-8, 0, 0), .shooter = boss, .target = player, .team = 2};
    const bw_bullet_id missile = bw_bullet_shoot(world, add_type(world, &def), &shot);
    for (int i = 0; i < 2; i++) {
        assert_ok(bw_bullet_parry(world, missile, player, 1));
        step(world, 1.0 / 60);
    }
    play(world, 2, 60);
    assert_near(damage_of(world, boss), 1, 0);
}

static void a_missile_turns_the_same_way_from_a_hair_to_either_side_of_dead_astern(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side++) {
        bw_world *const world = make_world(8);
        bw_bullet_def def = plain_def();
        def.steering.homing = 2;
        const bw_shot shot = {.velocity = v3(1, 0, 0),
                              .target = add_ball(world, MARKS, 0.1, -4, 1e-3 * side)};
        const bw_bullet_id missile = bw_bullet_shoot(world, add_type(world, &def), &shot);
        play(world, 0.5, 60);
        assert_vec3(get_bullet(world, missile).velocity, cos(1), sin(1), 0, 1e-3);
    }
}

static void a_missile_that_leads_flies_straight_to_the_meeting(void **state) {
    const bw_target_id ship = add_ball(*state, SHIPS, 0.1, 8, -6);
    bw_bullet_def def = plain_def();
    def.steering.homing = 8;
    def.steering.homing_groups = SHIPS;
    def.steering.lead = 1;
    const flock *const f = launch_free(*state, add_type(*state, &def), 4);
    for (int i = 1; i * flock_step() < 1.501; i++) {
        assert_ok(bw_target_move(*state, ship, at(v3(8, -6 + 3 * i * flock_step(), 0))));
        step(*state, flock_step());
    }
    assert_flock(f, 6, 0, 4, 0, 1e-2);
}

static void bullets_pass_through_an_invulnerable_target(void **state) {
    const bw_target_id ship = add_member(*state, SHIPS | WALLS, 0, 2);
    assert_ok(bw_target_set_invulnerable(*state, ship, 1.25));
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 4);
    assert_int_equal(fly(*state, 1)->hit_count, 0);
    assert_flock(f, 4, 0, 4, 0, 1e-3);
    assert_near(get_target(*state, ship).invulnerable, 0.25, 1e-6);
}

static void a_bullet_that_overlaps_as_invulnerability_ends_hits_then(void **state) {
    const bw_target_id ship = add_member(*state, SHIPS, 0, 0.5);
    const bw_bullet_type_id type = add_changing(*state, NULL, 0);
    static const double cases[][2] = {{0.6, 1}, {0.6, 0}, {0.5, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(bw_target_set_invulnerable(*state, ship, cases[i][0]));
        const flock *const f = launch(*state, type, cases[i][1]);
        const event_log *const log = fly(*state, 1);
        assert_int_equal(log->hit_count, f->count);
        assert_near(log->hits[0].time, cases[i][0], 1e-5);
    }
}

static void invulnerability_lasts_for_ever_or_until_it_is_ended(void **state) {
    const bw_target_id ship = add_member(*state, SHIPS, 0, 0);
    assert_ok(bw_target_set_invulnerable(*state, ship, BW_FOREVER));
    assert_int_equal(bw_target_set_invulnerable(*state, ship, -1), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_target_set_invulnerable(*state, ship, NAN), BW_ERROR_ARGUMENT);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 0);
    assert_int_equal(fly(*state, 0.5)->hit_count, 0);
    assert_true(get_target(*state, ship).invulnerable == (float)BW_FOREVER);
    assert_ok(bw_target_set_invulnerable(*state, ship, 0));
    assert_int_equal(fly(*state, 0.25)->hit_count, f->count);
}

static void aiming_homing_and_graze_go_on_meanwhile(void **state) {
    bw_target_def player = ball_def(SHIPS, 0.4, 0, 4);
    player.graze_radius = 1;
    player.graze_on_entry = true;
    assert_ok(bw_target_set_invulnerable(*state, add_target_from(*state, &player), BW_FOREVER));
    bw_change change = change_at(0);
    change.effects.aim = SHIPS;
    bw_bullet_def def = plain_def();
    def.steering.homing = 20;
    def.steering.homing_groups = SHIPS;
    const bw_bullet_id missile = shoot(*state, add_type(*state, &def), v3(-4, 4, 0), v3(0, 2, 0));
    const flock *const f = launch(*state, add_changing(*state, &change, 1), 6);
    const event_log *const log = fly(*state, 1);
    assert_int_equal(log->hit_count, 0);
    assert_int_equal(log->graze_count, f->count);
    assert_flock(f, 0, 6, 0, 6, 1e-3);
    assert_vec3(get_bullet(*state, missile).velocity, 2, 0, 0, 0.1);
}

static void a_blast_passes_through_an_invulnerable_wall(void **state) {
    const bw_target_id wall = add_member(*state, SHIPS | WALLS, 0, 2);
    const bw_target_id behind = add_ball(*state, SHIPS, 0.1, 4, 0);
    assert_ok(bw_target_set_invulnerable(*state, wall, 1));
    bw_bullet_def def = plain_def();
    def.lifetime = 0.1;
    def.explosion.radius = 5;
    def.explosion.edge = 1;
    const flock *const f = launch(*state, add_type(*state, &def), 0);
    fly(*state, 0.25);
    assert_near(damage_of(*state, wall), 0, 0);
    assert_near(damage_of(*state, behind), f->count, 0);
}

static void a_target_recovers_after_each_hit(void **state) {
    bw_target_def player = ball_def(SHIPS, 0.9, 2, 0);
    player.recovery = 0.3f;
    add_target_from(*state, &player);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 2.5);
    const event_log *const log = fly(*state, 1.5);
    assert_int_equal(log->hit_count, f->count > 1 ? 3 : 1);
    for (uint32_t i = 0; i < log->hit_count; i++) {
        assert_near(log->hits[i].time, 0.4 + 0.3 * i, 1e-4);
    }
}

static void a_new_recovery_holds_from_the_next_hit(void **state) {
    (void)state;
    bw_world *const world = make_world(4);
    const bw_target_id player = add_ball(world, SHIPS, 0.9, 2, 0);
    assert_ok(bw_target_set_recovery(world, player, 2));
    assert_near(get_target(world, player).invulnerable, 0, 0);
    shoot(world, add_changing(world, NULL, 0), v3(0, 0, 0), v3(4, 0, 0));
    fly(world, 1);
    assert_near(get_target(world, player).invulnerable, 1.25, 1e-4);
}

static void a_hit_that_costs_nothing_starts_no_recovery(void **state) {
    bw_target_def wall = ball_def(WALLS, 0.9, 2, 0);
    wall.recovery = 9;
    const bw_target_id id = add_target_from(*state, &wall);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 4);
    assert_int_equal(fly(*state, 0.5)->hit_count, f->count);
    assert_near(get_target(*state, id).invulnerable, 0, 0);
}

static void a_graze_on_entry_counts_even_before_a_hit(void **state) {
    bw_target_def player = ball_def(SHIPS, 0.2, 3, 0);
    player.graze_radius = 0.9f;
    player.graze_on_entry = true;
    add_target_from(*state, &player);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 5);
    const event_log *const log = fly(*state, 1);
    assert_int_equal(log->graze_count, f->count);
    assert_int_equal(log->hit_count, f->count);
    assert_near(log->grazes[0].time, 0.4, 1e-4);
    assert_vec3(log->grazes[0].position, 2, 0, 0, 1e-3);
}

static void a_graze_repeats_while_the_bullet_is_in_the_ring_and_until_it_hits(void **state) {
    bw_target_def player = ball_def(SHIPS, 0.1, 2, 0.6);
    player.graze_radius = 0.9f;
    player.graze_every = 0.07f;
    const bw_target_id id = add_target_from(*state, &player);
    bw_bullet_def def = plain_def();
    def.pierce.count = 1;
    const bw_bullet_type_id type = add_type(*state, &def);
    const flock *f = launch(*state, type, 5);
    const event_log *const log = fly(*state, 1);
    assert_int_equal(log->graze_count, 5 * f->count);
    for (uint32_t i = 0; i < 5 && f->count == 1; i++) {
        assert_near(log->grazes[i].time, 0.24 + 0.07 * i, 1e-4);
    }
    assert_ok(bw_target_teleport(*state, id, at(v3(2, 0, 0))));
    f = launch(*state, type, 5);
    assert_int_equal(fly(*state, 1)->graze_count, 3 * f->count);
}

static void a_bullet_at_rest_in_the_ring_grazes_on_the_beat(void **state) {
    bw_target_def player = ball_def(SHIPS, 0.1, 0.5, 0);
    player.graze_radius = 1;
    player.graze_every = 0.3f;
    add_target_from(*state, &player);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 0);
    assert_int_equal(fly(*state, 1)->graze_count, 4 * f->count);
}

static void bad_numbers_of_a_target_are_refused(void **state) {
    bw_target_def def = ball_def(SHIPS, 1, 0, 0);
    def.graze_every = 1e-4f;
    assert_null_id(bw_target_create(*state, &def));
    assert_refused(*state, BW_ERROR_ARGUMENT, "graze_every");
    def.graze_every = 0;
    def.recovery = -1;
    assert_null_id(bw_target_create(*state, &def));
    assert_refused(*state, BW_ERROR_ARGUMENT, "recovery");
}

static bw_bullet_type_id add_falling(bw_world *world, bw_falloff falloff) {
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.falloff = falloff;
    bw_bullet_def def = plain_def();
    def.damage = 8;
    def.pierce.count = BW_UNLIMITED;
    def.traits = &traits;
    return add_type(world, &def);
}

static void damage_falls_evenly_with_age_or_distance(void **state) {
    const bw_target_id ships[] = {add_member(*state, SHIPS, 0, 2), add_member(*state, SHIPS, 0, 5),
                                  add_member(*state, SHIPS, 0, 9)};
    const bw_falloff falloffs[] = {{BW_MEASURE_AGE, 0.3f, 0.7f, 0.25f},
                                   {BW_MEASURE_DISTANCE, 3, 7, 0.25f}};
    static const double damages[] = {8, 5, 2};
    for (int i = 0; i < 2; i++) {
        const bw_shot shot = {.position = {-1, 0, 0}, .velocity = {10, 0, 0}};
        const flock *const f = launch_shot(*state, add_falling(*state, falloffs[i]), &shot);
        fly(*state, 1.25);
        for (int k = 0; k < 3; k++) {
            assert_near(damage_of(*state, ships[k]) / f->count, (i + 1) * damages[k], 1e-3);
        }
    }
}

static void distance_counts_from_where_a_bullet_became_its_type(void **state) {
    add_member(*state, SHIPS, 0, 9);
    bw_change changes[] = {change_at(0.3), change_at(0.3)};
    changes[0].effects.become = add_falling(*state, (bw_falloff){BW_MEASURE_DISTANCE, 0, 10, 0});
    changes[1].effects.speed = 10;
    for (uint32_t count = 1; count <= 2; count++) {
        launch(*state, add_changing(*state, changes, count), 10);
        assert_near(fly(*state, 1.25)->hits[0].damage, 4, 1e-3);
    }
}

static void distance_counts_from_where_an_attack_was_fired_however_it_moves(void **state) {
    add_member(*state, SHIPS, 0, 6);
    const bw_bullet_type_id type = add_falling(*state, (bw_falloff){BW_MEASURE_DISTANCE, 0, 10, 0});
    const flock *const f = launch(*state, type, 4);
    if (f->attack.generation != 0) {
        assert_ok(bw_attack_move(*state, f->attack, at(v3(2, 0, 0))));
    }
    fly(*state, 0.25);
    assert_ok(bw_world_shift_origin(*state, v3(0, 30, 0)));
    assert_near(fly(*state, 1.25)->hits[0].damage, 4, 1e-3);
}

static void ending_no_invulnerability_shields_nothing_from_a_late_shot(void **state) {
    const bw_target_id player = add_ball(*state, SHIPS, 0.4, 2, 0);
    fly(*state, 1);
    assert_ok(bw_target_set_invulnerable(*state, player, 0));
    const bw_shot shot = {.velocity = v3(10, 0, 0), .age = 0.5f};
    assert_id(bw_bullet_shoot(*state, add_changing(*state, NULL, 0), &shot));
    const bw_events events = step(*state, flock_step());
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, -0.35, 1e-5);
}

static void a_curved_beam_changes_sides_with_its_head(void **state) {
    const bw_target_id boss = add_member(*state, SHIPS, 2, 0);
    const bw_target_id player = add_member(*state, SHIPS, 1, 6);
    bw_bullet_def def = plain_def();
    def.hurts = 0;
    const bw_shot shot = {.velocity = v3(4, 0, 0), .shooter = boss, .team = 2};
    const bw_bullet_id head = bw_bullet_shoot(*state, add_type(*state, &def), &shot);
    bw_beam_def laser = bw_beam_def_default();
    laser.duration = 9;
    laser.tail = 0.25;
    assert_id(bw_beam_follow(*state, &laser, head));
    fly(*state, 1);
    assert_ok(bw_bullet_parry(*state, head, player, 1));
    fly(*state, 1);
    assert_ok(bw_bullet_set_velocity(*state, head, v3(-4, 0, 0)));
    fly(*state, 3);
    assert_near(damage_of(*state, player), 0, 0);
    assert_near(damage_of(*state, boss), 2 * (0.9 + 0.1) / 4 + 0.25, 1e-3);
}

static void the_blast_of_a_ricochet_spares_its_shooter(void **state) {
    const bw_target_id ship = add_member(*state, SHIPS, 0, 0);
    add_target_in(*state, WALLS, bw_shape_box(1, 8, 4), v3(5, 0, 0));
    bw_bullet_def def = plain_def();
    def.bounce.count = 1;
    def.bounce.hurts_shooter = true;
    def.explosion.radius = 4;
    def.lifetime = 0.7;
    launch_from(*state, &def, ship, 10);
    assert_true(fly(*state, 1)->explosion_count > 0);
    assert_near(damage_of(*state, ship), 0, 0);
}

/// At 5 against 3 across, it closes 10 at 4 a second.
static void a_missile_leads_by_its_speed_in_the_worlds_time(void **state) {
    bw_field_def haste = bw_field_def_default();
    haste.time_scale = 2;
    assert_id(bw_field_create(*state, &haste));
    const bw_target_id ship = add_ball(*state, SHIPS, 0.2, 10, 0);
    bw_bullet_def def = plain_def();
    def.steering.homing = 20;
    def.steering.lead = 1;
    const bw_shot shot = {.velocity = v3(2, 1.5, 0), .target = ship};
    const bw_bullet_id missile = bw_bullet_shoot(*state, add_type(*state, &def), &shot);
    for (int frame = 1; frame * flock_step() < 2 + 1e-6; frame++) {
        assert_ok(bw_target_move(*state, ship, at(v3(10, 3 * frame * flock_step(), 0))));
        step(*state, flock_step());
    }
    assert_vec3(get_bullet(*state, missile).position, 8, 6, 0, 1e-2);
}

static void the_child_of_a_hit_does_not_enter_the_ring_that_it_is_born_in(void **state) {
    bw_target_def player = ball_def(SHIPS, 0.3, 5, 0);
    player.graze_radius = 1;
    player.graze_on_entry = true;
    add_target_from(*state, &player);
    const bw_layer ahead = bw_layer_ring(1, 0, 10);
    const bw_child split = bw_child_default(
        add_pattern(*state, add_changing(*state, NULL, 0), &ahead, 1), BW_TRIGGER_HIT);
    bw_bullet_def shell = plain_def();
    shell.children = &split;
    shell.child_count = 1;
    const flock *const f = launch(*state, add_type(*state, &shell), 10);
    const event_log *const log = fly(*state, 1);
    assert_int_equal(log->hit_count, f->count);
    assert_int_equal(log->graze_count, f->count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FLOCK_TEST(a_parried_bullet_spares_its_new_side_and_hits_its_old),
        FLOCK_TEST(a_parry_forgets_what_the_bullet_has_hit),
        FLOCK_TEST(a_parried_bullet_homes_on_its_old_shooter_whenever_it_comes_to_home),
        FLOCK_TEST(a_shield_parries_what_bounces_off_it),
        FLOCK_TEST(the_impact_hook_parries_with_a_velocity_or_by_reflection),
        FLOCK_TEST(two_targets_that_parry_a_bullet_to_and_fro_do_not_hold_up_the_step),
        FLOCK_TEST(a_ricochet_can_hurt_its_shooter_but_not_its_team),
        FLOCK_TEST(a_blast_can_hurt_its_shooter_but_not_its_team),
        FLOCK_TEST(a_boomerang_comes_back_and_is_caught),
        WORLD_TEST(a_boomerang_that_becomes_a_missile_goes_for_its_own_target),
        WORLD_TEST(each_boomerang_finds_its_thrower_after_targets_have_come_and_gone),
        WORLD_TEST(a_second_parry_by_the_same_player_leaves_a_missile_its_goal),
        WORLD_TEST(a_missile_turns_the_same_way_from_a_hair_to_either_side_of_dead_astern),
        FLOCK_TEST(a_missile_that_leads_flies_straight_to_the_meeting),
        FLOCK_TEST(bullets_pass_through_an_invulnerable_target),
        FLOCK_TEST(a_bullet_that_overlaps_as_invulnerability_ends_hits_then),
        FLOCK_TEST(invulnerability_lasts_for_ever_or_until_it_is_ended),
        FLOCK_TEST(aiming_homing_and_graze_go_on_meanwhile),
        FLOCK_TEST(a_blast_passes_through_an_invulnerable_wall),
        FLOCK_TEST(a_target_recovers_after_each_hit),
        WORLD_TEST(a_new_recovery_holds_from_the_next_hit),
        FLOCK_TEST(a_hit_that_costs_nothing_starts_no_recovery),
        FLOCK_TEST(a_graze_on_entry_counts_even_before_a_hit),
        FLOCK_TEST(a_graze_repeats_while_the_bullet_is_in_the_ring_and_until_it_hits),
        FLOCK_TEST(a_bullet_at_rest_in_the_ring_grazes_on_the_beat),
        FLOCK_TEST(bad_numbers_of_a_target_are_refused),
        FLOCK_TEST(damage_falls_evenly_with_age_or_distance),
        FLOCK_TEST(distance_counts_from_where_a_bullet_became_its_type),
        FLOCK_TEST(distance_counts_from_where_an_attack_was_fired_however_it_moves),
        FLOCK_TEST(ending_no_invulnerability_shields_nothing_from_a_late_shot),
        FLOCK_TEST(a_curved_beam_changes_sides_with_its_head),
        FLOCK_TEST(the_blast_of_a_ricochet_spares_its_shooter),
        FLOCK_TEST(a_missile_leads_by_its_speed_in_the_worlds_time),
        FLOCK_TEST(the_child_of_a_hit_does_not_enter_the_ring_that_it_is_born_in),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}

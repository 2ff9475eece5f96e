// Where fields, time, changes and combat meet, against the CPU.
#include "arena.h"

static bw_bullet_def plain(void) {
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = SHIPS;
    def.stopped_by = WALLS;
    return def;
}

static bw_bullet_type_id add_changing(const side *playing, const bw_change *change) {
    bw_bullet_def def = plain();
    def.changes = change;
    def.change_count = change != NULL;
    return add_type(playing->world, &def);
}

/// Sets the pace of time everywhere.
static void set_pace(side *playing, float pace) {
    bw_field_def field = bw_field_def_default();
    field.time_scale = pace;
    assert_id(bw_field_create(playing->world, &field));
    playing->age_tolerance = 1e-4;
}

static void compare(void (*scene)(side *playing), size_t least_hits, size_t least_others) {
    trial tried = trial_of(scene, 64);
    tried.tolerance = 2e-3;
    tried.least_hits = least_hits;
    tried.least_others = least_others;
    run_trial(&tried);
}

static void play_coming_wall(side *playing, float pace) {
    set_pace(playing, pace);
    bw_world *const world = playing->world;
    const bw_target_id wall = add_target_in(world, WALLS, bw_shape_box(1, 9, 9), v3(0.8, 0, 0));
    bw_bullet_def def = plain();
    def.bounce.count = 5;
    side_shoot_at(playing, add_type(world, &def), 1, v3(0, 0, 0), v3(1, 0.5, 0));
    for (int frame = 1; frame <= 24; frame++) {
        assert_ok(bw_target_move(world, wall, at(v3(0.8 - 1.1 * frame * DT, 0, 0))));
        side_play(playing, 1);
    }
}

static void play_slow_wall(side *playing) {
    play_coming_wall(playing, 0.25f);
}

static void in_slow_time_a_bullet_outruns_the_wall_that_it_bounces_off(void **state) {
    (void)state;
    compare(play_slow_wall, 1, 0);
}

static void play_frozen_wall(side *playing) {
    play_coming_wall(playing, 0);
}

static void in_stopped_time_a_wall_pushes_a_bullet_along(void **state) {
    (void)state;
    compare(play_frozen_wall, 0, 0);
}

static void play_frozen_birth(side *playing) {
    set_pace(playing, 0);
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0;
    change.effects.become = add_changing(playing, NULL);
    side_shoot_at(playing, add_changing(playing, &change), 1, v3(0, 0, 0), v3(1, 0, 0));
    side_play(playing, 4);
}

/// A knife is turned as its tip goes in, a ball grows thin, and two drills change how they count
/// parts.
static void play_changes_inside(side *playing) {
    bw_world *const world = playing->world;
    add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    bw_bullet_def def = plain();
    def.pierce.count = BW_UNLIMITED;
    def.hitbox_length = 1;
    bw_change change = bw_change_default(BW_TRIGGER_HIT);
    const bw_bullet_type_id knife = add_type(world, &def);
    def.changes = &change;
    def.change_count = 1;
    change.effects.turn = 0.2f;
    side_shoot_at(playing, add_type(world, &def), 1, v3(-2, 0.7, 0), v3(4, 0, 0));
    change.effects.turn = 0;
    change.effects.become = knife;
    def.hitbox_length = 0;
    def.radius = 0.6f;
    side_shoot_at(playing, add_type(world, &def), 2, v3(-2, 0.9, 0), v3(4, 0, 0));

    bw_target_def hull = bw_target_def_default();
    hull.transform.position.y = 9;
    const bw_target_id ship = add_target_from(world, &hull);
    add_part(world, ship, bw_shape_sphere(1), v3(-1, 0, 0));
    add_part(world, ship, bw_shape_sphere(0.5f), v3(1, 0, 0));
    def.radius = 0.1f;
    change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0.21;
    for (uint32_t by_part = 0; by_part < 2; by_part++) {
        def.change_count = 0;
        def.pierce.by_part = by_part;
        change.effects.become = add_type(world, &def);
        def.change_count = 1;
        def.pierce.by_part = !by_part;
        side_shoot_at(playing, add_type(world, &def), 3 + by_part, v3(-3, 9, 0), v3(10, 0, 0));
    }
    playing->age_tolerance = 1e-4;
    side_play(playing, 40);
}

static void a_change_inside_a_target_gives_no_second_hit(void **state) {
    (void)state;
    compare(play_changes_inside, 5, 0);
}

static void a_change_at_birth_does_not_wait_for_stopped_time(void **state) {
    (void)state;
    compare(play_frozen_birth, 0, 0);
}

/// A thin bar about the origin, which turns half a turn a second and moves along Y, passes bullets.
static void play_bar(side *playing, bw_field_def bar, double spin, double speed) {
    const bw_bullet_type_id type = add_changing(playing, NULL);
    bar.shape = bw_shape_box(40, 0.1f, 2);
    bar.types = &type;
    bar.type_count = 1;
    const bw_field_id field = bw_field_create(playing->world, &bar);
    for (uint64_t name = 1; name <= 3; name++) {
        side_shoot_at(playing, type, name, v3(1.3 * (double)name - 0.7, 0.4, 0), v3(0.5, -0.3, 0));
    }
    for (int frame = 1; frame <= 20; frame++) {
        assert_ok(bw_field_move(playing->world, field,
                                turned(v3(0, speed * frame * DT, 0), spin * frame * DT)));
        side_play(playing, 1);
    }
}

static void play_spinning_gate(side *playing) {
    bw_bullet_def spark = plain();
    spark.lifetime = 0.01;
    bw_effects flash = bw_effects_default();
    flash.fire = add_pattern(playing->world, add_type(playing->world, &spark), NULL, 0);
    bw_field_def gate = bw_field_def_default();
    gate.change = &flash;
    play_bar(playing, gate, PI, 0);
}

static void a_spinning_gate_changes_each_bullet_that_it_passes(void **state) {
    (void)state;
    compare(play_spinning_gate, 0, 3);
}

static void play_frost(side *playing, double spin, double speed) {
    bw_field_def frost = bw_field_def_default();
    frost.time_scale = 0;
    playing->age_tolerance = 1.1e-3; // Either may stay frozen for up to 1/960 s too long.
    play_bar(playing, frost, spin, speed);
}

static void play_spinning_frost(side *playing) {
    play_frost(playing, PI, 0);
}

static void play_moving_frost(side *playing) {
    play_frost(playing, 0, 2.3);
}

static void a_field_stops_time_for_as_long_as_it_takes_to_pass(void **state) {
    (void)state;
    compare(play_moving_frost, 0, 0);
    compare(play_spinning_frost, 0, 0);
}

static void play_stopped_leaves(side *playing) {
    bw_change launch = bw_change_default(BW_TRIGGER_TIME);
    launch.at = 0.2;
    launch.effects.speed = 3;
    const bw_bullet_type_id type = add_changing(playing, &launch);
    for (int way = -1; way <= 1; way += 2) {
        const bw_key keys[] = {{.time = 0, .value = 0}, {.time = 0.1, .value = way}};
        bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 0), bw_layer_ring(3, 1, 0)};
        layers[0].amount = (bw_amount){.keys = keys, .key_count = 2};
        const bw_fire_def from = bw_fire_def_default();
        side_fire(playing, add_pattern(playing->world, type, layers, 2), &from);
    }
    side_play(playing, 16);
}

static void a_leaf_that_stops_on_a_circle_sets_off_along_its_last_tangent(void **state) {
    (void)state;
    compare(play_stopped_leaves, 0, 0);
}

static void play_hasty_missile(side *playing) {
    set_pace(playing, 2);
    const bw_target_id ship =
        add_target_in(playing->world, SHIPS, bw_shape_sphere(0.2f), v3(10, 0, 0));
    bw_bullet_def def = plain();
    def.steering.homing = 20;
    def.steering.lead = 1;
    const bw_shot shot = {.velocity = v3(2, 1.5, 0), .target = ship};
    side_shoot(playing, add_type(playing->world, &def), &shot);
    for (int frame = 1; frame <= 30; frame++) {
        assert_ok(bw_target_move(playing->world, ship, at(v3(10, 3 * frame * DT, 0))));
        side_play(playing, 1);
    }
}

/// At 5 against 3 across, it meets its target by flying straight on.
static void a_missile_leads_by_its_speed_in_the_worlds_time(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 2));
    play_hasty_missile(gpu);
    bw_gpu_bullet missile;
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, &missile, 1), 1);
    assert_vec3(missile.state.position, 2, 1.5, 0, 1e-3);
}

static void play_stretching_ship(side *playing) {
    bw_world *const world = playing->world;
    const bw_target_id ship = add_target_in(world, SHIPS, bw_shape_sphere(0.5f), v3(10, 0, 0));
    const bw_part_id arm = add_part(world, ship, bw_shape_sphere(0.5f), v3(0, 1, 0));
    bw_bullet_def def = plain();
    def.steering.homing = 5;
    def.steering.homing_groups = SHIPS;
    side_shoot_at(playing, add_type(world, &def), 1, v3(0, 0, 0), v3(15, 0, 0));
    for (int frame = 1; frame <= 20; frame++) {
        assert_ok(bw_part_move(world, arm, at(v3(0, 1 + 12 * frame * DT, 0))));
        side_play(playing, 1);
    }
}

static void a_missile_follows_the_centre_of_a_compound_whose_part_moves(void **state) {
    (void)state;
    compare(play_stretching_ship, 0, 0);
}

static void play_split_in_ring(side *playing) {
    playing->age_tolerance = 1e-4;
    bw_world *const world = playing->world;
    bw_target_def player = bw_target_def_default();
    player.shape = bw_shape_sphere(0.3f);
    player.groups = SHIPS;
    player.transform = at(v3(2, 0, 0));
    player.graze_radius = 1;
    player.graze_on_entry = true;
    add_target_from(world, &player);
    const bw_layer ahead = bw_layer_ring(1, 0, 10);
    const bw_child split = bw_child_default(
        add_pattern(world, add_changing(playing, NULL), &ahead, 1), BW_TRIGGER_HIT);
    bw_bullet_def shell = plain();
    shell.children = &split;
    shell.child_count = 1;
    side_shoot_at(playing, add_type(world, &shell), 1, v3(0.03, 0, 0), v3(10, 0, 0));
    side_play(playing, 24);
}

static void the_child_of_a_hit_does_not_enter_the_ring_that_it_is_born_in(void **state) {
    (void)state;
    compare(play_split_in_ring, 1, 2);
}

static void play_ended_fuse(side *playing) {
    add_target_in(playing->world, SHIPS, bw_shape_sphere(0.3f), v3(0, 1, 0));
    bw_bullet_def def = plain();
    def.explosion.radius = 2;
    side_shoot_at(playing, add_type(playing->world, &def), 1, v3(0, 0, 0), v3(1, 0, 0));
    side_play(playing, 4);
    const bw_filter all = bw_filter_default();
    bw_effects effects = bw_effects_default();
    effects.end = true;
    (void)bw_bullets_change(playing->world, &all, &effects);
    side_play(playing, 4);
}

static void a_call_that_ends_a_bullet_sets_off_its_fuse(void **state) {
    (void)state;
    compare(play_ended_fuse, 1, 1);
}

static void play_stopping_gate(side *playing) {
    const bw_bullet_type_id type = add_changing(playing, NULL);
    bw_effects effects = bw_effects_default();
    effects.turn = 3;
    bw_field_def frost = bw_field_def_default();
    frost.shape = bw_shape_sphere(2);
    frost.time_scale = 0;
    frost.change = &effects;
    const bw_field_id field = bw_field_create(playing->world, &frost);
    for (uint64_t name = 1; name <= 12; name++) {
        const double angle = 0.5 * (double)name;
        side_shoot_at(playing, type, name, v3(3 * cos(angle), 3 * sin(angle), 0),
                      v3(-7 * cos(angle), -7 * sin(angle), 0));
    }
    side_play(playing, 12);
    assert_ok(bw_field_remove(playing->world, field));
    playing->age_tolerance = 1e-5;
    side_play(playing, 4);
}

static void a_gate_that_stops_time_changes_every_bullet_that_it_stops(void **state) {
    (void)state;
    compare(play_stopping_gate, 0, 0);
}

/// A bullet catches a bubble of slow time up, and rides on its edge.
static void play_chase(side *playing) {
    const bw_bullet_type_id type = add_changing(playing, NULL);
    bw_bullet_def spark = plain();
    spark.lifetime = 0.01;
    bw_effects flash = bw_effects_default();
    flash.fire = add_pattern(playing->world, add_type(playing->world, &spark), NULL, 0);
    bw_field_def bubble = bw_field_def_default();
    bubble.shape = bw_shape_sphere(2);
    bubble.time_scale = 0.25f;
    bubble.change = &flash;
    bubble.types = &type;
    bubble.type_count = 1;
    const bw_field_id field = bw_field_create(playing->world, &bubble);
    side_shoot_at(playing, type, 1, v3(-2.05, 0, 0), v3(0.6, 0, 0));
    playing->age_tolerance = 1.1e-3;
    for (int frame = 1; frame <= 30; frame++) {
        assert_ok(bw_field_move(playing->world, field, at(v3(0.3 * frame * DT, 0, 0))));
        side_play(playing, 1);
    }
}

static void a_bullet_that_rides_on_the_edge_of_slow_time_enters_once(void **state) {
    (void)state;
    compare(play_chase, 0, 1);
}

static void play_turning_back(side *playing) {
    add_target_in(playing->world, SHIPS, bw_shape_sphere(0.1f), v3(0.3, 0, 0));
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0.013;
    change.effects.turn = (float)PI;
    bw_bullet_def def = plain();
    def.pierce.count = 9;
    def.changes = &change;
    def.change_count = 1;
    side_shoot_at(playing, add_type(playing->world, &def), 1, v3(0, 0, 0), v3(42, 0, 0));
    side_play(playing, 3);
}

static void a_bullet_that_is_turned_back_pierces_what_it_has_just_left_again(void **state) {
    (void)state;
    compare(play_turning_back, 2, 0);
}

/// Darts stick in a ball, which carries them through a zone of another pace. There they become
/// mines, whose fuses go off before or after they leave.
static void play_carried_fuse(side *playing, float pace) {
    bw_world *const world = playing->world;
    const bw_target_id ball = add_target_in(world, WALLS, bw_shape_sphere(1), v3(0, 0, 0));
    bw_field_def zone = bw_field_def_default();
    zone.shape = bw_shape_box(1.5f, 20, 20);
    zone.transform = at(v3(2.5, 0, 0));
    zone.time_scale = pace;
    assert_id(bw_field_create(world, &zone));
    for (uint64_t name = 1; name <= 6; name++) {
        bw_bullet_def mine = plain();
        mine.lifetime = 0.0617 * (double)name;
        bw_change arming = bw_change_default(BW_TRIGGER_TIME);
        arming.at = 0.2 + 0.0713 * (double)name;
        arming.effects.become = add_type(world, &mine);
        bw_bullet_def dart = plain();
        dart.sticks = true;
        dart.changes = &arming;
        dart.change_count = name < 6;
        const double angle = (double)name;
        side_shoot_at(playing, add_type(world, &dart), name, v3(2 * cos(angle), 2 * sin(angle), 0),
                      v3(-40 * cos(angle), -40 * sin(angle), 0));
    }
    playing->age_tolerance = 1e-4;
    side_play(playing, 3);
    for (int frame = 1; frame <= 80; frame++) {
        assert_ok(bw_target_move(world, ball, at(v3(5.3 * frame * DT, 0, 0))));
        side_play(playing, 1);
    }
}

static void play_slow_fuse(side *playing) {
    play_carried_fuse(playing, 0.25f);
}

static void play_stopped_fuse(side *playing) {
    play_carried_fuse(playing, 0);
}

static void play_fast_fuse(side *playing) {
    play_carried_fuse(playing, 30);
}

static void the_fuse_of_a_stuck_bullet_burns_by_the_time_that_it_is_carried_through(void **state) {
    (void)state;
    compare(play_slow_fuse, 6, 0);
    compare(play_stopped_fuse, 6, 0);
    compare(play_fast_fuse, 6, 0);
}

int run_interplay_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(in_slow_time_a_bullet_outruns_the_wall_that_it_bounces_off),
        GPU_TEST(in_stopped_time_a_wall_pushes_a_bullet_along),
        GPU_TEST(a_change_inside_a_target_gives_no_second_hit),
        GPU_TEST(a_change_at_birth_does_not_wait_for_stopped_time),
        GPU_TEST(a_spinning_gate_changes_each_bullet_that_it_passes),
        GPU_TEST(a_field_stops_time_for_as_long_as_it_takes_to_pass),
        GPU_TEST(a_leaf_that_stops_on_a_circle_sets_off_along_its_last_tangent),
        GPU_TEST(a_missile_leads_by_its_speed_in_the_worlds_time),
        GPU_TEST(a_missile_follows_the_centre_of_a_compound_whose_part_moves),
        GPU_TEST(the_child_of_a_hit_does_not_enter_the_ring_that_it_is_born_in),
        GPU_TEST(a_call_that_ends_a_bullet_sets_off_its_fuse),
        GPU_TEST(a_gate_that_stops_time_changes_every_bullet_that_it_stops),
        GPU_TEST(a_bullet_that_rides_on_the_edge_of_slow_time_enters_once),
        GPU_TEST(a_bullet_that_is_turned_back_pierces_what_it_has_just_left_again),
        GPU_TEST(the_fuse_of_a_stuck_bullet_burns_by_the_time_that_it_is_carried_through),
    };
    return cmocka_run_group_tests_name("interplay", tests, NULL, NULL);
}

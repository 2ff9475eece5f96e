// Straight and curved beams.
#include "emitting.h"
#include "support.h"

enum { WALLS = 2 };

static bw_beam_id fire_beam(bw_world *world, const bw_beam_def *def, bw_transform transform) {
    bw_fire_def from = bw_fire_def_default();
    from.transform = transform;
    const bw_beam_id beam = bw_beam_fire(world, def, &from);
    assert_id(beam);
    return beam;
}

static bw_beam_def endless(void) {
    bw_beam_def def = bw_beam_def_default();
    def.duration = BW_FOREVER;
    def.radius = 0;
    def.hurts = BW_GROUP_DEFAULT;
    def.stopped_by = WALLS;
    return def;
}

static void a_beam_warns_then_burns_for_its_duration_at_any_frame_rate(void **state) {
    (void)state;
    const double rates[] = {1, 30, 144};
    for (size_t rate = 0; rate < COUNT_OF(rates); rate++) {
        bw_world *world = make_world(64);
        const bw_target_id player = add_target(world, bw_shape_sphere(1), v3(10, 0, 0));
        bw_beam_def def = bw_beam_def_default();
        def.warning = 1.21;
        def.duration = 0.33;
        def.damage = 100;
        const bw_beam_id beam = fire_beam(world, &def, at(v3(0, 0, 0)));
        assert_int_equal(play(world, 1, rates[rate])->hit_count, 0);
        assert_false(get_beam(world, beam).burning);
        assert_vec3(get_beam(world, beam).to, 100, 0, 0, 1e-4);

        const bw_hit_event hit = play(world, 1, rates[rate])->hits[0];
        assert_int_equal(hit.outcome, BW_OUTCOME_BEAM);
        assert_same_id(hit.beam, beam);
        assert_near(hit.time, 0.21, 1e-6);
        assert_vec3(hit.point, 9, 0, 0, 1e-4);
        assert_vec3(hit.normal, -1, 0, 0, 1e-4);
        assert_near(get_target(world, player).damage, 33, 1e-3);
        assert_false(bw_beam_is_alive(world, beam));
        assert_int_equal(bw_world_stats(world).beams, 0);
    }
}

static void a_wall_ends_a_beam_and_shields_what_is_behind(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_target_id first = add_target(world, bw_shape_sphere(1), v3(3, 0, 0));
    const bw_target_id second = add_target(world, bw_shape_box(1, 1, 1), v3(6, 0, 0));
    const bw_target_id hidden = add_target(world, bw_shape_sphere(1), v3(20, 0, 0));
    const bw_target_id wall =
        add_target_in(world, WALLS | BW_GROUP_DEFAULT, bw_shape_box(2, 9, 9), v3(11, 0, 0));
    const bw_beam_def def = endless();
    const bw_beam_id beam = fire_beam(world, &def, at(v3(0, 0, 0)));
    assert_vec3(get_beam(world, beam).to, 10, 0, 0, 1e-4);
    assert_vec3(get_beam(world, beam).normal, -1, 0, 0, 1e-6);
    assert_same_id(get_beam(world, beam).stopped_on, wall);
    assert_int_equal(step(world, 0).hit_count, 0);
    assert_int_equal(step(world, 0.5).hit_count, 3);
    assert_near(get_target(world, first).damage, 0.5, 1e-6);
    assert_near(get_target(world, second).damage, 0.5, 1e-6);
    assert_near(get_target(world, wall).damage, 0.5, 1e-6);
    assert_near(get_target(world, hidden).damage, 0, 0);

    assert_ok(bw_target_set_health(world, wall, 0.1f));
    assert_int_equal(step(world, 0.5).break_count, 1);
    step(world, 0.5);
    assert_true(get_target(world, hidden).damage >= 0.5);
    assert_null_id(get_beam(world, beam).stopped_on);
}

static void a_long_laser_that_turns_30_degrees_in_a_step_hits_a_small_player(void **state) {
    (void)state;
    rng random = {3};
    for (int run = 0; run < 200; run++) {
        bw_world *world = make_world(64);
        const double angle = random_between(&random, 0.01, PI / 6 - 0.01);
        const double reach = random_between(&random, 10, 990);
        const bw_vec3 place = v3(reach * cos(angle), reach * sin(angle), 0);
        const bw_target_id player = add_target(world, bw_shape_sphere(0.05f), place);
        add_target(world, bw_shape_sphere(0.05f), v3((double)place.x, (double)place.y, 0.06));
        bw_beam_def def = endless();
        def.length = 1000;
        def.turn = run % 2 == 0 ? 60 * PI / 6 : 0;
        const bw_beam_id beam = fire_beam(world, &def, at(v3(0, 0, 0)));
        if (run % 2 == 1) {
            assert_ok(bw_beam_move(world, beam, turned(v3(0, 0, 0), PI / 6)));
        }
        const bw_events events = step(world, 1.0 / 60);
        assert_int_equal(events.hit_count, 1);
        assert_same_id(events.hits[0].target, player);
        assert_near(events.hits[0].time, (angle - asin(0.05 / reach)) / (10 * PI), 1e-4);
        assert_true(events.hits[0].damage > 0);
        free_world(world);
    }
}

static void damage_is_for_the_time_of_contact_at_any_frame_rate(void **state) {
    (void)state;
    const double rates[] = {1, 30, 144};
    for (size_t rate = 0; rate < COUNT_OF(rates); rate++) {
        bw_world *world = make_world(64);
        const bw_target_id player = add_target(world, bw_shape_sphere(1), v3(0, 5, 0));
        bw_beam_def def = endless();
        def.turn = 6 * PI;
        fire_beam(world, &def, at(v3(0, 0, 0)));
        play(world, 1, rates[rate]);
        assert_near(get_target(world, player).damage, asin(0.2) / PI, 1e-3);
    }
}

static void a_fast_target_that_crosses_a_still_beam_is_hit(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_target_id jet = add_target(world, bw_shape_sphere(0.5f), v3(7, -10, 0));
    bw_beam_def def = endless();
    def.radius = 0.5f;
    fire_beam(world, &def, at(v3(0, 0, 0)));
    assert_ok(bw_target_move(world, jet, bw_transform_at(7, 30, 0)));
    const bw_events events = step(world, 0.1);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 9.0 / 400, 1e-4);
    assert_near(events.hits[0].damage, 2.0 / 400, 1e-4);
}

static void a_pillar_shields_a_player_from_a_sweep(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    add_target_in(world, WALLS, bw_shape_sphere(1), v3(5, 0, 0));
    add_target(world, bw_shape_sphere(1), v3(10, 0, 0));
    const bw_target_id exposed = add_target(world, bw_shape_sphere(0.2f), v3(10, 4, 0));
    bw_beam_def def = endless();
    def.turn = 1;
    fire_beam(world, &def, turned(v3(0, 0, 0), -0.5));
    const bw_events events = step(world, 1);
    assert_int_equal(events.hit_count, 1);
    assert_same_id(events.hits[0].target, exposed);
}

static void an_attached_beam_passes_its_shooter_and_team_and_hits_a_part(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    bw_target_def friend = bw_target_def_default();
    friend.shape = bw_shape_sphere(1);
    friend.transform = bw_transform_at(0, 5, 0);
    friend.team = 3;
    add_target_from(world, &friend);
    const bw_target_id ship = add_target(world, bw_shape_sphere(1), v3(4, 20, 0));
    const bw_part_id wing = add_part(world, ship, bw_shape_sphere(1), v3(-4, 0, 0));
    bw_fire_def from = bw_fire_def_default();
    from.shooter = add_target(world, bw_shape_sphere(2), v3(0, 0, 0));
    from.attach_to = from.shooter;
    from.transform = bw_transform_at(1, 0, 0);
    from.team = 3;
    from.user_data = 9;
    const bw_beam_def def = endless();
    const bw_beam_id beam = bw_beam_fire(world, &def, &from);
    assert_ok(bw_target_teleport(world, from.shooter, turned(v3(0, 0, 0), PI / 2)));
    const bw_events events = step(world, 0.25);
    assert_int_equal(events.hit_count, 1);
    assert_same_id(events.hits[0].part, wing);
    assert_int_equal(events.hits[0].user_data, 9);
    assert_near(get_part(world, wing).damage, 0.25, 1e-6);

    assert_ok(bw_beam_detach(world, beam));
    assert_ok(bw_world_shift_origin(world, v3(0, 1, 0)));
    bw_vec3 points[2];
    assert_int_equal(bw_beam_points(world, beam, points, 2), 2);
    assert_vec3(points[0], 0, 0, 0, 1e-5);
    assert_vec3(points[1], 0, 100, 0, 1e-3);
}

static bw_bullet_id shoot_harmless_head(bw_world *world, double lifetime) {
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = 0;
    def.lifetime = lifetime;
    def.acceleration = v3(0, -2, 0);
    return shoot(world, add_type(world, &def), v3(0, 0, 0), v3(4, 2, 0));
}

static void a_curved_beam_lies_along_the_path_of_its_head(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_target_id player = add_target(world, bw_shape_sphere(0.2f), v3(4, 1, 0));
    bw_beam_def def = endless();
    def.tail = 0.75;
    const bw_beam_id beam = bw_beam_follow(world, &def, shoot_harmless_head(world, 2.51));
    play(world, 2, 60);
    bw_vec3 points[BW_MAX_BEAM_POINTS];
    const size_t count = bw_beam_points(world, beam, points, BW_MAX_BEAM_POINTS);
    assert_in_range(count, 16, BW_MAX_BEAM_POINTS);
    assert_near(points[0].x, 5, 1e-3);
    assert_near(points[count - 1].x, 8, 1e-3);
    for (size_t k = 0; k < count; k++) {
        const double time = (double)points[k].x / 4;
        assert_near(points[k].y, 2 * time - time * time, 2e-3);
    }
    // From when the head enters until the tail leaves.
    assert_near(get_target(world, player).damage, 0.75 + 0.4 / 4, 0.01);

    play(world, 1, 60);
    assert_near(get_beam(world, beam).from.x, 9, 1e-2);
    assert_near(get_beam(world, beam).to.x, 4 * 2.51, 1e-2);
    play(world, 0.4, 60);
    assert_false(bw_beam_is_alive(world, beam));
}

static void a_fast_target_that_crosses_a_curved_beam_is_hit(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_target_id jet = add_target(world, bw_shape_sphere(0.05f), v3(3, 40, 0));
    const bw_beam_def def = endless();
    assert_id(bw_beam_follow(world, &def, shoot_harmless_head(world, 30)));
    assert_int_equal(play(world, 1, 60)->hit_count, 0);
    assert_ok(bw_target_move(world, jet, bw_transform_at(3, -40, 0)));
    assert_int_equal(step(world, 1.0 / 60).hit_count, 1);
}

static void a_killed_head_leaves_its_beam_to_run_out_and_its_slot_to_others(void **state) {
    (void)state;
    bw_world *world = make_world(1);
    const bw_bullet_type_id type = add_plain_type(world, 0);
    const bw_bullet_id head = shoot(world, type, v3(0, 0, 0), v3(2, 0, 0));
    const bw_beam_def def = endless();
    const bw_beam_id beam = bw_beam_follow(world, &def, head);
    play(world, 2, 30);
    assert_ok(bw_bullet_kill(world, head));
    shoot(world, type, v3(0, 50, 0), v3(0, 9, 0));
    assert_ok(bw_world_shift_origin(world, v3(0, 0, 7)));
    play(world, 0.5, 30);
    assert_vec3(get_beam(world, beam).from, 3, 0, -7, 1e-5);
    assert_vec3(get_beam(world, beam).to, 4, 0, -7, 1e-5);
    play(world, 0.5, 30);
    assert_false(bw_beam_is_alive(world, beam));
}

static void a_beam_turns_level_in_a_y_up_world_once_it_burns(void **state) {
    (void)state;
    bw_world_def settings = world_def(64);
    settings.forward = v3(0, 0, -1);
    settings.up = v3(0, 1, 0);
    bw_world *world = make_world_from(&settings);
    bw_beam_def def = endless();
    def.warning = 1;
    def.turn = PI / 2;
    const bw_beam_id beam = fire_beam(world, &def, at(v3(0, 2, 0)));
    step(world, 1);
    assert_vec3(get_beam(world, beam).to, 0, 2, -100, 1e-4);
    step(world, 1);
    assert_vec3(get_beam(world, beam).to, -100, 2, 0, 1e-4);
}

static void a_door_that_closes_on_a_still_beam_shields_from_that_moment(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_target_id door = add_target_in(world, WALLS, bw_shape_box(1, 4, 4), v3(5, 3, 0));
    const bw_target_id player = add_target(world, bw_shape_sphere(1), v3(10, 0, 0));
    const bw_beam_def def = endless();
    fire_beam(world, &def, at(v3(0, 0, 0)));
    assert_ok(bw_target_move(world, door, bw_transform_at(5, 0, 0)));
    step(world, 1);
    assert_near(get_target(world, player).damage, 1.0 / 3, 1e-3);
}

static void emitters_fire_beams_of_both_kinds(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_beam_def laser = endless();
    bw_emitter_def def = gun(world, 2, 10);
    def.beam = &laser;
    def.delay = 0.26;
    def.angle = PI / 2;
    start(world, &def);
    def.bullet = (bw_bullet_type_id){0};
    def.follow = true;
    const bw_emitter_id turret = start(world, &def);
    const event_log *log = play(world, 1, 30);
    const bw_beam_state curved = get_beam(world, log->volleys[0].beam);
    assert_same_id(curved.head, log->volleys[0].bullet);
    assert_vec3(curved.from, 0, 0, 0, 1e-5);
    assert_vec3(curved.to, 0, 1.48, 0, 1e-5);
    assert_near(curved.age, 0.74, 1e-6);

    assert_ok(bw_emitter_move(world, turret, turned(v3(0, 3, 0), PI / 2)));
    step(world, 0.1);
    assert_vec3(get_beam(world, log->volleys[1].beam).to, -100, 3, 0, 1e-3);
    assert_int_equal(bw_beams_list(world, NULL, 0), 2);
}

static void bad_beams_are_refused(void **state) {
    (void)state;
    bw_world_def settings = world_def(64);
    settings.max_beams = 1;
    bw_world *world = make_world_from(&settings);
    const bw_fire_def from = bw_fire_def_default();
    bw_beam_def def = endless();
    def.length = NAN;
    assert_null_id(bw_beam_fire(world, &def, &from));
    assert_refused(world, BW_ERROR_ARGUMENT, "length");
    def = endless();
    def.axis = v3(0, 0, 0);
    assert_null_id(bw_beam_fire(world, &def, &from));
    assert_refused(world, BW_ERROR_ARGUMENT, "axis");
    def = endless();
    assert_null_id(bw_beam_follow(world, &def, (bw_bullet_id){0}));
    assert_refused(world, BW_ERROR_STALE_ID, "head");
    assert_null_id(bw_beam_fire(world, NULL, &from));

    const bw_beam_id curved = bw_beam_follow(world, &def, shoot_harmless_head(world, 1));
    assert_int_equal(bw_beam_move(world, curved, from.transform), BW_ERROR_ARGUMENT);
    assert_null_id(bw_beam_fire(world, &def, &from));
    assert_refused(world, BW_ERROR_CAPACITY, "max_beams");
    assert_ok(bw_beam_stop(world, curved));
    assert_id(bw_beam_fire(world, &def, &from));
    assert_int_equal(bw_beam_stop(world, curved), BW_ERROR_STALE_ID);
}

static void a_beam_that_is_attached_to_a_part_sweeps_with_its_ship(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_target_id ship = add_target(world, (bw_shape){0}, v3(0, 0, 0));
    const bw_part_id turret = add_part(world, ship, bw_shape_sphere(0.5f), v3(2, 0, 0));
    const bw_target_id player = add_target(world, bw_shape_sphere(0.1f), v3(30, 30, 0));
    const bw_beam_def def = endless();
    bw_fire_def from = bw_fire_def_default();
    from.transform = at(v3(0, -50, 0));
    const bw_beam_id beam = bw_beam_fire(world, &def, &from);
    assert_int_equal(bw_beam_attach(world, beam, player, turret, at(v3(1, 0, 0))),
                     BW_ERROR_ARGUMENT);
    assert_vec3(get_beam(world, beam).from, 0, -50, 0, 0);
    assert_ok(bw_beam_attach(world, beam, ship, turret, at(v3(1, 0, 0))));
    assert_same_id(get_beam(world, beam).attached_to, ship);
    assert_vec3(get_beam(world, beam).from, 3, 0, 0, 1e-6);

    assert_ok(bw_target_move(world, ship, turned(v3(0, 0, 0), PI / 2)));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_same_id(events.hits[0].target, player);
    assert_near(events.hits[0].time, 0.5, 0.01);
    assert_vec3(get_beam(world, beam).from, 0, 3, 0, 1e-5);
}

static void a_curved_beam_ends_where_its_head_wraps(void **state) {
    (void)state;
    bw_world_def settings = world_def(8);
    settings.has_bounds = true;
    settings.bounds_min = v3(-10, -10, -10);
    settings.bounds_max = v3(10, 10, 10);
    bw_world *const world = make_world_from(&settings);
    add_target(world, bw_shape_sphere(0.3f), v3(0, 0, 0));
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges.wrap = BW_SIDES_X;
    bw_bullet_def head = bw_bullet_def_default();
    head.traits = &traits;
    bw_beam_def def = endless();
    def.tail = 0.5;
    const bw_beam_id beam =
        bw_beam_follow(world, &def, shoot(world, add_type(world, &head), v3(8, 0, 0), v3(4, 0, 0)));
    assert_int_equal(play(world, 0.75, 60)->hit_count, 0);
    assert_vec3(get_beam(world, beam).from, 9, 0, 0, 1e-2);
    assert_vec3(get_beam(world, beam).to, 10, 0, 0, 1e-2);
}

static void a_curved_beam_ends_at_a_stepped_key_of_its_head(void **state) {
    (void)state;
    for (int hz = 4; hz <= 256; hz *= 8) {
        bw_world *const world = make_world(8);
        add_target(world, bw_shape_sphere(0.5f), v3(10, 0, 0));
        const bw_key keys[] = {{0, 0, BW_EASE_LINEAR, 0}, {0.1, 20, BW_EASE_STEP, 0}};
        bw_layer layer = bw_layer_ring(1, 0, 0);
        layer.amount.keys = keys;
        layer.amount.key_count = 2;
        const bw_attack_id attack =
            fire(world, add_pattern(world, add_plain_type(world, 0.1f), &layer, 1));
        const bw_beam_def def = endless();
        const bw_beam_id beam = bw_beam_follow(world, &def, get_leaf(world, attack, 0));
        assert_id(beam);
        assert_int_equal(play(world, 2, hz)->hit_count, 0);
        assert_false(bw_beam_is_alive(world, beam));
    }
}

static void a_curved_beam_burns_nothing_that_its_head_jumps_over(void **state) {
    (void)state;
    enum { FREE, CARRIED, STUCK, KINDS };
    for (int kind = 0; kind < KINDS; kind++) {
        bw_world *const world = make_world(8);
        add_target(world, bw_shape_sphere(0.3f), v3(0, 0, 0));
        bw_fire_def from = bw_fire_def_default();
        from.attach_to = add_target_in(world, 4, bw_shape_sphere(0.3f), v3(5, 0, 0));
        bw_bullet_def type = bw_bullet_def_default();
        type.hurts = 0;
        type.sticks = true;
        type.stopped_by = kind == STUCK ? 4 : 0;
        const bw_layer ahead = bw_layer_ring(1, 0, 1);
        const bw_bullet_id head =
            kind == CARRIED
                ? get_leaf(world,
                           fire_from(world, add_pattern(world, add_type(world, &type), &ahead, 1),
                                     &from),
                           0)
                : shoot(world, add_type(world, &type), v3(4, 0, 0), v3(4, 0, 0));
        const bw_beam_def def = endless();
        const bw_beam_id beam = bw_beam_follow(world, &def, head);
        play(world, 0.3, 60);
        assert_ok(kind == FREE
                      ? bw_bullet_set_position(world, head, v3(-9, 0, 0))
                      : bw_target_teleport(world, from.attach_to, bw_transform_at(-9, 0, 0)));
        assert_int_equal(play(world, 1.5, 60)->hit_count, 0);
        assert_false(bw_beam_is_alive(world, beam));
    }
}

static void a_second_beam_on_a_head_that_has_jumped_does_not_revive_the_first(void **state) {
    const bw_bullet_id head = shoot(*state, add_plain_type(*state, 0), v3(9, 0, 0), v3(2, 0, 0));
    const bw_beam_def def = endless();
    const bw_beam_id first = bw_beam_follow(*state, &def, head);
    play(*state, 0.5, 60);
    assert_ok(bw_bullet_set_position(*state, head, v3(-9, 0, 0)));
    assert_id(bw_beam_follow(*state, &def, head));
    play(*state, 0.1, 60);
    assert_ok(bw_bullet_kill(*state, head));
    play(*state, 0.1, 60);
    assert_vec3(get_beam(*state, first).to, 10, 0, 0, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_beam_warns_then_burns_for_its_duration_at_any_frame_rate),
        WORLD_TEST(a_wall_ends_a_beam_and_shields_what_is_behind),
        WORLD_TEST(a_long_laser_that_turns_30_degrees_in_a_step_hits_a_small_player),
        WORLD_TEST(damage_is_for_the_time_of_contact_at_any_frame_rate),
        WORLD_TEST(a_fast_target_that_crosses_a_still_beam_is_hit),
        WORLD_TEST(a_pillar_shields_a_player_from_a_sweep),
        WORLD_TEST(an_attached_beam_passes_its_shooter_and_team_and_hits_a_part),
        WORLD_TEST(a_curved_beam_lies_along_the_path_of_its_head),
        WORLD_TEST(a_fast_target_that_crosses_a_curved_beam_is_hit),
        WORLD_TEST(a_killed_head_leaves_its_beam_to_run_out_and_its_slot_to_others),
        WORLD_TEST(a_beam_turns_level_in_a_y_up_world_once_it_burns),
        WORLD_TEST(a_door_that_closes_on_a_still_beam_shields_from_that_moment),
        WORLD_TEST(emitters_fire_beams_of_both_kinds),
        WORLD_TEST(bad_beams_are_refused),
        WORLD_TEST(a_beam_that_is_attached_to_a_part_sweeps_with_its_ship),
        WORLD_TEST(a_curved_beam_ends_where_its_head_wraps),
        WORLD_TEST(a_curved_beam_ends_at_a_stepped_key_of_its_head),
        WORLD_TEST(a_curved_beam_burns_nothing_that_its_head_jumps_over),
        TEST_IN_WORLD(a_second_beam_on_a_head_that_has_jumped_does_not_revive_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// What is fired with an age has had the timed changes and the edges of that age.
#include "emitting.h"
#include "flock.h"

/// It ends at x = 5 and at x = -5.
static bw_world *make_screen(void) {
    bw_world_def def = world_def(256);
    def.has_bounds = true;
    def.bounds_min = v3(-5, -50, -1);
    def.bounds_max = v3(5, 50, 1);
    return make_world_from(&def);
}

static bw_pattern_id add_dart(bw_world *world, bw_bullet_type_id type, double speed) {
    const bw_layer ahead = bw_layer_ring(1, 0, speed);
    return add_pattern(world, type, &ahead, 1);
}

static bw_fire_def aged(double age) {
    bw_fire_def def = bw_fire_def_default();
    def.age = age;
    return def;
}

static bw_bullet_state only_bullet(bw_world *world) {
    const bw_filter all = bw_filter_default();
    bw_bullet_id bullet;
    assert_int_equal(bw_bullets_find(world, &all, &bullet, NULL, 1), 1);
    return get_bullet(world, bullet);
}

static void it_has_stopped_and_aimed_and_has_hit_and_fired_nothing(void **state) {
    (void)state;
    for (int is_delayed = 0; is_delayed < 2; is_delayed++) {
        bw_world *const world = make_screen();
        add_ball(world, SHIPS, 0.2, 0.5, 0);
        add_ball(world, MARKS, 0.2, 1, 20);
        bw_change changes[] = {change_at(0.5), change_at(1)};
        changes[0].effects.speed = 0;
        changes[0].effects.fire = add_spark(world, 1);
        changes[1].effects.speed = 4;
        changes[1].effects.aim = MARKS;
        const bw_pattern_id dart = add_dart(world, add_changing(world, changes, 2), 2);
        const bw_fire_def def = aged(1.5);
        if (is_delayed) {
            assert_id(bw_attack_fire_after(world, dart, &def, 0.1));
        } else {
            fire_from(world, dart, &def);
            assert_vec3(only_bullet(world).position, 1, 2, 0, 1e-4);
        }
        const event_log *const log = fly(world, 0.25);
        assert_true(log->hit_count == 0 && log->attack_end_count == 1);
        assert_vec3(only_bullet(world).position, 1, is_delayed ? 2.6 : 3, 0, 1e-4);
    }
}

static void it_has_wrapped_until_its_count_ran_out(void **state) {
    (void)state;
    bw_world *const world = make_screen();
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges.wrap = BW_SIDES_X;
    traits.edges.count = 2;
    bw_bullet_def def = plain_def();
    def.traits = &traits;
    const bw_fire_def from = aged(3);
    fire_from(world, add_dart(world, add_type(world, &def), 7), &from);
    assert_vec3(only_bullet(world).position, 1, 0, 0, 1e-4);
    const event_log *const log = fly(world, 1);
    assert_int_equal(log->death_count, 1);
    assert_near(log->deaths[0].time, 4.0 / 7, 1e-4);
}

static void a_leaf_has_become_another_type_on_its_path(void **state) {
    bw_change change = change_at(0.5);
    change.effects.become = add_changing(*state, NULL, 0);
    const bw_fire_def from = aged(2);
    const bw_attack_id attack =
        fire_from(*state, add_dart(*state, add_changing(*state, &change, 1), 1), &from);
    fly(*state, 0.5);
    assert_near(get_attack(*state, attack).age, 2.5, 1e-6);
    const bw_bullet_state bullet = only_bullet(*state);
    assert_same_id(bullet.type, change.effects.become);
    assert_near(bullet.age, 2, 1e-6);
    assert_vec3(bullet.position, 2.5, 0, 0, 1e-5);
}

/// Bullets that outlive their first type, turn as they fall, reflect and are ended at 3 s.
static bw_emitter_def fountain(bw_world *world, bool has_pattern) {
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges.reflect = BW_SIDES_X;
    bw_change changes[] = {change_at(0.3), change_at(2.5)};
    changes[0].effects.turn = 0.4f;
    changes[0].effects.over = 0.5f;
    changes[1].effects.end = true;
    bw_bullet_def def = plain_def();
    def.acceleration.y = -1;
    def.traits = &traits;
    def.changes = changes;
    def.change_count = 2;
    bw_change ripen = change_at(0.5);
    ripen.effects.become = add_type(world, &def);
    def = plain_def();
    def.lifetime = 1;
    def.changes = &ripen;
    def.change_count = 1;
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.every = 0.17;
    if (has_pattern) {
        emitter.pattern = add_dart(world, add_type(world, &def), 7);
    } else {
        emitter.bullet = add_type(world, &def);
        emitter.speed = 7;
    }
    return emitter;
}

static void an_emitter_starts_with_the_bullets_that_it_would_have_by_then(void **state) {
    (void)state;
    for (int has_pattern = 0; has_pattern < 2; has_pattern++) {
        bw_world *const worlds[] = {make_screen(), make_screen()};
        bw_vec3 places[2][32];
        for (size_t i = 0; i < 2; i++) {
            const bw_emitter_def def = fountain(worlds[i], has_pattern);
            const bw_fire_def from = aged(i == 0 ? 0 : 5);
            start_from(worlds[i], &def, &from);
            fly(worlds[i], i == 0 ? 5.25 : 0.25);
            const bw_filter all = bw_filter_default();
            // Those that were fired from 2.25 s to 5.25 s.
            assert_int_equal(bw_bullets_find(worlds[i], &all, NULL, places[i], 32), 17);
        }
        for (size_t i = 0; i < 17; i++) {
            double nearest = HUGE_VAL;
            for (size_t k = 0; k < 17; k++) {
                nearest = fmin(nearest, d3_distance(widen(places[0][i]), widen(places[1][k])));
            }
            assert_near(nearest, 0, 1e-2);
        }
    }
}

static void a_leaf_has_fallen_since_its_release(void **state) {
    bw_bullet_def stone = plain_def();
    stone.acceleration.y = -10;
    const bw_layer ahead = bw_layer_ring(1, 0, 3);
    bw_pattern_def def = bw_pattern_def_default();
    def.layers = &ahead;
    def.layer_count = 1;
    def.release = 0.5;
    def.bullet = add_type(*state, &stone);
    const bw_fire_def from = aged(2.25);
    fire_from(*state, bw_pattern_define(*state, &def), &from);
    fly(*state, 0.25);
    assert_vec3(only_bullet(*state).position, 7.5, -5 * 2 * 2, 0, 1e-3);
}

static void what_has_ended_is_gone_and_sets_nothing_off(void **state) {
    add_ball(*state, SHIPS, 0.5, 6, 1);
    bw_change end = change_at(0.5);
    end.effects.end = true;
    bw_bullet_def def = plain_def();
    def.explosion.radius = 20;
    def.changes = &end;
    def.change_count = 1;
    const bw_fire_def from = aged(3);
    fire_from(*state, add_dart(*state, add_type(*state, &def), 2), &from);
    assert_int_equal(bw_world_stats(*state).bullets, 0);
    assert_int_equal(fly(*state, 0.25)->hit_count, 0);
}

static void it_has_aged_slowly_in_slow_time(void **state) {
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = 0.25f;
    assert_id(bw_field_create(*state, &slow));
    bw_bullet_def def = plain_def();
    def.lifetime = 1;
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.bullet = add_type(*state, &def);
    emitter.speed = 10;
    emitter.every = 50;
    const bw_fire_def from = aged(3);
    start_from(*state, &emitter, &from);
    assert_vec3(only_bullet(*state).position, 7.5, 0, 0, 1e-3);
    assert_near(only_bullet(*state).age, 0.75, 1e-4);
}

static void an_emitter_leaves_only_the_curved_beams_that_still_burn(void **state) {
    bw_change turn = change_at(0.5);
    turn.effects.turn = (float)(PI / 2);
    bw_bullet_def head = plain_def();
    head.lifetime = 1.5;
    head.changes = &turn;
    head.change_count = 1;
    bw_beam_def beam = bw_beam_def_default();
    beam.duration = BW_FOREVER;
    beam.tail = 0.75;
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.bullet = add_type(*state, &head);
    emitter.speed = 8;
    emitter.every = 5;
    emitter.beam = &beam;
    const bw_fire_def from = aged(21);
    start_from(*state, &emitter, &from);
    bw_beam_id only;
    assert_int_equal(bw_beams_list(*state, &only, 1), 1);
    assert_vec3(get_beam(*state, only).from, 2, 0, 0, 1e-2);
    assert_vec3(get_beam(*state, only).to, 4, 4, 0, 1e-2);
}

static void a_follower_was_aimed_and_has_stopped_where_its_emitter_was_by_then(void **state) {
    bw_change stop = change_at(0.5);
    stop.effects.speed = 0;
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.pattern = add_dart(*state, add_changing(*state, &stop, 1), 2);
    emitter.follow = true;
    emitter.aim = BW_AIM_DIRECT;
    emitter.every = 50;
    bw_fire_def from = aged(3);
    from.target = add_ball(*state, MARKS, 0.1, 5, 0);
    from.velocity.y = 2;
    start_from(*state, &emitter, &from);
    fly(*state, 0.25);
    assert_vec3(only_bullet(*state).position, 1, 1, 0, 1e-4);
}

static void what_died_within_an_age_does_not_fade_now(void **state) {
    (void)state;
    for (int has_pattern = 0; has_pattern < 2; has_pattern++) {
        bw_world *const world = make_screen();
        bw_look look = bw_look_default();
        look.fade_out = 0.2f;
        bw_bullet_def orb = bw_bullet_def_default();
        orb.look = &look;
        bw_emitter_def def = bw_emitter_def_default();
        def.speed = 4;
        def.every = 0.7;
        if (has_pattern) {
            def.pattern = add_dart(world, add_type(world, &orb), 4);
        } else {
            def.bullet = add_type(world, &orb);
        }
        const bw_fire_def from = aged(3.9);
        start_from(world, &def, &from);
        assert_int_equal(bw_world_stats(world).bullets, 2);
        assert_int_equal(bw_world_stats(world).fading, 0);
    }
}

static void a_delayed_shot_ages_in_a_moving_field_where_that_is_by_then(void **state) {
    (void)state;
    for (int hz = 4; hz <= 256; hz *= 8) {
        bw_world *const world = make_world(8);
        bw_field_def slow = bw_field_def_default();
        slow.shape = bw_shape_box(20, 4, 4);
        slow.transform = at(v3(0, -3, 0));
        slow.time_scale = 0.2f;
        const bw_field_id field = bw_field_create(world, &slow);
        bw_emitter_def def = gun(world, 10, 1);
        def.count = 1;
        const bw_fire_def from = aged(0.5);
        assert_id(bw_emitter_start_after(world, add_emitter_type(world, &def), &from, 0.2));
        for (int i = 1; i <= hz / 4; i++) {
            assert_ok(bw_field_move(world, field, at(v3(0, -3 + 10.0 * i / hz, 0))));
            step(world, 1.0 / hz);
        }
        assert_vec3(only_bullet(world).position, 0.55 * 0.2 * 10, 0, 0, 1e-3);
    }
}

static void a_curved_beam_has_all_of_its_tail_even_if_its_head_has_died(void **state) {
    bw_bullet_def head = plain_def();
    bw_beam_def beam = bw_beam_def_default();
    beam.duration = 5;
    beam.tail = 1;
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.speed = 10;
    emitter.every = 50;
    emitter.beam = &beam;
    for (int lives = 0; lives < 2; lives++) {
        bw_world *const world = lives ? *state : make_world(8);
        head.lifetime = lives ? 9 : 0.4;
        emitter.bullet = add_type(world, &head);
        const bw_fire_def from = aged(0.5);
        start_from(world, &emitter, &from);
        fly(world, 0.5);
        bw_beam_id only;
        assert_int_equal(bw_beams_list(world, &only, 1), 1);
        assert_vec3(get_beam(world, only).from, 0, 0, 0, 1e-2);
        assert_vec3(get_beam(world, only).to, lives ? 10 : 4, 0, 0, 1e-2);
    }
}

static void a_delayed_attack_on_a_target_gives_its_drift_once_to_what_it_releases(void **state) {
    const bw_layer ahead = bw_layer_ring(1, 0, 3);
    bw_pattern_def def = bw_pattern_def_default();
    def.layers = &ahead;
    def.layer_count = 1;
    def.release = 0.5;
    def.bullet = add_changing(*state, NULL, 0);
    bw_fire_def from = aged(2);
    from.attach_to = add_ball(*state, MARKS, 0.1, 0, 0);
    from.velocity.y = 1;
    assert_id(bw_attack_fire_after(*state, bw_pattern_define(*state, &def), &from, 0.11));
    fly(*state, 0.25);
    assert_vec3(only_bullet(*state).position, 3 * 2.14, 2.14, 0, 1e-4);
    assert_vec3(only_bullet(*state).velocity, 3, 1, 0, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FLOCK_TEST(it_has_stopped_and_aimed_and_has_hit_and_fired_nothing),
        FLOCK_TEST(it_has_wrapped_until_its_count_ran_out),
        FLOCK_TEST(a_leaf_has_become_another_type_on_its_path),
        FLOCK_TEST(an_emitter_starts_with_the_bullets_that_it_would_have_by_then),
        FLOCK_TEST(a_leaf_has_fallen_since_its_release),
        FLOCK_TEST(what_has_ended_is_gone_and_sets_nothing_off),
        FLOCK_TEST(it_has_aged_slowly_in_slow_time),
        FLOCK_TEST(an_emitter_leaves_only_the_curved_beams_that_still_burn),
        FLOCK_TEST(a_follower_was_aimed_and_has_stopped_where_its_emitter_was_by_then),
        WORLD_TEST(what_died_within_an_age_does_not_fade_now),
        WORLD_TEST(a_delayed_shot_ages_in_a_moving_field_where_that_is_by_then),
        FLOCK_TEST(a_curved_beam_has_all_of_its_tail_even_if_its_head_has_died),
        FLOCK_TEST(a_delayed_attack_on_a_target_gives_its_drift_once_to_what_it_releases),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}

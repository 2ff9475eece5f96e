// The life of an attack: firing, pruning, release, carrying and its own clock.
#include "support.h"

static bw_pattern_id add_ring(bw_world *world, uint32_t count, double radius, double speed) {
    const bw_layer ring = bw_layer_ring(count, radius, speed);
    return add_pattern(world, add_plain_type(world, 0), &ring, 1);
}

static bw_vec3 leaf_position(bw_world *world, bw_attack_id attack, uint32_t index) {
    return get_bullet(world, get_leaf(world, attack, index)).position;
}

static void an_attack_and_its_bullets_read_back(void **state) {
    bw_world *world = *state;
    const bw_pattern_id pattern = add_ring(world, 4, 1.0, 2.0);
    bw_fire_def def = bw_fire_def_default();
    def.transform = turned(v3(10, 0, 0), PI / 2);
    def.user_data = 77;
    def.team = 3;
    const bw_attack_id id = fire_from(world, pattern, &def);
    play(world, 1.0, 60);

    const bw_attack_state attack = get_attack(world, id);
    assert_same_id(attack.pattern, pattern);
    assert_int_equal(attack.user_data, 77);
    assert_int_equal(attack.bullets, 4);
    assert_near(attack.age, 1, 0);
    assert_near(attack.time_scale, 1, 0);
    assert_vec3(attack.transform.position, 10, 0, 0, 0);

    const bw_bullet_state bullet = get_bullet(world, get_leaf(world, id, 1));
    assert_same_id(bullet.attack, id);
    assert_int_equal(bullet.user_data, 77);
    assert_int_equal(bullet.team, 3);
    assert_near(bullet.age, 1, 0);
    assert_vec3(bullet.position, 7, 0, 0, 1e-5);
    assert_vec3(bullet.velocity, -2, 0, 0, 1e-3);
    assert_dvec3(d3_rotate(bullet.rotation, d3(1, 0, 0)), d3(-1, 0, 0), 1e-5);
    assert_int_equal(bw_attack_bullets(world, id, NULL, 0), 4);
}

static void a_pattern_with_no_layers_is_one_bullet(void **state) {
    bw_world *world = *state;
    const bw_attack_id attack = fire(world, add_pattern(world, add_plain_type(world, 0), NULL, 0));
    step(world, 1.0);
    assert_int_equal(get_attack(world, attack).bullets, 1);
    assert_vec3(leaf_position(world, attack, 0), 0, 0, 0, 0);
}

static void a_tree_prunes_itself_up_to_the_root(void **state) {
    bw_world *world = *state;
    const bw_layer layers[] = {bw_layer_ring(3, 5.0, 0.0), bw_layer_rotate(BW_AXIS_Z, 1.0),
                               bw_layer_ring(4, 1.0, 0.0)};
    const bw_pattern_id pattern = add_pattern(world, add_plain_type(world, 0), layers, 3);
    bw_pattern_info info;
    assert_ok(bw_pattern_get(world, pattern, 0, &info));
    assert_int_equal(info.bullets, 12);
    const bw_attack_id attack = fire(world, pattern);
    assert_int_equal(bw_world_stats(world).nodes, info.nodes);

    for (uint32_t killed = 1; killed < 12; killed++) {
        assert_ok(bw_bullet_kill(world, get_leaf(world, attack, 0)));
        assert_int_equal(step(world, 0.1).attack_end_count, 0);
        assert_int_equal(bw_world_stats(world).nodes, info.nodes - killed - killed / 4);
    }
    assert_ok(bw_bullet_kill(world, get_leaf(world, attack, 0)));
    assert_false(bw_attack_is_alive(world, attack));
    assert_int_equal(bw_world_stats(world).nodes, 0);
    const bw_events events = step(world, 0.0);
    assert_int_equal(events.attack_end_count, 1);
    assert_same_id(events.attack_ends[0].attack, attack);
    assert_same_id(events.attack_ends[0].pattern, pattern);
}

static void imploding_reports_each_bullet_where_it_was(void **state) {
    bw_world *world = *state;
    const bw_pattern_id pattern = add_ring(world, 6, 0.0, 3.0);
    const bw_attack_id attack = fire(world, pattern);
    fire(world, pattern);
    step(world, 1.0);
    assert_ok(bw_attack_implode(world, attack));
    assert_int_equal(bw_attack_implode(world, attack), BW_ERROR_STALE_ID);
    assert_int_equal(bw_world_stats(world).bullets, 6);

    const bw_events events = step(world, 1.0);
    assert_int_equal(events.death_count, 6);
    assert_int_equal(events.attack_end_count, 1);
    for (uint32_t i = 0; i < 6; i++) {
        assert_int_equal(events.deaths[i].cause, BW_DEATH_CANCELLED);
        assert_near(d3_length(widen(events.deaths[i].position)), 3, 1e-5);
    }
}

static void each_type_in_a_tree_has_its_own_lifetime_from_the_firing(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    bw_bullet_type_id types[2];
    def.acceleration = v3(0, 0, -10);
    for (uint32_t i = 0; i < 2; i++) {
        def.lifetime = 1.25 + i * 0.5;
        types[i] = add_type(world, &def);
    }
    bw_layer ring = bw_layer_ring(4, 0.0, 4.0);
    ring.bullets = types;
    ring.bullet_count = 2;
    bw_fire_def fired = bw_fire_def_default();
    fired.age = 1.0;
    fire_from(world, add_pattern(world, types[0], &ring, 1), &fired);

    const bw_events events = step(world, 1.0);
    assert_int_equal(events.death_count, 4);
    for (uint32_t i = 0; i < 4; i++) {
        const bool first = SAME_ID(events.deaths[i].type, types[0]);
        assert_near(events.deaths[i].time, first ? 0.25 : 0.75, 1e-6);
        assert_near(fabsf(events.deaths[i].position.x), first ? 5 : 0, 1e-4);
        assert_near(fabsf(events.deaths[i].position.y), first ? 0 : 7, 1e-4);
        assert_near(events.deaths[i].position.z, 0, 0);
    }
    assert_near(events.attack_ends[0].time, 0.75, 1e-6);
}

static void an_attack_fired_with_an_age_hits_nothing_behind_it(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_sphere(1), v3(3, 0, 0));
    bw_fire_def def = bw_fire_def_default();
    def.age = 3.0;
    const bw_attack_id attack = fire_from(world, add_ring(world, 1, 0.0, 2.0), &def);
    assert_vec3(leaf_position(world, attack, 0), 6, 0, 0, 1e-5);
    assert_int_equal(step(world, 1.0).hit_count, 0);
}

static void a_bullet_hits_only_inside_its_active_window(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.0f;
    def.pierce.count = BW_UNLIMITED;
    bw_layer layers[] = {bw_layer_rotate(BW_AXIS_X, 0.0), bw_layer_ring(1, 0.0, 10.0)};
    layers[0].active_from = 0.41;
    layers[1].active_to = 0.69;
    const bw_pattern_id pattern = add_pattern(world, add_type(world, &def), layers, 2);
    const double centres[] = {3.6, 4.2, 6.0, 7.2};
    for (size_t i = 0; i < COUNT_OF(centres); i++) {
        add_target(world, bw_shape_sphere(0.25f), v3(centres[i], 0, 0));
    }
    const double rates[] = {1, 4, 60};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const bw_bullet_id bullet = get_leaf(world, fire(world, pattern), 0);
        assert_false(get_bullet(world, bullet).active);
        const event_log *log = play(world, 1.0, rates[i]);
        assert_int_equal(log->hit_count, 2);
        assert_near(log->hits[0].time, 0.41, 1e-5);
        assert_near(log->hits[1].time, 0.575, 1e-5);
        assert_false(get_bullet(world, bullet).active);
    }
}

static void a_resized_bullet_hits_with_its_new_radius(void **state) {
    bw_world *world = *state;
    bw_layer layers[] = {bw_layer_ring(1, 0.0, 10.0), bw_layer_scale(8.0, 0.0)};
    layers[1].resize = 1;
    add_target(world, bw_shape_sphere(1), v3(10, 3, 0));
    fire(world, add_pattern(world, add_plain_type(world, 0.5f), layers, 2));
    const event_log *log = play(world, 1.0, 60);
    assert_int_equal(log->hit_count, 1);
    assert_near(log->hits[0].time, 0.6, 1e-4);
}

static void a_released_bullet_flies_off_along_its_tangent_at_any_rate(void **state) {
    bw_world *world = *state;
    bw_bullet_def falling = bw_bullet_def_default();
    falling.acceleration = v3(0, 0, -8);
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, PI), bw_layer_ring(1, 2.0, 0.0)};
    bw_pattern_def def = bw_pattern_def_default();
    def.bullet = add_type(world, &falling);
    def.layers = layers;
    def.layer_count = 2;
    def.release = 0.5;
    const bw_pattern_id pattern = bw_pattern_define(world, &def);
    const double rates[] = {1, 7, 60, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const bw_bullet_id bullet = get_leaf(world, fire(world, pattern), 0);
        const event_log *log = play(world, 1.0, rates[i]);
        assert_int_equal(log->death_count, 0);
        assert_int_equal(log->attack_end_count, 1);
        assert_near(log->attack_ends[0].time, 0.5, 1e-5);
        assert_vec3(get_bullet(world, bullet).position, -PI, 2, -1, 5e-3);
        assert_near(get_bullet(world, bullet).age, 1, 1e-8);
    }
}

static void a_bullet_is_swept_before_and_after_its_release_in_one_step(void **state) {
    bw_world *world = *state;
    const bw_layer ring = bw_layer_ring(2, 0.0, 10.0);
    bw_pattern_def def = bw_pattern_def_default();
    def.bullet = add_plain_type(world, 0);
    def.layers = &ring;
    def.layer_count = 1;
    def.release = 0.5;
    add_target(world, bw_shape_sphere(1), v3(3, 0, 0));
    add_target(world, bw_shape_sphere(1), v3(-8, 0, 0));
    fire(world, bw_pattern_define(world, &def));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 2);
    assert_near(events.hits[0].time, 0.2, 1e-4);
    assert_near(events.hits[1].time, 0.7, 1e-4);
}

static void an_arm_may_release_while_the_rest_stays(void **state) {
    bw_world *world = *state;
    const bw_layer outer = bw_layer_ring(2, 5.0, 0.0);
    const bw_layer satellites = bw_layer_ring(3, 0.0, 1.0);
    bw_pattern_def arms[] = {bw_pattern_def_default(), bw_pattern_def_default()};
    arms[1].layers = &satellites;
    arms[1].layer_count = 1;
    arms[1].bullet = add_plain_type(world, 0.1f);
    arms[1].release = 1.0;
    bw_pattern_def def = bw_pattern_def_default();
    def.bullet = add_plain_type(world, 1.0f);
    def.layers = &outer;
    def.layer_count = 1;
    def.fork = arms;
    def.fork_count = 2;
    const bw_attack_id attack = fire(world, bw_pattern_define(world, &def));
    assert_int_equal(get_attack(world, attack).bullets, 8);
    assert_int_equal(play(world, 2.0, 10)->attack_end_count, 0);
    assert_int_equal(get_attack(world, attack).bullets, 2);
    assert_int_equal(bw_world_stats(world).bullets, 8);
    assert_same_id(get_bullet(world, get_leaf(world, attack, 1)).type, def.bullet);
}

static void the_host_may_release_an_attack_with_its_drift(void **state) {
    bw_world *world = *state;
    bw_fire_def def = bw_fire_def_default();
    def.velocity = v3(0, 0, 3);
    const bw_attack_id attack = fire_from(world, add_ring(world, 4, 0.0, 2.0), &def);
    const bw_bullet_id bullet = get_leaf(world, attack, 1);
    step(world, 1.0);
    assert_vec3(get_attack(world, attack).transform.position, 0, 0, 3, 1e-5);
    assert_ok(bw_attack_release(world, attack));
    assert_false(bw_attack_is_alive(world, attack));
    assert_int_equal(bw_world_stats(world).nodes, 0);
    assert_int_equal(step(world, 1.0).attack_end_count, 1);
    assert_vec3(get_bullet(world, bullet).position, 0, 4, 6, 2e-3);
}

static void a_moved_attack_sweeps_its_bullets_and_stops_drifting(void **state) {
    bw_world *world = *state;
    bw_fire_def def = bw_fire_def_default();
    def.velocity = v3(0, 0, 50);
    const bw_attack_id attack = fire_from(world, add_ring(world, 2, 3.0, 0.0), &def);
    add_target(world, bw_shape_sphere(1), v3(3, 5, 0));
    assert_ok(bw_attack_move(world, attack, at(v3(0, 10, 0))));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 0.4, 1e-5);
    step(world, 1.0);
    assert_vec3(leaf_position(world, attack, 0), -3, 10, 0, 1e-5);
}

static void an_attack_stays_put_when_its_shooter_moves(void **state) {
    bw_world *world = *state;
    bw_fire_def def = bw_fire_def_default();
    def.shooter = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_attack_id attack = fire_from(world, add_ring(world, 1, 0.0, 2.0), &def);
    assert_ok(bw_target_move(world, def.shooter, turned(v3(0, 9, 0), 1.0)));
    step(world, 1.0);
    assert_vec3(leaf_position(world, attack, 0), 2, 0, 0, 1e-5);
}

static void an_attached_attack_follows_until_it_is_detached(void **state) {
    bw_world *world = *state;
    bw_fire_def def = bw_fire_def_default();
    def.attach_to = add_target_in(world, 0, bw_shape_sphere(1), v3(10, 0, 0));
    def.transform = at(v3(2, 0, 0));
    const bw_attack_id attack = fire_from(world, add_ring(world, 1, 1.0, 0.0), &def);
    assert_vec3(leaf_position(world, attack, 0), 13, 0, 0, 1e-5);

    assert_ok(bw_target_move(world, def.attach_to, turned(v3(0, 10, 0), PI / 2)));
    step(world, 0.1);
    assert_vec3(leaf_position(world, attack, 0), 0, 13, 0, 1e-5);
    assert_same_id(get_attack(world, attack).attached_to, def.attach_to);
    assert_vec3(get_attack(world, attack).transform.position, 0, 12, 0, 1e-5);

    assert_ok(bw_attack_detach(world, attack));
    assert_ok(bw_target_move(world, def.attach_to, at(v3(0, 0, 0))));
    step(world, 0.1);
    assert_vec3(leaf_position(world, attack, 0), 0, 13, 0, 1e-5);
    assert_null_id(get_attack(world, attack).attached_to);
}

static void an_attack_on_a_part_stays_where_its_target_was_removed(void **state) {
    bw_world *world = *state;
    const bw_target_id ship = add_target_in(world, 0, bw_shape_sphere(1), v3(10, 0, 0));
    const bw_part_id turret = add_part(world, ship, bw_shape_sphere(1), v3(0, 0, 4));
    const bw_attack_id attack = fire(world, add_ring(world, 1, 1.0, 0.0));
    assert_ok(bw_attack_attach(world, attack, ship, turret, at(v3(2, 0, 0))));
    assert_ok(bw_part_move(world, turret, turned(v3(0, 0, 5), PI / 2)));
    step(world, 0.1);
    assert_vec3(leaf_position(world, attack, 0), 10, 3, 5, 1e-5);

    assert_ok(bw_target_remove(world, ship));
    add_target_in(world, 0, bw_shape_sphere(1), v3(-50, 0, 0));
    step(world, 0.1);
    assert_vec3(leaf_position(world, attack, 0), 10, 3, 5, 1e-5);
}

static void a_teleported_target_takes_its_attack_along_without_a_sweep(void **state) {
    bw_world *world = *state;
    bw_fire_def def = bw_fire_def_default();
    def.attach_to = add_target_in(world, 0, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_attack_id attack = fire_from(world, add_ring(world, 1, 1.0, 0.0), &def);
    add_target(world, bw_shape_sphere(2), v3(50, 0, 0));
    step(world, 0.1);
    assert_ok(bw_target_teleport(world, def.attach_to, at(v3(100, 0, 0))));
    assert_int_equal(step(world, 0.1).hit_count, 0);
    assert_vec3(leaf_position(world, attack, 0), 101, 0, 0, 1e-5);
}

static void an_attacks_time_scale_rules_its_motion_and_lifetime(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 2.0;
    const bw_layer ring = bw_layer_ring(1, 0.0, 3.0);
    const bw_pattern_id pattern = add_pattern(world, add_type(world, &def), &ring, 1);
    const bw_attack_id frozen = fire(world, pattern);
    const bw_attack_id quick = fire(world, pattern);
    assert_ok(bw_attack_set_time_scale(world, frozen, 0.0));
    assert_ok(bw_attack_set_time_scale(world, quick, 4.0));
    assert_vec3(get_bullet(world, get_leaf(world, quick, 0)).velocity, 12, 0, 0, 1e-2);

    const event_log *log = play(world, 5.0, 3);
    assert_int_equal(log->death_count, 1);
    assert_near(log->deaths[0].time, 0.5, 1e-5);
    assert_vec3(log->deaths[0].position, 6, 0, 0, 1e-4);
    assert_vec3(leaf_position(world, frozen, 0), 0, 0, 0, 0);

    assert_ok(bw_attack_set_time_scale(world, frozen, 0.5));
    step(world, 2.0);
    assert_near(get_attack(world, frozen).age, 1, 1e-8);
    assert_near(get_bullet(world, get_leaf(world, frozen, 0)).age, 1, 1e-8);
    assert_vec3(leaf_position(world, frozen, 0), 3, 0, 0, 1e-5);
}

static void an_attack_is_as_exact_after_ten_hours(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = BW_FOREVER;
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 7.0), bw_layer_ring(1, 1.0, 0.0)};
    const bw_attack_id attack = fire(world, add_pattern(world, add_type(world, &def), layers, 2));
    play(world, 36000.0, 1.0 / 3600);
    step(world, 1.0 / 144);
    const double angle = 7.0 * (36000.0 + 1.0 / 144);
    assert_vec3(leaf_position(world, attack, 0), cos(angle), sin(angle), 0, 1e-6);
}

static void an_attack_that_overflows_reads_back_finite_and_dies_out_of_bounds(void **state) {
    bw_world *world = *state;
    bw_layer layers[8];
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        layers[i] = i % 7 == 0 ? bw_layer_ring(2, 1.0, 1.0) : bw_layer_scale(1e9, 0.0);
    }
    bw_bullet_def def = bw_bullet_def_default();
    def.stretch = 1.0f;
    const bw_attack_id attack = fire(world, add_pattern(world, add_type(world, &def), layers, 8));
    const bw_bullet_state bullet = get_bullet(world, get_leaf(world, attack, 1));
    assert_true(isfinite(d3_length(widen(bullet.position)) + d3_length(widen(bullet.velocity))));
    float matrices[4 * 16];
    assert_int_equal(bw_world_write_instances(world, NULL, matrices, 4), 4);
    for (size_t i = 0; i < COUNT_OF(matrices); i++) {
        assert_true(isfinite(matrices[i]));
    }
    const bw_events events = step(world, 0.1);
    assert_int_equal(events.death_count, 4);
    assert_int_equal(events.deaths[0].cause, BW_DEATH_BOUNDS);
    assert_true(isfinite(d3_length(widen(events.deaths[0].position))));
}

static void a_fire_def_gives_a_time_scale_to_an_attack_alone(void **state) {
    bw_world *world = *state;
    const bw_layer ring = bw_layer_ring(1, 0, 1);
    bw_emitter_def gun = bw_emitter_def_default();
    gun.pattern = add_pattern(world, add_plain_type(world, 1), &ring, 1);
    bw_fire_def def = bw_fire_def_default();
    def.has_time_scale = true;
    const bw_attack_id frozen = fire_from(world, gun.pattern, &def);
    def.time_scale = 3;
    assert_id(bw_attack_fire_after(world, gun.pattern, &def, 0.75));
    def.age = 0.5;
    const bw_attack_id aged = fire_from(world, gun.pattern, &def);
    def.sweeps_age = true;
    const bw_attack_id swept = fire_from(world, gun.pattern, &def);

    // The one that waits keeps its time scale in a snapshot.
    static unsigned char snapshot[1 << 14];
    const size_t size = bw_world_snapshot(world, snapshot, sizeof snapshot);
    assert_ok(bw_world_restore(world, snapshot, size));
    const bw_events events = step(world, 1);
    assert_int_equal(events.volley_count, 1);
    assert_near(get_attack(world, events.volleys[0].attack).age, 3 * 0.25, 1e-8);
    assert_near(get_attack(world, frozen).age, 0, 0);
    assert_near(get_attack(world, aged).age, 0.5 + 3, 1e-8);
    assert_near(get_attack(world, swept).age, 3 * 1.5, 1e-8);

    assert_null_id(bw_emitter_start(world, bw_emitter_type_create(world, &gun), &def));
    assert_refused(world, BW_ERROR_ARGUMENT, "has_time_scale");
    def.time_scale = -1;
    assert_null_id(bw_attack_fire_after(world, gun.pattern, &def, 1));
    assert_refused(world, BW_ERROR_ARGUMENT, "time_scale is -1");
    const bw_beam_def beam = bw_beam_def_default();
    assert_null_id(bw_beam_fire(world, &beam, &def));
    assert_refused(world, BW_ERROR_ARGUMENT, "has_time_scale");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(an_attack_and_its_bullets_read_back),
        TEST_IN_WORLD(a_pattern_with_no_layers_is_one_bullet),
        TEST_IN_WORLD(a_tree_prunes_itself_up_to_the_root),
        TEST_IN_WORLD(imploding_reports_each_bullet_where_it_was),
        TEST_IN_WORLD(each_type_in_a_tree_has_its_own_lifetime_from_the_firing),
        TEST_IN_WORLD(an_attack_fired_with_an_age_hits_nothing_behind_it),
        TEST_IN_WORLD(a_bullet_hits_only_inside_its_active_window),
        TEST_IN_WORLD(a_resized_bullet_hits_with_its_new_radius),
        TEST_IN_WORLD(a_released_bullet_flies_off_along_its_tangent_at_any_rate),
        TEST_IN_WORLD(a_bullet_is_swept_before_and_after_its_release_in_one_step),
        TEST_IN_WORLD(an_arm_may_release_while_the_rest_stays),
        TEST_IN_WORLD(the_host_may_release_an_attack_with_its_drift),
        TEST_IN_WORLD(a_moved_attack_sweeps_its_bullets_and_stops_drifting),
        TEST_IN_WORLD(an_attack_stays_put_when_its_shooter_moves),
        TEST_IN_WORLD(an_attached_attack_follows_until_it_is_detached),
        TEST_IN_WORLD(an_attack_on_a_part_stays_where_its_target_was_removed),
        TEST_IN_WORLD(a_teleported_target_takes_its_attack_along_without_a_sweep),
        TEST_IN_WORLD(an_attacks_time_scale_rules_its_motion_and_lifetime),
        TEST_IN_WORLD(an_attack_is_as_exact_after_ten_hours),
        TEST_IN_WORLD(an_attack_that_overflows_reads_back_finite_and_dies_out_of_bounds),
        TEST_IN_WORLD(a_fire_def_gives_a_time_scale_to_an_attack_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

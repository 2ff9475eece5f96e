// Bullet types whose numbers follow parameters.
#include "support.h"

#include <stdlib.h>

static const double rates[] = {4, 60, 240};
static const bw_vec3 origin = {0, 0, 0};
static const bw_vec3 ahead = {1, 0, 0};

static void set(bw_world *world, double value) {
    assert_ok(bw_parameter_set(world, bw_parameter_find(world, "a"), value));
}

static bw_bullet_type_id add_live_type(bw_world *world, bw_bullet_def def, const char *formulas) {
    assert_id(bw_parameter_create(world, "a", 1));
    def.formulas = formulas;
    return add_type(world, &def);
}

/// Starts a bullet along X from a height, free or as a leaf.
static bw_bullet_id launch(bw_world *world, bw_bullet_type_id type, float z, bool in_tree) {
    const bw_layer ray = bw_layer_ring(1, 0, 1);
    bw_fire_def from = bw_fire_def_default();
    from.transform.position.z = z;
    return in_tree ? get_leaf(world, fire_from(world, add_pattern(world, type, &ray, 1), &from), 0)
                   : shoot(world, type, from.transform.position, ahead);
}

static void bullets_finish_with_the_radius_damage_and_lifetime_that_they_began_with(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        bw_world *world = make_world(64);
        const bw_bullet_type_id type = add_live_type(
            world, bw_bullet_def_default(), "radius = 0.3*a; damage = 5*a; lifetime = 1 + a");
        add_target(world, bw_shape_box(2, 9, 9), (bw_vec3){3, 0, 0});
        for (int a = 1; a <= 2; a++) {
            set(world, a);
            assert_near(get_bullet(world, launch(world, type, 0, i % 2)).radius, 0.3 * a, 1e-6);
            launch(world, type, 50, i % 2);
        }
        set(world, 0.1);
        const event_log *log = play(world, 4, rates[i / 2]);
        assert_int_equal(log->hit_count, 2);
        assert_int_equal(log->death_count, 4);
        for (int k = 0; k < 2; k++) {
            assert_near(log->hits[k].time, 2 - 0.3 * (2 - k), 1e-4);
            assert_near(log->hits[k].damage, 5 * (2 - k), 0);
            assert_near(log->deaths[2 + k].time, 2 + k, 1e-6);
        }
    }
}

static void a_wide_leaf_hits_what_only_its_own_radius_reaches(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_live_type(world, bw_bullet_def_default(), "radius = a");
    const bw_layer layers[] = {bw_layer_ring(1, 0, 4), bw_layer_ring(64, 0.01, 0)};
    add_target(world, bw_shape_sphere(0.1f), (bw_vec3){8, 0, 3});
    set(world, 3.1);
    fire(world, add_pattern(world, type, layers, 2));
    set(world, 0);
    assert_int_equal(play(world, 3, 60)->hit_count, 64);
}

static void changes_children_pierces_and_blasts_are_kept_too(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        bw_world *world = make_world(64);
        bw_bullet_def def = bw_bullet_def_default();
        def.lifetime = 0.125;
        const bw_layer still = bw_layer_ring(1, 0, 0);
        const bw_child child =
            bw_child_default(add_pattern(world, add_type(world, &def), &still, 1), BW_TRIGGER_TIME);
        const bw_change dash = bw_change_default(BW_TRIGGER_TIME);
        def.lifetime = 4;
        def.children = &child;
        def.changes = &dash;
        def.child_count = def.change_count = 1;
        const bw_bullet_type_id type =
            add_live_type(world, def,
                          "changes[0].at = a; changes[0].effects.speed = 2*a; pierce.count = a;"
                          "children[0].delay = a/4; explosion.radius = a/8");
        add_target(world, bw_shape_sphere(0.4f), (bw_vec3){5, 0, 50});
        add_target(world, bw_shape_sphere(0.4f), (bw_vec3){7, 0, 50});
        launch(world, type, 0, i % 2);
        set(world, 2);
        launch(world, type, 50, i % 2);
        set(world, 0);
        const event_log *log = play(world, 5, rates[i / 2]);
        assert_int_equal(log->hit_count, 2);
        assert_near(log->hits[1].time, 2 + (6.5 - 2) / 4, 1e-4);
        assert_int_equal(log->explosion_count, 2);
        for (int a = 1; a <= 2; a++) {
            assert_near(log->deaths[a - 1].position.x, a / 4.0, 1e-5);
            const bw_explosion_event *blast = &log->explosions[0];
            blast += (blast->position.z > 0) != (a == 2);
            assert_near(blast->radius, a / 8.0, 0);
            assert_near(blast->position.x, a + 2 * a * (4 - a), 1e-4);
        }
    }
}

static void a_bullet_takes_the_numbers_of_the_type_that_it_becomes(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id wide = add_live_type(world, bw_bullet_def_default(), "radius = a");
    bw_effects effects = bw_effects_default();
    for (int in_tree = 0; in_tree < 2; in_tree++) {
        set(world, 3);
        const bw_bullet_id bullet = launch(world, wide, 0, in_tree);
        set(world, 5);
        effects.become = wide;
        assert_ok(bw_bullet_change(world, bullet, &effects));
        set(world, 7);
        step(world, 0.1);
        assert_near(get_bullet(world, bullet).radius, 5, 1e-5);
        effects.become = add_plain_type(world, 0.25f);
        assert_ok(bw_bullet_change(world, bullet, &effects));
        assert_near(get_bullet(world, bullet).radius, 0.25, 0);
    }
}

static void shared_motion_changes_from_where_bullets_are(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type =
        add_live_type(world, bw_bullet_def_default(), "acceleration.y = 2*a; drag = max(a - 5, 0)");
    const bw_bullet_id bullet = shoot(world, type, origin, ahead);
    play(world, 1, 60);
    set(world, -1);
    play(world, 1, 60);
    assert_vec3(get_bullet(world, bullet).position, 2, 2, 0, 1e-5);
    set(world, 6);
    play(world, 1, 60);
    assert_near(get_bullet(world, bullet).position.x, 3 - exp(-1), 1e-4);
}

/// Sets the parameter and fires in every frame.
static uint64_t upgrade(bw_world *world, bw_bullet_type_id type, bw_pattern_id ring, int frames) {
    for (int i = 0; i < frames; i++) {
        set(world, 1 + (double)bw_world_stats(world).bullets / 1000 + i / 1e4);
        shoot(world, type, origin, ahead);
        fire(world, ring);
        step(world, 1.0 / 60);
    }
    return bw_world_hash(world);
}

static void a_parameter_can_be_set_in_every_frame_and_rolled_back(void **state) {
    (void)state;
    bw_world_def small = world_def(1024);
    small.max_bullet_types = 1;
    bw_world *world = make_world_from(&small);
    const bw_bullet_type_id type = add_live_type(world, bw_bullet_def_default(),
                                                 "radius = a; lifetime = a; acceleration.z = -a");
    const bw_layer layer = bw_layer_ring(3, 0, 1);
    const bw_pattern_id ring = add_pattern(world, type, &layer, 1);
    upgrade(world, type, ring, SIZED(5000, 200));
    const uint64_t before = bw_world_hash(world);
    const size_t size = bw_world_snapshot_size(world);
    void *snapshot = malloc(size);
    assert_int_equal(bw_world_snapshot(world, snapshot, size), size);
    set(world, 9);
    assert_ok(bw_world_restore(world, snapshot, size));
    assert_int_equal(bw_world_hash(world), before);
    uint64_t hashes[2];
    for (size_t i = 0; i < 2; i++) {
        step(world, 0.1);
        shoot(world, type, origin, ahead);
        step(world, 0.1);
        hashes[i] = bw_world_hash(world);
        upgrade(world, type, ring, 50);
        assert_ok(bw_world_restore(world, snapshot, size));
    }
    free(snapshot);
    assert_int_equal(hashes[0], hashes[1]);
    assert_int_equal(bw_world_last_error(world)->code, BW_OK);
}

static void a_type_reads_back_as_it_is_now_and_can_be_made_from_that(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.name = "axe";
    def.radius = 0;
    const bw_bullet_type_id type =
        add_live_type(world, def, "radius = a; size.x = 3*a; pierce.count = 1e4*a");
    for (int a = 4; a <= 8; a += 4) {
        set(world, a);
        assert_ok(bw_bullet_type_get(world, type, &def));
        assert_near(def.radius, a, 1e-5);
        assert_vec3(def.size, 3 * a, a, a, 1e-5);
        assert_int_equal(def.pierce.count, a == 4 ? 40000 : BW_UNLIMITED);
        add_type(world, &def);
    }
    def = bw_bullet_def_default();
    static const char *const wrong[] = {"radius = random", "damage = t", "changes[0].at = a"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        def.formulas = wrong[i];
        assert_null_id(bw_bullet_type_create(world, &def));
        assert_refused(world, BW_ERROR_ARGUMENT, "formulas");
    }
}

static void the_change_of_a_phase_takes_the_parameters_that_there_are(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_live_type(world, bw_bullet_def_default(), NULL);
    const bw_bullet_id bullet = shoot(world, type, origin, ahead);
    const bw_effects effects = bw_effects_default();
    bw_phase phase = bw_phase_default((bw_emitter_type_id){0, 0});
    phase.change = &effects;
    bw_emitter_def def = bw_emitter_def_default();
    def.phases = &phase;
    def.phase_count = 1;
    def.delay = 1;
    def.formulas = "phases[0].change.speed = a";
    const bw_fire_def from = bw_fire_def_default();
    assert_id(bw_emitter_start(world, bw_emitter_type_create(world, &def), &from));
    set(world, 4);
    play(world, 2, 60);
    assert_near(get_bullet(world, bullet).position.x, 5, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(bullets_finish_with_the_radius_damage_and_lifetime_that_they_began_with),
        TEST_IN_WORLD(a_wide_leaf_hits_what_only_its_own_radius_reaches),
        WORLD_TEST(changes_children_pierces_and_blasts_are_kept_too),
        TEST_IN_WORLD(a_bullet_takes_the_numbers_of_the_type_that_it_becomes),
        TEST_IN_WORLD(shared_motion_changes_from_where_bullets_are),
        WORLD_TEST(a_parameter_can_be_set_in_every_frame_and_rolled_back),
        TEST_IN_WORLD(a_type_reads_back_as_it_is_now_and_can_be_made_from_that),
        TEST_IN_WORLD(the_change_of_a_phase_takes_the_parameters_that_there_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Steps in which very much happens at once: nothing is lost, and what does not fit is named.
#include "emitting.h"
#include "support.h"

static bw_bullet_type_id add_aura(bw_world *world, double delay) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 5;
    def.pierce.count = BW_UNLIMITED;
    def.pierce.delay = delay;
    return add_type(world, &def);
}

static void an_aura_hits_what_spawns_in_it(void **state) {
    bw_world *world = *state;
    shoot(world, add_aura(world, BW_FOREVER), v3(0, 0, 0), v3(0, 0, 0));
    for (uint32_t i = 0; i < 30; i++) {
        const bw_target_id enemy = add_target(world, bw_shape_sphere(1), v3(0.1 * i, 0, 0));
        const event_log *log = play(world, 0.1, 60);
        assert_int_equal(log->hit_count, 1);
        assert_same_id(log->hits[0].target, enemy);
    }
}

static void an_aura_inside_hundreds_hits_each_newcomer_once_through_restores(void **state) {
    (void)state;
    enum { CROWD = 600 };
    bw_world_def def = world_def(8);
    def.max_targets = CROWD;
    bw_world *world = make_world_from(&def);
    for (uint32_t i = 0; i < CROWD; i++) {
        add_target(world, bw_shape_sphere(1), v3(7.005 + 0.02 * i, 0, 0));
    }
    shoot(world, add_aura(world, BW_FOREVER), v3(0, 0, 0), v3(4, 0, 0));
    static unsigned char snapshot[1 << 18];
    uint32_t hits = 0;
    for (uint32_t frame = 0; frame < 1000; frame++) {
        const bw_events events = step(world, 0.004);
        for (uint32_t i = 0; i < events.hit_count; i++, hits++) {
            assert_int_equal(events.hits[i].target.index, hits);
            assert_near(0.004 * frame + (double)events.hits[i].time, (1.005 + 0.02 * hits) / 4,
                        1e-4);
        }
        if (frame % 200 == 199) {
            const size_t size = bw_world_snapshot(world, snapshot, sizeof snapshot);
            assert_ok(bw_world_restore(world, snapshot, size));
        }
    }
    assert_int_equal(hits, CROWD);
}

static void pierce_by_part_counts_each_wall_of_a_mesh(void **state) {
    bw_world *world = *state;
    bw_vec3 corners[15];
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        const uint32_t wall = i / 3;
        corners[i] = v3(1 + wall, i % 3 == 0 ? 0 : 6.0 * (i % 3) - 9, i % 3 == 0 ? 3 : -3);
    }
    const bw_mesh_def mesh = {.positions = &corners[0].x, .vertex_count = 15, .triangle_count = 5};
    add_target(world, bw_shape_mesh(bw_mesh_create(world, &mesh)), v3(0, 0, 0));
    bw_bullet_def def = bw_bullet_def_default();
    def.pierce.count = BW_UNLIMITED;
    def.pierce.by_part = 1;
    for (uint32_t i = 0; i < 6; i++) {
        def.radius = i % 2 == 0 ? 0 : 0.2f;
        shoot(world, add_type(world, &def), v3(0, 0, 0), v3(9, 0, 0));
        assert_int_equal(play(world, 1.0, 1 + 12 * i * i)->hit_count, 5);
    }
}

static void a_full_pool_of_passages_is_named_and_hits_nothing_twice(void **state) {
    (void)state;
    bw_world_def def = world_def(8);
    def.max_passages = 6;
    bw_world *world = make_world_from(&def);
    for (uint32_t i = 0; i < 6; i++) {
        add_target(world, bw_shape_sphere(1), v3(0.1 * i, 0, 0));
    }
    const bw_bullet_id aura = shoot(world, add_aura(world, BW_FOREVER), v3(0, 0, 0), v3(0, 0, 0));
    assert_int_equal(play(world, 0.1, 60)->hit_count, 6);
    assert_int_equal(bw_world_last_error(world)->code, BW_OK);

    add_target(world, bw_shape_sphere(1), v3(0, 1, 0));
    const event_log *log = play(world, 0.1, 60);
    assert_refused(world, BW_ERROR_CAPACITY, "max_passages");
    assert_int_equal(log->hit_count, 1);
    assert_int_equal(log->hits[0].outcome, BW_OUTCOME_DIED);
    assert_false(bw_bullet_is_alive(world, aura));
}

static void a_graze_on_entry_waits_for_room_in_that_pool_and_comes_once(void **state) {
    (void)state;
    bw_world_def def = world_def(8);
    def.max_passages = 1;
    bw_world *world = make_world_from(&def);
    bw_target_def player = bw_target_def_default();
    player.shape = bw_shape_sphere(0.1f);
    player.graze_radius = 5;
    player.graze_on_entry = 1;
    bw_target_create(world, &player);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_bullet_id first = shoot(world, type, v3(2, 0, 0), v3(0, 0, 0));
    shoot(world, type, v3(3, 0, 0), v3(0, 0, 0));
    assert_int_equal(play(world, 0.5, 60)->graze_count, 1);
    assert_refused(world, BW_ERROR_CAPACITY, "max_passages");
    bw_bullet_kill(world, first);
    assert_int_equal(play(world, 0.5, 60)->graze_count, 1);
}

static void hits_that_overflow_keep_their_damage(void **state) {
    (void)state;
    bw_world_def def = world_def(512);
    def.max_hit_events = 10;
    bw_world *world = make_world_from(&def);
    const bw_target_id wall = add_target(world, bw_shape_box(1, 9, 9), v3(2, 0, 0));
    const bw_target_id player = add_target(world, bw_shape_sphere(1), v3(-5, 0, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    for (uint32_t i = 0; i < 400; i++) {
        shoot(world, type, v3(0, 0, 0), v3(i < 397 ? 10 : -10, 0, 0));
    }
    const bw_events events = step(world, 1.0);
    double lost[2] = {0, 0};
    for (uint32_t i = 0; i < events.hit_count; i++) {
        lost[SAME_ID(events.hits[i].target, player)] += (double)events.hits[i].damage;
    }
    assert_near(lost[0], get_target(world, wall).damage, 0);
    assert_near(lost[0], 397, 0);
    assert_near(lost[1], 3, 0);
    assert_int_equal(events.hit_count + events.missed, 400);
    assert_refused(world, BW_ERROR_CAPACITY, "max_hit_events");
}

static void by_default_every_bullet_can_hit_die_and_split_in_one_step(void **state) {
    (void)state;
    const uint32_t count = SIZED(20000, 3000);
    bw_world *world = make_world(2 * count);
    add_target(world, bw_shape_plane(v3(0, 0, 1)), v3(0, 0, -1));
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = 0;
    const bw_layer pair = bw_layer_ring(2, 0, 1);
    const bw_child split =
        bw_child_default(add_pattern(world, add_type(world, &def), &pair, 1), BW_TRIGGER_DEATH);
    def = bw_bullet_def_default();
    def.children = &split;
    def.child_count = 1;
    const bw_bullet_type_id type = add_type(world, &def);
    for (uint32_t i = 0; i < count; i++) {
        shoot(world, type, v3(0.01 * i, 0, 0), v3(0, 0, -100));
    }
    const bw_events events = step(world, 1.0 / 60);
    assert_int_equal(events.hit_count, count);
    assert_int_equal(events.volley_count, count);
    assert_int_equal(events.missed, 0);
    assert_int_equal(bw_world_stats(world).bullets, 2 * count);
    assert_int_equal(bw_world_last_error(world)->code, BW_OK);
}

static void a_bullet_hits_before_a_later_shot_recycles_it(void **state) {
    (void)state;
    bw_world_def def = world_def(1);
    def.when_full = BW_FULL_RECYCLE;
    bw_world *world = make_world_from(&def);
    add_target(world, bw_shape_sphere(0.4f), v3(0, 2, 0));
    shoot(world, add_plain_type(world, 0.1f), v3(0, 0, 0), v3(0, 10, 0));
    bw_emitter_def later = gun(world, 5, 1);
    later.delay = 0.2;
    later.count = 1;
    start(world, &later);
    const bw_events events = step(world, 0.25);
    assert_int_equal(events.hit_count, 1);
    assert_int_equal(events.deaths[0].cause, BW_DEATH_HIT);
}

static void a_bullet_is_recycled_on_its_curve_though_it_would_expire_in_that_step(void **state) {
    (void)state;
    bw_world_def def = world_def(1);
    def.when_full = BW_FULL_RECYCLE;
    bw_world *world = make_world_from(&def);
    bw_bullet_def shell = bw_bullet_def_default();
    shell.acceleration.y = -8;
    shell.lifetime = 0.9;
    shoot(world, add_type(world, &shell), v3(0, 0, 0), v3(2, 0, 0));
    bw_emitter_def later = gun(world, 5, 1);
    later.delay = 0.5;
    later.count = 1;
    start(world, &later);
    const bw_events events = step(world, 1);
    assert_int_equal(events.deaths[0].cause, BW_DEATH_RECYCLED);
    assert_vec3(events.deaths[0].position, 1, -1, 0, 1e-6);
}

static void a_child_gets_the_room_of_a_bullet_that_expires_at_that_moment(void **state) {
    (void)state;
    // One that has pierced something expires in its turn, and any other in bulk.
    for (int pierces = 0; pierces < 2; pierces++) {
        bw_world *world = make_world(2);
        add_target(world, bw_shape_sphere(1), v3(0, pierces ? 2 : -9, 0));
        bw_bullet_def def = bw_bullet_def_default();
        def.lifetime = 0.5;
        def.pierce.count = 1;
        const bw_bullet_type_id brief = add_type(world, &def);
        const bw_layer one = bw_layer_ring(1, 0, 1);
        bw_child child = bw_child_default(add_pattern(world, brief, &one, 1), BW_TRIGGER_TIME);
        child.delay = 0.5;
        def = bw_bullet_def_default();
        def.children = &child;
        def.child_count = 1;
        shoot(world, add_type(world, &def), v3(5, 0, 0), v3(1, 0, 0));
        shoot(world, brief, v3(0, 0, 0), v3(0, 10, 0));
        const bw_events events = step(world, 0.75);
        assert_int_equal(events.hit_count, pierces);
        assert_int_equal(events.volley_count, 1);
        assert_int_equal(bw_world_stats(world).bullets, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(an_aura_hits_what_spawns_in_it),
        WORLD_TEST(an_aura_inside_hundreds_hits_each_newcomer_once_through_restores),
        TEST_IN_WORLD(pierce_by_part_counts_each_wall_of_a_mesh),
        WORLD_TEST(a_full_pool_of_passages_is_named_and_hits_nothing_twice),
        WORLD_TEST(a_graze_on_entry_waits_for_room_in_that_pool_and_comes_once),
        WORLD_TEST(hits_that_overflow_keep_their_damage),
        WORLD_TEST(by_default_every_bullet_can_hit_die_and_split_in_one_step),
        WORLD_TEST(a_bullet_hits_before_a_later_shot_recycles_it),
        WORLD_TEST(a_bullet_is_recycled_on_its_curve_though_it_would_expire_in_that_step),
        WORLD_TEST(a_child_gets_the_room_of_a_bullet_that_expires_at_that_moment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

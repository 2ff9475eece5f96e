// Finding and cancelling bullets, and casting against targets.
#include "support.h"

// Ten bullets of radius 0.25 at x = 0 to 9, of teams 1 and 2 in turn.
static bw_bullet_type_id shoot_row(bw_world *world, bw_bullet_id bullets[10]) {
    const bw_bullet_type_id type = add_plain_type(world, 0.25f);
    for (uint32_t i = 0; i < 10; i++) {
        const bw_shot shot = {.position = v3(i, 0, 0), .team = 1 + i % 2, .user_data = i};
        bullets[i] = bw_bullet_shoot(world, type, &shot);
    }
    return type;
}

static size_t count_in(bw_world *world, bw_shape region, bw_transform transform) {
    bw_filter filter = bw_filter_default();
    filter.region = region;
    filter.transform = transform;
    return bw_bullets_find(world, &filter, NULL, NULL, 0);
}

static bw_cast_hit cast(bw_world *world, bw_cast query) {
    bw_cast_hit hit;
    assert_ok(bw_world_cast(world, &query, &hit));
    return hit;
}

static void a_region_picks_the_bullets_that_touch_it(void **state) {
    bw_world *world = *state;
    bw_bullet_id bullets[10];
    shoot_row(world, bullets);
    assert_int_equal(count_in(world, bw_shape_sphere(1.8f), at(v3(5, 0, 0))), 5);
    assert_int_equal(count_in(world, bw_shape_sphere(1.7f), at(v3(5, 0, 0))), 3);
    assert_int_equal(count_in(world, bw_shape_box(1, 6, 1), at(v3(5, 0, 0))), 1);
    assert_int_equal(count_in(world, bw_shape_box(1, 6, 1), turned(v3(5, 0, 0), PI / 2)), 7);
    assert_int_equal(count_in(world, bw_shape_plane(v3(1, 0, 0)), at(v3(1.8, 0, 0))), 3);
    const bw_shape capsule = bw_shape_capsule(v3(0, 0, 0), v3(3, 0, 0), 0.5f);
    assert_int_equal(count_in(world, capsule, at(v3(1, 0.7, 0))), 4);
}

static void a_filter_picks_by_type_team_attack_and_activity(void **state) {
    bw_world *world = *state;
    bw_bullet_id bullets[10];
    const bw_bullet_type_id row = shoot_row(world, bullets);
    bw_layer ring = bw_layer_ring(3, 1.0, 0.0);
    const bw_attack_id attack = fire(world, add_pattern(world, row, &ring, 1));
    ring.active_from = 5.0;
    fire(world, add_pattern(world, add_plain_type(world, 0.1f), &ring, 1));

    bw_filter filter = bw_filter_default();
    assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 13);
    filter.include_inactive = 1;
    assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 16);
    filter.type = row;
    assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 13);
    filter.except_team = 2;
    assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 8);
    filter.attack = attack;
    assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 3);
    filter = bw_filter_default();
    filter.team = 2;
    assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 5);
}

static void a_filter_takes_several_types(void **state) {
    bw_world *world = *state;
    bw_bullet_type_id types[4];
    for (uint32_t i = 0; i < 4; i++) {
        types[i] = add_plain_type(world, 0.1f);
        for (uint32_t k = 0; k < 1u << i; k++) {
            shoot(world, types[i], v3(k, 0, 0), v3(0, 0, 0));
        }
    }
    bw_filter filter = bw_filter_default();
    filter.types = types + 1;
    filter.type_count = 2;
    assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 2 + 4);
    filter.type = types[0];
    assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 1 + 2 + 4);

    const bw_bullet_type_id with_null[] = {types[3], {0, 0}};
    bw_filter wrong = filter;
    wrong.types = with_null;
    assert_int_equal(bw_bullets_cancel(world, &wrong), 0);
    assert_refused(world, BW_ERROR_STALE_ID, "filter.types is {0, 0}");
    assert_int_equal(bw_bullets_cancel(world, &filter), 1 + 2 + 4);
    assert_int_equal(bw_world_stats(world).bullets, 8);
}

static void finding_never_overruns_its_arrays(void **state) {
    bw_world *world = *state;
    bw_bullet_id bullets[10];
    shoot_row(world, bullets);
    const bw_filter filter = bw_filter_default();
    bw_bullet_id found[4] = {0};
    bw_vec3 positions[4] = {0};
    assert_int_equal(bw_bullets_find(world, &filter, found, positions, 3), 10);
    for (size_t i = 0; i < 3; i++) {
        assert_dvec3(widen(positions[i]), widen(get_bullet(world, found[i]).position), 0);
    }
    assert_null_id(found[3]);
    assert_vec3(positions[3], 0, 0, 0, 0);
}

static void the_nearest_bullet_obeys_the_filter(void **state) {
    bw_world *world = *state;
    bw_bullet_id bullets[10];
    shoot_row(world, bullets);
    bw_filter filter = bw_filter_default();
    assert_same_id(bw_bullets_nearest(world, &filter, v3(6.2, 50, 0)), bullets[6]);
    filter.team = 2;
    assert_same_id(bw_bullets_nearest(world, &filter, v3(6.2, 50, 0)), bullets[7]);
    filter.team = 3;
    assert_null_id(bw_bullets_nearest(world, &filter, v3(0, 0, 0)));
}

static void a_cancel_takes_only_what_its_filter_picks(void **state) {
    bw_world *world = *state;
    bw_bullet_id bullets[10];
    shoot_row(world, bullets);
    bw_filter filter = bw_filter_default();
    filter.region = bw_shape_sphere(4);
    filter.team = 2;
    assert_int_equal(bw_bullets_cancel(world, &filter), 2);
    for (uint32_t i = 0; i < 10; i++) {
        assert_int_equal(bw_bullet_is_alive(world, bullets[i]), i != 1 && i != 3);
    }
}

static void a_bomb_reports_every_bullet_of_a_full_world_with_its_position(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_layer ring = bw_layer_ring(32, 0.0, 5.0);
    const bw_pattern_id pattern = add_pattern(world, type, &ring, 1);
    for (uint32_t i = 0; i < 2048; i++) {
        shoot(world, type, v3(0, 0, 0), v3(0, 3, 4));
        if (i % 32 == 0) {
            fire(world, pattern);
        }
    }
    step(world, 1.0);
    const bw_filter everything = bw_filter_default();
    assert_int_equal(bw_bullets_cancel(world, &everything), 4096);

    const bw_events events = step(world, 1.0);
    assert_int_equal(events.death_count, 4096);
    assert_int_equal(events.attack_end_count, 64);
    for (uint32_t i = 0; i < events.death_count; i++) {
        assert_int_equal(events.deaths[i].cause, BW_DEATH_CANCELLED);
        assert_near(d3_length(widen(events.deaths[i].position)), 5, 1e-4);
    }
    assert_int_equal(bw_world_stats(world).nodes, 0);
}

static void a_cast_finds_the_first_surface_and_changes_nothing(void **state) {
    bw_world *world = *state;
    const bw_target_id ship = add_target(world, bw_shape_sphere(1), v3(9, 0, 0));
    const bw_part_id nose = add_part(world, ship, bw_shape_box(2, 2, 2), v3(-3, 0, 0));
    const uint64_t hash = bw_world_hash(world);
    bw_cast query = bw_cast_default(v3(0, 0.5, 0), v3(10, 0.5, 0));
    bw_cast_hit hit = cast(world, query);
    assert_same_id(hit.target, ship);
    assert_same_id(hit.part, nose);
    assert_near(hit.fraction, 0.5, 1e-6);
    assert_vec3(hit.point, 5, 0.5, 0, 1e-5);
    assert_vec3(hit.normal, -1, 0, 0, 1e-6);

    query.radius = 2.0f;
    assert_near(cast(world, query).fraction, 0.3, 1e-6);
    query.to = v3(2, 0, 0);
    assert_null_id(cast(world, query).target);
    hit = cast(world, bw_cast_default(v3(9, 0, 0), v3(9, 0, 0)));
    assert_same_id(hit.target, ship);
    assert_near(hit.fraction, 0, 0);
    assert_int_equal(bw_world_hash(world), hash);
}

static void a_cast_sees_the_latest_transform_and_skips_what_it_is_told_to(void **state) {
    bw_world *world = *state;
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_host(1);
    def.team = 3;
    def.groups = 4;
    const bw_target_id target = add_target_from(world, &def);
    step(world, 0.1);
    assert_ok(bw_target_move(world, target, at(v3(5, 50, 0))));
    const bw_cast plain = bw_cast_default(v3(0, 50, 0), v3(10, 50, 0));
    assert_near(cast(world, plain).fraction, 0.4, 1e-6);
    assert_null_id(cast(world, bw_cast_default(v3(-5, 0, 0), v3(5, 0, 0))).target);

    bw_cast others[] = {plain, plain, plain};
    others[0].groups = 3;
    others[1].team = 3;
    others[2].shooter = target;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_null_id(cast(world, others[i]).target);
    }
    assert_ok(bw_target_set_enabled(world, target, 0));
    assert_null_id(cast(world, plain).target);
}

static void trailed_bullets_come_once_each_in_pages_of_any_size(void **state) {
    (void)state;
    enum { COUNT = 700 };
    bw_world *world = make_world(2 * COUNT);
    bw_bullet_def def = bw_bullet_def_default();
    const bw_bullet_type_id plain = add_type(world, &def);
    def.trail = 3;
    const bw_bullet_type_id trailed = add_type(world, &def);
    for (uint32_t i = 0; i < COUNT; i++) {
        shoot(world, plain, v3(i, 0, 0), v3(0, 0, 0));
        shoot(world, trailed, v3(i, 0, 0), v3(0, 4, 0));
    }
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = 0.5f;
    bw_field_create(world, &slow);
    step(world, 0.5);

    static bw_trailed_bullet found[COUNT + 1];
    static const uint32_t capacities[] = {1, 33, 512, COUNT, COUNT + 1};
    for (size_t k = 0; k < COUNT_OF(capacities); k++) {
        bw_trailed_page page = {.bullets = found, .capacity = capacities[k]};
        uint32_t times[COUNT] = {0};
        do {
            assert_ok(bw_bullets_find_trailed(world, &page));
            for (uint32_t i = 0; i < page.count; i++) {
                const bw_vec3 position = get_bullet(world, found[i].bullet).position;
                assert_vec3(found[i].position, position.x, 1, 0, 1e-4);
                assert_near(found[i].age, 0.25, 1e-6);
                assert_near(found[i].time_scale, 0.5, 0);
                assert_int_equal(found[i].trail, 3);
                times[(uint32_t)position.x]++;
            }
        } while (page.count == page.capacity);
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_int_equal(times[i], 1);
        }
    }

    bw_trailed_page page = {.bullets = found, .capacity = 1, .cursor = UINT32_MAX};
    assert_ok(bw_bullets_find_trailed(world, &page));
    page.cursor = UINT64_MAX;
    assert_ok(bw_bullets_find_trailed(world, &page));
    assert_int_equal(page.count, 0);
    page.capacity = 0;
    assert_int_equal(bw_bullets_find_trailed(world, &page), BW_ERROR_ARGUMENT);
    page = (bw_trailed_page){.capacity = 1};
    assert_int_equal(bw_bullets_find_trailed(world, &page), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_bullets_find_trailed(world, NULL), BW_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(trailed_bullets_come_once_each_in_pages_of_any_size),
        TEST_IN_WORLD(a_region_picks_the_bullets_that_touch_it),
        TEST_IN_WORLD(a_filter_picks_by_type_team_attack_and_activity),
        TEST_IN_WORLD(a_filter_takes_several_types),
        TEST_IN_WORLD(finding_never_overruns_its_arrays),
        TEST_IN_WORLD(the_nearest_bullet_obeys_the_filter),
        TEST_IN_WORLD(a_cancel_takes_only_what_its_filter_picks),
        TEST_IN_WORLD(a_bomb_reports_every_bullet_of_a_full_world_with_its_position),
        TEST_IN_WORLD(a_cast_finds_the_first_surface_and_changes_nothing),
        TEST_IN_WORLD(a_cast_sees_the_latest_transform_and_skips_what_it_is_told_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

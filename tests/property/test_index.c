// Queries pick the same bullets in the same order, with the index of bullets and without it.
#include "digest.h"
#include "everything.h"
#include "support.h"
#include "world/world.h"

enum { MOST = 4096, FRAMES = SIZED(160, 40), QUERIES = 40 };

// Two worlds that get the same calls. The second is never given its index.
typedef struct twins {
    bw_world *worlds[2];
    everything scenes[2];
    rng random;
    bw_bullet_id found[MOST];
    size_t count;
    uint32_t indexed, picked;
} twins;

static bw_world *world_of(twins *both, size_t i) {
    if (i == 1) {
        both->worlds[1]->bullet_index.state = BW_INDEX_SPENT;
    }
    return both->worlds[i];
}

static bw_filter random_filter(twins *both) {
    rng *const random = &both->random;
    const float size = (float)random_between(random, 0, random_chance(random, 0.1) ? 40 : 4);
    const bw_shape regions[] = {bw_shape_sphere(size),
                                bw_shape_box(size + 0.1f, 3, 1),
                                bw_shape_capsule(v3(1, 0, 0), v3(size, 2, 0), 0.5f),
                                bw_shape_plane(v3(1, 0, 0)),
                                {.kind = BW_SHAPE_NONE}};
    bw_filter filter = bw_filter_default();
    filter.region = regions[random_below(random, COUNT_OF(regions))];
    filter.transform = random_transform(random, 12);
    filter.transform.position.z /= 8;
    filter.include_inactive = random_chance(random, 0.5);
    if (random_chance(random, 0.3)) {
        filter.types = both->scenes[0].types + random_below(random, 4);
        filter.type_count = random_below(random, 4);
        filter.except_team = random_below(random, 3);
    }
    return filter;
}

static void compare_queries(twins *both, const bw_filter *filter) {
    static bw_bullet_id ids[MOST];
    static bw_vec3 positions[2][MOST];
    both->count = bw_bullets_find(world_of(both, 1), filter, both->found, positions[1], MOST);
    assert_int_equal(bw_bullets_find(both->worlds[0], filter, NULL, NULL, 0), both->count);
    assert_int_equal(bw_bullets_find(both->worlds[0], filter, ids, positions[0], MOST),
                     both->count);
    for (size_t i = 0; i < both->count; i++) {
        assert_same_id(ids[i], both->found[i]);
        assert_dvec3(widen(positions[0][i]), widen(positions[1][i]), 0);
    }
    // New bullets lie on top of each other at the origin, so there the order decides.
    const double extents[] = {0, 10, 10, 1e4};
    const bw_vec3 point = random_point(&both->random, extents[random_below(&both->random, 4)]);
    const bw_bullet_id nearest = bw_bullets_nearest(both->worlds[0], filter, point);
    const bw_bullet_id expected = bw_bullets_nearest(world_of(both, 1), filter, point);
    assert_same_id(nearest, expected);
    if (both->worlds[0]->bullet_index.state == BW_INDEX_READY) {
        both->indexed++;
        both->picked += (uint32_t)both->count;
    }
}

static void change(twins *both, size_t i, const bw_filter *filter, rng random) {
    bw_world *const world = world_of(both, i);
    const everything *const scene = &both->scenes[i];
    const bw_bullet_id bullet = both->found[0];
    const bw_vec3 vector = random_point(&random, 5);
    const bw_bullet_type_id type = scene->types[random_below(&random, COUNT_OF(scene->types))];
    const bw_shot shot = {.position = random_chance(&random, 0.5) ? vector : v3(0, 0, 0)};
    const bw_fire_def from = bw_fire_def_default();
    const uint32_t choice = random_below(&random, 200);
    if (choice < 40) {
        assert_id(bw_bullet_shoot(world, type, &shot));
    } else if (choice < 44) {
        (void)bw_attack_fire(world, scene->patterns[choice % COUNT_OF(scene->patterns)], &from);
    } else if (both->count == 0) {
        return;
    } else if (choice < 60) {
        assert_ok(bw_bullet_kill(world, bullet));
    } else if (choice < 80) {
        assert_ok(bw_bullet_set_velocity(world, bullet, vector));
    } else if (choice < 86 && both->count < 50) {
        assert_int_equal(bw_bullets_cancel(world, filter), both->count);
    } else if (choice == 90) {
        assert_ok(bw_bullet_set_position(world, bullet, vector));
    } else if (choice == 91) {
        assert_ok(bw_bullet_set_type(world, bullet, type));
    } else if (choice == 92) {
        assert_ok(bw_world_shift_origin(world, v3(0.25, 0, 0)));
    }
}

static void the_index_changes_no_result_whatever_happens_between_queries(void **state) {
    (void)state;
    static twins both;
    both = (twins){.random = {14}};
    const bw_world_def def = everything_world_def();
    for (size_t i = 0; i < 2; i++) {
        both.worlds[i] = make_world_from(&def);
        assert_true(everything_begin(&both.scenes[i], both.worlds[i]));
    }
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < 2; i++) {
            everything_act(&both.scenes[i], both.worlds[i]);
            everything_step(&both.scenes[i], both.worlds[i]);
        }
        for (uint32_t query = 0; query < QUERIES; query++) {
            const bw_filter filter = random_filter(&both);
            compare_queries(&both, &filter);
            const rng choices = {random_bits(&both.random)};
            for (size_t i = 0; i < 2 && frame % 4 != 0; i++) {
                change(&both, i, &filter, choices);
            }
        }
        assert_int_equal(bw_world_hash(both.worlds[0]), bw_world_hash(both.worlds[1]));
        assert_int_equal(digest_events(0, both.worlds[0]), digest_events(0, both.worlds[1]));
    }
    assert_in_range(both.indexed, FRAMES * QUERIES / 4, FRAMES * QUERIES);
    assert_in_range(both.picked, both.indexed, UINT32_MAX);
}

static void a_few_queries_build_no_index_and_many_build_one_a_step(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.25f);
    bw_bullet_id last = {0, 0};
    for (int i = 0; i < 900; i++) {
        last = shoot(world, type, v3(i % 30, floor(i / 30.0), 0), v3(0, 0, 0));
    }
    bw_filter filter = bw_filter_default();
    filter.region = bw_shape_sphere(2);
    filter.transform = at(v3(10, 10, 0));
    for (int frame = 0; frame < 2; frame++) {
        step(world, 0.1);
        for (int i = 0; i < 20; i++) {
            // The points of a lattice within 2.25 of one of them.
            assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 21);
            assert_true(i != 3 || world->bullet_index.state == BW_INDEX_UNBUILT);
        }
        assert_int_equal(world->bullet_index.state, BW_INDEX_READY);
        assert_ok(bw_bullet_set_position(world, last, v3(10, 10, 1)));
        for (int i = 0; i < 20; i++) {
            assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 22);
        }
        assert_int_equal(world->bullet_index.state, BW_INDEX_SPENT);
        assert_ok(bw_bullet_set_position(world, last, v3(1e9, 0, 0)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_index_changes_no_result_whatever_happens_between_queries),
        TEST_IN_WORLD(a_few_queries_build_no_index_and_many_build_one_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Bullets that the step takes together must each do what they would alone.
#include "support.h"

#include <stdlib.h>

#define TAU 6.283185307179586

enum { PATTERNS = 6, ATTACKS = 200, MOST = 20000 };

/// Pattern `k` turns at k/4 radians a second, and then is a ring of k + 1 that grows at 2 a second.
static dvec3 place_in_ring(uint32_t k, uint32_t leaf, double age, double x) {
    const double angle = 0.25 * k * age + TAU * leaf / (k + 1);
    return d3(x + (1 + 2 * age) * cos(angle), (1 + 2 * age) * sin(angle), 0);
}

typedef struct drawn {
    float position[3], radius;
    bw_bullet_id id;
} drawn;

/// Draws the bullets, and writes where each is by its slot.
static size_t draw_by_slot(bw_world *world, float interpolation, bw_vec3 *places) {
    static drawn instances[MOST];
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    view.stride = sizeof(drawn);
    view.id_offset = offsetof(drawn, id);
    view.interpolation = interpolation;
    const size_t count = bw_world_write_instances(world, &view, instances, MOST);
    for (size_t i = 0; i < count; i++) {
        const float *const at = instances[i].position;
        places[instances[i].id.index] = v3(at[0], at[1], at[2]);
    }
    return count;
}

static void small_attacks_keep_their_own_ages_and_places(void **state) {
    (void)state;
    static bw_bullet_id leaves[ATTACKS][PATTERNS];
    static bw_vec3 places[MOST];
    // One pattern fills several batches, and six take turns in more than there are.
    for (uint32_t kinds = 1; kinds <= PATTERNS; kinds += PATTERNS - 1) {
        bw_world *world = make_world(MOST);
        const bw_bullet_type_id type = add_plain_type(world, 0.1f);
        bw_pattern_id patterns[PATTERNS];
        for (uint32_t k = 0; k < PATTERNS; k++) {
            const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 0.25 * k),
                                       bw_layer_ring(k + 1, 1, 2)};
            patterns[k] = add_pattern(world, type, layers, 2);
        }
        for (uint32_t i = 0; i < ATTACKS; i++) {
            bw_fire_def def = bw_fire_def_default();
            def.transform = bw_transform_at((float)i, 0, 0);
            def.age = 0.01 * i;
            bw_attack_bullets(world, fire_from(world, patterns[(i % kinds + 2) % PATTERNS], &def),
                              leaves[i], PATTERNS);
        }
        for (uint32_t i = 0; i < ATTACKS; i += 3) {
            bw_bullet_kill(world, leaves[i][0]);
        }
        play(world, 0.5, 8);
        for (int half = 1; half <= 2; half++) {
            draw_by_slot(world, 0.5f * (float)half, places);
            for (uint32_t i = 0; i < ATTACKS; i++) {
                const uint32_t k = (i % kinds + 2) % PATTERNS;
                for (uint32_t leaf = i % 3 == 0 ? 1 : 0; leaf <= k; leaf++) {
                    const dvec3 expected =
                        place_in_ring(k, leaf, 0.01 * i + 0.375 + 0.0625 * half, i);
                    assert_vec3(places[leaves[i][leaf].index], expected.x, expected.y, 0, 1e-4);
                }
            }
        }
        free_world(world);
    }
}

static void bullets_that_turn_from_different_moments_each_keep_to_their_circle(void **state) {
    (void)state;
    static bw_vec3 places[MOST];
    bw_world *world = make_world(MOST);
    bw_bullet_def def = bw_bullet_def_default();
    def.steering.turn = 0.5f;
    const bw_bullet_type_id type = add_type(world, &def);
    enum { SHOTS = 120 };
    bw_bullet_id bullets[SHOTS];
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        bullets[i] = shoot(world, type, v3(0, -8, 0), v3(4, 0, 0));
        step(world, 1.0 / 60);
    }
    draw_by_slot(world, 1.0f, places);
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        const double angle = 0.5 * (double)(SHOTS - i) / 60;
        const bw_vec3 position = get_bullet(world, bullets[i]).position;
        assert_vec3(position, 8 * sin(angle), -8 * cos(angle), 0, 1e-4);
        assert_vec3(places[bullets[i].index], position.x, position.y, position.z, 0);
    }
    free_world(world);
}

static void one_of_a_volley_takes_another_target_by_itself(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.steering.homing = 20;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_target_id left = add_target(world, bw_shape_sphere(1), v3(0, 1000, 0));
    const bw_target_id right = add_target(world, bw_shape_sphere(1), v3(0, -1000, 0));
    bw_shot shot = bw_shot_default();
    shot.velocity = v3(2, 0, 0);
    shot.target = left;
    bw_bullet_id bullets[64];
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        bullets[i] = bw_bullet_shoot(world, type, &shot);
    }
    play(world, 0.5, 60);
    bw_bullet_set_target(world, bullets[40], right);
    play(world, 0.5, 60);
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        assert_vec3(get_bullet(world, bullets[i]).velocity, 0, i == 40 ? -2 : 2, 0, 2e-3);
    }
}

static void many_deaths_are_each_reported_once_and_counted_if_they_do_not_fit(void **state) {
    (void)state;
    enum { ROOM = MOST - 3000 };
    bw_world_def world_of = world_def(MOST);
    world_of.max_death_events = ROOM;
    bw_world *world = make_world_from(&world_of);
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 0.25;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_layer ring = bw_layer_ring(10, 1, 0);
    const bw_pattern_id pattern = add_pattern(world, type, &ring, 1);
    for (uint32_t i = 0; i < MOST / 20; i++) {
        fire(world, pattern);
    }
    for (uint32_t i = 0; i < MOST / 2; i++) {
        shoot(world, type, v3(0, 0, 0), v3(4, 0, 0));
    }
    bw_world_step(world, 0.5);
    const bw_events events = bw_world_events(world);
    assert_int_equal(events.death_count, ROOM);
    assert_int_equal(events.missed, MOST - ROOM);
    assert_int_equal(events.attack_end_count, MOST / 20);
    bool *const seen = calloc(MOST, sizeof *seen);
    for (uint32_t i = 0; i < ROOM; i++) {
        const bw_death_event *const death = &events.deaths[i];
        assert_false(seen[death->bullet.index]);
        seen[death->bullet.index] = true;
        assert_int_equal(death->cause, BW_DEATH_LIFETIME);
        assert_near(death->time, 0.25, 1e-6);
        assert_near(hypot((double)death->position.x, (double)death->position.y), 1, 1e-5);
    }
    assert_int_equal(bw_world_stats(world).bullets + bw_world_stats(world).nodes, 0);
    free(seen);
    free_world(world);
}

static void a_bullet_pierces_each_of_a_row_of_balls_once_however_the_steps_fall(void **state) {
    (void)state;
    static const double rates[] = {4, 60, 240};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *world = make_world(64);
        bw_bullet_def def = bw_bullet_def_default();
        def.pierce.count = BW_UNLIMITED;
        bw_target_id balls[20];
        for (size_t k = 0; k < COUNT_OF(balls); k++) {
            balls[k] = add_target(world, bw_shape_sphere(0.5f), v3(1 + 0.75f * (float)k, 0, 0));
        }
        shoot(world, add_type(world, &def), v3(0, 0, 0), v3(8, 0, 0));
        const event_log *const log = play(world, 2.5, rates[i]);
        assert_int_equal(log->hit_count, COUNT_OF(balls));
        for (size_t k = 0; k < COUNT_OF(balls); k++) {
            assert_int_equal(log->hits[k].target.index, balls[k].index);
            assert_vec3(log->hits[k].point, 0.5 + 0.75 * (double)k, 0, 0, 1e-4);
        }
        // It has come out of the first, so that can be hit again.
        bw_target_teleport(world, balls[0], bw_transform_at(22, 0, 0));
        assert_int_equal(play(world, 0.5, rates[i])->hit_count, 1);
        free_world(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(small_attacks_keep_their_own_ages_and_places),
        WORLD_TEST(bullets_that_turn_from_different_moments_each_keep_to_their_circle),
        TEST_IN_WORLD(one_of_a_volley_takes_another_target_by_itself),
        WORLD_TEST(many_deaths_are_each_reported_once_and_counted_if_they_do_not_fit),
        WORLD_TEST(a_bullet_pierces_each_of_a_row_of_balls_once_however_the_steps_fall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

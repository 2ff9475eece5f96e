// A forecast finds what stepping then gives, and leaves no mark.
#include "digest.h"
#include "everything.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { SENSOR = 1, WALL = 2, KINDS = 10, SHOTS = 150, MOST = 1024 };

#define DT (1.0 / 60)
#define SECONDS 2.0

static bw_forecast_def lend_memory(bw_world *world, double step) {
    static unsigned char memory[1 << 22];
    const size_t size = bw_forecast_memory_size(world);
    assert_in_range(size, 1, sizeof memory - 1);
    // At the end of its array, so that a sanitizer sees any overrun.
    bw_forecast_def def = bw_forecast_def_default(memory + sizeof memory - size, size);
    def.seconds = SECONDS;
    def.step = step;
    return def;
}

/// A flat room with a pillar, a wall that breaks and a field, and bullets of every kind of motion.
typedef struct room {
    bw_world *world;
    bw_bullet_type_id types[KINDS];
} room;

static void define_kinds(room *here) {
    bw_bullet_def defs[KINDS];
    for (uint32_t i = 0; i < KINDS; i++) {
        defs[i] = bw_bullet_def_default();
        defs[i].hurts = SENSOR | WALL;
        defs[i].stopped_by = WALL;
        defs[i].pierce.count = BW_UNLIMITED;
        defs[i].lifetime = 1.5 + 0.1 * i;
    }
    defs[1].bounce = (bw_bounce){.count = 3, .keep = 0.9f, .scatter = 0.3f};
    defs[2].acceleration = v3(0, -6, 0);
    defs[2].bounce.count = 2;
    defs[3].steering.turn = 1.5f;
    defs[3].drag = 0.3f;
    defs[4].steering.homing = 2;
    defs[4].steering.homing_groups = WALL;
    defs[5].hitbox_length = 1;
    defs[5].bounce.count = 1;
    defs[6].sticks = true;
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges.wrap = BW_SIDES_X;
    traits.edges.reflect = BW_SIDES_Y;
    defs[7].traits = &traits;
    bw_change changes[] = {bw_change_default(BW_TRIGGER_TIME), bw_change_default(BW_TRIGGER_TIME),
                           bw_change_default(BW_TRIGGER_NEAR)};
    changes[0].at = 0.3;
    changes[0].effects.speed = 1;
    changes[0].effects.over = 0.2f;
    changes[1].at = 0.71;
    changes[1].effects.turn = 2;
    changes[1].effects.speed = 9;
    changes[2].groups = WALL;
    changes[2].within = 1;
    changes[2].effects.turn = 1;
    defs[8].changes = changes;
    defs[8].change_count = 2;
    defs[9].changes = changes + 1;
    defs[9].change_count = 2;
    for (uint32_t i = 0; i < KINDS; i++) {
        here->types[i] = add_type(here->world, &defs[i]);
        changes[2].effects.become = here->types[0];
    }
}

static room open_room(void) {
    bw_world_def def = world_def(MOST);
    def.has_bounds = true;
    def.bounds_min = v3(-9, -9, -1);
    def.bounds_max = v3(9, 9, 1);
    room here = {.world = make_world_from(&def)};
    add_target_in(here.world, WALL, bw_shape_sphere(1.5f), v3(-4, 3, 0));
    add_target_in(here.world, WALL, bw_shape_box(12, 1, 2), v3(0, -7, 0));
    const bw_target_id screen =
        add_target_in(here.world, WALL, bw_shape_box(0.3f, 6, 2), v3(3, 0, 0));
    assert_ok(bw_target_set_health(here.world, screen, 8));
    bw_field_def wind = bw_field_def_default();
    wind.shape = bw_shape_sphere(2.5f);
    wind.transform = bw_transform_at(5, -4, 0);
    wind.acceleration = v3(0, 9, 0);
    assert_id(bw_field_create(here.world, &wind));
    define_kinds(&here);
    return here;
}

static bw_shot draw_shot(rng *random) {
    const bw_vec3 place = random_point(random, 5);
    const bw_vec3 velocity = random_point(random, 12);
    return (bw_shot){.position = v3((double)place.x, (double)place.y, 0),
                     .velocity = v3((double)velocity.x, (double)velocity.y, 0)};
}

static void fill_room(const room *here, rng random) {
    for (uint32_t i = 0; i < SHOTS; i++) {
        const bw_shot shot = draw_shot(&random);
        assert_id(bw_bullet_shoot(here->world, here->types[i % KINDS], &shot));
    }
    const bw_layer flower[] = {bw_layer_rotate(BW_AXIS_Z, random_between(&random, -1, 1)),
                               bw_layer_ring(8, 0, 3), bw_layer_rotate(BW_AXIS_Z, -3),
                               bw_layer_ring(16, 0.6, 0)};
    fire(here->world, add_pattern(here->world, here->types[1], flower, COUNT_OF(flower)));
    step(here->world, DT);
}

/// Plays on with a target in the shape's place, and notes each bullet's first hit on it.
static void play_with_sensor(bw_world *world, const bw_forecast_shape *shape,
                             bw_hit_event *firsts) {
    const bw_target_id sensor =
        add_target_in(world, SENSOR, shape->shape, shape->transform.position);
    for (int frame = 0; frame < (int)(SECONDS / DT + 0.5); frame++) {
        const dvec3 moved = d3_scale(widen(shape->velocity), (frame + 1) * DT);
        assert_ok(bw_target_move(world, sensor,
                                 at(narrow(d3_add(widen(shape->transform.position), moved)))));
        const bw_events events = step(world, DT);
        for (const bw_hit_event *hit = events.hits; hit < events.hits + events.hit_count; hit++) {
            if (SAME_ID(hit->target, sensor) && firsts[hit->bullet.index].bullet.generation == 0) {
                firsts[hit->bullet.index] = *hit;
                firsts[hit->bullet.index].time += (float)(frame * DT);
            }
        }
    }
}

static void the_bullets_that_are_foreseen_hit_a_target_in_that_place(void **state) {
    (void)state;
    const bw_shape shapes[] = {bw_shape_sphere(1.5f), bw_shape_box(1, 5, 1),
                               bw_shape_capsule(v3(-1, -1, 0), v3(1, 1, 0), 0.5f)};
    const bw_filter all = bw_filter_default();
    static bw_forecast_touch touches[MOST];
    static bw_hit_event firsts[MOST];
    uint32_t kinds = 0;
    for (uint32_t seed = 0; seed < SIZED(24, 6); seed++) {
        const room here = open_room();
        fill_room(&here, (rng){seed});
        bw_forecast_shape shape = bw_forecast_shape_default(shapes[seed % 3], v3(6, 1, 0));
        shape.velocity.y = seed % 4 < 2 ? 0 : -1.5f;
        const bw_forecast_def def = lend_memory(here.world, seed % 2 == 0 ? DT : 0);
        const size_t count = bw_bullets_forecast(here.world, &def, &all, &shape, touches, MOST);
        memset(firsts, 0, sizeof firsts);
        play_with_sensor(here.world, &shape, firsts);
        size_t hits = 0;
        for (uint32_t i = 0; i < MOST; i++) {
            hits += firsts[i].bullet.generation != 0;
        }
        assert_int_equal(count, hits);
        for (const bw_forecast_touch *touch = touches; touch < touches + count; touch++) {
            const bw_hit_event *const hit = &firsts[touch->bullet.index];
            assert_same_id(touch->bullet, hit->bullet);
            assert_same_id(touch->type, hit->type);
            assert_near(touch->time, hit->time, def.step > 0 ? 1e-4 : 3e-3);
            assert_dvec3(widen(touch->velocity), widen(hit->velocity), def.step > 0 ? 1e-3 : 0.1);
            assert_true(touch == touches || touch[-1].time <= touch->time);
            kinds |= 1u << touch->type.index;
        }
        free_world(here.world);
    }
    assert_int_equal(kinds, (1u << KINDS) - 1);
}

static dvec3 on_path(const bw_path_point *points, size_t count, double time) {
    size_t i = 1;
    while (i + 1 < count && (double)points[i].time < time) {
        i++;
    }
    return d3_lerp(widen(points[i - 1].position), widen(points[i].position),
                   (time - (double)points[i - 1].time) /
                       (double)(points[i].time - points[i - 1].time));
}

static void a_shot_takes_the_path_that_was_foreseen(void **state) {
    (void)state;
    static bw_path_point points[MOST];
    rng random = {9};
    uint32_t hits = 0;
    uint32_t jumps = 0;
    const room here = open_room();
    for (uint32_t i = 0; i < SIZED(300, 40); i++) {
        const bw_shot shot = draw_shot(&random);
        bw_forecast_def def = lend_memory(here.world, i / KINDS % 2 == 0 ? DT : 0);
        def.seconds = 3;
        const size_t count =
            bw_shot_forecast(here.world, &def, here.types[i % KINDS], &shot, points, MOST);
        assert_in_range(count, 2, MOST);
        const bw_bullet_id bullet = bw_bullet_shoot(here.world, here.types[i % KINDS], &shot);
        const double tolerance = def.step > 0 ? 5e-3 : 0.02;
        const bw_path_point *next = points;
        for (int frame = 0; bw_bullet_is_alive(here.world, bullet); frame++) {
            const bw_events events = step(here.world, DT);
            for (uint32_t k = 0; k < events.hit_count; k++, next++, hits++) {
                while (next < points + count - 1 && next->target.generation == 0) {
                    next++;
                }
                assert_same_id(next->target, events.hits[k].target);
                assert_near(next->time, frame * DT + (double)events.hits[k].time, tolerance / 4);
            }
            if (events.death_count > 0) {
                assert_dvec3(widen(points[count - 1].position), widen(events.deaths[0].position),
                             tolerance);
            } else {
                assert_dvec3(on_path(points, count, (frame + 1) * DT),
                             widen(get_bullet(here.world, bullet).position), tolerance);
            }
        }
        for (size_t k = 0; k < count; k++) {
            jumps += points[k].jumped;
        }
    }
    assert_true(hits > SIZED(50, 5) && jumps > 0);
}

static uint64_t digest_of_all(bw_world *world) {
    static float matrices[2000][16];
    const bw_stats stats = bw_world_stats(world);
    bw_view view = bw_view_default();
    view.interpolation = 0.5f;
    const size_t count = bw_world_write_instances(world, &view, matrices, COUNT_OF(matrices));
    const char *const message = bw_world_last_error(world)->message;
    uint64_t digest = digest_events(bw_world_hash(world), world);
    digest = digest_bytes(digest_bytes(digest, &stats, sizeof stats), message, strlen(message));
    return digest_bytes(digest, matrices, count * sizeof *matrices);
}

static void forecasts_leave_no_mark_on_a_scene_of_every_feature(void **state) {
    (void)state;
    const bw_world_def def = everything_world_def();
    bw_world *const worlds[] = {make_world_from(&def), make_world_from(&def)};
    everything scenes[2];
    const bw_filter all = bw_filter_default();
    const bw_forecast_shape shape = bw_forecast_shape_default(bw_shape_sphere(5), v3(0, 0, 0));
    const bw_shot shot = {.velocity = {9, 3, 0}};
    size_t touches = 0;
    for (int i = 0; i < 2; i++) {
        assert_true(everything_begin(&scenes[i], worlds[i]));
    }
    for (uint32_t frame = 0; frame < SIZED(150, 40); frame++) {
        everything_act(&scenes[0], worlds[0]);
        everything_act(&scenes[1], worlds[1]);
        bw_forecast_def ahead = lend_memory(worlds[0], 0);
        ahead.seconds = 0.3;
        touches +=
            frame % 3 == 0 ? bw_bullets_forecast(worlds[0], &ahead, &all, &shape, NULL, 0) : 0;
        assert_true(bw_shot_forecast(worlds[0], &ahead, scenes[0].types[frame % SCENE_BULLET_TYPES],
                                     &shot, NULL, 0) >= 2);
        assert_int_equal(digest_of_all(worlds[0]), digest_of_all(worlds[1]));
        everything_step(&scenes[0], worlds[0]);
        everything_step(&scenes[1], worlds[1]);
    }
    assert_true(touches > 100);
}

static void a_filter_picks_and_a_target_in_the_same_place_hides_nothing(void **state) {
    bw_world *const world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.name = "orb";
    const bw_bullet_type_id orb = add_type(world, &def);
    const bw_forecast_shape shape = bw_forecast_shape_default(bw_shape_sphere(1), v3(0, 0, 0));
    add_target(world, shape.shape, v3(0, 0, 0));
    rng random = {2};
    for (uint32_t i = 0; i < 100; i++) {
        const bw_vec3 from = random_vector(&random, 2.1 + i);
        const bw_shot shot = {.position = from,
                              .velocity = narrow(d3_scale(d3_unit(widen(from)), -40)),
                              .user_data = i,
                              .team = 1 + i % 2};
        assert_id(bw_bullet_shoot(world, orb, &shot));
    }
    def.radius = 9;
    add_type(world, &def); // Those in flight are now all that holds their version.
    bw_filter odd = bw_filter_default();
    odd.team = 2;
    bw_forecast_def ahead = lend_memory(world, 0);
    ahead.seconds = 9;
    bw_forecast_touch touches[3];
    assert_int_equal(bw_bullets_forecast(world, &ahead, &odd, &shape, touches, 3), 50);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(touches[i].user_data, 2 * i + 1);
        assert_near(touches[i].time, (2 * i + 2) / 40.0, 1e-5);
        assert_near(d3_length(widen(touches[i].point)), 1, 1e-5);
    }
    assert_int_equal(play(world, 3, 60)->hit_count, 100);
}

static void bad_forecasts_are_refused(void **state) {
    bw_world *const world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_shot shot = bw_shot_default();
    const bw_filter all = bw_filter_default();
    bw_forecast_shape shape = bw_forecast_shape_default(bw_shape_sphere(-1), v3(0, 0, 0));
    bw_forecast_def def = lend_memory(world, 0);
    assert_int_equal(bw_bullets_forecast(world, &def, &all, &shape, NULL, 0), 0);
    assert_refused(world, BW_ERROR_ARGUMENT, "shape.radius");
    assert_int_equal(bw_shot_forecast(world, &def, type, &shot, NULL, 1), 0);
    assert_refused(world, BW_ERROR_ARGUMENT, "points");
    def.memory_size--;
    assert_int_equal(bw_shot_forecast(world, &def, type, &shot, NULL, 0), 0);
    assert_refused(world, BW_ERROR_CAPACITY, "memory_size");
    def.step = 1e-9;
    assert_int_equal(bw_shot_forecast(world, &def, type, &shot, NULL, 0), 0);
    assert_refused(world, BW_ERROR_ARGUMENT, "step");
    def.seconds = BW_FOREVER;
    assert_int_equal(bw_shot_forecast(world, &def, type, &shot, NULL, 0), 0);
    assert_refused(world, BW_ERROR_ARGUMENT, "seconds");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_bullets_that_are_foreseen_hit_a_target_in_that_place),
        WORLD_TEST(a_shot_takes_the_path_that_was_foreseen),
        WORLD_TEST(forecasts_leave_no_mark_on_a_scene_of_every_feature),
        TEST_IN_WORLD(a_filter_picks_and_a_target_in_the_same_place_hides_nothing),
        TEST_IN_WORLD(bad_forecasts_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// What reaches the host's instance buffer, and where: layouts, ranges, order and culling.
#include "support.h"

#include <string.h>

enum { UNTOUCHED = 0x5A };

typedef struct sprite {
    bw_vec3 position;
    float radius;
    bw_bullet_id id;
} sprite;

static bw_view sprite_view(void) {
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    view.stride = sizeof(sprite);
    view.id_offset = offsetof(sprite, id);
    return view;
}

static void assert_untouched(const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(((const unsigned char *)bytes)[i], UNTOUCHED);
    }
}

static void each_layout_writes_its_floats_and_no_more(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.size = v3(2, 3, 1);
    bw_fire_def fired = bw_fire_def_default();
    fired.transform = turned(v3(7, 8, 9), PI / 2);
    fire_from(world, add_pattern(world, add_type(world, &def), NULL, 0), &fired);
    const size_t counts[] = {16, 12, 6, 4, 8};
    const float expected[][16] = {{0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1},
                                  {0, -3, 0, 7, 2, 0, 0, 8, 0, 0, 1, 9},
                                  {0, 2, -3, 0, 7, 8},
                                  {7, 8, 9, 3},
                                  {0, -3, 0, 7, 2, 0, 0, 8}};
    for (uint32_t layout = 0; layout < COUNT_OF(counts); layout++) {
        float floats[20];
        memset(floats, UNTOUCHED, sizeof floats);
        bw_view view = bw_view_default();
        view.layout = layout;
        assert_int_equal(bw_world_write_instances(world, &view, floats, 1), 1);
        for (size_t i = 0; i < counts[layout]; i++) {
            assert_near(floats[i], expected[layout][i], 1e-5);
        }
        assert_untouched(floats + counts[layout], sizeof floats - counts[layout] * sizeof(float));
    }
}

static void attributes_go_to_their_offsets_and_gaps_are_kept(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.color = 0x11223344u;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_shot shot = {.user_data = 0xABCDEF0123456789u};
    const bw_bullet_id free_bullet = bw_bullet_shoot(world, type, &shot);
    bw_fire_def fired = bw_fire_def_default();
    fired.user_data = 6;
    fired.age = 2.0;
    const bw_bullet_id leaf =
        get_leaf(world, fire_from(world, add_pattern(world, type, NULL, 0), &fired), 0);
    step(world, 0.5);

    struct record {
        float sphere[4];
        uint32_t gap;
        uint32_t user_data[2]; // Aligned to 4 bytes only.
        unsigned char color[4];
        bw_bullet_id id;
        float age;
    } records[2];
    memset(records, UNTOUCHED, sizeof records);
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    view.stride = sizeof records[0];
    view.user_data_offset = offsetof(struct record, user_data);
    view.color_offset = offsetof(struct record, color);
    view.id_offset = offsetof(struct record, id);
    view.age_offset = offsetof(struct record, age);
    assert_int_equal(bw_world_write_instances(world, &view, records, 2), 2);

    assert_same_id(records[0].id, free_bullet);
    assert_same_id(records[1].id, leaf);
    assert_memory_equal(records[0].user_data, &shot.user_data, sizeof shot.user_data);
    assert_memory_equal(records[1].user_data, &fired.user_data, sizeof fired.user_data);
    assert_near(records[0].age, 0.5, 0);
    assert_near(records[1].age, 2.5, 0);
    for (size_t i = 0; i < 2; i++) {
        assert_memory_equal(records[i].color, "\x11\x22\x33\x44", 4);
        assert_untouched(&records[i].gap, sizeof records[i].gap);
    }
}

static void each_type_gets_one_range_of_its_active_bullets(void **state) {
    bw_world *world = *state;
    bw_bullet_type_id types[3];
    for (uint32_t i = 0; i < 3; i++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.user_data = i;
        def.color = 100 + i;
        types[i] = add_type(world, &def);
    }
    bw_layer ring = bw_layer_ring(600, 1.0, 0.0);
    ring.bullets = types;
    ring.bullet_count = 2;
    fire(world, add_pattern(world, types[0], &ring, 1));
    ring.bullet_count = 3;
    ring.active_from = 1.0;
    fire(world, add_pattern(world, types[0], &ring, 1));
    for (uint32_t i = 0; i < 1200; i++) {
        shoot(world, types[i % 2], v3(0, 0, 0), v3(0, 0, 0));
    }

    static sprite sprites[1800];
    const bw_view view = sprite_view();
    const uint64_t hash = bw_world_hash(world);
    assert_int_equal(bw_world_write_instances(world, &view, sprites, 1800), 1800);
    assert_int_equal(bw_world_hash(world), hash);
    const bw_ranges ranges = bw_world_instance_ranges(world);
    assert_int_equal(ranges.count, 2);
    for (uint32_t i = 0; i < 1800; i++) {
        const bw_range range = ranges.items[i / 900];
        assert_int_equal(range.first, i / 900 * 900);
        assert_int_equal(range.count, 900);
        assert_int_equal(range.color, 100 + range.user_data);
        assert_same_id(range.type, types[range.user_data]);
        assert_same_id(get_bullet(world, sprites[i].id).type, range.type);
    }
}

static void a_replaced_type_gets_a_range_for_each_version(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.name = "orb";
    for (def.color = 1; def.color <= 2; def.color++) {
        shoot(world, add_type(world, &def), v3(0, 0, 0), v3(0, 0, 0));
    }
    float matrices[32];
    assert_int_equal(bw_world_write_instances(world, NULL, matrices, 2), 2);
    const bw_ranges ranges = bw_world_instance_ranges(world);
    assert_int_equal(ranges.count, 2);
    assert_same_id(ranges.items[0].type, ranges.items[1].type);
    assert_int_equal(ranges.items[0].color + ranges.items[1].color, 3);
}

static void a_small_buffer_gets_the_first_instances_and_the_size_needed(void **state) {
    bw_world *world = *state;
    enum { COUNT = 1300, FLOATS = 16 * COUNT };
    const bw_layer ring = bw_layer_ring(100, 1.0, 0.0);
    for (uint32_t i = 0; i < 2; i++) {
        const bw_bullet_type_id type = add_plain_type(world, 0.1f);
        fire(world, add_pattern(world, type, &ring, 1));
        for (uint32_t k = 0; k < 550; k++) {
            shoot(world, type, v3(k, i, 0), v3(0, 0, 0));
        }
    }
    static float whole[FLOATS];
    static float part[FLOATS + 1];
    assert_int_equal(bw_world_write_instances(world, NULL, NULL, 0), COUNT);
    assert_int_equal(bw_world_write_instances(world, NULL, whole, COUNT), COUNT);

    const size_t capacities[] = {0, 1, 7, 511, 513, 555, 650, 651, 1299};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        const size_t floats = 16 * capacities[i];
        memset(part, UNTOUCHED, sizeof part);
        assert_int_equal(bw_world_write_instances(world, NULL, part + 1, capacities[i]), COUNT);
        assert_memory_equal(part + 1, whole, floats * sizeof(float));
        assert_untouched(part + 1 + floats, (FLOATS - floats) * sizeof(float));

        const bw_ranges ranges = bw_world_instance_ranges(world);
        size_t covered = 0;
        for (size_t k = 0; k < ranges.count; k++) {
            covered += ranges.items[k].count;
        }
        assert_int_equal(covered, capacities[i]);
    }
}

static void oldest_first_holds_through_deaths_and_the_wrap_of_the_ring(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 4.0;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_layer small = bw_layer_ring(5, 1.0, 1.0);
    const bw_layer large = bw_layer_ring(150, 1.0, 1.0);
    const bw_pattern_id patterns[] = {add_pattern(world, type, &small, 1),
                                      add_pattern(world, type, &large, 1)};
    bw_view view = sprite_view();
    view.oldest_first = 1;
    static sprite sprites[4096];
    rng random = {8};
    uint64_t serial = 0;
    for (uint32_t frame = 0; frame < 150; frame++) {
        for (uint32_t i = 0; i < 12; i++) {
            bw_fire_def fired = bw_fire_def_default();
            fired.user_data = serial++;
            const bw_shot shot = {.user_data = fired.user_data};
            if (random_chance(&random, 0.7)) {
                assert_id(bw_bullet_shoot(world, type, &shot));
            } else {
                fire_from(world, patterns[random_chance(&random, 0.1)], &fired);
            }
        }
        step(world, 0.125);
        const size_t count = bw_world_write_instances(world, &view, sprites, COUNT_OF(sprites));
        assert_int_equal(count, bw_world_stats(world).bullets);
        uint64_t last = 0;
        for (size_t i = 0; i < count; i++) {
            const uint64_t fired = get_bullet(world, sprites[i].id).user_data;
            assert_true(fired >= last);
            last = fired;
            if (random_chance(&random, 0.05)) {
                assert_ok(bw_bullet_kill(world, sprites[i].id));
            }
        }
    }
}

static void a_plane_culls_by_the_drawn_size_and_the_stretch(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.size = v3(2, 2, 2);
    def.stretch = 1.0f;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_bullet_id touching = shoot(world, type, v3(-1.9, 0, 0), v3(0, 0, 0));
    shoot(world, type, v3(-2.1, 0, 0), v3(0, 0, 0));
    const bw_bullet_id trailing = shoot(world, type, v3(-20, 0, 0), v3(-19, 0, 0));
    bw_view view = sprite_view();
    view.plane_count = 1;
    view.planes[0] = (bw_plane){v3(5, 0, 0), 0};
    sprite sprites[3];
    assert_int_equal(bw_world_write_instances(world, &view, sprites, 3), 2);
    assert_same_id(sprites[0].id, touching);
    assert_same_id(sprites[1].id, trailing);
}

static void a_frustum_keeps_what_the_camera_sees(void **state) {
    bw_world *world = *state;
    // Looking down -Z with a right angle of view, from 1 to 101.
    const float projection[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.02f, -1, 0, 0, -2.02f, 0};
    bw_view view = sprite_view();
    bw_view_set_frustum(&view, projection);
    const struct {
        bw_vec3 position;
        size_t seen;
    } cases[] = {{{0, 0, -10}, 1},      {{10.6f, 0, -10}, 1},  {{10.8f, 0, -10}, 0},
                 {{0, -10.6f, -10}, 1}, {{0, -10.8f, -10}, 0}, {{-11, 0, -10}, 0},
                 {{0, 11, -10}, 0},     {{0, 0, -101.4f}, 1},  {{0, 0, -101.6f}, 0},
                 {{0, 0, -0.6f}, 1},    {{0, 0, -0.4f}, 0},    {{0, 0, 10}, 0}};
    const bw_bullet_type_id type = add_plain_type(world, 0.5f);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const bw_bullet_id bullet = shoot(world, type, cases[i].position, v3(0, 0, 0));
        assert_int_equal(bw_world_write_instances(world, &view, NULL, 0), cases[i].seen);
        assert_ok(bw_bullet_kill(world, bullet));
    }
}

static void assert_view_is_refused(bw_world *world, const bw_view *view, const char *word) {
    float floats[64];
    memset(floats, UNTOUCHED, sizeof floats);
    assert_int_equal(bw_world_write_instances(world, view, floats, 1), 0);
    assert_refused(world, BW_ERROR_ARGUMENT, word);
    assert_untouched(floats, sizeof floats);
}

static void a_bad_view_is_refused_by_the_name_of_its_field(void **state) {
    bw_world *world = *state;
    shoot(world, add_plain_type(world, 0.1f), v3(0, 0, 0), v3(0, 0, 0));
    const bw_view good = sprite_view();
    bw_view view;
#define REFUSES(field, value, word)                                                                \
    (view = good, view.field = (value), assert_view_is_refused(world, &view, word))
    REFUSES(layout, 5, "layout");
    REFUSES(stride, 26, "stride");
    REFUSES(stride, 12, "stride");
    REFUSES(id_offset, 20, "id_offset");
    REFUSES(color_offset, 12, "color_offset");
    REFUSES(age_offset, 18, "age_offset");
    REFUSES(age_offset, 20, "_offset");
    REFUSES(user_data_offset, 0xFFFFFFFCu, "user_data_offset");
    REFUSES(interpolation, 1.5f, "interpolation");
    REFUSES(interpolation, NAN, "interpolation");
    REFUSES(camera.y, INFINITY, "camera");
    REFUSES(observer_velocity.x, NAN, "observer_velocity");
    REFUSES(plane_count, 7, "plane_count");
    assert_int_equal(bw_world_write_instances(world, NULL, NULL, 1), 0);
    assert_refused(world, BW_ERROR_ARGUMENT, "instances");
}

static void *run_at_once(void *context, bw_task_fn *task, void *data, uint32_t count) {
    (void)context;
    (void)count;
    task(data);
    return NULL;
}

static void wait_for_nothing(void *context, void *handle) {
    (void)context;
    (void)handle;
}

static void workers_cull_many_blocks_and_keep_their_order(void **state) {
    (void)state;
    enum { COUNT = 20000 };
    bw_world_def def = world_def(COUNT);
    def.workers = (bw_workers){.start = run_at_once, .wait = wait_for_nothing, .count = 2};
    bw_world *world = make_world_from(&def);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    for (uint32_t i = 0; i < COUNT; i++) {
        shoot(world, type, v3(i, i % 3 == 0 ? 10 : -10, 0), v3(0, 0, 0));
    }
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    view.plane_count = 1;
    view.planes[0].normal = v3(0, 1, 0);
    static float spheres[COUNT / 3][4];
    assert_int_equal(bw_world_write_instances(world, &view, spheres, COUNT / 3), COUNT / 3 + 1);
    for (uint32_t i = 0; i < COUNT / 3; i++) {
        assert_near(spheres[i][0], 3 * i, 0);
    }
}

static void a_buffer_larger_than_the_caches_is_the_same_at_any_alignment(void **state) {
    (void)state;
    enum { COUNT = (1 << 17) + 3 };
    static _Alignas(16) float aligned[COUNT * 16];
    static _Alignas(16) float shifted[COUNT * 16 + 1];
    const bw_simd levels[] = {BW_SIMD_BEST, BW_SIMD_SCALAR};
    for (size_t i = 0; i < SIZED(COUNT_OF(levels), 1); i++) {
        bw_world_def def = world_def(COUNT);
        def.simd = levels[i];
        bw_world *world = make_world_from(&def);
        const bw_bullet_type_id type = add_plain_type(world, 0.1f);
        const bw_layer ring = bw_layer_ring(COUNT - 11, 5.0, 0.0);
        fire(world, add_pattern(world, type, &ring, 1));
        for (uint32_t k = 0; k < 11; k++) {
            shoot(world, type, v3(3, 0, 4), v3(0, 0, 0));
        }
        const bw_view view = bw_view_default();
        memset(aligned, 0, sizeof aligned);
        assert_int_equal(bw_world_write_instances(world, &view, aligned, COUNT), COUNT);
        assert_int_equal(bw_world_write_instances(world, &view, shifted + 1, COUNT), COUNT);
        assert_memory_equal(aligned, shifted + 1, sizeof aligned);
        for (size_t k = 0; k < COUNT; k += 97) {
            const float *const p = &aligned[16 * k + 12];
            assert_near(p[0] * p[0] + p[1] * p[1] + p[2] * p[2], 25, 1e-3);
        }
        bw_view narrow[] = {view, view};
        narrow[0].layout = BW_LAYOUT_2X4;
        narrow[1].layout = BW_LAYOUT_2D;
        narrow[1].stride = 32;
        narrow[1].color_offset = 24;
        narrow[1].age_offset = 28;
        for (size_t k = 0; k < COUNT_OF(narrow); k++) {
            assert_int_equal(bw_world_write_instances(world, &narrow[k], aligned, COUNT), COUNT);
            bw_world_write_instances(world, &narrow[k], shifted + 1, COUNT);
            assert_memory_equal(aligned, shifted + 1, sizeof aligned);
        }
        free_world(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(each_layout_writes_its_floats_and_no_more),
        TEST_IN_WORLD(attributes_go_to_their_offsets_and_gaps_are_kept),
        TEST_IN_WORLD(each_type_gets_one_range_of_its_active_bullets),
        TEST_IN_WORLD(a_replaced_type_gets_a_range_for_each_version),
        TEST_IN_WORLD(a_small_buffer_gets_the_first_instances_and_the_size_needed),
        TEST_IN_WORLD(oldest_first_holds_through_deaths_and_the_wrap_of_the_ring),
        TEST_IN_WORLD(a_plane_culls_by_the_drawn_size_and_the_stretch),
        TEST_IN_WORLD(a_frustum_keeps_what_the_camera_sees),
        TEST_IN_WORLD(a_bad_view_is_refused_by_the_name_of_its_field),
        WORLD_TEST(workers_cull_many_blocks_and_keep_their_order),
        WORLD_TEST(a_buffer_larger_than_the_caches_is_the_same_at_any_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

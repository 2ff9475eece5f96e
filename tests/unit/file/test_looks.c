// How a file's bullets are drawn: their order, colours, spin and fading.
#include "reading.h"

typedef struct sprite {
    float x[2], y[2], position[2];
    uint8_t color[4];
    float age;
} sprite;

static sprite sprites[256];

static size_t draw(bw_world *world) {
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_2D;
    view.stride = sizeof(sprite);
    view.color_offset = offsetof(sprite, color);
    view.age_offset = offsetof(sprite, age);
    return bw_world_write_instances(world, &view, sprites, COUNT_OF(sprites));
}

// Installs some bullets with names of one letter, shoots each, and gives the names from the bottom.
static const char *order_after(bw_world *world, const char *bullets) {
    const bw_file *file = parse(text_of(VERSION "parameters: {k: 1}\nbullets: {%s}\n", bullets));
    assert_ok(bw_file_install(file, world, NULL));
    for (size_t i = 0; i < bw_file_count(file, BW_FILE_BULLETS); i++) {
        shoot(world, bw_bullet_type_find(world, bw_file_name(file, BW_FILE_BULLETS, i)),
              v3(0, 0, 0), v3(0, 0, 0));
    }
    draw(world);
    const char *order = "";
    const bw_ranges ranges = bw_world_instance_ranges(world);
    for (size_t i = 0; i < ranges.count; i++) {
        bw_bullet_def def;
        assert_ok(bw_bullet_type_get(world, ranges.items[i].type, &def));
        order = text_of("%s%s", order, def.name);
    }
    return order;
}

static void
a_file_draws_in_its_own_order_unless_it_sets_one_and_a_reload_keeps_to_it(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    assert_string_equal(order_after(world, "z: {}, b: {}, m: {}"), "zbm");
    assert_string_equal(order_after(world, "z: {}, a: {}, m: {}, b: {}"), "zzammbb");
    assert_string_equal(
        order_after(world, "z: {draw_order: 1}, a: {}, m: {draw_order: -1}, b: {draw_order: -1}"),
        "mmmbbbaazzz");
}

static void a_layer_alternates_or_blends_its_colours(void **state) {
    (void)state;
    const char *const keys[] = {"colors", "gradient"};
    const uint8_t expected[][3][4] = {{{255, 0, 0, 255}, {0, 0, 200, 128}, {255, 0, 0, 255}},
                                      {{255, 0, 0, 255}, {128, 0, 100, 192}, {0, 0, 200, 128}}};
    for (size_t k = 0; k < 2; k++) {
        const show playing = start_text(
            text_of(ORB "patterns: {p: {bullet: orb, layers: [line: {count: 3, length: 2,\n"
                        "  %s: [\"#f00\", \"#0000c880\"]}]}}\n",
                    keys[k]));
        assert_int_equal(draw(playing.world), 3);
        for (size_t i = 0; i < 3; i++) {
            assert_near(sprites[i].position[1], (double)i - 1, 1e-6);
            assert_memory_equal(sprites[i].color, expected[k][i], 4);
        }
    }
}

static void spin_is_in_degrees_and_fades_are_in_seconds(void **state) {
    (void)state;
    const show playing = start_text(
        VERSION "bullets: {orb: {radius: 1, lifetime: 2, spin: 90, fade_in: 1.25, fade_out: 5}}\n"
                "scene: {fire: [bullet: orb]}\n");
    run(playing, 1);
    assert_int_equal(draw(playing.world), 1);
    assert_vec3(v3(sprites[0].x[0], sprites[0].x[1], 0), 0, 1, 0, 1e-6);
    assert_int_equal(sprites[0].color[3], 255 * 4 / 5);
    run(playing, 5);
    assert_int_equal(draw(playing.world), 1);
    assert_int_equal(sprites[0].color[3], 255 / 5);
}

static void a_files_world_has_room_for_fades_that_outlast_their_bullets(void **state) {
    (void)state;
    const show playing =
        start_text(VERSION "bullets: {orb: {lifetime: 0.1, fade_out: 5}}\n"
                           "patterns: {p: {bullet: orb, layers: [ring: {count: 100}]}}\n"
                           "emitters: {e: {pattern: p, every: 0.25}}\n");
    run(playing, 4.9);
    assert_int_equal(draw(playing.world), 20 * 100);
}

static void an_order_with_a_formula_is_whole_and_keeps_its_place_in_the_file(void **state) {
    (void)state;
    const char *const ones[] = {"k", "0.6*k", "1.4*k"};
    for (size_t i = 0; i < COUNT_OF(ones); i++) {
        const char *bullets =
            text_of("z: {draw_order: %s}, y: {draw_order: 1}, a: {draw_order: %s}, b: {}", ones[i],
                    ones[i]);
        assert_string_equal(order_after(make_world(16), bullets), "bzya");
    }
    assert_string_equal(
        order_after(make_world(16),
                    "z: {draw_order: 100}, a: {draw_order: 500*k}, b: {draw_order: 100}"),
        "zab");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(a_file_draws_in_its_own_order_unless_it_sets_one_and_a_reload_keeps_to_it),
        FILE_TEST(a_layer_alternates_or_blends_its_colours),
        FILE_TEST(spin_is_in_degrees_and_fades_are_in_seconds),
        FILE_TEST(a_files_world_has_room_for_fades_that_outlast_their_bullets),
        FILE_TEST(an_order_with_a_formula_is_whole_and_keeps_its_place_in_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

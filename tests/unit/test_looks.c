// Draw order, fading, spin and colours, with values worked out by hand.
#include "support.h"

#define RED 0xFF0000FFu
#define GREEN 0x00FF00FFu
#define BLUE 0x0000FFFFu

typedef struct sprite {
    float x[2], y[2], position[2];
    float color[4];
    bw_bullet_id id;
    float age;
} sprite;

static sprite sprites[1024];

static size_t draw_at(bw_world *world, float interpolation) {
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_2D;
    view.stride = sizeof(sprite);
    view.color_offset = offsetof(sprite, color);
    view.color_format = BW_COLOR_FLOATS;
    view.id_offset = offsetof(sprite, id);
    view.age_offset = offsetof(sprite, age);
    view.interpolation = interpolation;
    return bw_world_write_instances(world, &view, sprites, COUNT_OF(sprites));
}

static sprite only_sprite(bw_world *world, float interpolation) {
    assert_int_equal(draw_at(world, interpolation), 1);
    return sprites[0];
}

// A bullet's colour as 0xRRGGBBAA, from the bytes of its instance.
static uint32_t color_of(bw_world *world, bw_bullet_id bullet) {
    static struct {
        float sphere[4];
        uint8_t color[4];
        bw_bullet_id id;
    } balls[1024];
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    view.stride = sizeof balls[0];
    view.color_offset = 16;
    view.id_offset = 20;
    size_t i = bw_world_write_instances(world, &view, balls, COUNT_OF(balls));
    do {
        assert_int_not_equal(i--, 0);
    } while (!SAME_ID(balls[i].id, bullet));
    const uint8_t *bytes = balls[i].color;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bw_look look;

// A type of radius 1 that has `look`.
static bw_bullet_def fading(float fade_in, float fade_out) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 1;
    look = bw_look_default();
    look.fade_in = fade_in;
    look.fade_out = fade_out;
    def.look = &look;
    return def;
}

static void types_are_drawn_by_their_order_which_a_new_version_changes_at_once(void **state) {
    bw_world *world = *state;
    const char *const names[] = {"a", "b", "c", "d"};
    const float orders[] = {2, -0.5f, 2, -3};
    bw_bullet_def def = fading(0, 0);
    for (uint32_t i = 0; i < 4; i++) {
        def.name = names[i];
        look.draw_order = orders[i];
        shoot(world, add_type(world, &def), v3(i, 0, 0), v3(0, 0, 0));
    }
    const int expected[][4] = {{3, 1, 0, 2}, {1, 0, 2, 3}};
    for (size_t round = 0; round < 2; round++) {
        assert_int_equal(draw_at(world, 1), 4);
        for (size_t i = 0; i < 4; i++) {
            const bw_range range = bw_world_instance_ranges(world).items[i];
            assert_near(sprites[i].position[0], expected[round][i], 0);
            assert_same_id(range.type, bw_bullet_type_find(world, names[expected[round][i]]));
            assert_int_equal(range.first, i);
        }
        assert_ok(bw_bullet_type_get(world, bw_bullet_type_find(world, "d"), &def));
        assert_near(def.look->draw_order, round == 0 ? -3 : 7, 0);
        def.look = &look;
        look.draw_order = 7;
        add_type(world, &def);
    }
}

static void a_colour_is_four_floats_or_four_bytes(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.color = 0xFF003399u;
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(0, 0, 0));
    const float expected[] = {1, 0, 0.2f, 0.6f};
    assert_memory_equal(only_sprite(world, 1).color, expected, sizeof expected);
    assert_int_equal(color_of(world, bullet), def.color);
    assert_false(bw_world_instance_ranges(world).items[0].colors_vary);

    bw_view view = bw_view_default();
    view.stride = 76;
    view.color_offset = 64;
    view.color_format = BW_COLOR_FLOATS;
    assert_int_equal(bw_world_write_instances(world, &view, sprites, 1), 0);
    assert_refused(world, BW_ERROR_ARGUMENT, "16 bytes to itself");
    view.color_format = 2;
    assert_int_equal(bw_world_write_instances(world, &view, sprites, 1), 0);
    assert_refused(world, BW_ERROR_ARGUMENT, "color_format");
}

static void alpha_rises_evenly_with_age_between_steps_too(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = fading(2, 0);
    def.color = 0x102030C8u;
    step(world, 1000.7);
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(1, 0, 0));
    assert_int_equal(color_of(world, bullet), 0x10203000u);
    step(world, 1);
    assert_near(only_sprite(world, 0.5f).color[3], 0.25 * 200 / 255, 1e-6);
    assert_int_equal(color_of(world, bullet), 0x10203064u);
    step(world, 5);
    assert_int_equal(color_of(world, bullet), def.color);
    assert_near(only_sprite(world, 1).age, 6, 0);
}

static void a_leaf_fades_in_from_when_it_is_active_even_if_it_is_released_then(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = fading(2, 0);
    bw_layer ring = bw_layer_ring(1, 0, 1);
    ring.active_from = 3;
    const bw_attack_id attack = fire(world, add_pattern(world, add_type(world, &def), &ring, 1));
    step(world, 3.5);
    assert_near(only_sprite(world, 1).color[3], 0.25, 1e-6);
    assert_ok(bw_attack_release(world, attack));
    step(world, 1);
    assert_near(only_sprite(world, 1).color[3], 0.75, 1e-6);
}

static void a_bullet_fades_out_where_it_hit_and_hits_nothing_more(void **state) {
    (void)state;
    bw_world *world = make_world(1);
    const bw_bullet_def def = fading(0, 2);
    const bw_bullet_type_id type = add_type(world, &def);
    add_target(world, bw_shape_sphere(1), v3(5, 0, 0));
    const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), v3(6, 0, 0));
    assert_int_equal(step(world, 1).hit_count, 1); // At x = 3, after 0.5 s.
    assert_false(bw_bullet_is_alive(world, bullet));
    assert_int_equal(bw_world_stats(world).fading, 1);

    const double expected[][3] = {{0.25, 1.5, 1}, {0.5, 3, 1}, {1, 3, 0.75}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const sprite seen = only_sprite(world, (float)expected[i][0]);
        assert_near(seen.age, expected[i][0], 1e-5);
        assert_near(seen.position[0], expected[i][1], 1e-4);
        assert_near(seen.color[3], expected[i][2], 1e-5);
        assert_same_id(seen.id, bullet);
    }
    const bw_filter all = bw_filter_default();
    assert_int_equal(bw_bullets_find(world, &all, NULL, NULL, 0), 0);

    // Its slot is free, and it is drawn under the bullet that takes that.
    const bw_bullet_id next = shoot(world, type, v3(0, 9, 0), v3(0, 0, 0));
    assert_int_equal(step(world, 1.5).hit_count, 0);
    assert_int_equal(draw_at(world, 1), 2);
    assert_int_equal(bw_world_instance_ranges(world).count, 1);
    assert_near(sprites[0].color[3], 0, 1e-5);
    step(world, 0.1);
    step(world, 0.1);
    assert_same_id(only_sprite(world, 1).id, next);
    assert_int_equal(bw_world_stats(world).fading, 0);
}

static void a_bullet_that_expires_drifts_on_as_it_was_heading(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = fading(4, 2);
    def.lifetime = 1;
    def.acceleration = v3(0, 4, 0);
    def.facing = BW_FACING_VELOCITY;
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(3, 0, 0));
    play(world, 2, 4);
    // It died at (3, 2) with the velocity (3, 4), a quarter of the way faded in.
    const sprite seen = only_sprite(world, 1);
    assert_vec3(v3(seen.position[0], seen.position[1], 0), 6, 6, 0, 1e-5);
    assert_vec3(v3(seen.x[0], seen.x[1], 0), 0.6, 0.8, 0, 1e-6);
    assert_near(seen.color[3], 0.25 * 0.5, 1.0 / 255);
}

static void
a_cancelled_leaf_keeps_its_turn_size_and_colour_and_a_hidden_one_stays_so(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = fading(0, 1);
    const bw_bullet_type_id type = add_type(world, &def);
    const uint32_t colors[] = {RED, GREEN, BLUE};
    bw_layer layers[] = {bw_layer_ring(200, 0, 2), bw_layer_scale(3, 0)};
    layers[0].colors = colors;
    layers[0].color_count = 3;
    layers[1].resize = true;
    const bw_attack_id shown = fire(world, add_pattern(world, type, layers, 2));
    layers[0].active_from = 5;
    const bw_attack_id hidden = fire(world, add_pattern(world, type, layers, 2));
    step(world, 1);
    assert_ok(bw_attack_implode(world, shown));
    assert_ok(bw_attack_implode(world, hidden));
    step(world, 0.5);
    assert_ok(bw_world_shift_origin(world, v3(10, 0, 0)));
    assert_int_equal(draw_at(world, 1), 200);
    for (size_t i = 0; i < 200; i++) {
        const sprite seen = sprites[i];
        const double angle = 2 * PI * seen.id.index / 200;
        assert_vec3(v3(seen.position[0] + 10, seen.position[1], 0), 3 * cos(angle), 3 * sin(angle),
                    0, 1e-3);
        assert_vec3(v3(seen.x[0], seen.x[1], 0), 3 * cos(angle), 3 * sin(angle), 0, 1e-5);
        assert_near(seen.color[seen.id.index % 3], 1, 0);
        assert_near(seen.color[0] + seen.color[1] + seen.color[2], 1, 0);
        assert_near(seen.color[3], 0.5, 1e-6);
    }
}

static void slow_time_slows_fading_in_and_the_drift_after_death(void **state) {
    bw_world *world = *state;
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = 0.25f;
    assert_id(bw_field_create(world, &slow));
    const bw_bullet_def def = fading(1, 4);
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(4, 0, 0));
    play(world, 2, 4);
    assert_near(only_sprite(world, 1).age, 0.5, 1e-6);
    assert_near(only_sprite(world, 0.5f).color[3], 0.25 * 1.875, 1e-6);
    assert_ok(bw_bullet_kill(world, bullet));
    step(world, 1);
    assert_near(only_sprite(world, 1).position[0], 3, 1e-5);
}

static void a_new_fade_cuts_the_oldest_short_and_a_removed_type_leaves_none(void **state) {
    (void)state;
    bw_world_def small = world_def(8);
    small.max_fading = 3;
    bw_world *world = make_world_from(&small);
    const bw_bullet_def def = fading(0, 9);
    assert_ok(bw_set_begin(world, "set"));
    const bw_bullet_type_id type = add_type(world, &def);
    assert_ok(bw_set_commit(world));
    for (int i = 0; i < 5; i++) {
        assert_ok(bw_bullet_kill(world, shoot(world, type, v3(i, 0, 0), v3(0, 0, 0))));
    }
    assert_int_equal(draw_at(world, 1), 3);
    for (int i = 0; i < 3; i++) {
        assert_near(sprites[i].position[0], 2 + i, 0);
    }
    assert_ok(bw_set_remove(world, "set"));
    assert_int_equal(bw_world_stats(world).bullet_types, 0);
    add_type(world, &def);
    assert_int_equal(draw_at(world, 1), 0);
    step(world, 0.1);
    assert_int_equal(bw_world_stats(world).fading, 0);
}

static void spin_turns_a_bullet_about_its_own_up_axis_after_its_facing(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = fading(0, 5);
    def.size = v3(3, 2, 1);
    def.facing = BW_FACING_VELOCITY;
    look.spin = (float)(PI / 2);
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(0, 1, 0));
    for (int second = 0; second < 3; second++) {
        step(world, 1);
        const double angle = PI / 2 + PI / 2 * (second + 0.25);
        const sprite seen = only_sprite(world, 0.25f);
        assert_vec3(v3(seen.x[0], seen.x[1], 0), 3 * cos(angle), 3 * sin(angle), 0, 1e-5);
        assert_vec3(v3(seen.y[0], seen.y[1], 0), -2 * sin(angle), 2 * cos(angle), 0, 1e-5);
        if (second == 1) {
            assert_ok(bw_bullet_kill(world, bullet));
        }
    }
}

static void a_gradient_runs_from_the_first_child_to_the_last_of_the_innermost_layer(void **state) {
    bw_world *world = *state;
    const uint32_t outer[] = {GREEN};
    const uint32_t stops[] = {0x000000FFu, 0xC8640AFFu, 0x00000001u};
    bw_layer layers[] = {bw_layer_ring(2, 9, 0), bw_layer_line(5, 4, 0), bw_layer_ring(3, 1, 0)};
    layers[0].colors = outer;
    layers[0].color_count = 1;
    layers[1].colors = stops;
    layers[1].color_count = 3;
    layers[1].gradient = true;
    const bw_attack_id attack =
        fire(world, add_pattern(world, add_plain_type(world, 1), layers, 3));
    const uint32_t expected[] = {stops[0], 0x643205FFu, stops[1], 0x64320580u, stops[2]};
    for (uint32_t leaf = 0; leaf < 30; leaf++) {
        assert_int_equal(color_of(world, get_leaf(world, attack, leaf)), expected[leaf / 3 % 5]);
    }
}

static void a_bullet_keeps_its_colour_until_it_becomes_a_type_of_another(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    const bw_bullet_type_id white = add_type(world, &def);
    const bw_bullet_type_id also_white = add_type(world, &def);
    def.color = BLUE;
    const bw_bullet_type_id blue = add_type(world, &def);
    const uint32_t colors[] = {RED, GREEN};
    bw_layer ring = bw_layer_ring(2, 1, 1);
    ring.colors = colors;
    ring.color_count = 2;
    const bw_attack_id attack = fire(world, add_pattern(world, white, &ring, 1));
    const bw_bullet_id leaf = get_leaf(world, attack, 1);
    const bw_bullet_id plain = shoot(world, white, v3(0, 0, 0), v3(0, 0, 0));
    assert_ok(bw_attack_release(world, attack));
    step(world, 1);
    assert_int_equal(color_of(world, leaf), GREEN);
    assert_int_equal(color_of(world, plain), 0xFFFFFFFFu);
    assert_true(bw_world_instance_ranges(world).items[0].colors_vary);
    assert_ok(bw_bullet_set_type(world, leaf, also_white));
    assert_int_equal(color_of(world, leaf), GREEN);
    assert_ok(bw_bullet_set_type(world, leaf, blue));
    assert_int_equal(color_of(world, leaf), BLUE);
}

// Rings that come and go, half of them in their trees.
static bw_pattern_id define_rings(bw_world *world, bool has_looks) {
    const uint32_t colors[] = {RED, BLUE};
    bw_bullet_def def = fading(has_looks ? 0.3f : 0, has_looks ? 0.4f : 0);
    def.lifetime = 0.5;
    look.spin = has_looks ? 2 : 0;
    look.draw_order = has_looks ? 1 : 0;
    bw_layer ring = bw_layer_ring(9, 0, 8);
    ring.active_from = 0.1;
    ring.colors = colors;
    ring.color_count = has_looks ? 2 : 0;
    bw_pattern_def pattern = bw_pattern_def_default();
    pattern.bullet = add_type(world, &def);
    pattern.layers = &ring;
    pattern.layer_count = 1;
    pattern.release = 0.3;
    add_target(world, bw_shape_sphere(1), v3(4, 0, 0));
    return bw_pattern_define(world, &pattern);
}

static void looks_change_no_hash_and_no_snapshot_depends_on_them(void **state) {
    (void)state;
    bw_world *worlds[] = {make_world(256), make_world(256)};
    const bw_pattern_id rings[] = {define_rings(worlds[0], true), define_rings(worlds[1], false)};
    static unsigned char snapshot[1 << 16];
    for (size_t frame = 0; frame < 24; frame++) {
        for (size_t i = 0; i < 2; i++) {
            fire(worlds[i], rings[i]);
            step(worlds[i], 0.07);
        }
        assert_int_equal(bw_world_hash(worlds[0]), bw_world_hash(worlds[1]));
        if (frame >= 20) {
            const size_t size = bw_world_snapshot(worlds[frame % 2], snapshot, sizeof snapshot);
            assert_ok(bw_world_restore(worlds[1 - frame % 2], snapshot, size));
        }
    }
}

static void nor_do_the_formulas_of_looks_or_the_parameters_that_only_they_name(void **state) {
    (void)state;
    const char *const formulas[] = {"lifetime = life", "look.spin = glow; lifetime = life ;",
                                    "size.x = life * glow; lifetime = life; stretch = 2 * glow"};
    bw_world *worlds[COUNT_OF(formulas)];
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        worlds[i] = make_world(8);
        const bw_parameter_id glow = bw_parameter_create(worlds[i], "glow", 5 + (double)i);
        const bw_parameter_id life = bw_parameter_create(worlds[i], "life", 2);
        bw_bullet_def def = bw_bullet_def_default();
        def.formulas = formulas[i];
        shoot(worlds[i], add_type(worlds[i], &def), v3(0, 0, 0), v3(1, 0, 0));
        assert_ok(bw_parameter_set(worlds[i], glow, 9 + (double)i));
        assert_ok(bw_parameter_set(worlds[i], life, 7));
        step(worlds[i], 1);
        assert_int_equal(bw_world_hash(worlds[i]), bw_world_hash(worlds[0]));
    }
    static unsigned char snapshot[1 << 14];
    const size_t size = bw_world_snapshot(worlds[1], snapshot, sizeof snapshot);
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        assert_ok(bw_world_restore(worlds[i], snapshot, size));
        assert_int_equal(step(worlds[i], 0.99).death_count, 0);
        assert_int_equal(step(worlds[i], 0.02).death_count, 1);
    }
}

static void bad_looks_are_refused_by_name(void **state) {
    bw_world *world = *state;
    const char *const names[] = {"fade_in", "fade_out", "spin", "draw_order"};
    const bw_look bad[] = {
        {.fade_in = -1}, {.fade_out = INFINITY}, {.spin = NAN}, {.draw_order = NAN}};
    bw_bullet_def def = bw_bullet_def_default();
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        def.look = &bad[i];
        assert_null_id(bw_bullet_type_create(world, &def));
        assert_refused(world, BW_ERROR_ARGUMENT, names[i]);
    }
    bw_layer ring = bw_layer_ring(2, 1, 1);
    ring.color_count = 1;
    assert_null_id(bw_pattern_create(world, add_plain_type(world, 1), &ring, 1));
    assert_refused(world, BW_ERROR_ARGUMENT, "colors");
}

static void a_bullet_of_a_replaced_type_fades_out_as_it_was(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = fading(0, 2);
    def.name = "orb";
    def.lifetime = 1;
    def.size = v3(3, 2, 1);
    def.facing = BW_FACING_VELOCITY;
    const bw_bullet_type_id type = add_type(world, &def);
    // One is fading already as the type is replaced, and the other dies later.
    assert_ok(bw_bullet_kill(world, shoot(world, type, v3(0, 0, 0), v3(0, 1, 0))));
    shoot(world, type, v3(0, 0, 0), v3(0, 1, 0));
    def.size = v3(5, 7, 9);
    def.facing = BW_FACING_NODE;
    look.spin = (float)(2 * PI);
    look.fade_out = 4;
    add_type(world, &def);
    shoot(world, type, v3(0, 0, 0), v3(0, 1, 0));
    step(world, 1.5);
    def.stretch = 1;
    look.fade_out = 0;
    add_type(world, &def);

    static unsigned char snapshot[1 << 14];
    const double alphas[] = {1 - 1.5 / 2, 1 - 0.5 / 2, 1 - 0.5 / 4};
    for (int round = 0; round < 2; round++) {
        assert_int_equal(draw_at(world, 1), 3);
        assert_true(bw_world_instance_ranges(world).items[0].colors_vary);
        for (size_t i = 0; i < 3; i++) {
            const sprite seen = sprites[i];
            const bool is_old = seen.id.index < 2;
            assert_vec3(v3(seen.x[0], seen.x[1], 0), is_old ? 0 : -5, is_old ? 3 : 0, 0, 1e-4);
            assert_vec3(v3(seen.y[0], seen.y[1], 0), is_old ? -2 : 0, is_old ? 0 : -7, 0, 1e-4);
            assert_near(seen.color[3], alphas[seen.id.index], 1e-5);
        }
        const size_t size = bw_world_snapshot(world, snapshot, sizeof snapshot);
        assert_ok(bw_world_restore(world, snapshot, size));
    }
    play(world, 2.5, 2);
    assert_int_equal(only_sprite(world, 1).id.index, 2);
}

static void past_four_looks_the_latest_fades_follow_the_next(void **state) {
    bw_world *world = *state;
    const bw_parameter_id width = bw_parameter_create(world, "width", 1);
    bw_bullet_def def = fading(0, 1);
    def.formulas = "size.x = width";
    const bw_bullet_type_id type = add_type(world, &def);
    for (int round = 0; round < 2; round++) {
        for (int i = 1; i <= 6; i++) {
            assert_ok(bw_parameter_set(world, width, 10 * round + i));
            assert_ok(bw_bullet_kill(world, shoot(world, type, v3(0, 0, 0), v3(0, 0, 0))));
        }
        assert_int_equal(draw_at(world, 1), 6);
        for (int i = 1; i <= 6; i++) {
            assert_near(sprites[i - 1].x[0], 10 * round + (i < 4 ? i : 6), 0);
        }
        play(world, 2, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(types_are_drawn_by_their_order_which_a_new_version_changes_at_once),
        TEST_IN_WORLD(a_colour_is_four_floats_or_four_bytes),
        TEST_IN_WORLD(alpha_rises_evenly_with_age_between_steps_too),
        TEST_IN_WORLD(a_leaf_fades_in_from_when_it_is_active_even_if_it_is_released_then),
        WORLD_TEST(a_bullet_fades_out_where_it_hit_and_hits_nothing_more),
        TEST_IN_WORLD(a_bullet_that_expires_drifts_on_as_it_was_heading),
        TEST_IN_WORLD(a_cancelled_leaf_keeps_its_turn_size_and_colour_and_a_hidden_one_stays_so),
        TEST_IN_WORLD(slow_time_slows_fading_in_and_the_drift_after_death),
        WORLD_TEST(a_new_fade_cuts_the_oldest_short_and_a_removed_type_leaves_none),
        TEST_IN_WORLD(spin_turns_a_bullet_about_its_own_up_axis_after_its_facing),
        TEST_IN_WORLD(a_gradient_runs_from_the_first_child_to_the_last_of_the_innermost_layer),
        TEST_IN_WORLD(a_bullet_keeps_its_colour_until_it_becomes_a_type_of_another),
        WORLD_TEST(looks_change_no_hash_and_no_snapshot_depends_on_them),
        WORLD_TEST(nor_do_the_formulas_of_looks_or_the_parameters_that_only_they_name),
        TEST_IN_WORLD(bad_looks_are_refused_by_name),
        TEST_IN_WORLD(a_bullet_of_a_replaced_type_fades_out_as_it_was),
        TEST_IN_WORLD(past_four_looks_the_latest_fades_follow_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Where each kind of layer and amount puts its children, worked out by hand.
#include "support.h"

enum { MOST = 1000 };

// The positions of an attack's bullets at `age`, in the order of its leaves.
static const bw_vec3 *place(bw_world *world, const bw_layer *layers, uint32_t count, double age) {
    static bw_vec3 positions[MOST];
    static bw_bullet_id bullets[MOST];
    const bw_attack_id attack =
        fire(world, add_pattern(world, add_plain_type(world, 0.1f), layers, count));
    step(world, age);
    const size_t bullet_count = bw_attack_bullets(world, attack, bullets, MOST);
    assert_in_range(bullet_count, 1, MOST);
    for (size_t i = 0; i < bullet_count; i++) {
        positions[i] = get_bullet(world, bullets[i]).position;
    }
    assert_ok(bw_attack_implode(world, attack));
    return positions;
}

static double amount_at(bw_world *world, bw_amount amount, double age) {
    bw_layer ring = bw_layer_ring(1, 0.0, 0.0);
    ring.amount = amount;
    return (double)place(world, &ring, 1, age)[0].x;
}

static void the_first_layer_is_outermost_and_rings_face_outward(void **state) {
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, PI / 4), bw_layer_ring(2, 1.0, 2.0),
                               bw_layer_ring(4, 1.0, 0.0)};
    const bw_vec3 *p = place(*state, layers, 3, 2.0);
    assert_vec3(p[0], 0, 6, 0, 1e-5);
    assert_vec3(p[1], -1, 5, 0, 1e-5);
    assert_vec3(p[4], 0, -6, 0, 1e-5);
    assert_vec3(p[7], -1, -5, 0, 1e-5);
}

static void arcs_and_spirals_span_their_spread(void **state) {
    bw_layer layer = bw_layer_arc(3, PI, 2.0, 0.0);
    const bw_vec3 *p = place(*state, &layer, 1, 0.0);
    assert_vec3(p[0], 0, -2, 0, 1e-5);
    assert_vec3(p[1], 2, 0, 0, 1e-5);
    assert_vec3(p[2], 0, 2, 0, 1e-5);

    layer = bw_layer_arc(1, PI, 2.0, 0.0);
    assert_vec3(place(*state, &layer, 1, 0.0)[0], 2, 0, 0, 1e-5);

    layer = bw_layer_spiral(3, PI, 6.0, 0.0);
    p = place(*state, &layer, 1, 0.0);
    assert_vec3(p[0], 2, 0, 0, 1e-5);
    assert_vec3(p[1], 0, 4, 0, 1e-5);
    assert_vec3(p[2], -6, 0, 0, 1e-5);
}

static void a_cone_starts_toward_y_and_faces_outward(void **state) {
    const bw_layer layers[] = {bw_layer_cone(4, PI / 3, 1.0, 0.0), bw_layer_ring(1, 1.0, 0.0)};
    const bw_vec3 *p = place(*state, layers, 2, 0.0);
    assert_vec3(p[0], sqrt(3), 1, 0, 1e-5);
    assert_vec3(p[1], sqrt(3), 0, 1, 1e-5);
    assert_vec3(p[2], sqrt(3), -1, 0, 1e-5);
}

static void a_sphere_is_covered_evenly(void **state) {
    const bw_layer layers[] = {bw_layer_sphere(500, 0.25, 0.0), bw_layer_ring(1, 0.75, 0.0)};
    const bw_vec3 *p = place(*state, layers, 2, 0.0);
    const double spacing = sqrt(4 * PI / 500);
    for (size_t i = 0; i < 500; i++) {
        assert_near(d3_length(widen(p[i])), 1, 1e-5);
        for (size_t k = 0; k < i; k++) {
            assert_true(d3_distance(widen(p[i]), widen(p[k])) > 0.8 * spacing);
            assert_true(p[i].z < p[k].z);
        }
    }
}

static void lines_grids_and_polygons_are_centred(void **state) {
    bw_layer layer = bw_layer_line(3, 2.0, 2.0);
    const bw_vec3 *p = place(*state, &layer, 1, 1.0);
    assert_vec3(p[0], 0, -2, 0, 1e-5);
    assert_vec3(p[2], 0, 2, 0, 1e-5);

    layer = bw_layer_grid(2, 3, 1, 2.0, 0.0);
    p = place(*state, &layer, 1, 0.0);
    assert_vec3(p[0], -1, -2, 0, 1e-5);
    assert_vec3(p[1], 1, -2, 0, 1e-5);
    assert_vec3(p[5], 1, 2, 0, 1e-5);

    layer = bw_layer_polygon(4, 8, 2.0, 0.0);
    p = place(*state, &layer, 1, 0.0);
    assert_vec3(p[0], 2, 0, 0, 1e-5);
    assert_vec3(p[1], 1, 1, 0, 1e-5);
    assert_vec3(p[6], 0, -2, 0, 1e-5);
}

static void a_linear_layer_neither_normalises_nor_turns(void **state) {
    const bw_path paths[] = {{{1, 0, 0}, {0, 3, 0}}, {{0, 0, 2}, {0, 0, 0}}};
    const bw_layer layers[] = {bw_layer_linear(paths, 2, 2.0), bw_layer_ring(1, 1.0, 0.0)};
    const bw_vec3 *p = place(*state, layers, 2, 1.0);
    assert_vec3(p[0], 2, 6, 0, 1e-5);
    assert_vec3(p[1], 1, 0, 2, 1e-5);
}

static void a_mesh_layer_takes_strided_vertices_and_unit_normals(void **state) {
    const float vertices[2][8] = {{1, 0, 0, 0, 0, 5, NAN, NAN}, {0, 3, 4, -2, 0, 0, NAN, NAN}};
    bw_layer layer = bw_layer_mesh(&vertices[0][0], &vertices[0][3], sizeof vertices[0], 2, 5.0);
    const bw_vec3 *p = place(*state, &layer, 1, 1.0);
    assert_vec3(p[0], 1, 0, 5, 1e-5);
    assert_vec3(p[1], -5, 3, 4, 1e-5);

    const float cloud[] = {0, 3, 4, 0, 0, 0};
    layer = bw_layer_mesh(cloud, NULL, 0, 2, 5.0);
    p = place(*state, &layer, 1, 1.0);
    assert_vec3(p[0], 0, 6, 8, 1e-5);
    assert_vec3(p[1], 0, 0, 0, 1e-5);
}

static void a_scale_spaces_bullets_and_resizes_them_only_on_request(void **state) {
    bw_world *world = *state;
    bw_layer layers[] = {bw_layer_scale(1.0, 1.0), bw_layer_ring(4, 1.0, 0.0)};
    layers[0].stretch_speed = v3(0, 2, 0);
    const bw_vec3 *p = place(world, layers, 2, 1.0);
    assert_vec3(p[0], 2, 0, 0, 1e-5);
    assert_vec3(p[1], 0, 4, 0, 1e-5);

    for (uint32_t resize = 0; resize < 2; resize++) {
        layers[0] = bw_layer_scale(1.0, 2.0);
        layers[0].resize = resize;
        const bw_bullet_type_id type = add_plain_type(world, 0.5f);
        const bw_attack_id attack = fire(world, add_pattern(world, type, layers, 2));
        step(world, 1.0);
        assert_near(get_bullet(world, get_leaf(world, attack, 0)).radius, resize ? 1.5 : 0.5, 1e-6);
    }
}

static void an_amount_waits_accelerates_and_loops(void **state) {
    const bw_amount amount = {.start = 1, .speed = 2, .accel = 4, .wait = 1, .loop = 3};
    assert_near(amount_at(*state, amount, 0.5), 1, 1e-5);
    assert_near(amount_at(*state, amount, 3.0), 13, 1e-5);
    assert_near(amount_at(*state, amount, 5.0), 5, 1e-5);
}

static void an_amount_eases_to_its_final_speed(void **state) {
    const bw_amount amount = {.speed = 10, .final_speed = 2, .ease_time = 2};
    assert_near(amount_at(*state, amount, 1.0), 8, 1e-5);
    assert_near(amount_at(*state, amount, 2.0), 12, 1e-5);
    assert_near(amount_at(*state, amount, 5.0), 18, 1e-5);
}

static void an_amount_follows_its_keyframes_and_its_wave(void **state) {
    const double at_a_quarter[] = {0.25, 0.0625, 0.4375, 0.15625, 0.0};
    for (uint32_t ease = 0; ease < COUNT_OF(at_a_quarter); ease++) {
        const bw_key keys[] = {{.time = 1, .value = 2}, {.time = 5, .value = 10, .ease = ease}};
        const bw_amount amount = {.keys = keys, .key_count = 2};
        assert_near(amount_at(*state, amount, 0.5), 2, 1e-5);
        assert_near(amount_at(*state, amount, 2.0), 2 + 8 * at_a_quarter[ease], 1e-5);
        assert_near(amount_at(*state, amount, 5.0), 10, 1e-5);
    }
    const bw_amount wave = {.wave_amplitude = 4, .wave_period = 12, .wave_phase = PI / 2};
    assert_near(amount_at(*state, wave, 2.0), 2, 1e-5);
}

static void a_ramp_varies_speed_across_the_children(void **state) {
    bw_layer arc = bw_layer_arc(3, 0.0, 0.0, 4.0);
    arc.ramp_first = 0.5f;
    arc.ramp_last = 1.5f;
    const bw_vec3 *p = place(*state, &arc, 1, 1.0);
    assert_vec3(p[0], 2, 0, 0, 1e-5);
    assert_vec3(p[1], 4, 0, 0, 1e-5);
    assert_vec3(p[2], 6, 0, 0, 1e-5);
}

// Even draws from +-1 have a mean of 0 and a mean square of 1/3.
static void assert_even_draws(const double *draws, size_t count) {
    double sum = 0.0;
    double squares = 0.0;
    for (size_t i = 0; i < count; i++) {
        assert_near(draws[i], 0, 1.0001);
        sum += draws[i];
        squares += draws[i] * draws[i];
    }
    assert_near(sum / (double)count, 0, 0.08);
    assert_near(squares / (double)count, 1.0 / 3, 0.05);
}

static void jitter_and_scatter_draw_evenly_for_each_node(void **state) {
    double draws[MOST];
    bw_layer layers[] = {bw_layer_arc(MOST, 0.0, 0.0, 0.0), bw_layer_jitter(v3(0, 0, 3), 1.0),
                         bw_layer_ring(1, 2.0, 0.0)};
    const bw_vec3 *p = place(*state, layers, 3, 0.5);
    for (size_t i = 0; i < MOST; i++) {
        draws[i] = (double)p[i].z / 3;
    }
    assert_even_draws(draws, MOST);
    for (size_t i = 0; i < MOST; i++) {
        draws[i] = atan2((double)p[i].y, (double)p[i].x) / 0.5;
    }
    assert_even_draws(draws, MOST);

    layers[1] = bw_layer_arc(2, 0.0, 0.0, 8.0);
    layers[1].scatter = 0.25f;
    layers[0].count = MOST / 2;
    p = place(*state, layers, 2, 1.0);
    for (size_t i = 0; i < MOST; i++) {
        draws[i] = ((double)p[i].x - 8) / 2;
    }
    assert_even_draws(draws, MOST);
}

static void a_draw_lasts_and_depends_on_the_seed_and_the_firing(void **state) {
    (void)state;
    const bw_layer layers[] = {bw_layer_ring(3, 0.0, 0.0), bw_layer_jitter(v3(1, 1, 1), 0.0)};
    dvec3 places[3];
    for (uint32_t i = 0; i < 3; i++) {
        bw_world_def def = world_def(16);
        def.seed = i / 2;
        bw_world *world = make_world_from(&def);
        const bw_pattern_id pattern = add_pattern(world, add_plain_type(world, 0), layers, 2);
        const bw_attack_id attack = fire(world, pattern);
        const bw_bullet_id last = get_leaf(world, attack, 2);
        places[i] = widen(get_bullet(world, last).position);
        assert_ok(bw_bullet_kill(world, get_leaf(world, attack, 0)));
        play(world, 1.0, 10);
        assert_dvec3(widen(get_bullet(world, last).position), places[i], 1e-6);

        const bw_bullet_id again = get_leaf(world, fire(world, pattern), 2);
        assert_true(d3_distance(widen(get_bullet(world, again).position), places[i]) > 1e-3);
    }
    assert_dvec3(places[0], places[1], 0);
    assert_true(d3_distance(places[0], places[2]) > 1e-3);
}

static void a_random_variation_stays_in_its_range(void **state) {
    bw_world *world = *state;
    const bw_variation variations[] = {{.field = BW_FIELD_START, .random = 2},
                                       {.field = BW_FIELD_COUNT, .random = 2}};
    bw_layer ring = bw_layer_ring(5, 10.0, 0.0);
    ring.variations = variations;
    ring.variation_count = 2;
    const bw_pattern_id pattern = add_pattern(world, add_plain_type(world, 0), &ring, 1);
    bw_pattern_info info;
    assert_ok(bw_pattern_get(world, pattern, 0, &info));
    assert_int_equal(info.bullets, 7);

    double draws[MOST];
    uint32_t counts_seen = 0;
    for (size_t i = 0; i < MOST; i++) {
        const bw_attack_id attack = fire(world, pattern);
        counts_seen |= 1u << get_attack(world, attack).bullets;
        draws[i] = ((double)get_bullet(world, get_leaf(world, attack, 0)).position.x - 10) / 2;
        assert_ok(bw_attack_implode(world, attack));
    }
    assert_int_equal(counts_seen, 0x1Fu << 3);
    assert_even_draws(draws, MOST);
}

static void a_ring_lies_level_in_a_y_up_world_however_it_is_turned(void **state) {
    (void)state;
    bw_world_def def = world_def(64);
    def.forward = v3(0, 0, -1);
    def.up = v3(0, 1, 0);
    bw_world *world = make_world_from(&def);
    const bw_layer ring = bw_layer_ring(4, 2.0, 0.0);
    const bw_attack_id attack = fire(world, add_pattern(world, add_plain_type(world, 0), &ring, 1));
    assert_vec3(get_bullet(world, get_leaf(world, attack, 0)).position, 0, 0, -2, 1e-5);
    assert_vec3(get_bullet(world, get_leaf(world, attack, 1)).position, -2, 0, 0, 1e-5);

    const bw_transform pose = {v3(0, 5, 0), bw_quat_from_axis_angle(v3(0, 1, 0), PI / 2)};
    assert_ok(bw_attack_move(world, attack, pose));
    step(world, 0.1);
    assert_vec3(get_bullet(world, get_leaf(world, attack, 0)).position, -2, 5, 0, 1e-5);
    assert_vec3(get_bullet(world, get_leaf(world, attack, 1)).position, 0, 5, 2, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(the_first_layer_is_outermost_and_rings_face_outward),
        TEST_IN_WORLD(arcs_and_spirals_span_their_spread),
        TEST_IN_WORLD(a_cone_starts_toward_y_and_faces_outward),
        TEST_IN_WORLD(a_sphere_is_covered_evenly),
        TEST_IN_WORLD(lines_grids_and_polygons_are_centred),
        TEST_IN_WORLD(a_linear_layer_neither_normalises_nor_turns),
        TEST_IN_WORLD(a_mesh_layer_takes_strided_vertices_and_unit_normals),
        TEST_IN_WORLD(a_scale_spaces_bullets_and_resizes_them_only_on_request),
        TEST_IN_WORLD(an_amount_waits_accelerates_and_loops),
        TEST_IN_WORLD(an_amount_eases_to_its_final_speed),
        TEST_IN_WORLD(an_amount_follows_its_keyframes_and_its_wave),
        TEST_IN_WORLD(a_ramp_varies_speed_across_the_children),
        TEST_IN_WORLD(jitter_and_scatter_draw_evenly_for_each_node),
        WORLD_TEST(a_draw_lasts_and_depends_on_the_seed_and_the_firing),
        TEST_IN_WORLD(a_random_variation_stays_in_its_range),
        WORLD_TEST(a_ring_lies_level_in_a_y_up_world_however_it_is_turned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

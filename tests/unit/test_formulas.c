// Formulas in layers and emitters: of parameters, volleys, chance, time and a curve's children.
#include "support.h"

static const double rates[] = {4, 30, 60, 240};

static bw_attack_id fire_layers(bw_world *world, const bw_layer *layers, uint32_t count) {
    return fire(world, add_pattern(world, add_plain_type(world, 0.1f), layers, count));
}

/// One bullet on the X axis, at the distance that `formulas` gives.
static bw_layer ray(const char *formulas) {
    bw_layer layer = bw_layer_ring(1, 0.0, 0.0);
    layer.formulas = formulas;
    return layer;
}

static bw_bullet_state leaf(bw_world *world, bw_attack_id attack, uint32_t index) {
    return get_bullet(world, get_leaf(world, attack, index));
}

static void an_attack_keeps_the_parameters_that_it_was_fired_with(void **state) {
    bw_world *world = *state;
    assert_id(bw_parameter_create(world, "unused", 5));
    const bw_parameter_id level = bw_parameter_create(world, "level", 0.7);
    bw_layer ring = ray("count = floor(10 * level); amount.speed = level; active_to = 4 * level");
    bw_pattern_def def = bw_pattern_def_default();
    def.bullet = add_plain_type(world, 0.1f);
    def.layers = &ring;
    def.layer_count = 1;
    def.formulas = "release = 1 / level";
    const bw_pattern_id pattern = bw_pattern_define(world, &def);
    const bw_attack_id first = fire(world, pattern);
    assert_ok(bw_parameter_set(world, level, 2));
    const bw_attack_id second = fire(world, pattern);
    assert_int_equal(get_attack(world, first).bullets, 7);
    assert_int_equal(get_attack(world, second).bullets, 20);
    const bw_bullet_id fast = get_leaf(world, second, 0);
    const event_log *log = play(world, 1, 60);
    assert_vec3(leaf(world, first, 0).position, 0.7, 0, 0, 1e-6);
    assert_vec3(get_bullet(world, fast).position, 2, 0, 0, 1e-4);
    assert_int_equal(log->attack_end_count, 1);
    assert_near(log->attack_ends[0].time, 0.5, 1e-6);
}

static void volleys_and_draws_differ_from_firing_to_firing(void **state) {
    bw_world *world = *state;
    const bw_layer ring = ray("count = 6 - 4 * random; amount.start = volley + random");
    const bw_pattern_id pattern = add_pattern(world, add_plain_type(world, 0.1f), &ring, 1);
    bw_pattern_info info;
    assert_ok(bw_pattern_get(world, pattern, 0, &info));
    assert_int_equal(info.bullets, 6);
    bw_fire_def from = bw_fire_def_default();
    double draws = 0;
    double product = 0;
    for (; from.volley < 400; from.volley++) {
        const bw_attack_id attack = fire_from(world, pattern, &from);
        const double draw = (double)leaf(world, attack, 0).position.x - from.volley;
        assert_near(draw, 0.5, 0.5);
        assert_in_range(get_attack(world, attack).bullets, 2, 6);
        draws += draw;
        product += (draw - 0.5) * (get_attack(world, attack).bullets - 4.0);
    }
    assert_near(draws / 400, 0.5, 0.05);
    assert_near(product / 400, 0, 0.06); // One draw for both would give -1/3.
}

static void a_start_of_time_gives_places_and_velocities_at_any_rate(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *world = make_world(64);
        bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 0), ray("amount.start = 3 + sin(60 * t)"),
                             bw_layer_scale(0, 0), bw_layer_line(2, 2, 0)};
        layers[0].formulas = "amount.start = 22.5 * t^2 degrees";
        layers[2].formulas = "stretch.y = 1 + t";
        const bw_attack_id attack = fire_layers(world, layers, 4);
        play(world, 2, rates[i]);
        // A quarter turn on, and turning at pi / 2 a second: (r, 3) is at (-3, r).
        const double r = 3 + sqrt(0.75);
        const bw_bullet_state bullet = leaf(world, attack, 1);
        assert_vec3(bullet.position, -3, r, 0, 1e-5);
        assert_vec3(bullet.velocity, -1 - r * PI / 2, -PI / 6 - 3 * PI / 2, 0, 2e-3);
    }
}

static void time_waits_and_loops_with_its_layer(void **state) {
    bw_world *world = *state;
    bw_layer layer = ray("amount.start = 1 + t^2");
    layer.amount.wait = 1;
    layer.amount.loop = 2;
    const bw_attack_id attack = fire_layers(world, &layer, 1);
    play(world, 0.5, 60);
    assert_near(leaf(world, attack, 0).position.x, 1, 1e-6);
    play(world, 4, 60);
    assert_near(leaf(world, attack, 0).position.x, 3.25, 1e-6);
}

/// When the bullet of `formulas` first hits a sphere of radius 0.4 at `x`, or -1.
static double hit_time(const char *formulas, double x, double hz) {
    bw_world *world = make_world(16);
    const bw_layer layer = ray(formulas);
    add_target(world, bw_shape_sphere(0.4f), v3(x, 0, 0));
    fire_layers(world, &layer, 1);
    const event_log *log = play(world, 2, hz);
    free_world(world);
    return log->hit_count > 0 ? (double)log->hits[0].time : -1;
}

static void a_path_that_turns_back_within_a_step_is_followed(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        // Each is at 0 at every quarter of a second.
        assert_near(hit_time("amount.start = 4 * sin(720 * t)", 2.5, rates[i]), 30.0 / 720, 1e-3);
        assert_near(hit_time("amount.start = 4 - abs(32 * t - 4)", 4.3, rates[i]), 3.8 / 32, 1e-5);
        assert_near(hit_time("amount.start = 4 - abs(32 * t - 4)", 4.6, rates[i]), -1, 0);
        assert_near(hit_time("amount.start = 4 * sqrt(t)", 1.5, rates[i]), 1.0 / 16, 1e-3);
    }
}

static void a_jump_sweeps_nothing_and_gives_no_speed(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        assert_near(hit_time("amount.start = 3 * floor(t / 0.3)", 4.5, rates[i]), -1, 0);
        assert_near(hit_time("amount.start = 3 * floor(t / 0.3)", 6, rates[i]), 0.6, 1e-6);
        assert_near(hit_time("amount.start = 3 * floor(3 - t)", 7.5, rates[i]), -1, 0);
        assert_near(hit_time("amount.start = mod(40 * t, 4)", 4.3, rates[i]), 0.095, 1e-5);
        assert_near(hit_time("amount.start = 1 / (t - 0.6)", -0.8, rates[i]), -1, 0);
        assert_near(hit_time("amount.start = 9 * t + floor(t)^t", 4.5, rates[i]),
                    hit_time("amount.start = 9 * t", 4.5, rates[i]), 1e-6);
    }
    bw_world *world = make_world(16);
    const bw_layer saw = ray("amount.start = mod(2 * t, 1) + abs(-t)");
    const bw_attack_id attack = fire_layers(world, &saw, 1);
    for (int frame = 0; frame < 241; frame++) {
        assert_vec3(leaf(world, attack, 0).velocity, 3, 0, 0, 1e-3);
        step(world, 1.0 / 240);
    }
}

static void what_has_no_answer_never_reaches_a_bullet(void **state) {
    bw_world *world = *state;
    assert_id(bw_parameter_create(world, "zero", 0));
    static const struct {
        const char *formulas;
        double x;
    } cases[] = {{"amount.start = 2 + 1 / zero", 2},
                 {"amount.start = 2 + sqrt(zero - t) + mod(t, zero) + (zero - t)^0.3", 2},
                 {"amount.start = 2 + zero^-1; count = 1 / zero", 2},
                 {"amount.start = (10 + t)^1000 - (10 + t)^1000", 0},
                 {"amount.start = (10 + zero)^1000", 1e9}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const bw_layer layer = ray(cases[i].formulas);
        const bw_attack_id attack = fire_layers(world, &layer, 1);
        play(world, 0.1, 60);
        assert_vec3(leaf(world, attack, 0).position, cases[i].x, 0, 0, 0);
        assert_vec3(leaf(world, attack, 0).velocity, 0, 0, 0, 1e-3);
    }
}

static void a_curve_is_the_same_whether_or_not_its_shape_varies(void **state) {
    bw_world *world = *state;
    assert_id(bw_parameter_create(world, "two", 2));
    bw_layer fixed = bw_layer_curve(12, "offset.x = u; offset.y = cos(2 * 360 * u)", 2, 1);
    bw_layer live =
        bw_layer_curve(1, "count = 6 * two; offset.x = u; offset.y = cos(two * 360 * u)", 2, 1);
    fixed.offset.z = live.offset.z = 0.5f;
    const bw_attack_id attacks[] = {fire_layers(world, &fixed, 1), fire_layers(world, &live, 1)};
    play(world, 1, 60);
    for (uint32_t k = 0; k < 12; k++) {
        const bw_bullet_state pair[] = {leaf(world, attacks[0], k), leaf(world, attacks[1], k)};
        assert_vec3(pair[0].position, 3 * k / 12.0, 3 * cos(PI * k / 3), 1.5, 1e-6);
        assert_vec3(pair[0].velocity, k / 12.0, cos(PI * k / 3), 0.5, 1e-3);
        assert_memory_equal(&pair[0].position, &pair[1].position, sizeof(bw_vec3));
    }
}

static void a_turning_curve_hits_what_lies_between_the_ends_of_a_step(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        bw_world *world = make_world(16);
        assert_id(bw_parameter_create(world, "ten", 10));
        const bw_layer layers[] = {
            bw_layer_rotate(BW_AXIS_Z, 4 * PI),
            bw_layer_curve(2, i % 2 ? "offset.x = ten * u" : "offset.x = 10 * u", 1, 0)};
        add_target(world, bw_shape_sphere(0.4f), v3(0, 5, 0));
        fire_layers(world, layers, 2);
        const event_log *log = play(world, 0.5, rates[i / 2]);
        assert_int_equal(log->hit_count, 1);
        assert_near(log->hits[0].time, (PI / 2 - 2 * asin(0.05)) / (4 * PI), 1e-4);
    }
}

static bw_emitter_def gun(bw_world *world, const char *formulas) {
    bw_emitter_def def = bw_emitter_def_default();
    def.bullet = add_plain_type(world, 0.1f);
    def.formulas = formulas;
    return def;
}

static bw_emitter_id start(bw_world *world, const bw_emitter_def *def) {
    bw_fire_def from = bw_fire_def_default();
    from.transform = at(v3(0, 0, 1));
    const bw_emitter_id emitter =
        bw_emitter_start(world, bw_emitter_type_create(world, def), &from);
    assert_id(emitter);
    return emitter;
}

static void each_volley_of_an_emitter_works_its_numbers_out_anew(void **state) {
    bw_world *world = *state;
    const bw_parameter_id rate = bw_parameter_create(world, "rate", 2);
    const bw_emitter_def def = gun(world, "delay = 1 / rate; every = 1 / rate; offset.y = volley;"
                                          "speed = rate; angle = 90 * volley degrees");
    start(world, &def);
    assert_int_equal(play(world, 0.75, 4)->volley_count, 1);
    assert_ok(bw_parameter_set(world, rate, 10));
    const event_log *log = play(world, 0.5, 4);
    assert_int_equal(log->volley_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        const double angle = PI / 2 * (i + 1);
        assert_near(log->volleys[i].time, 0.25 + 0.1 * i, 1e-6);
        assert_vec3(log->volleys[i].transform.position, 0, i + 1, 1, 1e-6);
        assert_vec3(get_bullet(world, log->volleys[i].bullet).velocity, 10 * cos(angle),
                    10 * sin(angle), 0, 1e-5);
    }
}

static void phases_add_their_moves_each_from_its_own_beginning(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *world = make_world(64);
        assert_id(bw_parameter_create(world, "pause", 0.3));
        bw_emitter_def inner = gun(world, "move.y = t^2");
        inner.every = 0.2;
        inner.inherit = 1;
        const bw_phase phases[] = {bw_phase_default((bw_emitter_type_id){0, 0}),
                                   bw_phase_default(bw_emitter_type_create(world, &inner))};
        bw_emitter_def outer = bw_emitter_def_default();
        outer.phases = phases;
        outer.phase_count = 2;
        outer.formulas = "phases[0].duration = pause; move.x = sin(180 * t); offset.z = volley";
        const bw_emitter_id emitter = start(world, &outer);
        const event_log *log = play(world, 1, rates[i]);
        assert_int_equal(log->volley_count, 4);
        for (uint32_t k = 0; k < 4; k++) {
            const double own = 0.2 * k;
            assert_vec3(log->volleys[k].transform.position, sin(PI * (own + 0.3)), own * own, 1 + k,
                        1e-6);
            assert_vec3(get_bullet(world, log->volleys[k].bullet).velocity,
                        PI * cos(PI * (own + 0.3)), 2 * own, 0, 1e-5);
        }
        bw_emitter_state now;
        assert_ok(bw_emitter_get(world, emitter, &now));
        assert_vec3(now.transform.position, 0, 0.49, 1, 1e-6);
    }
}

static bw_emitter_def follower(bw_world *world, const char *formulas, uint32_t count) {
    bw_emitter_def def = bw_emitter_def_default();
    def.pattern = add_pattern(world, add_plain_type(world, 0.1f), NULL, 0);
    def.formulas = formulas;
    def.follow = true;
    def.delay = 0.01;
    def.every = 100;
    def.count = count;
    return def;
}

static void what_follows_an_emitter_goes_along_its_path_even_after_it_ends(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        bw_world *world = make_world(16);
        const bw_emitter_def def =
            follower(world, "move.x = 4 * sin(720 * t); move.y = 6 * floor(t / 0.3)", 1 + i % 2);
        add_target(world, bw_shape_sphere(2), v3(3, 3, 1)); // It jumps across this one.
        const bw_target_id second = add_target(world, bw_shape_sphere(0.4f), v3(-2.5, 12, 1));
        start(world, &def);
        const event_log *log = play(world, 1, rates[i / 2]);
        assert_int_equal(log->hit_count, 1);
        assert_same_id(log->hits[0].target, second);
        assert_near(log->hits[0].time, 0.75 + 30.0 / 720, 1e-3);
    }
}

static void followers_keep_to_their_emitters_time_scale(void **state) {
    bw_world *world = *state;
    bw_emitter_def def = follower(world, "move.x = t^2", 2);
    const bw_beam_def beam = {.duration = 9, .length = 1, .axis = {0, 0, 1}, .tail = 1};
    bw_emitter_id emitters[2] = {start(world, &def)};
    def.pattern = (bw_pattern_id){0, 0};
    def.beam = &beam;
    emitters[1] = start(world, &def);
    const event_log first = *play(world, 1, 4);
    assert_ok(bw_emitter_set_time_scale(world, emitters[0], 2));
    assert_ok(bw_emitter_set_time_scale(world, emitters[1], 0.5));
    play(world, 1, 4);
    assert_vec3(leaf(world, first.volleys[0].attack, 0).position, 9, 0, 1, 1e-5);
    assert_vec3(leaf(world, first.volleys[0].attack, 0).velocity, 12, 0, 0, 1e-5);
    bw_beam_state now;
    assert_ok(bw_beam_get(world, first.volleys[1].beam, &now));
    assert_vec3(now.from, 2.25, 0, 1, 1e-5);
}

static void wrong_formulas_are_refused_by_name(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    for (char name[] = "a"; name[0] <= 'i'; name[0]++) {
        assert_id(bw_parameter_create(world, name, 1));
    }
    static const char *const cases[][2] = {
        {"count", "no '='"},
        {"radius = 1", "\"radius\", but the def has no such number"},
        {"count = 1; count = 2", "count twice"},
        {"count = 1; spread = 2 * (3", "at byte 27, in that of spread: expected ')'"},
        {"count = t", "'t' has no meaning here"},
        {"offset.x = u", "'u' has no meaning here"},
        {"count = level", "unknown name 'level'"},
        {"count =", "expected a number"},
        {"count = a / (2 - 2)", "division by zero"},
        {"count = a + b + c + d + e + f + g + h + i", "parameters that it names is 9"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const bw_layer layer = ray(cases[i][0]);
        assert_null_id(bw_pattern_create(world, type, &layer, 1));
        assert_refused(world, BW_ERROR_ARGUMENT, cases[i][1]);
    }
    bw_layer scale = bw_layer_scale(1, 0);
    scale.formulas = "count = 2";
    assert_null_id(bw_pattern_create(world, type, &scale, 1));
    assert_refused(world, BW_ERROR_ARGUMENT, "count cannot vary");
    static const char *const of_emitters[] = {"phases[0].duration = 1", "beam.length = 1",
                                              "move.x = random", "every = t"};
    for (size_t i = 0; i < COUNT_OF(of_emitters); i++) {
        const bw_emitter_def def = gun(world, of_emitters[i]);
        assert_null_id(bw_emitter_type_create(world, &def));
        assert_refused(world, BW_ERROR_ARGUMENT, "formulas");
    }
}

static void a_new_time_scale_leaves_the_last_step_to_be_drawn_as_it_was(void **state) {
    bw_world *world = *state;
    const bw_emitter_def def = follower(world, "move.x = 30 * t", 2);
    const bw_emitter_id emitter = start(world, &def);
    const bw_layer ahead = bw_layer_ring(1, 0, 30);
    const bw_attack_id attack =
        fire(world, add_pattern(world, add_plain_type(world, 1), &ahead, 1));
    play(world, 1, 30);
    for (int scale = 0; scale <= 10; scale += 10) {
        assert_ok(bw_emitter_set_time_scale(world, emitter, scale));
        assert_ok(bw_attack_set_time_scale(world, attack, scale));
        bw_view view = bw_view_default();
        view.interpolation = 0.25f;
        float matrices[2][16];
        assert_int_equal(bw_world_write_instances(world, &view, matrices, 2), 2);
        assert_near(matrices[0][12], 29.25, 1e-4);
        assert_near(matrices[1][12], 29.25, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(an_attack_keeps_the_parameters_that_it_was_fired_with),
        TEST_IN_WORLD(volleys_and_draws_differ_from_firing_to_firing),
        WORLD_TEST(a_start_of_time_gives_places_and_velocities_at_any_rate),
        TEST_IN_WORLD(time_waits_and_loops_with_its_layer),
        WORLD_TEST(a_path_that_turns_back_within_a_step_is_followed),
        WORLD_TEST(a_jump_sweeps_nothing_and_gives_no_speed),
        TEST_IN_WORLD(what_has_no_answer_never_reaches_a_bullet),
        TEST_IN_WORLD(a_curve_is_the_same_whether_or_not_its_shape_varies),
        WORLD_TEST(a_turning_curve_hits_what_lies_between_the_ends_of_a_step),
        TEST_IN_WORLD(each_volley_of_an_emitter_works_its_numbers_out_anew),
        WORLD_TEST(phases_add_their_moves_each_from_its_own_beginning),
        WORLD_TEST(what_follows_an_emitter_goes_along_its_path_even_after_it_ends),
        TEST_IN_WORLD(followers_keep_to_their_emitters_time_scale),
        TEST_IN_WORLD(wrong_formulas_are_refused_by_name),
        TEST_IN_WORLD(a_new_time_scale_leaves_the_last_step_to_be_drawn_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

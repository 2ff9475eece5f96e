// A runner and its world: planes, types, targets, step rates, capacities and refusals.
#include "arcade.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STREAM BULLETML(TOP(REPEAT("9999", SHOT("90", "1", "") WAIT("1"))))
/// One bullet, which leaves a mark after flying for 40 frames.
#define LAYER BULLETML(TOP(SHOT("90", "1", ACTION(WAIT("40") MARK))))

static void assert_message(const arcade *a, bw_result code, const char *word) {
    const bw_error *const error = bw_bulletml_runner_last_error(a->runner);
    assert_int_equal(error->code, code);
    if (strstr(error->message, word) == NULL) {
        fail_msg("\"%s\" lacks \"%s\"", error->message, word);
    }
}

static bool is_firing(const arcade *a) {
    bw_bulletml_emitter_state state;
    return bw_bulletml_emitter_is_alive(a->runner, a->emitter) &&
           bw_bulletml_emitter_get(a->runner, a->emitter, &state) == BW_OK && state.firing;
}

/// Starts the arcade's file again, with bullets of `def`.
static void start_with_type(arcade *a, const bw_bullet_def *def) {
    const bw_bulletml_pattern_def pattern =
        bw_bulletml_pattern_def_default(a->file, add_type(a->world, def));
    a->pattern = bw_bulletml_pattern_create(a->runner, &pattern);
    const bw_bulletml_start_def start = arcade_start_def();
    arcade_start(a, &start);
}

static void the_host_chooses_the_plane_and_the_scale(void **state) {
    (void)state;
    arcade a =
        arcade_of(BULLETML(TOP(SHOT("90", "2", "") SHOT("0", "1", "") "<fire><bullet/></fire>")));
    bw_bulletml_start_def def = bw_bulletml_start_def_default();
    def.position = (bw_vec3){1.0f, 2.0f, 3.0f};
    def.right = (bw_vec3){0.0f, 0.0f, 5.0f};
    def.down = (bw_vec3){-1.0f, 0.0f, 1.0f};
    def.scale = 0.1;
    arcade_start(&a, &def);
    arcade_run(&a, 11, FRAME);
    assert_vec3(arcade_bullet(&a, 0).position, 1, 2, 5, 1e-5);
    assert_vec3(arcade_bullet(&a, 1).position, 2, 2, 3, 1e-5);
    assert_vec3(arcade_bullet(&a, 2).position, 0, 2, 3, 1e-5); // With no aim, it goes down.
    arcade_close(&a);
}

static void labels_choose_bullet_types(void **state) {
    (void)state;
    arcade a = arcade_of(BULLETML(TOP("<fire><bulletRef label='big'/></fire><fire><bullet "
                                      "label='small'/></fire>" MARK) "<bullet label='big'/>"));
    const bw_bullet_type_id big = add_plain_type(a.world, 3.0f);
    const bw_bulletml_label labels[] = {{"absent", big}, {"big", big}};
    bw_bulletml_pattern_def def = bw_bulletml_pattern_def_default(a.file, a.type);
    def.labels = labels;
    def.label_count = 2;
    a.pattern = bw_bulletml_pattern_create(a.runner, &def);
    const bw_bulletml_start_def start = arcade_start_def();
    arcade_start(&a, &start);
    arcade_run(&a, 1, FRAME);
    assert_int_equal(arcade_count(&a), 3);
    uint32_t bigs = 0;
    for (uint32_t i = 0; i < 3; i++) {
        bigs += arcade_bullet(&a, i).radius == 3.0f;
    }
    assert_int_equal(bigs, 1);
    arcade_close(&a);
}

static void bullets_hit_the_target_that_they_aim_at_and_pass_their_shooter(void **state) {
    (void)state;
    arcade a = arcade_of(BULLETML(TOP("<fire>" SPEED("5") "<bullet/></fire>")));
    bw_bulletml_start_def def = arcade_start_def();
    def.shooter = add_target(a.world, bw_shape_sphere(8.0f), v3(0, 0, 0));
    def.target = add_target(a.world, bw_shape_sphere(1.0f), v3(-60, 80, 0));
    def.user_data = 77;
    arcade_start(&a, &def);
    arcade_run(&a, 21, FRAME);
    const bw_events events = bw_world_events(a.world);
    assert_int_equal(events.hit_count, 1);
    assert_same_id(events.hits[0].target, def.target);
    assert_int_equal(events.hits[0].user_data, 77);
    assert_near(get_target(a.world, def.shooter).damage, 0.0, 0.0);
    arcade_close(&a);
}

static void a_cancelled_bullet_takes_its_script_with_it(void **state) {
    (void)state;
    arcade a =
        arcade_play(BULLETML(TOP(SHOT("0", "1", ACTION(WAIT("9") MARK))
                                     SHOT("0", "1", ACTION(WAIT("9999") MARK))
                                         SHOT("0", "1", ACTION(TURN("sequence", "1", "9999"))))),
                    5);
    const bw_filter all = bw_filter_default();
    assert_int_equal(bw_bullets_cancel(a.world, &all), 3);
    arcade_run(&a, 32, FRAME);
    assert_int_equal(arcade_count(&a), 0);
    assert_int_equal(bw_bulletml_runner_stats(a.runner).scripts, 0);
    assert_false(bw_bulletml_emitter_is_alive(a.runner, a.emitter));
    assert_int_equal(bw_world_last_error(a.world)->code, BW_OK);
    arcade_close(&a);
}

static void a_script_fires_from_where_the_world_has_put_its_bullet(void **state) {
    (void)state;
    arcade a = arcade_play(LAYER, 11);
    assert_ok(bw_bullet_set_position(a.world, arcade_bullet_id(&a, 0), v3(100, 50, 7)));
    arcade_run(&a, 40, FRAME);
    assert_vec3(arcade_bullet(&a, 1).position, 130, 50, 7, 1e-3);
    arcade_close(&a);
}

static void positions_agree_at_every_step_rate(void **state) {
    (void)state;
    const char *const text = BULLETML(TOP(SPEED_UP("1", "20") REPEAT(
        "99", SHOT("$rand*360", "3",
                   ACTION(TURN("sequence", "7", "25") WAIT("17") "<fire><bullet/></fire>" SPEED_UP(
                       "-2", "9") WAIT("30") "<vanish/>")) WAIT("1"))));
    arcade expected = arcade_play(text, 120);
    static const uint32_t rates[] = {1, 7, 30, 50, 75, 120, 144, 240, 1000};
    for (size_t i = 0; i < sizeof rates / sizeof rates[0]; i++) {
        arcade a = arcade_play(text, 0);
        arcade_run(&a, 2 * rates[i], 1.0 / rates[i]);
        assert_int_equal(arcade_count(&a), arcade_count(&expected));
        for (uint32_t k = 0; k < arcade_count(&a); k++) {
            assert_dvec3(widen(arcade_bullet(&a, k).position),
                         widen(arcade_bullet(&expected, k).position), 2e-3);
        }
        arcade_close(&a);
    }
    arcade_close(&expected);
}

static void a_bullet_that_is_born_inside_a_long_step_does_not_tunnel(void **state) {
    (void)state;
    arcade a = arcade_play(BULLETML(TOP(WAIT("3") SHOT("90", "10", ""))), 0);
    const bw_target_id near = add_target(a.world, bw_shape_sphere(1.0f), v3(5, 0, 0));
    arcade_run(&a, 1, 0.5);
    assert_near(get_target(a.world, near).damage, 1.0, 0.0);
    arcade_close(&a);
}

static void a_bounce_in_a_bullets_first_step_is_not_undone(void **state) {
    (void)state;
    arcade a = arcade_of(BULLETML(TOP(SHOT("90", "10", ""))));
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = 0;
    def.stopped_by = BW_GROUP_ALL;
    def.bounce.count = 1;
    add_target(a.world, bw_shape_sphere(1.0f), v3(20, 0, 0));
    start_with_type(&a, &def);
    arcade_run(&a, 3, 0.1);
    assert_true(arcade_bullet(&a, 0).velocity.x < 0.0f);
    arcade_close(&a);
}

static void pauses_time_scales_and_float_steps_keep_the_beat(void **state) {
    (void)state;
    arcade a = arcade_play(STREAM, 0);
    arcade_run(&a, 9, 0.0);
    assert_int_equal(arcade_count(&a), 0);
    arcade_run(&a, 60, (double)(1.0f / 60.0f));
    assert_int_equal(arcade_count(&a), 60);
    assert_ok(bw_world_set_time_scale(a.world, 0.25));
    arcade_run(&a, 60, FRAME);
    assert_int_equal(arcade_count(&a), 75);
    assert_near(arcade_bullet(&a, 0).position.x, 74.0, 1e-3);
    arcade_close(&a);
}

static void a_delayed_start_takes_the_first_frame_after_its_delay(void **state) {
    (void)state;
    static const uint32_t rates[] = {2, 60, 144};
    for (size_t i = 0; i < sizeof rates / sizeof rates[0]; i++) {
        arcade a = arcade_of(STREAM);
        bw_bulletml_start_def def = arcade_start_def();
        def.delay = 44.5 * FRAME;
        arcade_start(&a, &def);
        arcade_run(&a, rates[i], 1.0 / rates[i]);
        assert_int_equal(arcade_count(&a), 15);
        assert_near(arcade_bullet(&a, 0).position.x, 14.0, 1e-3);
        arcade_close(&a);
    }
}

static void an_emitter_follows_its_carrier_and_the_host(void **state) {
    (void)state;
    arcade a = arcade_of(BULLETML(TOP(REPEAT("9", MARK WAIT("1")))));
    bw_bulletml_start_def def = arcade_start_def();
    def.attach_to = def.shooter = add_target(a.world, bw_shape_sphere(1.0f), v3(10, 0, 0));
    def.position = v3(0, 5, 0);
    arcade_start(&a, &def);
    arcade_run(&a, 1, FRAME);
    assert_ok(bw_target_move(a.world, def.attach_to, bw_transform_at(20.0f, 0.0f, 1.0f)));
    assert_ok(bw_bulletml_emitter_move(a.runner, a.emitter, v3(0, 6, 0)));
    arcade_run(&a, 1, FRAME);
    assert_ok(bw_target_remove(a.world, def.attach_to));
    arcade_run(&a, 1, FRAME);
    assert_ok(bw_bulletml_emitter_move(a.runner, a.emitter, v3(0, 9, 0)));
    arcade_run(&a, 1, FRAME);
    assert_vec3(arcade_bullet(&a, 0).position, 10, 5, 0, 1e-5);
    assert_vec3(arcade_bullet(&a, 1).position, 20, 6, 1, 1e-5);
    assert_vec3(arcade_bullet(&a, 2).position, 20, 6, 1, 1e-5);
    assert_vec3(arcade_bullet(&a, 3).position, 20, 9, 1, 1e-5);
    arcade_close(&a);
}

static void the_host_can_move_aim_and_rank_a_running_emitter(void **state) {
    (void)state;
    arcade a = arcade_play(BULLETML(TOP(WAIT("2") "<fire>" SPEED("$rank") "<bullet/></fire>")), 1);
    assert_ok(bw_bulletml_emitter_move(a.runner, a.emitter, v3(7, 0, 0)));
    assert_ok(bw_bulletml_emitter_aim(a.runner, a.emitter, (bw_target_id){0}, v3(7, -50, 0)));
    assert_ok(bw_bulletml_emitter_set_rank(a.runner, a.emitter, 2.0));
    bw_bulletml_emitter_state now;
    assert_ok(bw_bulletml_emitter_get(a.runner, a.emitter, &now));
    assert_vec3(now.position, 7, 0, 0, 0.0);
    arcade_run(&a, 3, FRAME);
    assert_vec3(arcade_bullet(&a, 0).position, 7, -2, 0, 1e-5);
    arcade_close(&a);
}

static void an_emitter_fires_until_its_last_wait_is_over(void **state) {
    (void)state;
    arcade a = arcade_play(BULLETML(TOP(SHOT("0", "1", ACTION(WAIT("99") MARK)) WAIT("50"))), 49);
    assert_true(is_firing(&a));
    arcade_run(&a, 1, FRAME);
    assert_false(is_firing(&a));
    assert_true(bw_bulletml_emitter_is_alive(a.runner, a.emitter));
    arcade_run(&a, 60, FRAME);
    assert_int_equal(bw_bulletml_emitter_stop(a.runner, a.emitter), BW_ERROR_STALE_ID);
    arcade_close(&a);
}

static void stopping_spares_bullets_scripts_and_removing_the_pattern_does_not(void **state) {
    (void)state;
    const char *const text =
        BULLETML(TOP(REPEAT("99", SHOT("90", "1", ACTION(WAIT("20") MARK)) WAIT("1"))));
    arcade a = arcade_play(text, 3);
    assert_ok(bw_bulletml_emitter_stop(a.runner, a.emitter));
    assert_false(is_firing(&a));
    arcade_run(&a, 40, FRAME);
    assert_int_equal(arcade_count(&a), 6);
    arcade_close(&a);

    a = arcade_play(text, 3);
    assert_ok(bw_bulletml_pattern_remove(a.runner, a.pattern));
    bw_bulletml_free(a.file);
    a.file = NULL;
    arcade_run(&a, 40, FRAME);
    assert_int_equal(arcade_count(&a), 3);
    assert_near(arcade_bullet(&a, 2).position.x, 40.0, 1e-3);
    assert_int_equal(bw_bulletml_runner_stats(a.runner).emitters, 0);
    arcade_close(&a);
}

static arcade play_within(const char *text, const bw_world_def *world, uint32_t max_scripts) {
    bw_bulletml_runner_def def = bw_bulletml_runner_def_default();
    def.max_scripts = max_scripts;
    arcade a = arcade_open(compile_text(text), world, &def);
    const bw_bulletml_start_def start = arcade_start_def();
    arcade_start(&a, &start);
    arcade_run(&a, 1, FRAME);
    return a;
}

static void shots_that_do_not_fit_are_counted_and_name_the_capacity(void **state) {
    (void)state;
    const char *const text = BULLETML(TOP(REPEAT("100", MARK) WAIT("5")));
    const bw_world_def world = world_def(64);
    arcade a = play_within(text, &world, 1000);
    assert_int_equal(bw_bulletml_runner_stats(a.runner).refused, 100 - 64);
    assert_message(&a, BW_ERROR_CAPACITY, "max_bullets");
    arcade_close(&a);
    a = play_within(text, &world, 11);
    assert_int_equal(bw_bulletml_runner_stats(a.runner).refused, 100 - 10);
    assert_message(&a, BW_ERROR_CAPACITY, "max_scripts");
    const bw_bulletml_start_def start = arcade_start_def();
    assert_null_id(bw_bulletml_start(a.runner, a.pattern, &start));
    arcade_close(&a);
}

static void a_bullet_that_vanishes_makes_room_within_its_frame(void **state) {
    (void)state;
    const bw_world_def world = world_def(2);
    arcade a = play_within(BULLETML(TOP(SHOT("0", "1", ACTION(MARK MARK "<vanish/>"))
                                            SHOT("0", "1", ACTION(MARK MARK)))),
                           &world, 8);
    arcade_run(&a, 1, FRAME);
    assert_int_equal(bw_bulletml_runner_stats(a.runner).refused, 3);
    assert_int_equal(arcade_count(&a), 2);
    arcade_close(&a);
}

static void a_bullet_can_be_recycled_for_its_own_shot(void **state) {
    (void)state;
    bw_world_def world = world_def(8);
    world.when_full = BW_FULL_RECYCLE;
    arcade a = play_within(BULLETML(TOP(SHOT("0", "1", ACTION(REPEAT("20", MARK) "<vanish/>")))),
                           &world, 100);
    arcade_run(&a, 5, FRAME);
    assert_int_equal(arcade_count(&a), 8);
    assert_int_equal(bw_world_last_error(a.world)->code, BW_OK);
    arcade_close(&a);
}

static void the_worlds_seed_decides_rand(void **state) {
    (void)state;
    uint64_t hashes[3];
    float places[3];
    for (size_t i = 0; i < 3; i++) {
        bw_world_def world = world_def(64);
        world.seed = i / 2;
        arcade a = play_within(BULLETML(TOP(SHOT("90", "$rand", ""))), &world, 8);
        arcade_run(&a, 1, FRAME);
        hashes[i] = bw_world_hash(a.world);
        places[i] = arcade_bullet(&a, 0).position.x;
        arcade_close(&a);
    }
    assert_true(hashes[0] == hashes[1] && places[0] == places[1]);
    assert_true(places[1] != places[2]);
}

static void assert_start_refused(const arcade *a, const bw_bulletml_start_def *def,
                                 const char *word) {
    assert_null_id(bw_bulletml_start(a->runner, a->pattern, def));
    assert_message(a, BW_ERROR_ARGUMENT, word);
    assert_int_equal(bw_bulletml_runner_stats(a->runner).emitters, 0);
}

static void bad_start_defs_are_refused(void **state) {
    (void)state;
    arcade a = arcade_of(STREAM);
    const bw_bulletml_start_def good = arcade_start_def();
    bw_bulletml_start_def bad[8] = {good, good, good, good, good, good, good, good};
    bad[0].position.y = NAN;
    bad[1].down = good.right;
    bad[2].scale = 0.0;
    bad[3].rank = INFINITY;
    bad[4].rand_min = 2.0;
    bad[5].team = 70000;
    bad[6].reserved[3] = 1;
    bad[7].delay = -1.0;
    const char *const words[] = {"position", "down", "scale",    "rank",
                                 "rand_max", "team", "reserved", "delay"};
    for (size_t i = 0; i < 8; i++) {
        assert_start_refused(&a, &bad[i], words[i]);
    }
    assert_start_refused(&a, NULL, "def is null");
    arcade_close(&a);
}

static void bad_calls_are_refused(void **state) {
    (void)state;
    arcade a = arcade_play(STREAM, 0);
    assert_int_equal(bw_bulletml_runner_step(a.runner, NAN), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_bulletml_runner_step(NULL, FRAME), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_bulletml_emitter_stop(NULL, a.emitter), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_bulletml_emitter_get(a.runner, a.emitter, NULL), BW_ERROR_ARGUMENT);
    assert_ok(bw_world_step_begin(a.world, FRAME));
    assert_int_equal(bw_bulletml_runner_step(a.runner, FRAME), BW_ERROR_STATE);
    assert_ok(bw_world_step_end(a.world));

    bw_bulletml_pattern_def pattern =
        bw_bulletml_pattern_def_default(a.file, (bw_bullet_type_id){0});
    assert_null_id(bw_bulletml_pattern_create(a.runner, &pattern));
    assert_message(&a, BW_ERROR_STALE_ID, "bullet");

    bw_bulletml_runner_def def = bw_bulletml_runner_def_default();
    def.max_scripts = 4;
    def.stack_size = 1;
    const size_t size = bw_bulletml_runner_memory_size(&def);
    void *const memory = malloc(size);
    assert_null(bw_bulletml_runner_init(a.world, &def, memory, size - 1));
    a.runner = bw_bulletml_runner_init(a.world, &def, memory, size);
    pattern.bullet = a.type;
    assert_null_id(bw_bulletml_pattern_create(a.runner, &pattern));
    assert_message(&a, BW_ERROR_CAPACITY, "stack_size is 1, but test.xml needs 2");
    assert_ok(bw_bulletml_runner_def_check(&def, NULL));
    def.max_scripts = 0;
    bw_error error;
    assert_int_equal(bw_bulletml_runner_def_check(&def, &error), BW_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "max_scripts is 0"));
    assert_int_equal(bw_bulletml_runner_memory_size(&def), 0);
    free(memory);
    arcade_close(&a);
}

/// Plays two seconds of swerving, aimed and vanishing shots at a target that moves among others.
static uint32_t play_for_hits(uint32_t rate, double speed, double times[256]) {
    arcade a = arcade_of(BULLETML(TOP(
        REPEAT("99", SHOT("$rand*360", "3",
                          ACTION(TURN("sequence", "9", "20") WAIT(
                              "13") "<fire><bullet/></fire>" WAIT("15") "<vanish/>")) WAIT("1")))));
    for (uint32_t i = 0; i < 8; i++) {
        add_target(a.world, bw_shape_sphere(6), v3(40 * cos(i * PI / 4), 40 * sin(i * PI / 4), 0));
    }
    bw_bulletml_start_def def = arcade_start_def();
    def.target = add_target(a.world, bw_shape_sphere(9), v3(-20, 15, 0));
    arcade_start(&a, &def);
    uint32_t count = 0;
    for (uint32_t frame = 0; frame < 2 * rate; frame++) {
        assert_ok(
            bw_target_move(a.world, def.target, at(v3(-20 + speed * (frame + 1) / rate, 15, 0))));
        arcade_run(&a, 1, 1.0 / rate);
        const bw_events events = bw_world_events(a.world);
        for (uint32_t i = 0; i < events.hit_count && count < 256; i++) {
            times[count++] = (double)frame / rate + (double)events.hits[i].time;
        }
    }
    arcade_close(&a);
    return count;
}

static void hits_agree_at_every_step_rate(void **state) {
    (void)state;
    static const uint32_t rates[] = {1, 4, 10, 30, 144, 240};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        // A step that is shorter than a frame cannot say where the target will be at its end.
        const double speed = rates[i] < 60 ? 15 : 0;
        double expected[256];
        double times[256];
        const uint32_t count = play_for_hits(60, speed, expected);
        assert_in_range(count, 30, 255);
        assert_int_equal(play_for_hits(rates[i], speed, times), count);
        for (uint32_t k = 0; k < count; k++) {
            assert_near(times[k], expected[k], 1e-4);
        }
    }
}

static void once_its_target_is_gone_an_emitter_aims_at_its_point_or_down(void **state) {
    (void)state;
    for (bw_bool has_aim = 0; has_aim <= 1; has_aim++) {
        arcade a = arcade_of(BULLETML(TOP(REPEAT("2", "<fire><bullet/></fire>" WAIT("5")))));
        bw_bulletml_start_def def = arcade_start_def();
        def.target = add_target(a.world, bw_shape_sphere(1.0f), v3(100, 0, 0));
        def.aim = v3(-100, 0, 0);
        def.has_aim = has_aim;
        arcade_start(&a, &def);
        arcade_run(&a, 2, FRAME);
        assert_ok(bw_target_remove(a.world, def.target));
        arcade_run(&a, 9, FRAME);
        assert_vec3(arcade_bullet(&a, 0).position, 10, 0, 0, 1e-4);
        assert_vec3(arcade_bullet(&a, 1).position, has_aim ? -5 : 0, has_aim ? 0 : 5, 0, 1e-4);
        arcade_close(&a);
    }
}

static void a_script_follows_its_falling_bullet_far_from_the_origin(void **state) {
    (void)state;
    arcade a = arcade_of(LAYER);
    bw_bullet_def falling = bw_bullet_def_default();
    falling.acceleration = v3(0, 1, 0);
    const bw_bulletml_pattern_def pattern =
        bw_bulletml_pattern_def_default(a.file, add_type(a.world, &falling));
    a.pattern = bw_bulletml_pattern_create(a.runner, &pattern);
    bw_bulletml_start_def def = arcade_start_def();
    def.position = v3(5000, 0, 0);
    def.scale = 0.05;
    arcade_start(&a, &def);
    arcade_run(&a, 42, FRAME);
    const double seconds = 40 * FRAME;
    assert_vec3(arcade_bullet(&a, 1).position, 5002, seconds * seconds / 2, 0, 2e-3);
    arcade_close(&a);
}

static void a_bullet_that_sticks_stays_stuck_while_its_script_goes_on(void **state) {
    (void)state;
    // The wall is met in flight, or as the bullet is fired; by its own type, or one that it
    // becomes.
    static const struct {
        double wall;
        bool becomes;
    } cases[] = {{10, false}, {0.1, false}, {10, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        arcade a = arcade_of(
            BULLETML(TOP(SHOT("90", "1", ACTION(SPEED_UP("3", "99") WAIT("50") "<vanish/>")))));
        const bw_target_id wall =
            add_target(a.world, bw_shape_plane(v3(-1, 0, 0)), v3(cases[i].wall, 0, 0));
        bw_bullet_def dart = bw_bullet_def_default();
        dart.stopped_by = BW_GROUP_ALL;
        dart.sticks = true;
        bw_change ripen = bw_change_default(BW_TRIGGER_TIME);
        ripen.at = 0.05;
        ripen.effects.become = add_type(a.world, &dart);
        bw_bullet_def seed = bw_bullet_def_default();
        seed.changes = &ripen;
        seed.change_count = 1;
        start_with_type(&a, cases[i].becomes ? &seed : &dart);
        arcade_run(&a, 10, 5 * FRAME);
        assert_same_id(arcade_bullet(&a, 0).stuck_to, wall);
        assert_near(get_target(a.world, wall).damage, 1.0, 0.0);
        arcade_run(&a, 2, FRAME);
        assert_int_equal(arcade_count(&a), 0);
        assert_int_equal(bw_world_last_error(a.world)->code, BW_OK);
        arcade_close(&a);
    }
}

static void a_bullet_of_speed_0_faces_its_direction_if_its_type_has_a_front(void **state) {
    (void)state;
    const bw_bullet_def plain = bw_bullet_def_default();
    bw_bullet_def types[] = {plain, plain, plain, plain};
    types[0].facing = BW_FACING_VELOCITY;
    types[1].stretch = 0.1f;
    types[2].hitbox_length = 1.0f;
    types[3].steering.thrust = 10.0f;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        arcade a = arcade_of(BULLETML(TOP(SHOT("180", "0", ""))));
        start_with_type(&a, &types[i]);
        arcade_run(&a, 60, FRAME);
        assert_vec3(arcade_bullet(&a, 0).heading, 0, 1, 0, 1e-6);
        assert_vec3(arcade_bullet(&a, 0).position, 0, types[i].steering.thrust / 2, 0, 1e-3);
        arcade_close(&a);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_host_chooses_the_plane_and_the_scale),
        WORLD_TEST(labels_choose_bullet_types),
        WORLD_TEST(bullets_hit_the_target_that_they_aim_at_and_pass_their_shooter),
        WORLD_TEST(a_cancelled_bullet_takes_its_script_with_it),
        WORLD_TEST(a_script_fires_from_where_the_world_has_put_its_bullet),
        WORLD_TEST(positions_agree_at_every_step_rate),
        WORLD_TEST(a_bullet_that_is_born_inside_a_long_step_does_not_tunnel),
        WORLD_TEST(a_bounce_in_a_bullets_first_step_is_not_undone),
        WORLD_TEST(pauses_time_scales_and_float_steps_keep_the_beat),
        WORLD_TEST(a_delayed_start_takes_the_first_frame_after_its_delay),
        WORLD_TEST(an_emitter_follows_its_carrier_and_the_host),
        WORLD_TEST(the_host_can_move_aim_and_rank_a_running_emitter),
        WORLD_TEST(an_emitter_fires_until_its_last_wait_is_over),
        WORLD_TEST(stopping_spares_bullets_scripts_and_removing_the_pattern_does_not),
        WORLD_TEST(shots_that_do_not_fit_are_counted_and_name_the_capacity),
        WORLD_TEST(a_bullet_that_vanishes_makes_room_within_its_frame),
        WORLD_TEST(a_bullet_can_be_recycled_for_its_own_shot),
        WORLD_TEST(the_worlds_seed_decides_rand),
        WORLD_TEST(bad_start_defs_are_refused),
        WORLD_TEST(bad_calls_are_refused),
        WORLD_TEST(hits_agree_at_every_step_rate),
        WORLD_TEST(once_its_target_is_gone_an_emitter_aims_at_its_point_or_down),
        WORLD_TEST(a_script_follows_its_falling_bullet_far_from_the_origin),
        WORLD_TEST(a_bullet_that_sticks_stays_stuck_while_its_script_goes_on),
        WORLD_TEST(a_bullet_of_speed_0_faces_its_direction_if_its_type_has_a_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// What scripts do, worked out by hand: above all, where we go beyond libbulletml.
#include "arcade.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/// The value of an expression, as the distance that a bullet of that speed flies in a frame.
static double value_of(const char *expression) {
    char text[512];
    sprintf(text, BULLETML(TOP(SHOT("90", "%s", ""))), expression);
    arcade a = arcade_play(text, 2);
    const double value = arcade_bullet(&a, 0).position.x;
    arcade_close(&a);
    return value;
}

static uint32_t count_after(const char *text, uint32_t frames) {
    arcade a = arcade_play(text, frames);
    const uint32_t count = arcade_count(&a);
    arcade_close(&a);
    return count;
}

static void expressions_follow_arithmetic(void **state) {
    (void)state;
    assert_near(value_of("1 + 2 * 3 - 8 / 2 / 2"), 5.0, 1e-5);
    assert_near(value_of("(1+2)*-3"), -9.0, 1e-5);
    assert_near(value_of("-(-3)"), 3.0, 1e-5);
    assert_near(value_of("+2 * 7 % 4"), 2.0, 1e-5);
    assert_near(value_of("-7.5%2"), -1.5, 1e-5);
    assert_near(value_of(".5 + 5. + 1e1 + 25E-2 + 000.0625"), 15.8125, 1e-5);
    assert_near(value_of("$rank*4 + $1 + $0 + $32"), 5.0, 1e-5);
    assert_near(value_of("100000000000000000000000000000000000000000000000000/5e49"), 2.0, 1e-5);
    assert_near(value_of("1<!-- and -->+<![CDATA[2]]>"), 3.0, 1e-5);
}

static void what_is_not_finite_counts_as_zero(void **state) {
    (void)state;
    assert_near(value_of("1/0"), 0.0, 0.0);
    assert_near(value_of("0/0"), 0.0, 0.0);
    assert_near(value_of("1%0"), 0.0, 0.0);
    assert_near(value_of("1e999"), 0.0, 0.0);
}

static void huge_values_leave_the_world_sound(void **state) {
    (void)state;
    arcade a =
        arcade_play(BULLETML(TOP(SHOT("1e300", "1e300",
                                      ACTION(TURN("sequence", "1e300", "1e300") WAIT("3") MARK)))),
                    20);
    assert_true(isfinite(arcade_bullet(&a, 0).position.x));
    assert_int_equal(bw_world_last_error(a.world)->code, BW_OK);
    arcade_close(&a);
    assert_int_equal(count_after(BULLETML(TOP(REPEAT("1e15", MARK WAIT("1")))), 9), 9);
    assert_int_equal(count_after(BULLETML(TOP(WAIT("1e15") MARK)), 99), 0);
}

static void a_bullet_rests_for_its_first_frame_but_faces_its_way(void **state) {
    (void)state;
    arcade a = arcade_play(BULLETML(TOP(SHOT("90", "2", ""))), 1);
    assert_vec3(arcade_bullet(&a, 0).position, 0, 0, 0, 1e-6);
    assert_true(arcade_bullet(&a, 0).velocity.x > 0.0f);
    arcade_run(&a, 10, FRAME);
    assert_vec3(arcade_bullet(&a, 0).position, 20, 0, 0, 1e-4);
    arcade_close(&a);
}

static void a_plain_shot_flies_at_the_player_at_speed_one(void **state) {
    (void)state;
    arcade a = arcade_play(BULLETML(TOP("<fire><bullet/></fire>")), 101);
    const double share = 100.0 / hypot(30.0, 200.0);
    assert_vec3(arcade_bullet(&a, 0).position, 30 * share, 200 * share, 0, 1e-3);
    arcade_close(&a);
}

static void a_file_with_no_expression_at_all_can_make_calls(void **state) {
    (void)state;
    assert_int_equal(
        count_after(BULLETML(TOP(CALL("a", "")) NAMED("a", "<fire><bullet/></fire>")), 1), 1);
}

static void children_may_come_in_any_order(void **state) {
    (void)state;
    arcade a = arcade_play(BULLETML(TOP("<repeat>" ACTION("<fire><bullet/>" SPEED("3") DIRECTION(
                               "absolute", "270") "</fire>") "<times>2</times></repeat>")),
                           2);
    assert_int_equal(arcade_count(&a), 2);
    assert_vec3(arcade_bullet(&a, 1).position, -3, 0, 0, 1e-4);
    arcade_close(&a);
}

static void recursion_with_a_wait_loops_for_ever(void **state) {
    (void)state;
    arcade a = arcade_play(BULLETML(TOP(REPEAT("2", CALL("a", PARAM("1")))) NAMED(
                               "a", SHOT("90", "$1", "") WAIT("1") CALL("a", PARAM("$1+1")) MARK)),
                           1000);
    assert_int_equal(arcade_count(&a), 1000);
    assert_near(arcade_bullet(&a, 998).position.x, 999.0, 1e-2);
    arcade_close(&a);
}

static void a_parameter_is_drawn_once_and_rand_each_time(void **state) {
    (void)state;
    arcade a =
        arcade_play(BULLETML(TOP(CALL("a", PARAM("$rand")) REPEAT("1000", SHOT("90", "$rand", "")))
                                 NAMED("a", REPEAT("2", SHOT("90", "$1", "")))),
                    2);
    assert_near(arcade_bullet(&a, 0).position.x, arcade_bullet(&a, 1).position.x, 0.0);
    uint32_t quarters[4] = {0};
    for (uint32_t i = 2; i < 1002; i++) {
        const float x = arcade_bullet(&a, i).position.x;
        assert_true(x >= 0.0f && x < 1.0f);
        quarters[(int)(x * 4.0f)]++;
    }
    for (size_t i = 0; i < 4; i++) {
        assert_in_range(quarters[i], 200, 300); // 250, give or take 3.6 standard deviations.
    }
    arcade_close(&a);
}

static void sibling_bullets_draw_different_numbers(void **state) {
    (void)state;
    arcade a = arcade_play(
        BULLETML(TOP(REPEAT("2", SHOT("90", "0", ACTION(SPEED_UP("$rand", "1")))))), 10);
    assert_true(arcade_bullet(&a, 0).position.x != arcade_bullet(&a, 1).position.x);
    arcade_close(&a);
}

static void an_emitter_that_vanishes_ends_all_its_top_actions_after_that_frame(void **state) {
    (void)state;
    assert_int_equal(count_after(BULLETML(TOP(WAIT("4") "<vanish/>" MARK WAIT("1") MARK)
                                              NAMED("top2", REPEAT("99", MARK WAIT("1")))),
                                 50),
                     1 + 5);
}

static void a_script_that_never_waits_is_stopped_with_its_line(void **state) {
    (void)state;
    static const char *const spinners[] = {
        BULLETML(TOP("\n" REPEAT("1e9", REPEAT("1e9", "")))),
        BULLETML(TOP("\n" WAIT("$rank-1") CALL("top", ""))),
        BULLETML(TOP(REPEAT("999", SHOT("0", "1", ACTION("\n" REPEAT("9999", "")))))),
    };
    for (size_t i = 0; i < sizeof spinners / sizeof spinners[0]; i++) {
        arcade a = arcade_play(spinners[i], 0);
        arcade_run(&a, 1, 2 * FRAME);
        assert_int_equal(bw_bulletml_runner_stats(a.runner).runaways, 1);
        assert_non_null(strstr(bw_bulletml_runner_last_error(a.runner)->message, "test.xml:2:"));
        arcade_run(&a, 2, FRAME);
        assert_false(bw_bulletml_emitter_is_alive(a.runner, a.emitter));
        arcade_close(&a);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(expressions_follow_arithmetic),
        WORLD_TEST(what_is_not_finite_counts_as_zero),
        WORLD_TEST(huge_values_leave_the_world_sound),
        WORLD_TEST(a_bullet_rests_for_its_first_frame_but_faces_its_way),
        WORLD_TEST(a_plain_shot_flies_at_the_player_at_speed_one),
        WORLD_TEST(a_file_with_no_expression_at_all_can_make_calls),
        WORLD_TEST(children_may_come_in_any_order),
        WORLD_TEST(recursion_with_a_wait_loops_for_ever),
        WORLD_TEST(a_parameter_is_drawn_once_and_rand_each_time),
        WORLD_TEST(sibling_bullets_draw_different_numbers),
        WORLD_TEST(an_emitter_that_vanishes_ends_all_its_top_actions_after_that_frame),
        WORLD_TEST(a_script_that_never_waits_is_stopped_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

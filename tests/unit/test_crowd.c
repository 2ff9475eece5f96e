// Crowds: easing, snapping, headings, matrices and refusals.
#include "companions.h"
#include "support.h"

#include <string.h>

#define TOLERANCE 2e-5

static bw_crowd *make_crowd(void) {
    const bw_crowd_def def = bw_crowd_def_default();
    return make_crowd_from(&def);
}

static void run(bw_crowd *crowd, int steps, double hz) {
    for (int i = 0; i < steps; i++) {
        assert_ok(bw_crowd_update(crowd, 1.0 / hz));
    }
}

/// What is left of an angle once the tangent of its quarter has been multiplied by `factor`.
static double eased(double angle, double factor) {
    return 4 * atan(tan(angle / 4) * factor);
}

static void position_and_heading_ease_alike_at_any_frame_rate(void **state) {
    (void)state;
    const int rates[] = {2, 30, 144, 1000};
    for (size_t r = 0; r < 4; r++) {
        bw_crowd *crowd = make_crowd();
        const bw_agent_id agent = add_agent(crowd, v3(5, 0, 0), v3(5, 0.8, 0));
        run(crowd, rates[r] / 2, rates[r]);
        double left = eased(PI / 2, exp(-1));
        assert_vec3(get_agent(crowd, agent).position, 5, 0.8 * (1 - exp(-2)), 0, TOLERANCE);
        assert_vec3(get_agent(crowd, agent).heading, sin(left), cos(left), 0, 1e-4);

        // Turning stops at 0.008 from the goal. That is a hundredth of the distance, and at half
        // the rate a tenth of the turn.
        run(crowd, 10 * rates[r], rates[r]);
        left = eased(PI / 2, 0.1);
        assert_vec3(get_agent(crowd, agent).position, 5, 0.8f, 0, 0);
        assert_vec3(get_agent(crowd, agent).heading, sin(left), cos(left), 0, 1e-4);
    }
}

static void a_far_goal_snaps_and_a_near_one_holds_the_heading(void **state) {
    (void)state;
    bw_crowd *crowd = make_crowd();
    const bw_agent_id beyond = add_agent(crowd, v3(0, 0, 0), v3(0, 1.001, 0));
    const bw_agent_id within = add_agent(crowd, v3(0, 0, 0), v3(0, 1, 0));
    const bw_agent_id close = add_agent(crowd, v3(0, 0, 0), v3(0, 0.0079, 0));
    assert_ok(bw_crowd_update(crowd, 0.0));
    assert_vec3(get_agent(crowd, beyond).position, 0, 0, 0, 0);

    run(crowd, 1, 4);
    assert_vec3(get_agent(crowd, beyond).position, 0, 1.001f, 0, 0);
    assert_vec3(get_agent(crowd, beyond).heading, 1, 0, 0, 0);
    assert_vec3(get_agent(crowd, within).position, 0, 1 - exp(-1), 0, TOLERANCE);
    assert_vec3(get_agent(crowd, close).position, 0, 0.0079 * (1 - exp(-1)), 0, 1e-8);
    assert_vec3(get_agent(crowd, close).heading, 1, 0, 0, 0);
}

static void a_reversal_turns_left_without_stalling(void **state) {
    (void)state;
    bw_crowd *crowd = make_crowd();
    const bw_agent_id agent = add_agent(crowd, v3(0, 0, 0), v3(-1, 0, 0));
    run(crowd, 30, 60);
    const double left = eased(PI, exp(-1));
    assert_vec3(get_agent(crowd, agent).heading, -cos(left), sin(left), 0, 1e-3);
}

static void headings_stay_level_only_in_a_plane(void **state) {
    (void)state;
    bw_crowd_def def = bw_crowd_def_default();
    bw_crowd *level = make_crowd_from(&def);
    def.planar = 0;
    bw_crowd *flock = make_crowd_from(&def);
    const bw_agent_id walker = add_agent(level, v3(0, 0, 0), v3(0.5, 0, 0.5));
    const bw_agent_id flier = add_agent(flock, v3(0, 0, 0), v3(0.5, 0, 0.5));
    run(level, 30, 60);
    run(flock, 30, 60);
    assert_vec3(get_agent(level, walker).heading, 1, 0, 0, TOLERANCE);
    assert_near(get_agent(level, walker).position.z, 0.5 * (1 - exp(-2)), TOLERANCE);
    const double pitch = PI / 4 - eased(PI / 4, exp(-1));
    assert_vec3(get_agent(flock, flier).heading, cos(pitch), 0, sin(pitch), TOLERANCE);
}

static void check_matrix(const bw_crowd_def *crowd_def, bw_vec3 heading, const float expected[16]) {
    bw_crowd *crowd = make_crowd_from(crowd_def);
    bw_agent_def def = bw_agent_def_default();
    def.position = v3(1, 2, 3);
    def.heading = heading;
    def.scale = 5.0f;
    assert_id(bw_agent_create(crowd, &def));
    assert_id(bw_agent_create(crowd, &def));
    float matrices[17] = {[16] = 99.0f};
    assert_int_equal(bw_crowd_write_instances(crowd, matrices, 1), 2);
    for (int i = 0; i < 16; i++) {
        assert_near(matrices[i], expected[i], TOLERANCE);
    }
    assert_near(matrices[16], 99, 0);
}

static void a_matrix_turns_the_model_to_the_heading(void **state) {
    (void)state;
    bw_crowd_def def = bw_crowd_def_default();
    check_matrix(&def, v3(3, 4, 9), (float[]){3, 4, 0, 0, -4, 3, 0, 0, 0, 0, 5, 0, 1, 2, 3, 1});
    def.planar = 0;
    check_matrix(&def, v3(0, 0, 2), (float[]){0, 0, 5, 0, 0, 5, 0, 0, -5, 0, 0, 0, 1, 2, 3, 1});
    def.forward = v3(0, 0, -1);
    def.up = v3(0, 1, 0);
    check_matrix(&def, v3(1, 0, 0), (float[]){0, 0, 5, 0, 0, 5, 0, 0, -5, 0, 0, 0, 1, 2, 3, 1});
    check_matrix(&def, v3(0, 0, 0), (float[]){5, 0, 0, 0, 0, 5, 0, 0, 0, 0, 5, 0, 1, 2, 3, 1});
}

static void agents_come_and_go(void **state) {
    (void)state;
    bw_crowd_def def = bw_crowd_def_default();
    def.max_agents = 3;
    bw_crowd *crowd = make_crowd_from(&def);
    bw_agent_id agents[3];
    for (int i = 0; i < 3; i++) {
        agents[i] = add_agent(crowd, v3(i, 0, 0), v3(i, 0.5, 0));
    }
    const bw_agent_def another = bw_agent_def_default();
    assert_null_id(bw_agent_create(crowd, &another));
    assert_error(bw_crowd_last_error(crowd), BW_ERROR_CAPACITY, "max_agents");

    assert_ok(bw_agent_remove(crowd, agents[0]));
    const bw_agent_id newcomer = bw_agent_create(crowd, &another);
    assert_false(bw_agent_is_alive(crowd, agents[0]));
    assert_int_equal(bw_agent_set_goal(crowd, agents[0], v3(9, 9, 9)), BW_ERROR_STALE_ID);
    assert_ok(bw_crowd_shift_origin(crowd, v3(0, 0, 4)));
    run(crowd, 1, 4);
    assert_vec3(get_agent(crowd, agents[2]).position, 2, 0.5 * (1 - exp(-1)), -4, TOLERANCE);
    assert_vec3(get_agent(crowd, newcomer).position, 0, 0, -4, 0);

    bw_agent_id order[3];
    assert_int_equal(bw_agents_list(crowd, order, 3), 3);
    assert_same_id(order[0], agents[2]);
    assert_same_id(order[1], agents[1]);
    assert_same_id(order[2], newcomer);
}

static void goals_are_set_all_or_none(void **state) {
    (void)state;
    bw_crowd *crowd = make_crowd();
    bw_agent_id agents[2];
    agents[0] = add_agent(crowd, v3(0, 0, 0), v3(0, 0, 0));
    agents[1] = add_agent(crowd, v3(0, 0, 0), v3(0, 0, 0));
    struct {
        bw_vec3 goal;
        uint32_t health;
    } packets[2] = {{{1, 2, 3}, 0}, {{4, 5, INFINITY}, 0}};
    bw_agents_set_goals(crowd, agents, 2, &packets[0].goal, sizeof packets[0]);
    assert_error(bw_crowd_last_error(crowd), BW_ERROR_ARGUMENT, "goal is (4, 5, inf)");
    assert_vec3(get_agent(crowd, agents[0]).goal, 0, 0, 0, 0);

    packets[1].goal.z = 6;
    assert_int_equal(bw_agents_set_goals(crowd, agents, 2, &packets[0].goal, 7), BW_ERROR_ARGUMENT);
    assert_ok(bw_agents_set_goals(crowd, agents, 2, &packets[0].goal, sizeof packets[0]));
    assert_vec3(get_agent(crowd, agents[1]).goal, 4, 5, 6, 0);
    assert_vec3(get_agent(crowd, agents[1]).position, 0, 0, 0, 0);
}

static void check_refusal(const bw_crowd_def *def, const char *words) {
    bw_error error;
    assert_int_equal(bw_crowd_memory_size(def), 0);
    assert_int_equal(bw_crowd_def_check(def, &error), BW_ERROR_ARGUMENT);
    assert_error(&error, BW_ERROR_ARGUMENT, words);
}

static void bad_settings_and_calls_are_refused(void **state) {
    (void)state;
    bw_crowd_def def = bw_crowd_def_default();
    assert_null(bw_crowd_init(&def, dirty_block(100), 100));
    def.up = v3(1, 0, 1);
    check_refusal(&def, "right angles");
    def.forward = v3(0, 0, 0);
    check_refusal(&def, "forward is (0, 0, 0)");
    def.snap_distance = NAN;
    check_refusal(&def, "snap_distance");
    def.move_rate = -4.0f;
    check_refusal(&def, "move_rate is -4");
    def.max_agents = 0;
    check_refusal(&def, "max_agents is 0");
    check_refusal(NULL, "def is null");
    assert_int_equal(bw_crowd_update(NULL, 1.0), BW_ERROR_ARGUMENT);

    bw_crowd *crowd = make_crowd();
    const bw_agent_id agent = add_agent(crowd, v3(0, 0, 0), v3(1, 0, 0));
    assert_int_equal(bw_crowd_update(crowd, NAN), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_crowd_write_instances(crowd, NULL, 1), 0);
    assert_int_equal(bw_crowd_update_end(crowd), BW_ERROR_STATE);
    assert_ok(bw_crowd_update_begin(crowd, 0.25));
    assert_int_equal(bw_agent_remove(crowd, agent), BW_ERROR_STATE);
    assert_ok(bw_crowd_update_end(crowd));
    assert_vec3(get_agent(crowd, agent).position, 1 - exp(-1), 0, 0, TOLERANCE);
}

static void headings_stay_level_about_an_oblique_up(void **state) {
    (void)state;
    enum { AGENTS = 200 };
    bw_crowd_def def = bw_crowd_def_default();
    def.forward = v3(2, -1, 0);
    def.up = v3(1, 2, 2);
    def.hold_distance = 0.0f;
    bw_crowd *crowd = make_crowd_from(&def);
    // Each rises along `up`, and every other one also turns about.
    bw_agent_id agents[AGENTS];
    for (int i = 0; i < AGENTS; i++) {
        const double rise = 0.001 * i;
        const double back = 0.01 * (i % 2);
        agents[i] = add_agent(crowd, v3(0, 0, 0), v3(rise - 2 * back, 2 * rise + back, 2 * rise));
    }
    run(crowd, 60, 60);
    for (int i = 0; i < AGENTS; i++) {
        assert_near(d3_dot(widen(get_agent(crowd, agents[i]).heading), d3(1, 2, 2)), 0, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COMPANION_TEST(position_and_heading_ease_alike_at_any_frame_rate),
        COMPANION_TEST(a_far_goal_snaps_and_a_near_one_holds_the_heading),
        COMPANION_TEST(a_reversal_turns_left_without_stalling),
        COMPANION_TEST(headings_stay_level_only_in_a_plane),
        COMPANION_TEST(a_matrix_turns_the_model_to_the_heading),
        COMPANION_TEST(agents_come_and_go),
        COMPANION_TEST(goals_are_set_all_or_none),
        COMPANION_TEST(bad_settings_and_calls_are_refused),
        COMPANION_TEST(headings_stay_level_about_an_oblique_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

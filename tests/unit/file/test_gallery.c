// The gallery's attacks that change in flight, against their geometry.
#include "reading.h"

static bw_bullet_state bullets[1024];

static show start_example(const char *name) {
    const bw_file *file = read_file(text_of(BW_SOURCE_DIR "/examples/attacks/%s.yaml", name));
    assert_int_equal(bw_file_count(file, BW_FILE_WARNINGS), 0);
    return start_file(file, 10);
}

static size_t list(show playing, const char *type) {
    return list_type(playing.world, type, bullets, COUNT_OF(bullets));
}

static dvec3 heading_at(double degrees) {
    return d3(cos(degrees * PI / 180), sin(degrees * PI / 180), 0);
}

/// One of the first `count` of the listed bullets is at `place`.
static void assert_one_at(size_t count, dvec3 place) {
    double gap = INFINITY;
    for (size_t i = 0; i < count; i++) {
        gap = fmin(gap, d3_length(d3_sub(widen(bullets[i].position), place)));
    }
    assert_near(gap, 0, 3e-3); // A leaf leaves its tree with its speed right to about 1e-4 of it.
}

/// Volley k has flown for 2 - k/4 seconds at 4, and then drifted along its tangent.
static void assert_ice(show playing, double drift) {
    assert_int_equal(list(playing, "ice"), 8 * 24);
    for (int k = 0; k < 8; k++) {
        for (int i = 0; i < 24; i++) {
            const double angle = 4 * k + 15 * i;
            assert_one_at((size_t)8 * 24, d3_add(d3_scale(heading_at(angle), 8 - k),
                                                 d3_scale(heading_at(angle + 90), drift)));
        }
    }
}

static void the_hail_freezes_where_it_is_and_drifts_along_its_tangents(void **state) {
    (void)state;
    const show playing = start_example("freeze");
    run(playing, 2.9);
    assert_int_equal(list(playing, "hail"), 0);
    assert_ice(playing, 0);
    run(playing, 2.6);
    assert_ice(playing, 2 + 1); // Two seconds to reach 2, and half a second at that.
}

static dvec3 toward(dvec3 from, dvec3 to, double distance) {
    const dvec3 way = d3_sub(to, from);
    return d3_add(from, d3_scale(way, distance / d3_length(way)));
}

static void the_knives_stop_and_aim_twice(void **state) {
    (void)state;
    const show playing = start_example("knives");
    run(playing, 3.25);
    assert_int_equal(list(playing, "knife"), 20);
    for (int i = 0; i < 20; i++) {
        // Each dash is half a second at 6, and half a second of braking.
        const dvec3 first_stop = d3_scale(heading_at(18 * i), 4.5);
        const dvec3 second_stop = toward(first_stop, d3(-13 + 6 * 1.5, -8, 0), 4.5);
        assert_one_at(20, toward(second_stop, d3(-13 + 6 * 3, -8, 0), 6 * 0.25));
    }
}

static void the_rice_is_mirrored_at_the_sides_only_and_once(void **state) {
    (void)state;
    const show playing = start_example("mirror");
    run(playing, 3.5);
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        const size_t count = list(playing, is_mirrored ? "rice" : "fresh");
        size_t expected = 0;
        for (int k = 0; k < 5; k++) {
            for (int i = 0; i < 25; i++) {
                // In the screen unfolded, it flies straight.
                const dvec3 p = d3_add(
                    d3(0, 5, 0), d3_scale(heading_at(-170 + i * 160.0 / 24), 5 * (3.5 - 0.8 * k)));
                if (p.y > -6 && fabs(p.x) < 15 && (fabs(p.x) > 5) == is_mirrored) {
                    assert_one_at(count, d3(is_mirrored ? copysign(10, p.x) - p.x : p.x, p.y, 0));
                    expected++;
                }
            }
        }
        assert_int_equal(count, expected);
    }
}

static void the_ghosts_pass_through_the_player_and_the_orbs_do_not(void **state) {
    (void)state;
    const show playing = start_example("ambush");
    const bw_target_id player = bw_scene_find_target(playing.scene, "player");
    run(playing, 0.25);
    assert_one_at(list(playing, "ghost"), d3(5.5, 0, 0));
    run(playing, 1.25);
    assert_near(get_target(playing.world, player).damage, 0, 0);

    // It turned at 7, and touches at 5.5 + 0.3 + 0.18.
    const bw_events events = run(playing, 1.0 / 60);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 0.01, 1e-5);
}

static void the_shells_burst_at_their_fuses_distance(void **state) {
    (void)state;
    const show playing = start_example("flak");
    size_t bursts = 0;
    for (int i = 0; i < 240; i++) {
        const bw_events events = run(playing, 1.0 / 60);
        for (uint32_t k = 0; k < events.explosion_count; k++) {
            const bw_explosion_event *blast = &events.explosions[k];
            const double time = i / 60.0 + (double)blast->time;
            const dvec3 plane = d3(4 * sin((time - 2) * PI / 3), 3, 0);
            if (blast->position.y < 10) { // The others have flown for their whole lifetime.
                assert_near(d3_length(d3_sub(widen(blast->position), plane)), 0.5 + 1.5, 1e-3);
                assert_true(list(playing, "splinter") >= 24);
                bursts++;
            }
        }
    }
    assert_true(bursts >= 3);
}

static void the_dust_keeps_its_energy_and_angular_momentum_or_falls_in(void **state) {
    (void)state;
    const show playing = start_example("blackhole");
    run(playing, 4.5);
    size_t leaving = 0;
    for (size_t i = 0, count = list(playing, "dust"); i < count; i++) {
        const dvec3 p = widen(bullets[i].position);
        const dvec3 v = widen(bullets[i].velocity);
        assert_true(d3_length(p) > 1);
        assert_near(d3_length(v), sqrt(16 + 2 * 6 * fmax(5 - d3_length(p), 0)), 0.01);
        // It came in at the speed 4 along one of 24 lanes, from y = -2 to 7.
        const double height = -d3_cross(p, v).z / 4;
        const double lane = (height + 2) * 23 / 9;
        assert_near(lane, round(lane), 0.02);
        // At the horizon its speed is 8, so it falls in from a lane within 8 / 4 of the middle.
        if (d3_dot(p, v) > 0) {
            assert_true(fabs(height) > 1.99);
            leaving++;
        }
    }
    assert_true(leaving > 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(the_hail_freezes_where_it_is_and_drifts_along_its_tangents),
        FILE_TEST(the_knives_stop_and_aim_twice),
        FILE_TEST(the_rice_is_mirrored_at_the_sides_only_and_once),
        FILE_TEST(the_ghosts_pass_through_the_player_and_the_orbs_do_not),
        FILE_TEST(the_shells_burst_at_their_fuses_distance),
        FILE_TEST(the_dust_keeps_its_energy_and_angular_momentum_or_falls_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

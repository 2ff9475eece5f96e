// The world that a file asks for holds its scene, and is not much larger.
#include "reading.h"

static void a_steady_emitter_gets_room_for_one_lifetime_of_volleys(void **state) {
    (void)state;
    const bw_file *file =
        parse(VERSION "bullets: {orb: {lifetime: 10}}\n"
                      "patterns: {p: {bullet: orb, layers: [ring: {count: 50}]}}\n"
                      "emitters: {e: {pattern: p, every: 0.5}}\n");
    assert_in_range(bw_file_world_def(file, BW_FOREVER).max_bullets, 1000, 1100);
    assert_in_range(bw_file_world_def(file, 2.0).max_bullets, 250, 300);
    assert_int_equal(bw_file_world_def(file, 0.0).max_bullets, 50);
}

static void a_curved_beam_takes_room_only_until_its_tail_has_run_out(void **state) {
    (void)state;
    const bw_file *file = parse(VERSION "bullets: {orb: {lifetime: 1}}\n"
                                        "beams: {b: {duration: forever, tail: 2}}\n"
                                        "emitters: {e: {bullet: orb, beam: b, every: 0.1}}\n");
    assert_in_range(bw_file_world_def(file, BW_FOREVER).max_beams, 30, 40);
    run(start_file(file, BW_FOREVER), 8.0);
}

static void a_pattern_that_feeds_itself_gets_a_bounded_pool(void **state) {
    (void)state;
    const bw_file *file =
        parse(VERSION "bullets: {orb: {lifetime: 0.1, children: [{pattern: p, trigger: death}]}}\n"
                      "patterns: {p: {bullet: orb, layers: [ring: {count: 3}]}}\n");
    assert_int_equal(bw_file_world_def(file, BW_FOREVER).max_bullets, 1 << 20);
}

static double seconds_up_to(rng *random, double most) {
    return random_between(random, 0.05, most);
}

static unsigned count_up_to(rng *random, uint32_t most) {
    return 1 + random_below(random, most);
}

static const char *random_patterns(rng *random) {
    const char *text = VERSION "parameters: {rank: 2}\nbullets:\n";
    text = text_of("%s  spark: {lifetime: %f}\n", text, seconds_up_to(random, 1));
    text = text_of("%s  seed: {lifetime: %f, children: [", text, seconds_up_to(random, 1));
    text = text_of("%s{pattern: sparks, every: %f}, ", text, seconds_up_to(random, 1.5));
    text = text_of("%s{pattern: sparks, trigger: death}]}\npatterns:\n", text);
    text = text_of("%s  sparks: {bullet: spark, layers: [ring: {count: {base: %u, random: 1}}]}\n",
                   text, count_up_to(random, 4));
    return text_of("%s  seeds:\n"
                   "    layers: [ring: {count: {base: %u, per_parameter: {rank: 1}}}]\n"
                   "    fork: [bullet: seed, {bullet: spark, layers: [line: {count: 2}]}]\n",
                   text, count_up_to(random, 3));
}

static const char *random_scene(rng *random) {
    static const char *const volleys[] = {"pattern: sparks", "pattern: seeds", "bullet: seed"};
    const char *text = text_of("%semitters:\n", random_patterns(random));
    for (int i = 0; i < 2; i++) {
        text = text_of("%s  e%d: {%s,", text, i, volleys[random_below(random, 3)]);
        text = text_of("%s every: {base: %f, random: 0.04},", text, seconds_up_to(random, 0.5));
        text = text_of("%s burst: %u, rest: 0.3,", text, count_up_to(random, 3));
        text = text_of("%s count: %u}\n", text, count_up_to(random, 12));
    }
    text = text_of("%s  boss: {together: %s,", text, random_below(random, 2) ? "yes" : "no");
    text = text_of("%s loops: %u,", text, count_up_to(random, 6));
    text = text_of("%s phases: [{emitter: e0, duration: %f},", text, seconds_up_to(random, 1));
    text = text_of("%s {emitter: e1, count: %u}]}\n", text, count_up_to(random, 4));
    text = text_of("%sscene:\n  fire:\n  - {time: 1, set: {rank: 4}}\n", text);
    static const char *const entries[] = {"emitter: boss", "emitter: e0", "pattern: seeds"};
    for (unsigned i = count_up_to(random, 3); i > 0; i--) {
        text = text_of("%s  - {%s,", text, entries[random_below(random, 3)]);
        text = text_of("%s time: %f}\n", text, seconds_up_to(random, 2));
    }
    return text;
}

static void random_scenes_play_with_no_refusal(void **state) {
    rng random = {7};
    for (int i = 0; i < 150; i++) {
        run(start_file(parse(random_scene(&random)), 4.0), 4.0);
        free_readings(state);
    }
}

static void every_bullet_can_be_inside_many_targets_or_graze_rings_at_once(void **state) {
    (void)state;
    // 4,000 bullets are born inside each of 12 spheres, or of their rings.
    const char *const cases[][2] = {{"pierce: unlimited", "sphere: 20"},
                                    {"pierce: 12", "sphere: 20"},
                                    {"", "sphere: 1, graze: {radius: 20, when: enter}"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *head =
            text_of(VERSION "bullets: {orb: {%s}}\n"
                            "patterns: {p: {bullet: orb, layers: [ring: {count: 4000}]}}\n"
                            "scene:\n  fire: [pattern: p]\n  targets:\n",
                    cases[i][0]);
        const char *target = text_of("  - {name: t#, position: [#, 5], %s}\n", cases[i][1]);
        const show playing = start_text(repeated(head, target, 12, ""));
        assert_ok(bw_scene_step(playing.scene, 0.1));
        assert_ok(bw_scene_step(playing.scene, 0.1));
        const bw_events events = bw_world_events(playing.world);
        assert_int_equal(events.hit_count + events.graze_count, 0);
        assert_int_equal(bw_world_stats(playing.world).bullets, 4000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(a_steady_emitter_gets_room_for_one_lifetime_of_volleys),
        FILE_TEST(a_curved_beam_takes_room_only_until_its_tail_has_run_out),
        FILE_TEST(a_pattern_that_feeds_itself_gets_a_bounded_pool),
        FILE_TEST(random_scenes_play_with_no_refusal),
        FILE_TEST(every_bullet_can_be_inside_many_targets_or_graze_rings_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Loading a file again replaces its definitions, or else changes nothing.
#include "reading.h"

#include <stdio.h>
#include <string.h>

static const char *version_of(int number) {
    return text_of(VERSION
                   "parameters: {rank: %d}\n"
                   "bullets:\n"
                   "  orb: {radius: %d, lifetime: 1, hurts: [players]}\n"
                   "  only%d: {children: [{pattern: ring, trigger: death}]}\n"
                   "patterns: {ring: {bullet: orb, layers: [ring: {count: 2, speed: %d}]}}\n"
                   "emitters: {gun: {pattern: ring, every: 0.5}}\n",
                   number, number, number, number);
}

static void install(bw_world *world, const char *text) {
    assert_ok(bw_file_install(parse(text), world, NULL));
}

static void new_shots_change_while_those_in_flight_finish_as_they_were(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    install(world, version_of(1));
    const bw_pattern_id ring = bw_pattern_find(world, "ring");
    const bw_bullet_id old = get_leaf(world, fire(world, ring), 0);
    install(world, version_of(2));
    const bw_bullet_id young = get_leaf(world, fire(world, ring), 0);
    step(world, 0.5);
    assert_vec3(get_bullet(world, old).position, 0.5, 0, 0, 1e-6);
    assert_near(get_bullet(world, old).radius, 1, 0);
    assert_vec3(get_bullet(world, young).position, 1, 0, 0, 1e-6);
    assert_near(get_bullet(world, young).radius, 2, 0);
    assert_null_id(bw_bullet_type_find(world, "only1"));
    assert_id(bw_bullet_type_find(world, "only2"));
    assert_near(bw_parameter_get(world, bw_parameter_find(world, "rank")), 1, 0);
}

static bw_result save_and_load(bw_world *world, const char *text) {
    FILE *stream = fopen("reloaded.yaml", "wb");
    assert_non_null(stream);
    assert_true(fputs(text, stream) >= 0);
    assert_int_equal(fclose(stream), 0);
    return bw_file_load(world, "reloaded.yaml", NULL);
}

static void assert_unchanged_by(const char *text, bw_result refusal) {
    bw_world_def def = world_def(16);
    def.max_bullet_types = 6;
    bw_world *world = make_world_from(&def);
    assert_ok(save_and_load(world, version_of(1)));
    const uint64_t hash = bw_world_hash(world);
    const bw_stats before = bw_world_stats(world);
    assert_int_equal(save_and_load(world, text), refusal);
    const bw_stats after = bw_world_stats(world);
    assert_int_equal(bw_world_hash(world), hash);
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(bw_group_find(world, "ghosts"), 0);
    assert_null_id(bw_parameter_find(world, "mood"));
    const bw_attack_id attack = fire(world, bw_pattern_find(world, "ring"));
    assert_near(get_bullet(world, get_leaf(world, attack, 0)).radius, 1, 0);
}

static void a_file_that_is_broken_or_does_not_fit_changes_nothing(void **state) {
    (void)state;
    const char *head = VERSION "parameters: {mood: 1}\nbullets:\n  orb: {hurts: [ghosts]}\n";
    assert_unchanged_by(text_of("%s  rice: {radius: -1}\n", head), BW_ERROR_DATA);
    assert_unchanged_by("", BW_ERROR_DATA);
    assert_unchanged_by(repeated(head, "  b#: {}\n", 20, ""), BW_ERROR_CAPACITY);
}

static void files_of_other_names_are_left_alone(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    assert_ok(save_and_load(world, VERSION "bullets: {rice: {hurts: [walls, players]}}"));
    install(world, version_of(1));
    install(world, version_of(2));
    bw_bullet_def orb;
    assert_ok(bw_bullet_type_get(world, bw_bullet_type_find(world, "orb"), &orb));
    assert_int_equal(orb.hurts, bw_group_find(world, "players"));
    assert_id(bw_bullet_type_find(world, "rice"));
}

/// Each of its ways of firing gives one `orb` of the file's own radius.
static const bw_file *file_with_orb(const char *name, int radius) {
    const char *text = text_of(VERSION "bullets: {orb: {radius: %d}}\n"
                                       "patterns: {p: {bullet: orb}}\n"
                                       "emitters: {e: {pattern: p, count: 1, delay: 0.5}}\n"
                                       "scene: {fire: [bullet: orb, pattern: p, emitter: e]}\n",
                               radius);
    bw_file_error error;
    return keep_file(bw_file_parse(name, text, strlen(text), NULL, &error), &error);
}

static double radius_of(bw_world *world, bw_pattern_id pattern) {
    return get_bullet(world, get_leaf(world, fire(world, pattern), 0)).radius;
}

static void a_scene_fires_its_own_files_definitions_whatever_else_comes_and_goes(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_file *own = file_with_orb("a.yaml", 1);
    assert_ok(bw_file_install(own, world, NULL));
    assert_ok(bw_file_install(file_with_orb("b.yaml", 2), world, NULL));
    bw_scene *scene = bw_scene_start(own, world, NULL, NULL);
    assert_ok(bw_file_unload(world, "b.yaml"));
    run((show){own, world, scene}, 1.0);
    bw_scene_stop(scene);
    bw_bullet_state bullets[3];
    assert_int_equal(list_bullets(world, bullets, 3), 3);
    for (size_t i = 0; i < 3; i++) {
        assert_near(bullets[i].radius, 1, 0);
    }
}

static void a_shared_name_finds_the_latest_file_unless_a_file_is_named(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_file *distant = file_with_orb(repeated("", "folder#/", 40, "b.yaml"), 2);
    assert_ok(bw_file_install(file_with_orb("a.yaml", 1), world, NULL));
    const bw_pattern_id first = bw_pattern_find(world, "p");
    assert_ok(bw_file_install(distant, world, NULL));
    assert_near(radius_of(world, first), 1, 0);
    assert_near(radius_of(world, bw_pattern_find(world, "p")), 2, 0);
    assert_same_id(bw_set_find_pattern(world, "a.yaml", "p"), first);

    assert_ok(bw_file_install(file_with_orb("a.yaml", 3), world, NULL));
    assert_same_id(bw_pattern_find(world, "p"), first);
    assert_near(radius_of(world, first), 3, 0);
    assert_near(radius_of(world, bw_set_find_pattern(world, bw_file_set_name(distant), "p")), 2, 0);

    assert_ok(bw_file_unload(world, "a.yaml"));
    assert_near(radius_of(world, bw_pattern_find(world, "p")), 2, 0);
    assert_null_id(bw_set_find_bullet_type(world, "a.yaml", "orb"));
    assert_null_id(bw_set_find_emitter_type(world, NULL, "e"));
    assert_null_id(bw_set_find_mesh(NULL, "a.yaml", "rock"));
}

static void a_cancelled_set_leaves_a_shared_name_as_it_was(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    assert_ok(bw_file_install(file_with_orb("a.yaml", 1), world, NULL));
    const bw_pattern_id theirs = bw_pattern_find(world, "p");
    assert_ok(bw_set_begin(world, "level"));
    assert_same_id(bw_pattern_find(world, "p"), theirs);
    const bw_pattern_id own = bw_pattern_declare(world, "p");
    assert_int_not_equal(own.index, theirs.index);
    assert_same_id(bw_pattern_find(world, "p"), own);
    assert_ok(bw_set_cancel(world));
    assert_same_id(bw_pattern_find(world, "p"), theirs);
}

static void a_thousand_reloads_in_play_leak_nothing(void **state) {
    (void)state;
    const bw_file *versions[] = {parse(version_of(1)), parse(version_of(2))};
    bw_world_def def = world_def(32);
    def.max_bullet_types = def.max_patterns = def.max_emitter_types = 16;
    def.max_definition_bytes = 32768;
    bw_world *world = make_world_from(&def);
    assert_ok(bw_file_install(versions[0], world, NULL));
    const bw_stats before = bw_world_stats(world);
    const bw_fire_def from = bw_fire_def_default();
    const bw_emitter_id gun = bw_emitter_start(world, bw_emitter_type_find(world, "gun"), &from);
    for (int i = 1; i <= 1000; i++) {
        assert_ok(bw_file_install(versions[i % 2], world, NULL));
        assert_true(step(world, 0.5).volley_count > 0);
    }
    assert_ok(bw_emitter_stop(world, gun));
    play(world, 2.0, 2.0);
    const bw_stats after = bw_world_stats(world);
    assert_int_equal(after.bullet_types, before.bullet_types);
    assert_int_equal(after.patterns, before.patterns);
    assert_int_equal(after.emitter_types, before.emitter_types);
    assert_int_equal(after.definition_bytes, before.definition_bytes);
}

static void a_file_is_unloaded_by_its_path_however_long(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const char *paths[] = {"boss.yaml", repeated("", "folder#/", 40, "boss.yaml")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        bw_file *file = bw_file_parse(paths[i], ORB, sizeof ORB - 1, NULL, NULL);
        assert_ok(bw_file_install(file, world, NULL));
        bw_file_free(file);
        assert_int_equal(bw_file_unload(world, "other.yaml"), BW_ERROR_ARGUMENT);
        assert_id(bw_bullet_type_find(world, "orb"));
        assert_ok(bw_file_unload(world, paths[i]));
        assert_null_id(bw_bullet_type_find(world, "orb"));
    }
    assert_int_equal(bw_file_unload(world, NULL), BW_ERROR_ARGUMENT);
}

#define TYPES(names) VERSION "parameters: {k: 1}\nbullets: {" names "}\n"

static void a_filter_picks_nothing_for_a_type_that_a_reload_has_removed(void **state) {
    (void)state;
    // `kept` flies along X at 1 for 3 s. From 2 s on, each of these would stop or kill it.
    static const struct {
        const char *fields, *entry;
        double x;
    } cases[] = {
        {"", "{time: 2, cancel: {bullet: gone}}", 3},
        {"", "{time: 2, cancel: {bullets: [gone]}}", 3},
        {"", "{time: 2, change: {bullet: gone, speed: 0}}", 3},
        {"", "{time: 2, change: {bullets: [gone], speed: 0}}", 3},
        {"", "{time: 2, change: {bullets: [gone, kept], speed: 0}}", 2},
        {"", "{time: 2, change: {bullet: kept, bullets: [gone], speed: 0}}", 2},
        {"", "{time: 2, change: {speed: 0, become: gone}}", 2},
        {"{bullet: gone, time_scale: k}", "{time: 2, set: {k: 0}}", 3},
        {"{bullets: [gone], time_scale: k}", "{time: 2, set: {k: 0}}", 3},
        {"{bullets: [gone, kept], time_scale: k}", "{time: 2, set: {k: 0}}", 2},
        {"{sphere: k, position: [3, 0], change: {speed: 0, become: gone}}", "", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        show playing = {
            parse(text_of(TYPES("gone: {}, kept: {}") "scene: {fields: [%s], fire: [{bullet: kept, "
                                                      "velocity: [1, 0]}, %s]}",
                          cases[i].fields, cases[i].entry)),
            make_world(16), NULL};
        assert_ok(bw_file_install(playing.file, playing.world, NULL));
        playing.scene = bw_scene_start(playing.file, playing.world, NULL, NULL);
        run(playing, 1);
        install(playing.world, TYPES("kept: {}"));
        run(playing, 2);
        bw_bullet_state kept;
        assert_int_equal(list_bullets(playing.world, &kept, 1), 1);
        assert_vec3(kept.position, cases[i].x, 0, 0, 1e-4);
        bw_scene_stop(playing.scene);
        free_readings(NULL);
    }
}

static void a_scene_that_starts_after_a_reload_has_idle_fields_for_a_removed_type(void **state) {
    (void)state;
    show playing = {parse(TYPES("gone: {}, kept: {}") "scene:\n"
                                                      "  fields: [{bullet: gone, drag: 9}, "
                                                      "{bullets: [gone], change: {end: true}}]\n"
                                                      "  fire: [{bullet: kept, velocity: [1, 0]}]"),
                    make_world(16), NULL};
    assert_ok(bw_file_install(playing.file, playing.world, NULL));
    install(playing.world, TYPES("kept: {}"));
    playing.scene = bw_scene_start(playing.file, playing.world, NULL, NULL);
    run(playing, 1);
    bw_bullet_state kept;
    assert_int_equal(list_bullets(playing.world, &kept, 1), 1);
    assert_vec3(kept.position, 1, 0, 0, 1e-5);
    bw_scene_stop(playing.scene);
}

static void
a_field_with_formulas_follows_the_names_that_reloads_remove_and_bring_back(void **state) {
    (void)state;
    // `orb` would fly along X at 1 from 1 s to 3 s. The field halves that where it acts.
    static const struct {
        const char *field, *between;
        bool is_back;
        double x;
    } cases[] = {
        {"bullets: [orb, slow], time_scale: k/2", "slow: {}", true, 1},
        {"sphere: 9*k, change: {become: slow}", "orb: {}", true, 1},
        {"sphere: 9*k, change: {become: slow}", "orb: {}", false, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        show playing = {
            parse(text_of(
                TYPES("orb: {}, slow: {changes: [{at: 1, speed: 0}]}") "scene: {fields: [{%s}], "
                                                                       "fire: [{bullet: orb, time: "
                                                                       "1, velocity: [1, 0]}]}",
                cases[i].field)),
            make_world(16), NULL};
        assert_ok(bw_file_install(playing.file, playing.world, NULL));
        playing.scene = bw_scene_start(playing.file, playing.world, NULL, NULL);
        install(playing.world, text_of(TYPES("%s"), cases[i].between));
        run(playing, 0.5);
        if (cases[i].is_back) {
            assert_ok(bw_file_install(playing.file, playing.world, NULL));
        }
        run(playing, 2.5);
        bw_bullet_state orb;
        assert_int_equal(list_bullets(playing.world, &orb, 1), 1);
        assert_vec3(orb.position, cases[i].x, 0, 0, 1e-4);
        bw_scene_stop(playing.scene);
        free_readings(NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(new_shots_change_while_those_in_flight_finish_as_they_were),
        FILE_TEST(a_file_that_is_broken_or_does_not_fit_changes_nothing),
        FILE_TEST(files_of_other_names_are_left_alone),
        FILE_TEST(a_scene_fires_its_own_files_definitions_whatever_else_comes_and_goes),
        FILE_TEST(a_shared_name_finds_the_latest_file_unless_a_file_is_named),
        FILE_TEST(a_cancelled_set_leaves_a_shared_name_as_it_was),
        FILE_TEST(a_thousand_reloads_in_play_leak_nothing),
        FILE_TEST(a_file_is_unloaded_by_its_path_however_long),
        FILE_TEST(a_filter_picks_nothing_for_a_type_that_a_reload_has_removed),
        FILE_TEST(a_scene_that_starts_after_a_reload_has_idle_fields_for_a_removed_type),
        FILE_TEST(a_field_with_formulas_follows_the_names_that_reloads_remove_and_bring_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

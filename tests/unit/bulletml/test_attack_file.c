// Attack files that name BulletML, and BulletML that is read as an attack file.
#include "arcade.h"

#include <bulletweave/scene.h>
#include <stdio.h>
#include <string.h>

#define HEAD "bulletweave: 1\nbullets: {orb: {radius: 0.1}, big: {radius: 2}}\n"
#define NAMING HEAD "bulletml: {fan: {file: fan.xml, bullet: orb, labels: {fat: big}}}\n"
#define FIRING(keys) NAMING "scene: {fire: [{bulletml: fan, " keys "}]}"

/// One bullet to the right, at $rank + $rand, and a fat one at the player.
#define FAN BULLETML(TOP(SHOT("90", "$rank+$rand", "") "<fire><bullet label='fat'/></fire>"))

typedef struct show {
    bw_file *file;
    bw_world *world;
    bw_scene *scene;
    bw_file_error warning;
} show;

static const void *open_asset(void *context, const char *path, size_t *size) {
    *size = strlen(context);
    return strcmp(path, "level/fan.xml") == 0 ? context : NULL;
}

static bw_file *parse(const char *name, const char *text, const char *xml, bw_file_error *error) {
    char copy[512];
    assert_true(snprintf(copy, sizeof copy, "%s", xml) < (int)sizeof copy);
    const bw_assets assets = {.open = open_asset, .context = copy};
    return bw_file_parse(name, text, strlen(text), &assets, error);
}

static void keep_warning(void *context, const bw_file_error *warning) {
    ((show *)context)->warning = *warning;
}

static void put_on(show *s, const char *name, const char *text, uint32_t steps, double dt) {
    bw_file_error error;
    *s = (show){.file = parse(name, text, FAN, &error)};
    assert_string_equal(error.text, "");
    const bw_world_def world = bw_file_world_def(s->file, 0.1);
    s->world = make_world_from(&world);
    assert_ok(bw_file_install(s->file, s->world, NULL));
    const bw_scene_def def = {.on_refusal = keep_warning, .context = s};
    s->scene = bw_scene_start(s->file, s->world, &def, NULL);
    for (uint32_t i = 0; i < steps; i++) {
        assert_ok(bw_scene_step(s->scene, dt));
    }
}

static void stop(const show *s) {
    bw_scene_stop(s->scene);
    bw_file_free(s->file);
    free_world(s->world);
}

/// The place of the only bullet of a type.
static bw_vec3 place_of(const show *s, const char *type) {
    bw_filter filter = bw_filter_default();
    filter.type = bw_bullet_type_find(s->world, type);
    assert_id(filter.type);
    bw_vec3 position;
    assert_int_equal(bw_bullets_find(s->world, &filter, NULL, &position, 1), 1);
    return position;
}

static void assert_mistake(const char *text, const char *xml, const char *expected) {
    bw_file_error error;
    assert_null(parse("level/a.yaml", text, xml, &error));
    if (strstr(error.text, expected) == NULL) {
        fail_msg("\"%s\" lacks \"%s\"", error.text, expected);
    }
}

static void an_entry_sets_the_place_turn_scale_rank_rand_and_aim(void **state) {
    (void)state;
    show s;
    put_on(&s, "level/a.yaml",
           FIRING("position: [1, 2], rotation: {axis: [0, 0, 1], angle: 90}, scale: 0.1, "
                  "rank: 1, rand: 0.25, aim: [-2, 6]"),
           11, FRAME);
    assert_vec3(place_of(&s, "orb"), 1, 2 + 1.25, 0, 1e-5);
    assert_vec3(place_of(&s, "big"), 1 - 0.6, 2 + 0.8, 0, 1e-5);
    stop(&s);
}

static void the_screen_lies_level_in_a_y_up_scene_and_aims_at_its_target(void **state) {
    (void)state;
    show s;
    put_on(&s, "level/a.yaml",
           NAMING "scene: {forward: [0, 0, -1], up: [0, 1, 0],\n"
                  "  targets: [{name: you, sphere: 1, position: [30, 0, 40]}],\n"
                  "  fire: [{bulletml: fan, rand: 0.5, target: you}]}",
           11, FRAME);
    assert_vec3(place_of(&s, "orb"), 0, 0, -10, 1e-4);
    assert_vec3(place_of(&s, "big"), 6, 0, 8, 1e-4);
    stop(&s);
}

static void an_entry_starts_at_its_time_at_any_step_rate(void **state) {
    (void)state;
    static const uint32_t rates[] = {1, 7, 60, 144};
    for (size_t i = 0; i < sizeof rates / sizeof rates[0]; i++) {
        show s;
        put_on(&s, "level/a.yaml", FIRING("time: 0.25"), rates[i], 1.0 / rates[i]);
        assert_vec3(place_of(&s, "big"), 0, -44, 0, 1e-3);
        stop(&s);
    }
}

static void a_file_with_no_scene_plays_its_first_bulletml(void **state) {
    (void)state;
    show s;
    put_on(&s, "level/a.yaml", NAMING, 3, FRAME);
    assert_vec3(place_of(&s, "big"), 0, -2, 0, 1e-5);
    assert_string_equal(bw_file_name(s.file, BW_FILE_BULLETML, 0), "fan");
    assert_string_equal(bw_file_name(s.file, BW_FILE_ASSETS, 0), "level/fan.xml");
    stop(&s);
}

static void a_host_can_start_a_files_bulletml_itself(void **state) {
    (void)state;
    show s;
    put_on(&s, "level/a.yaml", NAMING "scene: {fire: []}", 0, FRAME);
    bw_bulletml_label labels[BW_BULLETML_MAX_LABELS];
    assert_null(bw_file_bulletml_pattern(s.file, s.world, "absent", labels).file);
    assert_int_equal(bw_file_bulletml_info(s.file, "fan").top_actions, 1);
    const bw_bulletml_pattern_def pattern =
        bw_file_bulletml_pattern(s.file, s.world, "fan", labels);
    bw_bulletml_runner *const runner = bw_scene_bulletml_runner(s.scene);
    const bw_bulletml_start_def start = arcade_start_def();
    assert_id(bw_bulletml_start(runner, bw_bulletml_pattern_create(runner, &pattern), &start));
    assert_ok(bw_scene_step(s.scene, FRAME));
    assert_vec3(place_of(&s, "orb"), 0, 0, 0, 1e-5);
    assert_vec3(place_of(&s, "big"), 0, 0, 0, 1e-5);
    stop(&s);
}

static void a_lone_file_plays_with_y_down_and_a_type_for_each_label(void **state) {
    (void)state;
    show s;
    put_on(&s, "FAN.XML", FAN, 11, FRAME);
    assert_vec3(place_of(&s, "fat"), 0, 10, 0, 1e-4);
    assert_near(place_of(&s, "bullet").x, 10.0, 5.0);
    stop(&s);
}

static void labels_that_cannot_be_names_get_the_plain_type(void **state) {
    (void)state;
    show s;
    put_on(&s, "a.xml",
           BULLETML(TOP("<fire><bullet label='a&#10;b'/></fire>") "<bullet label=''/>"
                                                                  "<bullet label='bullet'/>"),
           1, FRAME);
    assert_int_equal(bw_file_count(s.file, BW_FILE_BULLETS), 1);
    assert_vec3(place_of(&s, "bullet"), 0, 0, 0, 1e-5);
    stop(&s);
}

static void the_host_hears_of_a_script_that_never_waits(void **state) {
    (void)state;
    show s;
    put_on(&s, "a.xml", BULLETML(TOP("\n\n" REPEAT("1e9", ""))), 1, FRAME);
    assert_non_null(strstr(s.warning.message, "a.xml:3:"));
    stop(&s);
}

static void mistakes_are_reported_in_the_file_that_has_them(void **state) {
    (void)state;
    assert_mistake(NAMING, BULLETML("\n<bulet/>"), "level/fan.xml:2:1: error: unknown element");
    assert_mistake(NAMING, BULLETML("<bullet label='fit'/>"), "a.yaml:3:55: error: unknown bullet");
    assert_mistake(HEAD "bulletml: {a: {file: b.xml, bullet: orb}}", FAN, "cannot read 'b.xml'");
    assert_mistake(HEAD "bulletml: {a: {file: fan.xml}}", FAN, "missing the key 'bullet'");
    assert_mistake(HEAD "bulletml: {a: {file: [], bullet: orb}}", FAN, "the path of a BulletML");
    assert_mistake(HEAD "bulletml: {a: }", FAN, "missing the key 'file'");
    assert_mistake(NAMING "scene: {fire: [{bulletml: fun}]}", FAN, "unknown BulletML pattern");
    assert_mistake(FIRING("velocity: [1, 0]"), FAN, "'velocity' does not apply to BulletML");
    assert_mistake(FIRING("scale: 0"), FAN, "'scale' must be");
    assert_mistake(HEAD "scene: {fire: [{bullet: orb, rank: 1}]}", FAN, "'rank' does not apply");
}

static void a_stopped_scenes_newest_bullets_fly_on(void **state) {
    (void)state;
    static const double steps[] = {FRAME, FRAME / 3};
    for (size_t i = 0; i < 2 * COUNT_OF(steps); i++) {
        show s;
        put_on(&s, "level/a.yaml", FIRING("rand: 0.5"), 1, steps[i / 2]);
        const double time_scale = (double)(i % 2);
        assert_ok(bw_world_set_time_scale(s.world, time_scale));
        bw_scene_stop(s.scene);
        s.scene = NULL;
        assert_near(bw_world_time_scale(s.world), time_scale, 0.0);
        assert_ok(bw_world_set_time_scale(s.world, 1.0));
        step(s.world, 10 * FRAME);
        assert_vec3(place_of(&s, "orb"), 10, 0, 0, 1e-4);
        assert_vec3(place_of(&s, "big"), 0, -10, 0, 1e-4);
        stop(&s);
    }
}

static void a_scene_can_be_stopped_just_before_a_step(void **state) {
    (void)state;
    show s;
    put_on(&s, "a.xml", BULLETML(TOP(REPEAT("99", SHOT("90", "1", "") WAIT("1")))), 0, FRAME);
    assert_ok(bw_scene_before_step(s.scene, 10 * FRAME));
    bw_scene_stop(s.scene);
    s.scene = NULL;
    step(s.world, 10 * FRAME);
    assert_vec3(place_of(&s, "bullet"), 10, 0, 0, 1e-4);
    stop(&s);
}

static void an_entry_finds_a_bullet_type_that_a_reload_has_brought_back(void **state) {
    (void)state;
    static const char *const drafts[] = {"bulletweave: 1\nbullets: {orb: {radius: 0.1}}",
                                         "bulletweave: 1\nbullets: {big: {radius: 2}}"};
    for (size_t i = 0; i < COUNT_OF(drafts); i++) {
        show s = {.file = parse("level/a.yaml", FIRING("time: 0.25, rand: 0.5"), FAN, NULL),
                  .world = make_world(16)};
        assert_ok(bw_file_install(s.file, s.world, NULL));
        const bw_scene_def def = {.on_refusal = keep_warning, .context = &s};
        s.scene = bw_scene_start(s.file, s.world, &def, NULL);
        bw_file *draft = parse("level/a.yaml", drafts[i], FAN, NULL);
        assert_ok(bw_file_install(draft, s.world, NULL));
        assert_ok(bw_file_install(s.file, s.world, NULL));
        assert_ok(bw_scene_step(s.scene, 1.0));
        assert_string_equal(s.warning.text, "");
        assert_vec3(place_of(&s, "orb"), 44, 0, 0, 1e-3);
        assert_vec3(place_of(&s, "big"), 0, -44, 0, 1e-3);
        bw_file_free(draft);
        stop(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(an_entry_sets_the_place_turn_scale_rank_rand_and_aim),
        WORLD_TEST(the_screen_lies_level_in_a_y_up_scene_and_aims_at_its_target),
        WORLD_TEST(an_entry_starts_at_its_time_at_any_step_rate),
        WORLD_TEST(a_file_with_no_scene_plays_its_first_bulletml),
        WORLD_TEST(a_host_can_start_a_files_bulletml_itself),
        WORLD_TEST(a_lone_file_plays_with_y_down_and_a_type_for_each_label),
        WORLD_TEST(labels_that_cannot_be_names_get_the_plain_type),
        WORLD_TEST(the_host_hears_of_a_script_that_never_waits),
        WORLD_TEST(mistakes_are_reported_in_the_file_that_has_them),
        WORLD_TEST(a_stopped_scenes_newest_bullets_fly_on),
        WORLD_TEST(a_scene_can_be_stopped_just_before_a_step),
        WORLD_TEST(an_entry_finds_a_bullet_type_that_a_reload_has_brought_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Saves that one process writes, with the hashes of what then happened there, play on alike in
// another that has other capacities. The argument is "write" or "read".
#include "everything.h"
#include "fight.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES_AFTER = 150, SCENE_FRAMES = 60 };

/// It changes numbers of each kind of definition, adds a type, a group and a parameter that sort
/// first, and removes an emitter, a pattern and a type that are in use.
// clang-format off
static const char *const patch[] = {
    "radius: 0.15", "radius: 0.3",
    "speed: 20, accel: 5", "speed: -40",
    "bullet: grenade, speed: 3, every: 0.6", "bullet: grenade, speed: 5, every: 0.2",
    "bullets:\n", "bullets:\n  axe: {hurts: [aliens]}\n",
    "{health: 100,", "{anger: 1, health: 100,",
    "  dart: {", "  bolt: {",
    "sniper: {bullet: dart", "archer: {bullet: bolt",
    "{emitter: sniper", "{emitter: archer",
    "[dart, missile", "[bolt, missile",
    "0.1*rank", "0.2*rank",
    "  shapes:", "  forms:",
    "pattern: shapes", "pattern: forms",
    NULL};
// clang-format on

/// What the writer saw.
typedef struct outcome {
    uint64_t unbroken[FRAMES_AFTER], reloaded[FRAMES_AFTER];
    everything scene; ///< As it was saved.
    uint64_t scene_hashes[SCENE_FRAMES];
} outcome;

static bw_world *make_fight_world(const bw_file *file, uint32_t size) {
    const bw_world_def own = bw_file_world_def(file, 6);
    bw_world_def def = world_def(1000 * size);
    def.seed = size == 1 ? own.seed : 0;
    def.has_bounds = size == 1;
    def.bounds_min = own.bounds_min;
    def.bounds_max = own.bounds_max;
    def.max_targets = def.max_fields = 8 * size;
    def.max_parts = def.max_beams = def.max_emitters = 24 * size;
    def.max_bullet_types = 40 * size;
    return make_world_from(&def);
}

static void record_hashes(const fight *played, uint64_t *hashes) {
    for (int i = 0; i < FRAMES_AFTER; i++) {
        play_fight(played, 1);
        hashes[i] = bw_world_hash(played->world);
    }
}

static void record_scene(everything scene, bw_world *world, uint64_t *hashes) {
    for (int i = 0; i < SCENE_FRAMES; i++) {
        everything_step(&scene, world);
        everything_act(&scene, world);
        hashes[i] = bw_world_hash(world);
    }
}

static void write_saves(void **state) {
    (void)state;
    static outcome seen;
    for (int reloads = 0; reloads < 2; reloads++) {
        bw_file *const file = read_fight(NULL);
        fight played = start_fight(make_fight_world(file, 1), file);
        play_fight(&played, SAVED_FRAME);
        call_on_fight(&played);
        save_fight(&played, "");
        bw_file *const patched = reloads ? read_fight(patch) : NULL;
        assert_true(!reloads || bw_file_install(patched, played.world, NULL) == BW_OK);
        record_hashes(&played, reloads ? seen.reloaded : seen.unbroken);
        bw_file_free(patched);
        stop_fight(&played);
    }
    const bw_world_def def = everything_world_def();
    bw_world *const world = make_world_from(&def);
    assert_true(everything_begin(&seen.scene, world));
    for (int i = 0; i < 121; i++) {
        everything_step(&seen.scene, world);
        everything_act(&seen.scene, world);
    }
    save_world(world, "", "scene.save");
    record_scene(seen.scene, world, seen.scene_hashes);
    write_bytes("", "outcome", &seen, sizeof seen);
}

static outcome read_outcome(void) {
    const bytes all = read_bytes("", "outcome");
    outcome seen;
    assert_int_equal(all.size, sizeof seen);
    memcpy(&seen, all.data, sizeof seen);
    free(all.data);
    return seen;
}

/// Loads the fight into a larger world that has had other definitions and groups first, and has
/// run for a while. Its hashes must be `expected`.
static bw_load_report play_on(const char *const *edits, const uint64_t *expected) {
    bw_file *const file = read_fight(edits);
    bw_world *const world = make_fight_world(file, 3);
    assert_int_not_equal(bw_group_create(world, "walls"), 0);
    assert_int_not_equal(bw_group_create(world, "unused"), 0);
    shoot(world, add_plain_type(world, 1), v3(0, 0, 0), v3(0, 0, 0));
    step(world, 7);
    fight played = start_fight(world, file);
    const bw_load_report report = load_fight(&played, "");
    uint64_t hashes[FRAMES_AFTER];
    record_hashes(&played, hashes);
    assert_memory_equal(hashes, expected, sizeof hashes);
    stop_fight(&played);
    return report;
}

static void with_no_patch_the_hashes_are_those_of_an_unbroken_run(void **state) {
    (void)state;
    const outcome seen = read_outcome();
    const bw_load_report report = play_on(NULL, seen.unbroken);
    assert_string_equal(report.text, "");
    assert_false(report.renumbered);
}

static void after_a_patch_they_are_those_of_a_hot_reload(void **state) {
    (void)state;
    const outcome seen = read_outcome();
    assert_int_not_equal(seen.reloaded[FRAMES_AFTER - 1], seen.unbroken[FRAMES_AFTER - 1]);
    const bw_load_report report = play_on(patch, seen.reloaded);
    assert_string_equal(report.text, "bullet type \"dart\" has gone\n"
                                     "bullet type \"orb\" has changed\n"
                                     "bullet type \"seed\" has changed\n"
                                     "pattern \"flower\" has changed\n"
                                     "pattern \"shapes\" has gone\n"
                                     "emitter type \"figures\" has changed\n"
                                     "emitter type \"mortar\" has changed\n"
                                     "emitter type \"sniper\" has gone\n");
    assert_true(report.changed == 5 && report.removed == 3);
}

static void all_that_only_calls_can_do_plays_on_too(void **state) {
    (void)state;
    const outcome seen = read_outcome();
    bw_world_def def = everything_world_def();
    def.max_attacks *= 2;
    def.max_targets = def.max_parts = def.max_emitters = def.max_beams = 999;
    def.max_history *= 2;
    bw_world *const world = make_world_from(&def);
    everything own;
    assert_true(everything_define(&own, world));
    assert_string_equal(load_world(world, "", "scene.save").text, "");
    uint64_t hashes[SCENE_FRAMES];
    record_scene(seen.scene, world, hashes);
    assert_memory_equal(hashes, seen.scene_hashes, sizeof hashes);
}

int main(int argc, char **argv) {
    const struct CMUnitTest writing[] = {WORLD_TEST(write_saves)};
    const struct CMUnitTest reading[] = {
        WORLD_TEST(with_no_patch_the_hashes_are_those_of_an_unbroken_run),
        WORLD_TEST(after_a_patch_they_are_those_of_a_hot_reload),
        WORLD_TEST(all_that_only_calls_can_do_plays_on_too),
    };
    return argc > 1 && strcmp(argv[1], "write") == 0 ? cmocka_run_group_tests(writing, NULL, NULL)
                                                     : cmocka_run_group_tests(reading, NULL, NULL);
}

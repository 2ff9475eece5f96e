// The saves in format1/ were written by the release that brought that format in. Every later one
// must load them, and play on as that did.
//
// With the argument "write" this writes them again, which is only right until they are released.
#include "everything.h"
#include "fight.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BULLETS = 4096 };

/// Where each bullet is, a line for each.
static void write_bullets(bw_world *world, const char *name) {
    static bw_bullet_id ids[MOST_BULLETS];
    static bw_vec3 places[MOST_BULLETS];
    static char text[64 * MOST_BULLETS];
    const bw_filter all = bw_filter_default();
    const size_t count = bw_bullets_find(world, &all, ids, places, MOST_BULLETS);
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += (size_t)snprintf(text + size, 64, "%u %u %.3f %.3f %.3f\n", ids[i].index,
                                 ids[i].generation, (double)places[i].x, (double)places[i].y,
                                 (double)places[i].z);
    }
    write_bytes(KEPT, name, text, size);
}

/// The world has those bullets and no others, at those places but for rounding.
static void assert_bullets(bw_world *world, const char *name) {
    const bytes text = read_bytes(KEPT, name);
    size_t count = 0;
    for (char *at = text.data; at[0] != '\0' && at[1] != '\0'; count++) {
        double numbers[5];
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            numbers[i] = strtod(at, &at);
        }
        const bw_bullet_id id = {(uint32_t)numbers[0], (uint32_t)numbers[1]};
        assert_vec3(get_bullet(world, id).position, numbers[2], numbers[3], numbers[4], 0.01);
    }
    free(text.data);
    const bw_filter all = bw_filter_default();
    assert_in_range(count, 50, MOST_BULLETS);
    assert_int_equal(bw_bullets_find(world, &all, NULL, NULL, 0), count);
}

static fight open_fight(void) {
    bw_file *const file = read_fight(NULL);
    const bw_world_def own = bw_file_world_def(file, 6);
    bw_world_def def = world_def(MOST_BULLETS);
    def.seed = own.seed;
    def.has_bounds = own.has_bounds;
    def.bounds_min = own.bounds_min;
    def.bounds_max = own.bounds_max;
    return start_fight(make_world_from(&def), file);
}

/// Loads a save into a world that has no definitions, so all that flies is the save's own.
static bw_world *play_alone(const char *name) {
    bw_world *const world = make_world(MOST_BULLETS);
    const bw_load_report report = load_world(world, KEPT, name);
    assert_true(report.changed == 0 && report.removed > 10);
    play(world, 0.25, 60);
    return world;
}

static void write_saves(void **state) {
    (void)state;
    fight played = open_fight();
    play_fight(&played, SAVED_FRAME);
    call_on_fight(&played);
    save_fight(&played, KEPT);
    play_fight(&played, 30);
    write_bullets(played.world, "fight.txt");
    stop_fight(&played);
    write_bullets(play_alone("fight.save"), "fight-alone.txt");

    bw_world_def def = everything_world_def();
    def.max_bullets = 400;
    bw_world *const world = make_world_from(&def);
    everything scene;
    assert_true(everything_begin(&scene, world));
    for (int i = 0; i < 125; i++) {
        everything_step(&scene, world);
        everything_act(&scene, world);
    }
    save_world(world, KEPT, "calls.save");
    write_bullets(play_alone("calls.save"), "calls-alone.txt");
}

static void the_fight_loads_beside_its_file_and_plays_on(void **state) {
    (void)state;
    fight played = open_fight();
    assert_string_equal(load_fight(&played, KEPT).text, "");
    play_fight(&played, 30);
    assert_bullets(played.world, "fight.txt");
    stop_fight(&played);
}

static void what_is_in_flight_needs_no_definition_but_the_saves_own(void **state) {
    (void)state;
    assert_bullets(play_alone("fight.save"), "fight-alone.txt");
    assert_bullets(play_alone("calls.save"), "calls-alone.txt");
}

int main(int argc, char **argv) {
    const struct CMUnitTest writing[] = {WORLD_TEST(write_saves)};
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_fight_loads_beside_its_file_and_plays_on),
        WORLD_TEST(what_is_in_flight_needs_no_definition_but_the_saves_own),
    };
    return argc > 1 && strcmp(argv[1], "write") == 0 ? cmocka_run_group_tests(writing, NULL, NULL)
                                                     : cmocka_run_group_tests(tests, NULL, NULL);
}

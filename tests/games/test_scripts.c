// The scripted mode of each game and of the viewer: what happened, and the picture.
// The programs lie in the folder $BIN.
#define _POSIX_C_SOURCE 200809L

#include "support.h"

#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#define PICTURE " --width 640 --height 360 --screenshot last.png"
#define ATTACKS "'" BW_SOURCE_DIR "/examples/attacks/"

static char output[8192];

/// Runs a shell command, keeps what it prints, and checks its exit status.
static void run(const char *command, int status) {
    char line[2048];
    snprintf(line, sizeof line, "rm -f last.png viewer.png; echo; %s 2>&1", command);
    FILE *pipe = popen(line, "r");
    assert_non_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    const int ended = pclose(pipe);
    print_message("%.900s", output);
    assert_true(WIFEXITED(ended));
    assert_int_equal(WEXITSTATUS(ended), status);
}

/// The number on the report's line for `name`. What never happened has no line.
static long count_of(const char *name) {
    char start[64];
    snprintf(start, sizeof start, "\n%s: ", name);
    const char *line = strstr(output, start);
    return line != NULL ? strtol(line + strlen(start), NULL, 10) : 0;
}

/// The share of the picture's middle, which the HUD leaves alone, that is bright and coloured.
static double lit_share(const char *path) {
    int width = 0;
    int height = 0;
    unsigned char *pixels = stbi_load(path, &width, &height, NULL, 3);
    assert_non_null(pixels);
    assert_int_equal(width, 640);
    assert_int_equal(height, 360);
    int lit = 0;
    for (int i = width * height / 4; i < width * height * 3 / 4; i++) {
        const unsigned char *rgb = pixels + 3 * i;
        const double most = fmax(rgb[0], fmax(rgb[1], rgb[2]));
        lit += most > 170 && most - fmin(rgb[0], fmin(rgb[1], rgb[2])) > 30;
    }
    stbi_image_free(pixels);
    return 2.0 * lit / (width * height);
}

/// Each of `names`, up to a null, happened; the library refused nothing; and the picture shows
/// lights against the dark.
static void check_play(const char *const names[]) {
    for (; *names != NULL; names++) {
        if (count_of(*names) == 0) {
            fail_msg("there were no %s", *names);
        }
    }
    assert_int_equal(count_of("refusals"), 0);
    assert_in_range(lround(1000 * lit_share("last.png")), 3, 600);
}

static void arena_has_a_boss_a_horde_and_pickups(void **state) {
    (void)state;
    run("\"$BIN/arena\" --frames 480" PICTURE, 0);
    check_play((const char *[]){"volleys", "boss hits", "wall hits", "pierced", "explosions",
                                "crawlers shot", "pickups", "trails", NULL});
    assert_in_range(count_of("bullets"), 500, 65536);
}

static void fleet_wears_the_ship_away(void **state) {
    (void)state;
    run("\"$BIN/fleet\" --frames 720" PICTURE, 0);
    check_play((const char *[]){"volleys", "bounced", "pierced", "modules lost",
                                "turrets destroyed", "trails", "hits on the dome",
                                "hits on missiles", NULL});
}

static void one_key_raises_fleet_to_a_million_bullets(void **state) {
    (void)state;
#ifdef BW_TESTS_SMALL
    skip();
#endif
    run("\"$BIN/fleet\" --frames 14 --press M" PICTURE, 0);
    check_play((const char *[]){NULL});
    assert_in_range(count_of("bullets"), 1000000, 1048576);
}

static void another_key_raises_the_storm_on_the_gpu(void **state) {
    (void)state;
#ifdef BW_TESTS_SMALL
    skip();
#endif
    run("\"$BIN/fleet\" --frames 5 --press G" PICTURE, 0);
    check_play((const char *[]){"hits on the GPU", NULL});
    assert_in_range(count_of("bullets"), 480000, 500000);
}

static void gunner_uses_every_weapon_grazes_parries_and_bombs(void **state) {
    (void)state;
    run("\"$BIN/gunner\" --frames 1000" PICTURE, 0);
    check_play((const char *[]){"pierced", "blasted", "bounced", "landed", "flak bursts", "grazes",
                                "bombs", "cleared", "parried", "warnings", "mortars shot down",
                                "enemies shot", NULL});
    // The stars arrive while the bomb keeps the pilot invulnerable.
    assert_in_range(count_of("stars"), count_of("cleared") * 9 / 10, count_of("cleared"));
}

static void the_viewer_shows_bullets_and_not_an_empty_scene(void **state) {
    (void)state;
    run("\"$BIN/viewer\" " ATTACKS "flower.yaml'" PICTURE, 0);
    check_play((const char *[]){"bullets", NULL});
    run("echo '{bulletweave: 1, scene: {}}' >empty.yaml; \"$BIN/viewer\" empty.yaml" PICTURE, 0);
    assert_near(lit_share("last.png"), 0, 0);
}

static void the_viewer_draws_the_bounds(void **state) {
    (void)state;
    run("echo '{bulletweave: 1, scene: {bounds: {min: [-9, -9], max: [9, 9]}}, preview: {radius: "
        "10}}' >bounds.yaml; \"$BIN/viewer\" bounds.yaml" PICTURE,
        0);
    assert_true(lit_share("last.png") > 0.002);
}

static void the_viewer_slows_down_and_counts_grazes(void **state) {
    (void)state;
    run("echo '{bulletweave: 1, bullets: {a: {}}, scene: {fire: [{bullet: a, position: [-2, 1], "
        "velocity: [8, 0]}], targets: [{name: player, sphere: 0.1, graze: 1.5}]}}' >graze.yaml; "
        "\"$BIN/viewer\" graze.yaml --frames 120 --press Return --press M" PICTURE,
        0);
    assert_non_null(strstr(output, "\ntime: 1.000\n"));
    assert_int_equal(count_of("times grazed"), 1);
    assert_int_equal(count_of("times hit"), 0);
}

static void with_no_display_there_is_a_picture_and_a_report(void **state) {
    (void)state;
    run("env -u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER \"$BIN/viewer\" " ATTACKS
        "flower.yaml' --width 640 --height 360",
        0);
    assert_true(count_of("bullets") > 0);
    assert_true(lit_share("viewer.png") > 0.003);
}

static void mistakes_are_named(void **state) {
    (void)state;
    run("printf 'bulletweave: 1\\nbulets: {}\\n' >bad.yaml; \"$BIN/viewer\" bad.yaml" PICTURE, 1);
    assert_non_null(strstr(output, "bad.yaml:2:1: error: "));
    run("\"$BIN/gunner\" --frames soon", 2);
    assert_non_null(strstr(output, "--frames takes a number"));
    run("\"$BIN/gunner\" --frames 1 --screenshot no/such/folder.png", 1);
    assert_non_null(strstr(output, "cannot write no/such/folder.png"));
    run("'" BW_SOURCE_DIR "/examples/run' areena", 2);
    assert_non_null(strstr(output, "areena is neither a game nor a file"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_has_a_boss_a_horde_and_pickups),
        cmocka_unit_test(fleet_wears_the_ship_away),
        cmocka_unit_test(one_key_raises_fleet_to_a_million_bullets),
        cmocka_unit_test(another_key_raises_the_storm_on_the_gpu),
        cmocka_unit_test(gunner_uses_every_weapon_grazes_parries_and_bombs),
        cmocka_unit_test(the_viewer_shows_bullets_and_not_an_empty_scene),
        cmocka_unit_test(the_viewer_draws_the_bounds),
        cmocka_unit_test(the_viewer_slows_down_and_counts_grazes),
        cmocka_unit_test(with_no_display_there_is_a_picture_and_a_report),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

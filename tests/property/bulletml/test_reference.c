// Plays the same files through libbulletml and through us, and compares every bullet.
//
// Given paths, it compares those files instead.
#include "arcade.h"
#include "games.h"
#include "programs.h"
#include "reference.h"

#include <math.h>

#define MAX_BULLETS 131072u
#define MAX_SCRIPTS 16384u

#ifdef BW_TESTS_SMALL
#define PATTERN_STRIDE 7
#define PROGRAMS 100
#else
#define PATTERN_STRIDE 1
#define PROGRAMS 1500
#endif

typedef struct trial {
    const char *path;
    reference_def def;
    uint32_t frames;
    uint32_t most_bullets; ///< The trial ends early with more than these.
} trial;

/// One world and one runner serve all trials, since making them takes longer than most do.
static arcade ours;
static uint64_t positions_compared;

static bool positions_agree(const trial *t, const reference *theirs, uint32_t frame) {
    static bw_vec3 positions[MAX_BULLETS];
    const bw_filter all = bw_filter_default();
    const size_t count = bw_bullets_find(ours.world, &all, NULL, positions, MAX_BULLETS);
    for (size_t i = 0; i < count; i++) {
        const reference_point p = reference_position(theirs, i);
        const dvec3 expected = d3(p.x, p.y, 0.0);
        const double miss = d3_length(d3_sub(widen(positions[i]), expected));
        if (!(miss <= 0.05 + 1e-4 * d3_length(expected))) {
            print_error("%s, rank %g, frame %u: bullet %zu is at (%g, %g), not (%g, %g)\n", t->path,
                        t->def.rank, frame, i, (double)positions[i].x, (double)positions[i].y, p.x,
                        p.y);
            return false;
        }
    }
    positions_compared += count;
    return true;
}

static bool frames_agree(const trial *t, reference *theirs) {
    for (uint32_t frame = 1; frame <= t->frames && arcade_count(&ours) <= t->most_bullets;
         frame++) {
        reference_frame(theirs);
        arcade_run(&ours, 1, FRAME);
        if (arcade_count(&ours) != reference_count(theirs)) {
            print_error("%s, rank %g, frame %u: %u bullets, not %zu\n", t->path, t->def.rank, frame,
                        arcade_count(&ours), reference_count(theirs));
            return false;
        }
        if (!positions_agree(t, theirs, frame)) {
            return false;
        }
    }
    return true;
}

static void start_ours(const bw_bulletml *file, const reference_def *def) {
    const bw_bulletml_pattern_def pattern = bw_bulletml_pattern_def_default(file, ours.type);
    ours.pattern = bw_bulletml_pattern_create(ours.runner, &pattern);
    bw_bulletml_start_def start = arcade_start_def();
    start.aim = v3(def->player.x, def->player.y, 0.0);
    start.rank = def->rank;
    start.rand_min = start.rand_max = def->rand;
    arcade_start(&ours, &start);
}

static void stop_ours(void) {
    assert_ok(bw_bulletml_pattern_remove(ours.runner, ours.pattern));
    const bw_filter all = bw_filter_default();
    bw_bullets_cancel(ours.world, &all);
    while (bw_bulletml_runner_stats(ours.runner).scripts > 0) {
        arcade_run(&ours, 1, FRAME);
    }
}

static bool agrees(const trial *t) {
    bw_file_error error;
    bw_bulletml *const file = bw_bulletml_read(t->path, &error);
    if (file == NULL) {
        print_error("%s\n", error.text);
        return false;
    }
    reference *const theirs = reference_open(t->path);
    reference_start(theirs, &t->def);
    start_ours(file, &t->def);
    const bool agreed = frames_agree(t, theirs);
    stop_ours();
    reference_close(theirs);
    bw_bulletml_free(file);
    return agreed;
}

static uint32_t count_differences(char *const *paths, size_t count, size_t stride) {
    uint32_t differences = 0;
    for (size_t i = 0; i < count; i += stride) {
        for (int halves = 0; halves <= 2; halves++) {
            const trial t = {paths[i], {halves / 2.0, 0.5, {30.0, 200.0}}, 600, MAX_BULLETS};
            differences += !agrees(&t);
        }
    }
    print_message("%zu patterns, %llu positions, %u runs that differ\n", count / stride,
                  (unsigned long long)positions_compared, (unsigned)differences);
    return differences;
}

static void every_game_pattern_agrees_at_three_ranks(void **state) {
    (void)state;
    glob_t files;
    const char *const missing = list_game_patterns(&files);
    if (missing != NULL) {
        print_error("the patterns of %s are not installed\n", missing);
        globfree(&files);
        skip();
    }
    positions_compared = 0;
    const uint32_t differences = count_differences(files.gl_pathv, files.gl_pathc, PATTERN_STRIDE);
    globfree(&files);
    assert_int_equal(differences, 0);
    assert_true(positions_compared > 100000);
}

static void random_programs_agree(void **state) {
    (void)state;
    positions_compared = 0;
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        const trial t = {"random.xml", {0.83, 0.29, {-310.0, 2900.0}}, 120, 300};
        FILE *const out = fopen(t.path, "w");
        assert_non_null(out);
        write_random_program(out, seed);
        assert_int_equal(fclose(out), 0);
        if (!agrees(&t)) {
            fail_msg("seed %u differs, and is left in %s", (unsigned)seed, t.path);
        }
    }
    assert_int_equal(remove("random.xml"), 0);
    assert_true(positions_compared > 200 * PROGRAMS);
}

int main(int argc, char **argv) {
    const bw_world_def world = world_def(MAX_BULLETS);
    bw_bulletml_runner_def def = bw_bulletml_runner_def_default();
    def.max_scripts = MAX_SCRIPTS;
    ours = arcade_open(compile_text(BULLETML("")), &world, &def);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_game_pattern_agrees_at_three_ranks),
        cmocka_unit_test(random_programs_agree),
    };
    const bool failed = argc > 1 ? count_differences(argv + 1, (size_t)argc - 1, 1) > 0
                                 : cmocka_run_group_tests(tests, NULL, NULL) > 0;
    arcade_close(&ours);
    return failed;
}

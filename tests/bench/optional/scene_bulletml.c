// Every game pattern for 600 frames, through us and through libbulletml: all on one screen, and
// then each alone. Files are parsed beforehand on both sides, and both write a matrix for each
// bullet.
#include "../../property/bulletml/games.h"
#include "../../property/bulletml/reference.h"
#include "scenes.h"
#include "stage.h"

#include <bulletweave/bulletml.h>
#include <stdlib.h>

enum { FRAMES = 600, TURNS = 9, MAX_BULLETS = 65536 };

static const reference_def setting = {.rank = 0.5, .rand = 0.5, .player = {30.0, 200.0}};

typedef struct entry {
    bw_bulletml *file;
    bw_bulletml_pattern_id pattern;
    reference *theirs;
} entry;

typedef struct contest {
    entry *entries;
    size_t count;
    size_t at_once; ///< Patterns that play together.
    stage ours;
    bw_bullet_def bullet;
    bw_bulletml_runner *runner;
    void *runner_memory;
    void *idle; ///< A snapshot of the runner with nothing started.
    size_t idle_size;
    uint64_t their_matrices;
} contest;

static void play_ours(void *context) {
    contest *const c = context;
    bw_bulletml_start_def start = bw_bulletml_start_def_default();
    start.down = (bw_vec3){0.0f, 1.0f, 0.0f};
    start.aim = (bw_vec3){(float)setting.player.x, (float)setting.player.y, 0.0f};
    start.has_aim = true;
    start.rank = setting.rank;
    start.rand_min = start.rand_max = setting.rand;
    const bw_filter all = bw_filter_default();
    for (size_t first = 0; first < c->count; first += c->at_once) {
        bw_bullets_cancel(c->ours.world, &all);
        bw_bulletml_runner_restore(c->runner, c->idle, c->idle_size);
        for (size_t i = first; i < first + c->at_once; i++) {
            bw_bulletml_start(c->runner, c->entries[i].pattern, &start);
        }
        for (int frame = 0; frame < FRAMES; frame++) {
            bw_bulletml_runner_step(c->runner, BENCH_DT);
            stage_frame(&c->ours);
        }
    }
}

static void play_theirs(void *context) {
    contest *const c = context;
    for (size_t first = 0; first < c->count; first += c->at_once) {
        for (size_t i = first; i < first + c->at_once; i++) {
            reference_start(c->entries[i].theirs, &setting);
        }
        for (int frame = 0; frame < FRAMES; frame++) {
            size_t drawn = 0;
            for (size_t i = first; i < first + c->at_once; i++) {
                reference *const game = c->entries[i].theirs;
                reference_frame(game);
                reference_write_matrices(game, c->bullet.radius, c->ours.matrices + 16 * drawn);
                drawn += reference_count(game);
            }
            c->their_matrices += drawn;
        }
    }
}

static contest open_contest(const glob_t *files) {
    const bw_world_def world = stage_def(bench_sized(MAX_BULLETS));
    const size_t count = bench_sized((uint32_t)files->gl_pathc);
    contest c = {.entries = bench_allocate(count, sizeof(entry)),
                 .count = count,
                 .ours = stage_open(&world),
                 .bullet = bw_bullet_def_default()};
    bw_bulletml_runner_def def = bw_bulletml_runner_def_default();
    def.max_patterns = def.max_emitters = (uint32_t)c.count;
    def.max_scripts = bench_sized(def.max_scripts);
    const size_t size = bw_bulletml_runner_memory_size(&def);
    c.runner_memory = bench_take_block(size);
    c.runner = bw_bulletml_runner_init(c.ours.world, &def, c.runner_memory, size);
    const bw_bullet_type_id type = bw_bullet_type_create(c.ours.world, &c.bullet);
    for (size_t i = 0; i < c.count; i++) {
        bw_file_error error;
        bw_bulletml *const file = bw_bulletml_read(files->gl_pathv[i % files->gl_pathc], &error);
        if (file == NULL) {
            bench_fail("%s", error.text);
        }
        const bw_bulletml_pattern_def pattern = bw_bulletml_pattern_def_default(file, type);
        c.entries[i] = (entry){file, bw_bulletml_pattern_create(c.runner, &pattern),
                               reference_open(files->gl_pathv[i % files->gl_pathc])};
    }
    c.idle_size = bw_bulletml_runner_snapshot_size(c.runner);
    c.idle = bench_allocate(c.idle_size, 1);
    bw_bulletml_runner_snapshot(c.runner, c.idle, c.idle_size);
    return c;
}

static void close_contest(contest *c) {
    for (size_t i = 0; i < c->count; i++) {
        reference_close(c->entries[i].theirs);
        bw_bulletml_free(c->entries[i].file);
    }
    free(c->entries);
    free(c->idle);
    free(c->runner_memory);
    stage_close(&c->ours);
}

static void measure(contest *c, const char *variant, size_t at_once) {
    c->at_once = at_once;
    c->ours.drawn_total = c->their_matrices = 0;
    bench_measure(&(bench_match){.baseline = "libbulletml",
                                 .variant = variant,
                                 .ours = {.frame = play_ours, .context = c},
                                 .theirs = {.frame = play_theirs, .context = c},
                                 .turns = TURNS,
                                 .frames = 1,
                                 .frames_in_call = (uint32_t)(FRAMES * c->count / at_once),
                                 .faster = 10.0});
    bench_same_work("matrices", c->ours.drawn_total, c->their_matrices, 0.0);
}

void scene_bulletml(void) {
    if (!bench_wants("libbulletml")) {
        return;
    }
    glob_t files;
    const char *const missing = list_game_patterns(&files);
    if (missing != NULL) {
        bench_note("bulletml is left out, since the patterns of %s are not installed", missing);
    } else {
        contest c = open_contest(&files);
        measure(&c, "together", c.count);
        measure(&c, "alone", 1);
        close_contest(&c);
    }
    globfree(&files);
}

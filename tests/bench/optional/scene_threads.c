// Churn and horde on more and more threads, against one.
#include "churn.h"
#include "scenes.h"

#include <bulletweave/threads.h>

#include <stdio.h>
#include <string.h>

static bw_threads *start_pool(uint32_t count) {
    bw_threads_def def = bw_threads_def_default();
    def.count = count;
    bw_error error;
    bw_threads *pool = bw_threads_create(&def, &error);
    if (pool == NULL) {
        bench_fail("%s", error.message);
    }
    return pool;
}

typedef struct label {
    char text[64];
} label;

static label label_of(const char *name, uint32_t threads) {
    label made;
    (void)snprintf(made.text, sizeof made.text, "%s on %u", name, threads);
    return made;
}

static bool is_wanted(const char *name, uint32_t threads) {
    const label variant = label_of(name, threads);
    return bench_wants_variant(variant.text);
}

static void measure(const char *name, uint32_t threads, bench_side many, bench_side one) {
    const label variant = label_of(name, threads);
    bench_match match = {.baseline = "one-thread",
                         .variant = variant.text,
                         .ours = many,
                         .theirs = one,
                         .turns = 8,
                         .frames = 9};
    if (threads == 2 || threads == 16) {
        match.faster = threads == 2 ? 1.7 : strcmp(name, "churn") == 0 ? 8 : 5;
    }
    bench_measure(&match);
}

static void check_same_state(const stage *many, const stage *one) {
    bench_same_work("state hashes", bw_world_hash(many->world), bw_world_hash(one->world), 0);
}

static void measure_churn(bw_workers workers, churn *one) {
    churn *many = churn_open(false, workers, one->script->frames);
    measure("churn", workers.count + 1, churn_side(many), churn_side(one));
    check_same_state(&many->ours.stage, &one->ours.stage);
    churn_close(many);
}

static field_stage open_horde(bw_workers workers) {
    const field scene = field_with_horde();
    bw_world_def def = stage_def(scene.bullets.count);
    def.workers = workers;
    return field_stage_open(scene, def, BULLET_RADIUS);
}

static void measure_horde(bw_workers workers) {
    field_stage many = open_horde(workers);
    field_stage one = open_horde((bw_workers){0});
    measure("horde", workers.count + 1, field_stage_side(&many, true),
            field_stage_side(&one, true));
    check_same_state(&many.stage, &one.stage);
    field_stage_close(&many);
    field_stage_close(&one);
}

static uint32_t count_processors(void) {
    bw_threads *pool = start_pool(BW_AUTO);
    const uint32_t count = bw_threads_workers(pool).count + 1;
    bw_threads_destroy(pool);
    return count;
}

void scene_threads(void) {
    if (!bench_wants("one-thread")) {
        return;
    }
    const uint32_t processors = count_processors();
    if (processors == 1) {
        bench_note("threads needs more than one processor");
        return;
    }
    churn *one = NULL;
    for (uint32_t threads = 1; threads < processors;) {
        threads = 2 * threads < processors ? 2 * threads : processors;
        bw_threads *pool = start_pool(threads - 1);
        if (is_wanted("churn", threads)) {
            one = one != NULL ? one : churn_open(false, (bw_workers){0}, CHURN_WARM_UP);
            measure_churn(bw_threads_workers(pool), one);
        }
        if (is_wanted("horde", threads)) {
            measure_horde(bw_threads_workers(pool));
        }
        bw_threads_destroy(pool);
    }
    if (one != NULL) {
        churn_close(one);
    }
}

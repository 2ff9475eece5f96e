// Plays two scenes, and compares their digests with hashes.inc.
//
//     golden simd      at every SIMD level, on one thread
//     golden threads   on 2 to 8 threads
//     golden print     writes a new hashes.inc to standard output
#include "digest.h"
#include "everything.h"
#include "multitude.h"

#include <bulletweave/threads.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVERYTHING_LEGS = 4, MULTITUDE_LEGS = 2, LEGS = EVERYTHING_LEGS + MULTITUDE_LEGS };
enum { EVERYTHING_FRAMES = 60, MULTITUDE_FRAMES = 3, MOST_THREADS = 8 };

/// The digests of a stretch of frames.
typedef struct leg {
    uint64_t state;    ///< The world's hash at its end.
    uint64_t events;   ///< Of every event so far.
    uint64_t snapshot; ///< Of the bytes of a snapshot.
} leg;

static const leg golden[LEGS] = {
#include "hashes.inc"
};

/// How the scenes are played.
typedef struct setting {
    bw_simd simd;
    bw_workers workers;
} setting;

static void require(bool condition, const char *message) {
    if (!condition) {
        (void)fprintf(stderr, "golden: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static bw_world *open_world(bw_world_def def, const setting *how, void **memory) {
    def.simd = how->simd;
    def.workers = how->workers;
    const size_t size = bw_world_memory_size(&def);
    *memory = malloc(size);
    bw_world *const world = bw_world_init(&def, *memory, size);
    require(world != NULL, "could not make a world");
    return world;
}

/// Play goes on from the snapshot, so each platform also reads the bytes that all of them write.
static leg end_leg(bw_world *world, uint64_t events) {
    leg ended = {.state = bw_world_hash(world), .events = events};
    const size_t size = bw_world_snapshot_size(world);
    void *const snapshot = malloc(size);
    const bool restored = bw_world_snapshot(world, snapshot, size) == size &&
                          bw_world_restore(world, snapshot, size) == BW_OK;
    require(restored, bw_world_last_error(world)->message);
    ended.snapshot = digest_bytes(0, snapshot, size);
    free(snapshot);
    return ended;
}

static void play_everything(const setting *how, leg legs[EVERYTHING_LEGS]) {
    void *memory = NULL;
    bw_world *const world = open_world(everything_world_def(), how, &memory);
    everything scene;
    require(everything_begin(&scene, world), bw_world_last_error(world)->message);
    for (int i = 0; i < EVERYTHING_LEGS; i++) {
        for (int frame = 0; frame < EVERYTHING_FRAMES; frame++) {
            everything_act(&scene, world);
            everything_step(&scene, world);
        }
        legs[i] = end_leg(world, scene.digest);
    }
    free(memory);
}

static void play_multitude(const setting *how, leg legs[MULTITUDE_LEGS]) {
    void *memory = NULL;
    bw_world *const world = open_world(multitude_world_def(), how, &memory);
    multitude scene;
    require(multitude_begin(&scene, world), bw_world_last_error(world)->message);
    uint64_t events = 0;
    for (int i = 0; i < MULTITUDE_LEGS; i++) {
        for (int frame = 0; frame < MULTITUDE_FRAMES; frame++) {
            multitude_step(&scene, world);
            require(bw_world_events(world).hit_count > 0, "the multitude hits nothing");
            events = digest_events(events, world);
        }
        legs[i] = end_leg(world, events);
    }
    free(memory);
}

static void play(const setting *how, leg legs[LEGS]) {
    play_everything(how, legs);
    play_multitude(how, legs + EVERYTHING_LEGS);
}

static void print_leg(const leg *row) {
    printf("{0x%016" PRIx64 "u, 0x%016" PRIx64 "u, 0x%016" PRIx64 "u},\n", row->state, row->events,
           row->snapshot);
}

static void print_table(void) {
    const setting how = {.simd = BW_SIMD_SCALAR};
    leg legs[LEGS];
    play(&how, legs);
    puts("// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.");
    for (int i = 0; i < LEGS; i++) {
        print_leg(&legs[i]);
    }
}

/// Plays, says how it went, and returns the number of legs that differ.
static int check(const setting *how) {
    static const char *const names[] = {"best", "scalar", "SSE2", "AVX2", "NEON"};
    leg legs[LEGS];
    play(how, legs);
    int wrong = 0;
    for (int i = 0; i < LEGS; i++) {
        if (memcmp(&legs[i], &golden[i], sizeof(leg)) != 0) {
            printf("leg %d should be ", i);
            print_leg(&golden[i]);
            printf("          but is ");
            print_leg(&legs[i]);
            wrong++;
        }
    }
    printf("SIMD %s, threads %" PRIu32 ": %s\n", names[how->simd], how->workers.count + 1,
           wrong == 0 ? "ok" : "DIFFERENT");
    return wrong;
}

static int check_simd_levels(void) {
    int wrong = 0;
    for (int simd = BW_SIMD_SCALAR; simd <= BW_SIMD_NEON; simd++) {
        const setting how = {.simd = (bw_simd)simd};
        wrong += bw_simd_is_available(how.simd) ? check(&how) : 0;
    }
    return wrong;
}

static int check_thread_counts(uint32_t fewest) {
    int wrong = 0;
#ifdef BW_HAS_THREADS
    for (uint32_t count = fewest; count <= MOST_THREADS; count++) {
        bw_threads_def def = bw_threads_def_default();
        def.count = count - 1;
        def.spin_time = 0;
        bw_error error;
        bw_threads *const threads = bw_threads_create(&def, &error);
        require(threads != NULL, error.message);
        const setting how = {BW_SIMD_BEST, bw_threads_workers(threads)};
        wrong += check(&how);
        bw_threads_destroy(threads);
    }
#else
    (void)fewest;
    require(false, "this build has no threads");
#endif
    return wrong;
}

int main(int argc, char **argv) {
    const char *const mode = argc == 2 ? argv[1] : "";
    int wrong = 0;
    if (strcmp(mode, "simd") == 0) {
        wrong = check_simd_levels();
    } else if (strcmp(mode, "threads") == 0) {
        wrong = check_thread_counts(2);
    } else if (strcmp(mode, "most-threads") == 0) {
        wrong = check_thread_counts(MOST_THREADS);
    } else {
        require(strcmp(mode, "print") == 0, "usage: golden simd|threads|most-threads|print");
        print_table();
    }
    require(wrong == 0, "results differ. If you meant to change them, run tests/golden/record.");
    return EXIT_SUCCESS;
}

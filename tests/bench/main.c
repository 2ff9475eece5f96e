// The benchmark's command line, and its list of scenes.
#include "bench.h"
#include "scenes.h"

#include <stdio.h>
#include <string.h>

typedef struct scene {
    const char *name;
    void (*run)(void);
    bool by_default; ///< Whether it runs when no scene is named.
    bool grows;      ///< Whether it has a larger size.
} scene;

static const scene scenes[] = {
    {"free", scene_free, true, true},
    {"tree", scene_tree, true, true},
    {"churn", scene_churn, true, true},
    {"carnage", scene_carnage, true, true},
    {"game", scene_game, true, true},
    {"knives", scene_knives, true, true},
    {"changes", scene_changes, true, false},
    {"fields", scene_fields, true, false},
    {"interception", scene_interception, true, false},
    {"features", scene_features, true, true},
    {"cliffs", scene_cliffs, true, true},
    {"formulas", scene_formulas, true, true},
    {"sparse", scene_sparse, true, true},
    {"stragglers", scene_stragglers, true, true},
    {"horde", scene_horde, true, true},
    {"terrain", scene_terrain, true, true},
#if defined(BW_HAS_THREADS)
    {"threads", scene_threads, true, true},
#endif
    {"trails", scene_trails, true, true},
    {"crowd", scene_crowd, true, true},
    {"rollback", scene_rollback, true, true},
#if defined(BW_HAS_LIBBULLETML)
    {"bulletml", scene_bulletml, true, true},
#endif
#if defined(BW_HAS_GPU)
    {"gpu", scene_gpu, false, false},
#endif
    {"memory", scene_memory, true, false},
    {"scaling", scene_scaling, false, false},
};

static const char *const baselines[] = {"floor",      "embree", "bullet", "free",
                                        "one-thread", "memcpy", "scalar", "libbulletml",
                                        "cpu",        "loop",   "easy",   "game"};

enum {
    SCENE_COUNT = sizeof scenes / sizeof scenes[0],
    BASELINE_COUNT = sizeof baselines / sizeof baselines[0],
};

static void print_usage(FILE *stream) {
    fputs("Usage: tests/bench/run [--portable] [OPTION...] [SCENE...]\n"
          "  --portable       build without outside libraries, to copy to another machine\n"
          "  --json           print one object a line, with times in nanoseconds a frame\n"
          "  --growth         run each scene again at ten times its size\n"
          "  --baseline NAME  measure against this baseline alone\n"
          "  --variant NAME   of features, cliffs, threads and gpu, measure this one\n"
          "Scenes:",
          stream);
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        fprintf(stream, " %s", scenes[i].name);
    }
    fputs("\nBaselines:", stream);
    for (size_t i = 0; i < BASELINE_COUNT; i++) {
        fprintf(stream, " %s", baselines[i]);
    }
    fputc('\n', stream);
}

static bool is_baseline(const char *name) {
    for (size_t i = 0; i < BASELINE_COUNT; i++) {
        if (strcmp(baselines[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static bool choose_scene(const char *name, bool chosen[SCENE_COUNT]) {
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        if (strcmp(scenes[i].name, name) == 0) {
            chosen[i] = true;
            return true;
        }
    }
    return false;
}

int main(int argc, char **argv) {
    bench_options options = {0};
    bool chosen[SCENE_COUNT] = {false};
    bool any_chosen = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            print_usage(stdout);
            return 0;
        }
        if (strcmp(argv[i], "--json") == 0) {
            options.json = true;
        } else if (strcmp(argv[i], "--growth") == 0) {
            options.growth = true;
        } else if (strcmp(argv[i], "--baseline") == 0 && i + 1 < argc && is_baseline(argv[i + 1])) {
            options.baseline = argv[++i];
        } else if (strcmp(argv[i], "--variant") == 0 && i + 1 < argc) {
            options.variant = argv[++i];
        } else if (choose_scene(argv[i], chosen)) {
            any_chosen = true;
        } else {
            fprintf(stderr, "bench: '%s' is not a scene, or an option with a valid value\n",
                    argv[i]);
            print_usage(stderr);
            return 2;
        }
    }

    int status = 0;
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        const bool wanted = any_chosen ? chosen[i] : scenes[i].by_default;
        bench_options own = options;
        own.growth &= scenes[i].grows;
        if (wanted && !bench_run_scene(scenes[i].name, scenes[i].run, &own)) {
            fprintf(stderr, "bench: %s: the sides did different work\n", scenes[i].name);
            status = 1;
        }
    }
    return status;
}

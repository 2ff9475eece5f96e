// Times the sides of a match, and prints the result as text or JSON.
#define _POSIX_C_SOURCE 200809L

#include "bench.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CACHE_LINE = 64, MOST_MATCHES = 64 };

/// What a match took at its scene's own size.
typedef struct result {
    bench_times times;
    double bytes;
} result;

static struct {
    const char *name;
    bench_options options;
    bool agrees;
    uint32_t scale;
    double bytes; ///< Of the blocks that have been taken since the last match.
    uint32_t matches;
    result results[MOST_MATCHES];
} scene;

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void time_frames(bench_side side, uint32_t frames, double *times) {
    for (uint32_t i = 0; i < frames; i++) {
        if (side.prepare != NULL) {
            side.prepare(side.context);
        }
        const double start = now_ns();
        side.frame(side.context);
        times[i] = now_ns() - start;
    }
}

static int compare_times(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/// Sorts `times`, and returns the one that `share` of them lie below.
static double quantile(double *times, uint32_t count, double share) {
    qsort(times, count, sizeof *times, compare_times);
    return times[(size_t)(share * count)];
}

static void print_json(const bench_match *match, bench_times times) {
    printf("{\"scene\": \"%s\", \"baseline\": \"%s\", \"ours_ns\": %.0f, \"baseline_ns\": %.0f",
           scene.name, match->baseline, times.ours, times.theirs);
    if (match->variant != NULL) {
        printf(", \"variant\": \"%s\"", match->variant);
    }
    if (match->bytes != 0) {
        printf(", \"bullets\": %" PRIu64 ", \"bytes\": %" PRIu64, match->bullets, match->bytes);
    }
    printf("}\n");
}

static void print_ratio(const bench_match *match, double ratio) {
    const bool has_goals = scene.scale == 1;
    if (has_goals && match->faster > 0) {
        printf("%.4g x faster; goal %g: %s\n", 1 / ratio, match->faster,
               1 / ratio >= match->faster ? "met" : "MISSED");
    } else if (has_goals && match->at_most > 0) {
        printf("%.3g x as long; goal %g: %s\n", ratio, match->at_most,
               ratio <= match->at_most ? "met" : "MISSED");
    } else if (ratio < 1) {
        printf("%.4g x faster\n", 1 / ratio);
    } else {
        printf("%.3g x as long\n", ratio);
    }
}

static void print_text(const bench_match *match, bench_times times) {
    char title[128];
    snprintf(title, sizeof title, "%s %s", scene.name, match->variant ? match->variant : "");
    printf("%-26s %10.4f ms   %-11s %10.4f ms   ", title, times.ours * 1e-6, match->baseline,
           times.theirs * 1e-6);
    print_ratio(match, times.ours / times.theirs);
    if (match->bytes != 0) {
        const double bullets = (double)match->bullets;
        bench_note("%" PRIu64 " bullets: %.2f ns and %.1f bytes each", match->bullets,
                   times.ours / bullets, (double)match->bytes / bullets);
    }
}

bool bench_run_scene(const char *name, void (*run)(void), const bench_options *options) {
    scene.name = name;
    scene.options = *options;
    scene.agrees = true;
    for (scene.scale = 1; scene.scale <= (options->growth ? BENCH_GROWTH : 1);
         scene.scale *= BENCH_GROWTH) {
        scene.matches = 0;
        scene.bytes = 0;
        run();
    }
    return scene.agrees;
}

uint32_t bench_sized(uint32_t count) {
    return count * scene.scale;
}

void *bench_take_block(size_t size) {
    scene.bytes += (double)size;
    // Most pages of a block are never touched, and few machines could hold all those of the
    // largest.
    void *const block = scene.scale > 1 ? malloc(size) : bench_allocate(size, 1);
    if (block == NULL) {
        bench_fail("no memory for %zu bytes", size);
    }
    return block;
}

/// Keeps a result at the scene's own size, or says how it has grown from that.
static void compare_sizes(result now) {
    if (scene.matches == MOST_MATCHES) {
        bench_fail("more than %d matches", MOST_MATCHES);
    }
    result *const own = &scene.results[scene.matches++];
    if (scene.scale == 1) {
        *own = now;
        return;
    }
    bench_note("at %u times the size: %.3g times our time, and %.3g times the baseline's",
               scene.scale, now.times.ours / own->times.ours, now.times.theirs / own->times.theirs);
    if (own->bytes > 0) {
        bench_note("and %.3g times the memory", now.bytes / own->bytes);
    }
}

bool bench_wants(const char *baseline) {
    return scene.options.baseline == NULL || strcmp(scene.options.baseline, baseline) == 0;
}

bool bench_wants_variant(const char *variant) {
    return scene.options.variant == NULL || strcmp(scene.options.variant, variant) == 0;
}

bench_times bench_measure(const bench_match *match) {
    const uint32_t count = match->turns * match->frames;
    double *ours = bench_allocate(count, sizeof *ours);
    double *theirs = bench_allocate(count, sizeof *theirs);
    time_frames(match->ours, 1, ours);
    time_frames(match->theirs, 1, theirs);
    for (uint32_t done = 0; done < count; done += match->frames) {
        time_frames(match->ours, match->frames, ours + done);
        time_frames(match->theirs, match->frames, theirs + done);
    }
    const double in_call = match->frames_in_call > 0 ? match->frames_in_call : 1;
    bench_times times;
    times.ours = quantile(ours, count, 0.5) / in_call;
    times.theirs = quantile(theirs, count, 0.5) / in_call;
    times.ours_in_100 = quantile(ours, count, 0.99) / in_call;
    free(ours);
    free(theirs);

    if (scene.options.json) {
        print_json(match, times);
    } else {
        print_text(match, times);
    }
    compare_sizes((result){times, scene.bytes});
    scene.bytes = 0;
    fflush(stdout);
    return times;
}

double bench_trial(bench_side side, uint32_t frames) {
    double *times = bench_allocate(frames, sizeof *times);
    time_frames(side, frames, times);
    const double median = quantile(times, frames, 0.5);
    free(times);
    return median;
}

void bench_same_work(const char *what, uint64_t ours, uint64_t theirs, double tolerance) {
    const uint64_t larger = ours > theirs ? ours : theirs;
    const uint64_t smaller = ours > theirs ? theirs : ours;
    const bool same = smaller > 0 && (double)(larger - smaller) <= ceil(tolerance * (double)larger);
    bench_note("%s: %" PRIu64 " and %" PRIu64 "%s", what, ours, theirs,
               same ? "" : ": NOT THE SAME WORK");
    scene.agrees = scene.agrees && same;
}

void bench_note(const char *format, ...) {
    FILE *stream = scene.options.json ? stderr : stdout;
    va_list arguments;
    va_start(arguments, format);
    fputs("    ", stream);
    vfprintf(stream, format, arguments);
    fputc('\n', stream);
    fflush(stream);
    va_end(arguments);
}

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "bench: %s: ", scene.name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void *bench_allocate(size_t count, size_t size) {
    const size_t bytes = (count * size / CACHE_LINE + 1) * CACHE_LINE;
    void *memory = aligned_alloc(CACHE_LINE, bytes);
    if (memory == NULL) {
        bench_fail("no memory for %zu bytes", bytes);
    }
    return memset(memory, 0, bytes);
}

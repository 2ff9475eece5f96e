// bw trace: plays a scene and prints CSV.
#define _POSIX_C_SOURCE 200809L

#include "commands.h"
#include "csv.h"
#include "path_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { DEFAULT_STEPS = 60 };

static uint64_t nanoseconds(void) {
    struct timespec now = {0};
#ifdef CLOCK_MONOTONIC
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
#else
    (void)timespec_get(&now, TIME_UTC);
#endif
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static const char *header_of(const options *chosen) {
    if (chosen->events) {
        return "step,time,event,bullet,target,x,y,z,nx,ny,nz,damage";
    }
    if (chosen->stats) {
        return "step,bullets,nodes,attacks,step_ns,instances_ns";
    }
    return chosen->hash ? "step,hash" : "step,id,type,x,y,z,radius";
}

/// Without --steps, the run is long enough to reach every step of --at, and the route's end.
static uint32_t last_step(const options *chosen, const route *way) {
    if (chosen->steps.is_given) {
        return (uint32_t)chosen->steps.value;
    }
    const uint32_t last = chosen->at_count ? chosen->at[chosen->at_count - 1] : 0;
    const uint32_t usual =
        way->count > 1 ? options_steps_in(chosen, route_end(way)) : DEFAULT_STEPS;
    return last > usual ? last : usual;
}

/// Whether `step` is to be printed. `next` is how much of --at has been passed.
static bool is_chosen(const options *chosen, uint32_t step, uint32_t last, size_t *next) {
    while (*next < chosen->at_count && chosen->at[*next] < step) {
        ++*next;
    }
    return chosen->at_count ? *next < chosen->at_count && chosen->at[*next] == step : step == last;
}

static bool print_stats(playback *playing, uint64_t step_ns) {
    const uint64_t start = nanoseconds();
    if (!playing->operations.write_instances(playing)) {
        return false;
    }
    const uint64_t instances_ns = nanoseconds() - start;
    const bw_stats stats = playing->operations.stats(playing);
    printf("%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",", playing->step, stats.bullets,
           stats.nodes, stats.attacks);
    if (playing->step > 0) {
        printf("%" PRIu64, step_ns);
    }
    printf(",%" PRIu64 "\n", instances_ns);
    return true;
}

/// Prints what the options ask of the step that began at `start` and took `step_ns`.
static bool print_step(playback *playing, bool is_wanted, double start, uint64_t step_ns) {
    const options *chosen = playing->chosen;
    if (chosen->events) {
        const bw_events events = playing->operations.events(playing);
        return print_events(playing, &events, start);
    }
    if (chosen->stats) {
        return (playing->step == 0 && !is_wanted) || print_stats(playing, step_ns);
    }
    if (is_wanted && chosen->hash) {
        printf("%" PRIu32 ",%016" PRIx64 "\n", playing->step, playing->operations.hash(playing));
        return true;
    }
    return !is_wanted || print_positions(playing);
}

static bool trace(playback *playing, uint32_t steps) {
    size_t next = 0;
    puts(header_of(playing->chosen));
    bool goes_on = print_step(playing, is_chosen(playing->chosen, 0, steps, &next), 0.0, 0);
    while (goes_on && playing->step < steps && !ferror(stdout)) {
        const double start = bw_world_time(playing->world);
        const uint64_t start_ns = nanoseconds();
        goes_on = playback_step(playing);
        const uint64_t step_ns = nanoseconds() - start_ns;
        const bool is_wanted = is_chosen(playing->chosen, playing->step, steps, &next);
        goes_on = goes_on && print_step(playing, is_wanted, start, step_ns);
    }
    return goes_on;
}

exit_status run_trace(const options *chosen) {
    route way = {0};
    bool is_traced = path_file_read(chosen->path, &way);
    if (is_traced) {
        const uint32_t steps = last_step(chosen, &way);
        playback playing;
        is_traced = playback_open(&playing, chosen, steps / options_hz(chosen), &way, false) &&
                    trace(&playing, steps);
        playback_close(&playing);
    }
    free(way.points);
    return is_traced ? STATUS_OK : STATUS_BAD_INPUT;
}

// bw dodge: searches for a way through a scene, and reports how much room it leaves.
#include "preview/dodge.h"
#include "commands.h"
#include "output.h"
#include "path_file.h"
#include "playback.h"
#include "preview/rehearsal.h"

/// The table of clearances has a row a second, or for a long scene this many rows.
enum { MAX_ROWS = 60 };

/// Plays the scene once, to find where the player starts and where it may go.
static bool find_playfield(const options *chosen, playfield *field, bw_vec3 *start) {
    playback playing;
    bool is_found = playback_open(&playing, chosen, chosen->time.value, NULL, true);
    if (is_found) {
        bw_target_state state = {0};
        const bw_target_id target = bw_scene_find_target(playing.scene, chosen->player);
        (void)bw_target_get(playing.world, target, &state);
        *start = state.transform.position;

        const bw_world_def def = bw_world_get_def(playing.world);
        rehearsal found;
        is_found = rehearse(playing.file, playing.world, playing.scene,
                            fmax(chosen->time.value, 1.0), &found) ||
                   complain("out of memory");
        *field = playfield_of(&def, &found.view);
    }
    playback_close(&playing);
    if (!is_found) {
        return false;
    }
    const bw_vec3 inside = playfield_clamp(field, *start);
    return glms_vec3_eqv(bw_to_cglm(inside), bw_to_cglm(*start)) ||
           complain("%s: the target '%s' starts outside the bounds", chosen->files[0],
                    chosen->player);
}

static void search_with_progress(dodge *search, double seconds) {
    const dodge_report *report = dodge_get_report(search);
    int shown = -1;
    while (dodge_try(search)) {
        const int tenths = (int)(10.0 * report->progress);
        if (tenths > shown && report->is_found) {
            (void)fprintf(stderr, "%3d%%: found a way; widening its clearance of %.3g\n",
                          10 * tenths, report->narrowest);
        } else if (tenths > shown) {
            (void)fprintf(stderr, "%3d%%: the best try lasts %.2f of %g s\n", 10 * tenths,
                          report->lasted, seconds);
        }
        shown = tenths;
    }
}

static void print_clearances(const dodge_report *report, double hz) {
    if (isinf(report->narrowest)) {
        return;
    }
    printf("narrowest clearance: %.3g at %.2f s\n", report->narrowest, report->narrowest_at);
    printf("%8s %8s %10s\n", "from", "to", "clearance");
    const double seconds = report->clearance_count / hz;
    const uint32_t steps_a_row = (uint32_t)ceil(hz * ceil(seconds / MAX_ROWS));
    for (uint32_t first = 0, end = 0; first < report->clearance_count; first = end) {
        float least = INFINITY;
        for (; end < report->clearance_count && end - first < steps_a_row; end++) {
            least = fminf(least, report->clearances[end]);
        }
        printf("%8.2f %8.2f ", first / hz, end / hz);
        if (isinf(least)) {
            printf("%10s\n", "-");
        } else {
            printf("%10.3g\n", (double)least);
        }
    }
}

static void print_report(const options *chosen, const dodge_report *report, bool has_bounds) {
    printf("dodgeable: %s\n", report->is_found ? "yes" : "no");
    if (!report->is_found) {
        printf("The best of %u tries lasted %.2f s of %g. This is a search and no proof: a way "
               "may exist, which a higher --effort may find.\n",
               (unsigned)report->tries, report->lasted, chosen->time.value);
    } else if (!has_bounds) {
        puts("The scene has no bounds, so the player is free to run away.");
    }
    print_clearances(report, options_hz(chosen));
}

/// Plays the answer as bw trace would, for its warnings: the search itself keeps quiet.
static bool warn_along(const options *chosen, const dodge_report *report) {
    playback playing;
    bool is_played = playback_open(&playing, chosen, chosen->time.value, &report->way, false);
    while (is_played && playing.step < report->clearance_count) {
        is_played = playback_step(&playing);
    }
    playback_close(&playing);
    return is_played;
}

static bool search_and_report(playback *playing, playfield field, FILE *path_stream) {
    const options *chosen = playing->chosen;
    const double hz = options_hz(chosen);
    const dodge_def def = {.steered = &playing->steered,
                           .field = field,
                           .speed = chosen->speed.value,
                           .hz = hz,
                           .steps = options_steps_in(chosen, chosen->time.value),
                           .effort = chosen->effort.is_given ? chosen->effort.value : 1.0};
    dodge *search = dodge_create(&def);
    if (!search) {
        return complain("out of memory");
    }
    search_with_progress(search, chosen->time.value);
    const dodge_report *report = dodge_get_report(search);
    const bool is_done =
        report->has_failed ? complain("out of memory") : warn_along(chosen, report);
    if (is_done) {
        print_report(chosen, report, bw_world_get_def(playing->world).has_bounds);
    }
    if (is_done && path_stream) {
        path_file_write(path_stream, &report->way);
    }
    dodge_destroy(search);
    return is_done;
}

exit_status run_dodge(const options *chosen) {
    playfield field;
    waypoint start = {0};
    output_file output = {0};
    if (!find_playfield(chosen, &field, &start.position) ||
        (chosen->output && !output_open(&output, chosen->output))) {
        return STATUS_BAD_INPUT;
    }
    const route at_rest = {&start, 1, 1};
    playback playing;
    bool is_done = playback_open(&playing, chosen, chosen->time.value, &at_rest, true) &&
                   search_and_report(&playing, field, output.stream);
    playback_close(&playing);
    if (chosen->output) {
        is_done = output_close(&output, is_done);
    }
    return is_done ? STATUS_OK : STATUS_BAD_INPUT;
}

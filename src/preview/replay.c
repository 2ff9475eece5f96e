// Plays a scene along one track of the player after another, from the last checkpoint they share.
#include "replay.h"

#include "base/maths.h"

#include <stdlib.h>

/// Beyond this, the earliest checkpoints but the first make way for new ones.
#define MAX_BYTES ((size_t)192 << 20)

/// The work of a step besides its bullets, and of each target, beam, emitter and contact in it.
#define WORK_OF_A_STEP 150.0
#define WORK_OF_AN_OBJECT 30.0
/// Of saving or restoring a byte.
#define WORK_OF_A_BYTE 0.25

enum { MIN_SPACING = 8 };

static size_t size_of(const checkpoint *saved) {
    return saved->world_size + saved->runner_size;
}

static void drop(replay *play, size_t number) {
    play->bytes -= size_of(&play->checkpoints[number]);
    free(play->checkpoints[number].bytes);
    play->checkpoints[number] = (checkpoint){0};
}

static void save(replay *play, size_t number) {
    for (size_t old = 1; old <= MAX_CHECKPOINTS && play->bytes > MAX_BYTES; old++) {
        drop(play, old);
    }
    checkpoint *saved = &play->checkpoints[number];
    play->has_failed |= !checkpoint_save(saved, play->steered->world, play->steered->scene);
    play->bytes += size_of(saved);
    play->work += WORK_OF_A_BYTE * (double)size_of(saved);
}

bool replay_open(replay *play, player *steered, uint32_t steps, double dt) {
    *play =
        (replay){.steered = steered, .dt = dt, .spacing = MIN_SPACING + steps / MAX_CHECKPOINTS};
    play->track = calloc((size_t)steps + 1, sizeof *play->track);
    for (size_t i = 0; play->track && i <= steps; i++) {
        play->track[i] = steered->position;
    }
    save(play, 0);
    return play->track && !play->has_failed;
}

void replay_close(replay *play) {
    for (size_t i = 0; i <= MAX_CHECKPOINTS; i++) {
        drop(play, i);
    }
    free(play->track);
}

void replay_step(replay *play, bw_vec3 position) {
    player_move(play->steered, position);
    (void)bw_scene_step(play->steered->scene, play->dt);
    const bw_stats stats = bw_world_stats(play->steered->world);
    const double objects =
        (double)stats.targets + stats.beams + stats.emitters + stats.contacts + stats.refused;
    play->work += WORK_OF_A_STEP + stats.bullets + WORK_OF_AN_OBJECT * objects;
    play->steps++;
}

/// Takes over the first `step` steps of `track`, and drops the checkpoints that it leads away from.
static void change_track(replay *play, const bw_vec3 *track, uint32_t step) {
    uint32_t same = 1;
    while (same <= step && bw_vec3_equal(track[same], play->track[same])) {
        same++;
    }
    for (size_t i = (same - 1) / play->spacing + 1; same <= step && i <= MAX_CHECKPOINTS; i++) {
        drop(play, i);
    }
    for (uint32_t i = same; i <= step; i++) {
        play->track[i] = track[i];
    }
}

void replay_seek(replay *play, const bw_vec3 *track, uint32_t step) {
    change_track(play, track, step);
    uint32_t number = step / play->spacing;
    while (number > 0 && !play->checkpoints[number].bytes) {
        number--;
    }
    const checkpoint *saved = &play->checkpoints[number];
    play->has_failed |= !checkpoint_restore(saved, play->steered->world, play->steered->scene);
    play->work += WORK_OF_A_BYTE * (double)size_of(saved) + 2.0 * step / MIN_SPACING;
    for (uint32_t done = number * play->spacing + 1; done <= step; done++) {
        replay_step(play, track[done]);
        if (done % play->spacing == 0) {
            save(play, done / play->spacing);
        }
    }
}

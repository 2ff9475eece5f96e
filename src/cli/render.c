// bw render: plays a scene once to choose a moment, once to frame it, and once to draw it.
#include "commands.h"
#include "path_file.h"
#include "picture/image.h"
#include "picture/painter.h"

#include <stdlib.h>

/// Without a time, a picture shows the fullest moment within this, and an animation lasts as long.
#define DEFAULT_SECONDS 4.0
#define DEFAULT_TRAIL 0.25
#define FRAMES_A_SECOND 30.0

typedef struct plan {
    const options *chosen;
    bool is_animation;
    uint32_t steps;
    double trail;
    bw_preview wish;
    spot size;
    camera eye;
    route way; ///< Of --path, or empty.
} plan;

static uint32_t steps_in(const plan *shot, double seconds) {
    return (uint32_t)fmin(round(seconds * options_hz(shot->chosen)), 4e9);
}

/// The first step that leaves a mark on the picture, `seconds` before its end.
static uint32_t first_step(const plan *shot, double seconds) {
    const uint32_t steps = steps_in(shot, seconds);
    return shot->is_animation || steps > shot->steps ? 0 : shot->steps - steps;
}

/// The options have the last word over the file's `preview`.
static void take_wishes(plan *shot, const bw_file *file) {
    const options *chosen = shot->chosen;
    shot->wish = bw_file_preview(file);
    if (chosen->view.is_given) {
        shot->wish.has_angles = true;
        shot->wish.yaw = glm_rad((float)chosen->view.value);
        shot->wish.pitch = glm_rad((float)chosen->view.second);
    }
    // The file's radius might cut off a path.
    shot->wish.radius = shot->way.count > 0 ? 0.0F : shot->wish.radius;
    shot->wish.radius = chosen->radius.is_given ? (float)chosen->radius.value : shot->wish.radius;
    shot->trail = shot->wish.trail > 0.0F ? shot->wish.trail : DEFAULT_TRAIL;
    shot->trail = chosen->trail.is_given ? chosen->trail.value : shot->trail;
}

static bool find_fullest_step(plan *shot, playback *playing) {
    const uint32_t last = shot->steps;
    uint32_t most = 0;
    while (playing->step < last) {
        if (!playback_step(playing)) {
            return false;
        }
        const bw_stats stats = playing->operations.stats(playing);
        if (stats.bullets + stats.beams >= most) {
            most = stats.bullets + stats.beams;
            shot->steps = playing->step;
        }
    }
    return true;
}

static bool choose_steps(plan *shot, playback *playing) {
    const options *chosen = shot->chosen;
    take_wishes(shot, playing->file);
    if (chosen->steps.is_given) {
        shot->steps = (uint32_t)chosen->steps.value;
    } else if (shot->is_animation && !chosen->time.is_given && shot->way.count > 1) {
        shot->steps = steps_in(shot, fmin(route_end(&shot->way), 3600.0));
    } else if (chosen->time.is_given || shot->wish.time > 0.0) {
        shot->steps = steps_in(shot, chosen->time.is_given ? chosen->time.value : shot->wish.time);
    } else if (!shot->is_animation) {
        return find_fullest_step(shot, playing);
    }
    return true;
}

/// Shows `seen` the steps that will leave a mark on the picture.
static bool watch_steps(const plan *shot, playback *playing, framer *seen) {
    const uint32_t first = first_step(shot, shot->trail);
    const uint32_t stride = (shot->steps - first) / (FRAMER_LOOKS / 2) + 1;
    for (;;) {
        const uint32_t left = shot->steps - playing->step;
        if (playing->step >= first) {
            const bw_events events = playing->operations.events(playing);
            framer_add_explosions(seen, &events);
            if (left % stride == 0 && !framer_look(seen, playing->world)) {
                return complain("out of memory");
            }
        }
        if (left == 0 || !playback_step(playing)) {
            return left == 0;
        }
    }
}

static bool choose_camera(plan *shot, playback *playing) {
    framer *seen = framer_create();
    const bool is_seen = seen ? watch_steps(shot, playing, seen) : complain("out of memory");
    if (seen && is_seen) {
        for (size_t i = 0; i < shot->way.count; i += 1 + shot->way.count / 1024) {
            framer_add_point(seen, shot->way.points[i].position);
        }
        const bw_world_def def = bw_world_get_def(playing->world);
        const framing view = framer_fit(seen, &shot->wish, &def, shot->size.x / shot->size.y);
        shot->eye = camera_make(&view, shot->size);
    }
    free(seen);
    return is_seen;
}

static bool draw_frames(const plan *shot, painter *artist, image_file *image, uint8_t *rgb) {
    playback *playing = artist->playing;
    const double hz = options_hz(shot->chosen);
    const uint32_t stride = (uint32_t)ceil(hz / FRAMES_A_SECOND);
    const uint32_t first = first_step(shot, fmax(1.5 * shot->trail, FLASH_TIME));
    for (;;) {
        const uint32_t left = shot->steps - playing->step;
        if (left == 0 || (shot->is_animation && left % stride == 0)) {
            if (!painter_draw(artist, rgb)) {
                return complain("out of memory");
            }
            image_add(image, rgb, stride / hz);
        }
        const double start = bw_world_time(playing->world);
        if (left == 0 || !playback_step(playing)) {
            return left == 0;
        }
        if (playing->step >= first && !painter_watch(artist, start)) {
            return complain("out of memory");
        }
    }
}

static bool draw(plan *shot, playback *playing) {
    const int width = (int)shot->size.x;
    const int height = (int)shot->size.y;
    image_file *image = image_open(shot->chosen->output, width, height);
    if (!image) {
        return false;
    }
    painter *artist = painter_create(playing, shot->eye, shot->trail);
    uint8_t *rgb = malloc((size_t)width * (size_t)height * 3);
    const bool is_drawn =
        artist && rgb ? draw_frames(shot, artist, image, rgb) : complain("out of memory");
    free(rgb);
    painter_destroy(artist);
    return image_close(image, is_drawn);
}

/// Runs `pass` on the scene from its start. Only the last pass warns.
static bool play(plan *shot, bool (*pass)(plan *shot, playback *playing)) {
    playback playing;
    const double seconds = shot->steps / options_hz(shot->chosen);
    const bool is_done = playback_open(&playing, shot->chosen, seconds, &shot->way, pass != draw) &&
                         pass(shot, &playing);
    playback_close(&playing);
    return is_done;
}

exit_status run_render(const options *chosen) {
    plan shot = {.chosen = chosen, .is_animation = has_extension(chosen->output, ".gif")};
    const float side = shot.is_animation ? 480.0F : 800.0F;
    shot.size = chosen->size.is_given
                    ? (spot){floorf((float)chosen->size.value), floorf((float)chosen->size.second)}
                    : (spot){side, side};
    shot.steps = steps_in(&shot, DEFAULT_SECONDS);
    const bool is_drawn = path_file_read(chosen->path, &shot.way) && play(&shot, choose_steps) &&
                          play(&shot, choose_camera) && play(&shot, draw);
    free(shot.way.points);
    return is_drawn ? STATUS_OK : STATUS_BAD_INPUT;
}

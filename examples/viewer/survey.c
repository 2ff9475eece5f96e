// Learns how long a scene is and how to frame it.
#include "survey.h"

#include <SDL.h>
#include <stdlib.h>

#define LONGEST 60.0
#define SAMPLE_STEP 0.25
/// The moment that is framed, unless the scene is short or names its own.
#define USUAL_MOMENT 3.0
/// The survey stops after moving this many bullets, so that a reload stays quick.
#define MOST_WORK 10000000u

static double measure_length(show *sh) {
    double length = 0;
    uint64_t work = 0;
    for (int sample = 1; sample * SAMPLE_STEP <= LONGEST; sample++) {
        bw_scene_step(sh->scene, SAMPLE_STEP);
        const bw_stats stats = bw_world_stats(sh->stage->world);
        work += stats.bullets;
        if (work > MOST_WORK) {
            return LONGEST;
        }
        if (stats.bullets + stats.beams + stats.emitters > 0) {
            length = sample * SAMPLE_STEP;
        }
    }
    return fmin(length + 1, LONGEST);
}

/// The positions of the bullets and targets, and the origin.
static list find_points(bw_world *world) {
    list points = {0};
    const bw_filter all = bw_filter_default();
    const size_t bullets = bw_bullets_find(world, &all, NULL, NULL, 0);
    bw_bullets_find(world, &all, NULL, list_add(&points, bullets, sizeof(bw_vec3)), bullets);
    *(bw_vec3 *)list_add(&points, 1, sizeof(bw_vec3)) = v3(0, 0, 0);

    bw_target_id targets[256];
    const size_t count = bw_targets_list(world, targets, SDL_arraysize(targets));
    for (size_t i = 0; i < SDL_min(count, SDL_arraysize(targets)); i++) {
        bw_target_state target;
        bw_target_get(world, targets[i], &target);
        *(bw_vec3 *)list_add(&points, 1, sizeof(bw_vec3)) = target.transform.position;
    }
    return points;
}

/// Frames what is there now, from above if it is flat.
static void frame(survey *result, const show *sh) {
    const list points = find_points(sh->stage->world);
    const bw_vec3 *items = points.items;
    vec3s box[2] = {GLMS_VEC3_ZERO_INIT, GLMS_VEC3_ZERO_INIT};
    for (size_t i = 0; i < points.count; i++) {
        box[0] = glms_vec3_minv(box[0], to_glm(items[i]));
        box[1] = glms_vec3_maxv(box[1], to_glm(items[i]));
    }
    free(points.items);

    const vec3s size = glms_vec3_sub(box[1], box[0]);
    result->center = from_glm(glms_vec3_center(box[0], box[1]));
    result->radius = fmaxf(0.55f * glms_vec3_max(size), 2);
    const bool is_flat = fabsf(glms_vec3_dot(size, to_glm(sh->def.up))) < 0.02f * result->radius;
    result->view.yaw = is_flat ? 0 : 0.5f;
    result->view.pitch = is_flat ? GLM_PI_2f : 0.5f;
}

survey survey_take(show *sh) {
    const bw_preview preview = bw_file_preview(sh->file);
    survey result = {.length = fmax(measure_length(sh), preview.time)};
    result.moment = preview.time > 0 ? preview.time : fmin(USUAL_MOMENT, (result.length - 0.9) / 2);
    show_seek(sh, result.moment);
    frame(&result, sh);
    show_seek(sh, 0);

    if (preview.radius > 0) {
        result.center = preview.center;
        result.radius = preview.radius;
    }
    if (preview.has_angles) {
        result.view = (orbit){preview.yaw, preview.pitch, 0};
    }
    // At a yaw of 0 the camera has forward to its right.
    result.view.yaw -= GLM_PI_2f;
    result.view.distance = 2.3f * result.radius;
    orbit_move(&result.view, 0, 0, 0);
    return result;
}

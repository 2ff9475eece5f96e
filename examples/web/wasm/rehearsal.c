// Plays a scene through in long steps, to learn how long it is and where to look.
#include "rehearsal.h"

#include <bulletweave/bulletweave.h>
#include <cglm/cglm.h>
#include <stdbool.h>

#define STEP 0.25
#define USUAL_MOMENT 3.0

/// It stops after moving this many bullets, so that typing stays quick.
enum { MOST_WORK = 3000000, MOST_SEEN = 8192 };

static void see(vec3 box[2], bw_vec3 center, float radius) {
    const vec3 point = {center.x, center.y, center.z};
    for (size_t axis = 0; axis < 3; axis++) {
        box[0][axis] = fminf(box[0][axis], point[axis] - radius);
        box[1][axis] = fmaxf(box[1][axis], point[axis] + radius);
    }
}

static void see_bullets(vec3 box[2], bw_world *world) {
    static bw_vec3 positions[MOST_SEEN];
    const bw_filter all = bw_filter_default();
    const size_t count = bw_bullets_find(world, &all, NULL, positions, MOST_SEEN);
    for (size_t i = 0; i < count && i < MOST_SEEN; i++) {
        see(box, positions[i], 0.0F);
    }
}

static void see_targets(vec3 box[2], bw_world *world) {
    static bw_target_id targets[MOST_SEEN];
    const size_t count = bw_targets_list(world, targets, MOST_SEEN);
    for (size_t i = 0; i < count && i < MOST_SEEN; i++) {
        bw_target_state target;
        bw_target_get(world, targets[i], &target);
        see(box, target.transform.position, 0.0F);
    }
}

/// Looks straight down on what lies level, and at anything else from an angle.
static void frame(survey *found, vec3 box[2]) {
    vec3 size;
    vec3 center;
    glm_vec3_sub(box[1], box[0], size);
    glm_aabb_center(box, center);
    found->center = (bw_vec3){center[0], center[1], center[2]};
    found->radius = fmaxf(0.58F * glm_vec3_max(size), 2.0F);
    const float height = glm_vec3_dot(size, (vec3){found->up.x, found->up.y, found->up.z});
    const bool is_level = fabsf(height) < 0.01F * found->radius;
    found->yaw = is_level ? 0.0F : glm_rad(25.0F);
    found->pitch = glm_rad(is_level ? 90.0F : 25.0F);
}

survey rehearse(const bw_file *file, bw_world *world, bw_scene *scene) {
    const bw_preview wish = bw_file_preview(file);
    const bw_world_def def = bw_world_get_def(world);
    const double moment = fmin(wish.time, LONGEST_SCENE - 1.0);
    const double framed_until = (moment > 0.0 ? moment : USUAL_MOMENT) + STEP;
    survey found = {.moment = (float)moment, .forward = def.forward, .up = def.up};

    vec3 box[2] = {{0.0F}, {0.0F}};
    double end = 0.0;
    uint32_t work = 0;
    while (bw_scene_time(scene) < LONGEST_SCENE && work < MOST_WORK) {
        bw_scene_step(scene, STEP);
        const bw_stats stats = bw_world_stats(world);
        work += stats.bullets;
        if (stats.bullets + stats.beams + stats.emitters > 0) {
            end = bw_scene_time(scene);
        }
        if (bw_scene_time(scene) < framed_until) {
            see_bullets(box, world);
            see_targets(box, world);
        }
    }
    end = work < MOST_WORK ? fmax(end, moment) + 1.0 : LONGEST_SCENE;
    found.length = (float)fmin(end, LONGEST_SCENE);

    frame(&found, box);
    if (wish.radius > 0.0F) {
        found.center = wish.center;
        found.radius = wish.radius;
    }
    if (wish.has_angles) {
        found.yaw = wish.yaw;
        found.pitch = wish.pitch;
    }
    return found;
}

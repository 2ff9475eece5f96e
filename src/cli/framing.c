// Rehearses a scene to find what its picture should show.
#include "framing.h"

#include <stdlib.h>

/// A scene is looked at this many times, and each look takes in this much of each kind.
enum { LOOKS = 16, SIGHTS_OF_A_KIND = 2048, MAX_SIGHTS = (LOOKS + 2) * SIGHTS_OF_A_KIND * 4 };

typedef struct sights {
    sight items[MAX_SIGHTS];
    double scratch[MAX_SIGHTS];
    size_t count;
} sights;

static void see(sights *seen, bw_vec center, double radius, bool is_bullet) {
    if (seen->count < MAX_SIGHTS && isfinite(bw_length(center) + radius)) {
        seen->items[seen->count++] = (sight){center, radius, is_bullet};
    }
}

static bool see_bullets(sights *seen, player *playing) {
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    size_t count = 0;
    if (!player_instances(playing, &view, 4, &count)) {
        return false;
    }
    for (size_t i = 0; i < count && i < SIGHTS_OF_A_KIND; i++) {
        // A prime stride keeps the sample out of step with any pattern's symmetry.
        const size_t picked = count > SIGHTS_OF_A_KIND ? (size_t)(i * 2654435761ULL % count) : i;
        const float *ball = playing->instances + 4 * picked;
        see(seen, bw_vec_of(ball[0], ball[1], ball[2]), ball[3], true);
    }
    return true;
}

/// A box is seen by the ends of its edges in XY, so that a wall's height does not make a scene 3D.
static void see_target(sights *seen, const bw_target_state *target) {
    const bw_pose pose = bw_pose_from(&target->transform);
    const bw_vec half = bw_scale(bw_vec_from(target->shape.size), 0.5);
    if (target->shape.kind == BW_SHAPE_BOX && target->part_count == 0) {
        for (int corner = 0; corner < 4; corner++) {
            const bw_vec local = {corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y, 0};
            see(seen, bw_to_world(&pose, local), 0.0, false);
        }
    } else if (target->shape.kind != BW_SHAPE_PLANE) {
        see(seen, bw_vec_from(target->bounds_center),
            fmaxf(target->bounds_radius, target->graze_radius), false);
    }
}

static void see_targets(sights *seen, bw_world *world) {
    bw_target_id targets[SIGHTS_OF_A_KIND / 4];
    const size_t capacity = sizeof targets / sizeof *targets;
    const size_t count = bw_targets_list(world, targets, capacity);
    for (size_t i = 0; i < count && i < capacity; i++) {
        bw_target_state state;
        if (bw_target_get(world, targets[i], &state) == BW_OK) {
            see_target(seen, &state);
        }
    }
}

/// A beam that meets nothing may be very long, so then only its start is kept in view.
static void see_beams(sights *seen, bw_world *world) {
    bw_beam_id beams[SIGHTS_OF_A_KIND / 2];
    const size_t capacity = sizeof beams / sizeof *beams;
    const size_t count = bw_beams_list(world, beams, capacity);
    for (size_t i = 0; i < count && i < capacity; i++) {
        bw_beam_state beam;
        if (bw_beam_get(world, beams[i], &beam) == BW_OK) {
            const bool has_end = beam.head.generation != 0 || beam.stopped_on.generation != 0;
            const double shown = has_end ? 1.0 : 0.1;
            see(seen, bw_vec_from(beam.from), beam.def.radius, false);
            see(seen, bw_lerp(bw_vec_from(beam.from), bw_vec_from(beam.to), shown), 0.0, false);
        }
    }
}

static void see_explosions(sights *seen, player *playing) {
    const bw_events events = playing->operations.events(playing);
    for (uint32_t i = 0; i < events.explosion_count && i < 8; i++) {
        see(seen, bw_vec_from(events.explosions[i].position), events.explosions[i].radius, false);
    }
}

static bool rehearse(sights *seen, player *playing, uint32_t first, uint32_t steps) {
    const uint32_t stride = (steps - first) / LOOKS + 1;
    for (;;) {
        if (playing->step >= first) {
            see_explosions(seen, playing);
        }
        if (playing->step >= first && (steps - playing->step) % stride == 0) {
            see_targets(seen, playing->world);
            see_beams(seen, playing->world);
            if (!see_bullets(seen, playing)) {
                return false;
            }
        }
        if (playing->step == steps || !player_step(playing)) {
            return playing->step == steps;
        }
    }
}

bool frame_scene(player *playing, uint32_t first, uint32_t steps, const bw_preview *wish, spot size,
                 camera *eye) {
    sights *seen = calloc(1, sizeof *seen);
    if (!seen) {
        return complain("out of memory");
    }
    const bool is_rehearsed = rehearse(seen, playing, first, steps);
    if (is_rehearsed) {
        const bw_world_def def = bw_world_get_def(playing->world);
        *eye = camera_frame(seen->items, seen->count, seen->scratch, wish, &def, size);
    }
    free(seen);
    return is_rehearsed;
}

// Chooses where a camera should stand to show a scene.
#include "framing.h"

#include "bounds.h"

#include <bulletweave/bulletweave.h>
#include <stdlib.h>

#define DEFAULT_YAW (GLM_PIf * 25.0F / 180.0F)
#define DEFAULT_PITCH (GLM_PIf * 25.0F / 180.0F)
/// In radii of the scene.
#define EYE_DISTANCE 3.5F
#define MARGIN 1.08F
#define MOST_WIDENING 5.0F
/// Bounds or a field more than this many times as large as the scene are left out of the picture.
#define LARGEST_BOUNDS 8.0F
/// A picture is at least this many times as large as any bullet in it.
#define ROOM_FOR_A_BULLET 8.0F

/// One look samples at most this many bullets, and fewer targets and beams.
enum { BULLETS_A_LOOK = 2048, MAX_BALLS = (FRAMER_LOOKS + 1) * BULLETS_A_LOOK * 3 };
enum { FIELDS_A_LOOK = 64, MAX_REGIONS = (FRAMER_LOOKS + 1) * FIELDS_A_LOOK };

/// Something that the picture should show.
typedef struct ball {
    vec3s center;
    float radius;
    bool is_bullet; ///< A few bullets that stray far may be left out.
} ball;

/// A field at one moment: the corners of a box, or four times the centre of a sphere.
typedef struct region {
    vec3s points[4];
    float radius;
} region;

struct framer {
    ball balls[MAX_BALLS];
    float scratch[MAX_BALLS];
    size_t count;
    region regions[MAX_REGIONS];
    size_t region_count;
};

typedef struct interval {
    float low, high;
} interval;

framer *framer_create(void) {
    return calloc(1, sizeof(framer));
}

static void add_ball(framer *seen, vec3s center, float radius, bool is_bullet) {
    if (seen->count < MAX_BALLS && isfinite(glms_vec3_norm(center) + radius)) {
        seen->balls[seen->count++] = (ball){center, radius, is_bullet};
    }
}

static bool add_bullets(framer *seen, bw_world *world) {
    const size_t capacity = (size_t)bw_world_stats(world).bullets + bw_world_stats(world).fading;
    float(*spheres)[4] = calloc(capacity + 1, sizeof *spheres);
    if (!spheres) {
        return false;
    }
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    const size_t count = bw_world_write_instances(world, &view, spheres, capacity);
    for (size_t i = 0; i < count && i < BULLETS_A_LOOK; i++) {
        // A prime stride keeps the sample out of step with any pattern's symmetry.
        const float *sphere = spheres[count > BULLETS_A_LOOK ? i * 2654435761ULL % count : i];
        add_ball(seen, (vec3s){{sphere[0], sphere[1], sphere[2]}}, sphere[3], true);
    }
    free(spheres);
    return true;
}

/// A box counts as its outline in XY, so that the height of a wall does not make a scene 3D.
static vec3s box_corner(bw_transform pose, bw_vec3 size, float scale, int corner) {
    const bw_quat q = pose.rotation;
    const vec3s local = {
        {(corner & 1 ? 0.5F : -0.5F) * size.x, (corner & 2 ? 0.5F : -0.5F) * size.y, 0.0F}};
    const vec3s turned = glms_quat_rotatev((versors){{q.x, q.y, q.z, q.w}}, local);
    return glms_vec3_muladds(turned, scale, bw_to_cglm(pose.position));
}

static void add_target(framer *seen, const bw_target_state *target) {
    if (target->shape.kind == BW_SHAPE_BOX && target->part_count == 0) {
        for (int corner = 0; corner < 4; corner++) {
            add_ball(seen, box_corner(target->transform, target->shape.size, target->scale, corner),
                     0, false);
        }
    } else if (target->shape.kind != BW_SHAPE_PLANE) {
        add_ball(seen, bw_to_cglm(target->bounds_center),
                 fmaxf(target->bounds_radius, target->graze_radius), false);
    }
}

static void add_targets(framer *seen, bw_world *world) {
    bw_target_id targets[BULLETS_A_LOOK / 4];
    const size_t capacity = sizeof targets / sizeof *targets;
    const size_t count = bw_targets_list(world, targets, capacity);
    for (size_t i = 0; i < count && i < capacity; i++) {
        bw_target_state state;
        if (bw_target_get(world, targets[i], &state) == BW_OK) {
            add_target(seen, &state);
        }
    }
}

/// A beam that meets nothing may be very long, so then only its first tenth is kept in view.
static void add_beams(framer *seen, bw_world *world) {
    bw_beam_id beams[BULLETS_A_LOOK / 2];
    const size_t capacity = sizeof beams / sizeof *beams;
    const size_t count = bw_beams_list(world, beams, capacity);
    for (size_t i = 0; i < count && i < capacity; i++) {
        bw_beam_state beam;
        if (bw_beam_get(world, beams[i], &beam) == BW_OK) {
            const bool has_end = beam.head.generation != 0 || beam.stopped_on.generation != 0;
            const vec3s from = bw_to_cglm(beam.from);
            add_ball(seen, from, beam.def.radius, false);
            add_ball(seen, glms_vec3_lerp(from, bw_to_cglm(beam.to), has_end ? 1 : 0.1F), 0, false);
        }
    }
}

static void note_fields(framer *seen, bw_world *world) {
    bw_field_id fields[FIELDS_A_LOOK];
    const size_t count = bw_fields_list(world, fields, FIELDS_A_LOOK);
    for (size_t i = 0; i < count && i < FIELDS_A_LOOK && seen->region_count < MAX_REGIONS; i++) {
        bw_field_def field;
        if (bw_field_get(world, fields[i], &field) == BW_OK && field.shape.kind != BW_SHAPE_NONE) {
            const bool is_box = field.shape.kind == BW_SHAPE_BOX;
            region *added = &seen->regions[seen->region_count++];
            added->radius = is_box ? 0.0F : field.shape.radius;
            for (int k = 0; k < 4; k++) {
                added->points[k] = box_corner(field.transform, field.shape.size, is_box ? 1 : 0, k);
            }
        }
    }
}

bool framer_look(framer *seen, bw_world *world) {
    add_targets(seen, world);
    add_beams(seen, world);
    note_fields(seen, world);
    return add_bullets(seen, world);
}

void framer_add_point(framer *seen, bw_vec3 point) {
    add_ball(seen, bw_to_cglm(point), 0.0F, false);
}

void framer_add_explosions(framer *seen, const bw_events *events) {
    for (uint32_t i = 0; i < events->explosion_count && i < 8; i++) {
        const bw_explosion_event *blast = &events->explosions[i];
        add_ball(seen, bw_to_cglm(blast->position), blast->radius, false);
    }
}

static int compare_floats(const void *left, const void *right) {
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

/// The stretch of an axis beyond which a bullet is a stray: twice that of the middle 98%.
static interval without_strays(framer *seen, vec3s axis) {
    size_t count = 0;
    for (size_t i = 0; i < seen->count; i++) {
        if (seen->balls[i].is_bullet) {
            seen->scratch[count++] = glms_vec3_dot(seen->balls[i].center, axis);
        }
    }
    if (count < 100) {
        return (interval){-INFINITY, INFINITY};
    }
    qsort(seen->scratch, count, sizeof *seen->scratch, compare_floats);
    const interval most = {seen->scratch[count / 100], seen->scratch[count - 1 - count / 100]};
    const float spare = 0.5F * (most.high - most.low);
    return (interval){most.low - spare, most.high + spare};
}

/// The stretch of an axis that the balls cover, or their centres alone.
static interval extent_along(framer *seen, vec3s axis, bool with_radii) {
    const interval kept = without_strays(seen, axis);
    interval all = {INFINITY, -INFINITY};
    for (const ball *one = seen->balls; one < seen->balls + seen->count; one++) {
        const float at = glms_vec3_dot(one->center, axis);
        const float radius = with_radii ? one->radius : 0.0F;
        if (!one->is_bullet || (at >= kept.low && at <= kept.high)) {
            all = (interval){fminf(all.low, at - radius), fmaxf(all.high, at + radius)};
        }
    }
    return all.low <= all.high ? all : (interval){0.0F, 0.0F};
}

static float length_along(framer *seen, vec3s axis) {
    const interval extent = extent_along(seen, axis, false);
    return extent.high - extent.low;
}

picture_axes framing_axes(const framing *view) {
    const vec3s right = glms_vec3_rotate(view->forward, view->yaw, view->pole);
    const vec3s back = glms_vec3_rotate(glms_vec3_cross(right, view->pole), -view->pitch, right);
    return (picture_axes){right, glms_vec3_cross(back, right), back};
}

/// Sets the view's axes and angles, and returns whether the scene is flat as it is then seen.
static bool choose_angles(framing *view, framer *seen, const bw_preview *wish,
                          const bw_world_def *world) {
    const vec3s x = {{1.0F, 0.0F, 0.0F}};
    const vec3s z = {{0.0F, 0.0F, 1.0F}};
    const vec3s forward = glms_vec3_normalize(bw_to_cglm(world->forward));
    const vec3s left = glms_vec3_normalize(glms_vec3_cross(bw_to_cglm(world->up), forward));
    const vec3s up = glms_vec3_cross(forward, left);
    const float height = length_along(seen, up);
    const float thin = 1e-3F * (length_along(seen, forward) + length_along(seen, left) + height);
    *view = (framing){.forward = forward, .pole = up, .pitch = GLM_PI_2f};
    if (wish->has_angles) {
        view->yaw = wish->yaw;
        view->pitch = wish->pitch;
    } else if (length_along(seen, z) <= thin) {
        view->forward = x;
        view->pole = z;
    } else if (height > thin) {
        view->yaw = DEFAULT_YAW;
        view->pitch = DEFAULT_PITCH;
    }
    if (wish->y_down && framing_axes(view).up.raw[1] > 0.0F) {
        // Half a turn about the picture's own x axis.
        view->pole = glms_vec3_negate(view->pole);
        view->yaw = -view->yaw;
    }
    return length_along(seen, framing_axes(view).back) <= thin;
}

/// Centres the view on the balls, and returns half of their size along the picture's axes.
static vec3s choose_center(framing *view, framer *seen) {
    const picture_axes picture = framing_axes(view);
    const vec3s axes[3] = {picture.right, picture.up, picture.back};
    vec3s half;
    view->center = glms_vec3_zero();
    for (size_t i = 0; i < 3; i++) {
        const interval extent = extent_along(seen, axes[i], true);
        view->center = glms_vec3_muladds(axes[i], (extent.low + extent.high) / 2, view->center);
        half.raw[i] = (extent.high - extent.low) / 2;
    }
    return half;
}

/// Adds each field that lies within `limit` of the view's centre.
static void add_fields(framer *seen, const framing *view, float limit) {
    for (const region *one = seen->regions; one < seen->regions + seen->region_count; one++) {
        float reach = 0.0F;
        for (int k = 0; k < 4; k++) {
            reach = fmaxf(reach, glms_vec3_distance(one->points[k], view->center) + one->radius);
        }
        for (int k = 0; k < 4 && reach <= limit; k++) {
            add_ball(seen, one->points[k], one->radius, false);
        }
    }
}

/// Adds the corners of the bounds, unless half of a side is longer than `limit`.
static void add_bounds(framer *seen, const bw_world_def *world, const framing *view, float limit) {
    bw_debug_line edges[BOUNDS_EDGES];
    const size_t count = bounds_edges(world, view->center.raw[2], edges);
    for (size_t i = 0; i < count; i++) {
        if (glms_vec3_distance(bw_to_cglm(edges[i].to), bw_to_cglm(edges[i].from)) > 2.0F * limit) {
            return;
        }
    }
    for (size_t i = 0; i < count; i++) {
        add_ball(seen, bw_to_cglm(edges[i].from), 0.0F, false);
        add_ball(seen, bw_to_cglm(edges[i].to), 0.0F, false);
    }
}

/// The radius at which the balls within `half` of the centre just fit the picture.
static float fitting_radius(const framing *view, const framer *seen, vec3s half, float aspect) {
    const picture_axes picture = framing_axes(view);
    const float width = fmaxf(aspect, 1.0F); // As `height`, in units of the shorter side.
    const float height = width / aspect;
    const float slack = 1e-3F * glms_vec3_max(half);
    float radius = 0.0F;
    for (const ball *one = seen->balls; one < seen->balls + seen->count; one++) {
        const vec3s offset = glms_vec3_sub(one->center, view->center);
        const float x = fabsf(glms_vec3_dot(offset, picture.right));
        const float y = fabsf(glms_vec3_dot(offset, picture.up));
        const float z = glms_vec3_dot(offset, picture.back);
        if (glms_vec3_max(glms_vec3_sub((vec3s){{x, y, fabsf(z)}}, half)) <= slack) {
            const float perspective = view->distance > 0.0F ? 1.0F - z / view->distance : 1.0F;
            const float needed = fmaxf((x + one->radius) / width, (y + one->radius) / height);
            radius = fmaxf(radius, needed / perspective);
            radius = fmaxf(radius, one->is_bullet ? ROOM_FOR_A_BULLET * one->radius / height : 0);
        }
    }
    return radius > 0.0F ? MARGIN * radius : 1.0F;
}

framing framer_fit(framer *seen, const bw_preview *wish, const bw_world_def *world, float aspect) {
    framing view;
    const bool is_flat = choose_angles(&view, seen, wish, world);
    const float size = glms_vec3_max(choose_center(&view, seen));
    const float limit = seen->count > 0 ? LARGEST_BOUNDS * size : INFINITY;
    add_bounds(seen, world, &view, limit);
    add_fields(seen, &view, limit);
    const vec3s half = choose_center(&view, seen);
    const bool is_given = wish->radius > 0.0F;
    view.center = is_given ? bw_to_cglm(wish->center) : view.center;
    view.depth = is_given ? wish->radius : fmaxf(glms_vec3_max(half), 1e-6F);
    view.distance = is_flat ? 0.0F : EYE_DISTANCE * view.depth;
    view.radius = is_given ? wish->radius : fitting_radius(&view, seen, half, aspect);
    return view;
}

float framing_widening_for(const framing *view, bw_vec3 point, float radius) {
    const picture_axes axes = framing_axes(view);
    const vec3s offset = glms_vec3_sub(bw_to_cglm(point), view->center);
    const float far =
        fmaxf(fabsf(glms_vec3_dot(offset, axes.right)), fabsf(glms_vec3_dot(offset, axes.up)));
    return glm_clamp(MARGIN * (far + radius) / view->radius, 1.0F, MOST_WIDENING);
}

float framing_widening(const framing *view, bw_world *world, double seconds) {
    bw_target_id targets[BULLETS_A_LOOK / 4];
    const size_t capacity = sizeof targets / sizeof *targets;
    const size_t count = bw_targets_list(world, targets, capacity);
    float widening = 1.0F;
    for (size_t i = 0; i < count && i < capacity; i++) {
        bw_target_state target;
        if (bw_target_get(world, targets[i], &target) == BW_OK && isfinite(target.bounds_radius)) {
            const bw_vec3 now = target.transform.position;
            const vec3s start =
                glms_vec3_muladds(bw_to_cglm(target.velocity), -(float)seconds, bw_to_cglm(now));
            // The size of a wall that stands still, or a target that began far away, changes
            // nothing.
            const float at_first =
                framing_widening_for(view, bw_from_cglm(start), target.bounds_radius);
            if (at_first < 1.25F) {
                widening = fmaxf(widening,
                                 framing_widening_for(view, now, target.bounds_radius) / at_first);
            }
        }
    }
    return widening;
}

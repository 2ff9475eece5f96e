// Choosing where to look from, and projecting the world onto a picture.
#include "camera.h"

#include <stdlib.h>

#define DEFAULT_YAW (25.0 * BW_PI / 180.0)
#define DEFAULT_PITCH (25.0 * BW_PI / 180.0)
/// In radii of the scene.
#define EYE_DISTANCE 3.5
/// Nothing nearer to the eye than this share of its distance is drawn.
#define NEAREST 0.05
#define MARGIN 1.08

typedef struct survey {
    const sight *sights;
    size_t count;
    double *scratch;
} survey;

typedef struct interval {
    double low, high;
} interval;

static int compare_numbers(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/// Where the bullets lie along an axis, with room to spare but without their farthest 2%.
static interval crowd_along(const survey *seen, bw_vec axis) {
    size_t count = 0;
    for (size_t i = 0; i < seen->count; i++) {
        if (seen->sights[i].is_bullet) {
            seen->scratch[count++] = bw_dot(seen->sights[i].center, axis);
        }
    }
    if (count < 100) {
        return (interval){-INFINITY, INFINITY};
    }
    qsort(seen->scratch, count, sizeof *seen->scratch, compare_numbers);
    const interval most = {seen->scratch[count / 100], seen->scratch[count - 1 - count / 100]};
    const double spare = 0.5 * (most.high - most.low);
    return (interval){most.low - spare, most.high + spare};
}

/// Where the sights lie along an axis, with `fatness` times their radii.
static interval extent_along(const survey *seen, bw_vec axis, double fatness) {
    const interval crowd = crowd_along(seen, axis);
    interval all = {INFINITY, -INFINITY};
    for (size_t i = 0; i < seen->count; i++) {
        const sight *one = &seen->sights[i];
        const double at = bw_dot(one->center, axis);
        if (!one->is_bullet || (at >= crowd.low && at <= crowd.high)) {
            all.low = fmin(all.low, at - fatness * one->radius);
            all.high = fmax(all.high, at + fatness * one->radius);
        }
    }
    return all.low <= all.high ? all : (interval){0.0, 0.0};
}

static double length_along(const survey *seen, bw_vec axis) {
    const interval extent = extent_along(seen, axis, 0.0);
    return extent.high - extent.low;
}

static void aim(camera *eye, bw_vec forward, bw_vec up, double yaw, double pitch) {
    const bw_vec left = bw_cross(up, forward);
    eye->right = bw_add_scaled(bw_scale(forward, cos(yaw)), left, sin(yaw));
    eye->back = bw_add_scaled(bw_scale(up, sin(pitch)), bw_cross(eye->right, up), cos(pitch));
    eye->up = bw_cross(eye->back, eye->right);
}

/// Turns the camera, and returns whether its view is flat.
static bool choose_angles(camera *eye, const survey *seen, const bw_preview *wish,
                          const bw_world_def *world) {
    const bw_vec x = {1.0, 0.0, 0.0};
    const bw_vec z = {0.0, 0.0, 1.0};
    const bw_vec forward = bw_unit_or(bw_vec_from(world->forward), x);
    const bw_vec up = bw_unit_or(bw_reject(bw_vec_from(world->up), forward), z);
    const double thin = 1e-3 * (length_along(seen, forward) + length_along(seen, up) +
                                length_along(seen, bw_cross(up, forward)));
    if (wish->has_angles) {
        aim(eye, forward, up, wish->yaw, wish->pitch);
    } else if (length_along(seen, z) <= thin) {
        aim(eye, x, z, 0.0, BW_PI / 2.0);
    } else if (length_along(seen, up) <= thin) {
        aim(eye, forward, up, 0.0, BW_PI / 2.0);
    } else {
        aim(eye, forward, up, DEFAULT_YAW, DEFAULT_PITCH);
    }
    return length_along(seen, eye->back) <= thin;
}

/// Centres the camera on the sights, and returns half of their size along each of its axes.
static bw_vec center_on(camera *eye, const survey *seen) {
    const bw_vec axes[3] = {eye->right, eye->up, eye->back};
    double halves[3];
    for (size_t i = 0; i < 3; i++) {
        const interval extent = extent_along(seen, axes[i], 1.0);
        eye->center = bw_add_scaled(eye->center, axes[i], (extent.low + extent.high) / 2.0);
        halves[i] = (extent.high - extent.low) / 2.0;
    }
    return bw_vec_of(halves[0], halves[1], halves[2]);
}

/// The scale at which the sights that lie in the box of `half` about the centre just fit.
static double fitting_scale(const camera *eye, const survey *seen, bw_vec half) {
    double largest = 0.0; // Of a sight's distance from the middle, as a share of the room.
    for (size_t i = 0; i < seen->count; i++) {
        const bw_vec from_center = bw_sub(seen->sights[i].center, eye->center);
        const bw_vec at =
            bw_vec_abs(bw_vec_of(bw_dot(from_center, eye->right), bw_dot(from_center, eye->up),
                                 bw_dot(from_center, eye->back)));
        if (at.x <= half.x * 1.001 && at.y <= half.y * 1.001 && at.z <= half.z * 1.001) {
            const double radius = seen->sights[i].radius;
            const double share =
                fmax((at.x + radius) / eye->middle.x, (at.y + radius) / eye->middle.y);
            const double closer = camera_project(eye, seen->sights[i].center).scale;
            largest = fmax(largest, fmax(share * closer,
                                         8.0 * radius * seen->sights[i].is_bullet / eye->middle.y));
        }
    }
    return largest > 0.0 ? 1.0 / (MARGIN * largest) : eye->middle.y;
}

camera camera_frame(const sight *sights, size_t count, double *scratch, const bw_preview *wish,
                    const bw_world_def *world, spot size) {
    const survey seen = {sights, count, scratch};
    camera eye = {.middle = {size.x / 2.0F, size.y / 2.0F}, .scale = 1.0};
    const bool is_flat = choose_angles(&eye, &seen, wish, world);
    const bw_vec half = center_on(&eye, &seen);
    const bool is_framed = wish->radius > 0.0F;
    const double radius = is_framed ? wish->radius : fmax(bw_largest(half), 1e-6);
    eye.center = is_framed ? bw_vec_from(wish->center) : eye.center;
    eye.distance = is_flat ? 0.0 : EYE_DISTANCE * radius;
    eye.depth = radius;
    eye.scale =
        is_framed ? fminf(eye.middle.x, eye.middle.y) / radius : fitting_scale(&eye, &seen, half);
    return eye;
}

/// How far `point` lies in front of the eye, as a share of the centre's distance.
static double ahead(const camera *eye, bw_vec point) {
    const double toward = bw_dot(bw_sub(point, eye->center), eye->back);
    return eye->distance > 0.0 ? 1.0 - toward / eye->distance : 1.0;
}

projection camera_project(const camera *eye, bw_vec point) {
    const bw_vec from_center = bw_sub(point, eye->center);
    const double share = ahead(eye, point);
    const double scale = share >= NEAREST * 0.99 ? eye->scale / share : 0.0;
    const double nearness = (1.0 - share) * eye->distance / eye->depth;
    return (projection){{eye->middle.x + (float)(scale * bw_dot(from_center, eye->right)),
                         eye->middle.y - (float)(scale * bw_dot(from_center, eye->up))},
                        (float)scale,
                        (float)bw_clamp(nearness, -1.0, 1.0)};
}

bool camera_clip(const camera *eye, bw_vec *from, bw_vec *to) {
    const double a = ahead(eye, *from) - NEAREST;
    const double b = ahead(eye, *to) - NEAREST;
    if ((a < 0.0) != (b < 0.0)) {
        *(a < 0.0 ? from : to) = bw_lerp(*from, *to, a / (a - b));
    }
    return a >= 0.0 || b >= 0.0;
}

bw_vec camera_position(const camera *eye) {
    const double distance = eye->distance > 0.0 ? eye->distance : 1000.0 * eye->depth;
    return bw_add_scaled(eye->center, eye->back, fmin(distance, 1e8));
}

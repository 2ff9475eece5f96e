// A bullet's path through a slice, as smooth stretches that are cut into straight segments.
#ifndef BW_STEP_COURSE_H
#define BW_STEP_COURSE_H

#include "attacks/bend.h"
#include "attacks/bullet.h"

/// A lifetime or an active window leaves out its end. A contact within these 2 microseconds of it
/// counts as at that end, whichever way positions have been rounded.
#define BW_OPEN_END ((bw_ticks)1411)

/// A stretch of time in which a bullet's path is smooth.
typedef struct bw_course {
    const bw_bullets *bullets;
    uint32_t row;
    bw_span span;
    uint32_t segments;
    bool sweeps;      ///< Whether it can hit anything meanwhile.
    bool jumps;       ///< At its end the bullet may be somewhere else than a tick before.
    bool is_last;     ///< Its end is that of the bullet's lifetime or active window.
    bool is_straight; ///< It is a leaf's, and known not to bend.
    bool is_in_tree;  ///< If so, the frame is open.
    bw_frame frame;
} bw_course;

/// Where a bullet is, and how large.
typedef struct bw_sphere {
    bw_vec3 center;
    float radius;
    float scale; ///< Of its type's hitbox.
} bw_sphere;

/// Opens the course that a bullet is on, or about to start, at a moment of the slice.
void bw_course_open(bw_course *course, const bw_bullets *bullets, uint32_t row, bw_ticks moment);

/// The moment at which segment `index` of a course begins, or the one before it ends.
bw_ticks bw_course_cut(const bw_course *course, uint32_t index);

bw_sphere bw_course_at(bw_course *course, bw_ticks moment);

/// Lays a sweep along a segment, between its `ends`. Returns how far that may be from the hitbox.
double bw_course_sweep(bw_course *course, bw_span segment, const bw_sphere ends[2],
                       bw_sweep *sweep);

/// How far from its true path a bullet of a radius may be swept.
BW_INLINE double bw_path_tolerance(double radius) {
    return bw_max(0.01 * radius, 5e-4);
}

/// Into how many segments a path of a type's bullets is cut, if it lasts for `seconds`.
uint32_t bw_segment_count(const bw_type *type, const bw_bend *bend, double seconds);

/// The fractions of a segment at which it first is within a box and then leaves it. Each is
/// BW_MISS if it does not.
typedef struct bw_crossing {
    double entry, exit;
    uint32_t side; ///< That it leaves by, as the number of a bit of bw_side.
} bw_crossing;

bw_crossing bw_cross_box(bw_vec low, bw_vec high, bw_vec from, bw_vec to);

BW_INLINE bw_crossing bw_cross_bounds(const bw_world_def *def, bw_vec from, bw_vec to) {
    return bw_cross_box(bw_vec_from(def->bounds_min), bw_vec_from(def->bounds_max), from, to);
}

/// Allows for the scale that some leaves have of their own.
BW_INLINE void bw_bend_rescale(bw_bend *bend, float scale) {
    bend->scale *= (double)scale;
    bend->growth *= (double)scale;
}

#endif

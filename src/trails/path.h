// The points of one trail: laying them by distance and dropping them by age.
//
// A step has two halves. The plan says how many points there will be, which is all that the mesh's
// layout needs, and is cheap enough for the calling thread. A worker then applies it.
#ifndef BW_TRAILS_PATH_H
#define BW_TRAILS_PATH_H

#include "base/simd.h"

#include <bulletweave/trails.h>

/// Points from the tail to the head, as a window that slides along four columns.
typedef struct bw_trail_path {
    float *columns;  ///< x, y, z and time of birth, `stride` floats each.
    uint32_t stride; ///< Leaves room to read a vector past the head.
    uint32_t first;
    uint32_t count;   ///< At least 2: the points that were laid, then the head.
    bw_vec3 head;     ///< The last point, which moves with the owner.
    double clock;     ///< Now, on the scale of the births, which is reset to keep them precise.
    double travelled; ///< From the last point that was laid to the head.
} bw_trail_path;

/// What a step does to a path.
typedef struct bw_trail_plan {
    bw_vec3 goal;     ///< Where the head ends.
    uint32_t laid;    ///< New points.
    uint32_t dropped; ///< From the tail, of the old points and then the new ones.
    uint32_t count;   ///< Of the points that are left; 0 if the whole path has faded.
    double start;     ///< The share of the head's move at which the first new point lies.
    double interval;  ///< The share from one new point to the next.
    double dt;
    double head_birth;
    double travelled;
} bw_trail_plan;

enum { BW_TRAIL_BIRTH = 3, BW_TRAIL_COLUMNS = 4 };

/// The stride for paths of up to `max_points`, with slack so that the window seldom slides back.
static inline uint32_t bw_trail_stride(uint32_t max_points) {
    return (max_points + max_points / 4 + 3 * BW_LANES) / BW_LANES * BW_LANES;
}

/// A column, from the tail on.
BW_INLINE float *bw_trail_column(const bw_trail_path *path, uint32_t column) {
    return path->columns + (size_t)column * path->stride + path->first;
}

/// Starts a path of no length in `columns`.
void bw_trail_path_start(bw_trail_path *path, float *columns, uint32_t stride, bw_vec3 position);

/// Plans a step of `dt` above 0, in which the head moves to `goal`. With a null `goal` the owner is
/// gone, and the head ages like the other points.
bw_trail_plan bw_trail_path_plan(const bw_trail_path *path, const bw_trail_style *style,
                                 uint32_t max_points, const bw_vec3 *goal, double dt);

/// Carries out a plan whose count is not 0.
void bw_trail_path_apply(bw_trail_path *path, const bw_trail_style *style,
                         const bw_trail_plan *plan);

/// Takes back the points of the last `seconds`, and puts the head at `position`.
void bw_trail_path_rewind(bw_trail_path *path, double seconds, bw_vec3 position);

/// Subtracts `origin` from every point.
void bw_trail_path_shift(bw_trail_path *path, bw_vec3 origin);

#endif

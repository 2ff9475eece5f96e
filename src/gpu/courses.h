// Follows a candidate on the CPU, as motion.glsl and steering.glsl do, and cuts its path into
// sweeps. It goes on as if nothing changed its course: if anything does, its answer is thrown away.
#ifndef BW_GPU_COURSES_H
#define BW_GPU_COURSES_H

#include "attacks/frame.h"
#include "gpu/arcs.h"
#include "gpu/state.h"

typedef struct bw_gpu_course {
    const bw_gpu *gpu;
    const bw_gpu_candidate *candidate;
    const bw_type *type;
    bw_ticks clock; ///< It has been swept up to here.
    bw_ticks end;   ///< Its course is sure to change then.

    const bw_gpu_arm *arm; ///< Null for a free bullet.
    bw_frame frame;

    // Of a free bullet.
    bw_motion motion;
    bw_ticks anchor;
    bool is_on_arc;
    bw_gpu_arc arc;
    bw_easing easing;
    uint32_t step; ///< In which its last arc was planned.
} bw_gpu_course;

void bw_gpu_course_open(bw_gpu_course *course, const bw_gpu *gpu,
                        const bw_gpu_candidate *candidate);

/// Finds the next stretch of a step in which it is active. False if there is none.
bool bw_gpu_course_next(bw_gpu_course *course, uint32_t step, bw_span *stretch, bw_sweep *sweep);

#endif

// The agents of a crowd as dense columns, and the kernels that work on them.
#ifndef BW_CROWD_COLUMNS_H
#define BW_CROWD_COLUMNS_H

#include "base/simd.h"

typedef struct bw_column3 {
    float *x, *y, *z;
} bw_column3;

/// The rows after the last agent, to the end of its vector, hold copies of agents.
typedef struct bw_agent_columns {
    /// Relative to the goal, so that easing is as exact far from the origin as near it.
    bw_column3 position;
    bw_column3 heading;
    bw_column3 goal;
    float *scale;
    uint32_t *jumped; ///< Nonzero if it has snapped since its target was last moved.
} bw_agent_columns;

/// The crowd's own axes, of unit length and at right angles.
typedef struct bw_crowd_axes {
    bw_vec3 forward, left, up;
} bw_crowd_axes;

/// What one update does to every agent.
typedef struct bw_easing {
    bw_crowd_axes axes;
    bw_vec3 level; ///< What headings stay at right angles to: up, or zero in 3D.
    /// `level` lies along no axis, so what is level is only so within rounding. A steep course or a
    /// reversal would magnify that.
    bool is_oblique;
    float dt;
    float decay;     ///< Of the distance to the goal.
    float move_time; ///< In which that falls by a factor of e.
    float turn_rate;
    float snap_distance, hold_distance;
} bw_easing;

// `first` is a multiple of BW_LANES in both.

/// Moves and turns the rows from `first` up to `end`.
BW_KERNEL_DECLARE(void, bw_agents_ease,
                  (const bw_agent_columns *columns, const bw_easing *easing, uint32_t first,
                   uint32_t end));

/// Writes the matrices of the rows from `first` up to `end`, each at its row of `matrices`.
BW_KERNEL_DECLARE(void, bw_agents_write,
                  (const bw_agent_columns *columns, const bw_crowd_axes *axes, float *matrices,
                   uint32_t first, uint32_t end));

BW_INLINE bw_vec3 bw_column3_get(bw_column3 column, uint32_t row) {
    return (bw_vec3){column.x[row], column.y[row], column.z[row]};
}

BW_INLINE void bw_column3_set(bw_column3 column, uint32_t row, bw_vec3 value) {
    column.x[row] = value.x;
    column.y[row] = value.y;
    column.z[row] = value.z;
}

#endif

// What a crowd holds.
#ifndef BW_CROWD_STATE_H
#define BW_CROWD_STATE_H

#include "base/jobs.h"
#include "base/maths.h"
#include "base/pool.h"
#include "crowd/columns.h"

#include <bulletweave/crowd.h>

/// What no kernel needs of an agent.
typedef struct bw_agent_record {
    uint64_t user_data;
    bw_target_id target;
    uint32_t index; ///< Of its id.
} bw_agent_record;

struct bw_crowd {
    bw_crowd_def def; ///< With its SIMD level chosen.
    bw_crowd_axes axes;
    bw_errors errors;
    bw_pool pool;
    uint32_t *rows; ///< By the index of an id.
    bw_agent_columns columns;
    bw_agent_record *records; ///< By row.
    bw_agent_record *orphans; ///< Of agents with targets that were removed since the last sync.
    uint32_t orphan_count;
    uint32_t restore_count; ///< The world's, at the last sync.

    // The work that is running.
    bool updating;
    bw_easing easing;
    float *matrices;
    bw_job job;
};

/// Starts the entry point `call`, and checks that the crowd exists and no update is running.
bool bw_crowd_enter(bw_crowd *crowd, const char *call);

/// What an entry point returns.
static inline bw_result bw_crowd_result(const bw_crowd *crowd, bool succeeded) {
    return crowd != NULL ? bw_result_of(&crowd->errors, succeeded) : BW_ERROR_ARGUMENT;
}

static inline uint32_t bw_crowd_count(const bw_crowd *crowd) {
    return crowd->pool.taken.count;
}

/// Where the agent in `row` is, in the world.
static inline bw_vec3 bw_agent_position(const bw_agent_columns *columns, uint32_t row) {
    return bw_vec3_from(bw_add(bw_vec_from(bw_column3_get(columns->goal, row)),
                               bw_vec_from(bw_column3_get(columns->position, row))));
}

#endif

// What a set of trails holds.
#ifndef BW_TRAILS_STATE_H
#define BW_TRAILS_STATE_H

#include "base/jobs.h"
#include "base/pool.h"
#include "trails/ribbon.h"

#include <bulletweave/queries.h>

/// The bullets that are read from the world at a time.
#define BW_TRAIL_PAGE 256u
/// The most fields that a world can have.
#define BW_TRAIL_FIELDS 1024u

/// Who moves a trail's head.
typedef enum bw_trail_owner {
    BW_TRAIL_HOST,
    BW_TRAIL_BULLET,
    BW_TRAIL_RELEASED, ///< Nobody, after one last move.
    BW_TRAIL_FADING,   ///< Nobody.
} bw_trail_owner;

/// A trail's bullet, as the last bw_trails_follow saw it at the trail's goal.
typedef struct bw_trail_sighting {
    double age;
    bw_vec3 velocity; ///< By the world's time. Unless it wraps, the mean over its last move.
    float time_scale;
    uint16_t edges_met;
    uint8_t wrap; ///< The sides at which it wraps.
    bool has_become;
} bw_trail_sighting;

typedef struct bw_trail {
    bw_trail_path path;
    bw_vec3 goal;   ///< Where the next update takes the head.
    uint32_t style; ///< Its number.
    bw_trail_owner owner;
    bw_bullet_id bullet;
    bw_trail_sighting seen;
} bw_trail;

/// One trail's share of an update.
typedef struct bw_trail_work {
    bw_trail_plan plan;
    bw_ribbon_place place;
    uint32_t trail;
} bw_trail_work;

/// The scratch space of bw_trails_follow.
typedef struct bw_trail_search {
    bw_trailed_bullet *bullets; ///< One page.
    bw_field_id *fields;
    uint32_t *table; ///< Open addressing, from a bullet's index to its trail.
    uint32_t table_size;
} bw_trail_search;

struct bw_trails {
    bw_trails_def def; ///< With its SIMD level chosen.
    bw_errors errors;
    bw_pool pool;
    bw_trail *items;
    float *columns;
    bw_trail_style *styles; ///< Indexed by number.
    bw_trail_search search;
    double followed_at;     ///< The world's time at the last bw_trails_follow...
    uint32_t restore_count; ///< ...and its count then.
    bw_trail_stats stats;

    // The update that is running.
    bool updating;
    double dt;
    bw_trail_mesh mesh;
    bw_trail_stats pending;
    bw_trail_work *work;
    bw_job job;
};

/// Starts the entry point `call`, and checks that the trails exist and no update is running.
bool bw_trails_enter(bw_trails *trails, const char *call);

/// What an entry point returns.
static inline bw_result bw_trails_result(const bw_trails *trails, bool succeeded) {
    return trails != NULL ? bw_result_of(&trails->errors, succeeded) : BW_ERROR_ARGUMENT;
}

/// Starts a trail for the host in a pool that has room, and returns its index.
uint32_t bw_trails_take(bw_trails *trails, uint32_t style, bw_vec3 position);

#endif

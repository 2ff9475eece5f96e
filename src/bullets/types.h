// Bullet types as the world stores them.
#ifndef BW_BULLETS_TYPES_H
#define BW_BULLETS_TYPES_H

#include "base/registry.h"
#include "base/ticks.h"

#include <bulletweave/bullet_types.h>

/// The highest team.
#define BW_MAX_TEAM 65535u

/// One version of a bullet type.
typedef struct bw_type {
    bw_bullet_def def; ///< With its size filled in and its pointers null.
    bw_ticks lifetime;
    uint32_t groups; ///< Those that it hurts or is stopped by.
    bool accelerates;
    bool steers; ///< It changes its own speed or heading.
    /// Its free motion is not a parabola, so it is advanced step by step.
    bool stepped;
    bool has_timers;
    bw_child children[];
} bw_type;

/// Checks `def` and makes a version of it, or returns BW_NONE.
uint32_t bw_type_create(bw_registry *types, const bw_registry *patterns, bw_errors *errors,
                        const bw_bullet_def *def, bool staged);

BW_INLINE const bw_type *bw_type_at(const bw_registry *types, uint32_t version) {
    return bw_registry_data(types, version);
}

BW_INLINE bw_bullet_type_id bw_type_id(const bw_registry *types, uint32_t version) {
    const bw_handle id = bw_registry_id(types, version);
    return (bw_bullet_type_id){id.index, id.generation};
}

#endif

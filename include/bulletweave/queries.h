// Finding and cancelling bullets, and casting against targets.
#ifndef BULLETWEAVE_QUERIES_H
#define BULLETWEAVE_QUERIES_H

#include <bulletweave/base.h>
#include <bulletweave/shapes.h>

BW_BEGIN_DECLS

/// The most `types` of one filter.
#define BW_MAX_FILTER_TYPES 256

/// Picks the bullets that meet all of its conditions. The default picks every active bullet.
typedef struct bw_filter {
    bw_shape region;        ///< A sphere, box, capsule or plane that they touch; or none.
    bw_bullet_type_id type; ///< Null is any, or any of `types`.
    bw_attack_id attack;    ///< Null is any.
    bw_transform transform; ///< Of the region.
    uint32_t team;          ///< 0 is any.
    uint32_t except_team;   ///< 0 is none.
    bw_bool include_inactive;
    /// Several types, of which a bullet must be one. If `type` is set too, it is one more.
    const bw_bullet_type_id *types;
    uint32_t type_count;
    uint32_t reserved[5];
} bw_filter;

/// What it takes to draw a trail behind a bullet. `trail`, `wrap` and `reflect` are of the
/// version of its type that it flies with, which may have been replaced or removed since.
typedef struct bw_trailed_bullet {
    bw_bullet_id bullet;
    double age;
    bw_vec3 position;
    float time_scale; ///< How fast it ages now, by its attack's time scale or by fields.
    uint32_t trail;
    uint32_t wrap, reflect; ///< As in its `edges`.
    uint32_t edges_met;     ///< The times that it has wrapped or reflected, modulo 65,536.
    bw_bool has_become; ///< `age` and `edges_met` count from a `become`, and not from its birth.
    uint32_t reserved[3];
} bw_trailed_bullet;

/// One page of the bullets that have a trail. Start with all zero but `bullets` and `capacity`.
typedef struct bw_trailed_page {
    bw_trailed_bullet *bullets;
    uint32_t capacity;
    uint32_t count;  ///< Written. It is below `capacity` on the last page.
    uint64_t cursor; ///< Where the next page starts. It holds until the world changes.
    uint32_t reserved[4];
} bw_trailed_page;

/// A ray, or a sphere swept along a segment.
typedef struct bw_cast {
    bw_vec3 from, to;
    float radius;
    uint32_t groups;      ///< Default BW_GROUP_ALL.
    bw_target_id shooter; ///< A target to pass through. May be null or stale.
    uint32_t team;        ///< A team to pass through; 0 is none.
    /// Above 0, it meets the targets that still exist as they were that many steps before the end
    /// of the last. It may be a fraction, and is at most the world's `max_history`.
    float steps_ago;
    uint32_t reserved[4];
} bw_cast;

/// The first thing that a cast touches.
typedef struct bw_cast_hit {
    bw_target_id target; ///< Null if it touches nothing.
    bw_part_id part;
    uint64_t target_user_data;
    uint64_t part_user_data;
    bw_vec3 point;  ///< On the target's surface.
    bw_vec3 normal; ///< Out of the target.
    float fraction; ///< From 0 at `from` to 1 at `to`.
    uint32_t reserved[5];
} bw_cast_hit;

/// The filter that picks every active bullet.
BW_API bw_filter bw_filter_default(void);

/// Writes up to `capacity` of the bullets that `filter` picks, grouped by type, and returns how
/// many it picks. Either array may be null.
BW_API size_t bw_bullets_find(bw_world *world, const bw_filter *filter, bw_bullet_id *bullets,
                              bw_vec3 *positions, size_t capacity);

/// Writes the next page of the active bullets whose `trail` is not 0. bw_trails_follow does this
/// itself; call it to draw trails of your own.
BW_API bw_result bw_bullets_find_trailed(bw_world *world, bw_trailed_page *page);

/// Of the bullets that `filter` picks, the one whose centre is nearest to `point`, or a null id.
BW_API bw_bullet_id bw_bullets_nearest(bw_world *world, const bw_filter *filter, bw_vec3 point);

/// Kills the bullets that `filter` picks, and returns how many. Their death events lead the next
/// step's array. It also kills those of an attached GPU (see gpu.h), which it does not count.
BW_API size_t bw_bullets_cancel(bw_world *world, const bw_filter *filter);

/// A ray from `from` to `to` against every group.
BW_API bw_cast bw_cast_default(bw_vec3 from, bw_vec3 to);

/// Casts against the targets at their latest transforms. One that starts inside hits at once.
BW_API bw_result bw_world_cast(bw_world *world, const bw_cast *cast, bw_cast_hit *hit);

BW_END_DECLS

#endif

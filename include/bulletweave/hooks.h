// Optional callbacks through which the host takes part in collision.
#ifndef BULLETWEAVE_HOOKS_H
#define BULLETWEAVE_HOOKS_H

#include <bulletweave/base.h>
#include <bulletweave/events.h>

BW_BEGIN_DECLS

/// A stretch of a bullet's path, or a cast, a beam or a blast's line of sight, through the bounding
/// sphere of a host-resolved target. For a blast's own sphere, `from` equals `to`. The host
/// sweeps a sphere from `from` to `to` against that target alone, at its latest pose: the target's
/// own motion during the step is already folded into the segment. If it turns or grows, that bends
/// a path, which then comes as several segments. For a bullet that is a capsule, a segment leads
/// from its tail at the start to its tip at the end.
typedef struct bw_host_cast {
    bw_bullet_id bullet; ///< Null unless it is a bullet's path.
    bw_target_id target;
    uint64_t target_user_data;
    bw_vec3 from, to;
    float radius;

    // The answer, which starts as a miss. One that is not finite counts as a miss.
    bw_bool hit;
    uint64_t part_user_data; ///< Comes back in the hit event.
    float fraction;          ///< From 0 at `from` to 1 at `to`.
    bw_vec3 point;           ///< On the surface.
    bw_vec3 normal;          ///< Out of the surface.
    uint32_t reserved[5];
} bw_host_cast;

/// What the host wants done with an impact.
typedef enum bw_impact_action {
    BW_IMPACT_ACCEPT = 0,
    BW_IMPACT_IGNORE = 1,   ///< No damage and no event; the bullet passes through.
    BW_IMPACT_STOP = 2,     ///< The damage is dealt and the bullet dies.
    BW_IMPACT_REDIRECT = 3, ///< The damage is dealt and the bullet leaves with `velocity`.
    /// No damage, and the bullet leaves with `velocity` as the target's own shot and of its team
    /// (see bw_bullet_parry). A zero `velocity` stands for its reflection.
    BW_IMPACT_PARRY = 4,
} bw_impact_action;

/// An impact whose outcome is not applied yet. Impacts come in order of time. That of a blast, or
/// on a bullet, can be ignored or given another damage, and any other action accepts it. An answer
/// that is out of range leaves a message, and the impact happens as it would have.
typedef struct bw_impact {
    bw_hit_event
        hit; ///< What would happen, before a part's `damage_share`. The host may change `damage`.
    uint32_t action;  ///< A bw_impact_action.
    bw_vec3 velocity; ///< For BW_IMPACT_REDIRECT and BW_IMPACT_PARRY.
    uint32_t reserved[4];
} bw_impact;

/// Each hook may be null. `cast` and `impact` get batches, perhaps of one, on the thread that
/// called the library. They may read the world but not change it. A bullet that they read is not
/// where the contact is, but further along its present course. A bw_world_cast from within `cast`
/// passes through host-resolved targets.
typedef struct bw_hooks {
    void (*cast)(void *context, bw_host_cast *casts, uint32_t count);
    void (*impact)(void *context, bw_impact *impacts, uint32_t count);
    /// Nanoseconds on any steady clock, for the times in bw_stats.
    uint64_t (*clock)(void *context);
    void *context;
    void *reserved[4];
} bw_hooks;

/// Replaces the hooks that the world's def gave. Null removes them all.
BW_API bw_result bw_world_set_hooks(bw_world *world, const bw_hooks *hooks);

/// The most interrupts of one step.
#define BW_MAX_INTERRUPTS 16

/// Code of the host's that has a beat of its own, such as a script's frames, and so must run at
/// moments inside a step. The step stops there and calls it, on the thread that ends the step.
///
/// It may read the world, and make the calls of bullets.h and changes.h, which act at that moment.
/// It must not make any other change. Each stop costs another pass over the bullets.
typedef struct bw_interrupt {
    void (*call)(void *context);
    void *context; ///< It must last until the step has ended.
    double delay;  ///< The world's seconds from the start of the step to the first call.
    double every;  ///< And from one to the next. At least 0.001. Default BW_FOREVER.
    uint32_t reserved[4];
} bw_interrupt;

/// An interrupt that is never due.
BW_API bw_interrupt bw_interrupt_default(void);

/// Has the coming step, and no later one, make the calls that fall after its start and before its
/// end. This replaces an interrupt of the same `context`. It is no part of a snapshot. An interrupt
/// may call this too, for a later moment of its own step.
BW_API bw_result bw_world_interrupt(bw_world *world, const bw_interrupt *interrupt);

BW_END_DECLS

#endif

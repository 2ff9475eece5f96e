// What a step reports to the host.
#ifndef BULLETWEAVE_EVENTS_H
#define BULLETWEAVE_EVENTS_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// What a contact did to the bullet.
typedef enum bw_outcome {
    BW_OUTCOME_DIED = 0,
    BW_OUTCOME_PIERCED = 1,
    BW_OUTCOME_BOUNCED = 2,
    BW_OUTCOME_STUCK = 3,
    BW_OUTCOME_LANDED = 4,     ///< It stopped bouncing and now rolls, with no further events.
    BW_OUTCOME_REDIRECTED = 5, ///< By the host's impact hook, which may have parried it.
    BW_OUTCOME_BLAST = 6,      ///< The target was within the bullet's explosion.
    BW_OUTCOME_BEAM = 7,       ///< A beam, not a bullet, touched the target.
} bw_outcome;

/// Why a bullet died.
typedef enum bw_death_cause {
    BW_DEATH_LIFETIME = 0,
    BW_DEATH_HIT = 1,
    BW_DEATH_BOUNDS = 2,
    BW_DEATH_KILLED = 3,    ///< By bw_bullet_kill.
    BW_DEATH_CANCELLED = 4, ///< By bw_bullets_cancel or bw_attack_implode.
    BW_DEATH_RECYCLED = 5,
} bw_death_cause;

// In every event, `time` is in seconds from the start of the step. It is negative within an age
// that is swept. Those that can arrive late from the GPU also have `step`: the number of that step,
// from 1 (see gpu.h). A world leaves it 0.

/// A bullet, a blast or a beam touched a target, or a shootable bullet.
typedef struct bw_hit_event {
    bw_bullet_id bullet;
    bw_bullet_type_id type;
    bw_beam_id beam; ///< Null unless the outcome is BW_OUTCOME_BEAM.
    bw_target_id target;
    bw_part_id part;    ///< Null for a target's own shape.
    uint64_t user_data; ///< The bullet's or the beam's.
    uint64_t target_user_data;
    uint64_t part_user_data; ///< For a host-resolved target, that of the host's answer.
    bw_vec3 point;           ///< On the target's surface.
    bw_vec3 normal;          ///< Of unit length, out of the target.
    bw_vec3 velocity;        ///< The bullet's, as it arrived.
    float time;
    float damage;     ///< What the target lost. Zero if it only stops the bullet.
    uint32_t outcome; ///< A bw_outcome.
    uint32_t step;
    /// What `part` lost, if there is one. It is `damage`, but for a blast: that costs each part in
    /// reach, and the target only once, with the part that lost the most.
    float part_damage;
    /// The shootable bullet that was hit, if it was no target. `target` is then null, and
    /// `target_user_data` is that bullet's.
    bw_bullet_id victim;
} bw_hit_event;

/// A bullet ended. Each is reported once.
typedef struct bw_death_event {
    bw_bullet_id bullet;
    bw_bullet_type_id type;
    uint64_t user_data;
    bw_vec3 position; ///< Of its centre.
    float time;
    uint32_t cause; ///< A bw_death_cause.
    uint32_t step;
    uint32_t reserved[4];
} bw_death_event;

/// An attack lost its last bullet, by death or by release.
typedef struct bw_attack_end_event {
    bw_attack_id attack;
    bw_pattern_id pattern;
    uint64_t user_data;
    float time;
    uint32_t step;
    uint32_t reserved[2];
} bw_attack_end_event;

/// The world fired a volley by itself, for an emitter or for a bullet.
typedef struct bw_volley_event {
    bw_emitter_id emitter; ///< The emitter that the host started, or null.
    bw_bullet_id parent;   ///< The bullet that fired a child attack, or null.
    bw_attack_id attack;   ///< What was fired, if it was a pattern.
    bw_pattern_id pattern;
    bw_bullet_id bullet; ///< What was fired, if it was a single free bullet.
    uint64_t user_data;
    bw_transform transform;
    float time;
    uint32_t volley; ///< Counted from 0.
    bw_beam_id beam; ///< What was fired, if it was a beam.
    uint32_t step;
    uint32_t reserved[6];
} bw_volley_event;

/// A bullet left a target's graze ring without having hit the target; or it entered the ring, or
/// stayed in it, as that target's def says.
typedef struct bw_graze_event {
    bw_bullet_id bullet;
    bw_bullet_type_id type;
    bw_target_id target;
    uint64_t user_data;
    uint64_t target_user_data;
    bw_vec3 position; ///< The bullet's centre.
    float time;
    /// Null unless a beam grazed. Then `bullet` and `type` are null, and `position` is the point of
    /// the beam that is nearest to the target.
    bw_beam_id beam;
    uint32_t step;
    uint32_t reserved[1];
} bw_graze_event;

/// A bullet exploded. Each target within reach also gets a hit event.
typedef struct bw_explosion_event {
    bw_bullet_id bullet;
    bw_bullet_type_id type;
    uint64_t user_data;
    bw_vec3 position;
    float radius;
    float time;
    uint32_t step;
    uint32_t reserved[2];
} bw_explosion_event;

/// A target or a part ran out of health. It collides no more, but stays until the host removes it.
typedef struct bw_break_event {
    bw_target_id target;
    bw_part_id part; ///< Null if the whole target broke.
    uint64_t target_user_data;
    uint64_t part_user_data;
    float time;
    uint32_t step;
    uint32_t reserved[2];
} bw_break_event;

/// The events of the last step. Those of calls made before it come first, with time 0.
typedef struct bw_events {
    const bw_hit_event *hits;
    const bw_death_event *deaths;
    const bw_attack_end_event *attack_ends;
    const bw_volley_event *volleys;
    const bw_graze_event *grazes;
    const bw_explosion_event *explosions;
    const bw_break_event *breaks;
    const void *reserved_arrays[5];
    uint32_t hit_count, death_count, attack_end_count, volley_count;
    uint32_t graze_count, explosion_count, break_count;
    /// Events of all kinds that did not fit their arrays, which is reported as a refusal is. The
    /// simulation is the same without them, and no damage is lost: past `max_hit_events`, each
    /// target or part gets one more hit, which holds the damage of all the rest.
    uint32_t missed;
    /// The sum of the origin's shifts since that step. Subtract it from a position in these arrays
    /// to get that place as it is now.
    bw_vec3 origin_shift;
    uint32_t reserved[5];
} bw_events;

/// The last step's events. No call changes the arrays until the next step begins, so the host may
/// kill and fire while it reads them. Empty during a step, and for a null world.
BW_API bw_events bw_world_events(const bw_world *world);

BW_END_DECLS

#endif

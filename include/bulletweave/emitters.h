// Emitters, which fire volleys on a schedule, and the phases that make a fight of them.
//
// Each volley is fired at its own moment inside a step, from where the emitter is at that moment,
// and leaves a bw_volley_event. One that is due at the very end of a step belongs to that step.
// One that does not fit the pools is skipped, and counted in `bw_stats.refused`. One whose pattern
// or bullet type has been removed is skipped and not counted, and so is one of an emitter that
// rides on something broken.
#ifndef BULLETWEAVE_EMITTERS_H
#define BULLETWEAVE_EMITTERS_H

#include <bulletweave/attacks.h>
#include <bulletweave/base.h>
#include <bulletweave/beams.h>
#include <bulletweave/bullets.h>
#include <bulletweave/changes.h>
#include <bulletweave/definitions.h>

BW_BEGIN_DECLS

/// The most phases of one emitter type.
#define BW_MAX_PHASES 256
/// The most emitters inside one another. A phase that would lie deeper fires nothing.
#define BW_MAX_PHASE_DEPTH 8
/// The most volleys and changes of phase of one emitter in one step or call. An emitter that has
/// more due stands still for the rest of that step, so no step can hang.
#define BW_MAX_EMITTER_ACTIONS 65536
/// The shortest time from the last volley of a burst to the first of the next, in seconds.
#define BW_MIN_INTERVAL 0.0001

/// Where the forward axis of a volley points, before `angle` and `turn` are added.
typedef enum bw_aim {
    BW_AIM_NONE = 0,   ///< Along the emitter's own.
    BW_AIM_DIRECT = 1, ///< At where the target is.
    BW_AIM_LEAD = 2,   ///< So that a shot at `speed` meets the target (see bw_aim_solve).
} bw_aim;

/// A condition on a parameter that ends a phase.
typedef enum bw_until {
    BW_UNTIL_NONE = 0,
    BW_UNTIL_BELOW = 1, ///< The parameter is at or below the threshold.
    BW_UNTIL_ABOVE = 2, ///< The parameter is at or above the threshold.
} bw_until;

/// A stretch of time in which another emitter type runs. It ends at the first of its limits. With
/// neither a duration nor a condition, it also ends one interval after that emitter's last volley,
/// so that the next phase keeps the beat.
typedef struct bw_phase {
    bw_emitter_type_id emitter; ///< Null is a pause.
    double duration;            ///< Default BW_FOREVER. A volley due at its very end is not fired.
    /// It ends at the moment when it would fire more volleys than this. Default BW_UNLIMITED.
    uint32_t count;
    uint32_t until; ///< A bw_until, tested as the phase begins and at the start of each step.
    bw_parameter_id parameter;
    double threshold;
    /// In place of an emitter: effects for the bullets that `filter` picks, at the exact moment at
    /// which the phase begins. With neither a duration nor a condition it then ends at once.
    const bw_effects *change;
    /// Its region is relative to the emitter, and it names no attack. Null picks every bullet.
    const bw_filter *filter;
    uint32_t reserved[2];
} bw_phase;

/// A kind of emitter. It has phases, or else fires volleys: a pattern, a free bullet, a straight
/// beam, or a free bullet that heads a curved beam.
///
/// Volley k is fired at the age delay + k * every, plus one `rest` for each burst before its own,
/// and is turned about the pattern's Z by angle + k * turn.
typedef struct bw_emitter_def {
    const char *name;        ///< Optional.
    const bw_beam_def *beam; ///< Optional.
    const bw_phase *phases;
    /// At most BW_MAX_VARIATIONS, of the fields COUNT (drawn once, as it starts), BURST (once a
    /// burst), START (which is `angle`), SPEED, EVERY and TURN (once a volley).
    const bw_variation *variations;
    uint32_t phase_count;
    uint32_t variation_count;

    // Of either kind. A phase's emitter adds its own to those of the emitter that runs it.
    double delay;   ///< Before the first volley or phase.
    double angle;   ///< About the pattern's Z.
    bw_vec3 offset; ///< Of the muzzle, in the pattern's axes. `angle` does not turn it.

    // Of volleys.
    uint32_t count; ///< Volleys in all. Default BW_UNLIMITED.
    bw_pattern_id pattern;
    bw_bullet_type_id bullet;
    double speed; ///< Of a free bullet. For a pattern, the speed that BW_AIM_LEAD reckons with.
    double every; ///< Default 1. May be 0 inside a burst.
    double turn;
    double rest;    ///< Added to `every` after each burst.
    uint32_t burst; ///< Volleys in a burst. Default 1.
    uint32_t aim;   ///< A bw_aim. With nothing to aim at, it fires along its own forward axis.
    /// With no `bw_fire_def.target`, or while that is removed, broken or disabled, it aims at the
    /// nearest target in these groups that is not its shooter or of its team. Default none.
    uint32_t aim_groups;
    bw_bool hold_aim; ///< Whether a whole burst keeps the aim of its first volley.
    bw_bool follow;   ///< Whether its attacks and straight beams move with it. Default false.
    float inherit;    ///< The share of the muzzle's velocity that a volley left behind keeps.

    // Of phases.
    bw_bool together; ///< Whether they run side by side, until all have ended, or in sequence.
    /// How many times they run. Default 1; may be BW_UNLIMITED. A run that takes no time is the
    /// last.
    uint32_t loops;

    /// Carries an emitter of either kind this far, in the world's axes. Its formulas may use `t`,
    /// the time since the emitter, or its phase, began. What follows the emitter goes along the
    /// path, even after the emitter has ended; of moves inside one another, along the inner two.
    /// A new version of the type, or a new value of a parameter, changes the path at once.
    bw_vec3 move;
    uint32_t reserved[7];
    /// Optional (see definitions.h), for its own numbers, its beam's and its phases'. But for those
    /// of `move` and of phases, they may use `volley` and `random`. `delay`, `count` and `loops`
    /// are worked out as it starts, a phase's as that begins, and the others for each volley.
    const char *formulas;
} bw_emitter_def;

/// An emitter, as it is now.
typedef struct bw_emitter_state {
    bw_emitter_type_id type; ///< Null for a single delayed attack, bullet or beam.
    bw_target_id attached_to;
    bw_target_id target;
    uint64_t user_data;
    uint64_t volleys; ///< That have fallen due, in all of its phases.
    double age;       ///< Negative while it waits to start.
    double time_scale;
    bw_transform transform; ///< In the world.
    uint32_t phase;         ///< Which of its own phases is running, if they are in sequence.
    uint32_t loop;          ///< How many times they have all run.
    uint32_t reserved[9];
} bw_emitter_state;

/// An emitter that fires once a second for ever, with nothing to fire yet.
BW_API bw_emitter_def bw_emitter_def_default(void);

/// A phase that runs `emitter` until that ends.
BW_API bw_phase bw_phase_default(bw_emitter_type_id emitter);

/// Defines an emitter type, or replaces the one that has the same name. A running emitter keeps its
/// schedule, but each volley and each new phase uses the latest version of what it names.
BW_API bw_emitter_type_id bw_emitter_type_create(bw_world *world, const bw_emitter_def *def);

/// The emitter type called `name`, or a null id.
BW_API bw_emitter_type_id bw_emitter_type_find(const bw_world *world, const char *name);

/// Starts an emitter, and fires what is due at once. With `def->age` that includes every earlier
/// volley that would still be alive, each as old as it would be by now. A volley that must know how
/// fast a new or teleported target moves, to lead it or to inherit from it, waits for the start of
/// the next step.
/// `def->volley` is added to its volley numbers.
/// It takes one of `max_emitters`, and so does each running phase. It ends by itself after its last
/// volley or phase, so the id may be stale already; it is null only if the call is refused.
BW_API bw_emitter_id bw_emitter_start(bw_world *world, bw_emitter_type_id type,
                                      const bw_fire_def *def);

// Each of these four acts `delay` seconds from now, at that exact moment inside a later step, or at
// once if `delay` is 0. What waits is an emitter, which bw_emitter_stop calls off. A drift by
// `def->velocity` begins when the wait is over.

/// As bw_emitter_start, later.
BW_API bw_emitter_id bw_emitter_start_after(bw_world *world, bw_emitter_type_id type,
                                            const bw_fire_def *def, double delay);
/// As bw_attack_fire, later. The volley event names the attack.
BW_API bw_emitter_id bw_attack_fire_after(bw_world *world, bw_pattern_id pattern,
                                          const bw_fire_def *def, double delay);
/// As bw_bullet_shoot, later. The volley event names the bullet.
BW_API bw_emitter_id bw_bullet_shoot_after(bw_world *world, bw_bullet_type_id type,
                                           const bw_shot *shot, double delay);
/// As bw_beam_fire, later. The volley event names the beam.
BW_API bw_emitter_id bw_beam_fire_after(bw_world *world, const bw_beam_def *beam,
                                        const bw_fire_def *def, double delay);

/// Whether `emitter` is running or waiting to. A stale id is no error here.
BW_API bw_bool bw_emitter_is_alive(const bw_world *world, bw_emitter_id emitter);

/// Reads an emitter into `state`.
BW_API bw_result bw_emitter_get(bw_world *world, bw_emitter_id emitter, bw_emitter_state *state);

/// Writes up to `capacity` of the emitters that the host started to `emitters`, and returns how
/// many there are.
BW_API size_t bw_emitters_list(const bw_world *world, bw_emitter_id *emitters, size_t capacity);

/// Ends an emitter. What it has fired flies on.
BW_API bw_result bw_emitter_stop(bw_world *world, bw_emitter_id emitter);

/// Starts an emitter afresh as another type, with the same id, place and target.
BW_API bw_result bw_emitter_switch(bw_world *world, bw_emitter_id emitter, bw_emitter_type_id type);

/// Begins phase number `phase` of an emitter whose phases are in sequence, at once.
BW_API bw_result bw_emitter_set_phase(bw_world *world, bw_emitter_id emitter, uint32_t phase);

/// Carries an emitter to `transform` during the next step, firing on the way. This detaches it and
/// ends its drift.
BW_API bw_result bw_emitter_move(bw_world *world, bw_emitter_id emitter, bw_transform transform);

/// Puts an emitter at `offset` from a target, or from one of its parts if `part` is not null, and
/// carries it there from now on. If the target is removed, the emitter stays where it is.
BW_API bw_result bw_emitter_attach(bw_world *world, bw_emitter_id emitter, bw_target_id target,
                                   bw_part_id part, bw_transform offset);

/// Leaves an emitter where it is now.
BW_API bw_result bw_emitter_detach(bw_world *world, bw_emitter_id emitter);

/// Sets what an emitter aims at and its later bullets home on. Either id may be null.
BW_API bw_result bw_emitter_set_target(bw_world *world, bw_emitter_id emitter, bw_target_id target,
                                       bw_part_id part);

/// Sets how fast an emitter's schedule runs, from 0, which holds its fire, to 1000.
BW_API bw_result bw_emitter_set_time_scale(bw_world *world, bw_emitter_id emitter, double scale);

BW_END_DECLS

#endif

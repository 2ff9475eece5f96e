// Lasers: straight beams, and curved ones that lie along the path of a bullet.
//
// A beam gives each target, part or shootable bullet that it hurts one hit event a step, with the
// outcome BW_OUTCOME_BEAM and the damage for the time that it touched. It is swept, so nothing
// slips between two steps.
#ifndef BULLETWEAVE_BEAMS_H
#define BULLETWEAVE_BEAMS_H

#include <bulletweave/attacks.h>
#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// The most points along a beam.
#define BW_MAX_BEAM_POINTS 32

/// The most graze rings that one beam counts as being in at once.
#define BW_MAX_BEAM_RINGS 8

/// What a beam is like. It warns at the ages [0, warning), then burns for `duration`.
typedef struct bw_beam_def {
    double warning;  ///< Seconds in which it shows and does no harm.
    double duration; ///< Default 1; may be BW_FOREVER.
    double turn;     ///< Of a straight beam: radians per second about `axis`, while it burns.
    double tail;    ///< Of a curved beam: the seconds of its head's path that it covers. Default 1.
    bw_vec3 axis;   ///< In the pattern's axes. Default (0, 0, 1).
    float length;   ///< Of a straight beam that meets no wall. Default 100.
    float radius;   ///< Default 0.1; may be 0.
    float damage;   ///< Per second. Default 1.
    uint32_t hurts; ///< Groups that take its damage. Default BW_GROUP_ALL.
    /// Groups at which a straight beam ends. Default none. A target in both masks takes the damage
    /// and shields what lies behind it.
    uint32_t stopped_by;
    uint32_t color; ///< 0xRRGGBBAA, for the host. Default opaque white.
    /// Whether it burns every part of a compound in its way. By default it burns only the first.
    bw_bool by_part;
    /// Whether it grazes the targets that it hurts, by their own settings, each time that it comes
    /// into a ring. The end of its burning counts as leaving. Default false.
    bw_bool grazes;
    uint32_t reserved[7];
} bw_beam_def;

/// A beam, as it is now.
typedef struct bw_beam_state {
    bw_beam_def def;
    bw_bullet_id head; ///< Null for a straight beam.
    bw_target_id attached_to;
    bw_target_id stopped_on; ///< The target at which it ends, or null.
    uint64_t user_data;
    double age;
    bw_vec3 from;   ///< Its muzzle, or the end of its tail.
    bw_vec3 to;     ///< Its tip.
    bw_vec3 normal; ///< Out of the surface at which it ends; zero if there is none.
    uint32_t team;
    bw_bool burning; ///< False while it warns.
    uint32_t reserved[9];
} bw_beam_state;

/// A beam that burns at once, for a second, through everything.
BW_API bw_beam_def bw_beam_def_default(void);

/// Fires a straight beam from `def->transform` along the forward axis. It drifts, is attached and
/// passes through its shooter and team as an attack does. It ends if what carries it breaks.
BW_API bw_beam_id bw_beam_fire(bw_world *world, const bw_beam_def *beam, const bw_fire_def *def);

/// Starts a curved beam behind the bullet `head`, with that bullet's shooter, team and user data.
/// When the head dies, the tail runs on to where that happened and the beam ends.
BW_API bw_beam_id bw_beam_follow(bw_world *world, const bw_beam_def *beam, bw_bullet_id head);

/// Whether `beam` is alive. A stale id is no error here.
BW_API bw_bool bw_beam_is_alive(const bw_world *world, bw_beam_id beam);

/// Reads a beam into `state`.
BW_API bw_result bw_beam_get(bw_world *world, bw_beam_id beam, bw_beam_state *state);

/// Writes up to `capacity` of the points along a beam to `points`, from `from` to `to`, and returns
/// how many it has: 2 if it is straight, and from 2 to BW_MAX_BEAM_POINTS if it is curved.
BW_API size_t bw_beam_points(bw_world *world, bw_beam_id beam, bw_vec3 *points, size_t capacity);

/// Writes up to `capacity` of the world's beams to `beams`, and returns how many it has.
BW_API size_t bw_beams_list(const bw_world *world, bw_beam_id *beams, size_t capacity);

/// Ends a beam at once. The head of a curved beam flies on.
BW_API bw_result bw_beam_stop(bw_world *world, bw_beam_id beam);

// These three take straight beams only. What a beam has turned by `turn` comes on top.

/// Carries a beam's muzzle to `transform` during the next step, sweeping the beam on the way. This
/// detaches it and ends its drift.
BW_API bw_result bw_beam_move(bw_world *world, bw_beam_id beam, bw_transform transform);

/// Puts a beam's muzzle at `offset` from a target, or from one of its parts if `part` is not null,
/// and carries it there from now on.
BW_API bw_result bw_beam_attach(bw_world *world, bw_beam_id beam, bw_target_id target,
                                bw_part_id part, bw_transform offset);

/// Leaves a beam's muzzle where it is now.
BW_API bw_result bw_beam_detach(bw_world *world, bw_beam_id beam);

BW_END_DECLS

#endif

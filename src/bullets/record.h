// What a bullet keeps besides its motion. Kernels never read these.
#ifndef BW_BULLETS_RECORD_H
#define BW_BULLETS_RECORD_H

#include "base/ticks.h"

#include <bulletweave/bullet_types.h>

typedef enum bw_bullet_flag {
    BW_HEADS_BEAM = 1 << 0, ///< A curved beam has been started behind it.
    BW_REBOUNDED = 1 << 1,  ///< It has left a surface, which it may still be touching.
    BW_LANDED = 1 << 2,
    BW_ROLLED = 1 << 3, ///< Its last contact set it rolling along `ground`.
    BW_STUCK = 1 << 4,
    BW_HAS_BECOME = 1 << 5,    ///< Its age counts from a change of type, and not from its birth.
    BW_MEETS_SHOOTER = 1 << 6, ///< It is a ricochet that can hit its own shooter.
    BW_LATE = 1 << 7,          ///< It has yet to sweep the age that it was fired with.
} bw_bullet_flag;

/// What every bullet has.
typedef struct bw_record {
    bw_bullet_id id;
    uint64_t user_data;
    uint32_t shooter; ///< The generation of a target, which no other target shares; or 0.
    uint16_t team;
    uint8_t flags;
    uint8_t depth; ///< How many of its latest ancestors fired children as soon as they were born.
} bw_record;

/// What few bullets need. It is not touched, or even zeroed, until one does.
typedef struct bw_cold {
    bw_ticks stopped_at; ///< When it last met something that stops it.
    bw_target_id goal;   ///< What it homes on. For a leaf, all zero stands for its attack's.
    union {
        bw_vec3 ground; ///< A normal.
        bw_vec3 offset; ///< Of a stuck bullet, in the frame of its piece.
    };
    uint32_t piece, generation; ///< What it is stuck to.
    float scale;                ///< Of its radius, from a formula and from the tree that it left.
    uint16_t pierces, bounces;
    uint16_t rounds; ///< Its stops in the substep of `stopped_at`.
    uint16_t wedged; ///< Those in a row that found it deep inside a shape.

    // Of changes with `over`.
    bw_ticks speed_until, turn_until; ///< The ages at which they are complete.
    float final_speed, turn_rate;

    bw_vec3 origin;  ///< From which its damage falls, if its type needs that.
    float damage;    ///< That it has taken.
    uint32_t spent;  ///< A bit for each of its type's changes that has found a target near.
    uint32_t fields; ///< The `bit` of each field that it is inside.
    uint16_t edges;  ///< That it has wrapped or reflected at.
    uint16_t flips;  ///< Its latest changes of type that came at once, one on the other.
    uint32_t seed;   ///< Its own, if it is free; or 0.
} bw_cold;

#endif

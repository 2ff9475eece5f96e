// What a bullet keeps besides its motion. Kernels never read these.
#ifndef BW_BULLETS_RECORD_H
#define BW_BULLETS_RECORD_H

#include "base/ticks.h"

#include <bulletweave/bullet_types.h>

typedef enum bw_bullet_flag {
    BW_REBOUNDED = 1 << 2, ///< It has left a surface, which it may still be touching.
    BW_LANDED = 1 << 3,
    BW_STUCK = 1 << 4,
    BW_CROWDED = 1 << 5,    ///< It has had to forget a passage that may still be open.
    BW_HEADS_BEAM = 1 << 6, ///< A curved beam has been started behind it.
} bw_bullet_flag;

/// What every bullet has.
typedef struct bw_record {
    bw_bullet_id id;
    bw_ticks born; ///< When a free bullet's age was 0. One in a tree has its attack's age.
    uint64_t user_data;
    uint32_t shooter; ///< The generation of a target, which no other target shares; or 0.
    uint16_t team;
    uint8_t flags;
    uint8_t airborne; ///< Steps since a landed bullet last touched the ground.
} bw_record;

/// A target or part that a piercing bullet is passing through.
typedef struct bw_passage {
    uint32_t key; ///< See bw_piece_key; 0 if unused.
    float due;    ///< The bullet's age at which it may hit again.
} bw_passage;

/// What few bullets need. It is not touched, or even zeroed, until one does.
typedef struct bw_cold {
    union {
        bw_passage passages[BW_MAX_PASSAGES]; ///< The latest first.
        struct {
            bw_vec3 offset; ///< In the frame of the piece.
            uint32_t piece, generation;
        } stuck;
    };
    bw_target_id goal; ///< What it homes on.
    float scale;       ///< Of its radius, from the tree that it left.
    uint32_t grazed;   ///< The generation of the last target that it grazed or hit in a ring.
    uint16_t pierces, bounces;
} bw_cold;

#endif

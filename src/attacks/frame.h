// One branch of one attack at one moment: each layer's amount, worked out once for all its nodes.
#ifndef BW_ATTACKS_FRAME_H
#define BW_ATTACKS_FRAME_H

#include "attacks/attack.h"
#include "base/simd.h"
#include "bullets/motion.h"

/// A stage at one moment. Spins are folded into the fan that follows them.
typedef struct bw_op {
    const bw_stage *stage;
    uint32_t kind; ///< A bw_op_kind.
    float count;
    float amount; ///< For a rotation, in turns.
    float first;  ///< The turns of a spin, or of a fan's child 0.
    bw_vec3 scale;
} bw_op;

typedef struct bw_frame {
    const bw_pattern *pattern;
    uint32_t seed;
    uint32_t op_count;
    uint32_t split, inner; ///< As in its branch, but counting ops.
    float radius_scale;
    bool is_flat; ///< Its leaves only turn about Z.
    bw_transform pose;

    bw_op ops[BW_MAX_LAYERS];
    bw_varied_branch varied;
} bw_frame;

/// Up to a block's worth of leaves of one branch of an attack, in ascending order.
typedef struct bw_leaves {
    uint32_t attack, count;
    const uint32_t *numbers;
} bw_leaves;

/// Writes the positions and turns of `count` leaves, given in ascending order, to `out` from
/// `first` on. These kernels read and write whole vectors, and so up to BW_LANES - 1 items past
/// `count`. A leaf's bits do not depend on which others are placed with it. `ahead` may be null.
BW_KERNEL_DECLARE(void, bw_place_leaves,
                  (const bw_frame *frame, const uint32_t *leaves, uint32_t count, bw_points *out,
                   uint32_t first, bw_lookahead *ahead));

/// Writes the four columns of the leaves' rotations, from a pattern's axes to the world.
BW_KERNEL_DECLARE(void, bw_orient_leaves,
                  (const bw_frame *frame, const uint32_t *leaves, uint32_t count,
                   float *const columns[4]));

/// Sets the bits of the rows of a block whose owner is not that of the row before, and starts to
/// fetch their attacks. A run of rows with one owner holds ascending leaves, once it has a live
/// one.
BW_KERNEL_DECLARE(void, bw_find_runs,
                  (const bw_attacks *attacks, const bw_rows *rows, uint32_t block,
                   uint32_t starts[BW_BLOCK_WORDS]));

/// Chooses a frame's attack and branch.
BW_INLINE void bw_frame_open(bw_frame *frame, const bw_attacks *attacks, uint32_t owner) {
    const uint32_t attack = bw_owner_attack(owner);
    frame->pattern = bw_attack_pattern(attacks, attack);

    frame->seed = attacks->items[attack].seed;
    bw_branch_vary(&frame->varied, frame->pattern, bw_owner_branch(owner),
                   &attacks->extras[attack].arguments);
}

/// Works out the layers of an open frame at an age, and leaves its pose.
void bw_frame_set_age(bw_frame *frame, bw_ticks age);

/// Works out an open frame of `attack` at a moment of `step`.
BW_INLINE void bw_frame_set(bw_frame *frame, const bw_attacks *attacks, uint32_t attack,
                            bw_span step, bw_ticks moment) {
    const bw_attack *const item = &attacks->items[attack];
    const bw_ticks age = bw_attack_drawn_age(attacks, attack, moment);
    frame->pose = item->moves || item->drifts ? bw_attack_pose(attacks, attack, step, moment, age)
                                              : item->pose;
    bw_frame_set_age(frame, age);
}

/// Writes the origins of up to BW_LANES nodes above a frame's split, from `first` on. Returns how
/// far from its node's origin a leaf can be, or infinity if the layers give no simple bound.
double bw_frame_bound_nodes(bw_frame *frame, bw_simd simd, uint32_t first, uint32_t count,
                            bw_points *origins);

/// The position of one leaf.
bw_vec3 bw_frame_position(const bw_frame *frame, bw_simd simd, uint32_t leaf);

/// The rotation of one leaf, from a pattern's axes to the world.
bw_quat bw_frame_rotation(const bw_frame *frame, bw_simd simd, uint32_t leaf);

/// Writes the velocities of leaves of an open frame, at a moment of `step`, to `out` from `first`
/// on. One at rest creeps along its heading. It overwrites the frame. What `is_drawn` is
/// quicker, and has other last bits.
void bw_frame_velocities(bw_frame *frame, const bw_attacks *attacks, bw_simd simd,
                         const bw_leaves *leaves, bw_span step, bw_ticks moment, bw_points *out,
                         uint32_t first, bool is_drawn);

/// Likewise, for one leaf.
bw_vec3 bw_frame_velocity(bw_frame *frame, const bw_attacks *attacks, bw_simd simd, uint32_t attack,
                          uint32_t leaf, bw_span step, bw_ticks moment);

#endif

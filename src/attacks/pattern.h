// A pattern as the world stores it: each way from its root to a bullet is a flat branch of stages.
//
// A leaf is numbered within its branch. The digits of that number, with the stages' counts as
// radices and the last stage as the lowest digit, pick its child at each stage.
#ifndef BW_ATTACKS_PATTERN_H
#define BW_ATTACKS_PATTERN_H

#include "attacks/layers/stage.h"

#include <bulletweave/attacks.h>

typedef struct bw_branch {
    bw_span active;   ///< The ages at which all of its layers are.
    bw_ticks release; ///< The age at which its bullets go free, or BW_NEVER.
    uint32_t stages;  ///< An offset in its pattern.
    uint32_t stage_count;
    bw_bullet_type_id bullet; ///< Unless a stage has types of its own.
    uint32_t leaves;          ///< At most BW_MAX_ATTACK_BULLETS + 1.
    uint32_t nodes;           ///< Below the root, leaves included.
    /// A large branch places the `inner` points of the stages from `split` on once, and maps them
    /// with one matrix for each node above. For any other, `split` is BW_NONE.
    uint32_t split, inner;
    bool has_breaks; ///< Whether any of its amounts waits, loops or has keyframes.
    bool resizes;
    bool bends; ///< If not, each leaf keeps one velocity.
    uint8_t unused[5];
} bw_branch;

typedef struct bw_stage_variation {
    bw_variation variation;
    uint32_t ordinal; ///< Of the stages that it changes.
} bw_stage_variation;

/// Its branches are followed by its variations, their stages and their layers' data.
typedef struct bw_pattern {
    uint32_t branch_count;
    uint32_t variation_count;
    uint32_t palettes; ///< The offset of its looks, which end it; see palette.h.
    uint32_t unused;
    bw_branch branches[];
} bw_pattern;

/// A branch with the variations of one attack applied. `branch` and `stages` may point into it.
typedef struct bw_varied_branch {
    const bw_branch *branch;
    const bw_stage *stages;
    bw_branch own_branch;
    bw_stage own_stages[BW_MAX_LAYERS];
} bw_varied_branch;

/// Checks `def` and makes a version of it, or returns BW_NONE.
uint32_t bw_pattern_compile(bw_registry *patterns, const bw_pattern_context *context,
                            const bw_pattern_def *def, bool staged);

/// Derives a branch's counts and its split from its stages.
void bw_branch_derive(bw_branch *branch, const bw_stage *stages);

/// Writes what each variation adds for one firing. With no seed, every draw is at its largest.
void bw_pattern_draw(const bw_pattern *pattern, const bw_parameters *parameters, uint32_t volley,
                     const uint32_t *seed, float offsets[BW_MAX_VARIATIONS]);

/// Points `varied` at a copy of what it points to, with `offsets` added.
void bw_branch_apply(bw_varied_branch *varied, const bw_pattern *pattern, const float *offsets);

/// Counts the bullets and the nodes of one firing.
bw_pattern_info bw_pattern_count(const bw_pattern *pattern, const float *offsets);

/// What is at an offset in a pattern.
BW_INLINE const void *bw_pattern_data(const bw_pattern *pattern, uint32_t offset) {
    return (const unsigned char *)pattern + offset;
}

BW_INLINE bw_pattern_id bw_pattern_id_of(const bw_registry *patterns, uint32_t version) {
    const bw_handle id = bw_registry_id(patterns, version);
    return (bw_pattern_id){id.index, id.generation};
}

/// Gives a branch as it is for an attack with these offsets.
BW_INLINE void bw_branch_vary(bw_varied_branch *varied, const bw_pattern *pattern, uint32_t branch,
                              const float *offsets) {
    varied->branch = &pattern->branches[branch];
    varied->stages = bw_pattern_data(pattern, varied->branch->stages);
    if (pattern->variation_count > 0) {
        bw_branch_apply(varied, pattern, offsets);
    }
}

#endif

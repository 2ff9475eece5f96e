// A pattern as the world stores it: each way from its root to a bullet is a flat branch of stages.
//
// A leaf is numbered within its branch. The digits of that number, with the stages' counts as
// radices and the last stage as the lowest digit, pick its child at each stage.
#ifndef BW_ATTACKS_PATTERN_H
#define BW_ATTACKS_PATTERN_H

#include "attacks/layers/live.h"

#include <bulletweave/attacks.h>

typedef struct bw_branch {
    bw_span active;         ///< The ages at which all of its layers are.
    bw_ticks release;       ///< The age at which its bullets go free, or BW_NEVER.
    bw_ticks plain_release; ///< What the arms that have no formula for it say.
    uint32_t stages;        ///< An offset in its pattern.
    uint32_t stage_count;
    bw_bullet_type_id bullet; ///< Unless a stage has types of its own.
    uint32_t leaves;          ///< At most BW_MAX_ATTACK_BULLETS + 1.
    uint32_t nodes;           ///< Below the root, leaves included.
    /// A large branch places the `inner` points of the stages from `split` on once, and maps them
    /// with one matrix for each node above. For any other, `split` is BW_NONE.
    uint32_t split, inner;
    bool has_breaks; ///< Whether any of its amounts waits, loops, has keyframes or may jump.
    bool resizes;
    bool bends; ///< If not, each leaf keeps one velocity.
    uint8_t unused[5];
    /// The offsets of the formulas of its arms' `release`, and then zeros.
    uint32_t releases[BW_MAX_FORK_DEPTH + 2];
} bw_branch;

/// Its branches are followed by their stages, and those by the formulas and data of its layers.
typedef struct bw_pattern {
    uint8_t parameters[BW_MAX_PATTERN_PARAMETERS]; ///< The indices of those that it names.
    uint32_t parameter_count;
    uint32_t branch_count;
    bw_bool varies;    ///< From attack to attack.
    uint32_t palettes; ///< The offset of its looks, which end it; see palette.h.
    bw_branch branches[];
} bw_pattern;

/// A branch as it is for one attack. `branch` and `stages` may point into it.
typedef struct bw_varied_branch {
    const bw_branch *branch;
    const bw_stage *stages;
    bw_live live;
    bw_branch own_branch;
    bw_stage own_stages[BW_MAX_LAYERS];
} bw_varied_branch;

/// Checks `def` and makes a version of it, or returns BW_NONE.
uint32_t bw_pattern_compile(bw_registry *patterns, const bw_pattern_context *context,
                            const bw_pattern_def *def, bool staged);

/// Derives all that follows from a branch's stages and its formulas.
void bw_branch_derive(bw_branch *branch, const bw_stage *stages, bw_live live);

/// The arguments of one firing; all zero if the pattern does not vary.
bw_arguments bw_pattern_draw(const bw_pattern *pattern, const bw_parameters *parameters,
                             uint32_t volley, uint32_t seed);

/// Points `varied` at a copy of what it points to, with its formulas worked out.
void bw_branch_apply(bw_varied_branch *varied, bool at_most);

/// Counts the bullets and the nodes of one firing, or `at_most` of any with another seed.
bw_pattern_info bw_pattern_count(const bw_pattern *pattern, const bw_arguments *arguments,
                                 bool at_most);

/// What is at an offset in a pattern.
BW_INLINE const void *bw_pattern_data(const bw_pattern *pattern, uint32_t offset) {
    return (const unsigned char *)pattern + offset;
}

BW_INLINE bw_pattern_id bw_pattern_id_of(const bw_registry *patterns, uint32_t version) {
    const bw_handle id = bw_registry_id(patterns, version);
    return (bw_pattern_id){id.index, id.generation};
}

/// Gives a branch as its pattern stores it.
BW_INLINE void bw_branch_open(bw_varied_branch *varied, const bw_pattern *pattern, uint32_t branch,
                              const bw_arguments *arguments) {
    varied->branch = &pattern->branches[branch];
    varied->stages = bw_pattern_data(pattern, varied->branch->stages);
    varied->live = (bw_live){pattern, arguments};
}

/// Gives a branch as it is for an attack with these arguments, which must outlast `varied`.
BW_INLINE void bw_branch_vary(bw_varied_branch *varied, const bw_pattern *pattern, uint32_t branch,
                              const bw_arguments *arguments) {
    bw_branch_open(varied, pattern, branch, arguments);
    if (pattern->varies) {
        bw_branch_apply(varied, false);
    }
}

#endif

// Attacks in flight: their clocks, their poses and their trees.
#ifndef BW_ATTACKS_ATTACK_H
#define BW_ATTACKS_ATTACK_H

#include "attacks/tree.h"
#include "base/expressions/route.h"
#include "bullets/owner.h"
#include "bullets/rows.h"

/// What every step reads of an attack: one cache line.
typedef struct bw_attack {
    bw_ticks since; ///< When it was fired, or last changed its time scale...
    bw_ticks age;   ///< ...and its age then.
    /// At the end of the step, before drift. Its rotation includes the world's basis.
    bw_transform pose;
    float time_scale;
    uint32_t pattern; ///< A version.
    uint32_t seed;
    uint32_t root;
    bool moves; ///< Its pose at the start of the step is not `pose`.
    bool drifts;
    bool has_own_seed; ///< Its bullets have theirs from it.
    bool jumped;       ///< Its rows do not hold the positions at which the next sweep starts.
} bw_attack;

/// How an attack gets its next pose.
typedef enum bw_attachment {
    BW_ATTACHMENT_NONE,
    BW_ATTACHMENT_MOVE,      ///< It goes to `offset`.
    BW_ATTACHMENT_ATTACHING, ///< It goes to `offset` from its carrier.
    BW_ATTACHMENT_ATTACHED,  ///< It is there already, and follows the carrier's teleports too.
    BW_ATTACHMENT_FOLLOWING, ///< It is at `offset` from an emitter, which is its carrier.
} bw_attachment;

/// The rest of an attack.
typedef struct bw_attack_extra {
    uint64_t user_data;
    bw_ticks pruned_at; ///< The latest moment of this step at which it lost a bullet.
    bw_target_id goal;  ///< What its bullets home on once they are free.
    bw_transform start; ///< Its pose at the start of the step, if it moves.
    bw_transform offset;
    bw_vec3 pivot;           ///< The point, in its own frame, that goes straight while it moves.
    bw_vec3 velocity;        ///< It drifts by this times its age...
    float head_start;        ///< ...and these seconds, for which its emitter had drifted before.
    uint32_t attachment : 3; ///< A bw_attachment.
    uint32_t carrier : 29;   ///< A piece of a target, or an emitter.
    uint32_t carrier_generation;
    uint32_t bullets;
    float past_scale;       ///< Its time scale before `since`, by which the last step is drawn.
    bool drifts_with_world; ///< It has its drift from an emitter, and no time scale acts on that.
    bw_arguments arguments;
    bw_route route; ///< Of the emitter that it follows, or has followed. It is part of its drift.
} bw_attack_extra;

BW_INLINE void bw_attack_set_attachment(bw_attack_extra *extra, uint32_t attachment,
                                        uint32_t carrier, uint32_t generation) {
    extra->attachment = attachment & 7u;
    extra->carrier = carrier & 0x1fffffffu;
    extra->carrier_generation = generation;
}

typedef struct bw_attacks {
    bw_pool pool;
    bw_attack *items;
    bw_attack_extra *extras;
    bw_index_set moving; ///< Those that move, have jumped or have a attachment.
    bw_nodes nodes;
    bw_registry *patterns;
    const bw_routes *routes;
} bw_attacks;

void bw_attacks_carve(bw_attacks *attacks, bw_arena *arena, bw_registry *patterns,
                      uint32_t max_attacks, uint32_t max_nodes);

/// The bullet types of a branch's leaves.
typedef struct bw_type_cycle {
    const bw_bullet_type_id *types;
    uint32_t type_count;
    uint32_t children; ///< Of the stage across which they alternate.
    uint32_t below;    ///< Leaves under each of those children.
} bw_type_cycle;

bw_type_cycle bw_branch_types(const bw_pattern *pattern, const bw_branch *branch,
                              const bw_stage *stages);

/// Those of a pattern's branch as it was defined. Its formulas change only how they alternate.
BW_INLINE bw_type_cycle bw_defined_types(const bw_pattern *pattern, uint32_t branch) {
    const bw_branch *const defined = &pattern->branches[branch];
    return bw_branch_types(pattern, defined, bw_pattern_data(pattern, defined->stages));
}

/// Checks that every bullet type that a pattern fires still exists.
bool bw_pattern_check_types(const bw_pattern *pattern, const bw_registry *types, bw_errors *errors);

/// Expands a new attack into its tree and its bullets, which all fit, with copies of `record`.
void bw_attack_expand(bw_attacks *attacks, bw_rows *rows, uint32_t attack, const bw_record *record);

/// Frees an attack whose tree is gone. This may free the version of its pattern.
void bw_attack_free(bw_attacks *attacks, uint32_t attack);

/// The moment at which an attack reaches an age: `since` if it was past it then, or BW_NEVER.
bw_ticks bw_attack_moment(const bw_attack *attack, bw_ticks age);

/// The pose of an attack that moves, before drift, at a fraction of the step.
bw_pose bw_attack_carried_pose(const bw_attacks *attacks, uint32_t attack, double fraction);

/// An attack's pose, with its drift, at a moment of `step` when it has the given age.
bw_transform bw_attack_pose(const bw_attacks *attacks, uint32_t attack, bw_span step,
                            bw_ticks moment, bw_ticks age);

/// An attack's age at a moment. Before `since` it holds still.
BW_INLINE bw_ticks bw_attack_age(const bw_attack *attack, bw_ticks moment) {
    const bw_ticks elapsed = bw_later(moment - attack->since, 0);
    if (attack->time_scale == 1.0f) {
        return attack->age + elapsed;
    }
    return bw_earlier(attack->age + bw_ticks_scaled(elapsed, attack->time_scale), BW_NEVER - 1);
}

/// Likewise, as if it had no time scale.
BW_INLINE bw_ticks bw_unscaled_age(const bw_attack *attack, bw_ticks moment) {
    return attack->age + (moment - attack->since);
}

/// As bw_attack_age, but it goes back through a change of time scale at the end of the last step.
BW_INLINE bw_ticks bw_attack_drawn_age(const bw_attacks *attacks, uint32_t attack,
                                       bw_ticks moment) {
    const bw_attack *const item = &attacks->items[attack];
    return moment >= item->since
               ? bw_attack_age(item, moment)
               : bw_later(item->age - bw_ticks_scaled(item->since - moment,
                                                      attacks->extras[attack].past_scale),
                          0);
}

/// Has an attack age at another rate from a moment on.
void bw_attack_rescale(bw_attacks *attacks, uint32_t attack, bw_ticks moment, float scale);

BW_INLINE bw_attack_id bw_attack_id_of(const bw_attacks *attacks, uint32_t attack) {
    return (bw_attack_id){attack, attacks->pool.generations[attack]};
}

BW_INLINE const bw_pattern *bw_attack_pattern(const bw_attacks *attacks, uint32_t attack) {
    return bw_registry_data(attacks->patterns, attacks->items[attack].pattern);
}

BW_INLINE bool bw_attack_has_route(const bw_attacks *attacks, uint32_t attack) {
    return attacks->items[attack].drifts && bw_route_exists(&attacks->extras[attack].route);
}

BW_INLINE bool bw_branch_is_active(const bw_branch *branch, bw_ticks age) {
    return age >= branch->active.start && age < branch->active.end;
}

/// What is wrong with the trees, given rows that are valid; or null.
const char *bw_attacks_validate(const bw_attacks *attacks, const bw_rows *rows);

#endif

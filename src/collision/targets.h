// Targets and their parts.
//
// Both are pieces: a shape with two poses and a health. A target's own piece has the target's
// index, and is followed by its parts, whose poses are relative to it.
#ifndef BW_COLLISION_TARGETS_H
#define BW_COLLISION_TARGETS_H

#include "base/jobs.h"
#include "base/ticks.h"
#include "collision/shapes/solid.h"

#include <bulletweave/targets.h>

/// The most targets, and the most parts.
#define BW_MAX_TARGETS (1u << 20)

typedef struct bw_piece {
    bw_transform from, to;      ///< At the start and the end of the coming, or running, step.
    float scale_from, scale_to; ///< Likewise. A target's scales its parts too.
    bw_solid solid;
    uint32_t target;
    uint32_t next;   ///< The target's next piece, or BW_NONE.
    uint32_t groups; ///< 0 for a part that is in its target's.
    /// How far a point at a distance of 1 can move about its origin in the step: the angle from
    /// `from` to `to`, plus its growth. Derived.
    float turn;
    float reach; ///< From its origin to the farthest point of its shape, at its own scale. Derived.
    float share; ///< Of the damage of a hit on it, that its target takes.
    double health; ///< A float would lose a beam's small damage beside a boss's health.
    double damage;
    bw_ticks broke_at; ///< Of a part, as a target's.
    uint64_t user_data;
} bw_piece;

/// How a target has come to be where it is since the last step.
typedef enum bw_placing {
    BW_PLACED_BY_MOVE,
    BW_PLACED_NEW,         ///< Its velocity is not known yet.
    BW_PLACED_BY_TELEPORT, ///< Likewise, and its parts jump with it.
    BW_PLACED_ALTERED,     ///< By a move, but its shape or its parts have changed at a stroke.
} bw_placing;

typedef struct bw_target {
    bw_ticks broke_at;   ///< When a hit broke it; 0 if none has.
    bw_ticks safe_until; ///< It is invulnerable before this moment.
    uint32_t groups;     ///< That it or any of its parts is in. Derived.
    uint16_t team;
    bool enabled;
    uint8_t placing; ///< A bw_placing.
    float graze_radius, graze_every;
    bw_bool grazes_on_entry;
    float recovery;
    uint32_t part_count;
    uint32_t last;    ///< Its last piece.
    bw_vec3 velocity; ///< Over the last step.
    bw_vec3 center;   ///< Of its bounding sphere, in its own axes and to scale. Derived.
    bw_vec3 drift; ///< From that at the step's end to where it starts, before its scale. Derived.
    float radius;  ///< Of that sphere; infinite for a plane. Derived.
    uint32_t tree; ///< 1 + the index of the hierarchy of its parts, or 0 if it has none. Derived.
    bool is_reshaped; ///< It is stale for more than a move or a scale of its own.
    bool is_ball;     ///< It is a sphere at a scale of 1, with no parts. Derived.
    /// While this is the targets' revision, the broadphase lets through little but its hits.
    uint32_t sifted_at;
} bw_target;

/// A compound of at least this many parts gets a hierarchy of them.
#define BW_MANY_PARTS 16u

/// A hierarchy of a compound's parts, in its own frame before its scale.
typedef struct bw_part_tree {
    bw_bvh bvh;
    bw_bvh_node *nodes;
    bw_bvh_item *order;
    float sorted_size; ///< What bw_bvh_refit returned after the last sort.
    bw_extent extent;  ///< Of all of the compound.
    bw_occupancy grid; ///< The broadphase marks it when it needs it...
    uint32_t *cells;
    float marked_reach; ///< ...for this reach. 0 if the parts have changed since.
} bw_part_tree;

/// The words of a compound's grid for each of its parts.
#define BW_WORDS_A_PART 32u

typedef struct bw_targets {
    bw_pool pool;
    bw_pool parts;
    bw_piece *pieces;
    bw_target *items;
    bw_registry *meshes;
    const struct bw_routes *routes; ///< For the beams that follow emitters among them.
    bw_simd simd;
    uint32_t host_count;  ///< Targets that the host resolves.
    uint32_t graze_count; ///< Targets that have a graze ring.
    uint32_t new_count;   ///< Targets that are not BW_PLACED_BY_MOVE.
    bool are_held;        ///< Late firings are being swept, so nothing has begun the step's move.
    bw_index_set moving;  ///< Pieces that have a move to make, or made one in the last step.

    // The rest is derived; see bw_targets_refresh.
    /// Chains of the targets whose generations leave the same remainder by the capacity: the first
    /// for each remainder, and the next for each target. Each is 1 + an index, or 0.
    uint32_t *chain_heads, *chain_links;
    bw_index_set stale; ///< Targets whose derived fields and boxes are out of date.
    bw_box *boxes;      ///< Each holds its target throughout the step.
    uint32_t revision;  ///< Changes whenever a box does.
    bw_bvh bvh;
    bw_bvh_node *nodes;
    bw_bvh_item *order;  ///< The hierarchy's items. Some may be targets that are gone.
    bw_index_set listed; ///< The targets in `order`.
    uint32_t *places;    ///< Of each of those, in `order`.
    uint32_t *groups;    ///< Of all below each lane of `nodes`.
    bool has_new_groups; ///< Those are out of date.
    uint32_t patches; ///< The boxes that have been changed one by one since the last whole refit.
    uint32_t sorted_count;
    float sorted_size; ///< What bw_bvh_refit returned after the last sort.
    bw_part_tree *trees;
    bw_bvh_node *part_nodes; ///< Shared out among those, as is...
    bw_bvh_item *part_order; ///< ...this...
    uint32_t *part_cells;    ///< ...and this.
    bool has_new_parts;      ///< They must be shared out again.
    bw_index_set marks;      ///< Scratch, for putting pieces in order. Empty between uses.
} bw_targets;

void bw_targets_carve(bw_targets *targets, bw_arena *arena, bw_registry *meshes, bw_simd simd,
                      uint32_t max_targets, uint32_t max_parts);

/// Adds a checked target, for which there is room.
uint32_t bw_targets_add(bw_targets *targets, const bw_target_def *def);

/// Adds a checked part, for which there is room, and returns its piece.
uint32_t bw_targets_add_part(bw_targets *targets, uint32_t target, const bw_part_def *def);

/// Removes a part, or a target with its parts.
void bw_targets_remove(bw_targets *targets, uint32_t piece);

/// Files a target that has been added or loaded under its generation.
void bw_targets_file(bw_targets *targets, uint32_t target);

/// The id of the target that has a generation, as bullets name their shooters. Its index is BW_NONE
/// if that is gone.
bw_target_id bw_shooter_id(const bw_targets *targets, uint32_t generation);

/// Notes that a piece has a new shape, has jumped, has come or is going.
void bw_piece_note_altered(bw_targets *targets, uint32_t piece);

/// Puts a target at `to` at once, with its parts where they were going.
void bw_target_teleport_to(bw_targets *targets, uint32_t target, bw_transform to);

/// Gives a piece another checked shape.
void bw_piece_set_shape(bw_targets *targets, uint32_t piece, const bw_shape *shape);

void bw_piece_set_groups(bw_targets *targets, uint32_t piece, uint32_t groups);

/// Works out the groups of a target from those of its pieces.
void bw_target_gather_groups(bw_targets *targets, uint32_t target);

/// Ends a step: every piece is now where it was going.
void bw_targets_settle(bw_targets *targets, const bw_workers *workers, double seconds);

/// Brings a target's bounding sphere and box up to date.
void bw_target_measure(bw_targets *targets, uint32_t target);

/// Likewise for those of the targets in `bits`, from `first` on, that are balls and have only
/// moved. Returns the rest.
uint32_t bw_balls_measure(bw_targets *targets, uint32_t first, uint32_t bits);

/// Measures a compound's pieces and its drift, and returns its extent before its scale.
bw_extent bw_compound_measure(bw_targets *targets, uint32_t target);

/// The box that holds a measured compound's own shape and its graze ring throughout the step.
bw_box bw_hull_box(const bw_targets *targets, uint32_t target);

/// The box, in its target's frame, that holds a measured part throughout the step.
bw_box bw_part_box(const bw_targets *targets, uint32_t piece);

/// Brings all that is derived up to date. Every sweep needs this first.
void bw_targets_refresh(bw_targets *targets);

/// Likewise, with the help of workers.
void bw_targets_refresh_on(bw_targets *targets, const bw_workers *workers);

/// The hierarchy of a refreshed target's parts, or null if it has few.
BW_INLINE const bw_part_tree *bw_target_tree(const bw_targets *targets, uint32_t target) {
    return targets->items[target].tree != 0 ? &targets->trees[targets->items[target].tree - 1]
                                            : NULL;
}

/// A piece's pose in the world at a fraction of the step.
bw_pose bw_piece_pose(const bw_targets *targets, uint32_t piece, double fraction);

/// Where a point of a piece's shape is in the world at a fraction of the step...
bw_vec bw_piece_to_world(const bw_targets *targets, uint32_t piece, bw_vec local, double fraction);

/// ...and the other way round.
bw_vec bw_piece_to_local(const bw_targets *targets, uint32_t piece, bw_vec point, double fraction);

/// The velocity of the point of a piece that is at `point` at a fraction of a step of `seconds`.
bw_vec bw_piece_velocity(const bw_targets *targets, uint32_t piece, bw_vec point, double fraction,
                         double seconds);

/// The centre of a target's bounding sphere in the world at a fraction of the step.
bw_vec bw_target_center(const bw_targets *targets, uint32_t target, double fraction);

/// Whether that is its origin throughout the step.
BW_INLINE bool bw_target_is_centered(const bw_target *item) {
    return bw_vec3_is_zero(item->center) && bw_vec3_is_zero(item->drift);
}

BW_INLINE void bw_target_mark_stale(bw_targets *targets, uint32_t target) {
    targets->items[target].is_reshaped = true;
    bw_index_set_put(&targets->stale, target, true);
}

/// Notes that a piece of `target` has a new `to`.
BW_INLINE void bw_piece_mark_moving(bw_targets *targets, uint32_t piece, uint32_t target) {
    bw_index_set_put(&targets->moving, piece, true);
    bw_index_set_put(&targets->stale, target, true);
    if (piece != target) {
        bw_target_mark_stale(targets, target);
    }
}

/// Puts a piece where it was going, at the scale that it was going to have.
BW_INLINE void bw_piece_arrive(bw_piece *piece) {
    piece->from = piece->to;
    piece->scale_from = piece->scale_to;
}

/// Notes that a piece has a new `to` or `scale_to`. A part jumps there if its target has jumped.
BW_INLINE void bw_piece_send(bw_targets *targets, uint32_t piece) {
    bw_piece *const sent = &targets->pieces[piece];
    if (sent->target != piece && targets->items[sent->target].placing == BW_PLACED_BY_TELEPORT) {
        bw_piece_arrive(sent);
    }
    bw_piece_mark_moving(targets, piece, sent->target);
}

/// Sends a piece to `to` in the next step.
BW_INLINE void bw_piece_move(bw_targets *targets, uint32_t piece, bw_transform to) {
    targets->pieces[piece].to = to;
    bw_piece_send(targets, piece);
}

/// Whether a piece ends the step as it starts it, relative to its target if it is a part.
BW_INLINE bool bw_piece_is_still(const bw_piece *piece) {
    return bw_transform_equal(&piece->from, &piece->to) && piece->scale_from == piece->scale_to;
}

/// Whether a piece is the size of its solid throughout the step, but for its target's scale.
BW_INLINE bool bw_piece_is_unscaled(const bw_piece *piece) {
    return piece->scale_from == 1.0f && piece->scale_to == 1.0f;
}

/// A piece's own scale at a fraction of the step.
BW_INLINE double bw_own_scale(const bw_piece *piece, double fraction) {
    const double from = (double)piece->scale_from;
    const double to = (double)piece->scale_to;
    return fraction >= 1.0 ? to : from + (to - from) * fraction;
}

/// Whether a target's velocity in the last step is known.
BW_INLINE bool bw_target_has_velocity(const bw_target *item) {
    return item->placing == BW_PLACED_BY_MOVE || item->placing == BW_PLACED_ALTERED;
}

BW_INLINE double bw_largest_scale(const bw_piece *piece) {
    return bw_max((double)piece->scale_from, (double)piece->scale_to);
}

BW_INLINE double bw_least_scale(const bw_piece *piece) {
    return bw_min((double)piece->scale_from, (double)piece->scale_to);
}

/// The change in a piece's own scale in the step, as a share of the least that it has.
BW_INLINE double bw_piece_growth(const bw_piece *piece) {
    return piece->scale_from == piece->scale_to
               ? 0.0
               : bw_largest_scale(piece) / bw_least_scale(piece) - 1.0;
}

/// A piece's scale in the world at a fraction of the step.
BW_INLINE double bw_piece_scale(const bw_targets *targets, uint32_t piece, double fraction) {
    const bw_piece *const own = &targets->pieces[piece];
    const double scale = bw_own_scale(own, fraction);
    return own->target == piece ? scale
                                : scale * bw_own_scale(&targets->pieces[own->target], fraction);
}

/// From a piece's origin to the farthest point of its shape, in the world.
BW_INLINE double bw_piece_reach(const bw_targets *targets, uint32_t piece) {
    const bw_piece *const own = &targets->pieces[piece];
    return (double)own->reach *
           (own->target == piece ? 1.0 : bw_largest_scale(&targets->pieces[own->target]));
}

/// The groups that decide what a contact with a piece does.
BW_INLINE uint32_t bw_piece_groups(const bw_targets *targets, uint32_t piece) {
    const bw_piece *const own = &targets->pieces[piece];
    return own->groups != 0 ? own->groups : targets->pieces[own->target].groups;
}

BW_INLINE uint32_t bw_part_piece(const bw_targets *targets, uint32_t part) {
    return targets->pool.taken.capacity + part;
}

BW_INLINE bool bw_piece_is_part(const bw_targets *targets, uint32_t piece) {
    return piece >= targets->pool.taken.capacity;
}

/// The generation of a piece's id, or 0 if there is no such piece.
BW_INLINE uint32_t bw_piece_generation(const bw_targets *targets, uint32_t piece) {
    const bool is_part = bw_piece_is_part(targets, piece);
    const bw_pool *const pool = is_part ? &targets->parts : &targets->pool;
    const uint32_t index = is_part ? piece - bw_part_piece(targets, 0) : piece;
    return bw_index_set_has(&pool->taken, index) ? pool->generations[index] : 0;
}

BW_INLINE bw_target_id bw_piece_target_id(const bw_targets *targets, uint32_t piece) {
    const uint32_t target = targets->pieces[piece].target;
    return (bw_target_id){target, targets->pool.generations[target]};
}

/// Null for a target's own piece.
BW_INLINE bw_part_id bw_piece_part_id(const bw_targets *targets, uint32_t piece) {
    if (!bw_piece_is_part(targets, piece)) {
        return (bw_part_id){0, 0};
    }
    return (bw_part_id){piece - bw_part_piece(targets, 0), bw_piece_generation(targets, piece)};
}

/// Zero for a target's own piece.
BW_INLINE uint64_t bw_piece_part_user_data(const bw_targets *targets, uint32_t piece) {
    return bw_piece_is_part(targets, piece) ? targets->pieces[piece].user_data : 0;
}

/// Whether a piece, or its target, has run out of health.
BW_INLINE bool bw_piece_is_broken(const bw_targets *targets, uint32_t piece) {
    return targets->pieces[piece].health <= 0.0 ||
           targets->pieces[targets->pieces[piece].target].health <= 0.0;
}

/// Whether a piece and its target are enabled and unbroken.
BW_INLINE bool bw_piece_collides(const bw_targets *targets, uint32_t piece) {
    return targets->items[targets->pieces[piece].target].enabled &&
           !bw_piece_is_broken(targets, piece);
}

/// Whether a piece or its target can break.
BW_INLINE bool bw_piece_is_breakable(const bw_targets *targets, uint32_t piece) {
    return bw_min(targets->pieces[piece].health,
                  targets->pieces[targets->pieces[piece].target].health) < (double)BW_UNBREAKABLE;
}

/// Whether an id names a target that is alive, enabled and unbroken.
BW_INLINE bool bw_target_is_present(const bw_targets *targets, bw_target_id id) {
    return bw_pool_has(&targets->pool, id.index, id.generation) &&
           bw_piece_collides(targets, id.index);
}

/// What is wrong with the targets or their hierarchy, or null.
const char *bw_targets_validate(const bw_targets *targets);

#endif

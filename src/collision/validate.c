// Checks the lists of parts, and that the hierarchy and the grid leave no target out.
#include "collision/broadphase.h"

static bool holds(const bw_box *outer, const bw_box *inner) {
    bool is_within = true;
    for (int axis = 0; axis < 3; axis++) {
        is_within &= outer->low[axis] <= inner->low[axis] && inner->high[axis] <= outer->high[axis];
    }
    return is_within || bw_box_size(inner) < 0.0f;
}

static const char *validate_parts(const bw_targets *targets, uint32_t target) {
    const bw_target *const item = &targets->items[target];
    uint32_t last = target;
    uint32_t groups = 0;
    for (uint32_t i = 0; i <= item->part_count; i++) {
        const uint32_t piece = i == 0 ? target : targets->pieces[last].next;
        BW_REQUIRE(piece != BW_NONE && bw_piece_generation(targets, piece) != 0 &&
                       targets->pieces[piece].target == target,
                   "a target lists a part that is not its own");
        last = piece;
        groups |= targets->pieces[piece].groups;
    }
    BW_REQUIRE(bw_shooter_id(targets, targets->pool.generations[target]).index != BW_NONE,
               "a target is not filed under its generation");
    BW_REQUIRE(groups == item->groups, "a target's groups are not those of its pieces");
    BW_REQUIRE(last == item->last && targets->pieces[last].next == BW_NONE,
               "a target miscounts its parts");
    return NULL;
}

/// Every box that is not stale lies within all the nodes above it.
static const char *validate_hierarchy(const bw_targets *targets) {
    const bw_bvh *const bvh = &targets->bvh;
    BW_REQUIRE(bvh->item_count == targets->listed.count, "the hierarchy miscounts its items");
    for (uint32_t place = 0; place < bvh->item_count; place++) {
        const uint32_t target = targets->order[place].index;
        BW_REQUIRE(bw_index_set_has(&targets->listed, target) && targets->places[target] == place,
                   "the hierarchy has a stray item");
        uint32_t lane = place;
        for (uint32_t level = 0; level < bvh->level_count; level++, lane /= BW_LANES) {
            const bw_box box = bw_bvh_get(targets->nodes + bvh->first[level], lane);
            BW_REQUIRE(bw_index_set_has(&targets->stale, target) ||
                           holds(&box, &targets->boxes[target]),
                       "a node of the hierarchy does not hold its target");
            BW_REQUIRE(targets->has_new_groups ||
                           (targets->items[target].groups &
                            ~targets->groups[bvh->first[level] * BW_LANES + lane]) == 0,
                       "a node of the hierarchy lacks its target's groups");
        }
    }
    return NULL;
}

const char *bw_targets_validate(const bw_targets *targets) {
    const bw_pool *const pool = &targets->pool;
    uint32_t parts = 0;
    uint32_t hosts = 0;
    uint32_t rings = 0;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const char *const problem = validate_parts(targets, i);
        BW_REQUIRE(problem == NULL, problem);
        BW_REQUIRE(bw_index_set_has(&targets->listed, i) || bw_index_set_has(&targets->stale, i),
                   "a target is neither in the hierarchy nor about to be");
        parts += targets->items[i].part_count;
        hosts += targets->pieces[i].solid.kind == BW_SHAPE_HOST ? 1 : 0;
        rings += targets->items[i].graze_radius > 0.0f ? 1 : 0;
    }
    BW_REQUIRE(parts == targets->parts.taken.count, "a part has leaked");
    BW_REQUIRE(hosts == targets->host_count && rings == targets->graze_count,
               "the targets miscount their hosts or graze rings");
    return validate_hierarchy(targets);
}

/// Whether the grid's cell at the middle of a box is marked.
static bool is_marked(const bw_broadphase *broadphase, const bw_box *box) {
    uint32_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float middle = 0.5f * (box->low[axis] + box->high[axis]) * broadphase->inverse_cell;
        const int32_t index = (int32_t)rintf(middle);
        cell |= ((uint32_t)index & broadphase->masks[axis]) << broadphase->shifts[axis];
    }
    return bw_bit(broadphase->cells, cell);
}

const char *bw_broadphase_validate(const bw_broadphase *broadphase, const bw_targets *targets) {
    uint32_t oversized = 0;
    if (broadphase->revision != targets->revision) {
        return NULL; // The next step builds it again.
    }
    for (uint32_t place = 0; place < targets->bvh.item_count; place++) {
        const bw_box box = bw_bvh_get(targets->nodes, place);
        if (((uint32_t)broadphase->gridded[place / BW_LANES] >> place % BW_LANES & 1u) != 0) {
            BW_REQUIRE(is_marked(broadphase, &box), "a target's cell of the grid is not marked");
        } else if (box.low[0] <= box.high[0]) {
            BW_REQUIRE(oversized < broadphase->oversized_count &&
                           holds(&broadphase->oversized[oversized++].box, &box),
                       "a target is neither in the grid nor tested directly");
        }
    }
    return NULL;
}

// Finds the nearest target of some groups, going down the hierarchy's nearest boxes first.
#include "collision/sweep.h"

/// The lanes of a node that are still to be visited, and the squares of their boxes' distances.
typedef struct visit {
    uint32_t node, lanes;
    float squares[BW_LANES];
} visit;

static visit open_node(const bw_targets *targets, uint32_t level, uint32_t index, uint32_t groups,
                       bw_vec point) {
    const uint32_t place = targets->bvh.first[level] + index;
    const bw_bvh_node *const node = &targets->nodes[place];
    const float at[3] = {(float)point.x, (float)point.y, (float)point.z};
    const float rounding = (float)bw_skin(point);
    visit opened = {.node = index};
    for (uint32_t lane = 0; lane < BW_LANES; lane++) {
        if ((targets->groups[place * BW_LANES + lane] & groups) == 0 ||
            node->low[0][lane] > node->high[0][lane]) {
            continue;
        }
        for (int axis = 0; axis < 3; axis++) {
            const float below = node->low[axis][lane] - at[axis];
            const float above = at[axis] - node->high[axis][lane];
            const float gap = (below > above ? below : above) - rounding;
            opened.squares[lane] += gap > 0.0f ? gap * gap : 0.0f;
        }
        opened.lanes |= 1u << lane;
    }
    return opened;
}

/// Takes the nearest lane that is left, or returns BW_NONE if none is within `distance`.
static uint32_t take_nearest(visit *at, double distance) {
    uint32_t nearest = BW_NONE;
    for (uint32_t lanes = at->lanes; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = bw_lowest_bit(lanes);
        nearest = nearest == BW_NONE || at->squares[lane] < at->squares[nearest] ? lane : nearest;
    }
    if (nearest == BW_NONE || (double)at->squares[nearest] > 1.00001 * distance * distance) {
        return BW_NONE;
    }
    at->lanes &= ~(1u << nearest);
    return at->node * BW_LANES + nearest;
}

static bool may_choose(const bw_targets *targets, const bw_choice *choice, uint32_t target) {
    return bw_index_set_has(&targets->pool.taken, target) &&
           bw_filter_chooses(targets, choice->filter, target) &&
           (choice->passages == NULL ||
            !bw_passage_is(bw_passages_find(choice->passages, targets, choice->slot, target),
                           targets, BW_PASSAGE_RECENT));
}

uint32_t bw_targets_nearest(const bw_targets *targets, const bw_choice *choice, bw_vec point,
                            double fraction) {
    const uint32_t levels = targets->bvh.item_count > 0 ? targets->bvh.level_count : 0;
    uint32_t best = BW_NONE;
    double least = choice->range;
    visit path[BW_BVH_LEVELS];
    uint32_t level = levels - 1;
    if (levels > 0) {
        path[level] = open_node(targets, level, 0, choice->filter.groups, point);
    }
    while (level < levels) {
        const uint32_t child = take_nearest(&path[level], least);
        if (child == BW_NONE) {
            level++;
        } else if (level > 0) {
            level--;
            path[level] = open_node(targets, level, child, choice->filter.groups, point);
        } else if (may_choose(targets, choice, targets->order[child].index)) {
            const uint32_t target = targets->order[child].index;
            const double distance =
                bw_length(bw_sub(bw_target_center(targets, target, fraction), point));
            if (distance < least || (distance == least && target < best)) {
                best = target;
                least = distance;
            }
        }
    }
    return best;
}

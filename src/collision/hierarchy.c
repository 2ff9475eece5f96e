// Keeps the hierarchy of the targets, and those of their parts, up to date.
#include "collision/targets.h"

#include <string.h>

/// A hierarchy is sorted again when its lowest nodes have grown by 2 to this power.
#define STALE_GROWTH 0.35f

/// Targets that a thread claims at once.
#define GRAIN 512u

static bw_bvh_item item_of(const bw_box *box, uint32_t index) {
    return (bw_bvh_item){
        {box->low[0] + box->high[0], box->low[1] + box->high[1], box->low[2] + box->high[2]},
        index};
}

/// Gives each compound of many parts its share of the nodes. Its tree is sorted as it is fitted.
static void share_out_trees(bw_targets *targets) {
    bw_bvh_node *nodes = targets->part_nodes;
    bw_bvh_item *order = targets->part_order;
    uint32_t count = 0;
    for (uint32_t i = bw_pool_next(&targets->pool, 0); i != BW_NONE;
         i = bw_pool_next(&targets->pool, i + 1)) {
        bw_target *const item = &targets->items[i];
        item->tree = item->part_count >= BW_MANY_PARTS ? ++count : 0;
        if (item->tree != 0) {
            const bw_bvh bvh = bw_bvh_layout(item->part_count);
            targets->trees[count - 1] = (bw_part_tree){bvh, nodes, order, -HUGE_VALF};
            nodes += bvh.first[bvh.level_count];
            for (uint32_t part = targets->pieces[i].next; part != BW_NONE;
                 part = targets->pieces[part].next) {
                (order++)->index = part;
            }
            bw_target_mark_stale(targets, i);
        }
    }
    targets->has_new_parts = false;
}

static float refit_parts(const bw_targets *targets, bw_part_tree *tree) {
    for (uint32_t i = 0; i < tree->bvh.item_count; i++) {
        const bw_box box = bw_part_box(targets, tree->order[i].index);
        tree->order[i] = item_of(&box, tree->order[i].index);
        bw_bvh_put(tree->nodes, i, &box);
    }
    return bw_bvh_refit(&tree->bvh, tree->nodes);
}

static void fit_parts(const bw_targets *targets, bw_part_tree *tree) {
    if (refit_parts(targets, tree) > tree->sorted_size + STALE_GROWTH) {
        bw_bvh_sort(tree->order, tree->bvh.item_count);
        tree->sorted_size = refit_parts(targets, tree);
    }
}

static void measure_stale(void *data, uint32_t first, uint32_t end) {
    bw_targets *const targets = data;
    const uint32_t *const stale = targets->stale.words;
    for (uint32_t i = bw_bit_next(stale, first, end); i < end; i = bw_bit_next(stale, i + 1, end)) {
        if (!bw_index_set_has(&targets->pool.taken, i)) {
            targets->boxes[i] = bw_box_empty();
            continue;
        }
        bw_target_measure(targets, i);
        if (targets->items[i].tree != 0) {
            fit_parts(targets, &targets->trees[targets->items[i].tree - 1]);
        }
    }
}

static void copy_boxes(void *data, uint32_t first, uint32_t end) {
    bw_targets *const targets = data;
    for (uint32_t i = first; i < end; i++) {
        bw_bvh_put(targets->nodes, i, &targets->boxes[targets->order[i].index]);
    }
}

static float refit(bw_targets *targets, const bw_workers *workers) {
    targets->bvh = bw_bvh_layout(targets->listed.count);
    targets->patches = 0;
    bw_job_run(workers, copy_boxes, targets, targets->listed.count, 4 * GRAIN);
    return bw_bvh_refit(&targets->bvh, targets->nodes);
}

static void list(bw_targets *targets, uint32_t target) {
    targets->places[target] = targets->listed.count;
    targets->order[targets->listed.count] = item_of(&targets->boxes[target], target);
    bw_index_set_add(&targets->listed, target);
}

static void sort(bw_targets *targets, const bw_workers *workers) {
    const bw_pool *const pool = &targets->pool;
    bw_index_set_clear(&targets->listed);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        list(targets, i);
    }
    bw_bvh_sort(targets->order, targets->listed.count);
    for (uint32_t place = 0; place < targets->listed.count; place++) {
        targets->places[targets->order[place].index] = place;
    }
    targets->has_new_groups = true;
    targets->sorted_count = targets->listed.count;
    targets->sorted_size = refit(targets, workers);
}

static void gather_groups(bw_targets *targets) {
    const bw_bvh *const bvh = &targets->bvh;
    memset(targets->groups, 0, bvh->first[bvh->level_count] * sizeof(uint32_t[BW_LANES]));
    for (uint32_t place = 0; place < bvh->item_count; place++) {
        const uint32_t groups = targets->items[targets->order[place].index].groups;
        for (uint32_t level = 0, lane = place; level < bvh->level_count;
             level++, lane /= BW_LANES) {
            targets->groups[bvh->first[level] * BW_LANES + lane] |= groups;
        }
    }
    targets->has_new_groups = false;
}

/// Whether so few targets have changed, of late, that only the nodes above them need refitting.
static bool can_patch(const bw_targets *targets) {
    const uint32_t listed = targets->listed.count;
    return listed == targets->bvh.item_count && 32 * targets->stale.count < listed &&
           targets->patches < listed / 2;
}

static void refit_stale(bw_targets *targets, const bw_workers *workers) {
    const bw_index_set *const stale = &targets->stale;
    const uint32_t listed = targets->listed.count;
    if (can_patch(targets)) {
        for (uint32_t i = bw_index_set_next(stale, 0); i != BW_NONE;
             i = bw_index_set_next(stale, i + 1)) {
            if (bw_index_set_has(&targets->listed, i)) {
                bw_bvh_patch(&targets->bvh, targets->nodes, targets->places[i], &targets->boxes[i]);
            }
        }
        targets->patches += stale->count;
    } else if (listed > targets->sorted_count + targets->sorted_count / 8 ||
               listed > 2 * targets->pool.taken.count ||
               refit(targets, workers) > targets->sorted_size + STALE_GROWTH) {
        sort(targets, workers);
    }
}

void bw_targets_refresh(bw_targets *targets) {
    bw_targets_refresh_on(targets, &(bw_workers){.count = 0});
}

void bw_targets_refresh_on(bw_targets *targets, const bw_workers *workers) {
    bw_index_set *const stale = &targets->stale;
    if (stale->count == 0) {
        return;
    }
    if (targets->has_new_parts) {
        share_out_trees(targets);
    }
    const uint32_t first = bw_index_set_next(stale, 0);
    uint32_t end = 0;
    for (uint32_t i = first; i != BW_NONE; i = bw_index_set_next(stale, end)) {
        end = (i | 31u) + 1;
    }
    end = bw_min_u32(end, stale->capacity);
    if (stale->count > GRAIN) {
        bw_job_run(workers, measure_stale, targets, end, GRAIN);
    } else {
        measure_stale(targets, first, end);
    }
    for (uint32_t word = first / 32; word * 32 < end; word++) {
        const uint32_t unlisted = targets->pool.taken.words[word] & ~targets->listed.words[word];
        for (uint32_t bits = stale->words[word] & unlisted; bits != 0; bits &= bits - 1) {
            list(targets, word * 32 + bw_lowest_bit(bits));
        }
    }
    refit_stale(targets, workers);
    if (targets->has_new_groups) {
        gather_groups(targets);
    }
    bw_index_set_clear(stale);
    targets->revision++;
}

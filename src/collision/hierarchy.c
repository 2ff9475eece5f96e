// Keeps the hierarchy of the targets, and those of their parts, up to date.
#include "collision/targets.h"

#include <string.h>

/// A hierarchy is sorted again when its lowest nodes have grown by 2 to this power.
#define STALE_GROWTH 0.35f

/// Targets that a thread claims at once.
#define GRAIN 512u
/// A target is sorted apart from the rest if it is larger than most by 2 to this power.
#define HUGE_GROWTH 5.0f

static bw_bvh_item item_of(const bw_box *box, uint32_t index) {
    return (bw_bvh_item){
        {box->low[0] + box->high[0], box->low[1] + box->high[1], box->low[2] + box->high[2]},
        index};
}

/// Gives each compound of many parts its share of the nodes. Its tree is sorted as it is fitted.
static void share_out_trees(bw_targets *targets) {
    bw_bvh_node *nodes = targets->part_nodes;
    bw_bvh_item *order = targets->part_order;
    uint32_t *cells = targets->part_cells;
    uint32_t count = 0;
    for (uint32_t i = bw_pool_next(&targets->pool, 0); i != BW_NONE;
         i = bw_pool_next(&targets->pool, i + 1)) {
        bw_target *const item = &targets->items[i];
        item->tree = item->part_count >= BW_MANY_PARTS ? ++count : 0;
        if (item->tree != 0) {
            const bw_bvh bvh = bw_bvh_layout(item->part_count);
            targets->trees[count - 1] = (bw_part_tree){.bvh = bvh,
                                                       .nodes = nodes,
                                                       .order = order,
                                                       .sorted_size = -HUGE_VALF,
                                                       .cells = cells};
            cells += (size_t)item->part_count * BW_WORDS_A_PART;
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

static void fit_parts(bw_targets *targets, uint32_t target) {
    bw_part_tree *const tree = &targets->trees[targets->items[target].tree - 1];
    tree->extent = bw_compound_measure(targets, target);
    tree->marked_reach = 0.0f;
    if (refit_parts(targets, tree) > tree->sorted_size + STALE_GROWTH) {
        bw_bvh_sort(tree->order, tree->bvh.item_count);
        tree->sorted_size = refit_parts(targets, tree);
    }
}

/// Measures the targets of some words of `stale`.
static void measure_stale(void *data, uint32_t first, uint32_t end) {
    bw_targets *const targets = data;
    const bw_index_set *const stale = &targets->stale;
    for (uint32_t word = bw_bit_next(stale->any, first, end); word < end;
         word = bw_bit_next(stale->any, word + 1, end)) {
        for (uint32_t bits = bw_balls_measure(targets, word * 32, stale->words[word]); bits != 0;
             bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            bw_target *const item = &targets->items[i];
            if (!bw_bit(targets->pool.taken.words, i)) {
                targets->boxes[i] = bw_box_empty();
                continue;
            }
            if (item->is_reshaped && item->tree != 0) {
                fit_parts(targets, i);
            }
            item->is_reshaped = false;
            bw_target_measure(targets, i);
        }
    }
}

static void gather_nodes(void *data, uint32_t first, uint32_t end) {
    bw_targets *const targets = data;
    BW_KERNEL_FOR(targets->simd, bw_bvh_gather)
    (&targets->bvh, targets->nodes, targets->order, targets->boxes, first, end);
}

static float refit(bw_targets *targets, const bw_workers *workers) {
    const uint32_t count = targets->listed.count;
    const uint32_t full = count > BW_LANES ? count / BW_LANES : 0;
    targets->bvh = bw_bvh_layout(count);
    targets->patches = 0;
    bw_job_run(workers, gather_nodes, targets, full, GRAIN / 2);
    for (uint32_t i = full * BW_LANES; i < count; i++) {
        bw_bvh_put(targets->nodes, i, &targets->boxes[targets->order[i].index]);
    }
    return bw_bvh_refit_rest(&targets->bvh, targets->nodes, full);
}

static void list(bw_targets *targets, uint32_t target) {
    targets->places[target] = targets->listed.count;
    targets->order[targets->listed.count] = item_of(&targets->boxes[target], target);
    bw_index_set_add(&targets->listed, target);
}

/// Puts the huge targets last, where they swell no node of the others. Returns how many are not.
static uint32_t set_huge_apart(bw_targets *targets) {
    bw_bvh_item *const order = targets->order;
    float log_sizes = 0.0f;
    for (uint32_t i = 0; i < targets->listed.count; i++) {
        log_sizes += bw_rough_log2(
            (float)bw_clamp((double)bw_box_size(&targets->boxes[order[i].index]), 1e-3, 1e6));
    }
    uint32_t end = targets->listed.count;
    const float huge = bw_rough_exp2(log_sizes / (float)bw_max_u32(end, 1) + HUGE_GROWTH);
    for (uint32_t i = end; i-- > 0;) {
        if (bw_box_size(&targets->boxes[order[i].index]) > huge) {
            const bw_bvh_item swapped = order[i];
            order[i] = order[--end];
            order[end] = swapped;
        }
    }
    return end;
}

static void sort(bw_targets *targets, const bw_workers *workers) {
    const bw_pool *const pool = &targets->pool;
    bw_index_set_clear(&targets->listed);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        list(targets, i);
    }
    const uint32_t ordinary = set_huge_apart(targets);
    bw_bvh_sort(targets->order, ordinary);
    bw_bvh_sort(targets->order + ordinary, targets->listed.count - ordinary);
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
        for (uint32_t left = stale->count, i = 0; left > 0; left--, i++) {
            i = bw_index_set_next(stale, i);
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
    const uint32_t end = bw_index_set_end_word(stale);
    bw_job_run(workers, measure_stale, targets, end, stale->count > GRAIN ? GRAIN / 32 : end);
    for (uint32_t word = bw_bit_next(stale->any, 0, end); word < end;
         word = bw_bit_next(stale->any, word + 1, end)) {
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

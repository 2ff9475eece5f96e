// Places blocks one by one, and tests their bullets against a filter.
#include "world/picker.h"

void bw_picker_begin(bw_picker *walk, const bw_bullets *bullets, const bw_filter *filter) {
    const bw_transform transform = bw_transform_unit(filter->transform);
    walk->bullets = bullets;
    walk->filter = filter;
    walk->region = bw_solid_from(NULL, &filter->region);
    walk->pose = bw_pose_from(&transform);
    walk->place = walk->next = 0;
    bw_placement_begin(&walk->at);
}

/// Places the next block that can have bullets to pick, if there is one.
static bool next_block(bw_picker *walk) {
    const bw_rows *const rows = &walk->bullets->rows;
    const bw_filter *const filter = walk->filter;
    while (walk->place < rows->block_count) {
        walk->block = rows->sequence[walk->place++];
        const uint32_t list = rows->blocks[walk->block].list;
        if ((filter->type.generation == 0 ||
             filter->type.generation == bw_list_type_id(rows, list).generation) &&
            (filter->attack.generation == 0 || bw_list_is_tree(list))) {
            bw_place_block(walk->bullets, walk->block, walk->bullets->env->step.end,
                           filter->include_inactive ? BW_WANT_HIDDEN : 0, &walk->at);
            walk->radius = bw_list_type(rows, list)->def.radius;
            walk->next = 0;
            return true;
        }
    }
    return false;
}

static bool picks(const bw_picker *walk, uint32_t i) {
    const bw_filter *const filter = walk->filter;
    const bw_rows *const rows = &walk->bullets->rows;
    if ((filter->attack.generation != 0 &&
         bw_owner_attack(rows->owner[walk->row]) != filter->attack.index) ||
        (filter->team != 0 && rows->records[walk->row].team != filter->team) ||
        (filter->except_team != 0 && rows->records[walk->row].team == filter->except_team)) {
        return false;
    }
    const float scale = walk->at.placed.scale != NULL ? walk->at.placed.scale[i] : 1.0f;
    return walk->region.kind == BW_SHAPE_NONE ||
           bw_solid_nearest(&walk->region, bw_to_local(&walk->pose, bw_vec_from(walk->position)))
                   .distance <= (double)(walk->radius * scale);
}

bool bw_picker_next(bw_picker *walk) {
    for (;;) {
        const uint32_t i = bw_placement_next(&walk->at, walk->next);
        if (i >= walk->at.count) {
            if (!next_block(walk)) {
                return false;
            }
            continue;
        }
        walk->next = i + 1;
        walk->row = walk->block * BW_GRANULE + i;
        walk->position = bw_columns_get(walk->at.placed.position, i);
        if (picks(walk, i)) {
            return true;
        }
    }
}

// Places blocks one by one, and tests their bullets against a filter.
#include "world/picker.h"
#include "attacks/hitbox.h"
#include "collision/broadphase.h"

void bw_picker_begin(bw_picker *walk, const bw_bullets *bullets, const bw_filter *filter) {
    const bw_transform transform = bw_transform_unit(filter->transform);
    walk->bullets = bullets;
    walk->filter = filter;
    walk->region = bw_solid_from(NULL, &filter->region);
    walk->pose = bw_pose_from(&transform);
    walk->place = walk->next = 0;
    walk->center = walk->point = walk->pose.position;
    walk->reach = walk->within = HUGE_VAL;
    if (walk->region.form != BW_FORM_EMPTY && walk->region.form != BW_FORM_HALF_SPACE) {
        const bw_extent extent = bw_solid_extent(NULL, &walk->region);
        walk->center = bw_to_world(&walk->pose, extent.center);
        walk->reach = extent.radius;
    }
    bw_placement_begin(&walk->at);
}

/// Drops, eight at a time, the placed bullets that lie outside the box about a sphere.
static void keep_near(bw_picker *walk, bw_vec center, double radius) {
    if (radius >= (double)BW_FAR) {
        return;
    }
    const double half = radius + 1e-6 * (radius + bw_largest(center) + 1.0);
    const bw_box box = bw_box_of(bw_sub(center, bw_vec_of(half, half, half)),
                                 bw_add(center, bw_vec_of(half, half, half)));
    uint32_t inside[BW_BLOCK_WORDS] = {0};
    BW_KERNEL_FOR(walk->bullets->env->simd, bw_points_inside)
    (walk->at.placed.position, walk->at.count, &box, inside);
    for (uint32_t word = 0; word * 32 < walk->at.count; word++) {
        walk->at.mask[word] &= inside[word];
    }
}

static bool takes_type(const bw_filter *filter, bw_bullet_type_id type) {
    for (uint32_t i = 0; i < filter->type_count; i++) {
        if (filter->types[i].generation == type.generation) {
            return true;
        }
    }
    return filter->type.generation == 0 ? filter->type_count == 0
                                        : filter->type.generation == type.generation;
}

/// Places the next block that can have bullets to pick, if there is one.
static bool next_block(bw_picker *walk) {
    const bw_rows *const rows = &walk->bullets->rows;
    const bw_filter *const filter = walk->filter;
    while (walk->place < rows->block_count) {
        walk->block = rows->sequence[walk->place++];
        const uint32_t list = rows->blocks[walk->block].list;
        if (takes_type(filter, bw_list_type_id(rows, list)) &&
            (filter->attack.generation == 0 || bw_list_is_tree(list))) {
            bw_place_block(walk->bullets, walk->block, walk->bullets->env->step.end,
                           filter->include_inactive ? BW_WANT_HIDDEN : 0, &walk->at);
            walk->radius = bw_list_type(rows, list)->reach;
            walk->next = 0;
            keep_near(walk, walk->center,
                      walk->at.placed.scale == NULL ? walk->reach + (double)walk->radius
                                                    : HUGE_VAL);
            keep_near(walk, walk->point, walk->within);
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
           bw_hitbox_touches(walk->bullets, walk->row, walk->position, scale, &walk->region,
                             &walk->pose);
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

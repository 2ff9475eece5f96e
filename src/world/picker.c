// Tests bullets against a filter: those of each block in turn, or those that the index proposes.
#include "world/picker.h"
#include "attacks/hitbox.h"
#include "base/sort.h"
#include "collision/broadphase.h"

void bw_picker_begin(bw_picker *walk, const bw_bullets *bullets, const bw_filter *filter) {
    const bw_transform transform = bw_transform_unit(filter->transform);
    walk->bullets = bullets;
    walk->filter = filter;
    walk->region = bw_solid_from(NULL, &filter->region);
    walk->pose = bw_pose_from(&transform);
    walk->place = walk->next = 0;
    walk->index = NULL;
    walk->center = walk->point = walk->pose.position;
    walk->reach = walk->within = HUGE_VAL;
    if (walk->region.form != BW_FORM_EMPTY && walk->region.form != BW_FORM_HALF_SPACE) {
        const bw_extent extent = bw_solid_extent(NULL, &walk->region);
        walk->center = bw_to_world(&walk->pose, extent.center);
        walk->reach = extent.radius;
    }
    bw_placement_begin(&walk->at);
}

/// More than all that floats can be out by, at some distance from a point.
static double margin_at(bw_vec center, double radius) {
    return 1e-6 * (radius + bw_largest(center) + 1.0);
}

/// Drops, eight at a time, the placed bullets that lie outside the box about a sphere.
static void keep_near(bw_picker *walk, bw_vec center, double radius) {
    if (radius >= (double)BW_FAR) {
        return;
    }
    const double half = radius + margin_at(center, radius);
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
            bw_place_block(walk->bullets, walk->block, bw_env_reached(walk->bullets->env),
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

static bool takes_owner(const bw_picker *walk) {
    const bw_filter *const filter = walk->filter;
    const bw_record *const record = &walk->bullets->rows.records[walk->row];
    return (filter->attack.generation == 0 ||
            bw_bullet_attack(walk->bullets, walk->row) == filter->attack.index) &&
           (filter->team == 0 || record->team == filter->team) &&
           (filter->except_team == 0 || record->team != filter->except_team);
}

static bool touches(const bw_picker *walk, float scale) {
    return walk->region.kind == BW_SHAPE_NONE ||
           bw_hitbox_touches(walk->bullets, walk->row, walk->position, scale, &walk->region,
                             &walk->pose);
}

static bool next_in_blocks(bw_picker *walk) {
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
        if (takes_owner(walk) &&
            touches(walk, walk->at.placed.scale != NULL ? walk->at.placed.scale[i] : 1.0f)) {
            return true;
        }
    }
}

/// Moves `row` and `position` to an entry of the index. False if its bullet has died.
BW_INLINE bool visit(bw_picker *walk, uint32_t entry) {
    const bw_bullet_index *const index = walk->index;
    const bw_rows *const rows = &walk->bullets->rows;
    walk->row = index->has_changed ? bw_rows_find(rows, index->ids[entry])
                                   : rows->ring.rows[index->ids[entry].index];
    walk->position = index->spheres[entry].center;
    return walk->row != BW_NONE;
}

/// Whether the filter picks what a scan has found, which it visits.
static bool picks_found(bw_picker *walk, uint32_t found) {
    const bw_bullets *const bullets = walk->bullets;
    const bw_filter *const filter = walk->filter;
    return visit(walk, found & ~BW_SCAN_INNER) &&
           (filter->include_inactive || !bw_row_is(&bullets->rows, walk->row, BW_HIDDEN)) &&
           ((filter->type.generation | filter->type_count) == 0 ||
            takes_type(filter, bw_bullet_type_id_of(bullets, walk->row))) &&
           takes_owner(walk) &&
           ((found & BW_SCAN_INNER) != 0 ||
            touches(walk, walk->index->has_scales
                              ? bw_bullet_scale(bullets, walk->row, bw_env_reached(bullets->env))
                              : 1.0f));
}

static bool scan_on(bw_picker *walk) {
    BW_KERNEL_FOR(walk->bullets->env->simd, bw_index_scan_on)(&walk->scan, walk->index);
    return walk->scan.count > 0;
}

/// Starts a scan of the sphere that holds the region, if there is one and an index to scan.
static bool scan_region(bw_picker *walk, bw_bullet_index *index) {
    if (walk->reach >= (double)BW_FAR || !bw_bullet_index_prepare(index, walk->bullets)) {
        return false;
    }
    const double margin = margin_at(walk->center, walk->reach + (double)index->most_reach);
    const bool is_ball =
        walk->region.kind == BW_SHAPE_SPHERE && walk->region.form != BW_FORM_SURFACE;
    walk->index = index;
    walk->scan.center = bw_vec3_from(walk->center);
    walk->scan.outer = (float)(walk->reach + margin);
    walk->scan.inner = is_ball ? (float)((double)walk->region.radius - margin) : 0.0f;
    walk->scan.outer_reach = 1.0f;
    walk->scan.inner_reach = is_ball && !index->has_capsules ? 1.0f : 0.0f;
    (void)bw_index_scan_begin(&walk->scan, index);
    return true;
}

/// BW_SCAN_INNER if what a scan finds with that is picked with no closer look, or else 0.
static uint32_t sure_bit(const bw_picker *walk) {
    const bw_filter *const filter = walk->filter;
    const bool takes_all = (filter->type.generation | filter->type_count |
                            filter->attack.generation | filter->team | filter->except_team) == 0 &&
                           (filter->include_inactive || !walk->index->has_hidden);
    return takes_all && !walk->index->has_changed ? BW_SCAN_INNER : 0;
}

void bw_picker_use_index(bw_picker *walk, bw_bullet_index *index) {
    if (!scan_region(walk, index)) {
        return;
    }
    const uint32_t sure = sure_bit(walk);
    walk->key_count = 0;
    while (scan_on(walk)) {
        if (walk->key_count + walk->scan.count > index->key_capacity) {
            walk->index = NULL;
            return;
        }
        for (uint32_t i = 0; i < walk->scan.count; i++) {
            const uint32_t found = walk->scan.found[i];
            const uint32_t entry = found & ~BW_SCAN_INNER;
            if ((found & sure) != 0 ? visit(walk, entry) : picks_found(walk, found)) {
                const uint64_t rank = bw_bullet_index_rank(index, &walk->bullets->rows, walk->row);
                index->keys[walk->key_count++] = rank << 32 | entry;
            }
        }
    }
    bw_sort(index->keys, index->spare, walk->key_count);
}

bool bw_picker_next(bw_picker *walk) {
    if (walk->index == NULL) {
        return next_in_blocks(walk);
    }
    return walk->next < walk->key_count && visit(walk, (uint32_t)walk->index->keys[walk->next++]);
}

size_t bw_picker_count(bw_picker *walk, bw_bullet_index *index) {
    size_t count = 0;
    if (!scan_region(walk, index)) {
        while (next_in_blocks(walk)) {
            count++;
        }
        return count;
    }
    const uint32_t sure = sure_bit(walk);
    while (scan_on(walk)) {
        for (uint32_t i = 0; i < walk->scan.count; i++) {
            count += (walk->scan.found[i] & sure) != 0 || picks_found(walk, walk->scan.found[i]);
        }
    }
    return count;
}

/// The nearest bullet so far.
typedef struct closest {
    uint32_t row;
    double square;
} closest;

static double square_to(bw_vec3 position, bw_vec point) {
    const bw_vec gap = bw_sub(bw_vec_from(position), point);
    return bw_dot(gap, gap);
}

static float just_over(bw_vec point, double radius) {
    return (float)(radius + margin_at(point, radius));
}

/// Goes through a scan about `point`, which it narrows as it finds nearer bullets.
static void scan_for_nearest(bw_picker *walk, bw_vec point, closest *best) {
    bw_bullet_index *const index = walk->index;
    const bw_rows *const rows = &walk->bullets->rows;
    while (scan_on(walk)) {
        for (uint32_t i = 0; i < walk->scan.count; i++) {
            const uint32_t entry = walk->scan.found[i];
            const double square = square_to(index->spheres[entry].center, point);
            if (square <= best->square && picks_found(walk, entry) &&
                (square < best->square ||
                 (best->row != BW_NONE && bw_bullet_index_rank(index, rows, walk->row) <
                                              bw_bullet_index_rank(index, rows, best->row)))) {
                *best = (closest){walk->row, square};
            }
        }
        if (best->square < (double)walk->scan.outer * (double)walk->scan.outer) {
            walk->scan.outer = just_over(point, sqrt(best->square));
        }
    }
}

/// Scans ever larger spheres, until one holds a bullet that is picked.
static uint32_t nearest_in_index(bw_picker *walk, bw_bullet_index *index, bw_vec point) {
    closest best = {BW_NONE, HUGE_VAL};
    walk->index = index;
    walk->scan.center = bw_vec3_from(point);
    walk->scan.inner = walk->scan.inner_reach = walk->scan.outer_reach = 0.0f;
    double radius = 0.5 / (double)index->grid.density;
    for (;;) {
        walk->scan.outer = just_over(point, radius);
        const bool covers_all = bw_index_scan_begin(&walk->scan, index);
        walk->scan.outer = covers_all ? HUGE_VALF : walk->scan.outer;
        scan_for_nearest(walk, point, &best);
        if (covers_all || best.square <= radius * radius) {
            return best.row;
        }
        radius *= 2.5;
    }
}

uint32_t bw_picker_nearest(bw_picker *walk, bw_bullet_index *index, bw_vec point) {
    if (walk->reach >= (double)BW_FAR && bw_bullet_index_prepare(index, walk->bullets)) {
        return nearest_in_index(walk, index, point);
    }
    bw_picker_use_index(walk, index);
    closest best = {BW_NONE, HUGE_VAL};
    while (bw_picker_next(walk)) {
        if (square_to(walk->position, point) < best.square) {
            best = (closest){walk->row, square_to(walk->position, point)};
            walk->point = point;
            walk->within = sqrt(best.square);
        }
    }
    return best.row;
}

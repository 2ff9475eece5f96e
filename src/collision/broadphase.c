// Chooses the grid, and sorts the targets into it or among the oversized.
#include "collision/broadphase.h"

#include <string.h>

/// So few targets are tested faster one by one than through the grid.
#define FEW_TARGETS 6u
/// Besides planes. With more, the cells are made larger.
#define MOST_OVERSIZED 12u

/// The lowest nodes of the hierarchy that a thread marks at once.
#define NODES_A_CLAIM 64u
#define FEWEST_BITS 15u
#define CACHED_BITS 21u
#define MOST_BITS 24u

/// What the size of the grid is chosen from.
typedef struct target_sample {
    bw_box all;
    float log_sizes;
    uint32_t count;
} target_sample;

/// The log2 of the cells for so many targets: about 4,096 each while the grid stays in the cache,
/// and at least 128.
static uint32_t bits_for(uint32_t target_count) {
    uint32_t bits = FEWEST_BITS;
    while (bits < MOST_BITS && 1u << (bits - (bits < CACHED_BITS ? 12 : 7)) < target_count) {
        bits++;
    }
    return bits;
}

void bw_broadphase_carve(bw_broadphase *broadphase, bw_arena *arena, uint32_t max_targets) {
    const bw_bvh largest = bw_bvh_layout(max_targets);
    *broadphase = (bw_broadphase){.most_bits = bits_for(max_targets), .reach = 0.5f};
    broadphase->cells = bw_arena_take(arena, 1u << (broadphase->most_bits - 5), sizeof(uint32_t));
    broadphase->gridded = bw_arena_take(arena, largest.first[largest.level_count], sizeof(uint8_t));
    broadphase->oversized = bw_arena_take(arena, max_targets, sizeof(bw_oversized));
}

static target_sample sample_targets(const bw_targets *targets, float reach, uint32_t groups) {
    target_sample found = {bw_box_empty(), 0.0f, 0};
    // A sample is enough to choose by.
    const uint32_t stride = 1 + targets->bvh.item_count / 256;
    for (uint32_t place = 0; place < targets->bvh.item_count; place += stride) {
        const uint32_t i = targets->order[place].index;
        const bw_box *const box = &targets->boxes[i];
        const float size = bw_box_size(box);
        if (size < 0.0f || size >= BW_FAR || (targets->items[i].groups & groups) == 0) {
            continue;
        }
        found.count++;
        found.log_sizes += bw_rough_log2(size + 2.0f * reach);
        for (int axis = 0; axis < 3; axis++) {
            found.all.low[axis] =
                box->low[axis] < found.all.low[axis] ? box->low[axis] : found.all.low[axis];
            found.all.high[axis] =
                box->high[axis] > found.all.high[axis] ? box->high[axis] : found.all.high[axis];
        }
    }
    return found;
}

/// Shares the bits among the axes by how far the targets spread along each, and clears the grid.
static void shape_grid(bw_broadphase *broadphase, const target_sample *found, float cell,
                       uint32_t total) {
    uint32_t bits[3] = {5, 0, 0}; // A row of X is whole words.
    float spreads[3];
    for (int axis = 0; axis < 3; axis++) {
        const double cells = (double)((found->all.high[axis] - found->all.low[axis]) / cell);
        spreads[axis] = (float)bw_clamp(cells, 4.0, 1024.0) / (float)(1u << bits[axis]);
    }
    for (uint32_t given = bits[0]; given < total; given++) {
        int widest = spreads[1] > spreads[0] ? 1 : 0;
        widest = spreads[2] > spreads[widest] ? 2 : widest;
        bits[widest]++;
        spreads[widest] *= 0.5f;
    }
    for (uint32_t axis = 0, shift = 0; axis < 3; shift += bits[axis++]) {
        broadphase->masks[axis] = (1u << bits[axis]) - 1;
        broadphase->shifts[axis] = shift;
    }
    broadphase->inverse_cell = 1.0f / cell;
    memset(broadphase->cells, 0, (size_t)1 << (total - 3));
}

/// Adds a slab for a plane or a tilted wall, whose box says little.
static void add_slab(bw_oversized *oversized, const bw_piece *own) {
    const bw_vec3 a = own->solid.a;
    bw_vec normal = bw_vec_from(a);
    double thickness = 0.0;
    if (own->solid.kind == BW_SHAPE_BOX) {
        thickness = bw_min((double)a.x, bw_min((double)a.y, (double)a.z));
        normal = (double)a.x == thickness   ? bw_vec_of(1.0, 0.0, 0.0)
                 : (double)a.y == thickness ? bw_vec_of(0.0, 1.0, 0.0)
                                            : bw_vec_of(0.0, 0.0, 1.0);
    }
    thickness *= (double)own->scale_to;
    normal = bw_rotate(bw_pose_from(&own->to).rotation, normal);
    const bw_vec from = bw_vec_from(own->from.position);
    const bw_vec to = bw_vec_from(own->to.position);
    const double margin = thickness + 4e-6 * (bw_largest(from) + bw_largest(to) + thickness + 2.0);
    const bool is_plane = own->solid.form == BW_FORM_HALF_SPACE;
    oversized->has_slab = is_plane || bw_largest(normal) < 0.9999;
    oversized->normal = bw_vec3_from(normal);
    oversized->low =
        is_plane ? -BW_FAR : (float)(bw_min(bw_dot(normal, from), bw_dot(normal, to)) - margin);
    oversized->high = (float)(bw_max(bw_dot(normal, from), bw_dot(normal, to)) + margin);
}

static void add_hierarchy(bw_oversized *oversized, const bw_piece *own, double reach,
                          const bw_bvh *bvh, const bw_bvh_node *nodes) {
    const bw_vec from = bw_vec_from(own->from.position);
    const bw_vec to = bw_vec_from(own->to.position);
    const double size = bw_largest(from) + bw_largest(to) + reach + 2.0;
    oversized->bvh = bvh;
    oversized->nodes = nodes;
    oversized->pose = (bw_transform){bw_vec3_from(bw_lerp(from, to, 0.5)), own->to.rotation};
    oversized->shrink = 1.0f / own->scale_to;
    oversized->slack =
        (float)(0.5 * bw_length(bw_sub(to, from)) + reach * (double)own->turn + 4e-6 * size);
}

static void add_parts(bw_oversized *oversized, bw_targets *targets, uint32_t target, float reach) {
    const bw_target *const item = &targets->items[target];
    bw_part_tree *const tree = &targets->trees[item->tree - 1];
    add_hierarchy(oversized, &targets->pieces[target],
                  bw_length(bw_vec_from(item->center)) + (double)item->radius, &tree->bvh,
                  tree->nodes);
    oversized->hull = bw_hull_box(targets, target);
    const float needed = (reach + oversized->slack) * oversized->shrink;
    if (needed > (float)BW_MAX_MAGNITUDE) {
        return;
    }
    if (tree->marked_reach < needed || tree->marked_reach > 4.0f * needed) {
        tree->marked_reach = 1.5f * needed;
        tree->grid = bw_occupancy_mark(
            &tree->bvh, tree->nodes, tree->marked_reach, tree->cells,
            bw_min_u32(tree->bvh.item_count * BW_WORDS_A_PART, BW_MOST_OCCUPANCY_WORDS / 4));
    }
    oversized->grid = tree->grid.reach > 0.0f ? &tree->grid : NULL;
    oversized->cells = tree->cells;
}

static void add_mesh(bw_oversized *oversized, const bw_piece *own, const bw_mesh *mesh,
                     float reach) {
    add_hierarchy(oversized, own, (double)own->reach, &mesh->bvh, mesh->nodes);
    oversized->triangles = bw_mesh_triangles(mesh);
    oversized->grid =
        bw_mesh_grid(mesh, (reach + oversized->slack) * oversized->shrink, &oversized->cells);
}

static void add_oversized(bw_broadphase *broadphase, bw_targets *targets, uint32_t target) {
    const bw_piece *const own = &targets->pieces[target];
    const bw_target *const item = &targets->items[target];
    bw_oversized *const oversized = &broadphase->oversized[broadphase->oversized_count++];
    *oversized = (bw_oversized){
        .box = targets->boxes[target], .place = targets->places[target], .groups = item->groups};
    oversized->hull = bw_box_empty();
    broadphase->oversized_groups |= item->groups;
    if (item->tree != 0) {
        add_parts(oversized, targets, target, broadphase->reach);
    }
    if (item->part_count > 0 || item->graze_radius != 0.0f) {
        return;
    }
    if (own->solid.kind == BW_SHAPE_MESH) {
        targets->items[target].sifted_at = bw_piece_is_still(own) ? targets->revision : 0;
        add_mesh(oversized, own, bw_registry_data(targets->meshes, own->solid.mesh),
                 broadphase->reach);
    } else if (own->turn == 0.0f &&
               (own->solid.form == BW_FORM_HALF_SPACE || own->solid.kind == BW_SHAPE_BOX)) {
        add_slab(oversized, own);
        const bool fills_box =
            own->solid.form == BW_FORM_HALF_SPACE ||
            (own->solid.form == BW_FORM_CONVEX && fabsf(own->to.rotation.w) == 1.0f);
        targets->items[target].sifted_at =
            fills_box && bw_piece_is_still(own) ? targets->revision : 0;
    }
}

typedef struct marking {
    bw_broadphase *broadphase;
    const bw_targets *targets;
    bool is_shared; ///< Among threads.
} marking;

/// Marks the targets of some of the hierarchy's lowest nodes. Neighbours share cache lines.
static void mark_nodes(void *data, uint32_t first, uint32_t end) {
    const marking *const job = data;
    const bw_targets *const targets = job->targets;
    uint8_t *const gridded = job->broadphase->gridded;
    for (uint32_t node = first; node < end; node++) {
        gridded[node] = (uint8_t)BW_KERNEL_FOR(targets->simd, bw_grid_mark)(
            job->broadphase, &targets->nodes[node], job->is_shared);
    }
}

/// Finds the upper lanes that lead to a target in the grid, and the groups of those targets.
static void gather_gridded(bw_broadphase *broadphase, const bw_targets *targets) {
    const bw_bvh *const bvh = &targets->bvh;
    uint8_t *const gridded = broadphase->gridded;
    broadphase->grid_groups = 0;
    for (uint32_t node = 0; node < bvh->first[1]; node++) {
        if (gridded[node] == 0xFFu && bvh->level_count > 1) {
            broadphase->grid_groups |= targets->groups[bvh->first[1] * BW_LANES + node];
            continue;
        }
        for (uint32_t lanes = gridded[node]; lanes != 0; lanes &= lanes - 1) {
            broadphase->grid_groups |= targets->groups[node * BW_LANES + bw_lowest_bit(lanes)];
        }
    }
    for (uint32_t level = 1; level < bvh->level_count; level++) {
        const uint8_t *const below = gridded + bvh->first[level - 1];
        for (uint32_t i = 0; i < bvh->first[level] - bvh->first[level - 1]; i++) {
            gridded[bvh->first[level] + i / BW_LANES] |=
                (uint8_t)((below[i] != 0 ? 1u : 0u) << i % BW_LANES);
        }
    }
}

/// Sorts every target into the grid or the oversized. False if too many were too large for it.
static bool fill(bw_broadphase *broadphase, bw_targets *targets, const bw_workers *workers,
                 bool has_grid) {
    const uint32_t nodes = targets->bvh.first[1];
    broadphase->oversized_count = 0;
    broadphase->oversized_groups = 0;
    memset(broadphase->gridded, 0, targets->bvh.first[targets->bvh.level_count]);
    marking job = {broadphase, targets, workers->count > 0 && nodes > 4 * NODES_A_CLAIM};
    bw_job_run(workers, mark_nodes, &job, has_grid ? nodes : 0,
               job.is_shared ? NODES_A_CLAIM : nodes);
    gather_gridded(broadphase, targets);
    broadphase->groups = broadphase->grid_groups;
    uint32_t too_large = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        for (uint32_t lanes = broadphase->gridded[node] ^ 0xFFu; lanes != 0; lanes &= lanes - 1) {
            const uint32_t place = node * BW_LANES + bw_lowest_bit(lanes);
            const bw_box box = bw_bvh_get(targets->nodes, place);
            if (box.high[0] < box.low[0]) {
                continue;
            }
            const uint32_t groups = targets->items[targets->order[place].index].groups;
            if (box.high[0] < BW_FAR && (groups & broadphase->wanted) != 0 &&
                ++too_large > MOST_OVERSIZED) {
                return false;
            }
            broadphase->groups |= groups;
            add_oversized(broadphase, targets, targets->order[place].index);
        }
    }
    return true;
}

void bw_broadphase_update(bw_broadphase *broadphase, bw_targets *targets, const bw_workers *workers,
                          bw_traffic traffic) {
    const float reach = traffic.reach;
    const bool suits =
        reach == 0.0f || (reach <= broadphase->reach && 1.6f * reach > broadphase->reach);
    if (suits && broadphase->revision == targets->revision &&
        (traffic.groups & ~broadphase->wanted) == 0) {
        return;
    }
    broadphase->reach = suits ? broadphase->reach : reach;
    broadphase->revision = targets->revision;
    broadphase->wanted = traffic.groups;
    const target_sample found = sample_targets(targets, broadphase->reach, traffic.groups);
    if (targets->pool.taken.count <= FEW_TARGETS) {
        (void)fill(broadphase, targets, workers, false);
        return;
    }
    const uint32_t bits = bw_min_u32(bits_for(targets->pool.taken.count), broadphase->most_bits);
    // Small cells let few bullets through; large ones are quick to mark.
    float cell = (bits < CACHED_BITS ? 0.6f : 1.1f) *
                 bw_rough_exp2(found.log_sizes / (float)bw_max_u32(found.count, 1));
    do {
        shape_grid(broadphase, &found, cell, bits);
        cell *= 2.0f;
    } while (!fill(broadphase, targets, workers, true));
}

float bw_chords_reach(const bw_chords *chords, const uint32_t *mask) {
    // The second largest of about eight, so that one very fast bullet does not set it.
    const uint32_t stride = chords->count / 8 + 1;
    double largest = 0.0;
    double second = 0.0;
    uint32_t samples = 0;
    for (uint32_t i = bw_bit_next(mask, 0, chords->count); i < chords->count;
         i = bw_bit_next(mask, i + stride, chords->count)) {
        const double length = bw_largest(bw_sub(bw_vec_from(bw_columns_get(chords->to, i)),
                                                bw_vec_from(bw_columns_get(chords->from, i))));
        second = bw_max(bw_min(length, largest), second);
        largest = bw_max(length, largest);
        samples++;
    }
    const double chord = samples > 2 ? second : largest;
    return samples > 0 ? (float)(0.7 * chord + 1e-6) + chords->radius : 0.0f;
}

void bw_reaches_add(bw_reaches *reaches, float reach, uint32_t count) {
    if (reach > 0.0f) {
        const double bin = 2.0 * (double)bw_rough_log2(reach) + 65.0;
        reaches->bins[(size_t)bw_clamp(bin, 0.0, 127.0)] += count;
        reaches->total += count;
    }
}

float bw_reaches_ordinary(const bw_reaches *reaches) {
    if (reaches->total == 0) {
        return 0.0f;
    }
    uint32_t bin = 127;
    for (uint32_t above = reaches->bins[bin]; above <= reaches->total / 10;) {
        above += reaches->bins[--bin];
    }
    return bw_rough_exp2(0.5f * (float)bin - 32.0f);
}

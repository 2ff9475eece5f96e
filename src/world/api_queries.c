// The entry points that pick bullets by a filter, and that cast against targets.
#include "world/bullet.h"
#include "world/call.h"
#include "world/damage.h"
#include "world/placement.h"

#define REGION_SHAPES                                                                              \
    (1u << BW_SHAPE_NONE | 1u << BW_SHAPE_SPHERE | 1u << BW_SHAPE_BOX | 1u << BW_SHAPE_CAPSULE |   \
     1u << BW_SHAPE_PLANE)

/// A walk over the bullets that a filter picks. The one that it is at may be ended on the way.
typedef struct picker {
    const bw_world *world;
    const bw_filter *filter;
    bw_solid region;
    bw_pose pose;
    uint32_t place; ///< Of the next block in the sequence.
    uint32_t block, next;
    float radius;
    bw_placement at;

    uint32_t row;
    bw_vec3 position;
} picker;

bw_filter bw_filter_default(void) {
    return (bw_filter){.transform = bw_transform_at(0.0f, 0.0f, 0.0f)};
}

static bool check_filter(bw_world *world, const bw_filter *filter) {
    bw_errors *const errors = &world->errors;
    return bw_check_pointer(errors, "filter", filter) &&
           bw_check_shape(&world->meshes, errors, "filter.region", &filter->region,
                          REGION_SHAPES) &&
           bw_check_transform(errors, "filter.transform", filter->transform) &&
           (filter->type.generation == 0 ||
            bw_registry_require(&world->types, errors, "filter.type", BW_HANDLE(filter->type)) !=
                BW_NONE) &&
           (filter->attack.generation == 0 ||
            bw_pool_check_id(&world->attacks.pool, errors, "filter.attack", filter->attack.index,
                             filter->attack.generation)) &&
           bw_check_count(errors, "filter.team", filter->team, 0, BW_MAX_TEAM) &&
           bw_check_count(errors, "filter.except_team", filter->except_team, 0, BW_MAX_TEAM) &&
           bw_check_reserved(errors, "filter", filter->reserved, sizeof filter->reserved);
}

static bool start_picking(picker *walk, bw_world *world, const bw_filter *filter) {
    if (!check_filter(world, filter)) {
        return false;
    }
    const bw_transform transform = bw_transform_unit(filter->transform);
    bw_rows_sequence(&world->rows);
    walk->world = world;
    walk->filter = filter;
    walk->region = bw_solid_from(&world->meshes, &filter->region);
    walk->pose = bw_pose_from(&transform);
    walk->place = walk->next = 0;
    bw_placement_begin(&walk->at);
    return true;
}

/// Places the next block that can have bullets to pick, if there is one.
static bool next_block(picker *walk) {
    const bw_rows *const rows = &walk->world->rows;
    const bw_filter *const filter = walk->filter;
    while (walk->place < rows->block_count) {
        walk->block = rows->sequence[walk->place++];
        const uint32_t list = rows->blocks[walk->block].list;
        if ((filter->type.generation == 0 ||
             filter->type.generation == bw_list_type_id(rows, list).generation) &&
            (filter->attack.generation == 0 || bw_list_is_tree(list))) {
            bw_place_block(walk->world, walk->block, walk->world->step.end,
                           filter->include_inactive ? BW_WISH_HIDDEN : 0, &walk->at);
            walk->radius = bw_list_type(rows, list)->def.radius;
            walk->next = 0;
            return true;
        }
    }
    return false;
}

static bool picks(const picker *walk, uint32_t i) {
    const bw_filter *const filter = walk->filter;
    const bw_rows *const rows = &walk->world->rows;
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

/// Moves on to the next bullet that is picked, if there is one.
static bool pick(picker *walk) {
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

size_t bw_bullets_find(bw_world *world, const bw_filter *filter, bw_bullet_id *bullets,
                       bw_vec3 *positions, size_t capacity) {
    bw_call call;
    picker walk;
    const bool good =
        bw_call_begin(&call, world, __func__, BW_READS) && start_picking(&walk, world, filter);
    size_t count = 0;
    for (; good && pick(&walk); count++) {
        if (bullets != NULL && count < capacity) {
            bullets[count] = world->rows.records[walk.row].id;
        }
        if (positions != NULL && count < capacity) {
            positions[count] = walk.position;
        }
    }
    (void)bw_call_end(&call, good);
    return count;
}

bw_bullet_id bw_bullets_nearest(bw_world *world, const bw_filter *filter, bw_vec3 point) {
    bw_call call;
    picker walk;
    const bool good = bw_call_begin(&call, world, __func__, BW_READS) &&
                      bw_check_vec3(&world->errors, "point", point) &&
                      start_picking(&walk, world, filter);
    bw_bullet_id nearest = {0, 0};
    double least = HUGE_VAL;
    while (good && pick(&walk)) {
        const bw_vec gap = bw_sub(bw_vec_from(walk.position), bw_vec_from(point));
        if (bw_dot(gap, gap) < least) {
            least = bw_dot(gap, gap);
            nearest = world->rows.records[walk.row].id;
        }
    }
    (void)bw_call_end(&call, good);
    return nearest;
}

static bool cancel_on_guest(const bw_guest *guest, const bw_filter *filter) {
    return guest->cancel == NULL || filter->attack.generation != 0 ||
           guest->cancel(guest->context, filter);
}

size_t bw_bullets_cancel(bw_world *world, const bw_filter *filter) {
    bw_call call;
    picker walk;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                      start_picking(&walk, world, filter) && cancel_on_guest(&world->guest, filter);
    size_t count = 0;
    for (; good && pick(&walk); count++) {
        bw_bullet_end(world, walk.row, BW_DEATH_CANCELLED, world->step.end, walk.position);
    }
    (void)bw_call_end(&call, good);
    return count;
}

bw_cast bw_cast_default(bw_vec3 from, bw_vec3 to) {
    return (bw_cast){.from = from, .to = to, .groups = BW_GROUP_ALL};
}

static bool check_cast(bw_errors *errors, const bw_cast *cast) {
    return bw_check_pointer(errors, "cast", cast) && bw_check_vec3(errors, "from", cast->from) &&
           bw_check_vec3(errors, "to", cast->to) &&
           bw_check_size(errors, "radius", (double)cast->radius) &&
           bw_check_count(errors, "team", cast->team, 0, BW_MAX_TEAM) &&
           bw_check_reserved(errors, "cast", cast->reserved, sizeof cast->reserved);
}

static bw_cast_hit first_hit(bw_world *world, const bw_cast *cast) {
    const bw_sweep sweep = {.from = bw_vec_from(cast->from),
                            .to = bw_vec_from(cast->to),
                            .radius = (double)cast->radius,
                            .start = 1.0,
                            .end = 1.0,
                            .side = {cast->groups, cast->shooter.generation, cast->team}};
    bw_targets_refresh(&world->targets);
    const bw_contact contact = bw_sweep_first(&world->targets, &sweep);
    if (contact.piece == BW_NONE) {
        return (bw_cast_hit){.point = cast->to, .fraction = 1.0f};
    }
    const bw_hit_event hit = bw_hit_at(world, &contact, world->step.end);
    return (bw_cast_hit){.target = hit.target,
                         .part = hit.part,
                         .target_user_data = hit.target_user_data,
                         .part_user_data = hit.part_user_data,
                         .point = hit.point,
                         .normal = hit.normal,
                         .fraction = (float)contact.fraction};
}

bw_result bw_world_cast(bw_world *world, const bw_cast *cast, bw_cast_hit *hit) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_READS) &&
                      check_cast(&world->errors, cast) &&
                      bw_check_pointer(&world->errors, "hit", hit);
    if (good) {
        *hit = first_hit(world, cast);
    }
    return bw_call_end(&call, good);
}

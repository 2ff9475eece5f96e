// The entry points of queries.h.
#include "api/call.h"
#include "attacks/bullet.h"
#include "collision/damage.h"
#include "world/picker.h"

bw_filter bw_filter_default(void) {
    return (bw_filter){.transform = bw_transform_at(0.0f, 0.0f, 0.0f)};
}

static bool start_picking(bw_picker *walk, bw_world *world, const bw_filter *filter) {
    if (!bw_check_picking(world, filter)) {
        return false;
    }
    bw_rows_sequence(&world->bullets.rows);
    bw_picker_begin(walk, &world->bullets, filter);
    return true;
}

size_t bw_bullets_find(bw_world *world, const bw_filter *filter, bw_bullet_id *bullets,
                       bw_vec3 *positions, size_t capacity) {
    bw_call call;
    bw_picker walk;
    const bool good =
        bw_call_begin(&call, world, __func__, BW_READS) && start_picking(&walk, world, filter);
    const bool writes = good && capacity > 0 && (bullets != NULL || positions != NULL);
    size_t count = good && !writes ? bw_picker_count(&walk, &world->bullet_index) : 0;
    if (writes) {
        bw_picker_use_index(&walk, &world->bullet_index);
    }
    for (; writes && bw_picker_next(&walk); count++) {
        if (bullets != NULL && count < capacity) {
            bullets[count] = world->bullets.rows.records[walk.row].id;
        }
        if (positions != NULL && count < capacity) {
            positions[count] = walk.position;
        }
    }
    (void)bw_call_end(&call, good);
    return count;
}

BW_INLINE void read_trailed(const bw_bullets *bullets, uint32_t row, const bw_type *type,
                            bw_vec3 position, bw_trailed_bullet *out) {
    const bw_rows *const rows = &bullets->rows;
    const uint32_t attack = bw_bullet_attack(bullets, row);
    // Member by member, since a compound literal is copied through the stack, at thrice the cost.
    out->age = bw_seconds_from(bw_bullet_age(bullets, row, bw_env_reached(bullets->env)));
    out->bullet = rows->records[row].id;
    out->position = position;
    out->time_scale = attack != BW_NONE ? bullets->attacks.items[attack].time_scale
                                        : (float)bw_row_pace(rows, row);
    out->trail = type->def.trail;
    out->wrap = type->traits.edges.wrap;
    out->reflect = type->traits.edges.reflect;
    out->edges_met = bw_row_get_cold(rows, row)->edges;
    out->has_become = (rows->records[row].flags & BW_HAS_BECOME) != 0;
    memset(out->reserved, 0, sizeof out->reserved);
}

/// The cursor holds a place in the sequence of blocks, and in its low word a row of that block.
static void write_trailed(const bw_bullets *bullets, bw_trailed_page *page) {
    const bw_rows *const rows = &bullets->rows;
    bw_placement at;
    bw_placement_begin(&at);
    uint32_t place = (uint32_t)(page->cursor >> 32);
    uint32_t first = (uint32_t)page->cursor;
    for (page->count = 0; place < rows->block_count; place++, first = 0) {
        const uint32_t block = rows->sequence[place];
        const bw_type *const type = bw_list_type(rows, rows->blocks[block].list);
        if (type->def.trail == 0) {
            continue;
        }
        bw_place_block(bullets, block, bw_env_reached(bullets->env), 0, &at);
        for (uint32_t i = bw_placement_next(&at, bw_min_u32(first, at.count)); i < at.count;
             i = bw_placement_next(&at, i + 1)) {
            if (page->count == page->capacity) {
                page->cursor = (uint64_t)place << 32 | i;
                return;
            }
            read_trailed(bullets, block * BW_GRANULE + i, type,
                         bw_columns_get(at.placed.position, i), &page->bullets[page->count++]);
        }
    }
    page->cursor = (uint64_t)place << 32;
}

bw_result bw_bullets_find_trailed(bw_world *world, bw_trailed_page *page) {
    bw_call call;
    const bool good =
        bw_call_begin(&call, world, __func__, BW_READS) &&
        bw_check_pointer(&world->errors, "page", page) &&
        bw_check_count(&world->errors, "page.capacity", page->capacity, 1, UINT32_MAX) &&
        bw_check_array(&world->errors, "page.bullets", page->bullets, page->capacity) &&
        bw_check_reserved(&world->errors, "page", page->reserved, sizeof page->reserved);
    if (good) {
        bw_rows_sequence(&world->bullets.rows);
        write_trailed(&world->bullets, page);
    }
    return bw_call_end(&call, good);
}

bw_bullet_id bw_bullets_nearest(bw_world *world, const bw_filter *filter, bw_vec3 point) {
    bw_call call;
    bw_picker walk;
    const bool good = bw_call_begin(&call, world, __func__, BW_READS) &&
                      bw_check_vec3(&world->errors, "point", point) &&
                      start_picking(&walk, world, filter);
    const uint32_t row =
        good ? bw_picker_nearest(&walk, &world->bullet_index, bw_vec_from(point)) : BW_NONE;
    (void)bw_call_end(&call, good);
    return row != BW_NONE ? world->bullets.rows.records[row].id : (bw_bullet_id){0, 0};
}

size_t bw_bullets_cancel(bw_world *world, const bw_filter *filter) {
    bw_call call;
    bw_picker walk;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES | BW_KEEPS_PLACES) &&
                      start_picking(&walk, world, filter) &&
                      bw_backend_order(&world->backend, filter, NULL, bw_env_reached(&world->env));
    if (good) {
        bw_picker_use_index(&walk, &world->bullet_index);
    }
    size_t count = 0;
    for (; good && bw_picker_next(&walk); count++) {
        bw_bullet_end(&world->bullets, &world->events, walk.row, BW_DEATH_CANCELLED,
                      world->env.step.end, walk.position);
    }
    (void)bw_call_end(&call, good);
    return count;
}

bw_cast bw_cast_default(bw_vec3 from, bw_vec3 to) {
    return (bw_cast){.from = from, .to = to, .groups = BW_GROUP_ALL};
}

static bool check_cast(bw_world *world, const bw_cast *cast) {
    bw_errors *const errors = &world->errors;
    return bw_check_pointer(errors, "cast", cast) && bw_check_vec3(errors, "from", cast->from) &&
           bw_check_vec3(errors, "to", cast->to) &&
           bw_check_size(errors, "radius", (double)cast->radius) &&
           bw_check_count(errors, "team", cast->team, 0, BW_MAX_TEAM) &&
           bw_check_range(errors, "steps_ago, which max_history limits,", (double)cast->steps_ago,
                          0.0, world->env.def.max_history) &&
           bw_check_reserved(errors, "cast", cast->reserved, sizeof cast->reserved);
}

static bw_cast_hit first_hit(bw_world *world, const bw_cast *cast) {
    const bw_sweep sweep = {
        .from = bw_vec_from(cast->from),
        .to = bw_vec_from(cast->to),
        .radius = (double)cast->radius,
        .start = 1.0,
        .end = 1.0,
        .filter = {.groups = cast->groups, .shooter = cast->shooter.generation, .team = cast->team},
        .host = &world->host};
    bw_targets_refresh(&world->targets);
    const bw_contact contact =
        cast->steps_ago > 0.0f
            ? bw_rewind_cast(&world->past, &world->targets, &sweep, (double)cast->steps_ago)
            : bw_sweep_first(&world->targets, &sweep);
    if (contact.piece == BW_NONE) {
        return (bw_cast_hit){.point = cast->to, .fraction = 1.0f};
    }
    const bw_hit_event hit = bw_hit_at(&world->env, &world->targets, &contact, world->env.step.end);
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
    const bool good = bw_call_begin(&call, world, __func__, BW_READS) && check_cast(world, cast) &&
                      bw_check_pointer(&world->errors, "hit", hit);
    if (good) {
        *hit = first_hit(world, cast);
    }
    return bw_call_end(&call, good);
}

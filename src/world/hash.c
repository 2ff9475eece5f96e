// Digests the simulation's state. Where things lie in memory is no part of it.
#include "base/hash.h"

#include "world/call.h"
#include "world/placement.h"

static void hash_memory(bw_hash *hash, const bw_memory *memory) {
    bw_hash_bytes(hash, memory->passages, sizeof memory->passages);
    bw_hash_pair(hash, memory->goal.index, memory->goal.generation);
    bw_hash_float(hash, memory->scale);
    bw_hash_pair(hash, memory->grazed, (uint32_t)memory->pierces << 16 | memory->bounces);
}

static void hash_bullet(bw_hash *hash, const bw_rows *rows, uint32_t row, bool in_tree) {
    const bw_record *const record = &rows->records[row];
    const uint32_t flags = record->flags & ~(uint32_t)(BW_HAS_MEMORY | BW_KINKED);
    bw_hash_pair(hash, record->id.index, record->id.generation);
    bw_hash_word(hash, record->user_data);
    bw_hash_pair(hash, record->shooter,
                 (uint32_t)record->team << 16 | flags << 8 | record->airborne);
    bw_hash_pair(hash, bw_row_is(rows, row, BW_ENTERED), bw_row_is(rows, row, BW_HIDDEN));
    hash_memory(hash, bw_row_recall(rows, row));
    if (in_tree) {
        bw_hash_pair(hash, rows->owner[row], rows->leaf[row]);
        return;
    }
    bw_hash_word(hash, (uint64_t)record->born);
    bw_hash_double(hash, rows->anchor[row]);
    bw_hash_vec3(hash, bw_row_position(rows, row));
    bw_hash_vec3(hash, (bw_vec3){rows->vx[row], rows->vy[row], rows->vz[row]});
}

/// Positions follow from the rest, but are hashed too, so that a kernel which strays shows at once.
static void hash_bullets(bw_hash *hash, bw_world *world) {
    bw_rows *const rows = &world->rows;
    bw_rows_sequence(rows);
    bw_hash_pair(hash, rows->ring.cursor, rows->ring.lap);
    bw_placement at;
    bw_placement_begin(&at);
    for (uint32_t place = 0; place < rows->block_count; place++) {
        const uint32_t block = rows->sequence[place];
        const uint32_t list = rows->blocks[block].list;
        if (rows->lists[list].head == block) {
            bw_hash_pair(hash, bw_list_type_id(rows, list).index, rows->lists[list].live);
        }
        bw_place_block(world, block, world->step.end, BW_WISH_HIDDEN, &at);
        for (uint32_t i = bw_placement_next(&at, 0); i < at.count;
             i = bw_placement_next(&at, i + 1)) {
            hash_bullet(hash, rows, block * BW_GRANULE + i, bw_list_is_tree(list));
            bw_hash_vec3(hash, bw_columns_get(at.placed.position, i));
        }
    }
}

static void hash_attacks(bw_hash *hash, const bw_attacks *attacks) {
    const bw_pool *const pool = &attacks->pool;
    bw_hash_pair(hash, pool->last_generation, pool->taken.count);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const bw_attack *const item = &attacks->items[i];
        const bw_attack_extra *const extra = &attacks->extras[i];
        bw_hash_pair(hash, i, pool->generations[i]);
        bw_hash_pair(hash, bw_pattern_id_of(attacks->patterns, item->pattern).index, item->seed);
        bw_hash_word(hash, (uint64_t)item->since);
        bw_hash_word(hash, (uint64_t)item->age);
        bw_hash_transform(hash, &item->pose);
        bw_hash_float(hash, item->time_scale);
        bw_hash_word(hash, extra->user_data);
        bw_hash_pair(hash, extra->goal.index, extra->goal.generation);
        for (size_t k = 0; k < BW_MAX_VARIATIONS; k++) {
            bw_hash_float(hash, extra->offsets[k]);
        }
        bw_hash_pair(hash, extra->carriage, item->drifts);
        bw_hash_vec3(hash, extra->velocity);
        if (extra->carriage != BW_CARRIAGE_NONE) {
            bw_hash_pair(hash, extra->carrier, extra->carrier_generation);
            bw_hash_transform(hash, &extra->offset);
        }
    }
}

static void hash_piece(bw_hash *hash, const bw_targets *targets, uint32_t index) {
    const bw_piece *const piece = &targets->pieces[index];
    bw_hash_pair(hash, index, bw_piece_generation(targets, index));
    bw_hash_transform(hash, &piece->from);
    bw_hash_transform(hash, &piece->to);
    bw_hash_pair(hash, piece->solid.kind, bw_registry_id(targets->meshes, piece->solid.mesh).index);
    bw_hash_float(hash, piece->solid.radius);
    bw_hash_vec3(hash, piece->solid.a);
    bw_hash_vec3(hash, piece->solid.b);
    bw_hash_double(hash, piece->health);
    bw_hash_double(hash, piece->damage);
    bw_hash_word(hash, piece->user_data);
}

static void hash_targets(bw_hash *hash, const bw_targets *targets) {
    const bw_pool *const pool = &targets->pool;
    bw_hash_pair(hash, pool->last_generation, targets->parts.last_generation);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const bw_target *const item = &targets->items[i];
        bw_hash_pair(hash, item->groups, (uint32_t)item->team << 1 | item->enabled);
        bw_hash_float(hash, item->graze_radius);
        bw_hash_vec3(hash, item->velocity);
        for (uint32_t piece = i; piece != BW_NONE; piece = targets->pieces[piece].next) {
            hash_piece(hash, targets, piece);
        }
    }
}

static void hash_emitters(bw_hash *hash, const bw_emitters *emitters) {
    const bw_schedules *const schedules = &emitters->schedules;
    const bw_pool *const pool = &schedules->pool;
    bw_hash_pair(hash, pool->last_generation, pool->taken.count);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_run run = schedules->runs[i];
        run.type = run.type != BW_NONE ? bw_registry_id(schedules->types, run.type).index : BW_NONE;
        bw_hash_pair(hash, i, pool->generations[i]);
        bw_hash_bytes(hash, &run, sizeof run);
        if (run.parent == BW_NONE) {
            bw_hash_bytes(hash, &emitters->items[i], sizeof(bw_emitter));
        }
    }
}

static void hash_beams(bw_hash *hash, const bw_beams *beams) {
    bw_hash_pair(hash, beams->pool.last_generation, beams->pool.taken.count);
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_hash_pair(hash, i, beams->pool.generations[i]);
        bw_hash_bytes(hash, &beams->items[i], sizeof(bw_beam));
    }
}

static uint64_t hash_world(bw_world *world) {
    bw_hash hash = {0};
    bw_hash_word(&hash, (uint64_t)world->step.end);
    bw_hash_double(&hash, world->time_scale);
    if (world->def.has_bounds) {
        bw_hash_vec3(&hash, world->def.bounds_min);
        bw_hash_vec3(&hash, world->def.bounds_max);
    }
    for (uint32_t i = 0; i < world->parameters.names.count; i++) {
        bw_hash_double(&hash, world->parameters.values[i]);
    }
    hash_bullets(&hash, world);
    hash_attacks(&hash, &world->attacks);
    hash_targets(&hash, &world->targets);
    hash_emitters(&hash, &world->emitters);
    hash_beams(&hash, &world->beams);
    return hash.state != 0 ? hash.state : 1;
}

uint64_t bw_world_hash(bw_world *world) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                      bw_guest_allows(&world->guest, &world->errors, true, "hashes");
    const uint64_t hash = good ? hash_world(world) : 0;
    (void)bw_call_end(&call, good);
    return hash;
}

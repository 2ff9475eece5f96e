// The memory that steps, drawing and snapshots work in, as a subsystem. It has no state.
#include "world/subsystems/subsystem.h"

static uint32_t words_for(uint32_t bits) {
    return bits / 32 + 1;
}

static void carve_for_snapshots(bw_snapshot_scratch *scratch, bw_arena *arena,
                                const bw_world_def *def) {
    const uint32_t most =
        bw_max_u32(bw_max_u32(def->max_attacks, def->max_targets + def->max_parts),
                   bw_max_u32(def->max_emitters, def->max_beams));
    scratch->order = bw_arena_take(arena, def->max_attacks, sizeof(uint64_t));
    scratch->spare = bw_arena_take(arena, def->max_attacks, sizeof(uint64_t));
    scratch->seen = bw_arena_take(arena, words_for(most), sizeof(uint32_t));
    scratch->slots = bw_arena_take(arena, words_for(def->max_bullets), sizeof(uint32_t));
    scratch->followed = bw_arena_take(arena, words_for(def->max_emitters), sizeof(uint32_t));
}

static void carve(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->env.def;
    const uint32_t blocks = world->bullets.rows.granules.capacity;
    bw_flights *const flights = &world->flights;
    world->pass.reports = bw_arena_take(arena, blocks, sizeof(bw_report));
    bw_index_set_carve(&flights->waiting, arena, def->max_bullets);
    flights->items = bw_arena_take(arena, def->max_contacts, sizeof(bw_flight));
    flights->order = bw_arena_take(arena, def->max_contacts, sizeof(uint64_t));
    flights->spare = bw_arena_take(arena, def->max_contacts, sizeof(uint64_t));
    flights->impacts = bw_arena_take(arena, def->max_contacts, sizeof(bw_impact));
    flights->casts = bw_arena_take(arena, def->max_contacts, sizeof(bw_host_cast));
    flights->questions = bw_arena_take(arena, def->max_contacts, sizeof(bw_question));
    world->births.items = bw_arena_take(arena, def->max_child_attacks, sizeof(bw_birth));
    carve_for_snapshots(&world->snapshot_scratch, arena, def);
    world->drawing.firsts = bw_arena_take(arena, blocks + 1, sizeof(uint32_t));
    world->drawing.ranges = bw_arena_take(arena, def->max_bullet_types, sizeof(bw_range));
}

const bw_subsystem bw_scratch_subsystem = {.carve = carve};

// The memory that steps, drawing and snapshots work in, as a subsystem. It has no state.
#include "attacks/commit/deaths.h"
#include "world/subsystems/subsystem.h"

static uint32_t words_for(uint32_t bits) {
    return bits / 32 + 1;
}

static void carve_for_snapshots(bw_storage *scratch, bw_arena *arena, const bw_world_def *def) {
    const uint32_t most =
        bw_max_u32(bw_max_u32(def->max_attacks, def->max_targets + def->max_parts),
                   bw_max_u32(bw_max_u32(def->max_emitters, def->max_beams), def->max_fields));
    scratch->seen = bw_arena_take(arena, words_for(most), sizeof(uint32_t));
    scratch->slots = bw_arena_take(arena, words_for(def->max_bullets) + 1, sizeof(uint32_t));
    scratch->leaves = bw_arena_take(arena, words_for(def->max_bullets) + 1, sizeof(uint32_t));
    scratch->new_colds = bw_arena_take(arena, words_for(def->max_bullets), sizeof(uint32_t));
    scratch->followed = bw_arena_take(arena, words_for(def->max_emitters), sizeof(uint32_t));
}

static void carve_for_pairs(bw_pairs *pairs, bw_arena *arena, uint32_t slots, uint32_t granules) {
    bw_chord_table_carve(&pairs->chords, arena, granules);
    pairs->kept = bw_arena_take(arena, granules, sizeof(uint32_t));
    pairs->stirred = bw_arena_take(arena, words_for(slots), sizeof(uint32_t));
    bw_chord_grid_carve(&pairs->grids[BW_VICTIMS], arena, &pairs->chords, granules, slots);
    bw_chord_grid_carve(&pairs->grids[BW_SHOOTERS], arena, &pairs->chords, granules, slots);
    bw_index_set_carve(&pairs->roused, arena, slots);
    bw_index_set_carve(&pairs->blasted, arena, slots);
}

static void carve_for_contacts(bw_contact_scratch *scratch, bw_arena *arena,
                               const bw_world_def *def) {
    bw_flight_queue *const queue = &scratch->queue;
    const uint32_t pieces = def->max_targets + def->max_parts;
    queue->capacity = bw_min_u32(2 * def->max_contacts, BW_NOT_KEPT);
    queue->places = bw_arena_take(arena, def->max_bullets, sizeof(uint32_t));
    queue->partners = bw_arena_take(arena, def->max_bullets, sizeof(uint32_t));
    queue->kept = bw_arena_take(arena, queue->capacity, sizeof(bw_flight));
    queue->free_places = bw_arena_take(arena, queue->capacity, sizeof(uint16_t));
    bw_index_set_carve(&queue->slots, arena, def->max_bullets);

    scratch->casts = bw_arena_take(arena, def->max_contacts, sizeof(bw_host_cast));
    scratch->questions = bw_arena_take(arena, def->max_contacts, sizeof(bw_question));
    scratch->blast_damage = bw_arena_take(arena, pieces, sizeof(float));
    bw_index_set_carve(&scratch->overlaps, arena, pieces);
    bw_index_set_carve(&scratch->blasted, arena, pieces);
    bw_index_set_carve(&scratch->picked, arena, def->max_bullets);
}

/// A step's queue of flights, which is empty between steps, the index of bullets, and the cursors
/// of a snapshot, which drops that index, lie in one place.
static void carve_shared(bw_world *world, bw_arena *arena, uint32_t blocks) {
    const uint32_t bullets = world->env.def.max_bullets;
    const uint64_t queue = (uint64_t)bullets * sizeof(bw_turn);
    const uint64_t index = bw_bullet_index_size(bullets, blocks);
    const uint64_t cursors = (uint64_t)world->env.def.max_attacks * sizeof(bw_leaf_cursor);
    const uint64_t larger = queue > index ? queue : index;
    void *const shared = bw_arena_take(arena, larger > cursors ? larger : cursors, 1);
    world->contacts.queue.heap = shared;
    world->storage.cursors = shared;
    bw_bullet_index_init(&world->bullet_index, world->contacts.queue.heap, bullets);
}

static void carve(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->env.def;
    const uint32_t blocks = world->bullets.rows.granules.capacity;
    world->motion.reports = bw_arena_take(arena, blocks, sizeof(bw_block_report));
    world->motion.late_blocks = bw_arena_take(arena, blocks, sizeof(uint32_t));
    // No bullet dies while a batch of flights is planned.
    const uint64_t batch = (uint64_t)def->max_contacts * sizeof(bw_flight);
    const uint64_t commit = bw_commit_size(blocks, def->max_bullets);
    world->bullets.commit_scratch = bw_arena_take(arena, batch > commit ? batch : commit, 1);
    world->contacts.batch = world->bullets.commit_scratch;
    carve_shared(world, arena, blocks);
    carve_for_contacts(&world->contacts, arena, def);
    carve_for_pairs(&world->contacts.pairs, arena, def->max_bullets, blocks);
    carve_for_snapshots(&world->storage, arena, def);
    world->held_moves = bw_arena_take(arena, def->max_targets + def->max_parts, sizeof(bw_stance));
    bw_drawing_carve(&world->drawing, arena, blocks, def->max_bullet_types);
}

const bw_subsystem bw_scratch_subsystem = {.carve = carve};

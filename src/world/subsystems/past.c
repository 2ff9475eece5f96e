// The targets' past, as a subsystem. Its section is a count of frames, the latest first. Each has
// an item for every piece, in the order of the section of targets.
//
// Only the host's casts read it, and peers need not keep as much, so it is no part of the hash.
#include "world/subsystems/subsystem.h"

static const bw_member past_members[] = {
    BW_SAVED(bw_past_piece, stance.transform, BW_WITHIN(BW_FARTHEST)),
    BW_SAVED(bw_past_piece, stance.scale, .low = (double)BW_MIN_SCALE, .high = (double)BW_MAX_SCALE,
             .fallback = 1),
    BW_SAVED(bw_past_piece, reach, .high = (double)BW_MOST_POSITION),
    BW_SAVED(bw_past_piece, generation),
    BW_SAVED(bw_past_piece, collides),
    BW_SAVED(bw_past_piece, jumped),
};
static const bw_table past_table = BW_TABLE("a target's past", bw_past_piece, past_members);

/// The piece after one, or the first after BW_NONE; or BW_NONE.
static uint32_t next_piece(const bw_targets *targets, uint32_t piece) {
    if (piece != BW_NONE && targets->pieces[piece].next != BW_NONE) {
        return targets->pieces[piece].next;
    }
    return bw_pool_next(&targets->pool, piece != BW_NONE ? targets->pieces[piece].target + 1 : 0);
}

static void save(bw_saver *saver) {
    static const bw_past_piece absent = {.stance = {.transform.rotation.w = 1.0f, .scale = 1.0f}};
    const bw_rewind *const history = &saver->world->past;
    const bw_targets *const targets = &saver->world->targets;
    bw_save_word(saver, history->count);
    for (uint32_t ago = 0; ago < history->count; ago++) {
        const bw_past_piece *const frame = bw_rewind_frame(history, ago);
        for (uint32_t i = next_piece(targets, BW_NONE); i != BW_NONE; i = next_piece(targets, i)) {
            const bool was_there = frame[i].generation == bw_piece_generation(targets, i);
            bw_save_item(saver, &past_table, was_there ? &frame[i] : &absent);
        }
    }
}

static bool check(bw_loader *loader) {
    uint32_t frames = 0;
    bool good = bw_read(&loader->reader, &frames, sizeof frames) &&
                bw_expect(&loader->reader, frames <= BW_MAX_HISTORY + 1, past_table.noun);
    for (uint64_t i = 0; good && i < (uint64_t)frames * loader->world->storage.piece_count; i++) {
        bw_past_piece piece;
        good = bw_check_item(loader, &past_table, &piece);
    }
    return good;
}

/// Frames that do not fit are dropped. With none, there is one in which no piece was yet.
static void load(bw_loader *loader) {
    bw_rewind *const history = &loader->world->past;
    const bw_targets *const targets = &loader->world->targets;
    const uint32_t frames = bw_reread_word(&loader->reader);
    // Ids are handed out again, so nothing may be left of the future that is being dropped.
    for (uint32_t ago = 0; ago < history->capacity; ago++) {
        bw_past_piece *const frame = bw_rewind_frame(history, ago);
        memset(frame, 0, history->used_targets * sizeof *frame);
        memset(frame + bw_part_piece(targets, 0), 0, history->used_parts * sizeof *frame);
    }
    history->count = bw_min_u32(bw_max_u32(frames, 1), history->capacity);
    history->used_targets = history->used_parts = 0;
    for (uint32_t ago = 0; ago < frames; ago++) {
        for (uint32_t i = next_piece(targets, BW_NONE); i != BW_NONE; i = next_piece(targets, i)) {
            bw_past_piece dropped;
            bw_load_item(loader, &past_table,
                         ago < history->count ? &bw_rewind_frame(history, ago)[i] : &dropped);
            bw_rewind_use(history, targets, i);
        }
    }
}

static void shift_history(bw_world *world, bw_vec origin) {
    const bw_pool *const pool = &world->targets.pool;
    for (uint32_t ago = 0; ago < world->past.count; ago++) {
        bw_past_piece *const frame = bw_rewind_frame(&world->past, ago);
        for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
            bw_shift(&frame[i].stance.transform.position, origin);
        }
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->env.def;
    bw_rewind_carve(&world->past, arena, def->max_history, def->max_targets + def->max_parts);
}

const bw_subsystem bw_past_subsystem = {.name = "past",
                                        .carve = carve,
                                        .shift = shift_history,
                                        .save = save,
                                        .check = check,
                                        .load = load,
                                        .is_unhashed = true};

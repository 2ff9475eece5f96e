// Writes a runner's snapshots and saves. Equal states give equal bytes.
#include "bulletml/snapshot.h"

static uint64_t quick_checksum(const unsigned char *bytes, size_t size) {
    bw_hash hash = {size};
    bw_hash_bytes(&hash, bytes, size);
    return hash.state;
}

bw_format bw_ml_format(bw_purpose purpose) {
    // They begin with "bwmv" and with "BWML".
    return purpose == BW_FOR_SAVE
               ? (bw_format){"a BulletML runner", 0x766D7762u, true, bw_fnv}
               : (bw_format){"a BulletML runner", 0x4C4D5742u, false, quick_checksum};
}

static void save_emitter(bw_saver *saver, const bw_bulletml_runner *runner, uint32_t index) {
    const bw_ml_emitter *const emitter = &runner->emitters[index];
    const bw_bulletml *const file = bw_ml_file_of(runner, emitter);
    const bw_pool *const patterns = &runner->pattern_pool;
    bw_ml_saved_part part = {.index = index,
                             .generation = runner->emitter_pool.generations[index],
                             .has_file = file != NULL};
    if (file != NULL) {
        part.digest = file->digest;
        part.type_names = runner->patterns[emitter->pattern].type_names;
    }
    for (uint32_t i = bw_pool_next(patterns, 0); file != NULL && i < emitter->pattern;
         i = bw_pool_next(patterns, i + 1)) {
        part.twin += runner->patterns[i].file->digest == file->digest ? 1 : 0;
    }
    const char *const name = file != NULL ? file->warning.file : "";
    bw_save_item(saver, &bw_ml_part_table, &part);
    bw_write_blob(&saver->writer, name, strlen(name));
    bw_save_item(saver, &bw_ml_emitter_table, emitter);
}

static void save_actor(bw_saver *saver, const bw_bulletml_runner *runner, bw_ml_entry entry) {
    const bw_ml_actor *const actor = bw_ml_actor_at(runner, entry.actor);
    const bw_bulletml *const file = bw_ml_file_of(runner, &runner->emitters[actor->emitter]);
    const uint32_t cells = file != NULL ? bw_ml_script_cells(&actor->script, file) : 0;
    bw_save_item(saver, &bw_ml_actor_table, actor);
    bw_save_word(saver, entry.wake - (uint32_t)runner->frame);
    bw_save_word(saver, cells);
    for (uint32_t left = actor->script.changing; left != 0; left &= left - 1) {
        bw_save_item(saver, &bw_ml_change_table, &actor->script.changes[bw_lowest_bit(left)]);
    }
    bw_write(&saver->writer, actor->cells, cells * sizeof(double));
}

/// Writes all but the envelope to `bytes`, or only measures if that is null.
static uint64_t save(const bw_bulletml_runner *runner, bw_purpose purpose, unsigned char *bytes) {
    const bw_pool *const pool = &runner->emitter_pool;
    const bw_ml_saved_header header = {.step_start = runner->step_start,
                                       .time = runner->time,
                                       .frame = runner->frame,
                                       .seed = runner->seed,
                                       .last_generation = pool->last_generation,
                                       .emitter_count = pool->taken.count,
                                       .actor_count = runner->queue_count};
    bw_saver saver = {.writer = {bytes, sizeof(bw_envelope)}, .purpose = purpose};
    bw_save_item(&saver, &bw_ml_header_table, &header);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        save_emitter(&saver, runner, i);
    }
    for (uint32_t i = 0; i < runner->queue_count; i++) {
        save_actor(&saver, runner, runner->queue[i]);
    }
    return saver.writer.used;
}

static size_t write_out(bw_bulletml_runner *runner, const char *call, bw_purpose purpose,
                        void *buffer, size_t capacity) {
    if (!bw_ml_enter(runner, call) || !bw_check_pointer(&runner->errors, "buffer", buffer) ||
        !bw_check_buffer(&runner->errors, purpose == BW_FOR_SAVE ? "save" : "snapshot",
                         save(runner, purpose, NULL), capacity)) {
        return 0;
    }
    const bw_format format = bw_ml_format(purpose);
    const size_t size = (size_t)save(runner, purpose, buffer);
    bw_envelope_seal(&format, buffer, size);
    return size;
}

size_t bw_bulletml_runner_snapshot_size(const bw_bulletml_runner *runner) {
    return runner != NULL ? (size_t)save(runner, BW_FOR_SNAPSHOT, NULL) : 0;
}

size_t bw_bulletml_runner_snapshot(bw_bulletml_runner *runner, void *buffer, size_t capacity) {
    return write_out(runner, __func__, BW_FOR_SNAPSHOT, buffer, capacity);
}

size_t bw_bulletml_runner_save_size(const bw_bulletml_runner *runner) {
    return runner != NULL ? (size_t)save(runner, BW_FOR_SAVE, NULL) : 0;
}

size_t bw_bulletml_runner_save(bw_bulletml_runner *runner, void *buffer, size_t capacity) {
    return write_out(runner, __func__, BW_FOR_SAVE, buffer, capacity);
}

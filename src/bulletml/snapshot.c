// Writes a runner's snapshot. Equal states give equal bytes.
#include "bulletml/snapshot.h"

static uint32_t cells_of(const bw_bulletml_runner *runner, const bw_ml_actor *actor) {
    const bw_bulletml *const file = bw_ml_file_of(runner, &runner->emitters[actor->emitter]);
    return file != NULL ? bw_ml_script_cells(&actor->script, file) : 0;
}

static void save_emitter(bw_writer *writer, const bw_bulletml_runner *runner, uint32_t index) {
    const bw_bulletml *const file = bw_ml_file_of(runner, &runner->emitters[index]);
    const bw_ml_saved_emitter saved = {.index = index,
                                       .generation = runner->emitter_pool.generations[index],
                                       .file_digest = file != NULL ? file->digest : 0,
                                       .emitter = runner->emitters[index]};
    bw_write(writer, &saved, sizeof saved);
}

static void save_actor(bw_writer *writer, const bw_bulletml_runner *runner, bw_ml_entry entry) {
    const bw_ml_actor *const actor = bw_ml_actor_at(runner, entry.actor);
    bw_ml_saved_actor saved = {.emitter = actor->emitter,
                               .is_top = actor->is_top,
                               .sleep = entry.wake - (uint32_t)runner->frame,
                               .cell_count = cells_of(runner, actor),
                               .body = actor->body};
    // Changes that are not under way hold whatever was in memory.
    memcpy(&saved.script, &actor->script, offsetof(bw_ml_script, changes));
    for (uint32_t i = 0; i < BW_ML_CONTROL_COUNT; i++) {
        if ((actor->script.changing >> i & 1u) != 0) {
            saved.script.changes[i] = actor->script.changes[i];
        }
    }
    bw_write(writer, &saved, sizeof saved);
    bw_write(writer, actor->cells, saved.cell_count * sizeof(double));
}

/// Writes all but the envelope to `bytes`, or only measures if that is null.
static size_t save(const bw_bulletml_runner *runner, unsigned char *bytes) {
    const bw_pool *const pool = &runner->emitter_pool;
    const bw_ml_saved_header header = {.step_start = runner->step_start,
                                       .time = runner->time,
                                       .frame = runner->frame,
                                       .seed = runner->seed,
                                       .last_generation = pool->last_generation,
                                       .emitter_count = pool->taken.count,
                                       .actor_count = runner->queue_count};
    bw_writer writer = {bytes, sizeof(bw_envelope)};
    bw_write(&writer, &header, sizeof header);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        save_emitter(&writer, runner, i);
    }
    for (uint32_t i = 0; i < runner->queue_count; i++) {
        save_actor(&writer, runner, runner->queue[i]);
    }
    return (size_t)writer.used;
}

size_t bw_bulletml_runner_snapshot_size(const bw_bulletml_runner *runner) {
    return runner != NULL ? save(runner, NULL) : 0;
}

size_t bw_bulletml_runner_snapshot(bw_bulletml_runner *runner, void *buffer, size_t capacity) {
    if (!bw_ml_enter(runner, __func__) || !bw_check_pointer(&runner->errors, "buffer", buffer) ||
        !bw_check_buffer(&runner->errors, "snapshot", save(runner, NULL), capacity)) {
        return 0;
    }
    const size_t size = save(runner, buffer);
    bw_envelope_seal(&bw_ml_snapshot_format, buffer, size);
    return size;
}

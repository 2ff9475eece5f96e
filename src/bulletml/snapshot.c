// Writes a runner's snapshot. Equal states give equal bytes.
#include "bulletml/snapshot.h"

static uint32_t cells_of(const bw_bulletml_runner *runner, const bw_ml_actor *actor) {
    const bw_bulletml *const file = bw_ml_file_of(runner, &runner->emitters[actor->emitter]);
    return file != NULL ? bw_ml_script_cells(&actor->script, file) : 0;
}

size_t bw_bulletml_runner_snapshot_size(const bw_bulletml_runner *runner) {
    if (runner == NULL) {
        return 0;
    }
    size_t size = sizeof(bw_ml_saved_header) + sizeof(uint64_t) +
                  runner->emitter_pool.taken.count * sizeof(bw_ml_saved_emitter);
    for (uint32_t i = 0; i < runner->queue_count; i++) {
        const bw_ml_actor *const actor = bw_ml_actor_at(runner, runner->queue[i].actor);
        size += sizeof(bw_ml_saved_actor) + cells_of(runner, actor) * sizeof(double);
    }
    return size;
}

static unsigned char *put(unsigned char *out, const void *record, size_t size) {
    memcpy(out, record, size);
    return out + size;
}

static unsigned char *put_emitter(unsigned char *out, const bw_bulletml_runner *runner,
                                  uint32_t index) {
    const bw_bulletml *const file = bw_ml_file_of(runner, &runner->emitters[index]);
    const bw_ml_saved_emitter saved = {.index = index,
                                       .generation = runner->emitter_pool.generations[index],
                                       .file_digest = file != NULL ? file->digest : 0,
                                       .emitter = runner->emitters[index]};
    return put(out, &saved, sizeof saved);
}

static unsigned char *put_actor(unsigned char *out, const bw_bulletml_runner *runner,
                                bw_ml_entry entry) {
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
    return put(put(out, &saved, sizeof saved), actor->cells, saved.cell_count * sizeof(double));
}

size_t bw_bulletml_runner_snapshot(bw_bulletml_runner *runner, void *buffer, size_t capacity) {
    if (!bw_ml_enter(runner, __func__) || !bw_check_pointer(&runner->errors, "buffer", buffer)) {
        return 0;
    }
    const size_t size = bw_bulletml_runner_snapshot_size(runner);
    if (size > capacity) {
        bw_refuse_capacity(&runner->errors, "capacity", capacity, size, capacity);
        return 0;
    }
    const bw_pool *const pool = &runner->emitter_pool;
    const bw_ml_saved_header header = {.magic = BW_ML_SNAPSHOT_MAGIC,
                                       .version = bw_version(),
                                       .time = runner->time,
                                       .seed = runner->seed,
                                       .last_generation = pool->last_generation,
                                       .emitter_count = pool->taken.count,
                                       .actor_count = runner->queue_count,
                                       .late_count = runner->late_count};
    unsigned char *out = put(buffer, &header, sizeof header);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        out = put_emitter(out, runner, i);
    }
    for (uint32_t i = 0; i < runner->queue_count; i++) {
        out = put_actor(out, runner, runner->queue[i]);
    }
    const uint64_t digest = bw_ml_snapshot_digest(buffer, size - sizeof digest);
    put(out, &digest, sizeof digest);
    return size;
}

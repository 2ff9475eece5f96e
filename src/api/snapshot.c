// The entry points of snapshot.h.
#include "world/storage/snapshot.h"
#include "api/call.h"
#include "world/storage/checkpoint.h"
#include "world/storage/references.h"

static bool begin(bw_call *call, bw_world *world, const char *name) {
    return bw_call_begin(call, world, name, BW_CHANGES) &&
           bw_backend_allows(&world->backend, &world->errors, true, "snapshots");
}

static uint64_t put(bw_world *world, bw_purpose purpose, unsigned char *bytes) {
    return purpose == BW_FOR_CHECKPOINT ? bw_checkpoint_write(world, bytes)
                                        : bw_snapshot_write(world, purpose, bytes);
}

/// Returns the size, or 0 if that is more than `capacity`.
static size_t measure(bw_world *world, bw_purpose purpose, size_t capacity) {
    const char *const noun = purpose == BW_FOR_CHECKPOINT ? "checkpoint"
                             : purpose == BW_FOR_SNAPSHOT ? "snapshot"
                                                          : "save";
    const uint64_t size = put(world, purpose, NULL);
    const bool fits = (purpose != BW_FOR_SAVE || bw_check_save_size(&world->errors, size)) &&
                      bw_check_buffer(&world->errors, noun, size, capacity);
    return fits ? (size_t)size : 0;
}

static size_t size_for(bw_world *world, const char *name, bw_purpose purpose) {
    bw_call call;
    const size_t size = begin(&call, world, name) ? measure(world, purpose, SIZE_MAX) : 0;
    (void)bw_call_end(&call, true);
    return size;
}

static size_t write_for(bw_world *world, const char *name, bw_purpose purpose, void *buffer,
                        size_t capacity) {
    bw_call call;
    const bool good =
        begin(&call, world, name) && bw_check_array(&world->errors, "buffer", buffer, capacity);
    const size_t size = good ? measure(world, purpose, capacity) : 0;
    if (size > 0) {
        (void)put(world, purpose, buffer);
    }
    (void)bw_call_end(&call, true);
    return size;
}

size_t bw_world_checkpoint_size(bw_world *world) {
    return size_for(world, __func__, BW_FOR_CHECKPOINT);
}

size_t bw_world_checkpoint(bw_world *world, void *buffer, size_t capacity) {
    return write_for(world, __func__, BW_FOR_CHECKPOINT, buffer, capacity);
}

bw_result bw_world_roll_back(bw_world *world, const void *checkpoint, size_t size) {
    bw_call call;
    const bool good = begin(&call, world, __func__) && bw_checkpoint_read(world, checkpoint, size);
    return bw_call_end(&call, good);
}

size_t bw_world_snapshot_size(bw_world *world) {
    return size_for(world, __func__, BW_FOR_SNAPSHOT);
}

size_t bw_world_snapshot(bw_world *world, void *buffer, size_t capacity) {
    return write_for(world, __func__, BW_FOR_SNAPSHOT, buffer, capacity);
}

bw_result bw_world_restore(bw_world *world, const void *snapshot, size_t size) {
    bw_call call;
    const bool good =
        begin(&call, world, __func__) && bw_snapshot_read(world, BW_FOR_SNAPSHOT, snapshot, size);
    return bw_call_end(&call, good);
}

size_t bw_world_save_size(bw_world *world) {
    return size_for(world, __func__, BW_FOR_SAVE);
}

size_t bw_world_save(bw_world *world, void *buffer, size_t capacity) {
    return write_for(world, __func__, BW_FOR_SAVE, buffer, capacity);
}

bw_result bw_world_load(bw_world *world, const void *save, size_t size, bw_load_report *report) {
    bw_call call;
    const bool good =
        begin(&call, world, __func__) && bw_snapshot_read(world, BW_FOR_SAVE, save, size);
    if (report != NULL) {
        *report = good ? world->storage.report : (bw_load_report){.changed = 0};
    }
    return bw_call_end(&call, good);
}

bw_bullet_id bw_world_loaded_bullet(bw_world *world, bw_bullet_id saved) {
    bw_call call;
    bool good = bw_call_begin(&call, world, __func__, BW_READS);
    if (good && world->storage.loaded.slots != NULL) {
        good = world->storage.loaded_at == world->env.step.end;
        if (good) {
            saved.index = bw_renumbered(&world->storage.loaded, saved.index);
        } else {
            bw_refuse(&world->errors, BW_ERROR_STATE, "the world has stepped since it was loaded");
        }
    }
    (void)bw_call_end(&call, good);
    return good && bw_rows_find(&world->bullets.rows, saved) != BW_NONE ? saved
                                                                        : (bw_bullet_id){0, 0};
}

uint32_t bw_world_restore_count(const bw_world *world) {
    return world != NULL ? world->storage.restore_count : 0;
}

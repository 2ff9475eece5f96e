// The entry points of snapshot.h.
#include "world/snapshot.h"
#include "api/call.h"

static bool begin(bw_call *call, bw_world *world, const char *name) {
    return bw_call_begin(call, world, name, BW_CHANGES) &&
           bw_backend_allows(&world->backend, &world->errors, true, "snapshots");
}

/// The size of a snapshot, or 0 if that is more than `capacity`.
static size_t measure(bw_world *world, size_t capacity) {
    const uint64_t size = bw_snapshot_write(world, NULL);
    return bw_check_snapshot_fits(&world->errors, size, capacity) ? (size_t)size : 0;
}

size_t bw_world_snapshot_size(bw_world *world) {
    bw_call call;
    const size_t size = begin(&call, world, __func__) ? measure(world, SIZE_MAX) : 0;
    (void)bw_call_end(&call, true);
    return size;
}

size_t bw_world_snapshot(bw_world *world, void *buffer, size_t capacity) {
    bw_call call;
    const bool good =
        begin(&call, world, __func__) && bw_check_array(&world->errors, "buffer", buffer, capacity);
    const size_t size = good ? measure(world, capacity) : 0;
    if (size > 0) {
        (void)bw_snapshot_write(world, buffer);
    }
    (void)bw_call_end(&call, true);
    return size;
}

bw_result bw_world_restore(bw_world *world, const void *snapshot, size_t size) {
    bw_call call;
    const bool good = begin(&call, world, __func__) && bw_snapshot_restore(world, snapshot, size);
    return bw_call_end(&call, good);
}

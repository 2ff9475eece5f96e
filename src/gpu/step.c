// The step, and what it leaves for the host.
#include "gpu/rounds.h"

/// Whether one more step would overwrite one that a bullet may not have finished.
static bool is_too_far_behind(const bw_gpu *gpu) {
    const uint32_t finished = gpu->reports.step - gpu->reports.summary.tally.lag;
    return gpu->constants.step + 1 - finished >= gpu->def.max_lag;
}

/// Steps the world, whose emitters fire for us, and records its targets on the way.
static bool step_world(bw_gpu *gpu, double dt) {
    bw_world *const world = gpu->world;
    world->backend.is_stepping = true;
    const bool began = bw_world_step_begin(world, dt) == BW_OK;
    world->backend.is_stepping = false;
    if (began && !world->is_paused) {
        bw_history_record(&gpu->history, gpu->device, world, &gpu->trees.movers, &gpu->constants);
    }
    return began && bw_world_step_end(world) == BW_OK;
}

static bool step(bw_gpu *gpu, double dt) {
    const bool waits = gpu->def.latency == 0;
    gpu->reports.calls++;
    bw_reports_clear(gpu);
    (void)bw_reports_read(gpu, false);
    const bool stalls = dt > 0.0 && is_too_far_behind(gpu);
    if (!step_world(gpu, stalls ? 0.0 : dt)) {
        return false;
    }
    bw_gpu_play_round(gpu, waits);
    if (waits && !bw_gpu_settle(gpu)) {
        return false;
    }
    if (stalls) {
        bw_refuse(&gpu->world->errors, BW_ERROR_CAPACITY,
                  "the GPU is max_lag (%u) steps behind, with %u bullets held and %u hits queued, "
                  "so this step was a pause",
                  gpu->def.max_lag, gpu->reports.summary.tally.held,
                  gpu->reports.summary.queued_hits);
    }
    return !stalls;
}

bw_result bw_gpu_step(bw_gpu *gpu, double dt) {
    bw_call call;
    bool good = bw_gpu_call_begin(&call, gpu, __func__) &&
                bw_check_range(&gpu->world->errors, "dt", dt, 0.0, BW_LONGEST_STEP) &&
                bw_device_enter(gpu->device, &gpu->world->errors);
    if (good) {
        good = step(gpu, dt);
        bw_device_leave(gpu->device);
    }
    return bw_call_end(&call, good);
}

bw_bool bw_gpu_drain(bw_gpu *gpu) {
    bw_call call;
    bool delivered = false;
    if (bw_gpu_call_begin(&call, gpu, __func__) &&
        bw_device_enter(gpu->device, &gpu->world->errors)) {
        bw_reports_clear(gpu);
        (void)bw_gpu_settle(gpu);
        bw_device_leave(gpu->device);
        delivered = gpu->reports.hit_room < gpu->def.max_hit_events ||
                    gpu->reports.death_room < gpu->def.max_death_events;
    }
    (void)bw_call_end(&call, true);
    return delivered;
}

bw_events bw_gpu_events(const bw_gpu *gpu) {
    return gpu != NULL ? bw_event_log_events(&gpu->reports.events) : (bw_events){.missed = 0};
}

bw_gpu_counters bw_gpu_stats(const bw_gpu *gpu) {
    if (gpu == NULL) {
        return (bw_gpu_counters){.step = 0};
    }
    const bw_reports *const reports = &gpu->reports;
    return (bw_gpu_counters){.wait_ns = reports->wait_ns,
                             .waits = reports->waits,
                             .bullets = gpu->slots.ring.taken.count,
                             .attacks = gpu->trees.pool.taken.count,
                             .nodes = gpu->trees.nodes.count,
                             .step = gpu->constants.step,
                             .reported_step = reports->step,
                             .candidates = reports->summary.tally.candidates,
                             .held = reports->summary.tally.held,
                             .queued =
                                 reports->summary.queued_hits + reports->summary.queued_deaths};
}

// The step, and what it leaves for the host.
#include "gpu/rounds.h"

/// Whether one more step would overwrite one that a bullet may not have finished.
static bool is_too_far_behind(const bw_gpu *gpu) {
    return gpu->constants.step + 1 - bw_reports_finished_step(&gpu->reports) >= gpu->def.max_lag;
}

/// Steps the world, whose emitters fire for us, and records its targets on the way.
static bool step_world(bw_gpu *gpu, double dt) {
    bw_world *const world = gpu->world;
    world->backend.is_stepping = true;
    const bool began = bw_world_step_begin(world, dt) == BW_OK;
    world->backend.is_stepping = false;
    if (began && !world->is_paused) {
        bw_history_record(&gpu->history, &(bw_recording){world, &gpu->trees.movers, &gpu->zones,
                                                         gpu->device, &gpu->constants});
    }
    return began && bw_world_step_end(world) == BW_OK;
}

static bool step(bw_gpu *gpu, double dt) {
    const bool waits = gpu->def.latency == 0;
    gpu->reports.calls++;
    bw_reports_clear(gpu);
    if (!bw_reports_read(gpu, false)) {
        return false;
    }
    const bool stalls = dt > 0.0 && is_too_far_behind(gpu);
    if (!step_world(gpu, stalls ? 0.0 : dt)) {
        return false;
    }
    bw_gpu_play_round(gpu, waits ? BW_ROUND_SETTLING : BW_ROUND_PIPELINED);
    if (waits && !bw_gpu_settle(gpu)) {
        return false;
    }
    if (stalls) {
        bw_refuse(&gpu->world->errors, BW_ERROR_CAPACITY,
                  "the GPU is max_lag (%u) steps behind, with %u bullets held and %u hits queued, "
                  "so this step was a pause",
                  gpu->def.max_lag, gpu->reports.summary.tally.held,
                  gpu->reports.summary.queued_happenings);
    }
    return !stalls;
}

static bool begin_frame(bw_device *device, void *command_buffer) {
    if (device->calls.begin_frame == NULL) {
        bw_refuse(device->errors, BW_ERROR_STATE, "the GPU is on OpenGL, which has no frames");
        return false;
    }
    const bool good = bw_check_pointer(device->errors, "command_buffer", command_buffer) &&
                      bw_device_check(device);
    if (good) {
        device->calls.begin_frame(device, command_buffer);
    }
    return good;
}

bw_result bw_gpu_begin_frame(bw_gpu *gpu, void *command_buffer) {
    bw_call call;
    const bool good =
        bw_gpu_call_begin(&call, gpu, __func__) && begin_frame(gpu->device, command_buffer);
    return bw_call_end(&call, good);
}

bw_result bw_gpu_step(bw_gpu *gpu, double dt) {
    bw_call call;
    bool good = bw_gpu_call_begin(&call, gpu, __func__) &&
                bw_check_range(&gpu->world->errors, "dt", dt, 0.0, BW_LONGEST_STEP) &&
                bw_gpu_enter(gpu);
    if (good) {
        good = step(gpu, dt);
        bw_gpu_leave(gpu);
    }
    return bw_call_end(&call, good);
}

bw_bool bw_gpu_drain(bw_gpu *gpu) {
    bw_call call;
    bool delivered = false;
    if (bw_gpu_call_begin(&call, gpu, __func__) && bw_gpu_check_waiting(gpu) && bw_gpu_enter(gpu)) {
        bw_reports_clear(gpu);
        (void)bw_gpu_settle(gpu);
        bw_gpu_leave(gpu);
        delivered = gpu->reports.happening_room < gpu->def.max_hit_events ||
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
                             .bullets = gpu->slots.ring.taken.count - gpu->slots.fading,
                             .fading = gpu->slots.fading,
                             .attacks = gpu->trees.pool.taken.count,
                             .nodes = gpu->trees.nodes.count,
                             .step = gpu->constants.step,
                             .reported_step = reports->step,
                             .candidates = reports->summary.tally.candidates,
                             .held = reports->summary.tally.held,
                             .queued = reports->summary.queued_happenings +
                                       reports->summary.queued_deaths,
                             .refused = reports->refused};
}

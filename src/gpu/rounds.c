// Uploads batches and launches the kernels of a round.
#include "gpu/rounds.h"

/// Held bullets that lag the most, other held bullets, and then the rest; see ask.glsl.
#define RANKS 3u
/// The groups that share the copying of a report's events.
#define REPORT_GROUPS 64u

/// Runs a kernel on items, as many at a time as the batch's buffer holds.
static void run_batch(bw_gpu *gpu, bw_program program, const void *items, uint32_t count,
                      size_t size) {
    const uint32_t most = (uint32_t)(gpu->batch_size / size);
    for (uint32_t first = 0; first < count; first += most) {
        const uint32_t part = bw_min_u32(count - first, most);
        bw_device_upload(gpu->device, BW_BINDING_BATCH, 0, (const char *)items + first * size,
                         part * size);
        bw_gpu_run(gpu, program, part, BW_GROUP_SIZE);
    }
}

void bw_gpu_flush(bw_gpu *gpu) {
    bw_slots *const slots = &gpu->slots;
    bw_slots_upload(slots, gpu->device, bw_scene_offset(gpu->history.pages));
    bw_trees_upload(&gpu->trees, gpu->device);
    run_batch(gpu, BW_PROGRAM_SPAWN, slots->births, slots->birth_count, sizeof(bw_gpu_birth));
    run_batch(gpu, BW_PROGRAM_KILL, slots->kills, slots->kill_count, sizeof(bw_gpu_kill));
    gpu->has_unreported = gpu->has_unreported || slots->kill_count > 0;
    slots->birth_count = 0;
    slots->kill_count = 0;
}

static void list_candidates(bw_gpu *gpu) {
    bw_gpu_constants *const constants = &gpu->constants;
    for (constants->rank = 0; constants->rank < RANKS; constants->rank++) {
        bw_device_set_constants(gpu->device, constants);
        bw_device_run_list(gpu->device, BW_PROGRAM_ASK, BW_LIST_BUSY);
    }
}

void bw_gpu_play_round(bw_gpu *gpu, bool settling) {
    bw_gpu_constants *const constants = &gpu->constants;
    const uint32_t pages = gpu->slots.pages.count;
    constants->round++;
    constants->sample_stride = pages / BW_REACH_SAMPLES + 1;
    const bool is_read = bw_reports_bind(gpu, settling);
    bw_gpu_flush(gpu);
    // The answers all fit one batch, where they stay until they have been resolved.
    run_batch(gpu, BW_PROGRAM_ANSWER, gpu->answers.items, bw_answers_find(gpu),
              sizeof(bw_gpu_answer));
    const bool has_trees = gpu->trees.pool.taken.count > 0;
    bw_gpu_run(gpu, has_trees ? BW_PROGRAM_FLY_WITH_TREES : BW_PROGRAM_FLY, pages, 1);
    bw_device_run_list(gpu->device, has_trees ? BW_PROGRAM_SIFT_WITH_TREES : BW_PROGRAM_SIFT,
                       BW_LIST_SUSPECTS);
    bw_device_run_list(gpu->device, BW_PROGRAM_RESOLVE, BW_LIST_BUSY);
    constants->finished_step = constants->step;
    if (is_read && constants->step < gpu->history.remote_until) {
        list_candidates(gpu);
    }
    bw_device_run(gpu->device, BW_PROGRAM_REPORT, is_read ? REPORT_GROUPS : 0);
    bw_device_run(gpu->device, BW_PROGRAM_CLOSE, 1);
    gpu->has_unreported = !is_read;
    if (is_read) {
        bw_reports_send(gpu);
    }
}

/// Whether one more round would let a bullet catch up, or deliver an event.
static bool is_unsettled(const bw_gpu *gpu) {
    const bw_reports *const reports = &gpu->reports;
    const bw_gpu_summary *const last = &reports->summary;
    return gpu->has_unreported || gpu->slots.kill_count > 0 ||
           (last->queued_hits > 0 && reports->hit_room > 0) ||
           (last->queued_deaths > 0 && reports->death_room > 0) ||
           (last->tally.held > 0 && last->queued_hits < gpu->def.max_queued_hits);
}

bool bw_gpu_settle(bw_gpu *gpu) {
    bool good = bw_reports_read(gpu, true);
    while (good && gpu->reports.count == 0 && is_unsettled(gpu)) {
        bw_gpu_play_round(gpu, true);
        good = bw_reports_read(gpu, true);
    }
    return good;
}

// Uploads batches and launches the kernels of a round.
#include "gpu/rounds.h"

#include <string.h>

/// Held bullets that lag the most, other held bullets, and then the rest; see ask.glsl.
#define RANKS 3u
/// The groups that share the work on a round's events.
#define REPORT_GROUPS 64u
/// Each gets at least one more break right, and most get all.
#define MOST_REHEARSALS 16u

static void clear_buffers(const bw_gpu *gpu) {
    bw_device *const device = gpu->device;
    const bw_gpu_constants *const constants = &gpu->constants;
    const uint64_t slots = constants->bank_slots;
    bw_gpu_ledger ledgers[BW_MAX_BANKS];
    device->calls.zero(device, BW_BUFFER_TABLES, 0, (uint64_t)gpu->heap.address * BW_QUAD);
    device->calls.zero(device, BW_BUFFER_STATE, 0,
                       constants->queued_happenings * sizeof(bw_gpu_happening));
    for (uint32_t i = 0; i < constants->bank_count; i++) {
        device->calls.zero(device, BW_BUFFER_BANKS + i,
                           slots * (BW_RECORD_QUADS + BW_COLUMN_COUNT) * BW_QUAD,
                           slots * sizeof(uint32_t));
        ledgers[i] = (bw_gpu_ledger){.lists = {{{0, 0, 1}, 0}, {{0, 0, 1}, 0}}};
    }
    device->calls.barrier(device);
    device->calls.upload(device, BW_BUFFER_STATE, 0, ledgers,
                         constants->bank_count * sizeof(bw_gpu_ledger));
    bw_history_start(&gpu->history, device, constants);
}

bool bw_gpu_enter(bw_gpu *gpu) {
    if (!bw_device_check(gpu->device) || !gpu->device->calls.enter(gpu->device)) {
        return false;
    }
    if (!gpu->is_started) {
        clear_buffers(gpu);
        gpu->is_started = true;
    }
    return true;
}

void bw_gpu_leave(const bw_gpu *gpu) {
    gpu->device->calls.leave(gpu->device);
}

/// With no groups, it covers a list of the launch's bank.
static void launch_groups(bw_gpu *gpu, bw_program program, bw_gpu_launch launch, uint32_t groups) {
    bw_device *const device = gpu->device;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): only the same bits will do
    if (memcmp(&gpu->sent, &gpu->constants, sizeof gpu->sent) != 0) {
        gpu->sent = gpu->constants;
        device->calls.upload(device, BW_BUFFER_CONSTANTS, 0, &gpu->sent, sizeof gpu->sent);
    }
    device->calls.bind(device, BW_BINDING_BANK, BW_BUFFER_BANKS + launch.bank);
    device->calls.run(device, program, launch, bw_min_u32(groups, BW_GROUP_ROW),
                      bw_groups_for(groups, BW_GROUP_ROW));
}

void bw_gpu_run(bw_gpu *gpu, bw_program program, bw_gpu_launch launch, uint32_t groups) {
    launch_groups(gpu, program, launch, groups);
    gpu->device->calls.barrier(gpu->device);
}

static uint32_t count_pages(const bw_gpu *gpu, uint32_t bank) {
    return gpu->slots.bank_pages[bank + 1] - gpu->slots.bank_pages[bank];
}

void bw_gpu_run_pages(bw_gpu *gpu, bw_program program) {
    const bool takes_runs = program == BW_PROGRAM_GLANCE || program == BW_PROGRAM_WRITE_FREE;
    for (uint32_t bank = 0; bank < gpu->constants.bank_count; bank++) {
        const uint32_t count = count_pages(gpu, bank);
        if (count > 0) {
            launch_groups(gpu, program,
                          (bw_gpu_launch){bank, gpu->slots.bank_pages[bank], count, 0},
                          bw_groups_for(count, takes_runs ? BW_PAGE_RUN : 1));
        }
    }
    gpu->device->calls.barrier(gpu->device);
}

/// Runs a kernel on each bank that is in use, and then a barrier.
static void run_banks(bw_gpu *gpu, bw_program program, bw_gpu_launch launch, uint32_t groups) {
    for (launch.bank = 0; launch.bank < gpu->constants.bank_count; launch.bank++) {
        if (count_pages(gpu, launch.bank) > 0) {
            launch_groups(gpu, program, launch, groups);
        }
    }
    gpu->device->calls.barrier(gpu->device);
}

/// Runs a kernel on items, as many at a time as the batch's buffer holds.
static void run_batch(bw_gpu *gpu, bw_program program, const void *items, uint32_t count,
                      size_t size) {
    const uint32_t most = (uint32_t)(gpu->batch_size / size);
    for (uint32_t first = 0; first < count; first += most) {
        const uint32_t part = bw_min_u32(count - first, most);
        gpu->device->calls.upload(gpu->device, BW_BUFFER_BATCH, 0,
                                  (const char *)items + first * size, part * size);
        run_banks(gpu, program, (bw_gpu_launch){.count = part}, bw_groups_for(part, BW_GROUP_SIZE));
    }
}

static void flush(bw_gpu *gpu, uint32_t next_round) {
    bw_device *const device = gpu->device;
    const bw_gpu_constants *const constants = &gpu->constants;
    bw_slots *const slots = &gpu->slots;
    const bool flies_arcs =
        bw_gpu_types_upload(&gpu->types, device, constants->types, (bw_stamp){next_round, 0});
    gpu->has_arcs =
        slots->ring.taken.count > 0 && (gpu->has_arcs || flies_arcs || gpu->zones.puts_on_arcs);
    gpu->zones.puts_on_arcs = false;
    bw_slots_upload(slots, device, constants);
    bw_gpu_heap_upload(&gpu->heap, device);
    bw_mirror_upload(device, constants->arms, gpu->trees.arms, sizeof(bw_gpu_arm),
                     &gpu->trees.changed_arms);
    bw_mirror_upload(device, constants->order_ring, gpu->zones.ring, BW_QUAD, &gpu->zones.changed);
    device->calls.bind(device, BW_BINDING_EXCHANGE, BW_BUFFER_BATCH);
    run_batch(gpu, BW_PROGRAM_SPAWN, slots->births, slots->birth_count, sizeof(bw_gpu_birth));
    run_batch(gpu, BW_PROGRAM_KILL, slots->kills, slots->kill_count, sizeof(bw_gpu_kill));
    gpu->has_unreported = gpu->has_unreported || slots->kill_count > 0;
    slots->birth_count = 0;
    slots->kill_count = 0;
}

static bool has_new_orders(const bw_gpu *gpu) {
    return gpu->zones.end != gpu->constants.finished_orders;
}

void bw_gpu_catch_up(bw_gpu *gpu) {
    if (has_new_orders(gpu)) {
        bw_gpu_play_round(gpu, BW_ROUND_UNREAD);
    } else {
        flush(gpu, gpu->constants.round + 1);
    }
}

static void fly(bw_gpu *gpu) {
    bw_gpu_run_pages(gpu, BW_PROGRAM_GLANCE);
    run_banks(gpu, BW_PROGRAM_FLY_FREE, (bw_gpu_launch){.rank = 0}, 0);
    if (gpu->has_arcs) {
        bw_gpu_run_pages(gpu, BW_PROGRAM_FLY_ARCS);
    }
    if (gpu->trees.pool.taken.count > 0) {
        bw_gpu_run_pages(gpu, BW_PROGRAM_FLY_LEAVES);
    }
}

/// Resolves the busy bullets, and binds a report for what follows. Any `rehearsal` but 0 is skipped
/// unless judge.glsl has asked for it.
static void resolve(bw_gpu *gpu, uint32_t report, uint32_t rehearsal) {
    bw_device *const device = gpu->device;
    device->calls.bind(device, BW_BINDING_EXCHANGE, BW_BUFFER_BATCH);
    run_banks(gpu, BW_PROGRAM_RESOLVE, (bw_gpu_launch){.rank = rehearsal}, 0);
    device->calls.bind(device, BW_BINDING_EXCHANGE, BW_BUFFER_REPORTS + report);
}

static void close_round(bw_gpu *gpu) {
    bw_gpu_run(gpu, BW_PROGRAM_CLOSE, (bw_gpu_launch){.count = gpu->types.end}, 1);
}

/// Has the CPU judge rehearsals, in a report that is not on its way. False if the device is lost.
static bool rehearse_with_cpu(bw_gpu *gpu, uint32_t report) {
    bw_device *const device = gpu->device;
    const bw_gpu_constants performed = gpu->constants;
    gpu->constants.is_rehearsal = 1;
    gpu->constants.happening_room = gpu->def.max_hit_events;
    gpu->constants.death_room = 0;
    bool is_agreed = false;
    bool is_whole = true;
    for (uint32_t i = 0; i < MOST_REHEARSALS && is_whole && !is_agreed; i++) {
        resolve(gpu, report, 0);
        bw_gpu_run(gpu, BW_PROGRAM_REPORT, (bw_gpu_launch){.bank = 0}, REPORT_GROUPS);
        close_round(gpu);
        const void *const contents = bw_reports_fetch(gpu, report);
        if (contents == NULL) {
            return false;
        }
        const bw_gpu_summary *const summary = contents;
        is_whole = summary->queued_happenings == 0;
        is_agreed = is_whole && bw_rehearsal_judge(gpu,
                                                   (const bw_gpu_happening *)contents +
                                                       performed.reported_happenings,
                                                   summary->happenings);
        device->calls.close_report(device, report);
    }
    if (!is_agreed) {
        bw_rehearsal_give_up(gpu);
    }
    gpu->constants = performed;
    return true;
}

/// Runs a stage of judge.glsl: on the round's hits, or else on the targets and the parts.
static void judge(bw_gpu *gpu, uint32_t stage, uint32_t rehearsal) {
    const bw_gpu_launch launch = {.first = bw_part_piece(&gpu->world->targets, 0),
                                  .count = gpu->history.target_end + gpu->history.part_end,
                                  .rank = stage + BW_JUDGE_STAGES * rehearsal};
    const bool is_on_hits = stage == BW_JUDGE_GATHER || stage == BW_JUDGE_DEAL;
    bw_gpu_run(gpu, BW_PROGRAM_JUDGE, launch,
               is_on_hits ? REPORT_GROUPS : bw_groups_for(launch.count, BW_GROUP_SIZE));
}

static void rehearse_on_device(bw_gpu *gpu, uint32_t report) {
    gpu->constants.is_rehearsal = 1;
    for (uint32_t i = 0; i < BW_JUDGED_REHEARSALS; i++) {
        resolve(gpu, report, i);
        judge(gpu, BW_JUDGE_GATHER, i);
        judge(gpu, BW_JUDGE_DECIDE, i);
    }
    gpu->constants.is_rehearsal = 0;
}

/// Takes the bullets through the round, with each break at its hit. False if the device is lost.
static bool advance(bw_gpu *gpu, bw_round_kind kind, uint32_t report) {
    if (gpu->def.latency > 0 && gpu->constants.step < gpu->history.breaks_until) {
        judge(gpu, BW_JUDGE_OPEN, 0);
        fly(gpu);
        rehearse_on_device(gpu, report);
        resolve(gpu, report, 0);
        judge(gpu, BW_JUDGE_DEAL, 0);
        return true;
    }
    fly(gpu);
    if (kind == BW_ROUND_SETTLING && bw_rehearsal_begin(gpu) && !rehearse_with_cpu(gpu, report)) {
        return false;
    }
    resolve(gpu, report, 0);
    return true;
}

static void write_report(bw_gpu *gpu) {
    const bool may_ask = gpu->constants.step < gpu->history.remote_until;
    for (uint32_t rank = 0; may_ask && rank < RANKS; rank++) {
        run_banks(gpu, BW_PROGRAM_ASK, (bw_gpu_launch){.rank = rank}, 0);
    }
    // The first bank's launch copies the happenings, so it runs even if that bank is empty.
    if (count_pages(gpu, 0) == 0) {
        launch_groups(gpu, BW_PROGRAM_REPORT, (bw_gpu_launch){.bank = 0}, REPORT_GROUPS);
    }
    run_banks(gpu, BW_PROGRAM_REPORT, (bw_gpu_launch){.rank = 0}, REPORT_GROUPS);
}

void bw_gpu_play_round(bw_gpu *gpu, bw_round_kind kind) {
    bw_gpu_constants *const constants = &gpu->constants;
    const uint32_t report = bw_reports_choose(gpu, kind);
    const bool is_read = report < gpu->reports.capacity;
    constants->round++;
    constants->orders = gpu->zones.end;
    constants->sample_stride = 1;
    while (gpu->slots.pages.count / constants->sample_stride >= BW_REACH_SAMPLES) {
        constants->sample_stride *= 2;
    }
    flush(gpu, constants->round);
    // The answers all fit one batch, where they stay until they have been resolved.
    run_batch(gpu, BW_PROGRAM_ANSWER, gpu->answers.items, bw_answers_find(gpu),
              sizeof(bw_gpu_answer));
    if (!advance(gpu, kind, report)) {
        return;
    }
    if (is_read) {
        write_report(gpu);
    }
    close_round(gpu);
    constants->finished_step = constants->step;
    constants->finished_orders = constants->orders;
    gpu->has_unreported = !is_read;
    if (is_read) {
        bw_reports_send(gpu);
    }
}

/// Whether one more round would let a bullet catch up, or deliver an event.
static bool is_unsettled(const bw_gpu *gpu) {
    const bw_reports *const reports = &gpu->reports;
    const bw_gpu_summary *const last = &reports->summary;
    return gpu->has_unreported || gpu->slots.kill_count > 0 || has_new_orders(gpu) ||
           reports->late_step != BW_NONE ||
           (last->queued_happenings > 0 && reports->happening_room > 0) ||
           (last->queued_deaths > 0 && reports->death_room > 0) ||
           (last->tally.held > 0 && last->queued_happenings < gpu->def.max_queued_hits);
}

bool bw_gpu_settle(bw_gpu *gpu) {
    bool good = bw_reports_read(gpu, true);
    while (good && gpu->reports.count == 0 && is_unsettled(gpu)) {
        bw_gpu_play_round(gpu, BW_ROUND_SETTLING);
        good = bw_reports_read(gpu, true);
    }
    return good;
}

// The order of the passes of a step.
#include "step/step.h"
#include "attacks/attachment.h"
#include "beams/burn.h"
#include "emitters/followers.h"
#include "emitters/run.h"
#include "step/children.h"
#include "step/pass.h"
#include "step/resolve.h"

/// The generations of child attacks that fly in the step of their birth. Later ones are fired at
/// its end, so a pattern that feeds itself cannot hang it.
#define MOST_GENERATIONS 8

/// The nanoseconds since the last call, by the host's clock.
static uint64_t lap(bw_world *world) {
    const bw_hooks *const hooks = &world->env.def.hooks;
    const uint64_t before = world->clocked;
    world->clocked = hooks->clock != NULL ? hooks->clock(hooks->context) : before;
    return world->clocked - before;
}

static void prepare(bw_world *world) {
    bw_rows_tidy(&world->bullets.rows);
    bw_targets_refresh_on(&world->targets, &world->env.def.workers);
    bw_broadphase_update(&world->broadphase, &world->targets, &world->env.def.workers,
                         world->pass.reach);
    bw_attachment_advance_all(&world->bullets, &world->targets);
    bw_followers_advance(&world->emitting);
    bw_emitters_run(&world->emitting);
}

bool bw_step_begin(bw_world *world, double dt) {
    if (world->backend.context != NULL && !world->backend.is_stepping) {
        bw_refuse(&world->errors, BW_ERROR_STATE, "a GPU is attached: call bw_gpu_step instead");
        return false;
    }
    if (!bw_check_range(&world->errors, "dt", dt, 0.0, BW_LONGEST_STEP)) {
        return false;
    }
    const bw_span step = {world->env.step.end,
                          world->env.step.end + bw_ticks_from(dt * world->env.time_scale)};
    if (!bw_check_range(&world->errors, "the world's time after dt", bw_seconds_from(step.end), 0.0,
                        bw_seconds_from(BW_END_OF_TIME))) {
        return false;
    }
    world->env.is_stepping = true;
    world->stats = (bw_stats){.moved = 0};
    world->is_paused = step.end == step.start;
    if (!world->is_paused) {
        world->env.step = step;
        (void)lap(world);
        prepare(world);
        world->stats.prepare_ns = lap(world);
        bw_pass_start(world, false);
    }
    return true;
}

static void resolve(bw_world *world) {
    bw_resolve(world);
    for (int generation = 0; world->births.count > 0; generation++) {
        const bool flies = generation < MOST_GENERATIONS;
        bw_children_fire(world, flies ? world->env.step.start : world->env.step.end);
        if (flies) {
            bw_pass_start(world, true);
            bw_pass_finish(world);
            bw_resolve(world);
        }
    }
    bw_beams_follow_leaders(&world->emitting);
    bw_beams_burn(&world->bullets, &world->beams, &world->targets, &world->events);
    bw_emitters_settle(&world->emitters, &world->targets);
    bw_targets_settle(&world->targets, bw_env_step_seconds(&world->env));
}

void bw_step_end(bw_world *world) {
    if (!world->is_paused) {
        bw_pass_finish(world);
        world->stats.motion_ns = lap(world);
        resolve(world);
        world->stats.resolve_ns = lap(world);
    }
    bw_event_log_turn(&world->events);
    world->env.is_stepping = false;
}

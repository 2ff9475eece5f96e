// The passes of a step, in order: prepare, then motion and contacts for each slice, then commit.
#include "step/step.h"
#include "attacks/attachment.h"
#include "attacks/commit/deaths.h"
#include "attacks/homing.h"
#include "beams/burn.h"
#include "emitters/followers.h"
#include "emitters/run.h"
#include "step/changes/orders.h"
#include "step/contacts.h"
#include "step/motion.h"
#include "step/pairs/watch.h"
#include "world/late.h"
#include "world/storage/catalog.h"

#define MOST_SLICES 64

/// The nanoseconds since the last call, by the host's clock.
static uint64_t lap(bw_world *world) {
    const bw_hooks *const hooks = &world->env.def.hooks;
    const uint64_t before = world->clocked;
    world->clocked = hooks->clock != NULL ? hooks->clock(hooks->context) : before;
    return world->clocked - before;
}

/// The slice of a step that begins at `start`. It ends where the host, or a phase, may change
/// bullets. If bullets may home or aim, none outlasts their reaction.
static bw_span slice_from(const bw_world *world, bw_ticks start) {
    const bw_span step = world->env.step;
    const bw_ticks length = step.end - step.start;
    const bool is_sliced = length > BW_REACTION && bw_catalog_may_react(world);
    const bw_ticks slices = is_sliced ? bw_earlier(length / BW_REACTION + 1, MOST_SLICES) : 1;
    const bw_ticks stop = bw_earlier(bw_interrupts_next(&world->interrupts, step),
                                     bw_emitters_next_change(&world->emitters));
    return (bw_span){start, bw_earlier(start + (length + slices - 1) / slices, stop)};
}

/// The groups that any living bullet can meet.
static uint32_t groups_met(const bw_rows *rows) {
    uint32_t groups = 0;
    for (uint32_t i = 0; i < rows->list_count; i++) {
        const bw_type *const type = bw_list_type(rows, rows->order[i]);
        groups |= type->groups;
        for (uint32_t bits = type->triggered[BW_TRIGGER_NEAR]; bits != 0; bits &= bits - 1) {
            groups |= type->changes[bw_lowest_bit(bits)].groups;
        }
    }
    return groups;
}

static void prepare_contacts(bw_world *world) {
    const bw_workers *const workers = &world->env.def.workers;
    bw_targets_refresh_on(&world->targets, workers);
    bw_broadphase_update(&world->broadphase, &world->targets, workers,
                         (bw_traffic){world->motion.reach, groups_met(&world->bullets.rows)});
    bw_fields_prepare(&world->bullets.fields, bw_env_step_seconds(&world->env));
    bw_allow_children(world);
}

/// A phase that changes bullets as the step starts would make its first slice empty.
static void run_first_changes(bw_world *world) {
    if (bw_emitters_next_change(&world->emitters) <= world->env.step.start) {
        bw_emitters_run(&world->emitting, world->env.step.start);
    }
}

static void prepare(bw_world *world) {
    bw_rows_tidy(&world->bullets.rows);
    bw_fades_prune(&world->bullets.fades, world->env.step.start);
    prepare_contacts(world);
    bw_attachment_advance_all(&world->bullets, &world->targets);
    bw_followers_advance(&world->emitting);
    bw_beams_follow_leaders(&world->emitting);
    bw_emitters_plan(&world->emitters, world->env.step, false);
    if (world->backend.fire != NULL) {
        // A backend takes all of the step's volleys before it moves any bullet.
        bw_emitters_run(&world->emitting, world->env.step.end);
    } else {
        run_first_changes(world);
    }
}

/// Readies what a slice's motion pass reads.
static bw_motion_input motion_input(bw_world *world) {
    bw_pairs_prepare(&world->contacts.pairs, &world->bullets, bw_catalog_shootable_groups(world));
    return (bw_motion_input){&world->targets, &world->broadphase,
                             bw_fields_bits(&world->bullets.fields), &world->contacts.pairs};
}

static void start_motion(bw_world *world) {
    bw_motion_start(&world->motion, motion_input(world), &world->bullets);
}

static void run_contacts(bw_world *world) {
    bw_contact_pass pass = bw_contact_pass_of(world);
    bw_contacts_run(&pass, &world->emitting, &world->motion);
    bw_bullets_end_due(&world->bullets, &world->events, BW_NEVER);
}

/// Flies what was fired with an age to sweep up to the start of the step.
static void sweep_late(bw_world *world) {
    bw_env *const env = &world->env;
    const bw_late_step late = bw_late_begin(world);
    // cppcheck-suppress autoVariables ; it is taken back below
    world->late = &late;
    env->slice = (bw_span){env->step.start, env->step.start};
    prepare_contacts(world);
    run_first_changes(world);
    for (bw_ticks start = env->step.start; start < env->step.end; start = env->slice.end) {
        env->slice = slice_from(world, start);
        bw_late_pick(&late);
        bw_motion_run_fresh(&world->motion, motion_input(world), &world->bullets, &world->stats);
        run_contacts(world);
    }
    world->late = NULL;
    bw_late_end(&late);
}

static void commit(bw_world *world) {
    bw_rewind_record(&world->past, &world->targets);
    bw_fields_settle(&world->bullets.fields);
    bw_beams_settle(&world->beams, &world->targets);
    bw_emitters_settle(&world->emitters, &world->targets);
    bw_targets_settle(&world->targets, &world->env.def.workers, bw_env_step_seconds(&world->env));
}

bool bw_step_begin(bw_world *world, double dt) {
    bw_env *const env = &world->env;
    if (world->backend.context != NULL && !world->backend.is_stepping) {
        bw_refuse(&world->errors, BW_ERROR_STATE, "a GPU is attached: call bw_gpu_step instead");
        return false;
    }
    if (!bw_check_range(&world->errors, "dt", dt, 0.0, BW_LONGEST_STEP)) {
        return false;
    }
    const bw_span step = {env->step.end, env->step.end + bw_ticks_from(dt * env->time_scale)};
    if (!bw_check_range(&world->errors, "the world's time after dt", bw_seconds_from(step.end), 0.0,
                        bw_seconds_from(BW_END_OF_TIME))) {
        return false;
    }
    env->is_stepping = true;
    bw_bullet_index_reset(&world->bullet_index);
    world->stats = (bw_stats){.moved = 0};
    world->is_paused = step.end == step.start;
    if (!world->is_paused) {
        env->step = step;
        (void)lap(world);
        if (env->lateness > 0) {
            sweep_late(world);
        }
        env->slice = (bw_span){step.start, step.start};
        prepare(world);
        env->slice = slice_from(world, step.start);
        world->stats.prepare_ns = lap(world);
        start_motion(world);
    }
    return true;
}

void bw_step_end(bw_world *world) {
    bw_env *const env = &world->env;
    for (bool goes_on = !world->is_paused; goes_on;) {
        bw_motion_finish(&world->motion, &world->stats);
        world->stats.motion_ns += lap(world);
        run_contacts(world);
        goes_on = env->slice.end < env->step.end;
        if (goes_on) {
            bw_interrupts_run(&world->interrupts, env);
            env->slice = slice_from(world, env->slice.end);
        } else {
            commit(world);
        }
        world->stats.resolve_ns += lap(world);
        if (goes_on) {
            start_motion(world);
        }
    }
    world->interrupts.count = 0;
    bw_event_log_report(&world->events, &world->errors);
    bw_event_log_turn(&world->events);
    env->is_stepping = false;
}

// Runs the script frames of one step: gives each waking actor its turn, oldest first.
//
// A frame that begins with the step is run at once. For one that begins later, the world interrupts
// its step. So every frame finds the bullets where they are, and hits agree at every step rate.
#include "bulletml/runner.h"

#include "base/float_mode.h"

#include <bulletweave/bullet_types.h>
#include <bulletweave/hooks.h>
#include <bulletweave/world.h>

#define MAX_STEP_SECONDS 3600.0
/// A step this close to whole frames, per frame, is taken as whole: 1/60 in a float is not exact.
#define SNAP_TICKS 1000
/// How many turns ahead an actor is prefetched.
#define FETCH_AHEAD 8u

/// An actor's turn. The machine's hooks get back to it from its first member.
typedef struct play {
    bw_ml_turn turn;
    bw_bulletml_runner *runner;
    bw_ml_emitter *emitter;
    bw_ml_body *body;
    int64_t frame;
    uint32_t emitter_index;
    bool is_located, is_aimed;
    bw_vec position; ///< If it is located.
    double aim;      ///< If it is aimed.
} play;

static bw_vec locate(play *p) {
    if (!p->is_located) {
        if (p->body->bullet.generation != 0) {
            bw_ml_body_locate(p->body, p->runner->world, &p->emitter->plane, p->emitter->origin,
                              p->frame);
        }
        p->position = bw_ml_body_position(p->body, p->frame);
        p->is_located = true;
    }
    return p->position;
}

static double aim(bw_ml_turn *turn) {
    play *const p = (play *)turn;
    if (!p->is_aimed) {
        const bw_ml_emitter *const emitter = p->emitter;
        const bw_vec point = emitter->sees_target ? emitter->target_position : emitter->aim;
        const bw_vec way = emitter->sees_target || emitter->has_aim ? bw_sub(point, locate(p))
                                                                    : bw_vec_of(0.0, 1.0, 0.0);
        p->aim = bw_atan2(way.x, -way.y) * 180.0 / BW_PI;
        p->is_aimed = true;
    }
    return p->aim;
}

static bw_bullet_type_id type_of(const bw_ml_pattern *pattern, uint32_t label) {
    for (uint32_t i = 0; i < pattern->label_count; i++) {
        if (pattern->labels[i] == label) {
            return pattern->label_types[i];
        }
    }
    return pattern->type;
}

/// Counts a shot that did not happen. Only the step's first leaves a message.
static void refuse_shot(bw_bulletml_runner *runner) {
    if (runner->refused++ > 0) {
        return;
    }
    if (bw_ml_actor_count(runner) == runner->def.max_scripts) {
        bw_refuse_capacity(&runner->errors, "max_scripts", runner->def.max_scripts, 1, 0);
    } else {
        const bw_error *const cause = bw_world_last_error(runner->world);
        bw_refuse(&runner->errors, (bw_result)cause->code, "%s", cause->message);
    }
}

static bool uses_heading(const bw_bullet_def *def) {
    return def->facing == BW_FACING_VELOCITY || def->stretch > 0.0f || def->hitbox_length > 0.0f ||
           def->steering.thrust != 0.0f || def->child_count > 0 || def->change_count > 0;
}

static bw_ml_type_notes notes_on(bw_bulletml_runner *runner, bw_bullet_type_id type) {
    bw_ml_type_notes *const notes = &runner->latest_type;
    bw_bullet_def def;
    if ((type.index != notes->id.index || type.generation != notes->id.generation) &&
        bw_bullet_type_get(runner->world, type, &def) == BW_OK) {
        *notes = (bw_ml_type_notes){type, def.sticks || def.change_count > 0, uses_heading(&def)};
    }
    return *notes;
}

static void shoot(bw_ml_turn *turn, const bw_ml_shot *shot) {
    play *const p = (play *)turn;
    bw_bulletml_runner *const runner = p->runner;
    const bw_ml_emitter *const emitter = p->emitter;
    if (runner->world_is_full || bw_ml_actor_count(runner) == runner->def.max_scripts) {
        refuse_shot(runner);
        return;
    }
    const int64_t first_frame = p->frame + 1;
    bw_shot whose = {.user_data = emitter->user_data,
                     .shooter = emitter->shooter,
                     .target = emitter->target,
                     .team = emitter->team};
    bw_ml_body body;
    bw_ml_body_start(&body, locate(p), first_frame, shot->direction, shot->speed);
    const bw_bullet_type_id type = type_of(&runner->patterns[emitter->pattern], shot->label);
    if (!bw_ml_body_shoot(&body, runner->world, &emitter->plane, type, &whose)) {
        runner->world_is_full = bw_world_last_error(runner->world)->code == BW_ERROR_CAPACITY;
        refuse_shot(runner);
        return;
    }
    const bw_ml_type_notes notes = notes_on(runner, type);
    if (shot->speed == 0.0 && notes.uses_heading) {
        bw_ml_body_face(&body, runner->world, &emitter->plane);
    }
    bw_ml_actor *const actor = bw_ml_actor_add(runner, p->emitter_index, false, first_frame);
    actor->may_stick = notes.may_stick;
    actor->body = body;
    bw_ml_script_start(&actor->script, actor->cells, turn->file, shot->routine, shot->frame,
                       first_frame, shot->seed);
}

static void stop_runaway(play *p) {
    const bw_bulletml *const file = p->turn.file;
    p->emitter->pattern = BW_NONE;
    p->runner->runaways++;
    bw_refuse(&p->runner->errors, BW_ERROR_CAPACITY,
              "%.300s:%u:%u: scripts ran %u operations (max_operations) in one frame with no "
              "<wait>, and were stopped",
              file->warning.file, file->instructions[p->turn.script->next].line,
              file->instructions[p->turn.script->next].column, p->runner->def.max_operations);
}

/// Runs an actor's instructions, and returns whether it vanished.
static bool run_script(play *p, bw_ml_actor *actor, bw_ml_body *body) {
    bw_ml_emitter *const emitter = &p->runner->emitters[actor->emitter];
    p->emitter_index = actor->emitter;
    p->emitter = emitter;
    p->body = body;
    p->is_located = p->is_aimed = false;
    p->turn = (bw_ml_turn){.file = p->runner->patterns[emitter->pattern].file,
                           .script = &actor->script,
                           .cells = actor->cells,
                           .controls = body->controls,
                           .frame = p->frame,
                           .rank = emitter->rank,
                           .rand_min = emitter->rand_min,
                           .rand_max = emitter->rand_max,
                           .budget = emitter->budget,
                           .aim = aim,
                           .shoot = shoot};
    bw_ml_script_run(&p->turn);
    emitter->budget = p->turn.budget;
    if (emitter->budget < 0) {
        stop_runaway(p);
    }
    return p->turn.vanished;
}

static void end_script(bw_ml_script *script) {
    script->next = BW_NONE;
    script->changing = 0;
}

/// Frames until a script's next turn, or 0 if it needs none.
static uint32_t sleep_of(const bw_ml_script *script, int64_t frame) {
    if (script->changing != 0) {
        return 1;
    }
    if (script->next == BW_NONE) {
        return 0;
    }
    return (uint32_t)bw_earlier(bw_later(script->clock - frame, 1), BW_ML_LONGEST_SLEEP);
}

static bool is_due(const bw_ml_script *script, int64_t frame) {
    return script->next != BW_NONE && script->clock <= frame;
}

/// The turn of a top action. Returns as sleep_of does.
static uint32_t play_top(play *p, bw_ml_actor *actor) {
    bw_ml_emitter *const emitter = &p->runner->emitters[actor->emitter];
    bw_ml_script *const script = &actor->script;
    const int64_t frame = p->frame;
    if (emitter->pattern == BW_NONE || frame > emitter->last_frame) {
        return 0;
    }
    bw_ml_script_change(script, emitter->body.controls, frame);
    if (is_due(script, frame) && run_script(p, actor, &emitter->body)) {
        emitter->last_frame = frame;
    }
    bw_ml_body_steer(&emitter->body, frame);
    if (script->next == BW_NONE && script->changing == 0 && script->clock > frame) {
        // It is still firing during a last wait, for hosts that then start it again.
        return (uint32_t)bw_earlier(script->clock - frame - 1, BW_ML_LONGEST_SLEEP);
    }
    return sleep_of(script, frame);
}

static void flush(bw_bulletml_runner *runner) {
    bw_ml_outbox *const outbox = &runner->outbox;
    if (outbox->count > 0) {
        bw_bullets_set_velocities(runner->world, outbox->bullets, outbox->velocities,
                                  outbox->count);
        outbox->count = 0;
    }
}

BW_INLINE void post(bw_bulletml_runner *runner, const bw_ml_actor *actor, bw_ml_pair velocity) {
    bw_ml_outbox *const outbox = &runner->outbox;
    const uint32_t place = outbox->count++;
    outbox->bullets[place] = actor->body.bullet;
    outbox->velocities[place] =
        bw_ml_to_world_velocity(&runner->emitters[actor->emitter].plane, velocity);
    if (place + 1 == BW_ML_OUTBOX_SIZE) {
        flush(runner);
    }
}

static bool is_stuck(bw_world *world, bw_bullet_id bullet) {
    bw_bullet_state state;
    return bw_bullet_is_alive(world, bullet) && bw_bullet_get(world, bullet, &state) == BW_OK &&
           state.stuck_to.generation != 0;
}

BW_INLINE void steer_bullet(bw_bulletml_runner *runner, bw_ml_actor *actor, int64_t frame) {
    if (bw_ml_body_steer(&actor->body, frame) &&
        !(actor->may_stick && is_stuck(runner->world, actor->body.bullet))) {
        post(runner, actor, actor->body.velocity);
    }
}

/// Runs a bullet's instructions, and returns whether it lives on.
static bool run_bullet(play *p, bw_ml_actor *actor) {
    bw_world *const world = p->runner->world;
    const bool vanished = run_script(p, actor, &actor->body);
    // A full world may have recycled it for one of its own shots.
    if (p->is_located && !bw_bullet_is_alive(world, actor->body.bullet)) {
        return false;
    }
    if (vanished) {
        bw_bullet_kill(world, actor->body.bullet);
        p->runner->world_is_full = false;
    }
    return !vanished;
}

/// The turn of a bullet. Returns as sleep_of does.
static uint32_t play_bullet(play *p, bw_ml_actor *actor) {
    bw_ml_script *const script = &actor->script;
    const int64_t frame = p->frame;
    bool lives = bw_bullet_is_alive(p->runner->world, actor->body.bullet);
    if (!lives || p->runner->emitters[actor->emitter].pattern == BW_NONE) {
        end_script(script);
    }
    bw_ml_script_change(script, actor->body.controls, frame);
    if (is_due(script, frame)) {
        lives = run_bullet(p, actor);
    }
    if (lives) {
        steer_bullet(p->runner, actor, p->frame);
    } else {
        end_script(script);
    }
    return sleep_of(script, frame);
}

/// Whether this turn only advances a change of direction or speed, as nearly all do. Such a turn
/// skips the check that its bullet is alive, which is still made now and then.
BW_INLINE bool only_glides(const bw_bulletml_runner *runner, const bw_ml_actor *actor,
                           int64_t frame) {
    return actor->script.changing != 0 && !actor->is_top && !is_due(&actor->script, frame) &&
           (uint32_t)frame % BW_ML_LONGEST_SLEEP != 0 &&
           runner->emitters[actor->emitter].pattern != BW_NONE;
}

static void remove_actor(bw_bulletml_runner *runner, uint32_t index, const bw_ml_actor *actor) {
    bw_ml_emitter *const emitter = &runner->emitters[actor->emitter];
    runner->spare[runner->spare_count++] = index;
    emitter->tops -= actor->is_top;
    if (--emitter->actors == 0) {
        bw_pool_release(&runner->emitter_pool, actor->emitter);
    }
}

/// Emitters see their targets where those will be as the frame ends, or as the step does.
static void prepare_emitters(bw_bulletml_runner *runner) {
    const double share = bw_span_fraction((bw_span){runner->step_start, runner->time},
                                          (runner->frame + 1) * BW_ML_TICKS_PER_FRAME);
    const bw_pool *const pool = &runner->emitter_pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        runner->emitters[i].budget = runner->def.max_operations;
        bw_ml_emitter_follow(&runner->emitters[i], runner->world, bw_min(share, 1.0));
    }
}

/// Gives an actor a whole turn. Returns as sleep_of does.
static uint32_t take_turn(bw_bulletml_runner *runner, uint32_t index, int64_t frame) {
    bw_ml_actor *const actor = bw_ml_actor_at(runner, index);
    play p;
    p.runner = runner;
    p.frame = frame;
    const uint32_t frames = actor->is_top ? play_top(&p, actor) : play_bullet(&p, actor);
    if (frames == 0) {
        remove_actor(runner, index, actor);
    }
    return frames;
}

/// Advances the changes of some bullets, which depend on nothing else. The stages are loops of
/// their own, since short chains of dependent operations overlap better.
static void glide(bw_bulletml_runner *runner, bw_ml_actor *const *actors, uint32_t count,
                  int64_t frame) {
    bw_ml_body *turning[BW_ML_BATCH];
    uint32_t turns = 0;
    for (uint32_t i = 0; i < count; i++) {
        bw_ml_body *const body = &actors[i]->body;
        bw_ml_script_change(&actors[i]->script, body->controls, frame);
        if (body->controls[BW_ML_CONTROL_DIRECTION] != body->heading) {
            turning[turns++] = body;
        }
    }
    bw_ml_bodies_turn(turning, turns);
    for (uint32_t i = 0; i < count; i++) {
        steer_bullet(runner, actors[i], frame);
    }
}

/// Lists the places in the queue of the actors that wake in `frame`, and returns their number.
static uint32_t list_waking(const bw_bulletml_runner *runner, int64_t frame) {
    const bw_ml_entry *const queue = runner->queue;
    uint32_t *const waking = runner->waking;
    uint32_t count = 0;
    for (uint32_t i = 0, end = runner->queue_count; i < end; i++) {
        waking[count] = i;
        count += queue[i].wake == (uint32_t)frame;
    }
    return count;
}

/// Fetches what most turns read: the body, and the script up to the end of its changes.
BW_INLINE void fetch_actor(const bw_ml_actor *actor) {
    for (size_t offset = 0; offset < offsetof(bw_ml_actor, script.shot); offset += BW_CACHE_LINE) {
        bw_prefetch((const unsigned char *)actor + offset);
    }
}

/// Drops the entries that have no actor, of which the first is at `gap`.
static void close_gaps(bw_bulletml_runner *runner, uint32_t gap) {
    bw_ml_entry *const queue = runner->queue;
    for (uint32_t i = gap, end = runner->queue_count; i < end; i++) {
        const bw_ml_entry entry = queue[i];
        queue[gap] = entry;
        gap += entry.actor != BW_NONE;
    }
    runner->queue_count = gap;
}

static void run_frame(bw_bulletml_runner *runner, int64_t frame) {
    prepare_emitters(runner);
    bw_ml_entry *const queue = runner->queue;
    const uint32_t *const waking = runner->waking;
    const uint32_t count = list_waking(runner, frame);
    uint32_t gap = BW_NONE;
    bw_ml_actor *gliding[BW_ML_BATCH];
    uint32_t gliders = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < count) {
            fetch_actor(bw_ml_actor_at(runner, queue[waking[i + FETCH_AHEAD]].actor));
        }
        bw_ml_entry *const entry = &queue[waking[i]];
        bw_ml_actor *const actor = bw_ml_actor_at(runner, entry->actor);
        if (only_glides(runner, actor, frame)) {
            entry->wake++;
            gliding[gliders++] = actor;
            if (gliders == BW_ML_BATCH) {
                glide(runner, gliding, gliders, frame);
                gliders = 0;
            }
            continue;
        }
        const uint32_t frames = take_turn(runner, entry->actor, frame);
        entry->wake += frames;
        if (frames == 0) {
            entry->actor = BW_NONE;
            gap = gap != BW_NONE ? gap : waking[i];
        }
    }
    glide(runner, gliding, gliders, frame);
    if (gap != BW_NONE) {
        close_gaps(runner, gap);
    }
}

static bw_ticks snap(bw_ticks ticks) {
    const int64_t frames = (ticks + BW_ML_TICKS_PER_FRAME / 2) / BW_ML_TICKS_PER_FRAME;
    const bw_ticks miss = ticks - frames * BW_ML_TICKS_PER_FRAME;
    return bw_later(miss, -miss) <= frames * SNAP_TICKS ? ticks - miss : ticks;
}

static void run_next_frame(bw_bulletml_runner *runner) {
    runner->world_is_full = false;
    runner->latest_type.id = (bw_bullet_type_id){0};
    run_frame(runner, runner->frame);
    runner->frame++;
    flush(runner);
}

static void interrupt(void *context) {
    bw_bulletml_runner *const runner = context;
    if (bw_ml_has_frame_left(runner)) {
        const bw_float_mode host = bw_float_mode_enter();
        run_next_frame(runner);
        bw_float_mode_leave(host);
    }
}

void bw_ml_book_frames(bw_bulletml_runner *runner) {
    bw_interrupt frames = bw_interrupt_default();
    frames.call = interrupt;
    frames.context = runner;
    if (bw_ml_has_frame_left(runner)) {
        frames.delay = bw_seconds_from(runner->frame * BW_ML_TICKS_PER_FRAME - runner->step_start);
        frames.every = bw_seconds_from(BW_ML_TICKS_PER_FRAME);
    }
    if (bw_world_interrupt(runner->world, &frames) != BW_OK) {
        const bw_error *const cause = bw_world_last_error(runner->world);
        bw_refuse(&runner->errors, (bw_result)cause->code, "%s", cause->message);
    }
}

static void advance(bw_bulletml_runner *runner, bw_ticks ticks) {
    // The world's last step may have been shorter than was announced, if only by rounding. A frame
    // that it left is run now, and any more put the scripts behind the world's clock.
    if (bw_ml_has_frame_left(runner)) {
        run_next_frame(runner);
        runner->time = bw_earlier(runner->time, runner->frame * BW_ML_TICKS_PER_FRAME);
    }
    runner->step_start = runner->time;
    runner->time += ticks;
    if (runner->frame * BW_ML_TICKS_PER_FRAME == runner->step_start) {
        run_next_frame(runner);
    }
    if (runner->queue_count == 0) {
        runner->frame = bw_ml_frame_from(runner->time);
    } else if (bw_ml_has_frame_left(runner)) {
        bw_ml_book_frames(runner);
    }
}

bw_result bw_bulletml_runner_step(bw_bulletml_runner *runner, double dt) {
    if (!bw_ml_enter(runner, __func__) ||
        !bw_check_range(&runner->errors, "dt", dt, 0.0, MAX_STEP_SECONDS)) {
        return BW_ERROR_ARGUMENT;
    }
    // Tests whether the world accepts calls now, by setting its time scale to what it is already.
    const double scale = bw_world_time_scale(runner->world);
    if (bw_world_set_time_scale(runner->world, scale) != BW_OK) {
        bw_refuse(&runner->errors, BW_ERROR_STATE,
                  "the world is in a step, or has a set of definitions open");
        return BW_ERROR_STATE;
    }
    const bw_float_mode host = bw_float_mode_enter();
    const bw_ticks ticks = snap(bw_ticks_from(dt * scale));
    runner->refused = runner->runaways = 0;
    if (ticks > 0) {
        advance(runner, ticks);
    }
    bw_float_mode_leave(host);
    return BW_OK;
}

// Steps through emitters' schedules. Its recursion is no deeper than BW_MAX_PHASE_DEPTH + 1.
#include "emitters/schedule.h"

#include "base/maths.h"
#include "base/random.h"

void bw_schedules_carve(bw_schedules *schedules, bw_arena *arena, bw_registry *types,
                        const bw_parameters *parameters, uint32_t capacity) {
    *schedules = (bw_schedules){.types = types, .parameters = parameters};
    schedules->runs = bw_arena_take(arena, capacity, sizeof(bw_run));
    bw_pool_carve(&schedules->pool, arena, capacity);
}

static const bw_emitter_type *type_of(const bw_schedules *schedules, const bw_run *run) {
    return bw_emitter_type_at(schedules->types, run->type);
}

static const bw_phase *phase_of(const bw_schedules *schedules, const bw_run *run) {
    return &type_of(schedules, &schedules->runs[run->parent])->phases[run->role];
}

static uint32_t one_less(uint32_t count) {
    return count == BW_UNLIMITED ? count : count - 1;
}

bw_ticks bw_run_next(const bw_run *runs, const bw_run *run) {
    bw_ticks next = bw_earlier(run->due, run->limit);
    for (uint32_t child = run->child; child != BW_NONE; child = runs[child].sibling) {
        next = bw_earlier(next, runs[child].next);
    }
    return next;
}

/// What the draws of one volley of one run depend on.
typedef struct chance {
    uint32_t seed, volley;
} chance;

static double draw(const void *context, uint32_t index) {
    const chance *const of = context;
    return 0.5 + 0.5 * bw_random(bw_mix(of->seed, index), of->volley);
}

/// Sets the numbers of a copy of some part of a run's type, for the run's `volley`.
static void apply(const bw_schedules *schedules, const bw_run *run, uint32_t volley,
                  bw_holder holder, uint32_t element, void *copy) {
    const bw_emitter_type *const type = type_of(schedules, run);
    const chance of = {run->seed, volley};
    const bw_inputs inputs = {.parameters = schedules->parameters->values,
                              .volley = run->first_volley + volley,
                              .random = draw,
                              .context = &of};
    bw_formulas_apply(type, type->formulas, &inputs, holder, element, copy);
}

/// The def of a run's type as it is for a volley, which may be worked out in `room`.
static const bw_emitter_def *drawn(const bw_schedules *schedules, const bw_run *run,
                                   uint32_t volley, bw_emitter_def *room) {
    const bw_emitter_type *const type = type_of(schedules, run);
    if (!bw_emitter_type_has_formulas(type)) {
        return &type->def;
    }
    *room = type->def;
    apply(schedules, run, volley, BW_IN_EMITTER, 0, room);
    return room;
}

/// One of the phases of a run's type, as it is now.
static bw_phase drawn_phase(const bw_schedules *schedules, const bw_run *run, uint32_t role) {
    bw_phase phase = type_of(schedules, run)->phases[role];
    apply(schedules, run, 0, BW_IN_PHASE, role, &phase);
    return phase;
}

/// Puts off a run's `due`, and keeps what is less than a tick so that intervals do not drift.
static void postpone(bw_run *run, double seconds) {
    const double ticks = seconds * BW_TICKS_PER_SECOND + run->remainder;
    const bw_ticks whole = (bw_ticks)(ticks + 0.5);
    run->remainder = bw_clamp(ticks - (double)whole, -0.5, 0.5);
    run->due = bw_earlier(run->due + whole, BW_NEVER);
}

/// Gives a run that has its place in a tree a type, which begins at its `due`.
static void assign(const bw_schedules *schedules, bw_run *run, uint32_t version) {
    run->type = version;
    if (version != BW_NONE) {
        bw_registry_hold(schedules->types, version);
        const bw_emitter_def *const plain = &type_of(schedules, run)->def;
        bw_emitter_def room;
        const bw_emitter_def *const def = drawn(schedules, run, 0, &room);
        run->began = run->due;
        postpone(run, def->delay);
        run->turns = bw_wrap(run->turns + plain->angle / BW_TAU);
        run->offset = bw_vec3_from(bw_add(bw_vec_from(run->offset), bw_vec_from(plain->offset)));
        run->left = def->phase_count > 0 ? def->loops : def->count;
    }
    run->next = bw_earlier(run->due, run->limit);
}

static bw_run blank_run(uint32_t seed, uint32_t first_volley) {
    return (bw_run){.limit = BW_NEVER,
                    .aim = {.w = 1.0f},
                    .parent = BW_NONE,
                    .child = BW_NONE,
                    .sibling = BW_NONE,
                    .allowance = BW_UNLIMITED,
                    .seed = seed,
                    .first_volley = first_volley};
}

static void free_children(bw_schedules *schedules, bw_run *run) {
    while (run->child != BW_NONE) {
        const uint32_t child = run->child;
        run->child = schedules->runs[child].sibling;
        bw_schedule_free(schedules, child);
    }
}

static void empty(bw_schedules *schedules, bw_run *run) {
    free_children(schedules, run);
    if (run->type != BW_NONE) {
        bw_registry_release(schedules->types, run->type);
    }
}

void bw_schedule_free(bw_schedules *schedules, uint32_t run) {
    empty(schedules, &schedules->runs[run]);
    bw_pool_release(&schedules->pool, run);
}

uint32_t bw_schedule_start(bw_schedules *schedules, uint32_t type, uint32_t seed,
                           uint32_t first_volley) {
    const uint32_t root = bw_pool_take(&schedules->pool);
    schedules->runs[root] = blank_run(seed, first_volley);
    assign(schedules, &schedules->runs[root], type);
    return root;
}

void bw_schedule_restart(bw_schedules *schedules, uint32_t root, uint32_t type) {
    bw_run *const run = &schedules->runs[root];
    empty(schedules, run);
    *run = blank_run(bw_mix(run->seed, BW_NONE - 1), run->first_volley);
    assign(schedules, run, type);
}

void bw_schedule_jump(bw_schedules *schedules, uint32_t root, uint32_t phase, bw_ticks age) {
    bw_run *const run = &schedules->runs[root];
    free_children(schedules, run);
    run->phase = phase;
    run->due = age;
    run->next = age;
    run->loop_start = -1; // A loop that is entered in the middle is never the last for being short.
}

static bool condition_holds(const bw_parameters *parameters, const bw_phase *phase) {
    if (phase->until == BW_UNTIL_NONE) {
        return false;
    }
    const double value = parameters->values[phase->parameter.index];
    return phase->until == BW_UNTIL_BELOW ? value <= phase->threshold : value >= phase->threshold;
}

void bw_schedule_test_conditions(bw_schedules *schedules, uint32_t run, bw_ticks age) {
    bw_run *const runs = schedules->runs;
    for (uint32_t child = runs[run].child; child != BW_NONE; child = runs[child].sibling) {
        const bw_phase phase = drawn_phase(schedules, &runs[run], runs[child].role);
        if (condition_holds(schedules->parameters, &phase)) {
            runs[child].limit = bw_earlier(runs[child].limit, age);
        }
        bw_schedule_test_conditions(schedules, child, age);
    }
    runs[run].next = bw_run_next(runs, &runs[run]);
}

/// Begins the next phase of a run at `depth`, as its last child.
static void begin_phase(bw_schedules *schedules, uint32_t parent, uint32_t depth) {
    bw_run *const runs = schedules->runs;
    const uint32_t role = runs[parent].phase++;
    const bw_phase now = drawn_phase(schedules, &runs[parent], role);
    const bw_phase *const phase = &now;
    if (condition_holds(schedules->parameters, phase)) {
        return;
    }
    if (schedules->pool.taken.count == schedules->pool.taken.capacity) {
        schedules->crowded_out++;
        return;
    }
    uint32_t type = bw_registry_current(schedules->types, BW_HANDLE(phase->emitter));
    if (type != BW_NONE && depth == BW_MAX_PHASE_DEPTH) {
        schedules->too_deep++;
        type = BW_NONE;
    }
    uint32_t *link = &runs[parent].child;
    while (*link != BW_NONE) {
        link = &runs[*link].sibling;
    }
    *link = bw_pool_take(&schedules->pool);
    bw_run *const run = &runs[*link];
    *run = blank_run(bw_mix(runs[parent].seed, runs[parent].volley++), runs[parent].first_volley);
    run->due = runs[parent].due;
    run->limit = bw_earlier(run->due + bw_ticks_from(phase->duration), BW_NEVER);
    run->turns = runs[parent].turns;
    run->offset = runs[parent].offset;
    run->parent = parent;
    run->role = role;
    run->allowance = phase->count;
    assign(schedules, run, type);
}

/// Moves on a run whose phases have ended, or have yet to begin. False if it has none left.
static bool advance_phases(bw_schedules *schedules, uint32_t index, uint32_t depth) {
    bw_run *const run = &schedules->runs[index];
    const bw_emitter_def *const def = &type_of(schedules, run)->def;
    if (run->phase == def->phase_count) {
        run->phase = 0;
        run->loop++;
        run->left = run->due == run->loop_start ? 0 : one_less(run->left);
    }
    if (run->left == 0) {
        return false;
    }
    if (run->phase == 0) {
        run->loop_start = run->due;
    }
    do {
        begin_phase(schedules, index, depth);
    } while (def->together && run->phase < def->phase_count);
    if (run->child != BW_NONE) {
        run->due = BW_NEVER;
    }
    return true;
}

/// Charges a volley to the phases that `run` is in. If one has none left, that phase ends instead.
static bool charge(bw_run *runs, uint32_t run) {
    for (uint32_t i = run; i != BW_NONE; i = runs[i].parent) {
        if (runs[i].allowance == 0) {
            runs[i].limit = runs[run].due;
            return false;
        }
    }
    for (uint32_t i = run; i != BW_NONE; i = runs[i].parent) {
        runs[i].allowance = one_less(runs[i].allowance);
    }
    return true;
}

/// A run keeps the plain angles and offsets of its type and of those above it. This adds what the
/// formulas of one type change.
static void add_drawn_place(bw_volley *volley, const bw_emitter_def *plain,
                            const bw_emitter_def *def) {
    volley->angle += def->angle - plain->angle;
    volley->offset =
        bw_add(volley->offset, bw_sub(bw_vec_from(def->offset), bw_vec_from(plain->offset)));
}

static bw_volley take_volley(const bw_schedules *schedules, bw_run *run) {
    const bw_emitter_type *const type = type_of(schedules, run);
    bw_volley volley = {.type = type,
                        .run = run,
                        .age = run->due,
                        .load = type->load,
                        .offset = bw_vec_from(run->offset),
                        .angle = run->turns * BW_TAU,
                        .number = run->first_volley + run->volley,
                        .opens_burst = run->burst_left == 0};
    bw_emitter_def room;
    for (uint32_t i = run->parent; i != BW_NONE; i = schedules->runs[i].parent) {
        const bw_run *const above = &schedules->runs[i];
        add_drawn_place(&volley, &type_of(schedules, above)->def,
                        drawn(schedules, above, run->volley, &room));
    }
    const bw_emitter_def *const def = drawn(schedules, run, run->volley, &room);
    add_drawn_place(&volley, &type->def, def);
    volley.speed = def->speed;
    volley.inherit = (double)def->inherit;
    if (volley.load.has_beam) {
        apply(schedules, run, run->volley, BW_IN_BEAM, 0, &volley.load.beam);
    }
    run->burst_left = (volley.opens_burst ? def->burst : run->burst_left) - 1;
    run->left = one_less(run->left);
    postpone(run,
             run->burst_left > 0 ? def->every : bw_max(def->every + def->rest, BW_MIN_INTERVAL));
    run->turns = bw_wrap(run->turns + def->turn / BW_TAU);
    run->volley++;
    return volley;
}

/// Does what is due at a run's own `due`. False if its type has nothing left to do.
static bool advance_type(bw_schedules *schedules, uint32_t index, uint32_t depth,
                         bw_volley *volley) {
    bw_run *const run = &schedules->runs[index];
    if (run->type == BW_NONE || run->left == 0) {
        return false;
    }
    if (type_of(schedules, run)->def.phase_count > 0) {
        return advance_phases(schedules, index, depth);
    }
    if (charge(schedules->runs, index)) {
        *volley = take_volley(schedules, run);
    }
    // Only a phase has to wait out the interval after its last volley.
    return run->left > 0 || run->parent != BW_NONE;
}

/// The change of the phase that a run plays, or null.
static const bw_phase_change *change_of(const bw_schedules *schedules, const bw_run *run) {
    return run->parent != BW_NONE
               ? bw_phase_change_of(type_of(schedules, &schedules->runs[run->parent]), run->role)
               : NULL;
}

/// Whether a run stays, with nothing to do, until a duration, a condition or the host ends its
/// phase.
static bool lingers(const bw_schedules *schedules, const bw_run *run) {
    if (run->parent == BW_NONE) {
        return false;
    }
    const bw_phase *const phase = phase_of(schedules, run);
    return run->limit != BW_NEVER || phase->until != BW_UNTIL_NONE ||
           (phase->emitter.generation == 0 && change_of(schedules, run) == NULL);
}

/// Does what is due at a run's `next`. False if the run is over.
static bool advance(bw_schedules *schedules, uint32_t index, uint32_t depth, bw_volley *volley) {
    bw_run *const runs = schedules->runs;
    bw_run *const run = &runs[index];
    if (run->type == BW_NONE && run->volley == 0 && change_of(schedules, run) != NULL) {
        *volley = (bw_volley){.change = change_of(schedules, run),
                              .run = run,
                              .age = run->next,
                              .offset = bw_vec_from(run->offset)};
        volley->effects = volley->change->effects;
        apply(schedules, &runs[run->parent], 0, BW_IN_PHASE_CHANGE, run->role, &volley->effects);
        run->volley++;
        return true;
    }
    if (run->limit == run->next) {
        return false;
    }
    if (run->child != BW_NONE) {
        uint32_t *link = &run->child;
        while (runs[*link].next != run->next) {
            link = &runs[*link].sibling;
        }
        const uint32_t child = *link;
        if (!advance(schedules, child, depth + 1, volley)) {
            *link = runs[child].sibling;
            bw_schedule_free(schedules, child);
            run->due = run->child == BW_NONE ? run->next : BW_NEVER;
        }
    } else if (!advance_type(schedules, index, depth, volley)) {
        if (!lingers(schedules, run)) {
            return false;
        }
        run->due = BW_NEVER;
    }
    run->next = bw_run_next(runs, run);
    return true;
}

bool bw_schedule_advance(bw_schedules *schedules, uint32_t root, bw_volley *volley) {
    volley->type = NULL;
    volley->change = NULL;
    return advance(schedules, root, 1, volley);
}

const bw_emitter_type *bw_schedule_next_type(const bw_schedules *schedules, uint32_t root) {
    const bw_run *run = &schedules->runs[root];
    for (uint32_t i = run->child; i != BW_NONE;) {
        const bw_run *const child = &schedules->runs[i];
        run = child->next == run->next ? child : run;
        i = run == child ? child->child : child->sibling;
    }
    return run->type != BW_NONE ? type_of(schedules, run) : NULL;
}

/// Whether a version of a type may come to a change. It says so once `budget` types are used up.
static bool reaches_change(const bw_registry *types, uint32_t version, uint32_t depth,
                           uint32_t *budget) {
    const bw_emitter_type *const type = version != BW_NONE && depth <= BW_MAX_PHASE_DEPTH
                                            ? bw_emitter_type_at(types, version)
                                            : NULL;
    if (type == NULL || type->def.phase_count == 0) {
        return false;
    }
    bool reaches = type->has_changes || --*budget == 0;
    for (uint32_t i = 0; !reaches && i < type->def.phase_count; i++) {
        reaches =
            reaches_change(types, bw_registry_current(types, BW_HANDLE(type->phases[i].emitter)),
                           depth + 1, budget);
    }
    return reaches;
}

/// An age before which no phase begins at or below a run, whose phases may fire `allowance` more
/// volleys. `may_change` is set if one of their types may come to a change.
static bw_ticks next_turn(const bw_schedules *schedules, uint32_t index, uint32_t allowance,
                          bool *may_change) {
    const bw_run *const run = &schedules->runs[index];
    uint32_t budget = 64;
    bw_ticks turn = run->limit;
    *may_change = *may_change || reaches_change(schedules->types, run->type, 1, &budget);
    allowance = bw_min_u32(allowance, run->allowance);
    uint32_t children = 0;
    for (uint32_t child = run->child; child != BW_NONE; child = schedules->runs[child].sibling) {
        children++;
    }
    for (uint32_t child = run->child; child != BW_NONE; child = schedules->runs[child].sibling) {
        // Phases side by side use the allowance up together, and one of them fires its share.
        const uint32_t share = allowance == BW_UNLIMITED ? allowance : allowance / children;
        turn = bw_earlier(turn, next_turn(schedules, child, share, may_change));
    }
    const bw_emitter_type *const type = run->type != BW_NONE ? type_of(schedules, run) : NULL;
    if (type == NULL || type->def.phase_count > 0) {
        return bw_earlier(turn, run->due);
    }
    const uint32_t volleys = bw_min_u32(run->left, allowance);
    const double every = bw_emitter_type_has_formulas(type) ? 0.0 : type->def.every;
    return volleys == BW_UNLIMITED
               ? turn
               : bw_earlier(turn,
                            run->due + bw_later(bw_ticks_from(0.999999 * every * volleys) - 2, 0));
}

bw_ticks bw_schedule_next_change(const bw_schedules *schedules, uint32_t root) {
    const bw_run *const run = &schedules->runs[root];
    bool may_change = false;
    const bool has_phases = run->type != BW_NONE && type_of(schedules, run)->def.phase_count > 0;
    const bw_ticks turn =
        has_phases ? next_turn(schedules, root, BW_UNLIMITED, &may_change) : BW_NEVER;
    return may_change ? bw_later(turn, run->next) : BW_NEVER;
}

// Checks a snapshot for everything that a step relies on, and only then puts it into a runner.
#include "bulletml/snapshot.h"

#include "base/float_mode.h"

/// Beyond any number that a runner holds, and small enough that no product of six overflows.
#define MAX_NUMBER 1e40
/// Beyond any frame that a runner holds, and small enough that no sum of a few overflows.
#define MAX_FRAME ((int64_t)1 << 48)

typedef struct reader {
    const bw_bulletml_runner *runner;
    const unsigned char *next, *end;
    const unsigned char *emitters; ///< Their records, in order of index.
    bw_ml_saved_header header;
    /// A bit for each place in `late` that an actor has claimed. They lie in the half of the queue
    /// that holds nothing between steps.
    uint32_t *late_claims;
    uint32_t late_count; ///< The places that are claimed.
} reader;

static bool take(reader *r, void *record, size_t size) {
    if ((size_t)(r->end - r->next) < size) {
        return false;
    }
    memcpy(record, r->next, size);
    r->next += size;
    return true;
}

static bool is_number(double value) {
    return fabs(value) <= MAX_NUMBER;
}

/// Whether `size` bytes of doubles, at any alignment, are all numbers.
static bool are_numbers(const void *values, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(double)) {
        double value;
        memcpy(&value, (const unsigned char *)values + offset, sizeof value);
        if (!is_number(value)) {
            return false;
        }
    }
    return true;
}

static bool is_frame(int64_t frame) {
    return frame >= -MAX_FRAME && frame <= MAX_FRAME;
}

static bool is_body(const bw_ml_body *body) {
    return are_numbers(body->controls, sizeof body->controls) && is_number(body->heading) &&
           are_numbers(&body->unit, sizeof body->unit) &&
           are_numbers(&body->velocity, sizeof body->velocity) && is_frame(body->since) &&
           are_numbers(&body->position, sizeof body->position) && body->lag.x == 0.0 &&
           body->lag.y == 0.0;
}

static bool is_emitter(const bw_ml_emitter *emitter) {
    return are_numbers(&emitter->plane, sizeof emitter->plane) &&
           emitter->plane.scale >= BW_ML_MIN_SCALE && is_body(&emitter->body) &&
           emitter->body.bullet.generation == 0 &&
           are_numbers(&emitter->origin, sizeof emitter->origin) &&
           are_numbers(&emitter->aim, sizeof emitter->aim) && bw_is_sane(emitter->rank) &&
           bw_is_sane(emitter->rand_min) && bw_is_sane(emitter->rand_max) &&
           (emitter->last_frame == INT64_MAX || is_frame(emitter->last_frame)) &&
           bw_is_sane_vec3(emitter->offset) && emitter->team <= UINT16_MAX;
}

static bool is_change(const bw_ml_change *change) {
    return is_frame(change->start) && is_frame(change->end) && is_number(change->from) &&
           is_number(change->rate) && is_number(change->to);
}

static bool is_script(const bw_ml_script *script) {
    for (size_t i = 0; i < BW_ML_CONTROL_COUNT; i++) {
        if (!is_change(&script->changes[i])) {
            return false;
        }
    }
    return is_frame(script->clock) && script->changing < 1u << BW_ML_CONTROL_COUNT &&
           is_number(script->shot.direction) && is_number(script->shot.speed) &&
           is_number(script->sequence.direction) && is_number(script->sequence.speed);
}

/// Whether a script is at an instruction, and each frame below it holds a call of the one above.
/// Such a chain uses no more cells than the file's stack size.
static bool is_stack(const bw_bulletml *file, const bw_ml_saved_actor *actor,
                     const unsigned char *cells) {
    const bw_ml_script *const script = &actor->script;
    if (file == NULL || script->next == BW_NONE) {
        return actor->cell_count == 0;
    }
    if (script->next >= file->instruction_count || script->base > file->stack_size ||
        actor->cell_count != bw_ml_script_cells(script, file)) {
        return false;
    }
    const bw_ml_instruction *above = &file->instructions[script->next];
    for (uint32_t base = script->base; base > 0; base -= above->cells) {
        double place;
        memcpy(&place, cells + base * sizeof place, sizeof place);
        if (!(place >= 0.0 && place < file->instruction_count)) {
            return false;
        }
        const bw_ml_instruction *const call = &file->instructions[(uint32_t)place];
        if (call->op != BW_ML_CALL || call->target != above->routine || call->cells > base) {
            return false;
        }
        above = call;
    }
    return true;
}

static const char *check_header(reader *r) {
    const bw_ml_saved_header *const header = &r->header;
    if (!take(r, &r->header, sizeof r->header) || header->magic != BW_ML_SNAPSHOT_MAGIC) {
        return "is not of a BulletML runner";
    }
    if (header->version != bw_version()) {
        return "is of another version";
    }
    if (header->emitter_count > r->runner->def.max_emitters ||
        header->actor_count > r->runner->def.max_scripts) {
        return "holds more than max_emitters or max_scripts";
    }
    const bool is_sound =
        header->time >= 0 && header->time < BW_NEVER && header->late_count <= header->actor_count;
    return is_sound ? NULL : "has an impossible header";
}

static const char *check_emitters(reader *r) {
    const bw_bulletml_runner *const runner = r->runner;
    r->emitters = r->next;
    uint32_t least_index = 0;
    for (uint32_t i = 0; i < r->header.emitter_count; i++) {
        bw_ml_saved_emitter saved;
        if (!take(r, &saved, sizeof saved) || saved.index < least_index ||
            saved.index >= runner->def.max_emitters || saved.generation == 0 ||
            !is_emitter(&saved.emitter)) {
            return "has an impossible emitter";
        }
        least_index = saved.index + 1;
        const uint32_t pattern = saved.emitter.pattern;
        if (pattern != BW_NONE && (!bw_index_set_has(&runner->pattern_pool.taken, pattern) ||
                                   runner->patterns[pattern].file->digest != saved.file_digest)) {
            return "is of a runner with other patterns";
        }
    }
    return NULL;
}

/// Looks for the emitter with this index among the checked records.
static bool find_emitter(const reader *r, uint32_t index, bw_ml_saved_emitter *saved) {
    uint32_t low = 0;
    uint32_t high = r->header.emitter_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const unsigned char *const record = r->emitters + middle * sizeof *saved;
        memcpy(&saved->index, record, sizeof saved->index);
        if (saved->index == index) {
            memcpy(saved, record, sizeof *saved);
            return true;
        }
        low = saved->index < index ? middle + 1 : low;
        high = saved->index < index ? high : middle;
    }
    return false;
}

static bool claim_late_place(reader *r, const bw_ml_saved_actor *actor) {
    const uint32_t place = actor->body.late_place;
    if (place == 0) {
        return true;
    }
    if (actor->is_top || place > r->header.late_count || bw_bit(r->late_claims, place - 1)) {
        return false;
    }
    bw_bit_set(r->late_claims, place - 1);
    r->late_count++;
    return true;
}

static bool check_actor(reader *r) {
    bw_ml_saved_actor actor;
    bw_ml_saved_emitter owner;
    if (!take(r, &actor, sizeof actor) ||
        actor.cell_count > (size_t)(r->end - r->next) / sizeof(double)) {
        return false;
    }
    const unsigned char *const cells = r->next;
    r->next += actor.cell_count * sizeof(double);
    return actor.is_top <= 1 && actor.sleep <= BW_ML_LONGEST_SLEEP && is_body(&actor.body) &&
           is_script(&actor.script) && are_numbers(cells, actor.cell_count * sizeof(double)) &&
           find_emitter(r, actor.emitter, &owner) &&
           is_stack(bw_ml_file_of(r->runner, &owner.emitter), &actor, cells) &&
           claim_late_place(r, &actor);
}

static const char *check_actors(reader *r) {
    memset(r->late_claims, 0, (r->header.late_count + 31) / 32 * sizeof(uint32_t));
    for (uint32_t i = 0; i < r->header.actor_count; i++) {
        if (!check_actor(r)) {
            return "has an impossible script";
        }
    }
    return r->next == r->end && r->late_count == r->header.late_count ? NULL : "does not add up";
}

/// What is wrong with a snapshot, or null. The reader ends before the digest.
static const char *check(reader r, size_t size) {
    uint64_t digest;
    memcpy(&digest, r.end, sizeof digest);
    const char *problem = check_header(&r);
    if (problem == NULL && digest != bw_ml_snapshot_digest(r.end - size, size)) {
        problem = "is damaged or cut short";
    }
    problem = problem != NULL ? problem : check_emitters(&r);
    return problem != NULL ? problem : check_actors(&r);
}

/// An emitter's counts of its actors are not trusted, but made again.
static void load_emitter(bw_bulletml_runner *runner, reader *r) {
    bw_ml_saved_emitter saved = {0};
    take(r, &saved, sizeof saved);
    saved.emitter.actors = saved.emitter.tops = 0;
    runner->emitters[saved.index] = saved.emitter;
    runner->emitter_pool.generations[saved.index] = saved.generation;
}

static void load_actor(bw_bulletml_runner *runner, reader *r) {
    bw_ml_saved_actor saved = {0};
    take(r, &saved, sizeof saved);
    bw_index_set_put(&runner->emitter_pool.taken, saved.emitter, true);
    bw_ml_actor *const actor =
        bw_ml_actor_add(runner, saved.emitter, saved.is_top != 0, runner->frame + saved.sleep);
    actor->body = saved.body;
    actor->script = saved.script;
    take(r, actor->cells, saved.cell_count * sizeof(double));
    if (saved.body.late_place != 0) {
        runner->late[saved.body.late_place - 1] = runner->actor_end - 1;
    }
}

static void load(bw_bulletml_runner *runner, reader r) {
    take(&r, &r.header, sizeof r.header);
    runner->time = r.header.time;
    runner->frame = bw_ml_frame_from(r.header.time);
    runner->seed = r.header.seed;
    runner->late_count = r.header.late_count;
    runner->spare_count = runner->actor_end = runner->queue_count = 0;
    runner->refused = runner->runaways = 0;
    bw_index_set_clear(&runner->emitter_pool.taken);
    runner->emitter_pool.last_generation = r.header.last_generation;
    for (uint32_t i = 0; i < r.header.emitter_count; i++) {
        load_emitter(runner, &r);
    }
    for (uint32_t i = 0; i < r.header.actor_count; i++) {
        load_actor(runner, &r);
    }
}

bw_result bw_bulletml_runner_restore(bw_bulletml_runner *runner, const void *snapshot,
                                     size_t size) {
    if (!bw_ml_enter(runner, __func__) ||
        !bw_check_pointer(&runner->errors, "snapshot", snapshot)) {
        return BW_ERROR_ARGUMENT;
    }
    if (size < sizeof(bw_ml_saved_header) + sizeof(uint64_t)) {
        bw_refuse(&runner->errors, BW_ERROR_DATA, "the snapshot is cut short");
        return BW_ERROR_DATA;
    }
    const size_t covered = size - sizeof(uint64_t);
    const reader r = {.runner = runner,
                      .next = snapshot,
                      .end = (const unsigned char *)snapshot + covered,
                      .late_claims = (uint32_t *)(runner->queue + runner->def.max_scripts)};
    const bw_float_mode host = bw_float_mode_enter();
    const char *const problem = check(r, covered);
    bw_float_mode_leave(host);
    if (problem != NULL) {
        bw_refuse(&runner->errors, BW_ERROR_DATA, "the snapshot %s", problem);
        return BW_ERROR_DATA;
    }
    load(runner, r);
    return BW_OK;
}

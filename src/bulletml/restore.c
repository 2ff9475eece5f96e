// Checks a snapshot for everything that a step relies on, and only then puts it into a runner.
#include "bulletml/snapshot.h"

#include "base/float_mode.h"

/// Beyond any number that a runner holds, and small enough that no product of six overflows.
#define MAX_NUMBER 1e40
/// Beyond any frame that a runner holds, and small enough that no sum of a few overflows.
#define MAX_FRAME ((int64_t)1 << 48)

typedef struct checker {
    const bw_bulletml_runner *runner;
    bw_reader reader;
    const unsigned char *emitters; ///< Their records, in order of index.
    bw_ml_saved_header header;

} checker;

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
           are_numbers(&body->position, sizeof body->position);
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

static bool refuse(const checker *c, const char *problem) {
    bw_refuse(c->reader.errors, BW_ERROR_DATA, "snapshot %s", problem);
    return false;
}

static bool check_header(checker *c) {
    const bw_ml_saved_header *const header = &c->header;
    if (!bw_read(&c->reader, &c->header, sizeof c->header)) {
        return false;
    }
    if (header->emitter_count > c->runner->def.max_emitters ||
        header->actor_count > c->runner->def.max_scripts) {
        return refuse(c, "holds more than max_emitters or max_scripts");
    }
    return bw_expect(&c->reader,
                     bw_ticks_between(header->time, 0, BW_NEVER - 1) &&
                         bw_ticks_between(header->step_start, 0, header->time) &&
                         bw_ticks_between(header->frame, bw_ml_frame_from(header->step_start),
                                          bw_ml_frame_from(header->time)),
                     "a header");
}

static bool check_emitters(checker *c) {
    const bw_bulletml_runner *const runner = c->runner;
    c->emitters = c->reader.at;
    uint32_t least_index = 0;
    for (uint32_t i = 0; i < c->header.emitter_count; i++) {
        bw_ml_saved_emitter saved;
        if (!bw_read(&c->reader, &saved, sizeof saved)) {
            return false;
        }
        if (saved.index < least_index || saved.index >= runner->def.max_emitters ||
            saved.generation == 0 || !is_emitter(&saved.emitter)) {
            return bw_expect(&c->reader, false, "an emitter");
        }
        least_index = saved.index + 1;
        const uint32_t pattern = saved.emitter.pattern;
        if (pattern != BW_NONE && (!bw_index_set_has(&runner->pattern_pool.taken, pattern) ||
                                   runner->patterns[pattern].file->digest != saved.file_digest)) {
            return refuse(c, "is of a runner with other patterns");
        }
    }
    return true;
}

/// Looks for the emitter with this index among the checked records.
static bool find_emitter(const checker *c, uint32_t index, bw_ml_saved_emitter *saved) {
    uint32_t low = 0;
    uint32_t high = c->header.emitter_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const unsigned char *const record = c->emitters + middle * sizeof *saved;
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

static bool check_actor(checker *c) {
    bw_ml_saved_actor actor;
    bw_ml_saved_emitter owner;
    if (!bw_read(&c->reader, &actor, sizeof actor)) {
        return false;
    }
    const unsigned char *const cells = c->reader.at;
    const bool fits = actor.cell_count <= (size_t)(c->reader.end - cells) / sizeof(double);
    c->reader.at += fits ? actor.cell_count * sizeof(double) : 0;
    const bool good = fits && actor.is_top <= 1 && actor.sleep <= BW_ML_LONGEST_SLEEP &&
                      is_body(&actor.body) && is_script(&actor.script) &&
                      are_numbers(cells, actor.cell_count * sizeof(double)) &&
                      find_emitter(c, actor.emitter, &owner) &&
                      is_stack(bw_ml_file_of(c->runner, &owner.emitter), &actor, cells);
    return bw_expect(&c->reader, good, "a script");
}

static bool check_actors(checker *c) {

    for (uint32_t i = 0; i < c->header.actor_count; i++) {
        if (!check_actor(c)) {
            return false;
        }
    }
    return bw_expect(&c->reader, c->reader.at == c->reader.end, "an ending");
}

/// An emitter's counts of its actors are not trusted, but made again.
static void load_emitter(bw_bulletml_runner *runner, bw_reader *reader) {
    bw_ml_saved_emitter saved;
    bw_reread(reader, &saved, sizeof saved);
    saved.emitter.actors = saved.emitter.tops = 0;
    runner->emitters[saved.index] = saved.emitter;
    runner->emitter_pool.generations[saved.index] = saved.generation;
}

static void load_actor(bw_bulletml_runner *runner, bw_reader *reader) {
    bw_ml_saved_actor saved;
    bw_reread(reader, &saved, sizeof saved);
    bw_index_set_put(&runner->emitter_pool.taken, saved.emitter, true);
    bw_ml_actor *const actor =
        bw_ml_actor_add(runner, saved.emitter, saved.is_top != 0, runner->frame + saved.sleep);
    actor->body = saved.body;
    actor->script = saved.script;
    bw_reread(reader, actor->cells, saved.cell_count * sizeof(double));
}

static void load(bw_bulletml_runner *runner, bw_reader *reader) {
    bw_ml_saved_header header;
    bw_reread(reader, &header, sizeof header);
    const bool was_booked = bw_ml_has_frame_left(runner);
    runner->step_start = header.step_start;
    runner->time = header.time;
    runner->frame = header.frame;
    runner->seed = header.seed;

    runner->spare_count = runner->actor_end = runner->queue_count = 0;
    runner->refused = runner->runaways = 0;
    bw_index_set_clear(&runner->emitter_pool.taken);
    runner->emitter_pool.last_generation = header.last_generation;
    for (uint32_t i = 0; i < header.emitter_count; i++) {
        load_emitter(runner, reader);
    }
    for (uint32_t i = 0; i < header.actor_count; i++) {
        load_actor(runner, reader);
    }
    if (was_booked || bw_ml_has_frame_left(runner)) {
        bw_ml_book_frames(runner);
    }
}

bw_result bw_bulletml_runner_restore(bw_bulletml_runner *runner, const void *snapshot,
                                     size_t size) {
    if (!bw_ml_enter(runner, __func__) ||
        !bw_check_pointer(&runner->errors, "snapshot", snapshot)) {
        return BW_ERROR_ARGUMENT;
    }
    bw_reader contents;
    if (!bw_envelope_open(&bw_ml_snapshot_format, &contents, &runner->errors, snapshot, size)) {
        return BW_ERROR_DATA;
    }
    checker c = {.runner = runner, .reader = contents};
    const bw_float_mode host = bw_float_mode_enter();
    const bool good = check_header(&c) && check_emitters(&c) && check_actors(&c);
    bw_float_mode_leave(host);
    if (good) {
        load(runner, &contents);
    }
    return good ? BW_OK : BW_ERROR_DATA;
}

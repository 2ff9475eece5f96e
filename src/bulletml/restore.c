// Checks a snapshot or a save for everything that a step relies on, and only then puts it into a
// runner.
#include "bulletml/snapshot.h"

#include "base/float_mode.h"
#include "base/storage/report.h"

/// In `matches`, for an index that no emitter has.
#define ABSENT (BW_NONE - 1)

/// One pass over what is being read: the one that checks it, or the one that loads it.
typedef struct pass {
    bw_loader loader;
    bw_bulletml_runner *runner;
    bw_ml_saved_header header;
    bool loads;
    bw_load_report *report;
} pass;

/// Whether a script is at an instruction, and each frame below it holds a call of the one above.
/// Such a chain uses no more cells than the file's stack size.
static bool is_stack(const bw_bulletml *file, const bw_ml_script *script, const bw_reader *cells) {
    if (script->next == BW_NONE) {
        return bw_left(cells) == 0;
    }
    if (script->next >= file->instruction_count || script->base > file->stack_size ||
        bw_left(cells) != bw_ml_script_cells(script, file) * sizeof(double)) {
        return false;
    }
    const bw_ml_instruction *above = &file->instructions[script->next];
    for (uint32_t base = script->base; base > 0; base -= above->cells) {
        double place;
        memcpy(&place, cells->at + base * sizeof place, sizeof place);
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

static bool read_header(pass *p) {
    const bw_ml_saved_header *const header = &p->header;
    return bw_check_item(&p->loader, &bw_ml_header_table, &p->header) &&
           bw_check_room(&p->loader, "max_scripts", header->actor_count,
                         p->runner->def.max_scripts) &&
           bw_expect(&p->loader.reader,
                     bw_ticks_between(header->time, 0, BW_NEVER - 1) &&
                         bw_ticks_between(header->step_start, 0, header->time) &&
                         bw_ticks_between(header->frame, bw_ml_frame_from(header->step_start),
                                          bw_ml_frame_from(header->time)),
                     "a header");
}

/// The pattern of the same file, or BW_NONE. Of several, those whose types have the same names come
/// first, and then the one at the same place among its twins, or else the nearest before that.
static uint32_t find_pattern(const bw_bulletml_runner *runner, const bw_ml_saved_part *part) {
    const bw_pool *const pool = &runner->pattern_pool;
    uint32_t by_place = BW_NONE;
    uint32_t by_names = BW_NONE;
    uint32_t twin = 0;
    for (uint32_t i = bw_pool_next(pool, 0); part->has_file && i != BW_NONE;
         i = bw_pool_next(pool, i + 1)) {
        const bw_ml_pattern *const pattern = &runner->patterns[i];
        if (pattern->file->digest != part->digest) {
            continue;
        }
        const bool is_in_reach = twin++ <= part->twin;
        by_place = is_in_reach ? i : by_place;
        if (pattern->type_names == part->type_names && (is_in_reach || by_names == BW_NONE)) {
            by_names = i;
        }
    }
    return by_names != BW_NONE ? by_names : by_place;
}

/// Refuses a snapshot whose file the runner lacks, or tells the host that loads a save.
static bool tell_missing(const pass *p, const bw_reader *name) {
    const bw_pool *const pool = &p->runner->pattern_pool;
    bool is_known = false;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const char *const own = p->runner->patterns[i].file->warning.file;
        is_known |= strlen(own) == bw_left(name) && memcmp(own, name->at, bw_left(name)) == 0;
    }
    char what[320];
    (void)snprintf(what, sizeof what, "BulletML \"%.*s\"",
                   (int)bw_min_u32((uint32_t)bw_left(name), 300), (const char *)name->at);
    if (p->loader.purpose != BW_FOR_SAVE) {
        bw_refuse(name->errors, BW_ERROR_DATA, "snapshot uses %s, which %s", what,
                  is_known ? "is different in this runner" : "this runner has no pattern of");
    } else if (p->loads) {
        bw_report_add(p->report, what, !is_known);
    }
    return p->loader.purpose == BW_FOR_SAVE;
}

static bool read_emitter(pass *p) {
    bw_bulletml_runner *const runner = p->runner;
    bw_ml_saved_part part;
    bw_reader name;
    bw_ml_emitter emitter = {.actors = 0};
    if (!bw_check_item(&p->loader, &bw_ml_part_table, &part) ||
        !bw_check_room(&p->loader, "max_emitters", (uint64_t)part.index + 1,
                       runner->def.max_emitters) ||
        !bw_read_blob(&p->loader.reader, &name) ||
        !bw_check_item(&p->loader, &bw_ml_emitter_table, &emitter) ||
        !bw_expect(&name,
                   runner->matches[part.index] == ABSENT &&
                       (emitter.last_frame == INT64_MAX ||
                        fabs((double)emitter.last_frame) <= BW_ML_MAX_FRAME),
                   "an emitter")) {
        return false;
    }
    emitter.pattern = runner->matches[part.index] = find_pattern(runner, &part);
    if (p->loads) {
        runner->emitters[part.index] = emitter;
        runner->emitter_pool.generations[part.index] = part.generation;
    }
    return !part.has_file || emitter.pattern != BW_NONE || tell_missing(p, &name);
}

/// The id that a saved bullet has in the loaded world. A dead one gets an id that names nothing,
/// since a world that has renumbered its bullets can hand the old one out again.
static bw_bullet_id bullet_now(bw_world *world, bw_bullet_id saved) {
    const bw_bullet_id loaded = bw_world_loaded_bullet(world, saved);
    return loaded.generation != 0 || saved.generation == 0
               ? loaded
               : (bw_bullet_id){BW_NONE, saved.generation};
}

/// An emitter's counts of its actors are not trusted, but made again.
static void load_actor(const pass *p, const bw_ml_actor *saved, uint32_t sleep, bw_reader cells) {
    bw_bulletml_runner *const runner = p->runner;
    bw_index_set_put(&runner->emitter_pool.taken, saved->emitter, true);
    bw_ml_actor *const actor =
        bw_ml_actor_add(runner, saved->emitter, saved->is_top != 0, runner->frame + sleep);
    actor->may_stick = saved->may_stick;
    actor->body = saved->body;
    actor->script = saved->script;
    if (p->loader.purpose == BW_FOR_SAVE) {
        actor->body.bullet = bullet_now(runner->world, actor->body.bullet);
    }
    if (runner->matches[saved->emitter] != BW_NONE) {
        bw_reread(&cells, actor->cells, bw_left(&cells));
    }
}

static bool read_actor(pass *p) {
    static const bw_member numbers = {.low = -1e40, .high = 1e40};
    const bw_bulletml_runner *const runner = p->runner;
    bw_reader *const reader = &p->loader.reader;
    bw_ml_actor actor = {.emitter = 0};
    uint32_t sleep = 0;
    uint32_t cell_count = 0;
    bw_reader cells;
    bool good = bw_check_item(&p->loader, &bw_ml_actor_table, &actor) &&
                bw_read(reader, &sleep, sizeof sleep) &&
                bw_read(reader, &cell_count, sizeof cell_count);
    for (uint32_t left = actor.script.changing; good && left != 0; left &= left - 1) {
        good = bw_check_item(&p->loader, &bw_ml_change_table,
                             &actor.script.changes[bw_lowest_bit(left)]);
    }
    if (!good || !bw_read_part(reader, (uint64_t)cell_count * sizeof(double), &cells)) {
        return false;
    }
    if (p->loads) {
        load_actor(p, &actor, sleep, cells);
        return true;
    }
    const uint32_t pattern =
        actor.emitter < runner->def.max_emitters ? runner->matches[actor.emitter] : ABSENT;
    good = pattern != ABSENT && sleep <= BW_ML_LONGEST_SLEEP &&
           bw_doubles_fit(&numbers, cells.at, bw_left(&cells), 0.0) &&
           (pattern == BW_NONE || is_stack(runner->patterns[pattern].file, &actor.script, &cells));
    return bw_expect(reader, good, "a script");
}

static void load_header(bw_bulletml_runner *runner, const bw_ml_saved_header *header) {
    runner->step_start = header->step_start;
    runner->time = header->time;
    runner->frame = header->frame;
    runner->seed = header->seed;
    runner->spare_count = runner->actor_end = runner->queue_count = 0;
    runner->refused = runner->runaways = 0;
    bw_index_set_clear(&runner->emitter_pool.taken);
    runner->emitter_pool.last_generation = header->last_generation;
}

static bool read_all(pass p) {
    bool good = read_header(&p);
    if (p.loads) {
        load_header(p.runner, &p.header);
    }
    for (uint32_t i = 0; i < p.runner->def.max_emitters; i++) {
        p.runner->matches[i] = ABSENT;
    }
    for (uint32_t i = 0; good && i < p.header.emitter_count; i++) {
        good = read_emitter(&p);
    }
    for (uint32_t i = 0; good && i < p.header.actor_count; i++) {
        good = read_actor(&p);
    }
    return good && bw_expect(&p.loader.reader, bw_left(&p.loader.reader) == 0, "an ending");
}

static bw_result read_in(bw_bulletml_runner *runner, const char *call, bw_purpose purpose,
                         const void *bytes, size_t size, bw_load_report *report) {
    if (!bw_ml_enter(runner, call)) {
        return BW_ERROR_ARGUMENT;
    }
    const bw_format format = bw_ml_format(purpose);
    const bw_float_mode host = bw_float_mode_enter();
    pass p = {.loader.purpose = purpose, .runner = runner, .report = report};
    const bool good =
        bw_envelope_open(&format, &p.loader.reader, &runner->errors, bytes, size) && read_all(p);
    if (good) {
        const bool was_booked = bw_ml_has_frame_left(runner);
        p.loads = true;
        (void)read_all(p);
        if (was_booked || bw_ml_has_frame_left(runner)) {
            bw_ml_book_frames(runner);
        }
    }
    bw_float_mode_leave(host);
    return bw_result_of(&runner->errors, good);
}

bw_result bw_bulletml_runner_restore(bw_bulletml_runner *runner, const void *snapshot,
                                     size_t size) {
    return read_in(runner, __func__, BW_FOR_SNAPSHOT, snapshot, size, NULL);
}

bw_result bw_bulletml_runner_load(bw_bulletml_runner *runner, const void *save, size_t size,
                                  bw_load_report *report) {
    bw_load_report own = {.changed = 0};
    const bw_result result = read_in(runner, __func__, BW_FOR_SAVE, save, size, &own);
    if (report != NULL) {
        *report = own;
    }
    return result;
}

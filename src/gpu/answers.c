// Sweeps candidates against meshes, and has the host cast them against its own shapes.
#include "collision/asking.h"
#include "gpu/courses.h"

/// The most casts in one call of the host's hook.
#define MOST_CASTS 4096u

void bw_answers_carve(bw_answers *answers, bw_arena *arena, uint32_t max_candidates) {
    *answers = (bw_answers){.cast_capacity = bw_min_u32(max_candidates, MOST_CASTS)};
    answers->candidates = bw_arena_take(arena, max_candidates, sizeof(bw_gpu_candidate));
    answers->verdicts = bw_arena_take(arena, max_candidates, sizeof(bw_verdict));
    answers->items = bw_arena_take(arena, max_candidates, sizeof(bw_gpu_answer));
    answers->casts = bw_arena_take(arena, answers->cast_capacity, sizeof(bw_host_cast));
    answers->questions = bw_arena_take(arena, answers->cast_capacity, sizeof(bw_gpu_question));
}

/// A stretch of a candidate's course, as the context of earliest_hit.
typedef struct probing {
    const bw_gpu_course *course;
    const bw_targets *targets; ///< As they were.
    const bw_sweep *sweep;
    bw_ticks start;  ///< Of the sweep.
    bool is_contact; ///< Rather than the nearness that a change waits for.
} probing;

static bool holds(const bw_gpu_keys *keys, const bw_targets *targets, uint32_t piece) {
    const uint32_t key =
        0x80000000u | bw_piece_generation(targets, piece) << BW_KEY_INDEX_BITS | piece;
    return keys->keys[0] == key || keys->keys[1] == key || keys->keys[2] == key ||
           keys->keys[3] == key;
}

/// Whether the kernels know a piece to have broken by a moment.
static bool has_gone(const bw_gpu *gpu, uint32_t piece, bw_ticks moment) {
    return moment >= gpu->history.wears[piece].broke_at ||
           moment >= bw_later(gpu->history.pieces[piece].gone_at, gpu->constants.start);
}

/// Leaves out the pieces that the kernels sweep, those that have gone, and those that probe_target
/// in probe.glsl passes.
static double earliest_hit(const void *context, uint32_t piece) {
    const probing *const on = context;
    const bw_targets *const targets = on->targets;
    const bw_gpu_candidate *const candidate = on->course->candidate;
    const bw_bullet_def *const def = &on->course->type->def;
    const uint32_t kind = targets->pieces[piece].solid.kind;
    const uint32_t target = targets->pieces[piece].target;
    if (!bw_shape_is_remote(kind) ||
        bw_piece_generation(targets, piece) !=
            bw_piece_generation(&on->course->gpu->world->targets, piece)) {
        return BW_MISS;
    }
    const bw_gpu *const gpu = on->course->gpu;
    if (has_gone(gpu, piece, on->start) || has_gone(gpu, target, on->start)) {
        return BW_MISS;
    }
    if (!on->is_contact || (targets->items[target].groups & def->stopped_by) != 0) {
        return 0.0;
    }
    bw_contact contact;
    const bool passes =
        holds(&candidate->passages, targets, def->pierce.by_part ? piece : target) ||
        holds(&candidate->shunned[0], targets, target) ||
        holds(&candidate->shunned[1], targets, target) ||
        ((candidate->flags & BW_IS_CROWDED) != 0 && kind != BW_SHAPE_HOST &&
         bw_sweep_piece(targets, piece, on->sweep, 0.0, &contact) && contact.fraction == 0.0);
    return passes ? BW_MISS : 0.0;
}

/// Finds how far a capsule's centre can go down, to lie on a surface, and up, to stand on it.
static void measure_room(bw_verdict *verdict, const bw_targets *targets, bw_sweep sweep) {
    const bw_contact *const contact = &verdict->contact;
    verdict->room_below = verdict->room_above = (float)BW_GPU_ENDLESS;
    if (sweep.half_length == 0.0 || !sweep.keeps_clear || sweep.lies ||
        (bw_piece_groups(targets, contact->piece) & sweep.walls) == 0) {
        return;
    }
    const bw_vec center = bw_lerp(sweep.from, sweep.to, contact->fraction);
    const bw_vec high =
        bw_contact_clear(targets, &sweep, contact, contact->normal, bw_skin(center));
    sweep.lies = true;
    const bw_vec low = bw_contact_clear(targets, &sweep, contact, contact->normal, bw_skin(center));
    verdict->room_below = (float)bw_max(bw_dot(bw_sub(center, low), contact->normal), 0.0);
    verdict->room_above = (float)bw_max(bw_dot(bw_sub(high, center), contact->normal), 0.0);
}

/// Makes a contact of a question's sweep its verdict, if it is the first.
static void offer(bw_gpu *gpu, const bw_gpu_question *question, const bw_contact *contact,
                  uint32_t near) {
    bw_verdict *const verdict = &gpu->answers.verdicts[question->verdict];
    const bw_past *const past = bw_history_at(&gpu->history, question->step);
    if (contact->piece == BW_NONE) {
        return;
    }
    const bw_ticks moment = bw_span_moment(question->stretch, contact->fraction);
    if (verdict->contact.piece == BW_NONE || moment < verdict->cleared ||
        (moment == verdict->cleared && near == BW_NONE &&
         contact->piece < verdict->contact.piece)) {
        verdict->cleared = moment;
        verdict->contact = *contact;
        verdict->near = near;
        verdict->surface_velocity = bw_piece_velocity(
            &past->targets, contact->piece, contact->point,
            bw_sweep_when(&question->sweep, contact->fraction), bw_span_seconds(past->span));
        measure_room(verdict, &past->targets, question->sweep);
    }
}

static void hear(bw_gpu *gpu, const bw_gpu_question *question, const bw_host_cast *cast) {
    const bw_asking asking = {&bw_history_at(&gpu->history, question->step)->targets,
                              &gpu->world->targets, &question->sweep, question->target};
    bw_contact heard;
    if (bw_asking_hear(&asking, question->leg, cast, &heard)) {
        offer(gpu, question, &heard, BW_NONE);
    }
}

static void ask_host(bw_gpu *gpu) {
    bw_world *const world = gpu->world;
    bw_answers *const answers = &gpu->answers;
    bw_host_ask_casts(&world->host, answers->casts, answers->cast_count);
    for (uint32_t i = 0; i < answers->cast_count; i++) {
        hear(gpu, &answers->questions[i], &answers->casts[i]);
    }
    answers->cast_count = 0;
}

/// Adds the casts for each of the host's targets that `question`'s sweep reaches.
static void add_casts(bw_gpu *gpu, const probing *on, bw_gpu_question question) {
    const bw_gpu_candidate *const candidate = on->course->candidate;
    bw_answers *const answers = &gpu->answers;
    bw_search search;
    bw_search_begin(&search, on->targets, &question.sweep);
    for (uint32_t i = bw_search_target(&search); i != BW_NONE; i = bw_search_target(&search)) {
        if (on->targets->pieces[i].solid.kind != BW_SHAPE_HOST || earliest_hit(on, i) > 1.0) {
            continue;
        }
        const bw_asking asking = {on->targets, &gpu->world->targets, &question.sweep, i};
        const bw_sweep_legs legs = bw_asking_legs(&asking, 0.0);
        question.target = i;
        for (uint32_t leg = 0; leg < legs.count; leg++) {
            question.leg = bw_sweep_leg_at(legs, leg);
            bw_host_cast *const cast = &answers->casts[answers->cast_count];
            *cast = bw_asking_cast(&asking, question.leg);
            cast->bullet = bw_gpu_bullet_id(gpu, candidate->slot, candidate->generation);
            answers->questions[answers->cast_count++] = question;
            if (answers->cast_count == answers->cast_capacity) {
                ask_host(gpu);
            }
        }
    }
}

/// Offers the first nearness of each change that waits for one.
static void sense(bw_gpu *gpu, const probing *on, bw_gpu_question question) {
    const bw_type *const type = on->course->type;
    const probing sensing = {on->course, on->targets, &question.sweep, on->start, false};
    for (uint32_t waiting = type->triggered[BW_TRIGGER_NEAR] & ~on->course->candidate->spent;
         waiting != 0; waiting &= waiting - 1) {
        const bw_change *const change = &type->changes[bw_lowest_bit(waiting)];
        question.sweep.radius = (double)change->within;
        question.sweep.half_length = 0.0;
        question.sweep.walls = 0;
        question.sweep.filter.groups = change->groups;
        question.sweep.filter.meets_shooter = type->def.steering.homes_on_shooter;
        const bw_contact contact = bw_probe_next(
            on->targets, &(bw_probe){question.sweep, 0, earliest_hit, &sensing, NULL}, NULL);
        offer(gpu, &question, &contact, bw_lowest_bit(waiting));
    }
}

static void sweep_stretch(bw_gpu *gpu, const bw_gpu_course *course,
                          const bw_gpu_question *question) {
    const bw_targets *const targets = &bw_history_at(&gpu->history, question->step)->targets;
    const probing on = {course, targets, &question->sweep, question->stretch.start, true};
    bool host_is_near = false;
    const uint32_t stopped_by = course->type->def.stopped_by;
    bw_contact contact = bw_probe_next(
        targets, &(bw_probe){question->sweep, stopped_by, earliest_hit, &on, NULL},
        bw_host_casts(&gpu->world->host, &gpu->world->targets) ? &host_is_near : NULL);
    if (contact.piece != BW_NONE && (bw_piece_groups(targets, contact.piece) & stopped_by) != 0) {
        bw_contact_weld(targets, &question->sweep, stopped_by, &contact);
    }
    offer(gpu, question, &contact, BW_NONE);
    sense(gpu, &on, *question);
    if (host_is_near) {
        add_casts(gpu, &on, *question);
    }
}

/// Sweeps a candidate through the steps that no earlier answer about its course has covered.
static void judge(bw_gpu *gpu, const bw_gpu_candidate *candidate) {
    const bw_slot *const slot = &gpu->slots.items[candidate->slot];
    const uint32_t first = slot->course == candidate->course
                               ? bw_max_u32(slot->next_step, candidate->step)
                               : candidate->step;
    if (first > gpu->constants.step) {
        return;
    }
    bw_gpu_question question = {.verdict = gpu->answers.verdict_count++};
    bw_verdict *const verdict = &gpu->answers.verdicts[question.verdict];
    *verdict = (bw_verdict){.cleared = gpu->constants.end,
                            .contact = bw_no_contact(),
                            .slot = candidate->slot,
                            .course = candidate->course};
    bw_gpu_course course;
    bw_gpu_course_open(&course, gpu, candidate);
    for (question.step = first; question.step <= gpu->constants.step; question.step++) {
        while (bw_history_at(&gpu->history, question.step)->has_remote &&
               verdict->contact.piece == BW_NONE &&
               bw_gpu_course_next(&course, question.step, &question.stretch, &question.sweep)) {
            sweep_stretch(gpu, &course, &question);
        }
    }
}

uint32_t bw_answers_find(bw_gpu *gpu) {
    bw_answers *const answers = &gpu->answers;
    answers->verdict_count = 0;
    for (uint32_t i = 0; i < answers->candidate_count; i++) {
        judge(gpu, &answers->candidates[i]);
    }
    answers->candidate_count = 0;
    if (answers->cast_count > 0) {
        ask_host(gpu);
    }
    for (uint32_t i = 0; i < answers->verdict_count; i++) {
        const bw_verdict *const verdict = &answers->verdicts[i];
        const bw_contact *const contact = &verdict->contact;
        bw_slot *const slot = &gpu->slots.items[verdict->slot];
        slot->course = verdict->course;
        slot->next_step = contact->piece == BW_NONE ? gpu->constants.step + 1 : BW_NONE;
        answers->items[i] =
            (bw_gpu_answer){.point = bw_vec3_from(contact->point),
                            .piece = contact->piece,
                            .normal = bw_vec3_from(contact->normal),
                            .distance = (float)contact->distance,
                            .offset = contact->offset,
                            .near = verdict->near,
                            .surface_velocity = bw_vec3_from(verdict->surface_velocity),
                            .host_part = contact->host_part,
                            .cleared = verdict->cleared,
                            .slot = verdict->slot,
                            .course = verdict->course,
                            .room_below = verdict->room_below,
                            .room_above = verdict->room_above};
    }
    return answers->verdict_count;
}

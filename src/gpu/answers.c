// Sweeps candidates against meshes, and has the host cast them against its own shapes.
#include "attacks/frame.h"
#include "gpu/state.h"

#include <string.h>

/// The most casts in one call of the host's hook.
#define MOST_CASTS 4096u

/// A candidate that is being swept.
typedef struct course {
    const bw_gpu_candidate *candidate;
    const bw_type *type;
    const bw_gpu_arm *arm; ///< Null for a free bullet.
    bw_frame frame;
    bw_ticks anchor;
    bw_ticks end; ///< When it expires, or leaves its tree.
} course;

void bw_answers_carve(bw_answers *answers, bw_arena *arena, uint32_t max_candidates) {
    *answers = (bw_answers){.cast_capacity = bw_min_u32(max_candidates, MOST_CASTS)};
    answers->candidates = bw_arena_take(arena, max_candidates, sizeof(bw_gpu_candidate));
    answers->verdicts = bw_arena_take(arena, max_candidates, sizeof(bw_verdict));
    answers->items = bw_arena_take(arena, max_candidates, sizeof(bw_gpu_answer));
    answers->casts = bw_arena_take(arena, answers->cast_capacity, sizeof(bw_host_cast));
    answers->questions = bw_arena_take(arena, answers->cast_capacity, sizeof(bw_gpu_question));
}

static void open_course(course *way, const bw_gpu *gpu, const bw_gpu_candidate *candidate) {
    const bw_gpu_motion *const motion = &candidate->motion;
    way->candidate = candidate;
    way->type = bw_type_at(&gpu->world->types, candidate->tag & BW_TAG_TYPE);
    way->arm = (candidate->tag & BW_TAG_IN_TREE) != 0 ? &gpu->trees.arms[motion->low] : NULL;
    way->anchor = (bw_ticks)((uint64_t)motion->high << 32 | motion->low);
    way->end = candidate->identity.born + way->type->lifetime;
    if (way->arm != NULL) {
        const bw_gpu_attack *const attack = &gpu->trees.items[bw_owner_attack(way->arm->owner)];
        way->end = bw_earlier(way->end, way->arm->freed);
        way->frame.pattern = bw_registry_data(&gpu->world->patterns, attack->pattern);
        way->frame.seed = way->arm->seed;
        bw_branch_vary(&way->frame.varied, way->frame.pattern, bw_owner_branch(way->arm->owner),
                       &attack->arguments);
    }
}

/// As place_of in motion.glsl.
static bw_vec position_at(course *way, const bw_gpu *gpu, uint32_t step, bw_ticks moment) {
    const bw_gpu_motion *const motion = &way->candidate->motion;
    const bw_gpu_arm *const arm = way->arm;
    if (arm == NULL) {
        const bw_motion start = {motion->position, motion->velocity};
        const double seconds = bw_seconds_from(bw_later(moment - way->anchor, 0));
        return bw_vec_from(bw_motion_coast(way->type, start, seconds).position);
    }
    if (step >= arm->moves_from) {
        const bw_past *const past = bw_history_at(&gpu->history, step);
        const bw_move *const move = &past->moves[arm->mover - gpu->trees.movers.first_piece];
        way->frame.pose = bw_transform_from(
            bw_pose_between(&move->from, &move->to, bw_span_fraction(past->span, moment)));
    } else {
        way->frame.pose = bw_arm_pose(arm, moment);
    }
    bw_frame_set_age(&way->frame, moment - arm->born);
    return bw_vec_from(bw_frame_position(&way->frame, gpu->world->env.simd, motion->high));
}

static bw_ticks cut_at(bw_span stretch, bw_ticks moment) {
    return moment > stretch.start ? bw_earlier(stretch.end, moment) : stretch.end;
}

/// As end_of_stretch in resolve.glsl.
static bw_span stretch_from(const course *way, bw_ticks clock, bw_ticks step_end) {
    bw_span stretch = {clock, bw_earlier(step_end, way->end)};
    stretch.end = cut_at(stretch, way->arm != NULL ? way->arm->shown : way->anchor);
    stretch.end =
        cut_at(stretch, way->arm != NULL ? way->arm->hidden : way->candidate->progress.apex);
    if (way->arm != NULL) {
        stretch.end = cut_at(stretch, clock + BW_LONGEST_TREE_STRETCH);
    }
    return stretch;
}

static bw_sweep sweep_along(course *way, const bw_gpu *gpu, uint32_t step, bw_span stretch) {
    const bw_gpu_candidate *const candidate = way->candidate;
    const bw_gpu_progress *const progress = &candidate->progress;
    const bw_bullet_def *const def = &way->type->def;
    const bw_span span = bw_history_at(&gpu->history, step)->span;
    const bw_vec from = position_at(way, gpu, step, stretch.start);
    const bw_vec to = position_at(way, gpu, step, stretch.end);
    const float scale = way->arm != NULL ? way->frame.radius_scale : progress->scale;
    const bool meets = bw_is_reachable(bw_vec3_from(from)) && bw_is_reachable(bw_vec3_from(to));
    return (bw_sweep){.from = from,
                      .to = to,
                      .radius = (double)(def->radius * scale),
                      .start = bw_span_fraction(span, stretch.start),
                      .end = bw_span_fraction(span, stretch.end),
                      .filter = {.groups = meets ? way->type->groups : 0,
                                 .shooter = candidate->identity.shooter,
                                 .team = candidate->identity.team},
                      .keeps_clear = def->bounce.count > 0,
                      .has_rebounded = (candidate->tag & BW_TAG_REBOUNDED) != 0};
}

/// A stretch of a candidate's course, as the context of earliest_hit.
typedef struct probing {
    const course *way;
    const bw_targets *targets;
    const bw_sweep *sweep;
    bool is_current; ///< The GPU has dealt with some of its contacts already.
} probing;

/// Leaves out the pieces that probe_target in flight.glsl does.
static double earliest_hit(const void *context, uint32_t piece) {
    const probing *const on = context;
    const bw_gpu_progress *const progress = &on->way->candidate->progress;
    const uint32_t target = on->targets->pieces[piece].target;
    const uint32_t keyed = on->way->type->def.pierce.by_part ? piece : target;
    const uint32_t key =
        0x80000000u | bw_piece_generation(on->targets, keyed) << BW_KEY_INDEX_BITS | keyed;
    for (size_t i = 0; i < BW_COUNT_OF(progress->passages); i++) {
        if (progress->passages[i] == key) {
            return BW_MISS;
        }
    }
    const bool may_be_forgotten =
        (on->way->candidate->tag & BW_TAG_CROWDED) != 0 &&
        (on->targets->items[target].groups & on->way->type->def.stopped_by) == 0;
    const bw_contact last = {.fraction = on->is_current ? progress->last_fraction : -1.0,
                             .piece = progress->last_piece};
    if (on->targets->pieces[piece].solid.kind == BW_SHAPE_HOST) {
        return bw_max(last.fraction, 0.0);
    }
    bw_contact contact;
    const bool is_old =
        (may_be_forgotten || last.fraction >= 0.0) &&
        bw_sweep_piece(on->targets, piece, on->sweep, 0.0, &contact) &&
        ((may_be_forgotten && contact.fraction == 0.0) || !bw_contact_precedes(&last, &contact));
    return is_old ? BW_MISS : 0.0;
}

/// The transform that takes a target from where it ends a step of `from` to where it does in `to`.
static bw_pose carry_between(const bw_targets *from, const bw_targets *to, uint32_t target) {
    const bw_pose before = bw_piece_pose(from, target, 1.0);
    const bw_pose after = bw_piece_pose(to, target, 1.0);
    const bw_rotation turn = bw_rotation_mul(after.rotation, bw_rotation_inverse(before.rotation));
    return (bw_pose){bw_sub(after.position, bw_rotate(turn, before.position)), turn};
}

static bw_vec3 carried(const bw_pose *carry, bw_vec3 point) {
    return bw_vec3_from(bw_to_world(carry, bw_vec_from(point)));
}

static void carry_cast(bw_host_cast *cast, bw_pose carry) {
    cast->from = carried(&carry, cast->from);
    cast->to = carried(&carry, cast->to);
}

static void hear(bw_verdict *verdict, const bw_gpu_question *question, const bw_targets *now,
                 bw_host_cast cast) {
    const bw_pose back = carry_between(now, question->targets, question->target);
    carry_cast(&cast, back);
    cast.point = carried(&back, cast.point);
    cast.normal = bw_vec3_from(bw_rotate(back.rotation, bw_vec_from(cast.normal)));
    bw_contact first = question->clock == verdict->cleared ? verdict->contact : bw_no_contact();
    bw_contact heard;
    if (bw_sweep_hear(question->targets, question->target, &question->sweep, question->start, &cast,
                      &heard) &&
        bw_contact_precedes(&heard, &first)) {
        first = heard;
    }
    if (first.piece != BW_NONE && question->clock <= verdict->cleared) {
        verdict->cleared = question->clock;
        verdict->contact = first;
    }
}

static void ask_host(bw_gpu *gpu) {
    bw_world *const world = gpu->world;
    bw_answers *const answers = &gpu->answers;
    bw_host_ask_casts(&world->host, answers->casts, answers->cast_count);
    for (uint32_t i = 0; i < answers->cast_count; i++) {
        const bw_gpu_question *const question = &answers->questions[i];
        hear(&answers->verdicts[question->verdict], question, &world->targets, answers->casts[i]);
    }
    answers->cast_count = 0;
}

/// Adds a cast for each of the host's targets that `question`'s sweep reaches.
static void add_casts(bw_gpu *gpu, const probing *on, bw_gpu_question question) {
    const course *const way = on->way;
    bw_answers *const answers = &gpu->answers;
    bw_search search;
    bw_search_begin(&search, question.targets, &question.sweep);
    for (uint32_t i = bw_search_target(&search); i != BW_NONE; i = bw_search_target(&search)) {
        bw_host_cast *const cast = &answers->casts[answers->cast_count];
        question.start =
            question.targets->pieces[i].solid.kind == BW_SHAPE_HOST ? earliest_hit(on, i) : BW_MISS;
        if (question.start > 1.0 ||
            !bw_sweep_ask(question.targets, i, &question.sweep, question.start, cast)) {
            continue;
        }
        // The host only has its targets as they are now.
        carry_cast(cast, carry_between(question.targets, &gpu->world->targets, i));
        cast->bullet =
            bw_gpu_bullet_id(gpu, way->candidate->slot, way->candidate->identity.generation);
        question.target = i;
        answers->questions[answers->cast_count++] = question;
        if (answers->cast_count == answers->cast_capacity) {
            ask_host(gpu);
        }
    }
}

static bool is_active(const course *way, bw_ticks moment) {
    return way->arm == NULL || (moment >= way->arm->shown && moment < way->arm->hidden);
}

/// Sweeps the stretches of one step, from `clock` on, until a verdict has a contact.
static void sweep_step(bw_gpu *gpu, course *way, uint32_t step, bw_ticks clock, uint32_t index) {
    const bw_targets *const targets =
        bw_history_remote(&gpu->history, &gpu->world->targets, step, gpu->constants.round);
    const bw_span span = bw_history_at(&gpu->history, step)->span;
    const bool asks_host =
        gpu->world->env.def.hooks.cast != NULL && gpu->world->targets.host_count > 0;
    bw_verdict *const verdict = &gpu->answers.verdicts[index];
    for (bw_span stretch = stretch_from(way, bw_later(clock, span.start), span.end);
         targets != NULL && stretch.start < stretch.end && verdict->contact.piece == BW_NONE;
         stretch = stretch_from(way, stretch.end, span.end)) {
        if (!is_active(way, stretch.start)) {
            continue;
        }
        const bw_sweep sweep = sweep_along(way, gpu, step, stretch);
        const probing on = {way, targets, &sweep, stretch.start == way->candidate->progress.clock};
        bool host_is_near = false;
        verdict->contact = bw_probe_next(targets, &(bw_probe){sweep, 0, earliest_hit, &on},
                                         asks_host ? &host_is_near : NULL);
        verdict->cleared = verdict->contact.piece != BW_NONE ? stretch.start : verdict->cleared;
        if (host_is_near) {
            add_casts(gpu, &on, (bw_gpu_question){sweep, targets, stretch.start, 0.0, 0, index});
        }
    }
}

/// Sweeps a candidate through the steps that no earlier answer about its course has covered.
static void judge(bw_gpu *gpu, const bw_gpu_candidate *candidate) {
    const bw_gpu_progress *const progress = &candidate->progress;
    const bw_slot *const slot = &gpu->slots.items[candidate->slot];
    const uint32_t first = slot->course == progress->course
                               ? bw_max_u32(slot->next_step, progress->step)
                               : progress->step;
    if (first > gpu->constants.step) {
        return;
    }
    const uint32_t index = gpu->answers.verdict_count++;
    bw_verdict *const verdict = &gpu->answers.verdicts[index];
    *verdict = (bw_verdict){gpu->constants.end, bw_no_contact(), candidate->slot, progress->course};
    course way;
    open_course(&way, gpu, candidate);
    for (uint32_t step = first; step <= gpu->constants.step && verdict->contact.piece == BW_NONE;
         step++) {
        sweep_step(gpu, &way, step, progress->clock, index);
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
        answers->items[i] = (bw_gpu_answer){.point = bw_vec3_from(contact->point),
                                            .piece = contact->piece,
                                            .normal = bw_vec3_from(contact->normal),
                                            .distance = (float)contact->distance,
                                            .fraction = contact->fraction,
                                            .host_part = contact->host_part,
                                            .cleared = verdict->cleared,
                                            .slot = verdict->slot,
                                            .course = verdict->course};
    }
    return answers->verdict_count;
}

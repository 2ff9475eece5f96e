// Plans a candidate's arcs, places it, and finds chords that stay near its path.
#include "gpu/courses.h"

#include "attacks/bend.h"

/// As in resolve.glsl.
#define SHORTEST_STRETCH 183750

void bw_gpu_course_open(bw_gpu_course *course, const bw_gpu *gpu,
                        const bw_gpu_candidate *candidate) {
    const bw_gpu_motion *const motion = &candidate->motion;
    const bw_quat easing = (candidate->tag & BW_TAG_EASING) != 0
                               ? candidate->easing
                               : (bw_quat){0.0f, 0.0f, 0.0f, 0.0f};
    course->gpu = gpu;
    course->candidate = candidate;
    course->type = bw_type_at(&gpu->world->types, candidate->tag & BW_TAG_TYPE);
    course->clock = candidate->since;
    course->arm = (candidate->tag & BW_TAG_IN_TREE) != 0 ? &gpu->trees.arms[motion->low] : NULL;
    course->motion = (bw_motion){motion->position, motion->velocity};
    course->anchor = (bw_ticks)((uint64_t)motion->high << 32 | motion->low);
    course->is_on_arc = (candidate->tag & BW_TAG_ON_ARC) != 0;
    course->arc = candidate->arc;
    course->easing =
        (bw_easing){(double)easing.x, (double)easing.y, (double)easing.z, (double)easing.w};
    course->step = candidate->step;
    course->end = (candidate->flags & BW_IS_STUCK) != 0     ? course->clock
                  : (candidate->flags & BW_IS_ROLLING) != 0 ? course->anchor + course->arc.ticks
                                                            : BW_NEVER;
    if (course->arm != NULL) {
        const bw_gpu_arm *const arm = course->arm;
        const bw_gpu_attack *const attack = &gpu->trees.items[bw_owner_attack(arm->owner)];
        course->clock = bw_later(course->clock, arm->shown);
        course->end = bw_earlier(arm->freed, arm->hidden);
        course->frame.pattern = bw_registry_data(&gpu->world->patterns, attack->pattern);
        course->frame.seed = arm->seed;
        bw_branch_vary(&course->frame.varied, course->frame.pattern, bw_owner_branch(arm->owner),
                       &attack->arguments);
    }
}

static void find_goal(bw_flyer *flyer, const bw_past *past, uint32_t goal, double when) {
    const bw_targets *const targets = &past->targets;
    if (goal != BW_NONE && bw_piece_generation(targets, goal) != 0) {
        const bw_piece *const own = &targets->pieces[goal];
        flyer->has_goal = true;
        const bw_pose pose = bw_piece_pose(targets, goal, when);
        flyer->goal = bw_to_world(&pose, bw_vec_from(bw_whole_center(&targets->items[goal])));
        flyer->goal_velocity =
            bw_scale(bw_sub(bw_vec_from(own->to.position), bw_vec_from(own->from.position)),
                     1.0 / bw_span_seconds(past->span));
        flyer->goal_radius = own->solid.kind == BW_SHAPE_SPHERE ? (double)own->solid.radius : 0.0;
    }
}

static bw_pose pose_on(const bw_gpu_track *track, double when) {
    const bw_sincos half = bw_sincos_of(0.5 * BW_TAU * (double)track->turns * when);
    const bw_rotation turn = {bw_scale(bw_vec_from(track->axis), half.sin), half.cos};
    return (bw_pose){bw_lerp(bw_vec_from(track->from), bw_vec_from(track->to), when),
                     bw_rotation_mul(turn, bw_rotation_from(track->rotation))};
}

static void feel_fields(bw_flyer *flyer, const bw_past *past, const bw_gpu_type *type,
                        uint32_t team, double when) {
    for (uint32_t quad = 0; quad < past->encoded.fields_end - past->encoded.fields;) {
        const bw_gpu_zone *const field = (const void *)(past->fields + (size_t)quad * BW_QUAD);
        if (field->pushes && bw_zone_takes(field, type->generation, team)) {
            flyer->felt = bw_feel_field(*flyer, *field, pose_on(&field->track, when),
                                        bw_span_seconds(past->span));
        }
        quad += field->size;
    }
}

/// Goes on from the end of an arc, as begin_arc in resolve.glsl.
static void begin_arc(bw_gpu_course *course) {
    const bw_gpu *const gpu = course->gpu;
    const bw_gpu_type *const type = &gpu->types.table[course->candidate->tag & BW_TAG_TYPE];
    course->anchor += course->arc.ticks;
    course->motion = (bw_motion){
        bw_vec3_from(bw_add(bw_vec_from(course->motion.position), bw_vec_from(course->arc.travel))),
        course->arc.velocity};
    while (course->anchor >= bw_history_at(&gpu->history, course->step)->span.end) {
        course->step++;
    }
    const bw_past *const past = bw_history_at(&gpu->history, course->step);
    const bool has_forces = (past->encoded.field_flags & BW_FIELDS_PUSH) != 0;
    course->is_on_arc = has_forces || course->type->steers ||
                        course->easing.speed_left + course->easing.turn_left > 0.0;
    const double when = bw_span_fraction(past->span, course->anchor);
    bw_flyer flyer = {.position = bw_vec_from(course->motion.position),
                      .velocity = bw_vec_from(course->motion.velocity),
                      .forward = gpu->world->env.axes.forward,
                      .up = gpu->world->env.axes.up,
                      .easing = course->easing,
                      .felt = bw_no_surroundings(has_forces)};
    find_goal(&flyer, past, type->homing > 0.0f ? course->candidate->mark : BW_NONE, when);
    bw_flyer paced = flyer;
    feel_fields(&flyer, past, type, course->candidate->team, when);
    if (flyer.felt.pace != 1.0) {
        paced.velocity = bw_scale(paced.velocity, flyer.felt.pace);
        feel_fields(&paced, past, type, course->candidate->team, when);
        flyer.felt = bw_felt_at_pace(flyer.felt, paced.felt);
    }
    const bw_planned_arc arc = bw_plan_arc(*type, flyer);
    course->arc = (bw_gpu_arc){bw_vec3_from(arc.travel), (uint32_t)arc.ticks,
                               bw_vec3_from(arc.velocity), (float)flyer.felt.pace};
    course->easing = arc.easing;
}

static bw_vec3 place_leaf(bw_gpu_course *course, uint32_t step, bw_ticks moment) {
    const bw_gpu *const gpu = course->gpu;
    const bw_gpu_arm *const arm = course->arm;
    if (step >= arm->moves_from) {
        const bw_past *const past = bw_history_at(&gpu->history, step);
        const bw_move *const move = &past->moves[arm->mover - gpu->trees.movers.first_piece];
        course->frame.pose = bw_transform_from(
            bw_pose_between(&move->from, &move->to, bw_span_fraction(past->span, moment)));
    } else {
        course->frame.pose = bw_arm_pose(arm, moment);
    }
    bw_frame_set_age(&course->frame, moment - arm->born);
    return bw_frame_position(&course->frame, gpu->world->env.simd, course->candidate->motion.high);
}

/// A leaf is given no velocity.
static bw_motion motion_at(bw_gpu_course *course, uint32_t step, bw_ticks moment) {
    if (course->arm != NULL) {
        return (bw_motion){.position = place_leaf(course, step, moment)};
    }
    const bw_ticks flown = bw_later(moment - course->anchor, 0);
    if (!course->is_on_arc) {
        return bw_motion_coast(course->type, course->motion, bw_seconds_from(flown));
    }
    const bw_arc_point point = bw_arc_at(course->arc, bw_vec_from(course->motion.velocity),
                                         (double)flown / bw_max(course->arc.ticks, 1.0));
    return (bw_motion){bw_vec3_from(bw_add(bw_vec_from(course->motion.position), point.offset)),
                       bw_vec3_from(point.velocity)};
}

/// The end of the smooth part of its path that starts at its clock, or `limit`. It may jump a tick
/// later.
static bw_ticks find_break(bw_gpu_course *course, bw_ticks limit) {
    const bw_ticks clock = course->clock;
    if (course->arm != NULL) {
        const bw_ticks born = course->arm->born;
        const bw_span ages = {clock - born, limit - born};
        const bw_ticks smooth = bw_branch_smooth_span(&course->frame.varied, ages.start, ages).end;
        return bw_earlier(bw_earlier(limit, clock + BW_SHORT_BEAT), born + smooth - 1);
    }
    while (course->is_on_arc && course->anchor + course->arc.ticks <= clock) {
        begin_arc(course);
    }
    if (clock < course->anchor) {
        return bw_earlier(limit, course->anchor);
    }
    return course->is_on_arc ? bw_earlier(limit, course->anchor + course->arc.ticks) : limit;
}

static bool bends(const bw_gpu_course *course) {
    return course->arm != NULL || course->is_on_arc || course->type->accelerates ||
           course->type->def.drag > 0.0f;
}

static bw_sweep sweep_between(const bw_gpu_course *course, bw_motion from, bw_motion to) {
    const bw_gpu_candidate *const candidate = course->candidate;
    const bw_bullet_def *const def = &course->type->def;
    const float scale = course->arm != NULL ? course->frame.radius_scale : candidate->scale;
    const bool meets = bw_is_reachable(from.position) && bw_is_reachable(to.position);
    bw_sweep sweep = {.from = bw_vec_from(from.position),
                      .to = bw_vec_from(to.position),
                      .radius = (double)(def->radius * scale),
                      .filter = {.groups = meets ? course->type->groups : 0,
                                 .shooter = candidate->shooter,
                                 .team = candidate->team},
                      .keeps_clear = def->bounce.count > 0,
                      .has_rebounded = (candidate->flags & BW_IS_REBOUNDED) != 0,
                      .half_length = (double)(0.5f * def->hitbox_length * scale),
                      .velocities = {from.velocity, to.velocity},
                      .walls = def->hitbox_length > 0.0f ? def->stopped_by : 0,
                      .lies = (candidate->flags & BW_IS_LANDED) != 0};
    if (course->arm != NULL) {
        sweep.velocities[0] = sweep.velocities[1] = bw_vec3_from(bw_sub(sweep.to, sweep.from));
    }
    return sweep;
}

bool bw_gpu_course_next(bw_gpu_course *course, uint32_t step, bw_span *stretch, bw_sweep *sweep) {
    const bw_span span = bw_history_at(&course->gpu->history, step)->span;
    const bw_ticks limit = bw_earlier(span.end, course->end);
    bw_ticks stop = 0;
    for (course->clock = bw_later(course->clock, span.start); course->clock < limit;
         course->clock++) {
        stop = find_break(course, limit);
        if (stop > course->clock) {
            break;
        }
    }
    if (course->clock >= limit) {
        return false;
    }
    const bw_motion from = motion_at(course, step, course->clock);
    *sweep = sweep_between(course, from, motion_at(course, step, stop));
    while (bends(course) && stop - course->clock > SHORTEST_STRETCH) {
        const bw_ticks half = course->clock + (stop - course->clock) / 2;
        const bw_motion middle = motion_at(course, step, half);
        const bw_vec sag =
            bw_sub(bw_vec_from(middle.position), bw_lerp(sweep->from, sweep->to, 0.5));
        if (bw_length(sag) <= bw_max(0.01 * sweep->radius, 5e-4) + 8.0 * bw_skin(sweep->from)) {
            break;
        }
        stop = half;
        *sweep = sweep_between(course, from, middle);
    }
    *stretch = (bw_span){course->clock, stop};
    sweep->start = bw_span_fraction(span, stretch->start);
    sweep->end = bw_span_fraction(span, stretch->end);
    course->clock = stop;
    return true;
}

// Deals hits and blasts, and fires child attacks, each as of the step in which it happened.
#include "gpu/happenings.h"

#include "base/sort.h"
#include "collision/damage.h"
#include "step/changes/orders.h"
#include "step/impacts/death.h"

/// A sort key has a happening's place, or its rank, in its low bits.
#define PLACE_BITS 24u
#define PLACE_OF(key) ((uint32_t)((key) % (1u << PLACE_BITS)))

/// After so many generations in a row that fire within a substep of birth, the next waits for the
/// end of the latest step. Otherwise a step might not end.
#define CASCADE_DEPTH 4

static bool is_still_there(const bw_gpu *gpu, const bw_gpu_happening *happening) {
    return bw_piece_generation(&gpu->world->targets, happening->piece) ==
           happening->piece_generation;
}

static bw_bullet_id bullet_of(const bw_gpu *gpu, const bw_gpu_happening *happening) {
    return bw_gpu_bullet_id(gpu, happening->slot, happening->generation);
}

/// Fills in what a hit says of its bullet.
static bw_hit_event with_source(const bw_gpu *gpu, const bw_gpu_happening *happening,
                                bw_hit_event hit) {
    hit.bullet = bullet_of(gpu, happening);
    hit.type = bw_type_id(&gpu->world->types, happening->type);
    hit.user_data = happening->user_data;
    hit.velocity = happening->velocity;
    hit.time = happening->time;
    hit.step = happening->step;
    return hit;
}

static void deal_hit(const bw_gpu *gpu, const bw_gpu_happening *happening, bw_targets *harmed,
                     bw_event_log *events) {
    const bw_world *const world = gpu->world;
    const bw_contact contact = {.point = bw_vec_from(happening->point),
                                .normal = bw_vec_from(happening->normal),
                                .piece = happening->piece,
                                .host_part = happening->host_part};
    bw_hit_event hit = with_source(
        gpu, happening, bw_hit_at(&world->env, &world->targets, &contact, happening->moment));
    hit.outcome = happening->kind;
    bw_hit_set_damage(&hit, happening->amount);
    bw_hit_deal(harmed, events, happening->piece, &hit,
                (bw_span){happening->moment, happening->moment});
}

static void report_graze(bw_gpu *gpu, const bw_gpu_happening *happening) {
    const bw_targets *const targets = &gpu->world->targets;
    const bw_graze_event event = {.bullet = bullet_of(gpu, happening),
                                  .type = bw_type_id(&gpu->world->types, happening->type),
                                  .target = bw_piece_target_id(targets, happening->piece),
                                  .user_data = happening->user_data,
                                  .target_user_data = targets->pieces[happening->piece].user_data,
                                  .position = happening->point,
                                  .time = happening->time,
                                  .step = happening->step};
    bw_event_log_write(&gpu->reports.events, BW_EVENT_GRAZE, &event, sizeof event);
}

/// Deals a blast among the targets as they were in its step, or in the nearest that is remembered.
static void deal_blast(bw_gpu *gpu, const bw_gpu_happening *happening, bw_targets *harmed,
                       bw_event_log *events) {
    bw_world *const world = gpu->world;
    const bw_bullet_def *const def = &bw_type_at(&world->types, happening->type)->def;
    const uint32_t latest = gpu->constants.step;
    const uint32_t age =
        bw_min_u32(latest - bw_min_u32(happening->step, latest), gpu->def.max_lag - 1);
    bw_past *const past = bw_history_at(&gpu->history, latest - age);
    const uint32_t hit = happening->piece;
    const bool is_stopped = hit != BW_NONE && bw_piece_generation(&past->targets, hit) != 0 &&
                            (bw_piece_groups(&past->targets, hit) & def->stopped_by) != 0;
    const double when = bw_span_fraction(past->span, happening->moment);
    const bw_blast blast = {.def = &def->explosion,
                            .sphere = {.from = bw_vec_from(happening->normal),
                                       .to = bw_vec_from(happening->normal),
                                       .radius = (double)def->explosion.radius,
                                       .start = when,
                                       .end = when,
                                       .filter = {.groups = def->hurts,
                                                  .shooter = happening->shooter,
                                                  .team = happening->team,
                                                  .meets_shooter = def->explosion.hurts_shooter},
                                       .host = &world->host},
                            .stopped_by = def->stopped_by,
                            .struck = is_stopped ? hit : BW_NONE,
                            .moment = happening->moment,
                            .source = with_source(gpu, happening, (bw_hit_event){.step = 0})};
    bw_env then = world->env;
    then.is_stepping = true;
    then.step.start = happening->moment - bw_ticks_from((double)happening->time);
    bw_contact_pass pass = bw_contact_pass_of(world);
    pass.env = &then;
    pass.targets = &past->targets;
    pass.events = events;
    bw_blast_targets(&pass, &blast, harmed);
}

void bw_happening_harm(bw_gpu *gpu, const bw_gpu_happening *happening, bw_targets *harmed,
                       bw_event_log *events) {
    if (happening->kind == BW_HAPPENING_EXPLOSION) {
        deal_blast(gpu, happening, harmed, events);
    } else if (happening->kind < BW_HAPPENING_GRAZE && is_still_there(gpu, happening)) {
        deal_hit(gpu, happening, harmed, events);
    }
}

static void report_explosion(bw_gpu *gpu, const bw_gpu_happening *happening) {
    const bw_bullet_def *const def = &bw_type_at(&gpu->world->types, happening->type)->def;
    const bw_explosion_event event = {.bullet = bullet_of(gpu, happening),
                                      .type = bw_type_id(&gpu->world->types, happening->type),
                                      .user_data = happening->user_data,
                                      .position = happening->point,
                                      .radius = def->explosion.radius,
                                      .time = happening->time,
                                      .step = happening->step};
    bw_event_log_write(&gpu->reports.events, BW_EVENT_EXPLOSION, &event, sizeof event);
}

/// A child attack catches up from its own moment, if its step will be remembered for long enough.
static bw_origin origin_of(const bw_gpu *gpu, const bw_gpu_happening *happening) {
    const bw_zones *const zones = &gpu->zones;
    bw_origin origin = bw_gpu_origin(gpu, gpu->constants.end);
    origin.is_child = true;
    if (2 * (origin.step - happening->step) <= gpu->def.max_lag &&
        happening->type <= CASCADE_DEPTH) {
        const bool is_kept = zones->end - happening->next_order <= zones->end - zones->first;
        origin.moment = happening->moment;
        origin.step = happening->step;
        origin.next_order = is_kept ? happening->next_order : zones->first;
        origin.is_late = true;
    }
    return origin;
}

static bool check_allowance(bw_gpu *gpu) {
    bw_reports *const reports = &gpu->reports;
    if (reports->children_left > 0) {
        reports->children_left--;
        return true;
    }
    if (reports->refused == 0) {
        bw_refuse_capacity(&gpu->world->errors, "max_child_attacks",
                           gpu->world->env.def.max_child_attacks, 1, 0);
    }
    return false;
}

static void fire_child(bw_gpu *gpu, const bw_gpu_happening *happening, bw_pattern_id pattern) {
    const bw_env *const env = &gpu->world->env;
    bw_reports *const reports = &gpu->reports;
    bw_origin origin = origin_of(gpu, happening);
    const bw_gpu_heritage heritage = {.inside =
                                          origin.is_late ? happening->inside : (bw_gpu_keys){{0}},
                                      .recent = happening->recent,
                                      .older = happening->older,
                                      .radius = happening->amount,
                                      .is_aimed = happening->kind == BW_HAPPENING_AIMED_CHILD,
                                      .depth = happening->type};
    const bool hands_on = (heritage.inside.keys[0] | heritage.recent.keys[0] | heritage.depth) != 0;
    origin.heritage = hands_on ? &heritage : NULL;
    const bw_rotation rotation = bw_rotation_toward(bw_vec_from(happening->normal), env->axes.up);
    const bw_fire_def def = {
        .transform = bw_transform_from((bw_pose){bw_vec_from(happening->point), rotation}),
        .velocity = bw_vec3_from(bw_curbed(bw_vec_from(happening->velocity))),
        .shooter = {0, happening->shooter},
        .target = {happening->piece, happening->piece_generation},
        .user_data = happening->user_data,
        .age = bw_seconds_from(origin.moment - happening->moment),
        .team = happening->team,
        .volley = happening->volley};
    const uint32_t attack =
        check_allowance(gpu) ? bw_trees_fire(&gpu->trees, pattern, &def, &origin) : BW_NONE;
    if (attack == BW_NONE) {
        reports->refused++;
        return;
    }
    reports->late_step = bw_min_u32(reports->late_step, origin.is_late ? origin.step : BW_NONE);
    const bw_volley_event event = {
        .parent = bullet_of(gpu, happening),
        .attack = bw_gpu_attack_id(gpu, attack),
        .pattern = pattern,
        .user_data = happening->user_data,
        .transform = {happening->point, bw_env_without_basis(env, rotation)},
        .time = happening->time,
        .volley = happening->volley,
        .step = happening->step};
    bw_event_log_write(&reports->events, BW_EVENT_VOLLEY, &event, sizeof event);
}

static void note_wear(bw_gpu *gpu, const bw_gpu_happening *hit) {
    const bw_piece *const pieces = gpu->world->targets.pieces;
    bw_heard_wear *const wears = gpu->history.wears;
    const uint32_t target = hit->inside.keys[0];
    bw_wear_hear(&wears[target], hit->inside.keys[1], hit, pieces[target].health);
    if (hit->piece != target) {
        bw_wear_hear(&wears[hit->piece], hit->piece_generation, hit, pieces[hit->piece].health);
    }
}

static void apply(bw_gpu *gpu, const bw_gpu_happening *happening) {
    const bw_pattern_id pattern = {(uint32_t)happening->host_part,
                                   (uint32_t)(happening->host_part >> 32)};
    if (happening->kind >= BW_HAPPENING_CHILD) {
        // A pattern that has been removed is no mistake of the host's: its bullets just finish.
        if (bw_registry_current(&gpu->world->patterns, BW_HANDLE(pattern)) != BW_NONE) {
            fire_child(gpu, happening, pattern);
        }
    } else if (happening->kind == BW_HAPPENING_EXPLOSION) {
        report_explosion(gpu, happening);
    } else if (happening->kind == BW_HAPPENING_GRAZE && is_still_there(gpu, happening)) {
        report_graze(gpu, happening);
    }
    bw_happening_harm(gpu, happening, &gpu->world->targets, &gpu->reports.events);
    if (happening->kind < BW_HAPPENING_GRAZE && happening->inside.keys[1] != 0) {
        note_wear(gpu, happening);
    }
}

const uint64_t *bw_happenings_sort(const bw_gpu *gpu, const bw_gpu_happening *happenings,
                                   uint32_t count) {
    const bw_reports *const reports = &gpu->reports;
    const bw_ticks longest = ((bw_ticks)1 << (64 - PLACE_BITS)) - 1;
    uint64_t *const order = reports->order;
    // Those of one moment go by their slots, as in the core, and then as each bullet made them.
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (uint64_t)happenings[i].slot << PLACE_BITS | i;
    }
    bw_sort(order, reports->spare, count);
    for (uint32_t i = 0; i < count; i++) {
        reports->places[i] = PLACE_OF(order[i]);
        const bw_ticks ago = gpu->constants.end - happenings[reports->places[i]].moment;
        order[i] = (uint64_t)(longest - bw_earlier(ago, longest)) << PLACE_BITS | i;
    }
    bw_sort(order, reports->spare, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = reports->places[PLACE_OF(order[i])];
    }
    return order;
}

void bw_happenings_apply(bw_gpu *gpu, const bw_gpu_happening *happenings, uint32_t count) {
    const uint64_t *const order = bw_happenings_sort(gpu, happenings, count);
    for (uint32_t i = 0; i < count; i++) {
        apply(gpu, &happenings[order[i]]);
    }
}

// Adds beams, and takes them through a step.
#include "beams/burn.h"

#include "attacks/bullet.h"
#include "beams/graze.h"
#include "collision/damage.h"

bool bw_beams_check_room(const bw_beams *beams, bw_errors *errors) {
    return bw_pool_check_room(&beams->pool, errors, "max_beams", 1);
}

static bw_beam_id add(bw_beams *beams, const bw_beam *beam) {
    const uint32_t index = bw_pool_take(&beams->pool);
    beams->items[index] = *beam;
    beams->items[index].muzzle = bw_transform_at(0.0f, 0.0f, 0.0f);
    return bw_beam_id_of(beams, index);
}

bw_beam_id bw_beams_add_straight(bw_beams *beams, const bw_targets *targets,
                                 const bw_beam_def *beam, const bw_fire_def *def, bw_ticks moment) {
    const bw_beam straight = {.def = *beam,
                              .born = moment - bw_ticks_from(def->age),
                              .fired = moment,
                              .user_data = def->user_data,
                              .mount = bw_mount_for(targets, def, moment),
                              .shooter = def->shooter.generation,
                              .team = def->team};
    return add(beams, &straight);
}

static void track_head(const bw_bullets *bullets, bw_track *track, uint32_t row, bw_ticks moment) {
    const bw_vec3 position = bw_bullet_position(bullets, row, moment);
    if (bw_is_reachable(position)) {
        bw_track_add(track, moment, position);
    }
}

bw_beam_id bw_beams_add_curved(bw_beams *beams, bw_bullets *bullets, const bw_beam_def *beam,
                               uint32_t head, bw_vec3 origin, bw_ticks moment, bw_ticks age) {
    bw_record *const record = &bullets->rows.records[head];
    bw_record_put(record, BW_HEADS_BEAM, true);
    bw_bit_set(bullets->rows.masks[BW_WATCHED], head);
    bw_beam curved = {.def = *beam,
                      .born = moment - age,
                      .fired = moment,
                      .user_data = record->user_data,
                      .mount = bw_mount_at(NULL, BW_NONE, bw_transform_at(0, 0, 0)),
                      .head = record->id,
                      .shooter = record->shooter,
                      .team = record->team};
    bw_track_add(&curved.track, curved.born, origin);
    if (age > 0) {
        track_head(bullets, &curved.track, head, moment);
    }
    return add(beams, &curved);
}

/// The share of some damage that a piece and its target take before either breaks.
static double share_taken(const bw_targets *targets, uint32_t piece, double damage) {
    const bw_piece *const own = &targets->pieces[piece];
    const double hull = targets->pieces[own->target].health;
    const double health =
        own->share > 0.0f ? bw_min(own->health, hull / (double)own->share) : own->health;
    return health < damage ? health / damage : 1.0;
}

static void deal(const bw_env *env, const bw_beams *beams, uint32_t index, const bw_burn *burn,
                 bw_targets *targets, bw_event_log *events) {
    const bw_beam *const beam = &beams->items[index];
    const bw_contact contact = {.point = bw_vec_from(burn->point),
                                .normal = bw_vec_from(burn->normal),
                                .piece = burn->piece};
    const bw_ticks start = bw_span_moment(env->step, burn->fraction);
    double seconds = burn->share * bw_env_step_seconds(env);
    seconds *= share_taken(targets, burn->piece, (double)beam->def.damage * seconds);
    bw_hit_event hit = bw_hit_at(env, targets, &contact, start);
    hit.beam = bw_beam_id_of(beams, index);
    hit.user_data = beam->user_data;
    hit.outcome = BW_OUTCOME_BEAM;
    bw_hit_set_damage(&hit, (float)((double)beam->def.damage * seconds));
    const bw_span span = {start, bw_earlier(start + bw_ticks_from(seconds), env->step.end)};
    bw_hit_deal(targets, events, burn->piece, &hit, span);
}

/// Whether a head has begun the step away from its track, because its carrier has been teleported.
static bool was_carried_off(const bw_bullets *bullets, const bw_targets *targets, uint32_t head,
                            const bw_track *track) {
    const uint32_t attack = bw_bullet_attack(bullets, head);
    if (attack == BW_NONE) {
        return (bullets->rows.records[head].flags & BW_STUCK) != 0 &&
               targets->items[targets->pieces[bullets->rows.cold[head].piece].target].placing ==
                   BW_PLACED_BY_TELEPORT &&
               bullets->rows.cold[head].stopped_at < bullets->env->step.start;
    }
    const bw_vec last = bw_vec_from(track->points[track->count - 1]);
    return bullets->attacks.items[attack].jumped &&
           bw_length(bw_sub(
               bw_vec_from(bw_bullet_position(bullets, head, bullets->env->step.start)), last)) >
               64.0 * bw_skin(last);
}

/// Lays a curved beam's track up to the end of a part of the step.
static void follow_head(const bw_bullets *bullets, const bw_targets *targets, bw_beam *beam,
                        bw_span part) {
    bw_track *const track = &beam->track;
    const uint32_t head = bw_rows_find(&bullets->rows, beam->head);
    if (head == BW_NONE) {
        return;
    }
    beam->shooter = bullets->rows.records[head].shooter; // A parry changes these.
    beam->team = bullets->rows.records[head].team;
    track->is_over = track->moments[track->count - 1] == bullets->env->step.start &&
                     was_carried_off(bullets, targets, head, track);
    if (!track->is_over) {
        track_head(bullets, track, head, part.end);
    }
}

bool bw_beams_burn(const bw_bullets *bullets, bw_span part, bw_beams *beams, bw_targets *targets,
                   bw_event_log *events) {
    bool is_any_parried = false;
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_beam *const beam = &beams->items[i];
        if (bw_beam_is_curved(beam) && !beam->track.is_over) {
            const uint32_t shooter = beam->shooter;
            const uint32_t team = beam->team;
            follow_head(bullets, targets, beam, part);
            is_any_parried |= beam->shooter != shooter || beam->team != team;
        }
        const bool is_wrecked = bw_mount_is_wrecked(&beam->mount, targets);
        const uint32_t count =
            is_wrecked ? 0 : bw_beam_sweep(beams, beam, targets, bullets->env->step, part);
        if (beam->def.grazes) {
            bw_beam_graze(bullets->env, beams, i, targets, part, count, events);
        }
        for (uint32_t k = 0; k < count; k++) {
            if (!beams->burns[k].is_ring && !bw_piece_is_broken(targets, beams->burns[k].piece)) {
                deal(bullets->env, beams, i, &beams->burns[k], targets, events);
            }
        }
        bw_track_thin(&beam->track, part.end, beam->def.tail);
        if (is_wrecked || bw_beam_burning(beam).end <= part.end) {
            bw_pool_release(&beams->pool, i);
        }
    }
    return is_any_parried;
}

void bw_beams_settle(bw_beams *beams, const bw_targets *targets) {
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_mount_settle(&beams->items[i].mount, targets);
    }
}

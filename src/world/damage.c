// Deals damage, breaks targets and sets off explosions.
#include "world/damage.h"

#include "world/bullet.h"

/// Health below this share of the last hit is only the rounding of damage to a float, so that ten
/// hits of 0.7 break a health of 7.
#define ROUNDING_LEFT 1e-4

bw_hit_event bw_hit_at(const bw_world *world, const bw_contact *contact, bw_ticks moment) {
    const bw_targets *const targets = &world->targets;
    const bw_target_id target = bw_piece_target_id(targets, contact->piece);
    return (bw_hit_event){.target = target,
                          .part = bw_piece_part_id(targets, contact->piece),
                          .target_user_data = targets->pieces[target.index].user_data,
                          .part_user_data = bw_piece_is_part(targets, contact->piece)
                                                ? targets->pieces[contact->piece].user_data
                                                : contact->host_part,
                          .point = bw_vec3_from(contact->point),
                          .normal = bw_vec3_from(contact->normal),
                          .time = bw_event_time(world, moment)};
}

static void wear(bw_targets *targets, bw_journal *journal, uint32_t index,
                 const bw_hit_event *hit) {
    bw_piece *const piece = &targets->pieces[index];
    piece->damage += (double)hit->damage;
    if (piece->health >= (double)BW_UNBREAKABLE || piece->health <= 0.0) {
        return;
    }
    piece->health -= (double)hit->damage;
    if (piece->health <= ROUNDING_LEFT * (double)hit->damage) {
        piece->health = 0.0;
        const bw_break_event event = {.target = hit->target,
                                      .part = bw_piece_part_id(targets, index),
                                      .target_user_data = hit->target_user_data,
                                      .part_user_data = bw_piece_part_user_data(targets, index),
                                      .time = hit->time,
                                      .step = hit->step};
        bw_journal_write(journal, BW_EVENT_BREAK, &event, sizeof event);
    }
}

void bw_hit_record(bw_targets *targets, bw_journal *journal, uint32_t piece,
                   const bw_hit_event *hit) {
    bw_journal_write(journal, BW_EVENT_HIT, hit, sizeof *hit);
    wear(targets, journal, piece, hit);
    if (piece != hit->target.index) {
        wear(targets, journal, hit->target.index, hit);
    }
}

void bw_hit_deal(bw_world *world, uint32_t piece, const bw_hit_event *hit) {
    bw_hit_record(&world->targets, &world->journal, piece, hit);
}

void bw_explode(bw_world *world, uint32_t row, bw_ticks moment, bw_motion motion) {
    const bw_bullet_def *const def = &bw_bullet_type(world, row)->def;
    const bw_explosion *const blast = &def->explosion;
    const bw_explosion_event event = {.bullet = world->rows.records[row].id,
                                      .type = bw_bullet_type_id_of(world, row),
                                      .user_data = world->rows.records[row].user_data,
                                      .position = motion.position,
                                      .radius = blast->radius,
                                      .time = bw_event_time(world, moment)};
    bw_journal_write(&world->journal, BW_EVENT_EXPLOSION, &event, sizeof event);

    bw_targets *const targets = &world->targets;
    const double when = bw_world_fraction(world, moment);
    const bw_sweep sweep = {.from = bw_vec_from(motion.position),
                            .to = bw_vec_from(motion.position),
                            .radius = (double)blast->radius,
                            .start = when,
                            .end = when,
                            .side = bw_bullet_side(world, row, def->hurts)};
    bw_sweep_mark(targets, &sweep);
    for (uint32_t piece = bw_marks_take(targets); piece != BW_NONE;
         piece = bw_marks_take(targets)) {
        bw_contact contact;
        if (!bw_piece_collides(targets, piece) ||
            !bw_sweep_piece(targets, piece, &sweep, 0.0, &contact)) {
            continue;
        }
        const double out = bw_clamp(contact.distance / sweep.radius, 0.0, 1.0);
        bw_hit_event hit = bw_hit_at(world, &contact, moment);
        hit.bullet = event.bullet;
        hit.type = event.type;
        hit.user_data = event.user_data;
        hit.velocity = motion.velocity;
        hit.damage = (float)((double)blast->damage * (1.0 - (1.0 - (double)blast->edge) * out));
        hit.outcome = BW_OUTCOME_BLAST;
        bw_hit_deal(world, piece, &hit);
    }
}

// Moves bullets between types and owners, and works out what depends on how long they have had one.
#include "attacks/become.h"
#include "collision/response.h"

uint32_t bw_bullet_retype(bw_bullets *bullets, uint32_t row, uint32_t version, bw_ticks moment) {
    const bw_env *const env = bullets->env;
    bw_rows *const rows = &bullets->rows;
    const bw_vec3 previous = bw_position_within(env, rows, row, env->step.start);
    const bw_motion motion = bw_motion_at(env, rows, row, moment);
    bw_row_forget(rows, row);
    if (bw_row_list(rows, row) != bw_list_for(version, false)) {
        row = bw_rows_transfer(rows, row, bw_list_for(version, false));
    }
    bw_row_keep(rows, row);
    bw_motion_anchor(rows, row, motion, moment);
    bw_row_set_previous(rows, row, previous);
    bw_record_put(&rows->records[row], BW_ROLLED, false);
    if (bw_row_is(rows, row, BW_HAS_COLD) || bw_type_at(rows->types, version)->needs_origin) {
        bw_cold *const cold = bw_row_edit_cold(rows, row);
        cold->spent = 0;
        cold->origin =
            bw_type_at(rows->types, version)->needs_origin ? motion.position : cold->origin;
    }
    return row;
}

/// Has what a bullet has planned by its age count from `age` on, and forgets what it has used up.
/// It has not left what it is passing through just because it has shrunk.
static void start_again(bw_bullets *bullets, uint32_t row, bw_ticks age, double shrinkage) {
    bw_passages *const passages = &bullets->passages;
    bw_rows *const rows = &bullets->rows;
    for (uint32_t i = bw_passages_first(passages, rows->records[row].id.index); i != BW_NONE;
         i = passages->items[i].next) {
        bw_passage *const passage = &passages->items[i];
        if ((passage->flags & BW_PASSAGE_OPEN) != 0 && passage->due < BW_NEVER) {
            passage->due = bw_later(passage->due - age, 0);
        }
        if ((passage->flags & BW_PASSAGE_OPEN) != 0) {
            passage->margin =
                (float)bw_clamp((double)passage->margin + shrinkage, 0.0, BW_MAX_MAGNITUDE);
        }
    }
    if (bw_row_is(rows, row, BW_HAS_COLD)) {
        bw_cold *const cold = &rows->cold[row];
        cold->speed_until = bw_later(cold->speed_until - age, 0);
        cold->turn_until = bw_later(cold->turn_until - age, 0);
        cold->pierces = cold->bounces = cold->edges = 0;
        cold->spent = 0;
        cold->damage = 0.0f;
    }
    if (bw_row_is(rows, row, BW_HAS_LOOK)) {
        rows->appears[row] = 0.0f;
    }
    bw_record_put(&rows->records[row], BW_HAS_BECOME, true);
}

void bw_bullet_swing(bw_bullets *bullets, uint32_t row, bw_vec before, bw_vec after) {
    bw_passages *const passages = &bullets->passages;
    const double half = 0.5 * (double)bw_bullet_type(bullets, row)->def.hitbox_length *
                        (double)bw_row_get_cold(&bullets->rows, row)->scale;
    const bw_vec none = {0.0, 0.0, 0.0};
    for (uint32_t i = half > 0.0 ? bw_passages_first(passages, bullets->rows.records[row].id.index)
                                 : BW_NONE;
         i != BW_NONE; i = passages->items[i].next) {
        bw_passage *const passage = &passages->items[i];
        // A margin of half its length allows for any heading.
        if ((passage->flags & BW_PASSAGE_OPEN) != 0 && (double)passage->margin < half) {
            const bw_vec sine = bw_cross(bw_unit_or(before, none), bw_unit_or(after, none));
            passage->margin =
                (float)bw_min((double)passage->margin + half * bw_length(sine), BW_MAX_MAGNITUDE);
        }
    }
}

/// As bw_bullet_reach, across its heading.
static double girth_of(const bw_bullets *bullets, uint32_t row) {
    return (double)bw_bullet_type(bullets, row)->def.radius *
           (double)bw_row_get_cold(&bullets->rows, row)->scale;
}

uint32_t bw_bullet_become(bw_bullets *bullets, uint32_t row, uint32_t version, bw_ticks moment) {
    bw_rows *const rows = &bullets->rows;
    const uint32_t attack = bw_bullet_attack(bullets, row);
    const bw_ticks age = bw_bullet_age(bullets, row, moment);
    const double reach = bw_bullet_reach(bullets, row);
    const double girth = girth_of(bullets, row);
    if (attack == BW_NONE) {
        row = bw_bullet_retype(bullets, row, version, moment);
        rows->born[row] = moment;
        bw_row_drop_summary(rows, row);
    } else {
        const uint32_t list = bw_list_for(version, true);
        if (bw_type_at(rows->types, version)->needs_origin) {
            bw_row_edit_cold(rows, row)->origin = bw_bullet_position(bullets, row, moment);
        }
        bw_row_forget(rows, row);
        row = bw_row_list(rows, row) != list ? bw_rows_transfer(rows, row, list) : row;
        bw_row_keep(rows, row);
        rows->born[row] = bw_attack_age(&bullets->attacks.items[attack], moment);
        rows->lists[list].shuffled = true;
        bw_bit_set(rows->masks[BW_UNPLACED], row);
    }
    start_again(bullets, row, age,
                bw_max(reach - bw_bullet_reach(bullets, row), girth - girth_of(bullets, row)));
    return row;
}

uint32_t bw_bullet_hand_over(bw_bullets *bullets, const bw_targets *targets, bw_event_log *events,
                             uint32_t row, bw_ownership owner, bw_ticks moment) {
    bw_rows *const rows = &bullets->rows;
    if (bw_bullet_attack(bullets, row) != BW_NONE &&
        bw_bullet_type(bullets, row)->def.steering.homing > 0.0f) {
        row = bw_bullet_release(bullets, events, row, moment);
    }
    bw_record *const record = &rows->records[row];
    const bool is_own = owner.shooter != 0 && record->shooter == owner.shooter;
    if (!is_own && (record->shooter != 0 || bw_bullet_goal(bullets, row).generation != 0)) {
        // Even with no shooter, the id is not all zero.
        bw_row_set_goal(rows, row, bw_shooter_id(targets, record->shooter));
    }
    if (record->team != owner.team && bullets->fields.pool.taken.count > 0 &&
        bw_bullet_attack(bullets, row) == BW_NONE &&
        (record->flags & (BW_STUCK | BW_ROLLED)) == 0) {
        // Its arc was planned for the fields of its old team.
        bw_motion_redirect(bullets->env, rows, row, bw_motion_at(bullets->env, rows, row, moment),
                           moment);
    }
    record->shooter = owner.shooter;
    record->team = (uint16_t)owner.team;
    bw_record_put(record, BW_MEETS_SHOOTER, false);
    bw_passages_forget(&bullets->passages, record->id.index);
    return row;
}

void bw_bullet_lift(bw_bullets *bullets, uint32_t row, bw_ticks moment, bw_vec3 velocity) {
    bw_rows *const rows = &bullets->rows;
    const bw_type *const type = bw_bullet_type(bullets, row);
    const bw_vec before = bw_vec_from(bw_motion_at(bullets->env, rows, row, moment).velocity);
    const double rise = bw_dot(bw_sub(bw_vec_from(velocity), before),
                               bw_vec_from(bw_row_get_cold(rows, row)->ground));
    if (rise > bw_landing_speed(type, bw_vec_from(type->def.acceleration)) +
                   1e-3 * bw_largest(bw_vec_from(velocity))) {
        bw_record_put(&rows->records[row], BW_LANDED, false);
    }
}

float bw_bullet_damage(const bw_bullets *bullets, uint32_t row, bw_ticks moment, bw_vec center) {
    bw_type_room room;
    const bw_type *const type = bw_row_own_type(&bullets->rows, row, &room);
    const bw_falloff *const falloff = &type->traits.falloff;
    if (falloff->keep == 1.0f) {
        return type->def.damage;
    }
    const bw_vec3 origin = bw_row_get_cold(&bullets->rows, row)->origin;
    const double measure = type->needs_origin
                               ? bw_length(bw_sub(center, bw_vec_from(origin)))
                               : bw_seconds_from(bw_bullet_age(bullets, row, moment));
    const double range = bw_max((double)falloff->to - (double)falloff->from, 1e-30);
    const double share = bw_clamp((measure - (double)falloff->from) / range, 0.0, 1.0);
    return (float)((double)type->def.damage * (1.0 + ((double)falloff->keep - 1.0) * share));
}

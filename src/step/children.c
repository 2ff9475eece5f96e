// Runs bullets' triggers, and fires the attacks that they queue.
#include "step/children.h"

#include "attacks/bullet.h"
#include "attacks/fire.h"
#include "collision/damage.h"

/// The volleys from `first` up to `end` of a timer, of which volley k is at delay + k * every.
typedef struct volleys {
    bw_ticks delay, every;
    int64_t first, end;
} volleys;

/// How many of a timer's volleys are at or before an age.
static int64_t volleys_by(const volleys *timer, uint32_t count, bw_ticks age) {
    if (age < timer->delay) {
        return 0;
    }
    const int64_t passed = (age - timer->delay) / timer->every + 1;
    return count == BW_UNLIMITED ? passed : bw_earlier(passed, count);
}

static volleys volleys_within(const bw_type *type, const bw_child *child, bw_span ages) {
    volleys timer = {bw_ticks_from(child->delay), bw_later(bw_ticks_from(child->every), 1), 0, 0};
    if (child->trigger == BW_TRIGGER_TIME && ages.end > ages.start) {
        // What is due at age 0 belongs to the first step in which the bullet ages.
        timer.first = ages.start > 0 ? volleys_by(&timer, child->count, ages.start) : 0;
        timer.end = volleys_by(&timer, child->count, bw_earlier(ages.end, type->lifetime - 1));
    }
    return timer;
}

bool bw_timers_are_due(const bw_type *type, bw_span ages) {
    for (uint32_t i = 0; i < type->def.child_count; i++) {
        const volleys timer = volleys_within(type, &type->children[i], ages);
        if (timer.first < timer.end) {
            return true;
        }
    }
    return false;
}

static bw_vec heading_of(const bw_world *world, uint32_t row, const bw_child *child,
                         bw_ticks moment, bw_motion motion, const bw_contact *contact) {
    const bw_vec along = bw_unit_or(bw_vec_from(motion.velocity), world->env.axes.forward);
    if (child->heading == BW_HEADING_WORLD) {
        return world->env.axes.forward;
    }
    if (child->heading == BW_HEADING_TARGET) {
        const bw_vec position = bw_vec_from(motion.position);
        const double when = bw_env_fraction(&world->env, moment);
        const uint32_t target = bw_targets_nearest(
            &world->targets, bw_bullet_filter(&world->bullets, row, child->groups), position,
            BW_MAX_MAGNITUDE, when);
        return target == BW_NONE
                   ? along
                   : bw_unit_or(bw_sub(bw_target_center(&world->targets, target, when), position),
                                along);
    }
    return child->heading == BW_HEADING_NORMAL && contact != NULL ? contact->normal : along;
}

static bool is_full(const bw_world *world) {
    return world->births.count == world->env.def.max_child_attacks;
}

static void refuse(bw_world *world, int64_t count) {
    bw_refuse_capacity(&world->errors, "max_child_attacks", world->env.def.max_child_attacks,
                       (uint64_t)count, 0);
    bw_count_refused(&world->stats, count);
}

static void queue(bw_world *world, uint32_t row, const bw_child *child, uint32_t volley,
                  bw_ticks moment, bw_motion motion, const bw_contact *contact) {
    if (contact != NULL) {
        motion.position = bw_vec3_from(bw_contact_lifted(contact));
    }
    if (!bw_is_reachable(motion.position) || !bw_is_reachable(motion.velocity)) {
        return;
    }
    const bw_record *const record = &world->bullets.rows.records[row];
    const bw_rotation rotation = bw_rotation_toward(
        heading_of(world, row, child, moment, motion, contact), world->env.axes.up);
    world->births.items[world->births.count++] =
        (bw_birth){.moment = moment,
                   .user_data = record->user_data,
                   .pattern = child->pattern,
                   .parent = record->id,
                   .goal = bw_bullet_goal(&world->bullets, row),
                   .transform = {motion.position, bw_env_without_basis(&world->env, rotation)},
                   .shooter = record->shooter,
                   .team = record->team,
                   .volley = volley};
}

void bw_children_time(bw_world *world, uint32_t row, bw_span part) {
    const bw_type *const type = bw_bullet_type(&world->bullets, row);
    if (!type->has_timers) {
        return;
    }
    bw_span ages = {bw_bullet_age(&world->bullets, row, part.start),
                    bw_bullet_age(&world->bullets, row, part.end)};
    if (bw_bullet_attack(&world->bullets, row) != BW_NONE) {
        const bw_span active =
            bw_owner_times(&world->bullets.attacks, world->bullets.rows.owner[row])->active;
        ages =
            (bw_span){bw_later(ages.start, active.start - 1), bw_earlier(ages.end, active.end - 1)};
    }
    for (uint32_t i = 0; i < type->def.child_count; i++) {
        const volleys timer = volleys_within(type, &type->children[i], ages);
        int64_t k = timer.first;
        for (; k < timer.end && !is_full(world); k++) {
            const bw_ticks due =
                bw_bullet_moment(&world->bullets, row, timer.delay + k * timer.every);
            const bw_ticks moment = bw_earlier(bw_later(due, part.start), part.end);
            const bw_motion motion = {bw_bullet_position(&world->bullets, row, moment),
                                      bw_bullet_velocity(&world->bullets, row, moment)};
            queue(world, row, &type->children[i], (uint32_t)k, moment, motion, NULL);
            if (!bw_is_reachable(motion.position) || !bw_is_reachable(motion.velocity)) {
                return;
            }
        }
        if (k < timer.end) {
            refuse(world, timer.end - k);
        }
    }
}

void bw_children_trigger(bw_world *world, uint32_t row, bw_trigger trigger, bw_ticks moment,
                         bw_motion motion, const bw_contact *contact) {
    const bw_type *const type = bw_bullet_type(&world->bullets, row);
    for (uint32_t i = 0; i < type->def.child_count; i++) {
        if (type->children[i].trigger != (uint32_t)trigger) {
            continue;
        }
        const bw_cold *const cold = bw_row_get_cold(&world->bullets.rows, row);
        const uint32_t hits = (uint32_t)cold->pierces + cold->bounces;
        if (is_full(world)) {
            refuse(world, 1);
        } else {
            queue(world, row, &type->children[i], trigger == BW_TRIGGER_HIT ? hits : 0, moment,
                  motion, contact);
        }
    }
}

void bw_children_fire(bw_world *world, bw_ticks earliest) {
    for (uint32_t i = 0; i < world->births.count; i++) {
        const bw_birth *const birth = &world->births.items[i];
        const bw_ticks moment = bw_later(birth->moment, earliest);
        const bw_fire_def def = {.transform = birth->transform,
                                 .shooter = {0, birth->shooter},
                                 .target = birth->goal,
                                 .user_data = birth->user_data,
                                 .team = birth->team,
                                 .volley = birth->volley};
        // A pattern that has been removed is no mistake of the host's: its bullets just finish.
        if (bw_registry_current(&world->patterns, BW_HANDLE(birth->pattern)) == BW_NONE) {
            continue;
        }
        const uint32_t attack =
            bw_fire_attack(&world->emitting.firing, birth->pattern, &def, moment);
        if (attack == BW_NONE) {
            bw_count_refused(&world->stats, 1);
            continue;
        }
        const bw_volley_event event = {.parent = birth->parent,
                                       .attack = bw_attack_id_of(&world->bullets.attacks, attack),
                                       .pattern = birth->pattern,
                                       .user_data = birth->user_data,
                                       .transform = birth->transform,
                                       .time = bw_event_time(&world->env, moment),
                                       .volley = birth->volley};
        bw_event_log_write(&world->events, BW_EVENT_VOLLEY, &event, sizeof event);
    }
    world->births.count = 0;
}

static void explode(bw_world *world, uint32_t row, bw_ticks moment, bw_motion motion) {
    const bw_bullet_def *const def = &bw_bullet_type(&world->bullets, row)->def;
    const bw_explosion *const blast = &def->explosion;
    const bw_explosion_event event = {.bullet = world->bullets.rows.records[row].id,
                                      .type = bw_bullet_type_id_of(&world->bullets, row),
                                      .user_data = world->bullets.rows.records[row].user_data,
                                      .position = motion.position,
                                      .radius = blast->radius,
                                      .time = bw_event_time(&world->env, moment)};
    bw_event_log_write(&world->events, BW_EVENT_EXPLOSION, &event, sizeof event);

    bw_targets *const targets = &world->targets;
    const double when = bw_env_fraction(&world->env, moment);
    const bw_sweep sweep = {.from = bw_vec_from(motion.position),
                            .to = bw_vec_from(motion.position),
                            .radius = (double)blast->radius,
                            .start = when,
                            .end = when,
                            .filter = bw_bullet_filter(&world->bullets, row, def->hurts)};
    bw_sweep_mark(targets, &sweep);
    for (uint32_t piece = bw_marks_take(targets); piece != BW_NONE;
         piece = bw_marks_take(targets)) {
        bw_contact contact;
        if (!bw_piece_collides(targets, piece) ||
            !bw_sweep_piece(targets, piece, &sweep, 0.0, &contact)) {
            continue;
        }
        const double out = bw_clamp(contact.distance / sweep.radius, 0.0, 1.0);
        bw_hit_event hit = bw_hit_at(&world->env, &world->targets, &contact, moment);
        hit.bullet = event.bullet;
        hit.type = event.type;
        hit.user_data = event.user_data;
        hit.velocity = motion.velocity;
        hit.damage = (float)((double)blast->damage * (1.0 - (1.0 - (double)blast->edge) * out));
        hit.outcome = BW_OUTCOME_BLAST;
        bw_hit_deal(&world->targets, &world->events, piece, &hit);
    }
}

void bw_bullet_die(bw_world *world, uint32_t row, bw_ticks moment, bw_motion motion,
                   const bw_contact *contact) {
    const bw_explosion *const blast = &bw_bullet_type(&world->bullets, row)->def.explosion;
    if (blast->radius > 0.0f && (contact != NULL ? blast->on_impact : blast->on_lifetime) &&
        bw_is_reachable(motion.position)) {
        explode(world, row, moment, motion);
    }
    bw_children_trigger(world, row, BW_TRIGGER_DEATH, moment, motion, contact);
    bw_bullet_end(&world->bullets, &world->events, row,
                  contact != NULL ? BW_DEATH_HIT : BW_DEATH_LIFETIME, moment, motion.position);
}

void bw_bullet_expire(bw_world *world, uint32_t row, bw_ticks moment, bw_vec3 position) {
    const bw_bullet_def *const def = &bw_bullet_type(&world->bullets, row)->def;
    if ((def->child_count == 0 && def->explosion.radius == 0.0f) ||
        bw_row_is(&world->bullets.rows, row, BW_HIDDEN)) {
        bw_bullet_end(&world->bullets, &world->events, row, BW_DEATH_LIFETIME, moment, position);
        return;
    }
    bw_bullet_die(world, row, moment,
                  (bw_motion){position, bw_bullet_velocity(&world->bullets, row, moment)}, NULL);
}

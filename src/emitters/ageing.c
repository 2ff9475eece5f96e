// Skips the volleys that are too old, and has the bullets of the rest catch up.
#include "emitters/ageing.h"

/// The types that are looked at to bound one bullet's life, as it becomes one after another.
#define MOST_TYPES 32u
/// The stretches in which the head of a curved beam flies its `tail`.
#define TAIL_STRETCHES 24

/// The greatest age that a bullet of a type can reach, by its own time and with no contact.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than `types_left`
static bw_ticks longest_life(const bw_registry *types, bw_bullet_type_id id, uint32_t *types_left) {
    const uint32_t version = bw_registry_current(types, BW_HANDLE(id));
    if (version == BW_NONE || *types_left == 0) {
        return BW_NEVER;
    }
    --*types_left;
    const bw_type *const type = bw_type_at(types, version);
    bw_ticks after = 0;
    for (uint32_t bits = type->triggered[BW_TRIGGER_TIME] | type->triggered[BW_TRIGGER_EDGE];
         bits != 0; bits &= bits - 1) {
        const bw_bullet_type_id next = type->changes[bw_lowest_bit(bits)].effects.become;
        after =
            next.generation != 0 ? bw_later(after, longest_life(types, next, types_left)) : after;
    }
    return after < BW_NEVER - type->lifetime ? type->lifetime + after : BW_NEVER;
}

static bool has_expired(const bw_bullets *bullets, bw_bullet_type_id id, bw_ticks age) {
    const bw_registry *const types = bullets->rows.types;
    const uint32_t version = bw_registry_current(types, BW_HANDLE(id));
    if (version == BW_NONE || !bw_type_catches_up(bullets, bw_type_at(types, version), age)) {
        return version != BW_NONE && age >= bw_type_at(types, version)->lifetime;
    }
    const bw_fields *const fields = &bullets->fields;
    float pace = 1.0f;
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        pace *= fminf(fields->items[i].time_scale, 1.0f);
    }
    uint32_t types_left = MOST_TYPES;
    return bw_ticks_scaled(age, pace) >= longest_life(types, id, &types_left);
}

static bool have_all_expired(const bw_bullets *bullets, bw_pattern_id id, bw_ticks age) {
    const bw_registry *const patterns = bullets->attacks.patterns;
    const bw_pattern *const pattern =
        bw_registry_data(patterns, bw_registry_current(patterns, BW_HANDLE(id)));
    bool all = true;
    for (uint32_t i = 0; all && i < pattern->branch_count; i++) {
        const bw_type_cycle cycle = bw_defined_types(pattern, i);
        for (uint32_t k = 0; all && k < cycle.type_count; k++) {
            all = has_expired(bullets, cycle.types[k], age);
        }
    }
    return all;
}

bool bw_volley_has_ended(const bw_bullets *bullets, const bw_payload *load, bw_ticks age) {
    if (age == 0) {
        return false;
    }
    if (load->pattern.generation != 0) {
        return have_all_expired(bullets, load->pattern, age);
    }
    return load->bullet.generation != 0
               ? has_expired(bullets, load->bullet,
                             load->has_beam ? bw_later(age - bw_ticks_from(load->beam.tail), 0)
                                            : age)
               : age >= bw_ticks_from(load->beam.warning + load->beam.duration);
}

bool bw_bullet_catches_up(const bw_bullets *bullets, const bw_payload *load, bw_ticks age) {
    const bw_registry *const types = bullets->rows.types;
    // The track of a beam is laid as its head flies.
    return (load->has_beam && bw_age_can_be_flown(age)) ||
           bw_type_catches_up(
               bullets, bw_type_at(types, bw_registry_current(types, BW_HANDLE(load->bullet))),
               age);
}

/// Removes a bullet that has had no flight if it is too old, or is outside the bounds.
static void drop_if_dead(bw_bullets *bullets, uint32_t row, bw_ticks moment,
                         bw_event_log *unheard) {
    const bw_world_def *const def = &bullets->env->def;
    const bw_type *const type = bw_bullet_type(bullets, row);
    bool is_dead = bw_bullet_age(bullets, row, moment) >= type->lifetime;
    if (!is_dead && def->has_bounds && type->def.culling == BW_CULL_OUTSIDE &&
        !bw_row_is(&bullets->rows, row, BW_HIDDEN)) {
        is_dead = !bw_is_in_bounds(def, bw_vec_from(bw_bullet_position(bullets, row, moment)));
    }
    if (is_dead) {
        bw_bullet_discard(bullets, unheard, row, moment);
    }
}

/// Has an attack that follows a drifting emitter, and is posed where that is now, come along its
/// way for an age. With an age of 0 it is left to the emitter again.
static void lend_drift(const bw_emitting *with, uint32_t attack, bw_ticks age) {
    bw_attacks *const attacks = &with->firing.bullets->attacks;
    bw_attack_extra *const extra = &attacks->extras[attack];
    if (extra->attachment == BW_ATTACHMENT_FOLLOWING) {
        extra->velocity = age > 0 ? with->emitters->items[extra->carrier].mount.velocity
                                  : (bw_vec3){0.0f, 0.0f, 0.0f};
        extra->head_start = (float)bw_seconds_from(-age);
        attacks->items[attack].drifts =
            !bw_vec3_is_zero(extra->velocity) || bw_route_exists(&extra->route);
    }
}

static bool age_attack(bw_emitting *with, bw_span flown, bw_volley_event *volley,
                       bw_event_log *unheard) {
    bw_bullets *const bullets = with->firing.bullets;
    const bw_attacks *const attacks = &bullets->attacks;
    bool is_any_left = false;
    lend_drift(with, volley->attack.index, flown.end - flown.start);
    for (uint32_t leaf =
             bw_tree_first_leaf(&attacks->nodes, attacks->items[volley->attack.index].root);
         leaf != BW_NONE;) {
        const uint32_t slot = bw_leaf_slot(&attacks->nodes, leaf);
        leaf = bw_tree_next_leaf(&attacks->nodes, leaf);
        if (bw_leaf_catches_up(bullets, bullets->rows.ring.rows[slot], flown.end - flown.start)) {
            with->catch_up(with->context, slot, flown, unheard);
        } else {
            drop_if_dead(bullets, bullets->rows.ring.rows[slot], flown.end, unheard);
        }
        is_any_left = is_any_left || bw_index_set_has(&bullets->rows.ring.taken, slot);
    }
    if (bw_pool_has(&attacks->pool, volley->attack.index, volley->attack.generation)) {
        lend_drift(with, volley->attack.index, 0);
    } else if (is_any_left) {
        const bw_attack_end_event end = {.attack = volley->attack,
                                         .pattern = volley->pattern,
                                         .user_data = volley->user_data,
                                         .time = volley->time};
        bw_event_log_write(with->firing.events, BW_EVENT_ATTACK_END, &end, sizeof end);
    }
    return is_any_left;
}

/// Flies the head of a curved beam, and lays the beam along the last of its way.
static void age_beam(bw_emitting *with, bw_span flown, bw_volley_event *volley,
                     bw_event_log *unheard) {
    const bw_bullets *const bullets = with->firing.bullets;
    bw_beam *const beam = &with->beams->items[volley->beam.index];
    const bw_ticks tail =
        bw_earlier(bw_ticks_from(beam->def.tail), TAIL_STRETCHES * (flown.end - flown.start));
    bw_span stretch = {flown.start, flown.start};
    for (int left = TAIL_STRETCHES;
         left >= 0 && bw_rows_find(&bullets->rows, volley->bullet) != BW_NONE; left--) {
        stretch =
            (bw_span){stretch.end, bw_later(flown.end - tail * left / TAIL_STRETCHES, flown.start)};
        if (stretch.end > stretch.start) {
            with->catch_up(with->context, volley->bullet.index, stretch, unheard);
        }
        const uint32_t row = bw_rows_find(&bullets->rows, volley->bullet);
        if (row != BW_NONE && !beam->track.is_over) {
            bw_track_add(&beam->track, stretch.end,
                         bw_keep_finite_vec3(bw_bullet_position(bullets, row, stretch.end)));
        }
    }
    beam->fired = flown.end;
    if (bw_beam_burning(beam).end <= flown.end) {
        bw_pool_release(&with->beams->pool, volley->beam.index);
        volley->beam = (bw_beam_id){0, 0};
    }
}

bool bw_volley_age(bw_emitting *with, const bw_payload *load, bw_span flown,
                   bw_volley_event *volley) {
    bw_bullets *const bullets = with->firing.bullets;
    bw_event_log unheard = {.capacities = {0}};
    const uint32_t row = bw_rows_find(&bullets->rows, volley->bullet);
    if (bw_pool_has(&bullets->attacks.pool, volley->attack.index, volley->attack.generation)) {
        return age_attack(with, flown, volley, &unheard);
    }
    if (row == BW_NONE) {
        return true; // It is a straight beam, or a backend has it.
    }
    const bool catches_up = bw_bullet_catches_up(bullets, load, flown.end - flown.start);
    if (catches_up && load->has_beam) {
        age_beam(with, flown, volley, &unheard);
    } else if (catches_up) {
        with->catch_up(with->context, volley->bullet.index, flown, &unheard);
    } else if (!load->has_beam) {
        drop_if_dead(bullets, row, flown.end, &unheard);
    }
    return bw_rows_find(&bullets->rows, volley->bullet) != BW_NONE || volley->beam.generation != 0;
}

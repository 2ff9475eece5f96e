// Finds the bullets near beams, and burns them a stint at a time.
#include "step/pairs/burn.h"
#include "beams/exposure.h"
#include "step/pairs/damage.h"
#include "step/pairs/meeting.h"

/// A substep is cut into no more stints than this, which divides its ticks.
#define MOST_STINTS 32

_Static_assert(BW_SUBSTEP % MOST_STINTS == 0, "every substep ends a stint");

static bool can_burn(const bw_beam *beam, const bw_bullets *bullets, uint32_t row) {
    const bw_record *const record = &bullets->rows.records[row];
    return (beam->def.hurts & bw_bullet_type(bullets, row)->traits.shootable.group) != 0 &&
           !BW_SAME_ID(beam->head, record->id) && (beam->team == 0 || beam->team != record->team) &&
           (beam->shooter == 0 || beam->shooter != record->shooter);
}

/// Whether a sphere reaches into a swathe.
static bool reaches(const bw_swathe *swathe, bw_vec center, double radius) {
    const bw_vec gap = bw_sub(center, bw_nearest_on_segment(swathe->from, swathe->to, center));
    const double reach = swathe->radius + radius;
    return bw_dot(gap, gap) <= reach * reach;
}

/// A beam that looks for bullets along a stretch.
typedef struct hunter {
    bw_contact_pass *pass;
    const bw_beam *beam;
    bw_swathe swathe;
} hunter;

static void rouse(void *context, uint32_t query, uint32_t row) {
    (void)query;
    const hunter *const by = context;
    const bw_bullets *const bullets = by->pass->bullets;
    bw_pairs *const pairs = &by->pass->scratch->pairs;
    const bw_chord chord = bw_chord_get(&pairs->chords, row);
    if (reaches(&by->swathe, bw_vec_from(chord.middle),
                (double)chord.radius + bw_length(bw_vec_from(chord.half))) &&
        bw_is_in_play(bullets, row) && can_burn(by->beam, bullets, row)) {
        bw_index_set_put(&pairs->roused, bullets->rows.records[row].id.index, true);
    }
}

/// Searches a row of spheres, or one about them all if the grid holds too little for that to pay.
static void rouse_along(bw_contact_pass *pass, const bw_beam *beam, bw_swathe s) {
    const bw_chord_grid *const grid = &pass->scratch->pairs.grids[BW_VICTIMS];
    const double length = bw_length(bw_sub(s.to, s.from));
    const double wanted =
        ceil(0.5 * length / bw_max(s.radius, 1.0 / (double)grid->levels[0].scale));
    const uint32_t count = 8.0 * wanted < grid->bucket_mask ? bw_max_u32((uint32_t)wanted, 1) : 1;
    hunter by = {pass, beam, s};
    for (uint32_t i = 0; i < count; i++) {
        const bw_chord sphere =
            bw_chord_about(bw_lerp(s.from, s.to, (i + 0.5) / count),
                           bw_min(s.radius + 0.5 * length / count, 3.9 * (double)BW_FARTHEST));
        if (sphere.radius >= 0.0f) {
            bw_chord_grid_search(grid, &sphere, 0, rouse, &by);
        }
    }
}

/// Rouses the bullets along a stretch of a curved beam, and widens its swathe to hold that.
static void add_stretch(bw_contact_pass *pass, uint32_t index, bw_vec from, bw_vec to) {
    const bw_beam *const beam = &pass->beams->items[index];
    bw_swathe *const whole = &pass->beams->swathes[index];
    const double farthest =
        bw_max(bw_length(bw_sub(from, whole->from)), bw_length(bw_sub(to, whole->from)));
    whole->radius = bw_max(whole->radius, farthest + (double)beam->def.radius);
    rouse_along(pass, beam, (bw_swathe){from, to, (double)beam->def.radius});
}

/// The first beam from `from` on that hurts any shootable type, or BW_NONE.
static uint32_t next_danger(const bw_contact_pass *pass, uint32_t from) {
    const uint32_t groups = pass->scratch->pairs.groups;
    uint32_t i =
        groups != 0 && bw_burning_beams(pass) != NULL ? bw_beams_next(pass->beams, from) : BW_NONE;
    while (i != BW_NONE && (pass->beams->items[i].def.hurts & groups) == 0) {
        i = bw_beams_next(pass->beams, i + 1);
    }
    return i;
}

void bw_beams_rouse(bw_contact_pass *pass, bw_ticks since) {
    const bw_span rest = {pass->scratch->pairs.now, pass->env->slice.end};
    for (uint32_t i = next_danger(pass, 0); i != BW_NONE; i = next_danger(pass, i + 1)) {
        const bw_beam *const beam = &pass->beams->items[i];
        bw_exposure e;
        if (beam->fired < since) {
            continue;
        }
        bw_swathe *const swathe = &pass->beams->swathes[i];
        if (!bw_exposure_open(&e, pass->beams, beam, pass->targets, pass->env->step, rest)) {
            *swathe = (bw_swathe){.radius = 0.0};
        } else if (bw_beam_is_curved(beam)) { // It may lie as it did up to a substep earlier.
            (void)bw_exposure_cover(&e, bw_env_fraction(pass->env, pass->env->slice.start), e.last,
                                    &e.line);
            *swathe = (bw_swathe){e.line.points[0], e.line.points[0], 0.0};
            for (uint32_t k = 1; k < e.line.count; k++) {
                add_stretch(pass, i, e.line.points[k - 1], e.line.points[k]);
            }
        } else {
            *swathe = (bw_swathe){e.line.points[0], e.line.points[1],
                                  e.margin + (double)beam->def.radius};
            rouse_along(pass, beam, *swathe);
        }
    }
}

void bw_beams_rouse_at_heads(bw_contact_pass *pass) {
    for (uint32_t i = next_danger(pass, 0); i != BW_NONE; i = next_danger(pass, i + 1)) {
        const bw_track *const track = &pass->beams->items[i].track;
        // Thinning may have straightened the stretch before the last.
        for (uint32_t k = bw_max_u32(track->count, 3) - 2; k < track->count; k++) {
            add_stretch(pass, i, bw_vec_from(track->points[k - 1]), bw_vec_from(track->points[k]));
        }
    }
}

/// The ticks of a stint, in which a bullet moves by no more than its own reach if that can be.
static bw_ticks stint_of(const bw_env *env, const bw_flight *flight) {
    const bw_sweep *const sweep = &flight->sweep;
    const double pace = bw_length(bw_sub(sweep->to, sweep->from)) /
                        (double)(flight->segment.end - flight->segment.start);
    const bw_ticks substep = bw_substep_end(env, 0);
    bw_ticks stint = substep;
    while (stint * MOST_STINTS > substep &&
           pace * (double)stint > sweep->radius + sweep->half_length) {
        stint /= 2;
    }
    return stint;
}

/// Where the stint that a moment lies in or begins has begun, or else the flight's sweep.
static bw_ticks stint_start(const bw_flight *flight, bw_ticks stint, bw_ticks moment) {
    return bw_later(bw_later(moment / stint * stint, flight->segment.start),
                    bw_progress_set_out(&flight->progress));
}

/// Whether a flight's segment comes into the swathe of a beam that can burn its bullet.
static bool is_near(const bw_flight_input *in, const bw_flight *flight, uint32_t beam) {
    const bw_sweep *const sweep = &flight->sweep;
    const bw_vec half = bw_scale(bw_sub(sweep->to, sweep->from), 0.5);
    return can_burn(&in->beams->items[beam], in->bullets, bw_flight_row(in->bullets, flight)) &&
           reaches(&in->beams->swathes[beam], bw_add(sweep->from, half),
                   sweep->radius + sweep->half_length + bw_length(half) + bw_skin(sweep->to));
}

/// Opens a flight's exposure to a beam. False if they are sure not to touch in `span`.
static bool may_meet(bw_exposure *e, const bw_flight_input *in, const bw_flight *flight,
                     const bw_beam *beam, bw_span span) {
    const bw_env *const env = in->bullets->env;
    if (!bw_exposure_open(e, in->beams, beam, in->targets, env->step, span)) {
        return false;
    }
    // A track is known as far as the start of the substep.
    const bw_ticks laid =
        bw_later(bw_substep_end(env, span.start) - bw_substep_end(env, 0), env->slice.start);
    bw_exposure_meet_hitbox(e, &flight->sweep, bw_sweep_swing(&flight->sweep),
                            bw_env_fraction(env, laid));
    return bw_exposure_may_touch(e, e->first, e->last);
}

void bw_flight_find_burn(const bw_flight_input *in, bw_flight *flight) {
    const bw_span segment = flight->segment;
    if (segment.end <= bw_later(segment.start, flight->progress.since)) {
        return;
    }
    const bw_ticks stint = stint_of(in->bullets->env, flight);
    const bw_ticks start = stint_start(flight, stint, flight->progress.since);
    bw_ticks clear = segment.end; // No beam touches it before this.
    for (uint32_t i = bw_beams_next(in->beams, 0); i != BW_NONE && clear > start;
         i = bw_beams_next(in->beams, i + 1)) {
        const bw_beam *const beam = &in->beams->items[i];
        bw_exposure e;
        if (!is_near(in, flight, i) || !may_meet(&e, in, flight, beam, (bw_span){start, clear})) {
            continue;
        }
        // It looks twice as far each time, and mostly stops at once.
        const bw_ticks end = clear;
        clear = start;
        for (bw_ticks length = stint;
             start + length < end &&
             !may_meet(&e, in, flight, beam, (bw_span){clear, start + length});
             length *= 2) {
            clear = start + length;
        }
    }
    const bw_ticks stop =
        bw_earlier((bw_later(clear, flight->progress.since) / stint + 1) * stint, segment.end);
    flight->is_exposed = clear < segment.end;
    if (flight->is_exposed &&
        (stop < flight->moment || (stop == flight->moment && flight->event == BW_FLIGHT_CLASH))) {
        flight->event = BW_FLIGHT_BURN;
        flight->moment = stop;
        flight->fraction = bw_span_fraction(segment, stop);
    }
}

static void deal(bw_contact_pass *pass, uint32_t beam, uint32_t row, const bw_burn *burn) {
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_beam *const item = &pass->beams->items[beam];
    const double damage = (double)item->def.damage * burn->share * bw_env_step_seconds(pass->env);
    const double health = (double)bw_bullet_type(pass->bullets, row)->traits.shootable.health -
                          (double)bw_row_get_cold(rows, row)->damage;
    const bw_hit_event hit = {
        .beam = bw_beam_id_of(pass->beams, beam),
        .user_data = item->user_data,
        .target_user_data = rows->records[row].user_data,
        .point = burn->point,
        .normal = burn->normal,
        .time = bw_event_time(pass->env, bw_span_moment(pass->env->step, burn->fraction)),
        .damage = (float)(health > 0.0 ? bw_min(damage, health) : damage),
        .outcome = BW_OUTCOME_BEAM,
        .victim = rows->records[row].id};
    bw_bullet_wound(pass, row, &hit);
}

void bw_flight_burn(bw_contact_pass *pass, bw_flight *flight) {
    const bw_flight_input in = {
        .bullets = pass->bullets, .targets = pass->targets, .beams = pass->beams};
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    // Which of two bullets has their meeting as its event is not simulation state.
    if (flight->moment <= flight->progress.since || flight->event == BW_FLIGHT_CLASH) {
        return;
    }
    const bw_span stint = {stint_start(flight, stint_of(pass->env, flight), flight->moment - 1),
                           flight->moment};
    for (uint32_t i = bw_beams_next(in.beams, 0); i != BW_NONE && bw_is_in_play(in.bullets, row);
         i = bw_beams_next(in.beams, i + 1)) {
        bw_exposure e;
        bw_burn burn;
        if (is_near(&in, flight, i) && may_meet(&e, &in, flight, &in.beams->items[i], stint) &&
            !bw_mount_is_wrecked(&e.beam->mount, pass->targets)) {
            e.burns_end = &burn;
            bw_exposure_find_walls(&e);
            bw_exposure_measure(&e);
            if (e.burns_end != &burn) {
                deal(pass, i, row, &burn);
            }
        }
    }
    if (bw_row_is(&pass->bullets->rows, row, BW_FINISHED)) {
        flight->event = BW_FLIGHT_FALL;
    }
}

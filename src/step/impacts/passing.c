// Tests open passages against a bullet's hitbox.
#include "step/impacts/passing.h"
#include "attacks/hitbox.h"
#include "step/course.h"

bool bw_close_passages(bw_contact_pass *pass, uint32_t row, const bw_sweep *hitbox) {
    bw_passages *const passages = &pass->bullets->passages;
    const uint32_t slot = pass->bullets->rows.records[row].id.index;
    const bool by_part = bw_bullet_type(pass->bullets, row)->def.pierce.by_part != 0;
    for (uint32_t i = bw_passages_first(passages, slot); i != BW_NONE;
         i = passages->items[i].next) {
        bw_passage *const passage = &passages->items[i];
        bw_sweep still = *hitbox;
        still.radius += (double)passage->margin;
        if (bw_passage_is(passage, pass->targets, BW_PASSAGE_OPEN) &&
            !(bw_is_reachable(bw_vec3_from(still.from)) &&
              bw_is_passing(pass->targets, passage->piece, by_part, still))) {
            passage->flags &= ~(uint32_t)(BW_PASSAGE_OPEN | BW_PASSAGE_SOFT);
            passage->margin = 0.0f;
        }
    }
    return bw_passages_tidy(passages, pass->targets, slot);
}

void bw_flight_close_passages(bw_contact_pass *pass, const bw_flight *flight) {
    if (bw_passages_first(&pass->bullets->passages, flight->progress.slot) != BW_NONE) {
        const bw_sweep hitbox = bw_sweep_still(&flight->sweep, flight->fraction, flight->slack);
        (void)bw_close_passages(pass, bw_flight_row(pass->bullets, flight), &hitbox);
    }
}

/// A bullet's hitbox at a moment, which is larger by as much as a sweep may stray from its path.
static bw_sweep hitbox_of(const bw_contact_pass *pass, uint32_t row, bw_ticks moment) {
    const bw_bullet_def *const def = &bw_bullet_type(pass->bullets, row)->def;
    const double scale = (double)bw_bullet_scale(pass->bullets, row, moment);
    const double radius = scale * (double)def->radius;
    const bw_vec center = bw_vec_from(bw_bullet_position(pass->bullets, row, moment));
    const double when = bw_env_when(pass->env, moment);
    bw_sweep hitbox = {.from = center,
                       .to = center,
                       .radius = radius + bw_path_tolerance(radius),
                       .start = when,
                       .end = when,
                       .half_length = 0.5 * scale * (double)def->hitbox_length};
    if (hitbox.half_length > 0.0) {
        hitbox.velocities[0] = bw_vec3_from(bw_bullet_heading(pass->bullets, row, moment));
        hitbox.velocities[1] = hitbox.velocities[0];
    }
    return hitbox;
}

static void close_at(bw_contact_pass *pass, uint32_t row, bw_ticks moment) {
    if (bw_has_open_passage(&pass->bullets->passages, pass->targets,
                            pass->bullets->rows.records[row].id.index)) {
        const bw_sweep hitbox = hitbox_of(pass, row, moment);
        (void)bw_close_passages(pass, row, &hitbox);
    }
}

void bw_close_passages_at_start(bw_contact_pass *pass, uint32_t row) {
    if (bw_may_have_jumped(pass->bullets, pass->targets, row)) {
        close_at(pass, row, pass->env->slice.start);
    }
}

void bw_close_passages_after(bw_contact_pass *pass, const bw_flight *flight) {
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    if (flight->event == BW_FLIGHT_EDGE || (flight->event == BW_FLIGHT_SEGMENT_END &&
                                            bw_bullet_attack(pass->bullets, row) != BW_NONE)) {
        close_at(pass, row, flight->moment);
    }
}

/// Has a bullet pass through a piece as it does by another passage, unless it does already.
static void copy_passage(bw_contact_pass *pass, const bw_type *type, const bw_passage *old,
                         uint32_t piece) {
    if (bw_passage_through(&pass->bullets->passages, pass->targets, old->slot, type, piece) ==
        NULL) {
        bw_passage *const passage = bw_open_passage(pass, old->slot, type, piece);
        if (passage != NULL) {
            passage->due = old->due;
            passage->margin = old->margin;
        }
    }
}

void bw_regroup_passages(bw_contact_pass *pass, uint32_t row, bw_ticks moment) {
    bw_passages *const passages = &pass->bullets->passages;
    const bw_targets *const targets = pass->targets;
    const bw_type *const type = bw_bullet_type(pass->bullets, row);
    const bw_sweep hitbox = hitbox_of(pass, row, moment);
    // New passages go before the first, so the loop does not meet them.
    for (uint32_t i = bw_passages_first(passages, pass->bullets->rows.records[row].id.index);
         i != BW_NONE && bw_is_reachable(bw_vec3_from(hitbox.from)); i = passages->items[i].next) {
        bw_passage *const old = &passages->items[i];
        if (!bw_passage_is(old, targets, BW_PASSAGE_OPEN)) {
            continue;
        }
        if (bw_passage_piece(targets, type, old->piece) != old->piece) {
            copy_passage(pass, type, old, old->piece);
            old->flags &= ~(uint32_t)BW_PASSAGE_OPEN;
        }
        bw_sweep wider = hitbox;
        wider.radius += (double)old->margin;
        const bool splits = type->def.pierce.by_part && !bw_piece_is_part(targets, old->piece);
        for (uint32_t part = splits ? targets->pieces[old->piece].next : BW_NONE; part != BW_NONE;
             part = targets->pieces[part].next) {
            if (!bw_piece_stops(targets, type, part) && bw_is_passing(targets, part, true, wider)) {
                copy_passage(pass, type, old, part);
            }
        }
    }
    (void)bw_close_passages(pass, row, &hitbox);
}

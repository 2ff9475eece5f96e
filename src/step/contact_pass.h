// What the contact pass works on, for each of its files.
#ifndef BW_STEP_CONTACT_PASS_H
#define BW_STEP_CONTACT_PASS_H

#include "attacks/fire.h"
#include "step/flight.h"

/// What applying an event may change.
typedef struct bw_contact_pass {
    const bw_env *env;
    bw_bullets *bullets;
    bw_targets *targets;
    bw_beams *beams;
    bw_event_log *events;
    bw_errors *errors;
    bw_stats *stats;
    bw_host *host;
    bw_firing *firing;
    bw_contact_scratch *scratch;
    bool is_catching_up; ///< No bullet fires or explodes; see changes/catch_up.h.
} bw_contact_pass;

/// Sets a flag of what a bullet remembers of a piece. If the pool is full, it refuses and returns
/// null.
BW_INLINE bw_passage *bw_remember(bw_contact_pass *pass, uint32_t slot, uint32_t piece,
                                  bw_passage_flag flag) {
    bw_passages *const passages = &pass->bullets->passages;
    bw_passage *const passage = bw_passages_mark(passages, pass->targets, slot, piece, flag);
    if (passage == NULL) {
        bw_refuse_capacity(pass->errors, "max_passages", passages->capacity, 1, 0);
    }
    return passage;
}

/// Likewise, has a bullet of a type pass through a piece. From inside, it cannot enter the ring.
BW_INLINE bw_passage *bw_open_passage(bw_contact_pass *pass, uint32_t slot, const bw_type *type,
                                      uint32_t piece) {
    const bw_targets *const targets = pass->targets;
    const uint32_t key = bw_passage_piece(targets, type, piece);
    bw_passage *const passage = bw_remember(pass, slot, key, BW_PASSAGE_OPEN);
    if (passage != NULL && !bw_piece_is_part(targets, key)) {
        const bool spares_hull =
            bw_piece_stops(targets, type, key) != bw_piece_stops(targets, type, piece);
        passage->flags = (passage->flags & ~(uint32_t)BW_PASSAGE_SOFT) |
                         (spares_hull ? BW_PASSAGE_SOFT : 0u) |
                         (targets->items[key].grazes_on_entry ? BW_PASSAGE_GRAZED : 0u);
    }
    return passage;
}

/// Has the bullet in a slot remember one that goes on into it at a moment, and may hit again after
/// `delay`. If the pool is full, it refuses and returns false.
BW_INLINE bool bw_remember_shot(bw_contact_pass *pass, uint32_t slot, bw_bullet_id shooter,
                                bw_ticks moment, double delay) {
    bw_passages *const passages = &pass->bullets->passages;
    const bw_ticks due = bw_earlier(moment + bw_later(bw_ticks_from(delay), 1), BW_NEVER);
    const bool has_room = bw_passages_note_shot(passages, slot, shooter, due) != NULL;
    if (!has_room) {
        bw_refuse_capacity(pass->errors, "max_passages", passages->capacity, 1, 0);
    }
    return has_room;
}

#endif

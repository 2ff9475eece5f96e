// Finds a bullet's next event. Nothing here changes the world, so any thread may do it.
#ifndef BW_STEP_FLIGHT_H
#define BW_STEP_FLIGHT_H

#include "world/scratch.h"

/// What planning reads.
typedef struct bw_flight_input {
    const bw_bullets *bullets;
    const bw_targets *targets;
    bool host_casts;       ///< The host is asked about its targets afterwards.
    const bw_pairs *pairs; ///< Null if bullets meet none of their own kind.
} bw_flight_input;

/// A flight, with what it is planned from. It is the context of bw_flight_earliest.
typedef struct bw_flight_view {
    const bw_flight_input *in;
    const bw_flight *flight;
} bw_flight_view;

/// The progress of a bullet that has yet to start on the slice.
bw_progress bw_progress_of(const bw_bullets *bullets, uint32_t row);

/// Fills in a flight from its `progress`. There always is an event, if only the end of the slice.
void bw_flight_plan(const bw_flight_input *in, bw_flight *flight);

/// Makes a contact on a flight's segment its event, if it comes before the one that it has.
void bw_flight_offer(const bw_flight_input *in, bw_flight *flight, const bw_contact *contact);

/// A bw_earliest_fn that goes by the bullet's passages.
double bw_flight_earliest(const void *view, uint32_t piece);

/// Whether a bullet is passing through anything.
bool bw_has_open_passage(const bw_passages *passages, const bw_targets *targets, uint32_t slot);

/// The piece that a type's passage through a piece is kept under. A passage through a compound
/// must not carry a bullet through the one piece of it that stops it.
BW_INLINE uint32_t bw_passage_piece(const bw_targets *targets, const bw_type *type,
                                    uint32_t piece) {
    const uint32_t target = targets->pieces[piece].target;
    const bool differs = ((bw_piece_groups(targets, piece) & type->def.stopped_by) == 0) !=
                         ((bw_piece_groups(targets, target) & type->def.stopped_by) == 0);
    return type->def.pierce.by_part || differs ? piece : target;
}

BW_INLINE uint32_t bw_flight_row(const bw_bullets *bullets, const bw_flight *flight) {
    return bullets->rows.ring.rows[flight->progress.slot];
}

/// Whether a bullet needs no flight to reach the end of a slice, once nothing is left to happen to
/// it. Then it may be put in BW_COASTING.
BW_INLINE bool bw_can_coast(const bw_bullets *bullets, const bw_pairs *pairs, uint32_t row) {
    return pairs->groups == 0 && bullets->observer == NULL &&
           bw_bullet_attack(bullets, row) == BW_NONE &&
           bw_bullet_type(bullets, row)->def.hitbox_length == 0.0f &&
           !bw_row_is(&bullets->rows, row, BW_WATCHED) &&
           (bullets->rows.records[row].flags &
            (BW_STUCK | BW_LANDED | BW_ROLLED | BW_HEADS_BEAM)) == 0;
}

/// The bullet's centre at a fraction of the segment.
BW_INLINE bw_vec bw_flight_center(const bw_flight *flight, double fraction) {
    return bw_lerp(flight->sweep.from, flight->sweep.to, fraction);
}

/// Whether a stuck bullet's piece has broken or gone.
BW_INLINE bool bw_has_come_loose(const bw_cold *cold, const bw_targets *targets) {
    return bw_piece_generation(targets, cold->piece) != cold->generation ||
           bw_piece_is_broken(targets, cold->piece);
}

#endif

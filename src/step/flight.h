// Finds a bullet's next event. Nothing here changes the world, so any thread may do it.
#ifndef BW_STEP_FLIGHT_H
#define BW_STEP_FLIGHT_H

#include "beams/beam.h"
#include "world/scratch.h"

/// A bullet that begins a segment within this many skins of the ground is lying on it.
#define BW_RESTING_GAP 3.0

/// What planning reads.
typedef struct bw_flight_input {
    const bw_bullets *bullets;
    const bw_targets *targets; ///< Null if a flight meets nothing but the bounds.
    bool host_casts;           ///< The host is asked about its targets afterwards.
    const bw_pairs *pairs;     ///< Null if bullets meet none of their own kind.
    const bw_beams *beams;     ///< Null if none burns.
} bw_flight_input;

/// A flight, with what it is planned from. It is the context of bw_flight_earliest.
typedef struct bw_flight_view {
    const bw_flight_input *in;
    const bw_flight *flight;
} bw_flight_view;

/// What an event has done to its bullet, the greatest change first.
typedef enum bw_sequel {
    BW_SEQUEL_NONE, ///< It is dead or doomed, or has reached the end of the slice.
    BW_SEQUEL_NEW_TYPE,
    BW_SEQUEL_NEW_COURSE,
    BW_SEQUEL_SAME_COURSE,
} bw_sequel;

/// What comes of two things that happen to a bullet at once.
BW_INLINE bw_sequel bw_sequel_of_both(bw_sequel a, bw_sequel b) {
    return a < b ? a : b;
}

/// Whether a bullet whose age is 0 at a moment has its timers for that age in the slice. A field
/// that stops its time does not put them off, since that may pass at any moment.
BW_INLINE bool bw_comes_to_life(const bw_bullets *bullets, uint32_t row, bw_ticks moment) {
    const bw_ticks end = bullets->env->slice.end;
    return bw_bullet_attack(bullets, row) == BW_NONE ? moment < end
                                                     : bw_bullet_age(bullets, row, end) > 0;
}

/// The progress of a bullet that has yet to start on the slice.
bw_progress bw_progress_of(const bw_bullets *bullets, uint32_t row);

/// The moment from which a flight looks for contacts. One that was rounded up to `since` is not
/// lost.
BW_INLINE bw_ticks bw_progress_reached(const bw_progress *progress) {
    return progress->is_past ? progress->since : progress->since - 1;
}

/// What that was after its last event, before it dozed.
BW_INLINE bw_ticks bw_progress_set_out(const bw_progress *progress) {
    return bw_progress_reached(progress) - progress->dozed;
}

/// Moves a bullet on past a moment up to which nothing is left to happen to it.
BW_INLINE void bw_progress_doze(bw_progress *progress, bw_ticks moment) {
    if (progress->since <= moment) {
        progress->dozed += moment - bw_progress_reached(progress);
        progress->since = moment;
        progress->is_past = true;
    }
}

/// Fills in a flight from its `progress`. There always is an event, if only the end of the slice.
void bw_flight_plan(const bw_flight_input *in, bw_flight *flight);

/// Moves a flight's `progress` past its event, which its bullet has survived.
void bw_flight_go_on(const bw_bullets *bullets, bw_flight *flight, bw_sequel sequel);

/// Makes a contact on a flight's segment its event, if it comes before the one that it has.
void bw_flight_offer(const bw_flight_input *in, bw_flight *flight, const bw_contact *contact);

/// A bw_earliest_fn that goes by the bullet's passages.
double bw_flight_earliest(const void *view, uint32_t piece);

/// Whether a bullet is passing through anything.
bool bw_has_open_passage(const bw_passages *passages, const bw_targets *targets, uint32_t slot);

BW_INLINE bool bw_piece_stops(const bw_targets *targets, const bw_type *type, uint32_t piece) {
    return (bw_piece_groups(targets, piece) & type->def.stopped_by) != 0;
}

/// The piece that a type's passage through a piece is kept under. A passage through a compound
/// must not carry a bullet through the one part of it that stops it.
BW_INLINE uint32_t bw_passage_piece(const bw_targets *targets, const bw_type *type,
                                    uint32_t piece) {
    const uint32_t target = targets->pieces[piece].target;
    return type->def.pierce.by_part ||
                   (bw_piece_stops(targets, type, piece) && !bw_piece_stops(targets, type, target))
               ? piece
               : target;
}

/// The open passage that carries the bullet in a slot through a piece, or null.
BW_INLINE const bw_passage *bw_passage_through(const bw_passages *passages,
                                               const bw_targets *targets, uint32_t slot,
                                               const bw_type *type, uint32_t piece) {
    const bw_passage *const passage =
        bw_passages_find(passages, targets, slot, bw_passage_piece(targets, type, piece));
    const uint32_t flags = passage != NULL ? passage->flags : 0;
    return (flags & BW_PASSAGE_OPEN) != 0 &&
                   ((flags & BW_PASSAGE_SOFT) == 0 || !bw_piece_stops(targets, type, piece))
               ? passage
               : NULL;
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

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
    bw_event_log *events;
    bw_errors *errors;
    bw_stats *stats;
    bw_host *host;
    bw_firing *firing;
    bw_contact_scratch *scratch;
} bw_contact_pass;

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

#endif

// What each bullet remembers of the targets that it has met: those that it is passing through, has
// grazed or has just hit. One pool serves all bullets, so a bullet can be inside any number.
#ifndef BW_COLLISION_PASSAGES_H
#define BW_COLLISION_PASSAGES_H

#include "bullets/rows.h"
#include "collision/targets.h"

/// The targets that a bullet remembers having just hit, with those that its parents hit.
#define BW_RECENT_HITS 8u

/// Added to the slot of that other bullet, it stands for the piece of a BW_PASSAGE_SHOT.
#define BW_SHOT_BY 0x80000000u

typedef enum bw_passage_flag {
    BW_PASSAGE_OPEN = 1,    ///< The bullet is inside, and hits no more until it leaves or is `due`.
    BW_PASSAGE_GRAZED = 2,  ///< It has grazed or hit the target, and will not graze it again.
    BW_PASSAGE_RECENT = 4,  ///< Homing and child attacks pass over the target.
    BW_PASSAGE_GRAZING = 8, ///< It has grazed the target, and will again at the moment `due`.
    BW_PASSAGE_SOFT = 16,   ///< It is open for a compound's parts, but the hull still stops it.
    BW_PASSAGE_SHOT = 32,   ///< Another bullet has hit it, and may again at the moment `due`.
} bw_passage_flag;

/// One bullet's memory of one piece.
typedef struct bw_passage {
    bw_ticks due; ///< The bullet's age at which it may hit again.
    uint32_t slot, piece;
    uint32_t generation; ///< The piece's. If it has another by now, the flags mean nothing.
    uint32_t flags;
    float margin;   ///< On the bullet's radius, if it is open: a child has its parent's passage.
    uint32_t next;  ///< The bullet's next, which is older.
    uint32_t chain; ///< The next of its bucket, if it is in one.
} bw_passage;

typedef struct bw_passages {
    bw_passage *items;
    uint32_t capacity, count;
    uint32_t shots;      ///< Those of BW_PASSAGE_SHOT among them.
    uint32_t untouched;  ///< No item from this one on has ever been used.
    uint32_t first_free; ///< Of those that have, linked by `next`.
    uint32_t *buckets;
    uint32_t bucket_bits;
    bw_index_set owners; ///< The slots of the bullets that have any...
    uint32_t *heads;     ///< ...and the latest of each.
} bw_passages;

void bw_passages_carve(bw_passages *passages, bw_arena *arena, uint32_t capacity,
                       uint32_t max_bullets);

/// What a bullet remembers of a piece that is alive, or null.
const bw_passage *bw_passages_find(const bw_passages *passages, const bw_targets *targets,
                                   uint32_t slot, uint32_t piece);

/// Adds a blank passage, for which there is room, as a bullet's latest.
bw_passage *bw_passages_add(bw_passages *passages, uint32_t slot, uint32_t piece);

/// Moves a bullet's latest passage to just behind an `older` one, as when they are loaded in order.
void bw_passages_demote(bw_passages *passages, uint32_t slot, bw_passage *older);

/// Sets a flag of what a bullet remembers of a piece, and returns that; or null if the pool is
/// full.
bw_passage *bw_passages_mark(bw_passages *passages, const bw_targets *targets, uint32_t slot,
                             uint32_t piece, bw_passage_flag flag);

/// Frees a bullet's passages that have no flag left, or whose piece has gone, and keeps only its
/// latest hits. Returns whether any is open.
bool bw_passages_tidy(bw_passages *passages, const bw_targets *targets, uint32_t slot);

/// When a bullet may next hit the one in a slot; 0 if it has not yet.
bw_ticks bw_passages_shot_due(const bw_passages *passages, uint32_t slot, bw_bullet_id shooter);

/// Sets that moment, and returns its passage; or null if the pool is full.
bw_passage *bw_passages_note_shot(bw_passages *passages, uint32_t slot, bw_bullet_id shooter,
                                  bw_ticks due);

/// Frees the passages of shots whose bullets have gone.
void bw_passages_prune_shots(bw_passages *passages, const bw_rows *rows);

BW_INLINE bw_bullet_id bw_passage_shooter(const bw_passage *shot) {
    return (bw_bullet_id){shot->piece - BW_SHOT_BY, shot->generation};
}

/// Whether a passage is of a shot whose bullet lives.
BW_INLINE bool bw_passage_is_shot(const bw_passage *passage, const bw_rows *rows) {
    return passage->flags == BW_PASSAGE_SHOT &&
           bw_rows_find(rows, bw_passage_shooter(passage)) != BW_NONE;
}

/// Frees all of a bullet's passages.
void bw_passages_forget(bw_passages *passages, uint32_t slot);

/// Frees those of all bullets.
void bw_passages_clear(bw_passages *passages);

/// What is wrong with the lists or the buckets, or null.
const char *bw_passages_validate(const bw_passages *passages, const bw_index_set *bullets);

/// A bullet's latest passage, or BW_NONE.
BW_INLINE uint32_t bw_passages_first(const bw_passages *passages, uint32_t slot) {
    return passages->count > 0 && bw_bit(passages->owners.words, slot) ? passages->heads[slot]
                                                                       : BW_NONE;
}

/// Fetches a passage into the cache, unless it is BW_NONE.
BW_INLINE void bw_passage_fetch(const bw_passages *passages, uint32_t index) {
    if (index != BW_NONE) {
        bw_prefetch(&passages->items[index]);
        bw_prefetch(&passages->items[index].next);
    }
}

/// Likewise a bullet's latest.
BW_INLINE void bw_passages_fetch(const bw_passages *passages, uint32_t slot) {
    bw_passage_fetch(passages, bw_passages_first(passages, slot));
}

/// Whether a passage has a flag, and its piece is still the one that it was made for.
BW_INLINE bool bw_passage_is(const bw_passage *passage, const bw_targets *targets,
                             bw_passage_flag flag) {
    return passage != NULL && (passage->flags & flag) != 0 &&
           bw_piece_generation(targets, passage->piece) == passage->generation;
}

#endif

// Where the targets were at the ends of the last steps, for casts that compensate for lag.
#ifndef BW_WORLD_PAST_H
#define BW_WORLD_PAST_H

#include "collision/sweep.h"

/// Where a piece is and how large, relative to its target if it is a part.
typedef struct bw_stance {
    bw_transform transform;
    float scale;
} bw_stance;

/// A piece at the end of one step.
typedef struct bw_past_piece {
    bw_stance stance;
    float reach;         ///< From a target's origin to the farthest of its points.
    uint32_t generation; ///< Of its id. This is of no piece that has another by now.
    bool collides;
    bool jumped; ///< It was put where it began that step.
} bw_past_piece;

/// A ring of frames, each with a place for every piece. The latest is that of the last step.
typedef struct bw_rewind {
    bw_past_piece *items;
    uint32_t pieces;
    uint32_t capacity; ///< Of frames: 0, or one more than `max_history`.
    uint32_t latest, count;
    uint32_t used_targets, used_parts; ///< No frame has one with this index, or a higher.
} bw_rewind;

void bw_rewind_carve(bw_rewind *history, bw_arena *arena, uint32_t steps, uint32_t pieces);

/// Adds the frame of a step that is about to settle its targets.
void bw_rewind_record(bw_rewind *history, const bw_targets *targets);

/// Notes that a piece of a target has a new shape, which may reach farther than the frames say.
void bw_rewind_reshape(bw_rewind *history, const bw_targets *targets, uint32_t target);

/// The first contact of a sweep that takes no time with the targets as they were `steps` ago, or as
/// far back as the frames go.
bw_contact bw_rewind_cast(const bw_rewind *history, const bw_targets *targets,
                          const bw_sweep *sweep, double steps);

/// Notes that a frame has a piece.
BW_INLINE void bw_rewind_use(bw_rewind *history, const bw_targets *targets, uint32_t piece) {
    if (bw_piece_is_part(targets, piece)) {
        history->used_parts =
            bw_max_u32(history->used_parts, piece - bw_part_piece(targets, 0) + 1);
    } else {
        history->used_targets = bw_max_u32(history->used_targets, piece + 1);
    }
}

/// The frame of `ago` steps before the latest.
BW_INLINE bw_past_piece *bw_rewind_frame(const bw_rewind *history, uint32_t ago) {
    const uint32_t frame = (history->latest + history->capacity - ago) % history->capacity;
    return history->items + (size_t)frame * history->pieces;
}

#endif

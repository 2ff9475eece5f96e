// Where a player may go.
#ifndef BW_PREVIEW_PLAYFIELD_H
#define BW_PREVIEW_PLAYFIELD_H

#include "framing.h"

/// The player's centre stays in a box, and usually in one plane.
typedef struct playfield {
    bw_vec3 low, high;
    bw_vec3 normal; ///< Of that plane; zero if the player may move along all three axes.
} playfield;

/// The world's bounds, or all of space if it has none. Only bounds that give z a range let the
/// player leave the scene's plane, which `view` tells.
playfield playfield_of(const bw_world_def *world, const framing *view);

/// As playfield_of, but a world without bounds keeps the player in view.
playfield playfield_in_view(const bw_world_def *world, const framing *view);

/// How many times as wide `view` must be to hold the playfield, as in framing_widening_for.
float playfield_widening(const playfield *field, const framing *view);

/// The point of the box that is nearest to `point`.
bw_vec3 playfield_clamp(const playfield *field, bw_vec3 point);

/// Where a player gets to who heads from `from` toward `goal` for at most the length `reach`.
/// It slides along an edge of the box.
bw_vec3 playfield_move(const playfield *field, bw_vec3 from, bw_vec3 goal, double reach);

#endif

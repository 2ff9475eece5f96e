// The table of a bullet's columns and masks. Carving, clearing, copying, hashing, shifting the
// origin and snapshots all follow from it, so a new column needs only its line here.
#ifndef BW_BULLETS_COLUMNS_H
#define BW_BULLETS_COLUMNS_H

#include "bullets/record.h"
#include "bullets/types.h"

/// The sets that a row can be in. Only live rows are in any.
typedef enum bw_mask {
    BW_LIVE,
    BW_HIDDEN,       ///< Outside its layers' active windows.
    BW_ENTERED,      ///< It has been within the bounds.
    BW_WATCHED,      ///< It needs a flight every step: it is stuck or landed, or it heads a beam.
    BW_PASSING,      ///< It may have an open passage.
    BW_HAS_COLD,     ///< Its cold data has been set up.
    BW_HAS_PREVIOUS, ///< It changed course in the last step, so it keeps where it began that.
    BW_HAS_ARC,      ///< It follows an arc; see steering.h.
    BW_PACED,        ///< On that arc its time runs at `pace`, which is not 1.
    BW_EASING,       ///< A change of its speed or heading is under way.
    BW_IN_FIELD,     ///< It is inside a field that has changed it.
    BW_FRESH,        ///< No motion pass has covered it yet. A leaf's position columns are stale.
    BW_UNPLACED,     ///< The position columns are stale: the last pass skipped this leaf.
    BW_HAS_LOOK,     ///< Its layers gave it a colour, or hid it until it `appears`. Not hashed.
    BW_HAS_KEPT,     ///< It has numbers of its own, which follow from `kept`; see own_type.h.
    BW_FINISHED,     ///< It has been shot down or ended, and dies as its next flight begins.

    // The motion pass leaves these for the rest of its step.
    BW_TOUCHING, ///< It needs a flight.
    BW_CHANGING, ///< A timer of its falls due.
    BW_COASTING, ///< Nothing more happens to it, but its passages may have ended by the slice's
                 ///< end.
    BW_ENDING,   ///< It dies with no effect, at its `anchor` and position, and is not removed yet.
    BW_MASK_COUNT,
} bw_mask;

/// The kinds of row that have a column, as bits.
typedef enum bw_row_kind {
    BW_FREE_ROW = 1,
    BW_TREE_ROW = 2,
    BW_ANY_ROW = 3,
} bw_row_kind;

/// What a column holds, which decides how it is hashed, checked and shifted.
typedef enum bw_meaning {
    BW_MEANS_X, ///< A float coordinate in the world.
    BW_MEANS_Y,
    BW_MEANS_Z,
    BW_MEANS_FLOAT,  ///< Any other float, such as a speed.
    BW_MEANS_TICKS,  ///< A duration, as a whole number of ticks in a float.
    BW_MEANS_MOMENT, ///< A whole number of ticks, in a double.
    BW_MEANS_WORD,
    BW_MEANS_RECORD,
    BW_MEANS_BIRTH, ///< In a save it is a member of the record.
    BW_MEANS_COLD,
    BW_MEANS_KEPT, ///< Values of parameters. Formulas take any bits.
    BW_MEANS_LOOK, ///< Only drawing reads it, and takes any bits. It is saved, but not hashed.
} bw_meaning;

// `born` is when a free bullet's age was 0; for a leaf, its attack's age then.
// A free bullet is at position + velocity * t + acceleration * t^2 / 2, at t after its `anchor`,
// unless it has an arc: then it moves by `d` in `length`, and ends with the velocity `end_v`.
// `was` is where it was as the last step began, for interpolation.
// A leaf is number `leaf` in the branch of an attack that `owner` names. Its position, and its
// `turns` about the attack's Z if its block is flat, are a cache of where the last pass left it.
//
// `storage` is the column's own name, or that of an earlier one which no row has together with it.
// A row has a value if it is of a kind in `used` and is in `mask`. For the kinds in `saved`, that
// value goes into hashes and snapshots; for the others it is derived.
//
// clang-format off
#define BW_COLUMNS(X)                                                                              \
/*    type       name     storage  used         saved        mask             meaning */           \
    X(bw_record, records, records, BW_ANY_ROW,  BW_ANY_ROW,  BW_LIVE,         BW_MEANS_RECORD)     \
    X(bw_ticks,  born,    born,    BW_ANY_ROW,  BW_ANY_ROW,  BW_LIVE,         BW_MEANS_BIRTH)      \
    X(bw_cold,   cold,    cold,    BW_ANY_ROW,  BW_ANY_ROW,  BW_HAS_COLD,     BW_MEANS_COLD)       \
    X(float,     x,       x,       BW_ANY_ROW,  BW_FREE_ROW, BW_LIVE,         BW_MEANS_X)          \
    X(float,     y,       y,       BW_ANY_ROW,  BW_FREE_ROW, BW_LIVE,         BW_MEANS_Y)          \
    X(float,     z,       z,       BW_ANY_ROW,  BW_FREE_ROW, BW_LIVE,         BW_MEANS_Z)          \
    X(float,     vx,      vx,      BW_FREE_ROW, BW_FREE_ROW, BW_LIVE,         BW_MEANS_FLOAT)      \
    X(float,     vy,      vy,      BW_FREE_ROW, BW_FREE_ROW, BW_LIVE,         BW_MEANS_FLOAT)      \
    X(float,     vz,      vz,      BW_FREE_ROW, BW_FREE_ROW, BW_LIVE,         BW_MEANS_FLOAT)      \
    X(double,    anchor,  anchor,  BW_ANY_ROW,  BW_FREE_ROW, BW_LIVE,         BW_MEANS_MOMENT)     \
    X(float,     was_x,   was_x,   BW_FREE_ROW, BW_FREE_ROW, BW_HAS_PREVIOUS, BW_MEANS_X)          \
    X(float,     was_y,   was_y,   BW_FREE_ROW, BW_FREE_ROW, BW_HAS_PREVIOUS, BW_MEANS_Y)          \
    X(float,     was_z,   was_z,   BW_FREE_ROW, BW_FREE_ROW, BW_HAS_PREVIOUS, BW_MEANS_Z)          \
    X(float,     dx,      dx,      BW_FREE_ROW, BW_FREE_ROW, BW_HAS_ARC,      BW_MEANS_FLOAT)      \
    X(float,     dy,      dy,      BW_FREE_ROW, BW_FREE_ROW, BW_HAS_ARC,      BW_MEANS_FLOAT)      \
    X(float,     dz,      dz,      BW_FREE_ROW, BW_FREE_ROW, BW_HAS_ARC,      BW_MEANS_FLOAT)      \
    X(float,     end_vx,  end_vx,  BW_FREE_ROW, BW_FREE_ROW, BW_HAS_ARC,      BW_MEANS_FLOAT)      \
    X(float,     end_vy,  end_vy,  BW_FREE_ROW, BW_FREE_ROW, BW_HAS_ARC,      BW_MEANS_FLOAT)      \
    X(float,     end_vz,  end_vz,  BW_FREE_ROW, BW_FREE_ROW, BW_HAS_ARC,      BW_MEANS_FLOAT)      \
    X(float,     length,  length,  BW_FREE_ROW, BW_FREE_ROW, BW_HAS_ARC,      BW_MEANS_TICKS)      \
    X(float,     pace,    pace,    BW_FREE_ROW, BW_FREE_ROW, BW_PACED,        BW_MEANS_FLOAT)      \
    X(uint32_t,  color,   color,   BW_ANY_ROW,  BW_ANY_ROW,  BW_HAS_LOOK,     BW_MEANS_LOOK)       \
    X(float,     appears, appears, BW_ANY_ROW,  BW_ANY_ROW,  BW_HAS_LOOK,     BW_MEANS_LOOK)       \
    X(bw_kept,   kept,    kept,    BW_ANY_ROW,  BW_ANY_ROW,  BW_HAS_KEPT,     BW_MEANS_KEPT)       \
    X(uint32_t,  owner,   vx,      BW_TREE_ROW, 0,           BW_LIVE,         BW_MEANS_WORD)       \
    X(uint32_t,  leaf,    vy,      BW_TREE_ROW, 0,           BW_LIVE,         BW_MEANS_WORD)       \
    X(float,     turns,   vz,      BW_TREE_ROW, 0,           BW_LIVE,         BW_MEANS_FLOAT)      \
    X(uint32_t,  node,    was_x,   BW_TREE_ROW, 0,           BW_LIVE,         BW_MEANS_WORD)
// clang-format on

#endif

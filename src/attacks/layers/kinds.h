// The table of what each kind of layer is like.
#ifndef BW_ATTACKS_LAYERS_KINDS_H
#define BW_ATTACKS_LAYERS_KINDS_H

#include "attacks/layers/stage.h"

/// How a kind of layer counts its children.
typedef enum bw_children {
    BW_CHILDREN_ONE,
    BW_CHILDREN_COUNT, ///< By `count`, which may vary from firing to firing.
    BW_CHILDREN_PATHS, ///< By `count`, with a start and a direction for each.
    BW_CHILDREN_CELLS, ///< By the product of `cells`.
} bw_children;

/// One row of the table. Rows give every member in order, so the compiler reports a missing one.
typedef struct bw_layer_class {
    bw_op_kind op;
    bw_children children;
    bool turns; ///< Whether it turns its children, besides moving them.
    /// How far it moves and turns a child.
    bw_leverage (*leverage)(const bw_stage *stage);
    /// Checks the members that only this kind uses. May be null.
    bool (*check)(bw_errors *errors, const bw_layer *layer);
    /// Adjusts a stage to this kind, given its spread in turns. May be null.
    void (*derive)(bw_stage *stage, double spread);
} bw_layer_class;

/// The row of a kind, or null if the table has none.
const bw_layer_class *bw_layer_class_of(uint32_t kind);

#endif

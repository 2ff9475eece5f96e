// The types that one bullet of a file may be in the course of its life.
#ifndef BW_FILE_LINEAGE_H
#define BW_FILE_LINEAGE_H

#include "file/model.h"

#define BW_MAX_LINEAGE 64

typedef struct bw_lineage {
    uint32_t types[BW_MAX_LINEAGE]; ///< By their numbers in the file; the first is its own.
    uint32_t count;
    uint32_t returns; ///< How often `fire` entries may take it back to a type that it has been.
    bool is_cyclic;   ///< It may come back to one again and again.
} bw_lineage;

/// Follows the changes of a type and of those that it becomes, and the file's orders. False if
/// that leads to too many types.
bool bw_lineage_find(bw_lineage *lineage, const bw_file *file, uint32_t type);

/// Order number `index` of the file's `orders`.
static inline const bw_model_order *bw_order_at(const bw_file *file, size_t index) {
    return ((const bw_model_order *const *)file->orders.items)[index];
}

/// Whether effects end a bullet's stay as its type.
static inline bool bw_ends_stay(const bw_effects *effects) {
    return effects->end || effects->become.generation != 0;
}

/// Whether an order may pick bullets of a type.
bool bw_order_picks(const bw_model_order *order, uint32_t type);

#endif

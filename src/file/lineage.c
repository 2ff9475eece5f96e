// Walks the graph of what becomes what.
#include "file/lineage.h"

typedef struct walk {
    const bw_file *file;
    bw_lineage *lineage;
    bool is_open[BW_MAX_LINEAGE]; ///< Whether each of its types is on the way to the present one.
} walk;

bool bw_order_picks(const bw_model_order *order, uint32_t type) {
    const bw_filter *filter = &order->filter;
    bool picks = filter->type.generation ? filter->type.index == type : filter->type_count == 0;
    for (uint32_t i = 0; !picks && i < filter->type_count; i++) {
        picks = filter->types[i].index == type;
    }
    return picks;
}

/// Comes to a type, by a change that `is_once` or else may happen again.
static bool reach(walk *way, bw_bullet_type_id type, bool is_once) {
    bw_lineage *lineage = way->lineage;
    if (type.generation == 0) {
        return true;
    }
    uint32_t place = 0;
    while (place < lineage->count && lineage->types[place] != type.index) {
        place++;
    }
    if (place < lineage->count) {
        lineage->returns += way->is_open[place] && is_once;
        lineage->is_cyclic |= way->is_open[place] && !is_once;
        return true;
    }
    if (place == BW_MAX_LINEAGE) {
        return false;
    }
    lineage->types[lineage->count++] = type.index;
    way->is_open[place] = true;
    const bw_bullet_def *def = &way->file->bullets[type.index].def;
    bool fits = true;
    for (uint32_t i = 0; fits && i < def->change_count; i++) {
        fits = reach(way, def->changes[i].effects.become, false);
    }
    for (size_t i = 0; fits && i < way->file->orders.count; i++) {
        const bw_model_order *order = bw_order_at(way->file, i);
        fits =
            !bw_order_picks(order, type.index) || reach(way, order->effects.become, order->is_once);
    }
    way->is_open[place] = false;
    return fits;
}

bool bw_lineage_find(bw_lineage *lineage, const bw_file *file, uint32_t type) {
    *lineage = (bw_lineage){.count = 0};
    return reach(&(walk){.file = file, .lineage = lineage}, (bw_bullet_type_id){type, 1}, false);
}

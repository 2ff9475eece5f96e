// Fields and orders, in the form that the kernels read. An order is a cancel, or a change of the
// bullets that a filter picks. Each bullet obeys them in turn, however far behind it is.
#ifndef BW_GPU_TABLES_ZONES_H
#define BW_GPU_TABLES_ZONES_H

#include "gpu/tables/layout.h"
#include "gpu/tables/types.h"

#include <bulletweave/queries.h>

#define BW_FIELD_BITS 32

typedef struct bw_zones {
    bw_gpu_types *types;
    unsigned char *ring;
    bw_index_set changed; ///< In quads.
    uint32_t first, end;  ///< The orders that a bullet may yet obey, in quads since the start.
    bool puts_on_arcs;    ///< Whether any zone has done so since this was cleared.
    uint32_t owners[BW_FIELD_BITS]; ///< The generation of the field that had each bit, or 0.
} bw_zones;

void bw_zones_carve(bw_zones *zones, bw_arena *arena, bw_gpu_types *types);

/// Adds an order, as bw_backend.order; or refuses. What it needs is kept `until` then.
bool bw_zones_order(bw_zones *zones, const bw_filter *filter, const bw_effects *effects,
                    bw_ticks moment, bw_stamp until);

/// Writes the fields of the world's running step to `quads`, and completes `span`.
void bw_zones_encode_fields(bw_zones *zones, unsigned char *quads, bw_gpu_span *span,
                            bw_stamp until);

/// Whether a zone acts on a bullet, as in zones.glsl.
bool bw_zone_takes(const bw_gpu_zone *zone, uint32_t type_generation, uint32_t team);

/// The even movement and turn between two poses.
bw_gpu_track bw_track_between(const bw_transform *from, const bw_transform *to);

#endif

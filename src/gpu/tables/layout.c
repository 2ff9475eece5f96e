// Adds up the parts of each buffer.
#include "gpu/tables/layout.h"

#include "gpu/tables/boxes.h"

/// The most shots in one upload.
#define MOST_BIRTHS 131072u
/// The most pages that are read back at once.
#define MOST_READ_PAGES 512u

_Static_assert(sizeof(bw_gpu_record) == (size_t)BW_RECORD_QUADS * BW_QUAD &&
                   sizeof(bw_gpu_happening) == (size_t)BW_HAPPENING_QUADS * BW_QUAD,
               "the kernels count these in quads");
_Static_assert(offsetof(bw_gpu_piece, gone_at) == (size_t)(BW_PIECE_FLAGS_QUAD + 1) * BW_QUAD &&
                   offsetof(bw_gpu_piece, flags) + 4 == offsetof(bw_gpu_piece, gone_at),
               "judge.glsl writes these");
_Static_assert((sizeof(bw_gpu_type) | sizeof(bw_gpu_change) | sizeof(bw_gpu_arm) |
                sizeof(bw_gpu_stage) | sizeof(bw_gpu_piece) | sizeof(bw_gpu_zone) |
                sizeof(bw_gpu_span) | sizeof(bw_gpu_birth) | sizeof(bw_gpu_candidate) |
                sizeof(bw_gpu_answer) | sizeof(bw_gpu_death) | sizeof(bw_gpu_reading) |
                offsetof(bw_gpu_constants, bounds_min) | offsetof(bw_gpu_constants, planes)) %
                       BW_QUAD ==
                   0,
               "GLSL aligns these to a quad");

/// Takes `count` items of `size` bytes from a buffer of which `*used` bytes are taken, and returns
/// the place of the first among items of that size.
static uint32_t take_items(uint64_t *used, uint64_t count, size_t size) {
    const uint64_t place = (*used + size - 1) / size;
    *used = (place + count) * size;
    return (uint32_t)place;
}

/// Likewise in the tables, and returns an address.
static uint32_t take_table(uint64_t *used, uint64_t count, uint64_t size) {
    return take_items(used, bw_quads_for(count * size), BW_QUAD);
}

static uint64_t lay_out_step(bw_gpu_layout *layout, const bw_world_def *world) {
    bw_gpu_span *const span = &layout->span;
    uint64_t used = sizeof *span;
    span->boxes = take_table(&used, bw_most_boxes(world->max_targets), sizeof(bw_gpu_box));
    span->fields =
        take_table(&used, (uint64_t)world->max_fields * BW_ZONE_QUADS(BW_MAX_FIELD_TYPES), BW_QUAD);
    span->pieces = take_table(&used, layout->piece_count + 1, sizeof(bw_gpu_piece));
    return used;
}

static void lay_out_tables(bw_gpu_layout *layout, const bw_world *world, const bw_gpu_def *def) {
    const uint32_t versions = world->types.versions.taken.capacity + 1;
    const uint64_t step_size = lay_out_step(layout, &world->env.def);
    bw_gpu_constants *const constants = &layout->constants;
    uint64_t *const used = &layout->tables_size;
    constants->types = take_table(used, versions, sizeof(bw_gpu_type));
    constants->arms = take_table(used, def->max_branches + 1, sizeof(bw_gpu_arm));
    constants->order_ring = take_table(used, BW_ORDER_RING_QUADS, BW_QUAD);
    constants->oversized = take_table(used, BW_MAX_OVERSIZED, sizeof(bw_gpu_oversized));
    constants->cells = take_table(used, 1u << (world->broadphase.most_bits - 5), sizeof(uint32_t));
    constants->pages =
        take_table(used, bw_groups_for(def->max_bullets, BW_PAGE_SLOTS), sizeof(uint32_t));
    constants->commands = take_table(used, versions, sizeof(bw_gpu_command));
    constants->command_places = take_table(used, versions, sizeof(uint32_t));
    constants->history = take_table(used, def->max_lag, step_size);
    constants->step_size = (uint32_t)(step_size / BW_QUAD);
    layout->heap = take_table(used, def->max_pattern_bytes, 1);
}

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

bw_gpu_layout bw_gpu_lay_out(const bw_world *world, const bw_gpu_def *def) {
    const uint64_t counts = (world->types.versions.taken.capacity + 1ull) * sizeof(uint32_t);
    bw_gpu_layout layout = {.piece_count = world->env.def.max_targets + world->env.def.max_parts +
                                           def->max_moving_attacks,
                            .state_size = sizeof(bw_gpu_state) + counts,
                            .report_size = sizeof(bw_gpu_summary) + counts};
    bw_gpu_constants *const constants = &layout.constants;
    lay_out_tables(&layout, world, def);
    constants->wears = take_items(
        &layout.state_size, def->latency > 0 ? layout.piece_count - def->max_moving_attacks : 0,
        sizeof(bw_gpu_wear));
    constants->queued_happenings =
        take_items(&layout.state_size, def->max_queued_hits, sizeof(bw_gpu_happening));

    const uint64_t pages =
        bw_min_u32(bw_groups_for(def->max_bullets, BW_PAGE_SLOTS), MOST_READ_PAGES);
    layout.spare_size = larger(layout.report_size, pages * BW_PAGE_SLOTS * sizeof(bw_gpu_reading));
    constants->reported_candidates =
        take_items(&layout.report_size, def->max_candidates, sizeof(bw_gpu_candidate));
    constants->reported_happenings =
        take_items(&layout.report_size, def->max_hit_events, sizeof(bw_gpu_happening));
    constants->reported_deaths =
        take_items(&layout.report_size, def->max_death_events, sizeof(bw_gpu_death));
    layout.batch_size = larger(bw_min_u32(def->max_bullets, MOST_BIRTHS) * sizeof(bw_gpu_birth),
                               def->max_candidates * sizeof(bw_gpu_answer));
    return layout;
}

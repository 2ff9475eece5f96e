// Turns a step's targets into pieces, a hierarchy and a broadphase for the kernels.
#include "gpu/tables/history.h"

#include "attacks/homing.h"
#include "gpu/tables/boxes.h"

#include <string.h>

/// The share of its way by which a target is taken to stray from a straight line.
#define STRAY 0.25

_Static_assert(BW_GPU_REACTION == BW_REACTION, "steering.glsl chooses as the core does");

static uint32_t count_nodes(const bw_bvh *bvh) {
    return bvh->first[bvh->level_count];
}

void bw_history_carve(bw_history *history, bw_arena *arena, bw_world *world, const bw_gpu_def *def,
                      const bw_gpu_layout *layout) {
    const bw_world_def *const capacities = &world->env.def;
    const bw_ticks now = world->env.step.end;
    *history = (bw_history){.max_lag = def->max_lag, .addresses = layout->span};
    history->steps = bw_arena_take(arena, def->max_lag, sizeof(bw_past));
    for (uint32_t i = 0; i < def->max_lag; i++) {
        bw_past past = {.span = {now, now}};
        past.moves = bw_arena_take(arena, def->max_moving_attacks, sizeof(bw_move));
        past.fields = bw_arena_take(arena, layout->span.pieces - layout->span.fields, BW_QUAD);
        bw_targets_carve(&past.targets, arena, &world->meshes, world->env.simd,
                         capacities->max_targets, capacities->max_parts);
        if (history->steps != NULL) {
            history->steps[i] = past;
        }
    }
    history->pieces = bw_arena_take(arena, layout->piece_count, sizeof(bw_gpu_piece));
    history->boxes =
        bw_arena_take(arena, bw_most_boxes(capacities->max_targets), sizeof(bw_gpu_box));
    const uint32_t pieces = capacities->max_targets + capacities->max_parts;
    history->wears = bw_arena_take(arena, pieces, sizeof(bw_heard_wear));
    if (history->wears != NULL) {
        memset(history->wears, 0, pieces * sizeof(bw_heard_wear));
    }
    bw_broadphase_carve(&history->broadphase, arena, capacities->max_targets);
    history->broadphase.revision = world->targets.revision - 1;
}

static uint32_t address_of(const bw_gpu_constants *constants) {
    return constants->history + constants->step % constants->max_lag * constants->step_size;
}

/// The latest step, with no boxes or fields yet.
static bw_gpu_span span_for(const bw_history *history, const bw_gpu_constants *constants) {
    const uint32_t address = address_of(constants);
    const bw_gpu_span *const from = &history->addresses;
    return (bw_gpu_span){.start = constants->start,
                         .end = constants->end,
                         .pieces = address + from->pieces,
                         .boxes = address + from->boxes,
                         .boxes_end = address + from->boxes,
                         .target_count = history->target_end,
                         .substep_phase = (uint32_t)(constants->start % BW_SUBSTEP),
                         .fields = address + from->fields,
                         .fields_end = address + from->fields};
}

static void upload_span(const bw_history *history, bw_past *past, bw_device *device,
                        uint32_t address) {
    bw_gpu_span *const span = &past->encoded;
    const uint32_t boxes = bw_boxes_encode(&past->targets, span->boxes, history->boxes);
    span->boxes_end = span->boxes + boxes * BW_QUADS_OF(bw_gpu_box);
    bw_upload_table(device, address, span, sizeof *span);
    bw_upload_table(device, span->boxes, history->boxes, boxes * sizeof(bw_gpu_box));
    bw_upload_table(device, span->fields, past->fields,
                    (size_t)(span->fields_end - span->fields) * BW_QUAD);
}

void bw_history_start(const bw_history *history, bw_device *device,
                      const bw_gpu_constants *constants) {
    history->steps[0].encoded = span_for(history, constants);
    upload_span(history, &history->steps[0], device, address_of(constants));
}

static bw_gpu_piece piece_of(const bw_world *world, uint32_t index) {
    const bw_piece *const piece = &world->targets.pieces[index];
    bw_gpu_piece encoded = {.track = bw_track_between(&piece->from, &piece->to),
                            .a = piece->solid.a,
                            .kind = piece->solid.kind,
                            .b = piece->solid.b,
                            .radius = piece->solid.radius,
                            .target = piece->target,
                            .next = piece->next,
                            .generation = bw_piece_generation(&world->targets, index),
                            .groups = world->targets.items[piece->target].groups,
                            .flags =
                                bw_piece_collides(&world->targets, index) ? BW_PIECE_COLLIDES : 0};
    if (encoded.kind == BW_SHAPE_HOST && !bw_host_casts(&world->host, &world->targets)) {
        encoded.kind = BW_SHAPE_SPHERE;
    } else if (encoded.kind == BW_SHAPE_MESH) {
        const bw_extent extent = bw_solid_extent(&world->meshes, &piece->solid);
        encoded.center = bw_vec3_from(extent.center);
        encoded.bounds = (float)extent.radius;
    }
    return encoded;
}

static bw_vec3 corner(const float axes[3]) {
    return (bw_vec3){axes[0], axes[1], axes[2]};
}

static bw_ticks gone_at(const bw_targets *targets, uint32_t piece) {
    const bw_target *const item = &targets->items[targets->pieces[piece].target];
    if (bw_piece_collides(targets, piece)) {
        return BW_NEVER;
    }
    return item->enabled && item->broke_at > 0 ? item->broke_at : -2 * BW_REACTION;
}

/// Writes the pieces of a target, and returns its groups if it collides and has a remote shape.
static uint32_t encode_target(bw_history *history, const bw_world *world, uint32_t target) {
    const bw_targets *const targets = &world->targets;
    const bw_target *const item = &targets->items[target];
    bw_gpu_piece *const pieces = history->pieces;
    bool has_remote = false;
    for (uint32_t i = target; i != BW_NONE; i = pieces[i].next) {
        pieces[i] = piece_of(world, i);
        pieces[i].gone_at = gone_at(targets, i);
        bw_wear_encode(&history->wears[i], targets->pieces[i].health, &pieces[i]);
        history->can_break |= bw_piece_collides(targets, i) && bw_piece_is_breakable(targets, i);
        has_remote |= bw_shape_is_remote(pieces[i].kind) && bw_piece_collides(targets, i);
    }
    for (uint32_t i = target; has_remote && i != BW_NONE; i = pieces[i].next) {
        pieces[i].flags |= BW_PIECE_REMOTE;
    }
    bw_gpu_piece *const own = &pieces[target];
    own->low = corner(targets->boxes[target].low);
    own->high = corner(targets->boxes[target].high);
    own->team = item->team;
    own->whole_center = bw_whole_center(item);
    own->whole_radius = (float)bw_min((double)item->radius, 10.0 * (double)BW_FARTHEST);
    own->flags |= item->grazes_on_entry ? BW_PIECE_GRAZES_ON_ENTRY : 0;
    own->graze_radius = item->graze_radius;
    // The kernels count no further ahead than some twenty minutes.
    const bw_ticks every = bw_ticks_from((double)item->graze_every) >> BW_COARSE_BITS;
    own->graze_every =
        item->graze_every > 0.0f && every < INT32_MAX / 2 ? (uint32_t)bw_later(every, 1) : 0;
    return has_remote ? own->groups : 0;
}

static uint32_t end_of(const bw_pool *pool, uint32_t end) {
    for (uint32_t i = bw_pool_next(pool, end); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        end = i + 1;
    }
    return end;
}

/// Writes every target's pieces, and returns the groups of the remote ones.
static uint32_t encode_targets(bw_history *history, const bw_world *world) {
    const bw_targets *const targets = &world->targets;
    history->target_end = end_of(&targets->pool, history->target_end);
    history->part_end = end_of(&targets->parts, history->part_end);
    memset(history->pieces, 0, history->target_end * sizeof(bw_gpu_piece));
    memset(history->pieces + bw_part_piece(targets, 0), 0,
           history->part_end * sizeof(bw_gpu_piece));
    history->can_break = false;
    uint32_t remote_groups = 0;
    for (uint32_t i = bw_pool_next(&targets->pool, 0); i != BW_NONE;
         i = bw_pool_next(&targets->pool, i + 1)) {
        remote_groups |= encode_target(history, world, i);
    }
    return remote_groups;
}

static void upload_pieces(const bw_history *history, bw_device *device,
                          const bw_gpu_constants *constants, uint32_t first, uint32_t count) {
    bw_upload_table(device,
                    address_of(constants) + history->addresses.pieces +
                        first * BW_QUADS_OF(bw_gpu_piece),
                    history->pieces + first, count * sizeof(bw_gpu_piece));
}

void bw_history_mark_break(bw_history *history, bw_device *device,
                           const bw_gpu_constants *constants, uint32_t piece, bw_ticks moment,
                           uint32_t slot) {
    bw_gpu_piece *const own = &history->pieces[piece];
    own->gone_at = moment;
    own->flags = own->flags % (1u << BW_PIECE_BREAKER_SHIFT) | slot << BW_PIECE_BREAKER_SHIFT;
    device->calls.barrier(device); // It may have just been uploaded.
    upload_pieces(history, device, constants, piece, 1);
}

static void record_movers(bw_history *history, const bw_recording *with, bw_move *moves) {
    bw_movers *const movers = with->movers;
    uint32_t end = 0;
    for (uint32_t i = bw_pool_next(&movers->pool, 0); i != BW_NONE;
         i = bw_pool_next(&movers->pool, i + 1)) {
        moves[i] = bw_mover_advance(&movers->items[i], with->world);
        history->pieces[movers->first_piece + i] =
            (bw_gpu_piece){.track = bw_track_between(&moves[i].from, &moves[i].to)};
        end = i + 1;
    }
    upload_pieces(history, with->device, with->constants, movers->first_piece, end);
}

static void copy_pool(bw_pool *copy, const bw_pool *pool, uint32_t end) {
    for (uint32_t i = 0; i < end; i++) {
        bw_index_set_put(&copy->taken, i, bw_index_set_has(&pool->taken, i));
    }
    memcpy(copy->generations, pool->generations, end * sizeof(uint32_t));
}

void bw_history_copy_targets(const bw_history *history, bw_targets *copy,
                             const bw_targets *targets) {
    const uint32_t first_part = bw_part_piece(targets, 0);
    copy_pool(&copy->pool, &targets->pool, history->target_end);
    copy_pool(&copy->parts, &targets->parts, history->part_end);
    memcpy(copy->pieces, targets->pieces, history->target_end * sizeof(bw_piece));
    memcpy(copy->pieces + first_part, targets->pieces + first_part,
           history->part_end * sizeof(bw_piece));
    memcpy(copy->items, targets->items, history->target_end * sizeof(bw_target));
    memcpy(copy->order, targets->order, targets->bvh.item_count * sizeof(bw_bvh_item));
    memcpy(copy->groups, targets->groups, count_nodes(&targets->bvh) * sizeof(uint32_t[BW_LANES]));
    copy->bvh = targets->bvh;
    copy->revision = targets->revision;
}

/// Grows a target's box by where it may get to in `lookahead` steps.
static bw_box grown(bw_box box, const bw_gpu_piece *own, double lookahead) {
    const bw_vec way =
        bw_scale(bw_sub(bw_vec_from(own->track.to), bw_vec_from(own->track.from)), lookahead);
    const double reach = bw_length(bw_vec_from(own->whole_center)) + (double)own->whole_radius;
    const double swing = reach * bw_min(BW_TAU * (double)own->track.turns * lookahead, 2.0);
    const double stray = STRAY * bw_length(way) + swing;
    const bw_vec margin = {stray, stray, stray};
    const bw_vec zero = {0.0, 0.0, 0.0};
    return bw_box_of(bw_sub(bw_add(bw_vec_from(corner(box.low)), bw_vec_min(way, zero)), margin),
                     bw_add(bw_add(bw_vec_from(corner(box.high)), bw_vec_max(way, zero)), margin));
}

/// Copies the targets for later answers and blasts, with boxes that find candidates in time.
static void keep(const bw_history *history, bw_targets *copy, const bw_targets *targets,
                 double lookahead) {
    bw_history_copy_targets(history, copy, targets);
    for (uint32_t i = 0; i < copy->bvh.item_count; i++) {
        const uint32_t target = copy->order[i].index;
        const bw_gpu_piece *const own = &history->pieces[target];
        const bool looks_ahead =
            target < history->target_end && (own->flags & BW_PIECE_REMOTE) != 0;
        copy->boxes[target] =
            looks_ahead ? grown(targets->boxes[target], own, lookahead) : targets->boxes[target];
        bw_bvh_put(copy->nodes, i, &copy->boxes[target]);
    }
    (void)bw_bvh_refit(&copy->bvh, copy->nodes);
    for (uint32_t i = 0; i < history->target_end; i++) {
        copy->items[i].tree = 0; // The hierarchies of parts are not copied.
    }
}

static bw_gpu_oversized oversized_of(const bw_oversized *oversized) {
    return (bw_gpu_oversized){.low = corner(oversized->box.low),
                              .slab_low = oversized->has_slab ? oversized->low : -BW_FAR,
                              .high = corner(oversized->box.high),
                              .slab_high = oversized->has_slab ? oversized->high : BW_FAR,
                              .normal = oversized->normal,
                              .groups = oversized->groups};
}

static uint32_t upload_oversized(const bw_broadphase *broadphase, bw_device *device,
                                 uint32_t address) {
    bw_gpu_oversized oversized[BW_MAX_OVERSIZED];
    uint32_t count = broadphase->oversized_count;
    if (count > BW_MAX_OVERSIZED) {
        const bw_oversized everywhere = {
            .box = {{-BW_FAR, -BW_FAR, -BW_FAR}, {BW_FAR, BW_FAR, BW_FAR}},
            .groups = broadphase->groups};
        oversized[0] = oversized_of(&everywhere);
        count = 1;
    } else {
        for (uint32_t i = 0; i < count; i++) {
            oversized[i] = oversized_of(&broadphase->oversized[i]);
        }
    }
    bw_upload_table(device, address, oversized, count * sizeof(bw_gpu_oversized));
    return count;
}

static void update_broadphase(bw_history *history, bw_device *device, bw_targets *targets,
                              bw_gpu_constants *constants) {
    bw_broadphase *const broadphase = &history->broadphase;
    const uint32_t revision = broadphase->revision;
    bw_broadphase_update(broadphase, targets, &(bw_workers){.count = 0},
                         (bw_traffic){history->reach, BW_GROUP_ALL});
    if (broadphase->revision == revision && broadphase->reach == constants->reach) {
        return;
    }
    constants->mask_x = broadphase->masks[0];
    constants->mask_y = broadphase->masks[1];
    constants->mask_z = broadphase->masks[2];
    constants->shift_y = broadphase->shifts[1];
    constants->shift_z = broadphase->shifts[2];
    constants->grid_groups = broadphase->grid_groups;
    constants->inverse_cell = broadphase->inverse_cell;
    constants->reach = broadphase->reach;
    constants->oversized_count = upload_oversized(broadphase, device, constants->oversized);
    if (broadphase->grid_groups != 0) {
        const size_t cells = (size_t)(broadphase->masks[2] + 1) << broadphase->shifts[2];
        bw_upload_table(device, constants->cells, broadphase->cells,
                        (cells + 31) / 32 * sizeof(uint32_t));
    }
}

void bw_history_record(bw_history *history, const bw_recording *with) {
    const bw_world *const world = with->world;
    bw_gpu_constants *const constants = with->constants;
    const uint32_t step = ++constants->step;
    bw_past *const past = bw_history_at(history, step);
    constants->start = world->env.step.start;
    constants->end = world->env.step.end;
    constants->remote_groups = encode_targets(history, world);
    past->span = world->env.step;
    past->has_remote = constants->remote_groups != 0;
    past->orders = with->zones->end;
    history->remote_until = past->has_remote ? step + history->max_lag : history->remote_until;
    history->breaks_until = history->can_break ? step + history->max_lag : history->breaks_until;
    keep(history, &past->targets, &world->targets, (double)constants->lookahead);

    past->encoded = span_for(history, constants);
    bw_zones_encode_fields(with->zones, past->fields, &past->encoded,
                           (bw_stamp){constants->round + 1, step + history->max_lag});
    constants->field_flags = past->encoded.field_flags;
    upload_span(history, past, with->device, address_of(constants));
    upload_pieces(history, with->device, constants, 0, history->target_end);
    upload_pieces(history, with->device, constants, bw_part_piece(&world->targets, 0),
                  history->part_end);
    record_movers(history, with, past->moves);
    update_broadphase(history, with->device, &past->targets, constants);
}

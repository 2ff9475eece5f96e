// Turns a step's targets into pieces, a hierarchy and a broadphase for the kernels.
#include "gpu/history.h"

#include "gpu/slots.h"

#include <string.h>

/// The share of its way by which a target is taken to stray from a straight line.
#define STRAY 0.25

_Static_assert(BW_LANES == 8 && sizeof(bw_bvh_item) == 16, "search.glsl walks the hierarchy");

static uint32_t count_nodes(const bw_bvh *bvh) {
    return bvh->first[bvh->level_count];
}

void bw_history_carve(bw_history *history, bw_arena *arena, bw_world *world,
                      const bw_gpu_def *def) {
    const uint32_t targets = world->env.def.max_targets;
    const bw_bvh largest = bw_bvh_layout(targets);
    *history =
        (bw_history){.max_lag = def->max_lag,
                     .piece_count = targets + world->env.def.max_parts + def->max_moving_attacks};
    history->steps = bw_arena_take(arena, def->max_lag, sizeof(bw_past));
    for (uint32_t i = 0; i < def->max_lag; i++) {
        bw_past past = {.moves = bw_arena_take(arena, def->max_moving_attacks, sizeof(bw_move))};
        bw_targets_carve(&past.targets, arena, &world->meshes, world->env.simd, targets,
                         world->env.def.max_parts);
        if (history->steps != NULL) {
            history->steps[i] = past;
        }
    }
    history->pieces = bw_arena_take(arena, history->piece_count, sizeof(bw_gpu_piece));
    bw_broadphase_carve(&history->broadphase, arena, targets);
    history->broadphase.revision = world->targets.revision - 1;
    history->pages = 1u << (history->broadphase.most_bits - 5);
    history->first_step = history->pages + bw_groups_for(def->max_bullets, BW_PAGE_SLOTS);
    history->step_words =
        (uint32_t)((targets * sizeof(bw_bvh_item) + count_nodes(&largest) * sizeof(bw_bvh_node)) /
                   4);
}

uint64_t bw_history_scene_size(const bw_history *history) {
    return bw_scene_offset(history->first_step) +
           (uint64_t)history->max_lag * history->step_words * sizeof(uint32_t);
}

static void upload_span(const bw_history *history, bw_device *device, uint32_t step,
                        const bw_targets *targets) {
    const uint32_t index = step % history->max_lag;
    const uint32_t order = history->first_step + index * history->step_words;
    const size_t order_size = targets->bvh.item_count * sizeof(bw_bvh_item);
    bw_gpu_span span = {.start = history->steps[index].span.start,
                        .end = history->steps[index].span.end,
                        .pieces = index * history->piece_count,
                        .order = order,
                        .nodes = order + (uint32_t)(order_size / 4),
                        .level_count = targets->bvh.level_count};
    memcpy(span.first, targets->bvh.first, sizeof span.first);
    bw_device_upload(device, BW_BINDING_SCENE, index * sizeof span, &span, sizeof span);
    bw_device_upload(device, BW_BINDING_SCENE, bw_scene_offset(order), targets->order, order_size);
    bw_device_upload(device, BW_BINDING_SCENE, bw_scene_offset(span.nodes), targets->nodes,
                     count_nodes(&targets->bvh) * sizeof(bw_bvh_node));
}

void bw_history_start(bw_history *history, bw_device *device, bw_ticks now) {
    history->steps[0].span = (bw_span){now, now};
    upload_span(history, device, 0, &history->steps[0].targets);
}

static bw_gpu_track track_of(const bw_transform *from, const bw_transform *to) {
    bw_gpu_track track = {.rotation = from->rotation, .from = from->position, .to = to->position};
    if (!bw_quat_equal(from->rotation, to->rotation)) {
        const bw_rotation start = bw_rotation_from(from->rotation);
        const bw_rotation end = bw_rotation_from(to->rotation);
        const bw_rotation turn = bw_rotation_mul(end, bw_rotation_inverse(start));
        const bw_vec axis = bw_unit_or(turn.v, bw_vec_of(0.0, 0.0, 1.0));
        track.axis = bw_vec3_from(bw_scale(axis, turn.w < 0.0 ? -1.0 : 1.0));
        track.turns = (float)(bw_angle_between(start, end) / BW_TAU);
    }
    return track;
}

static bool is_remote(uint32_t kind) {
    return kind == BW_SHAPE_MESH || kind == BW_SHAPE_HOST;
}

static bw_gpu_piece piece_of(const bw_world *world, uint32_t index) {
    const bw_piece *const piece = &world->targets.pieces[index];
    bw_gpu_piece encoded = {.track = track_of(&piece->from, &piece->to),
                            .a = piece->solid.a,
                            .kind = piece->solid.kind,
                            .b = piece->solid.b,
                            .radius = piece->solid.radius,
                            .target = piece->target,
                            .next = piece->next,
                            .generation = bw_piece_generation(&world->targets, index),
                            .reach = (float)bw_min((double)piece->reach, (double)BW_FAR),
                            .is_broken = piece->health <= 0.0f};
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

/// Writes the pieces of a target, and returns its groups if it collides and has a remote shape.
static uint32_t encode_target(bw_history *history, const bw_world *world, uint32_t target) {
    const bw_targets *const targets = &world->targets;
    const bw_target *const item = &targets->items[target];
    bw_gpu_piece *const pieces = history->pieces;
    bool has_remote = false;
    for (uint32_t i = target; i != BW_NONE; i = pieces[i].next) {
        pieces[i] = piece_of(world, i);
        has_remote = has_remote || (is_remote(pieces[i].kind) && !pieces[i].is_broken);
    }
    for (uint32_t i = target; i != BW_NONE; i = pieces[i].next) {
        pieces[i].is_remote = has_remote;
    }
    bw_gpu_piece *const own = &pieces[target];
    own->low = corner(targets->boxes[target].low);
    own->high = corner(targets->boxes[target].high);
    own->groups = bw_piece_collides(targets, target) ? item->groups : 0;
    own->team = item->team;
    own->whole_center = item->center;
    own->whole_radius = (float)bw_min((double)item->radius, 10.0 * (double)BW_FARTHEST);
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
    uint32_t remote_groups = 0;
    for (uint32_t i = bw_pool_next(&targets->pool, 0); i != BW_NONE;
         i = bw_pool_next(&targets->pool, i + 1)) {
        remote_groups |= encode_target(history, world, i);
    }
    return remote_groups;
}

static void upload_pieces(const bw_history *history, bw_device *device, uint32_t step,
                          uint32_t first, uint32_t count) {
    const size_t base = (size_t)(step % history->max_lag) * history->piece_count;
    bw_device_upload(device, BW_BINDING_PIECES, (base + first) * sizeof(bw_gpu_piece),
                     history->pieces + first, count * sizeof(bw_gpu_piece));
}

static void record_movers(bw_history *history, bw_device *device, const bw_world *world,
                          bw_movers *movers, uint32_t step) {
    bw_move *const moves = bw_history_at(history, step)->moves;
    uint32_t end = 0;
    for (uint32_t i = bw_pool_next(&movers->pool, 0); i != BW_NONE;
         i = bw_pool_next(&movers->pool, i + 1)) {
        moves[i] = bw_mover_advance(&movers->items[i], world);
        history->pieces[movers->first_piece + i] =
            (bw_gpu_piece){.track = track_of(&moves[i].from, &moves[i].to)};
        end = i + 1;
    }
    upload_pieces(history, device, step, movers->first_piece, end);
}

static void copy_pool(bw_pool *copy, const bw_pool *pool, uint32_t end) {
    for (uint32_t i = 0; i < end; i++) {
        bw_index_set_put(&copy->taken, i, bw_index_set_has(&pool->taken, i));
    }
    memcpy(copy->generations, pool->generations, end * sizeof(uint32_t));
}

static void copy_targets(const bw_history *history, bw_targets *copy, const bw_targets *targets) {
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

/// Copies the targets for later answers, with boxes that find candidates in time.
static void keep(const bw_history *history, bw_targets *copy, const bw_targets *targets,
                 double lookahead) {
    copy_targets(history, copy, targets);
    for (uint32_t i = 0; i < copy->bvh.item_count; i++) {
        const uint32_t target = copy->order[i].index;
        const bw_gpu_piece *const own = &history->pieces[target];
        const bool looks_ahead = target < history->target_end && own->is_remote && own->groups != 0;
        copy->boxes[target] =
            looks_ahead ? grown(targets->boxes[target], own, lookahead) : targets->boxes[target];
        bw_bvh_put(copy->nodes, i, &copy->boxes[target]);
    }
    (void)bw_bvh_refit(&copy->bvh, copy->nodes);
    // Answers are only about remote shapes.
    for (uint32_t i = bw_pool_next(&copy->pool, 0); i != BW_NONE;
         i = bw_pool_next(&copy->pool, i + 1)) {
        copy->items[i].enabled = copy->items[i].enabled && history->pieces[i].is_remote;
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

static uint32_t upload_oversized(const bw_broadphase *broadphase, bw_device *device) {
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
    bw_device_upload(device, BW_BINDING_SCENE, offsetof(bw_gpu_scene, oversized), oversized,
                     count * sizeof(bw_gpu_oversized));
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
    constants->oversized_count = upload_oversized(broadphase, device);
    if (broadphase->grid_groups != 0) {
        const size_t cells = (size_t)(broadphase->masks[2] + 1) << broadphase->shifts[2];
        bw_device_upload(device, BW_BINDING_SCENE, bw_scene_offset(0), broadphase->cells,
                         cells / 8);
    }
}

void bw_history_record(bw_history *history, bw_device *device, bw_world *world, bw_movers *movers,
                       bw_gpu_constants *constants) {
    const uint32_t step = ++constants->step;
    bw_past *const past = bw_history_at(history, step);
    bw_targets *targets = &world->targets;
    constants->start = world->env.step.start;
    constants->end = world->env.step.end;
    constants->remote_groups = encode_targets(history, world);
    past->span = world->env.step;
    past->has_remote = constants->remote_groups != 0;
    past->sifted = 0;
    if (past->has_remote) {
        history->remote_until = step + history->max_lag;
        keep(history, &past->targets, targets, (double)constants->lookahead);
        targets = &past->targets;
    }
    upload_pieces(history, device, step, 0, history->target_end);
    upload_pieces(history, device, step, bw_part_piece(targets, 0), history->part_end);
    record_movers(history, device, world, movers, step);
    upload_span(history, device, step, targets);
    update_broadphase(history, device, targets, constants);
}

/// Hides the pieces of a target that the kernels sweep, and those that have gone.
static void sift(bw_targets *targets, const bw_targets *now, uint32_t target) {
    for (uint32_t i = target; i != BW_NONE; i = targets->pieces[i].next) {
        bw_piece *const piece = &targets->pieces[i];
        if (is_remote(piece->solid.kind) &&
            bw_piece_generation(targets, i) == bw_piece_generation(now, i)) {
            continue;
        }
        piece->solid = bw_solid_from(NULL, &(bw_shape){.kind = BW_SHAPE_NONE});
        piece->health = i == target ? piece->health : 0.0f;
    }
}

const bw_targets *bw_history_remote(bw_history *history, const bw_targets *now, uint32_t step,
                                    uint32_t round) {
    bw_past *const past = bw_history_at(history, step);
    if (!past->has_remote) {
        return NULL;
    }
    if (past->sifted != round) {
        past->sifted = round;
        for (uint32_t i = bw_pool_next(&past->targets.pool, 0); i != BW_NONE;
             i = bw_pool_next(&past->targets.pool, i + 1)) {
            sift(&past->targets, now, i);
        }
    }
    return &past->targets;
}

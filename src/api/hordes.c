// Moves many targets in one call, on the workers.
#include "api/call.h"
#include "base/strided.h"

/// The moves of one call that a thread claims at once.
#define GRAIN 2048u

/// The arguments of bw_targets_move.
typedef struct moves {
    bw_targets *world;
    const bw_target_id *targets;
    size_t count;
    const bw_vec3 *positions;
    size_t position_stride;
    const bw_quat *rotations;
    size_t rotation_stride;
    uint32_t findings; ///< Bits of move_finding.
} moves;

typedef enum move_finding {
    MOVE_IS_SUSPECT = 1,
    MOVE_IS_OUT_OF_ORDER = 2, ///< So a target may come twice, and its last move must win.
} move_finding;

static void screen_moves(void *data, uint32_t first, uint32_t end) {
    moves *const shared = data;
    const moves all = {.targets = shared->targets,
                       .positions = shared->positions,
                       .position_stride = shared->position_stride};
    const bw_pool pool = shared->world->pool;
    bw_errors unheard = {.call = NULL};
    bool is_good = true;
    bool ascends = true;
    int64_t before = first > 0 ? (int64_t)all.targets[first - 1].index : -1;
    for (uint32_t i = first; i < end && is_good; i++) {
        const bw_target_id id = all.targets[i];
        const bw_vec3 position = bw_strided_vec3(all.positions, all.position_stride, i);
        is_good =
            bw_pool_has(&pool, id.index, id.generation) &&
            fabsf(position.x) + fabsf(position.y) + fabsf(position.z) < (float)BW_MAX_MAGNITUDE;
        ascends &= before < (int64_t)id.index;
        before = id.index;
    }
    for (uint32_t i = first; i < end && is_good && shared->rotations != NULL; i++) {
        is_good = bw_check_quat(&unheard, "",
                                bw_strided_quat(shared->rotations, shared->rotation_stride, i));
    }
    bw_atomic_or(&shared->findings, (is_good ? 0u : MOVE_IS_SUSPECT | MOVE_IS_OUT_OF_ORDER) |
                                        (ascends ? 0u : MOVE_IS_OUT_OF_ORDER));
}

static bool check_moves(bw_world *world, moves *all) {
    bw_errors *const errors = &world->errors;
    bool good = bw_check_count(errors, "count", all->count, 0, BW_MAX_TARGETS) &&
                bw_check_array(errors, "targets", all->targets, all->count) &&
                bw_check_array(errors, "positions", all->positions, all->count) &&
                bw_check_stride(errors, "position_stride", all->position_stride, sizeof(bw_vec3)) &&
                bw_check_stride(errors, "rotation_stride", all->rotation_stride, sizeof(bw_quat));
    all->world = &world->targets;
    bw_job_run(&world->env.def.workers, screen_moves, all, good ? (uint32_t)all->count : 0, GRAIN);
    for (size_t i = 0; good && (all->findings & MOVE_IS_SUSPECT) != 0 && i < all->count; i++) {
        good = bw_pool_check_id(&world->targets.pool, errors, "target", all->targets[i].index,
                                all->targets[i].generation) &&
               bw_check_vec3(errors, "a position",
                             bw_strided_vec3(all->positions, all->position_stride, i)) &&
               (all->rotations == NULL ||
                bw_check_quat(errors, "a rotation",
                              bw_strided_quat(all->rotations, all->rotation_stride, i)));
    }
    return good;
}

static void write_moves(void *data, uint32_t first, uint32_t end) {
    const moves all = *(const moves *)data;
    bw_piece *const pieces = all.world->pieces;
    for (uint32_t i = first; i < end; i++) {
        bw_prefetch(&pieces[all.targets[i + 16 < end ? i + 16 : i].index].to);
        bw_transform *const to = &pieces[all.targets[i].index].to;
        to->position = bw_strided_vec3(all.positions, all.position_stride, i);
        if (all.rotations != NULL) {
            to->rotation = bw_strided_quat(all.rotations, all.rotation_stride, i);
            *to = bw_transform_unit(*to);
        }
    }
}

/// As bw_piece_mark_moving, a word at a time.
static void mark_moves(bw_targets *targets, const moves *all) {
    for (size_t i = 0; i < all->count;) {
        const uint32_t word = all->targets[i].index / 32;
        uint32_t bits = 0;
        for (; i < all->count && all->targets[i].index / 32 == word; i++) {
            bits |= 1u << all->targets[i].index % 32;
        }
        bw_index_set_put_word(&targets->moving, word, targets->moving.words[word] | bits);
        bw_index_set_put_word(&targets->stale, word, targets->stale.words[word] | bits);
    }
}

bw_result bw_targets_move(bw_world *world, const bw_target_id *targets, size_t count,
                          const bw_vec3 *positions, size_t position_stride,
                          const bw_quat *rotations, size_t rotation_stride) {
    bw_call call;
    moves all = {NULL, targets, count, positions, position_stride, rotations, rotation_stride, 0};
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) && check_moves(world, &all);
    if (good) {
        bw_job_run(&world->env.def.workers, write_moves, &all, (uint32_t)count,
                   (all.findings & MOVE_IS_OUT_OF_ORDER) != 0 ? (uint32_t)count : GRAIN);
        mark_moves(&world->targets, &all);
    }
    return bw_call_end(&call, good);
}

// Records the targets, and casts against them as they were. No target is moved for that: the cast
// is taken from each piece's old frame to its present one, and its contact back again.
#include "world/past.h"

#include "base/storage/stream.h"

void bw_rewind_carve(bw_rewind *history, bw_arena *arena, uint32_t steps, uint32_t pieces) {
    *history =
        (bw_rewind){.pieces = pieces, .capacity = steps > 0 ? steps + 1 : 0, .count = steps > 0};
    const uint64_t count = (uint64_t)history->capacity * pieces;
    history->items = bw_arena_take(arena, count, sizeof(bw_past_piece));
    if (history->items != NULL) {
        memset(history->items, 0, (size_t)count * sizeof(bw_past_piece));
    }
}

void bw_rewind_record(bw_rewind *history, const bw_targets *targets) {
    if (history->capacity == 0) {
        return;
    }
    bw_past_piece *const before = bw_rewind_frame(history, 0);
    history->latest = (history->latest + 1) % history->capacity;
    history->count = bw_min_u32(history->count + 1, history->capacity);
    bw_past_piece *const frame = bw_rewind_frame(history, 0);
    for (uint32_t t = bw_pool_next(&targets->pool, 0); t != BW_NONE;
         t = bw_pool_next(&targets->pool, t + 1)) {
        const bw_target *const item = &targets->items[t];
        const double reach = bw_length(bw_vec_from(item->center)) + (double)item->radius;
        for (uint32_t i = t; i != BW_NONE; i = targets->pieces[i].next) {
            const bw_piece *const piece = &targets->pieces[i];
            frame[i] = (bw_past_piece){
                {piece->to, piece->scale_to},
                i == t ? (float)bw_min(1.001 * reach, (double)BW_MOST_POSITION) : 0.0f,
                bw_piece_generation(targets, i),
                bw_piece_collides(targets, i),
                item->placing == BW_PLACED_BY_TELEPORT};
            bw_rewind_use(history, targets, i);
            if (before[i].generation != frame[i].generation) {
                // It was made as the step before had just ended.
                before[i] = frame[i];
                before[i].stance = (bw_stance){piece->from, piece->scale_from};
            } else if (i != t && !bw_transform_equal(&before[i].stance.transform, &piece->from)) {
                frame[i].jumped = true;
            }
        }
    }
}

void bw_rewind_reshape(bw_rewind *history, const bw_targets *targets, uint32_t target) {
    for (uint32_t ago = 0; ago < history->count; ago++) {
        bw_past_piece *const then = &bw_rewind_frame(history, ago)[target];
        if (then->generation == bw_piece_generation(targets, target)) {
            then->reach = BW_MOST_POSITION;
        }
    }
}

/// A moment between two frames.
typedef struct moment {
    const bw_targets *targets;
    const bw_past_piece *older, *newer;
    double fraction; ///< From the older.
} moment;

/// A frame of reference with a scale.
typedef struct placing {
    bw_pose pose;
    double scale;
} placing;

static bool collided(const moment *then, uint32_t piece) {
    const uint32_t generation = bw_piece_generation(then->targets, piece);
    return then->older[piece].generation == generation && then->older[piece].collides &&
           then->newer[piece].generation == generation;
}

static double fraction_of(const moment *then, uint32_t piece) {
    return then->newer[piece].jumped ? 0.0 : then->fraction;
}

static placing own_placing(const moment *then, uint32_t piece) {
    const bw_stance *const from = &then->older[piece].stance;
    const bw_stance *const to = &then->newer[piece].stance;
    const double fraction = fraction_of(then, piece);
    return (placing){bw_pose_between(&from->transform, &to->transform, fraction),
                     (double)from->scale + (double)(to->scale - from->scale) * fraction};
}

static placing placing_then(const moment *then, const placing *of_target, uint32_t piece) {
    if (!bw_piece_is_part(then->targets, piece)) {
        return *of_target;
    }
    placing own = own_placing(then, piece);
    own.pose.position = bw_scale(own.pose.position, of_target->scale);
    return (placing){bw_pose_mul(&of_target->pose, &own.pose), own.scale * of_target->scale};
}

/// Where a point that is fixed to something goes as that goes from one placing to another.
static bw_vec carried(bw_vec point, const placing *from, const placing *to) {
    return bw_to_world(&to->pose,
                       bw_scale(bw_to_local(&from->pose, point), to->scale / from->scale));
}

static bool cast_piece(const bw_targets *targets, uint32_t piece, const placing *then,
                       bw_sweep sweep, bw_contact *contact) {
    const placing now = {bw_piece_pose(targets, piece, 1.0), bw_piece_scale(targets, piece, 1.0)};
    sweep.from = carried(sweep.from, then, &now);
    sweep.to = carried(sweep.to, then, &now);
    sweep.radius *= now.scale / then->scale;
    if (!bw_sweep_piece(targets, piece, &sweep, 0.0, contact)) {
        return false;
    }
    contact->point = carried(contact->point, &now, then);
    contact->normal =
        bw_rotate(then->pose.rotation, bw_unrotate(now.pose.rotation, contact->normal));
    return true;
}

static bool may_reach(const moment *then, uint32_t target, const bw_sweep *sweep) {
    const bw_past_piece *const older = &then->older[target];
    const bw_past_piece *const newer = &then->newer[target];
    const bw_vec origin =
        bw_lerp(bw_vec_from(older->stance.transform.position),
                bw_vec_from(newer->stance.transform.position), fraction_of(then, target));
    const bw_vec gap = bw_sub(bw_nearest_on_segment(sweep->from, sweep->to, origin), origin);
    const double reach = bw_max((double)older->reach, (double)newer->reach) + sweep->radius;
    return bw_dot(gap, gap) <= reach * reach;
}

/// As bw_filter_meets, but whether or not the target collides by now.
static bool is_met(const bw_targets *targets, bw_target_filter filter, uint32_t target) {
    const bw_target *const item = &targets->items[target];
    return (item->groups & filter.groups) != 0 && (filter.team == 0 || filter.team != item->team) &&
           filter.shooter != targets->pool.generations[target];
}

bw_contact bw_rewind_cast(const bw_rewind *history, const bw_targets *targets,
                          const bw_sweep *sweep, double steps) {
    steps = bw_min(steps, history->count - 1);
    const uint32_t newer = (uint32_t)steps;
    const uint32_t older = steps > newer ? newer + 1 : newer;
    const moment then = {targets, bw_rewind_frame(history, older), bw_rewind_frame(history, newer),
                         older - steps};
    bw_contact first = bw_no_contact();
    for (uint32_t t = bw_pool_next(&targets->pool, 0); t != BW_NONE;
         t = bw_pool_next(&targets->pool, t + 1)) {
        if (!is_met(targets, sweep->filter, t) || !collided(&then, t) ||
            !may_reach(&then, t, sweep)) {
            continue;
        }
        const placing of_target = own_placing(&then, t);
        for (uint32_t i = t; i != BW_NONE; i = targets->pieces[i].next) {
            if (targets->pieces[i].solid.form == BW_FORM_EMPTY || !collided(&then, i) ||
                (bw_piece_groups(targets, i) & sweep->filter.groups) == 0) {
                continue;
            }
            const placing own = placing_then(&then, &of_target, i);
            bw_contact contact;
            if (cast_piece(targets, i, &own, *sweep, &contact) &&
                bw_contact_precedes(&contact, &first)) {
                first = contact;
            }
        }
    }
    return first;
}

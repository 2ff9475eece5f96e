// Works out a batch's attacks eight at a time, and then its leaves, each with its own attack's
// numbers.
#include "attacks/layers/children_wide.h"
#include "attacks/layers/fans.h"

/// A number for each run of a batch, and room for a vector that starts at the last.
typedef float by_run[BW_FAN_RUNS + BW_LANES];

/// A bw_op for each run.
typedef struct fan_op {
    float count, step;
    by_run amount, first;
} fan_op;

typedef struct fan_frames {
    uint32_t op_count;
    fan_op ops[BW_FAN_OPS];
    by_run poses[3][3]; ///< The images of X and Y, and the position.
} fan_frames;

/// As bw_frame_set_age.
static void set_ages(fan_frames *frames, const bw_fan_batch *batch,
                     const bw_varied_branch *varied) {
    const uint32_t count = batch->count;
    double turns[BW_FAN_RUNS];
    memset(turns, 0, count * sizeof turns[0]);
    frames->op_count = 0;
    for (uint32_t i = 0; i < varied->branch->stage_count; i++) {
        const bw_stage *const stage = &varied->stages[i];
        const bool is_spin = stage->op == BW_OP_SPIN;
        for (uint32_t run = 0; is_spin && run < count; run++) {
            turns[run] += bw_spin_turns(stage, bw_stage_parabola(stage, batch->seconds[run]));
        }
        if (is_spin && i + 1 < varied->branch->stage_count) {
            continue;
        }
        fan_op *const op = &frames->ops[frames->op_count++];
        op->count = (float)stage->count;
        op->step = stage->step;
        for (uint32_t run = 0; run < count; run++) {
            op->amount[run] = is_spin ? 0.0f : (float)bw_stage_parabola(stage, batch->seconds[run]);
            op->first[run] = (float)bw_wrap(turns[run] + stage->first);
            turns[run] = 0.0;
        }
    }
}

BW_INLINE void put_vectors(by_run *to, uint32_t run, wide3 v) {
    wide3_store(to[0] + run, to[1] + run, to[2] + run, v);
}

static void set_poses(fan_frames *frames, const bw_fan_batch *batch) {
    for (uint32_t run = 0; run < batch->count; run += BW_LANES) {
        wide poses[BW_LANES]; // Each is a position, a rotation and one word more.
        for (uint32_t lane = 0; lane < BW_LANES; lane++) {
            poses[lane] = wide_load(batch->poses[bw_min_u32(run + lane, batch->count - 1)]);
        }
        wide_transpose(poses);
        const wide_axes axes = wide_axes_of((wide_quat){{poses[3], poses[4], poses[5]}, poses[6]});
        put_vectors(frames->poses[0], run, axes.x);
        put_vectors(frames->poses[1], run, axes.y);
        put_vectors(frames->poses[2], run, wide_origin((wide3){poses[0], poses[1], poses[2]}));
    }
}

/// The runs of eight rows: `first`, plus the number in each lane.
typedef struct lane_runs {
    widei offsets;
    uint32_t first;
} lane_runs;

/// `starts` has a bit for each lane that starts a run, and `started` runs come before those.
BW_INLINE lane_runs runs_of(uint32_t starts, uint32_t started) {
    static const uint32_t to_top[BW_LANES] = {1u << 28, 1u << 24, 1u << 20, 1u << 16,
                                              1u << 12, 1u << 8,  1u << 4,  1u};
    // The lanes before a batch's first run count as that.
    const uint32_t own = started == 0 ? starts & (0u - starts) : starts & 1u;
    // Each bit becomes a hexadecimal digit, and a product adds those up.
    uint32_t digits = ((starts ^ own) | (starts ^ own) << 12) & 0x000F000Fu;
    digits = (digits | digits << 6) & 0x03030303u;
    digits = (digits | digits << 3) & 0x11111111u;
    return (lane_runs){
        .first = own != 0 ? started : started - 1,
        .offsets = widei_right(widei_mul(widei_set(digits * 0x11111111u), widei_load(to_top)), 28)};
}

BW_INLINE wide pick(const by_run numbers, lane_runs runs) {
    return wide_pick(numbers + runs.first, runs.offsets);
}

BW_INLINE wide3 pick_vectors(const fan_frames *frames, size_t which, lane_runs runs) {
    return (wide3){pick(frames->poses[which][0], runs), pick(frames->poses[which][1], runs),
                   pick(frames->poses[which][2], runs)};
}

/// Eight rows on their way up through the ops.
typedef struct leaves {
    lane_runs runs;
    wide index; ///< Of their nodes, among those of the next op.
    wide angle; ///< Of that op.
    wide x, y, turns;
    uint32_t row;
} leaves;

/// Lists the vectors that have a row in `mask`, and returns how many they are.
static uint32_t list_leaves(const bw_fan_batch *batch, const uint32_t *numbers,
                            const uint32_t *mask, leaves *list) {
    uint32_t count = 0;
    for (uint32_t i = bw_bit_next(mask, 0, BW_BLOCK_ROWS) / BW_LANES * BW_LANES, started = 0;
         i < batch->end; i += BW_LANES) {
        const uint32_t starts = bw_lanes_at(batch->starts, i);
        leaves *const at = &list[count];
        at->runs = runs_of(starts, started);
        at->index = wide_from_int(
            widei_and(widei_load(numbers + i), widei_from_byte(bw_lanes_at(mask, i))));
        at->x = at->y = at->turns = wide_set(0.0f);
        at->row = i;
        started += bw_count_bits(starts);
        count += bw_lanes_at(mask, i) != 0 ? 1 : 0;
    }
    return count;
}

/// Takes leaves from below an op to above it. Each loop is short, so that the processor can work on
/// several vectors at once.
BW_INLINE void carry(const fan_op *op, bool is_outermost, leaves *list, uint32_t count,
                     bw_lookahead *ahead) {
    const float children = op->count;
    const wide step = wide_set(op->step);
    for (leaves *at = list; at < list + count; at++) {
        const wide k = is_outermost ? at->index : take_digit(&at->index, children);
        at->angle = wide_add_scaled(pick(op->first, at->runs), k, step);
        at->turns = wide_add(at->turns, at->angle);
        at->x = wide_add(at->x, pick(op->amount, at->runs));
    }
    for (leaves *at = list; at < list + count; at++) {
        const wide3 point = wide_fan_out((wide3){at->x, at->y, step}, at->angle);
        at->x = point.x;
        at->y = point.y;
        if (is_outermost && at->row % 32 == 0) {
            bw_look_ahead(ahead);
        }
    }
}

void BW_KERNEL(bw_place_fans)(const bw_fan_batch *batch, const bw_varied_branch *varied,
                              const uint32_t *numbers, const uint32_t *mask, bw_points *out,
                              bw_lookahead *ahead) {
    fan_frames frames;
    leaves list[BW_BLOCK_ROWS / BW_LANES];
    set_ages(&frames, batch, varied);
    set_poses(&frames, batch);
    const uint32_t count = list_leaves(batch, numbers, mask, list);
    for (uint32_t op = frames.op_count; op-- > 1;) {
        carry(&frames.ops[op], false, list, count, ahead);
    }
    carry(&frames.ops[0], true, list, count, ahead);
    for (const leaves *at = list; at < list + count; at++) {
        const uint32_t i = at->row;
        const widei lanes = widei_from_byte(bw_lanes_at(mask, i));
        const wide3 point = wide_in_plane(pick_vectors(&frames, 0, at->runs),
                                          pick_vectors(&frames, 1, at->runs), at->x, at->y);
        wide3_store_where(lanes, out->x + i, out->y + i, out->z + i,
                          wide3_add(point, pick_vectors(&frames, 2, at->runs)));
        wide_store(out->turns + i, wide_select(lanes, at->turns, wide_load(out->turns + i)));
    }
}

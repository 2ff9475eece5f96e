// Places the leaves of many small attacks together.
//
// Most attacks are a few rings, arcs and turns about Z. One at a time, each is a short chain of
// dependent sums that fills its vectors badly. So the runs of a block that have one branch wait in
// a batch, where each lane takes the numbers of its own attack. They get the bits of
// bw_place_leaves.
#ifndef BW_ATTACKS_LAYERS_FANS_H
#define BW_ATTACKS_LAYERS_FANS_H

#include "attacks/bend.h"
#include "attacks/block.h"

#define BW_FAN_RUNS 64u
#define BW_FAN_OPS 4u
/// The branches that can take turns in a block without cutting each other's batches short.
#define BW_FAN_BATCHES 4u

typedef struct bw_fan_batch {
    uint32_t pattern, branch;
    bw_span window; ///< The ages at which it takes a run. None, unless its branch is all fans.
    bw_span ages;   ///< Those that its runs have.
    uint32_t count;
    uint32_t end; ///< The row after its last.
    uint32_t starts[BW_BLOCK_WORDS];
    uint32_t edges[BW_BLOCK_WORDS + 1]; ///< The rows at which it goes into a run or out of all.
    double seconds[BW_FAN_RUNS];
    const bw_transform *poses[BW_FAN_RUNS];
} bw_fan_batch;

/// The batches of a block.
typedef struct bw_fans {
    const bw_leaf_run *run;
    bw_span span;    ///< Its runs are smooth throughout this, and are placed at its end.
    bw_ticks oldest; ///< None reaches this age.
    bw_points *out;
    bw_lookahead *ahead;
    bool bounds_bends;

    bw_bend bend;                     ///< If so, of all that it has placed...
    uint32_t bending[BW_BLOCK_WORDS]; ///< ...in these rows.
    uint32_t opened;
    bw_fan_batch *latest;
    bw_fan_batch batches[BW_FAN_BATCHES];
} bw_fans;

/// Prepares for the runs of a walk that has begun.
void bw_fans_begin(bw_fans *fans, const bw_leaf_run *run, bw_span span, bw_points *out,
                   bw_lookahead *ahead);

/// The batch for a branch. It may place another to make room.
bw_fan_batch *bw_fans_batch(bw_fans *fans, uint32_t pattern, uint32_t branch);

/// Places the runs of a batch, and empties it. It writes to no other rows.
void bw_fans_place(bw_fans *fans, bw_fan_batch *batch);

/// Places all that are left.
void bw_fans_end(bw_fans *fans);

/// Writes the positions and turns of a batch's leaves, which are in `mask` and have these numbers.
BW_KERNEL_DECLARE(void, bw_place_fans,
                  (const bw_fan_batch *batch, const bw_varied_branch *varied,
                   const uint32_t *numbers, const uint32_t *mask, bw_points *out,
                   bw_lookahead *ahead));

/// Takes the walk's run, which need not be open, to be placed later. False if it cannot.
BW_INLINE bool bw_fans_take(bw_fans *fans) {
    const bw_leaf_run *const run = fans->run;
    const bw_attack *const attack = &run->bullets->attacks.items[run->attack];
    if (run->is_mixed || run->keeps || attack->moves || attack->drifts || attack->jumped ||
        attack->time_scale != 1.0f || attack->since > fans->span.start) {
        return false;
    }
    bw_fan_batch *batch = fans->latest;
    if (batch == NULL || batch->pattern != attack->pattern ||
        batch->branch != bw_owner_branch(run->owner)) {
        batch = fans->latest = bw_fans_batch(fans, attack->pattern, bw_owner_branch(run->owner));
    }
    const bw_ticks birth = attack->since - attack->age;
    const bw_span ages = {fans->span.start - birth, fans->span.end - birth};
    if (ages.start < batch->window.start || ages.end >= batch->window.end) {
        return false;
    }
    batch->ages =
        (bw_span){bw_earlier(batch->ages.start, ages.start), bw_later(batch->ages.end, ages.end)};
    bw_bit_set(batch->starts, run->first);
    batch->edges[run->first / 32] ^= 1u << run->first % 32;
    batch->edges[run->end / 32] ^= 1u << run->end % 32;
    batch->seconds[batch->count] = (double)ages.end * BW_SECONDS_PER_TICK;
    batch->poses[batch->count] = &attack->pose;
    batch->end = run->end;
    if (++batch->count == BW_FAN_RUNS) {
        bw_fans_place(fans, batch);
    }
    return true;
}

#endif

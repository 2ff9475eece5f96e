// Counts, sums and then writes the deaths of the blocks.
#include "attacks/commit/deaths.h"

/// Fewer deaths than this take less time than waking the workers does.
#define FEWEST_TO_SHARE 512u
#define GRAIN 32u

/// Some blocks of the sequence, whose deaths are being written.
typedef struct death_round {
    bw_bullets *bullets;
    bw_ticks moment;
    bw_toll *tolls; ///< For each block of the sequence.
    bw_remains *remains;
    uint32_t first;         ///< The place of the first block.
    bw_death_event *events; ///< That of the first death...
    uint32_t room;          ///< ...and how many fit from there on.
} death_round;

/// The doomed rows of a granule that die by a moment. It lowers `next` to the first of the others.
static uint32_t due_in(const bw_rows *rows, uint32_t granule, bw_ticks moment, bw_ticks *next) {
    uint32_t due = rows->masks[BW_ENDING][granule];
    for (uint32_t bits = moment < BW_NEVER ? due : 0; bits != 0; bits &= bits - 1) {
        const bw_ticks death = bw_row_anchor(rows, granule * BW_GRANULE + bw_lowest_bit(bits));
        if (death > moment) {
            *next = bw_earlier(*next, death);
            due ^= bits & (0u - bits);
        }
    }
    return due;
}

static void count_deaths(void *data, uint32_t first, uint32_t end) {
    const death_round *const round = data;
    const bw_rows *const rows = &round->bullets->rows;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t block = rows->sequence[i];
        const uint32_t words =
            bw_block_has(rows, block, BW_ENDING) ? bw_block_words(&rows->blocks[block]) : 0;
        bw_toll toll = {.next = BW_NEVER};
        for (uint32_t word = block; word < block + words; word++) {
            const uint32_t due = due_in(rows, word, round->moment, &toll.next);
            toll.count += due != 0 ? bw_count_bits(due) : 0;
        }
        round->tolls[i] = toll;
    }
}

static void begin_fades(bw_bullets *bullets, uint32_t block, bw_ticks moment) {
    const bw_rows *const rows = &bullets->rows;
    for (uint32_t row = bw_block_first(rows, block, BW_ENDING); row != BW_NONE;
         row = bw_block_next(rows, block, BW_ENDING, row + 1)) {
        if (bw_row_anchor(rows, row) <= moment) {
            bw_fade_begin(&bullets->fades,
                          &(bw_dying){bullets->env, rows, &bullets->attacks, row,
                                      bw_row_anchor(rows, row), bw_row_position(rows, row), true});
        }
    }
}

static void write_death(const death_round *round, uint32_t row, uint32_t number) {
    const bw_bullets *const bullets = round->bullets;
    const bw_rows *const rows = &bullets->rows;
    const bw_ticks death = bw_row_anchor(rows, row);
    const uint32_t attack = bw_bullet_attack(bullets, row);
    if (number < round->room) {
        const bool has_expired = (double)bw_bullet_expiry(bullets, row) <= rows->anchor[row];
        round->events[number] =
            bw_death_of(bullets, row, has_expired ? BW_DEATH_LIFETIME : BW_DEATH_BOUNDS, death,
                        bw_row_position(rows, row));
    }
    round->remains[number] = (bw_remains){death, rows->records[row].id.index, attack,
                                          attack != BW_NONE ? rows->node[row] : 0};
}

static void write_deaths(void *data, uint32_t first, uint32_t end) {
    const death_round *const round = data;
    const bw_rows *const rows = &round->bullets->rows;
    for (uint32_t i = round->first + first; i < round->first + end; i++) {
        bw_toll toll = round->tolls[i];
        for (uint32_t word = rows->sequence[i], number = toll.first;
             number < toll.first + toll.count; word++) {
            const uint32_t due = due_in(rows, word, round->moment, &toll.next);
            for (uint32_t bits = due; bits != 0; bits &= bits - 1) {
                write_death(round, word * BW_GRANULE + bw_lowest_bit(bits), number++);
            }
            for (int mask = 0; due != 0 && mask < BW_MASK_COUNT; mask++) {
                rows->masks[mask][word] &= ~due;
            }
        }
    }
}

/// Frees the ids, the leaves and the passages of some deaths.
static void clear_remains(bw_bullets *bullets, bw_event_log *events, const bw_remains *remains,
                          uint32_t count) {
    const bw_attacks *const attacks = &bullets->attacks;
    for (uint32_t i = 0; i < count; i++) {
        const bw_remains *const soon = &remains[bw_min_u32(i + 16, count - 1)];
        bw_prefetch(&bullets->rows.ring.taken.words[soon->slot / 32]);
        if (soon->attack != BW_NONE) {
            bw_prefetch(&attacks->nodes.items[soon->node]);
            bw_prefetch(&attacks->extras[soon->attack].pruned_at);
            bw_prefetch(&attacks->extras[soon->attack].bullets);
        }
        if (remains[i].attack != BW_NONE) {
            bw_leaf_prune(bullets, events, remains[i].attack, remains[i].node, remains[i].moment);
        }
        if (bullets->passages.count > 0) {
            bw_passages_forget(&bullets->passages, remains[i].slot);
        }
        bw_index_set_remove(&bullets->rows.ring.taken, remains[i].slot);
    }
    bullets->ending_count -= count;
}

/// Ends the deaths of as many blocks as fit into a round, and returns the place of the next.
static uint32_t run_round(death_round *round, bw_event_log *events, const bw_workers *workers) {
    bw_bullets *const bullets = round->bullets;
    bw_rows *const rows = &bullets->rows;
    bw_toll *const tolls = round->tolls;
    uint32_t count = 0;
    uint32_t end = round->first;
    for (; end < rows->block_count && count + tolls[end].count <= BW_MOST_REMAINS; end++) {
        const uint32_t block = rows->sequence[end];
        tolls[end].first = count;
        count += tolls[end].count;
        bullets->first_ending = bw_earlier(bullets->first_ending, tolls[end].next);
        if (tolls[end].count > 0 &&
            bw_list_type(rows, rows->blocks[block].list)->look.fade_out > 0.0f) {
            begin_fades(bullets, block, round->moment);
        }
    }
    round->events =
        bw_event_log_add_some(events, BW_EVENT_DEATH, sizeof *round->events, count, &round->room);
    bw_job_run(workers, write_deaths, round, end - round->first,
               workers->count > 0 ? GRAIN : end - round->first);
    clear_remains(bullets, events, round->remains, count);
    for (uint32_t i = round->first; i < end; i++) {
        if (tolls[i].count > 0) {
            bw_rows_vacate(rows, rows->sequence[i], tolls[i].count);
        }
    }
    return end;
}

void bw_bullets_end_due(bw_bullets *bullets, bw_event_log *events, bw_ticks moment) {
    if (bullets->ending_count == 0 || bullets->first_ending > moment) {
        return;
    }
    const bw_workers none = {.count = 0};
    const bw_workers *const workers =
        bullets->ending_count >= FEWEST_TO_SHARE ? &bullets->env->def.workers : &none;
    bw_rows_sequence(&bullets->rows);
    const uint32_t blocks = bullets->rows.block_count;
    bw_toll *const tolls = bullets->commit_scratch;
    death_round round = {
        .bullets = bullets, .moment = moment, .tolls = tolls, .remains = (void *)(tolls + blocks)};
    bw_job_run(workers, count_deaths, &round, blocks, workers->count > 0 ? 2 * GRAIN : blocks);
    bullets->first_ending = BW_NEVER;
    while (round.first < blocks) {
        round.first = run_round(&round, events, workers);
    }
}

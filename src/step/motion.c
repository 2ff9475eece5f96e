// Hands the blocks to the workers, and sums up what they find.
#include "step/motion.h"
#include "step/block_pass.h"
#include "step/pairs/sides.h"

/// Blocks that a thread claims at once: some ten microseconds of work.
#define GRAIN 16u

/// Starts the pass of a block, and returns how many rows it covers.
static uint32_t cover(bw_block_pass *pass, uint32_t index) {
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_block *const block = &rows->blocks[index];
    pass->block = index;
    pass->count = block->used;
    bw_pass_read(pass, pass->is_late ? BW_FRESH : BW_LIVE, pass->covered);
    bw_pass_read(pass, BW_FRESH, pass->fresh);
    bw_pass_read(pass, BW_WATCHED, pass->watched);
    bw_pass_read(pass, BW_PASSING, pass->passing);
    uint32_t *const empty[] = {pass->swept,    pass->unusual,  pass->bent,
                               pass->touching, pass->changing, pass->inside,
                               pass->emerging, pass->expiring, pass->leaving};
    for (size_t i = 0; i < BW_COUNT_OF(empty); i++) {
        memset(empty[i], 0, sizeof pass->swept);
    }
    pass->type = bw_list_type(rows, block->list);
    pass->is_tested = (pass->type->groups & pass->in.broadphase->groups) != 0;
    pass->senses = pass->type->triggered[BW_TRIGGER_NEAR] != 0 || pass->in.field_bits != 0 ||
                   pass->bullets->observer != NULL;
    pass->pairs =
        pass->in.pairs->groups != 0 && bw_side_of(pass->type, pass->in.pairs->groups) != BW_NO_SIDE;
    pass->checks_starts = bw_any_row(pass->fresh);
    pass->radius = pass->type->reach;
    pass->sag = 0.0f;
    pass->has_arcs = false;
    pass->may_overflow = bw_list_is_tree(block->list);
    const uint32_t reach = bw_block_words(block) * BW_GRANULE;
    if (pass->clean < reach) {
        bw_points_clear(&pass->from, pass->clean, reach);
        bw_points_clear(&pass->to, pass->clean, reach);
        pass->clean = reach;
    }
    uint32_t count = pass->is_late ? 0 : block->live;
    for (uint32_t word = 0; pass->is_late && word < bw_pass_words(pass); word++) {
        count += pass->covered[word] != 0 ? bw_count_bits(pass->covered[word]) : 0;
    }
    return count;
}

/// Adds some rows of the block to a mask, and returns whether there are any.
static bool add_to(const bw_block_pass *pass, bw_mask mask, const uint32_t *rows) {
    if (!bw_any_row(rows)) {
        return false;
    }
    uint32_t *const words = pass->bullets->rows.masks[mask] + pass->block;
    for (uint32_t word = 0, count = bw_pass_words(pass); word < count; word++) {
        words[word] |= rows[word];
    }
    return true;
}

static void move_block(bw_block_pass *pass, uint32_t block) {
    bw_rows *const rows = &pass->bullets->rows;
    pass->report =
        (bw_block_report){.first_death = BW_NEVER, .moved = (uint16_t)cover(pass, block)};
    const bool forgets_fresh = pass->checks_starts && !pass->is_late;
    if (bw_list_is_tree(rows->blocks[block].list)) {
        bw_move_trees(pass);
    } else {
        bw_move_free(pass);
    }
    pass->report.has_changing = add_to(pass, BW_CHANGING, pass->changing);
    pass->report.has_coasting = add_to(pass, BW_COASTING, pass->emerging);
    pass->report.has_touching = add_to(pass, BW_TOUCHING, pass->touching);
    if (forgets_fresh) {
        memset(rows->masks[BW_FRESH] + block, 0, bw_pass_words(pass) * sizeof(uint32_t));
    }
}

static void move_blocks(void *data, uint32_t first, uint32_t end) {
    bw_motion_pass *const all = data;
    const bw_rows *const rows = &all->bullets->rows;
    bw_block_pass pass;
    pass.in = all->in;
    pass.bullets = all->bullets;
    pass.is_late = all->is_late;
    pass.fractions[0] = bw_env_fraction(all->bullets->env, all->bullets->env->slice.start);
    pass.fractions[1] = bw_env_fraction(all->bullets->env, all->bullets->env->slice.end);
    pass.clean = 0;
    const bool looks_ahead = !all->is_late && bw_rows_are_many(rows);
    for (uint32_t i = first; i < end; i++) {
        // Another worker may be writing the masks of the block after `end`.
        if (looks_ahead && (i + 1 < end || all->bullets->env->def.workers.count == 0)) {
            pass.ahead = bw_rows_lookahead(rows, i + 1);
        } else {
            pass.ahead.row_count = pass.ahead.fetched = 0;
        }
        pass.is_sampled = !all->is_late && i % (1 + all->block_count / 16) == 0;
        move_block(&pass, all->blocks[i]);
        all->reports[i] = pass.report;
    }
}

static void start(bw_motion_pass *pass, const uint32_t *blocks, uint32_t count, bool is_late) {
    pass->blocks = blocks;
    pass->block_count = count;
    pass->is_late = is_late;
    const bw_workers *const workers = &pass->bullets->env->def.workers;
    bw_job_start(&pass->job, workers, move_blocks, pass, count,
                 bw_job_grain(workers, count, GRAIN));
}

void bw_motion_start(bw_motion_pass *pass, bw_motion_input in, bw_bullets *bullets) {
    bw_rows_sequence(&bullets->rows);
    pass->in = in;
    pass->bullets = bullets;
    start(pass, bullets->rows.sequence, bullets->rows.block_count, false);
}

/// The reach of an ordinary bullet in a finished pass.
static float ordinary_reach(const bw_motion_pass *pass) {
    bw_reaches reaches = {.total = 0};
    for (uint32_t i = 0; i < pass->block_count; i++) {
        bw_reaches_add(&reaches, pass->reports[i].reach, pass->reports[i].moved);
    }
    return bw_reaches_ordinary(&reaches);
}

void bw_motion_finish(bw_motion_pass *pass, bw_stats *stats) {
    bw_job_finish(&pass->job);
    for (uint32_t i = 0; i < pass->block_count; i++) {
        const bw_block_report *const report = &pass->reports[i];
        stats->moved += report->moved;
        stats->candidates += report->candidates;
        if (report->doomed > 0) {
            bw_bullets_count_doomed(pass->bullets, report->doomed, report->first_death);
        }
    }
    if (!pass->is_late) {
        pass->reach = ordinary_reach(pass);
    }
}

void bw_motion_run_late(bw_motion_pass *pass, bw_stats *stats, bool are_anywhere) {
    const bw_rows *const rows = &pass->bullets->rows;
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows->list_count; i++) {
        for (uint32_t block = rows->lists[rows->order[i]].tail; block != BW_NONE;
             block = rows->blocks[block].previous) {
            if (bw_block_has(rows, block, BW_FRESH)) {
                pass->late_blocks[count++] = block;
            } else if (!are_anywhere) {
                break;
            }
        }
    }
    start(pass, pass->late_blocks, count, true);
    bw_motion_finish(pass, stats);
}

void bw_motion_forget_fresh(bw_motion_pass *pass) {
    bw_rows *const rows = &pass->bullets->rows;
    for (uint32_t i = 0; i < pass->block_count; i++) {
        const uint32_t block = pass->blocks[i];
        memset(rows->masks[BW_FRESH] + block, 0,
               bw_block_words(&rows->blocks[block]) * sizeof(uint32_t));
    }
}

void bw_motion_run_fresh(bw_motion_pass *pass, bw_motion_input in, bw_bullets *bullets,
                         bw_stats *stats) {
    bw_rows *const rows = &bullets->rows;
    uint32_t count = 0;
    bw_rows_sequence(rows);
    for (uint32_t i = 0; i < rows->block_count; i++) {
        pass->late_blocks[count] = rows->sequence[i];
        count += bw_block_first(rows, rows->sequence[i], BW_FRESH) != BW_NONE ? 1 : 0;
    }
    pass->in = in;
    pass->bullets = bullets;
    start(pass, pass->late_blocks, count, true);
    bw_motion_finish(pass, stats);
}

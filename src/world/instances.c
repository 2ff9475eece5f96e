// Writes every block's instances in order, and groups them into ranges.
#include "world/instances.h"
#include "attacks/placement.h"

/// Blocks that a thread claims at once.
#define GRAIN 16u

typedef struct drawer {
    const bw_bullets *bullets;
    uint32_t *firsts; ///< Written; see bw_drawing.
    bw_instance_sink sink;
    bw_ticks moment;
} drawer;

static const bw_type *place(const drawer *job, uint32_t block, bw_placement *placement) {
    const bw_rows *const rows = &job->bullets->rows;
    const bw_type *const type = bw_list_type(rows, rows->blocks[block].list);
    const uint32_t wants = (bw_look_needs_velocity(type) ? BW_WANT_VELOCITY : 0u) |
                           (bw_look_needs_rotation(type) ? BW_WANT_ROTATION : 0u) |
                           (job->sink.view.age_offset != BW_NO_ATTRIBUTE ? BW_WANT_AGE : 0u);
    bw_place_block(job->bullets, block, job->moment, wants, placement);
    return type;
}

static uint32_t draw_rows(const drawer *job, const bw_type *type, const bw_placement *placement,
                          uint32_t first, uint32_t end, size_t index) {
    return BW_KERNEL_FOR(job->bullets->env->simd, bw_draw)(&job->sink, type, &placement->placed,
                                                           placement->mask, first, end, index);
}

/// Draws a block from the instance `index` on, and returns how many it has in view.
static uint32_t draw_block(const drawer *job, uint32_t block, bw_placement *placement,
                           size_t index) {
    const bw_type *const type = place(job, block, placement);
    return draw_rows(job, type, placement, bw_placement_next(placement, 0), placement->count,
                     index);
}

static void count_blocks(void *data, uint32_t first, uint32_t end) {
    drawer *const job = data;
    bw_placement placement;
    bw_placement_begin(&placement);
    for (uint32_t i = first; i < end; i++) {
        job->firsts[i] = draw_block(job, job->bullets->rows.sequence[i], &placement, SIZE_MAX);
    }
}

static void draw_blocks(void *data, uint32_t first, uint32_t end) {
    const drawer *const job = data;
    const uint32_t *const firsts = job->firsts;
    bw_placement placement;
    bw_placement_begin(&placement);
    for (uint32_t i = first; i < end && firsts[i] < job->sink.capacity; i++) {
        if (firsts[i + 1] > firsts[i]) {
            placement.ahead = bw_rows_lookahead(&job->bullets->rows, i + 1);
            (void)draw_block(job, job->bullets->rows.sequence[i], &placement, firsts[i]);
        }
    }
    BW_KERNEL_FOR(job->bullets->env->simd, bw_draw_finish)();
}

static uint32_t active_rows(const bw_rows *rows, uint32_t index) {
    const bw_block *const block = &rows->blocks[index];
    uint32_t count = block->live;
    for (uint32_t word = 0; bw_list_is_tree(block->list) && word < bw_block_words(block); word++) {
        const uint32_t hidden = rows->masks[BW_HIDDEN][index + word];
        count -= hidden != 0 ? bw_count_bits(hidden) : 0;
    }
    return count;
}

/// Counts each block first, so that all can then be drawn at once.
static void draw_side_by_side(drawer *job) {
    const uint32_t blocks = job->bullets->rows.block_count;
    uint32_t *const firsts = job->firsts;
    const bool culls = job->sink.view.plane_count > 0;
    if (culls) {
        bw_job_run(&job->bullets->env->def.workers, count_blocks, job, blocks, GRAIN);
    }
    uint32_t total = 0;
    for (uint32_t i = 0; i < blocks; i++) {
        const uint32_t count =
            culls ? firsts[i] : active_rows(&job->bullets->rows, job->bullets->rows.sequence[i]);
        firsts[i] = total;
        total += count;
    }
    firsts[blocks] = total;
    bw_job_run(&job->bullets->env->def.workers, draw_blocks, job, blocks, GRAIN);
}

/// A place in a list of bullets, with its block placed.
typedef struct cursor {
    uint32_t next;   ///< The block after it, or BW_NONE.
    uint32_t row;    ///< Within its block.
    bw_placement at; ///< Its `count` is not above `row` at the end of the list.
} cursor;

/// Moves on to the next active bullet from `row` on. False at the end of the list.
static bool seek(const drawer *job, cursor *c) {
    c->row = bw_placement_next(&c->at, c->row);
    while (c->row == c->at.count && c->next != BW_NONE) {
        (void)place(job, c->next, &c->at);
        c->next = job->bullets->rows.blocks[c->next].next;
        c->row = bw_placement_next(&c->at, 0);
    }
    return c->row < c->at.count;
}

static bool is_older(const cursor *c, uint32_t row, const cursor *other) {
    return other->row == other->at.count ||
           bw_fired_before(c->at.placed.records[row].id, other->at.placed.records[other->row].id);
}

/// Draws the free bullets of a type's version together with those in trees, in order of firing.
static uint32_t draw_merged(const drawer *job, uint32_t version, cursor cursors[2],
                            uint32_t index) {
    const bw_rows *const rows = &job->bullets->rows;
    for (uint32_t i = 0; i < 2; i++) {
        cursors[i].next = rows->lists[bw_list_for(version, i == 1)].head;
        cursors[i].row = cursors[i].at.count = 0;
    }
    for (;;) {
        const bool has_free = seek(job, &cursors[0]);
        if (!seek(job, &cursors[1]) && !has_free) {
            return index;
        }
        const size_t turn = has_free && is_older(&cursors[0], cursors[0].row, &cursors[1]) ? 0 : 1;
        cursor *const c = &cursors[turn];
        const uint32_t first = c->row;
        const bool is_alone = cursors[1 - turn].row == cursors[1 - turn].at.count;
        do {
            c->row = is_alone ? c->at.count : bw_placement_next(&c->at, c->row + 1);
        } while (c->row < c->at.count && is_older(c, c->row, &cursors[1 - turn]));
        index += draw_rows(job, bw_type_at(rows->types, version), &c->at, first, c->row, index);
    }
}

static uint32_t version_at(const bw_rows *rows, uint32_t place) {
    return bw_list_version(rows->blocks[rows->sequence[place]].list);
}

/// Draws on this thread alone, with no need to count first. In order of firing, the first block of
/// a version stands for all of them.
static void draw_in_turn(drawer *job) {
    const bw_rows *const rows = &job->bullets->rows;
    cursor cursors[2];
    bw_placement_begin(&cursors[0].at);
    bw_placement_begin(&cursors[1].at);
    uint32_t total = 0;
    for (uint32_t i = 0; i < rows->block_count; i++) {
        job->firsts[i] = total;
        if (!job->sink.view.oldest_first) {
            total += draw_block(job, rows->sequence[i], &cursors[0].at, total);
        } else if (i == 0 || version_at(rows, i) != version_at(rows, i - 1)) {
            total = draw_merged(job, version_at(rows, i), cursors, total);
        }
    }
    job->firsts[rows->block_count] = total;
    BW_KERNEL_FOR(job->bullets->env->simd, bw_draw_finish)();
}

static void make_ranges(const bw_rows *rows, bw_drawing *drawing, size_t capacity) {
    drawing->range_count = 0;
    uint32_t first = 0;
    for (uint32_t i = 0; i < rows->block_count; i++) {
        const uint32_t version = version_at(rows, i);
        if (i + 1 < rows->block_count && version_at(rows, i + 1) == version) {
            continue;
        }
        const uint32_t end =
            drawing->firsts[i + 1] < capacity ? drawing->firsts[i + 1] : (uint32_t)capacity;
        const bw_bullet_def *const def = &bw_type_at(rows->types, version)->def;
        if (end > first) {
            drawing->ranges[drawing->range_count++] =
                (bw_range){.type = bw_type_id(rows->types, version),
                           .user_data = def->user_data,
                           .first = first,
                           .count = end - first,
                           .color = def->color};
        }
        first = end;
    }
}

size_t bw_instances_write(const bw_bullets *bullets, const bw_instance_sink *sink,
                          bw_drawing *drawing) {
    drawer *const job = &(drawer){.bullets = bullets, .firsts = drawing->firsts, .sink = *sink};
    const bw_view *const view = &job->sink.view;
    job->moment = view->interpolation < 1.0f
                      ? bw_span_moment(job->bullets->env->step, (double)view->interpolation)
                      : job->bullets->env->step.end;
    bw_instance_sink_expect(&job->sink, job->bullets->rows.ring.taken.count);
    if (view->oldest_first ||
        (view->plane_count > 0 && job->bullets->env->def.workers.count == 0)) {
        draw_in_turn(job);
    } else {
        draw_side_by_side(job);
    }
    make_ranges(&bullets->rows, drawing, job->sink.capacity);
    return job->firsts[job->bullets->rows.block_count];
}

// Writes every block's instances, and groups them into ranges in draw order.
#include "world/instances.h"
#include "attacks/placement.h"
#include "base/sort.h"

/// Blocks that a thread claims at once.
#define GRAIN 16u

typedef struct drawer {
    const bw_bullets *bullets;
    bw_drawing *drawing;
    bw_instance_sink sink;
    bw_ticks moment;
} drawer;

void bw_drawing_carve(bw_drawing *drawing, bw_arena *arena, uint32_t blocks, uint32_t types) {
    drawing->firsts = bw_arena_take(arena, blocks, sizeof(uint32_t));
    drawing->counts = bw_arena_take(arena, blocks, sizeof(uint32_t));
    drawing->groups = bw_arena_take(arena, types, sizeof(bw_draw_group));
    drawing->order = bw_arena_take(arena, types, sizeof(uint64_t));
    drawing->spare = bw_arena_take(arena, types, sizeof(uint64_t));
    drawing->ranges = bw_arena_take(arena, types, sizeof(bw_range));
}

static bool has_looks(const bw_rows *rows, uint32_t block) {
    uint32_t any = 0;
    for (uint32_t word = 0; word < bw_block_words(&rows->blocks[block]); word++) {
        any |= rows->masks[BW_HAS_LOOK][block + word];
    }
    return any != 0;
}

static const bw_type *place(const drawer *job, uint32_t block, bw_placement *placement) {
    const bw_rows *const rows = &job->bullets->rows;
    const bw_view *const view = &job->sink.view;
    const bw_type *const type = bw_list_type(rows, rows->blocks[block].list);
    const uint32_t turns = (bw_look_needs_velocity(type) ? BW_WANT_VELOCITY : 0u) |
                           (bw_look_needs_rotation(type) ? BW_WANT_ROTATION : 0u);
    const uint32_t wants = BW_WANT_ANCHORS | (bw_view_shows_turns(view, type) ? turns : 0u) |
                           (bw_view_needs_ages(view, type) ? BW_WANT_AGE : 0u);
    bw_place_block(job->bullets, block, job->moment, wants, placement);
    if (view->color_offset != BW_NO_ATTRIBUTE && has_looks(rows, block)) {
        placement->placed.has_look = rows->masks[BW_HAS_LOOK] + block;
        placement->placed.color = rows->color + (size_t)block * BW_GRANULE;
        placement->placed.appears = rows->appears + (size_t)block * BW_GRANULE;
    }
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
    const drawer *const job = data;
    bw_placement placement;
    bw_placement_begin(&placement);
    for (uint32_t i = first; i < end; i++) {
        job->drawing->counts[i] =
            draw_block(job, job->bullets->rows.sequence[i], &placement, SIZE_MAX);
    }
}

static void draw_blocks(void *data, uint32_t first, uint32_t end) {
    const drawer *const job = data;
    const bw_drawing *const drawing = job->drawing;
    bw_placement placement;
    bw_placement_begin(&placement);
    for (uint32_t i = first; i < end; i++) {
        if (drawing->counts[i] > 0 && drawing->firsts[i] < job->sink.capacity) {
            if (job->sink.is_large) {
                placement.ahead = bw_rows_lookahead(&job->bullets->rows, i + 1);
            }
            (void)draw_block(job, job->bullets->rows.sequence[i], &placement, drawing->firsts[i]);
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

/// Gives the blocks of a group their first instances, for draw_blocks, and returns the next one.
static uint32_t allot(const drawer *job, const bw_draw_group *group, uint32_t index) {
    const bw_rows *const rows = &job->bullets->rows;
    bw_drawing *const drawing = job->drawing;
    for (uint32_t i = group->first; i < group->end; i++) {
        if (job->sink.view.plane_count == 0) {
            drawing->counts[i] = active_rows(rows, rows->sequence[i]);
        }
        drawing->firsts[i] = index;
        index += drawing->counts[i];
    }
    return index;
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

/// Whether a group's free bullets and its leaves are to be drawn in one order of firing.
static bool must_merge(const drawer *job, const bw_draw_group *group) {
    const bw_list *const lists = job->bullets->rows.lists;
    return job->sink.view.oldest_first && lists[bw_list_for(group->version, false)].live > 0 &&
           lists[bw_list_for(group->version, true)].live > 0;
}

/// Draws the blocks of a group on this thread, with no need to count them first.
static uint32_t draw_in_turn(const drawer *job, const bw_draw_group *group, cursor cursors[2],
                             uint32_t index) {
    memset(job->drawing->counts + group->first, 0, (group->end - group->first) * sizeof(uint32_t));
    if (must_merge(job, group)) {
        return draw_merged(job, group->version, cursors, index);
    }
    for (uint32_t i = group->first; i < group->end; i++) {
        index += draw_block(job, job->bullets->rows.sequence[i], &cursors[0].at, index);
    }
    return index;
}

static uint32_t version_at(const bw_rows *rows, uint32_t place) {
    return bw_list_version(rows->blocks[rows->sequence[place]].list);
}

/// The next queue of fades whose type exists, or BW_NONE.
static uint32_t next_queue(const bw_fades *fades, uint32_t from) {
    uint32_t queue = fades->count > 0 ? bw_index_set_next(&fades->fading, from) : BW_NONE;
    while (queue != BW_NONE && bw_fades_version(fades, queue) == BW_NONE) {
        queue = bw_index_set_next(&fades->fading, queue + 1);
    }
    return queue;
}

/// Lists the groups in the order of the sequence: by type, and a type's current version last.
static uint32_t list_groups(const bw_bullets *bullets, bw_draw_group *groups) {
    const bw_rows *const rows = &bullets->rows;
    uint32_t queue = next_queue(&bullets->fades, 0);
    uint32_t count = 0;
    for (uint32_t place = 0; place < rows->block_count || queue != BW_NONE; count++) {
        const uint32_t fading =
            queue != BW_NONE ? bw_fades_version(&bullets->fades, queue) : BW_NONE;
        const bool has_blocks = place < rows->block_count &&
                                bw_type_id(rows->types, version_at(rows, place)).index <= queue;
        const uint32_t version = has_blocks ? version_at(rows, place) : fading;
        groups[count] = (bw_draw_group){version, place, place, version == fading};
        while (place < rows->block_count && version_at(rows, place) == version) {
            groups[count].end = ++place;
        }
        queue = version == fading ? next_queue(&bullets->fades, queue + 1) : queue;
    }
    return count;
}

static uint32_t order_groups(const bw_bullets *bullets, bw_drawing *drawing) {
    const uint32_t count = list_groups(bullets, drawing->groups);
    for (uint32_t i = 0; i < count; i++) {
        drawing->order[i] =
            (uint64_t)bw_draw_rank(bullets->rows.types, drawing->groups[i].version) << 32 | i;
    }
    bw_sort(drawing->order, drawing->spare, count);
    return count;
}

static bool colors_vary(const bw_rows *rows, const bw_draw_group *group) {
    const bw_look *const look = &bw_type_at(rows->types, group->version)->look;
    bool vary = group->has_fades || look->fade_in > 0.0f || look->fade_out > 0.0f;
    for (uint32_t i = group->first; !vary && i < group->end; i++) {
        vary = has_looks(rows, rows->sequence[i]);
    }
    return vary;
}

/// Adds the range of a group's instances from `first` up to `end`, if any of them fit.
static void add_range(const drawer *job, const bw_draw_group *group, uint32_t first, uint32_t end) {
    const uint32_t version = group->version;
    const bw_registry *const types = job->bullets->rows.types;
    const bw_bullet_def *const def = &bw_type_at(types, version)->def;
    end = end < job->sink.capacity ? end : (uint32_t)job->sink.capacity;
    if (end > first) {
        job->drawing->ranges[job->drawing->range_count++] =
            (bw_range){.type = bw_type_id(types, version),
                       .user_data = def->user_data,
                       .first = first,
                       .count = end - first,
                       .color = def->color,
                       .colors_vary = colors_vary(&job->bullets->rows, group)};
    }
}

/// Goes through the groups in draw order, and returns the number of instances. It draws their
/// fades, and leaves their blocks for the workers unless they must be merged or all go `in_turn`.
static uint32_t draw_groups(const drawer *job, bool in_turn) {
    const bw_bullets *const bullets = job->bullets;
    const uint32_t count = order_groups(bullets, job->drawing);
    cursor cursors[2];
    bw_placement_begin(&cursors[0].at);
    bw_placement_begin(&cursors[1].at);
    job->drawing->range_count = 0;
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bw_draw_group *const group = &job->drawing->groups[(uint32_t)job->drawing->order[i]];
        const uint32_t first = total;
        if (group->has_fades) {
            const uint32_t queue = bw_type_id(bullets->rows.types, group->version).index;
            total +=
                bw_fades_draw(&bullets->fades, queue, &job->sink, bullets->env, job->moment, total);
        }
        total = in_turn || must_merge(job, group) ? draw_in_turn(job, group, cursors, total)
                                                  : allot(job, group, total);
        add_range(job, group, first, total);
    }
    BW_KERNEL_FOR(bullets->env->simd, bw_draw_finish)();
    return total;
}

size_t bw_instances_write(const bw_bullets *bullets, const bw_instance_sink *sink,
                          bw_drawing *drawing) {
    drawer *const job = &(drawer){.bullets = bullets, .drawing = drawing, .sink = *sink};
    const bw_view *const view = &job->sink.view;
    const bw_env *const env = bullets->env;
    const uint32_t blocks = bullets->rows.block_count;
    job->moment = view->interpolation < 1.0f
                      ? bw_span_moment(env->step, (double)view->interpolation)
                      : env->step.end;
    bw_instance_sink_expect(&job->sink, bullets->rows.ring.taken.count);
    const bool culls = view->plane_count > 0;
    if (culls && env->def.workers.count == 0) {
        return draw_groups(job, true);
    }
    if (culls) {
        bw_job_run(&env->def.workers, count_blocks, job, blocks, GRAIN);
    }
    const uint32_t total = draw_groups(job, false);
    bw_job_run(&env->def.workers, draw_blocks, job, blocks,
               bw_job_grain(&env->def.workers, blocks, GRAIN));
    return total;
}

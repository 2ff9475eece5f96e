// The section of a snapshot with the ring of ids and the free bullets, list by list.
#include "world/snapshot/bullet.h"
#include "world/snapshot/definitions.h"

#define FREE_TRAITS                                                                                \
    ((bw_traits){2 * BW_HEADS_BEAM - 1, 1u << BW_ENTERED | 1u << BW_WATCHED | 1u << BW_FRESH})

typedef struct saved_ring {
    bw_bullet_id next; ///< The cursor and the lap.
    uint32_t list_count;
} saved_ring;

/// It is followed by its bullets, each after its course.
typedef struct saved_list {
    uint32_t type; ///< A reference.
    uint32_t count;
    bw_bool shuffled;
} saved_list;

typedef struct saved_course {
    bw_ticks anchor;
    bw_motion motion;
} saved_course;

static void save_block(bw_writer *writer, const bw_rows *rows, uint32_t block) {
    for (uint32_t word = block; word < block + bw_block_words(&rows->blocks[block]); word++) {
        for (uint32_t bits = rows->masks[BW_LIVE][word]; bits != 0; bits &= bits - 1) {
            const uint32_t row = word * BW_GRANULE + bw_lowest_bit(bits);
            const saved_course course = {
                bw_row_anchor(rows, row),
                {bw_row_position(rows, row), {rows->vx[row], rows->vy[row], rows->vz[row]}}};
            bw_bullet_save(writer, rows, row, FREE_TRAITS, &course, sizeof course);
        }
    }
}

uint64_t bw_list_saved_size(const bw_rows *rows, uint32_t list) {
    uint64_t memories = 0;
    for (uint32_t block = rows->lists[list].head; block != BW_NONE;
         block = rows->blocks[block].next) {
        for (uint32_t word = block; word < block + bw_block_words(&rows->blocks[block]); word++) {
            const bw_record *const records = rows->records + (size_t)word * BW_GRANULE;
            for (uint32_t bits = rows->masks[BW_LIVE][word]; bits != 0; bits &= bits - 1) {
                memories += (records[bw_lowest_bit(bits)].flags & BW_HAS_MEMORY) != 0 ? 1 : 0;
            }
        }
    }
    return rows->lists[list].live * (uint64_t)BW_SAVED_BULLET_SIZE + memories * sizeof(bw_memory);
}

static void save_list(bw_writer *writer, const bw_rows *rows, uint32_t index) {
    const bw_list *const list = &rows->lists[index];
    const saved_list saved = {bw_reference_to(rows->types, bw_list_version(index)), list->live,
                              list->shuffled};
    bw_write(writer, &saved, sizeof saved);
    if (writer->bytes == NULL) {
        writer->used +=
            bw_list_saved_size(rows, index) + list->live * (uint64_t)sizeof(saved_course);
        return;
    }
    for (uint32_t block = list->head; block != BW_NONE; block = rows->blocks[block].next) {
        save_block(writer, rows, block);
    }
}

static void save(bw_writer *writer, const bw_world *world) {
    const bw_rows *const rows = &world->rows;
    saved_ring ring = {{rows->ring.cursor, rows->ring.lap}, 0};
    for (uint32_t i = 0; i < rows->list_count; i++) {
        ring.list_count += bw_list_is_tree(rows->order[i]) ? 0 : 1;
    }
    bw_write(writer, &ring, sizeof ring);
    for (uint32_t i = 0; i < rows->list_count; i++) {
        if (!bw_list_is_tree(rows->order[i])) {
            save_list(writer, rows, rows->order[i]);
        }
    }
}

bool bw_memory_is_sound(const bw_memory *memory, uint32_t flags, uint32_t masks) {
    bool good = bw_vec3_within(memory->previous, BW_MOST_POSITION) &&
                bw_is_between((double)memory->scale, 0.0, BW_MAX_MAGNITUDE);
    if ((flags & BW_STUCK) != 0) {
        // Only a watched bullet is let go when its piece has gone.
        return good && bw_vec3_within(memory->stuck.offset, BW_MOST_POSITION) &&
               memory->stuck.generation != 0 && (masks & 1u << BW_WATCHED) != 0;
    }
    for (int i = 0; i < BW_MAX_PASSAGES; i++) {
        good = good && memory->passages[i].due >= 0.0f;
    }
    return good;
}

static bool check_list(bw_audit *audit) {
    bw_reader *const reader = &audit->reader;
    const bw_ticks latest = (bw_ticks)(double)audit->now; // Anchors are rounded to doubles.
    saved_list list;
    bool good =
        bw_read(reader, &list, sizeof list) &&
        bw_expect(reader,
                  list.count > 0 && bw_version_from(&audit->world->types, list.type) != BW_NONE,
                  "a list of bullets");
    for (uint32_t i = 0; good && i < list.count; i++) {
        saved_course course;
        good = bw_read(reader, &course, sizeof course) && bw_bullet_check(audit, FREE_TRAITS) &&
               bw_expect(reader,
                         bw_ticks_between(course.anchor, 0, latest) &&
                             bw_vec3_within(course.motion.position, BW_MOST_POSITION) &&
                             bw_vec3_within(course.motion.velocity, BW_MOST_SPEED),
                         "a bullet's course");
    }
    return good;
}

static bool check(bw_audit *audit) {
    const uint32_t capacity = audit->world->def.max_bullets;
    saved_ring ring;
    if (!bw_read(&audit->reader, &ring, sizeof ring)) {
        return false;
    }
    audit->next_bullet = ring.next;
    bw_unsee(audit->world->snapshot_scratch.slots, capacity);
    bool good = bw_expect(&audit->reader, ring.next.index <= capacity && ring.next.generation != 0,
                          "a next bullet id");
    for (uint32_t i = 0; good && i < ring.list_count; i++) {
        good = check_list(audit);
    }
    return good;
}

static void load_list(bw_reader *reader, bw_rows *rows) {
    saved_list saved;
    bw_reread(reader, &saved, sizeof saved);
    const uint32_t list = bw_list_for(bw_version_from(rows->types, saved.type), false);
    for (uint32_t left = saved.count; left > 0; left--) {
        saved_course course;
        bw_reread(reader, &course, sizeof course);
        const uint32_t row = bw_bullet_load(reader, rows, list, left);
        rows->x[row] = course.motion.position.x;
        rows->y[row] = course.motion.position.y;
        rows->z[row] = course.motion.position.z;
        rows->vx[row] = course.motion.velocity.x;
        rows->vy[row] = course.motion.velocity.y;
        rows->vz[row] = course.motion.velocity.z;
        rows->anchor[row] = (double)course.anchor;
        bw_block *const block = bw_row_block(rows, row);
        block->eldest = bw_earlier(block->eldest, rows->records[row].born);
        block->scaled |= bw_row_recall(rows, row)->scale != 1.0f;
    }
    rows->lists[list].shuffled = saved.shuffled != 0;
}

static void load(bw_reader *reader, bw_world *world) {
    bw_rows *const rows = &world->rows;
    saved_ring ring;
    bw_reread(reader, &ring, sizeof ring);
    bw_rows_clear(rows);
    rows->ring.cursor = ring.next.index;
    rows->ring.lap = ring.next.generation;
    for (uint32_t i = 0; i < ring.list_count; i++) {
        load_list(reader, rows);
    }
}

const bw_section bw_bullets_section = {save, check, load};

// What a snapshot holds of every bullet, free or in a tree: its record, a byte of the masks that it
// is in, and its memory if it has one.
#ifndef BW_WORLD_SNAPSHOT_BULLET_H
#define BW_WORLD_SNAPSHOT_BULLET_H

#include "world/snapshot/sections.h"

#define BW_SAVED_BULLET_SIZE (sizeof(bw_record) + 1)

/// What one kind of bullet can have.
typedef struct bw_traits {
    uint32_t flags;
    uint32_t masks; ///< A bit for each bw_mask.
} bw_traits;

/// Whether the memory of a bullet that has these flags and masks is sound.
bool bw_memory_is_sound(const bw_memory *memory, uint32_t flags, uint32_t masks);

/// The bytes that the bullets of a list take, besides their courses or leaves.
uint64_t bw_list_saved_size(const bw_rows *rows, uint32_t list);

BW_INLINE uint32_t bw_mask_bit(const bw_rows *rows, uint32_t row, bw_mask mask, bw_traits traits) {
    return (traits.masks >> mask & 1u) != 0 ? (rows->masks[mask][row / 32] >> row % 32 & 1u) << mask
                                            : 0;
}

/// Writes a bullet, after the `size` bytes of `before`. The writer is not measuring.
BW_INLINE void bw_bullet_save(bw_writer *writer, const bw_rows *rows, uint32_t row,
                              bw_traits traits, const void *before, size_t size) {
    const bw_record *const record = &rows->records[row];
    const bool has_memory = (record->flags & BW_HAS_MEMORY) != 0;
    const uint32_t masks =
        bw_mask_bit(rows, row, BW_HIDDEN, traits) | bw_mask_bit(rows, row, BW_ENTERED, traits) |
        bw_mask_bit(rows, row, BW_WATCHED, traits) | bw_mask_bit(rows, row, BW_FRESH, traits);
    unsigned char *const to = writer->bytes + (size_t)writer->used;
    writer->used += size + BW_SAVED_BULLET_SIZE;
    memcpy(to, before, size);
    memcpy(to + size, record, sizeof *record);
    to[size + sizeof *record] = (unsigned char)masks;
    if (has_memory) {
        bw_write(writer, &rows->memories[row], sizeof(bw_memory));
    }
}

BW_INLINE bool bw_bullet_check(bw_audit *audit, bw_traits traits) {
    bw_reader *const reader = &audit->reader;
    bw_record record;
    uint8_t masks = 0;
    if (!bw_read(reader, &record, sizeof record) || !bw_read(reader, &masks, sizeof masks)) {
        return false;
    }
    bool good = record.id.generation != 0 && bw_fired_before(record.id, audit->next_bullet) &&
                bw_see(audit->world->snapshot_scratch.slots, audit->world->def.max_bullets,
                       record.id.index) &&
                bw_ticks_between(record.born, -BW_NEVER, audit->now) &&
                ((record.flags & ~traits.flags) | (masks & ~traits.masks)) == 0;
    if ((record.flags & BW_HAS_MEMORY) != 0) {
        bw_memory memory;
        if (!bw_read(reader, &memory, sizeof memory)) {
            return false;
        }
        good = good && bw_memory_is_sound(&memory, record.flags, masks);
    } else {
        good = good && (record.flags & (BW_KINKED | BW_STUCK)) == 0;
    }
    return bw_expect(reader, good, "a bullet");
}

/// Adds a bullet to a list that is about to get `expected` rows, and returns its row.
BW_INLINE uint32_t bw_bullet_load(bw_reader *reader, bw_rows *rows, uint32_t list,
                                  uint32_t expected) {
    const uint32_t row = bw_rows_append(rows, list, expected);
    bw_record *const record = &rows->records[row];
    uint8_t masks = 0;
    bw_reread(reader, record, sizeof *record);
    bw_reread(reader, &masks, sizeof masks);
    if ((record->flags & BW_HAS_MEMORY) != 0) {
        bw_reread(reader, &rows->memories[row], sizeof(bw_memory));
    }
    for (uint32_t bits = masks; bits != 0; bits &= bits - 1) {
        bw_bit_set(rows->masks[bw_lowest_bit(bits)], row);
    }
    bw_index_set_add(&rows->ring.taken, record->id.index);
    rows->ring.rows[record->id.index] = row;
    return row;
}

#endif

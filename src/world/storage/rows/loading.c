// Puts stored rows into the columns, a block at a time.
#include "world/storage/rows/loading.h"

#include "world/storage/rows/selection.h"
#include "world/world.h"

/// New rows that follow each other in one block.
typedef struct stretch {
    uint32_t row, count;
    uint32_t first; ///< Among the stored rows.
} stretch;

static void load_masks(const bw_stored_rows *stored, bw_rows *rows, stretch part) {
    if (stored->kind == BW_TREE_ROW) {
        // The next pass works out where leaves are.
        bw_bits_put(rows->masks[BW_FRESH], part.row, part.row + part.count, true);
    }
    for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
        for (uint32_t i = 0; stored->masks[mask] != NULL && i < part.count;) {
            const uint32_t row = part.row + i;
            const uint32_t bits = bw_stored_bits(stored, (bw_mask)mask, part.first + i);
            rows->masks[mask][row / 32] |= (bits & bw_low_bits(part.count - i)) << row % 32;
            i += 32 - row % 32;
        }
    }
}

static void load_records(const bw_loader *loader, bw_stored_rows *stored, bw_rows *rows,
                         stretch part) {
    bw_record *const records = &rows->records[part.row];
    bw_ticks *const born = &rows->born[part.row];
    const bw_stored_records from = bw_stored_next(loader, stored, part.count, records, born);
    uint32_t *const ring = rows->ring.rows;
    if (loader->purpose != BW_FOR_SAVE) {
        memcpy(records, from.records, part.count * sizeof *records);
        memcpy(born, from.born, part.count * sizeof *born);
    }
    uint32_t i = 0;
    // Eight at a time: in many virtual machines a load waits for the address of each store before
    // it.
    for (; i + 8 <= part.count; i += 8) {
        const bw_record *const eight = records + i;
        uint32_t slots[8];
        for (size_t k = 0; k < 8; k++) {
            slots[k] = eight[k].id.index;
        }
        for (uint32_t k = 0; k < 8; k++) {
            ring[slots[k]] = part.row + i + k;
        }
    }
    for (; i < part.count; i++) {
        ring[records[i].id.index] = part.row + i;
    }
    for (i = part.row / BW_GRANULE; i * BW_GRANULE < part.row + part.count; i++) {
        bw_row_drop_summary(rows, i * BW_GRANULE);
    }
}

/// Gives the picked rows after `first`, up to `end`, the cold data of that one.
static void repeat_cold(bw_cold *all, const bw_selection *picked, uint32_t first, uint32_t end) {
    bw_cold *const model = &all[bw_picked_row(picked, first)];
    if (!picked->is_run) {
        for (uint32_t i = first + 1; i < end; i++) {
            all[bw_picked_row(picked, i)] = *model;
        }
        return;
    }
    // A long copy need not read the cache lines that it overwrites.
    for (uint32_t done = 1; done < end - first; done *= 2) {
        memcpy(model + done, model, bw_min_u32(done, end - first - done) * sizeof *model);
    }
}

/// It reads only what the check found to differ from the one before.
static void load_cold(const bw_loader *loader, bw_stored_rows *stored, bw_rows *rows,
                      const bw_selection *picked) {
    bw_storage *const storage = &loader->world->storage;
    bw_reader *const column = &stored->columns[BW_COLUMN_cold];
    const size_t size = bw_cold_packed_size();
    const uint32_t before = storage->cold_count;
    storage->cold_count += picked->count;
    for (uint32_t i = 0, end = 0; i < picked->count; i = end) {
        bw_cold *const cold = &rows->cold[bw_picked_row(picked, i)];
        end = bw_bit_next(storage->new_colds, before + i + 1, storage->cold_count) - before;
        if (loader->purpose == BW_FOR_SAVE) {
            (void)bw_tagged_read(column, &loader->codec, &bw_cold_table, cold);
        } else {
            bw_cold_unpack(&loader->codec, column->at, cold);
            column->at += (end - i) * size;
        }
        if (cold->scale != 1.0f) {
            bw_row_edit_block(rows, picked->first)->scaled = true;
        }
        repeat_cold(rows->cold, picked, i, end);
    }
}

static void load_column(bw_reader *stored, const bw_column *column, bw_rows *rows,
                        const bw_selection *picked) {
    const bool is_absent = bw_left(stored) == 0;
    const uint32_t each = picked->is_run ? picked->count : 1;
    for (uint32_t i = 0; i < picked->count; i += each) {
        unsigned char *const values = bw_column_at(rows, column, bw_picked_row(picked, i));
        if (is_absent) {
            memset(values, 0, (size_t)each * column->size);
        } else {
            bw_reread(stored, values, (size_t)each * column->size);
        }
    }
}

void bw_list_load(const bw_loader *loader, bw_stored_rows *stored, bw_rows *rows, uint32_t list) {
    for (stretch part = {0, 0, 0}; part.first < stored->count; part.first += part.count) {
        part.row = bw_rows_extend(rows, list, stored->count - part.first, &part.count);
        load_masks(stored, rows, part);
        load_records(loader, stored, rows, part);
        bw_selection picked;
        picked.first = picked.count = 0;
        picked.is_run = true;
        bw_mask mask = BW_MASK_COUNT;
        for (size_t k = 0; k < BW_COLUMN_COUNT; k++) {
            const bw_column *const column = &bw_column_table[k];
            if ((column->saved & stored->kind) == 0 || column->meaning == BW_MEANS_RECORD ||
                column->meaning == BW_MEANS_BIRTH ||
                (column->mask != BW_LIVE && stored->masks[column->mask] == NULL)) {
                continue;
            }
            if (mask != column->mask) {
                mask = column->mask;
                bw_select_rows(&picked, rows->masks[mask], part.row, part.row + part.count);
            }
            if (column->meaning == BW_MEANS_COLD) {
                load_cold(loader, stored, rows, &picked);
            } else {
                load_column(&stored->columns[k], column, rows, &picked);
            }
        }
    }
}

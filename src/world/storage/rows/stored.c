// Finds the masks and the columns of stored rows.
#include "world/storage/rows/stored.h"

#include "world/storage/rows/selection.h"

uint32_t bw_stored_bits(const bw_stored_rows *stored, bw_mask mask, uint32_t first) {
    const unsigned char *const words = stored->masks[mask];
    if (words == NULL) {
        return 0;
    }
    uint64_t bits = bw_word_at(words, first / 32);
    if (first / 32 + 1 < bw_words_for(stored->count)) {
        bits |= (uint64_t)bw_word_at(words, first / 32 + 1) << 32;
    }
    return (uint32_t)(bits >> first % 32) & bw_low_bits(stored->count - first);
}

/// Points `part` at a mask or a column of `size` bytes, or of any if that is 0. `chunks` is null
/// in a snapshot. In a save that lacks it, the part is empty.
static bool open_part(bw_loader *loader, bw_chunks *chunks, const char *name, uint64_t size,
                      bw_reader *part) {
    if (chunks == NULL) {
        return bw_read_part(&loader->reader, size, part);
    }
    if (!bw_chunks_find(chunks, name, part)) {
        *part = chunks->all;
        part->at = part->end;
        return true;
    }
    return bw_expect(part, size == 0 || bw_left(part) == size, "a column of bullets");
}

static bool open_masks(bw_loader *loader, bw_chunks *chunks, bw_stored_rows *stored,
                       uint32_t *counts) {
    uint32_t present = ~0u;
    bool good = chunks != NULL || bw_read(&loader->reader, &present, sizeof present);
    for (size_t i = 0; good && i < bw_saved_mask_count; i++) {
        const bw_saved_mask *const saved = &bw_saved_masks[i];
        bw_reader part;
        if ((saved->kinds & stored->kind) == 0 || (present >> i & 1u) == 0) {
            continue;
        }
        good = open_part(loader, chunks, saved->name,
                         (uint64_t)bw_words_for(stored->count) * sizeof(uint32_t), &part);
        if (good && bw_left(&part) > 0) {
            stored->masks[saved->mask] = part.at;
            for (uint32_t first = 0; first < stored->count; first += 32) {
                counts[saved->mask] += bw_count_bits(bw_stored_bits(stored, saved->mask, first));
            }
        }
    }
    return good;
}

bool bw_stored_rows_open(bw_loader *loader, bw_stored_rows *stored) {
    bw_reader blob;
    bw_chunks all = {.count = 0};
    bw_chunks *const chunks = loader->purpose == BW_FOR_SAVE ? &all : NULL;
    uint32_t counts[BW_MASK_COUNT] = {[BW_LIVE] = stored->count};
    bool good =
        (chunks == NULL || (bw_read_blob(&loader->reader, &blob) && bw_chunks_open(&all, blob))) &&
        open_masks(loader, chunks, stored, counts);
    for (size_t k = 0; good && k < BW_COLUMN_COUNT; k++) {
        const bw_column *const column = &bw_column_table[k];
        const bw_table *const table = bw_column_members(column, loader->purpose);
        if (bw_column_is_stored(column, stored->kind, loader->purpose) &&
            counts[column->mask] > 0) {
            const size_t size = table == NULL    ? column->size
                                : chunks == NULL ? bw_packed_size(table)
                                                 : 0;
            good = open_part(loader, chunks, column->name, (uint64_t)counts[column->mask] * size,
                             &stored->columns[k]);
        }
    }
    return good && (chunks == NULL || bw_chunks_close(chunks, "a list of bullets"));
}

/// Skips some bytes of a column, and returns where they start.
static const unsigned char *take(bw_reader *column, size_t size) {
    column->at += size;
    return column->at - size;
}

bw_stored_records bw_stored_next(const bw_loader *loader, bw_stored_rows *stored, uint32_t count,
                                 bw_record *records, bw_ticks *born) {
    bw_reader *const column = &stored->columns[BW_COLUMN_records];
    if (loader->purpose != BW_FOR_SAVE) {
        return (bw_stored_records){take(column, count * sizeof *records),
                                   take(&stored->columns[BW_COLUMN_born], count * sizeof *born)};
    }
    for (uint32_t i = 0; i < count; i++) {
        bw_saved_record saved;
        if (!bw_tagged_read(column, &loader->codec, &bw_record_table, &saved)) {
            return (bw_stored_records){NULL, NULL};
        }
        records[i] = (bw_record){saved.id,   saved.user_data, saved.shooter,
                                 saved.team, saved.flags,     saved.depth};
        born[i] = saved.born;
    }
    return (bw_stored_records){(const unsigned char *)records, (const unsigned char *)born};
}

// Writes the masks and the columns of a list, without its dead rows.
#include "world/storage/rows/writing.h"

#include "world/storage/rows/selection.h"

BW_INLINE void gather_sized(unsigned char *to, const unsigned char *from,
                            const bw_selection *picked, size_t size) {
    const size_t count = picked->count;
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * size, from + picked->offsets[i] * size, size);
    }
}

static void gather(unsigned char *to, const unsigned char *from, const bw_selection *picked,
                   size_t size) {
    if (picked->is_run) {
        memcpy(to, from, picked->count * size);
    } else if (size == sizeof(float)) {
        gather_sized(to, from, picked, sizeof(float));
    } else if (size == sizeof(double)) {
        gather_sized(to, from, picked, sizeof(double));
    } else if (size == sizeof(bw_record)) {
        gather_sized(to, from, picked, sizeof(bw_record));
    } else {
        gather_sized(to, from, picked, size);
    }
}

static uint32_t count_in(const bw_rows *rows, uint32_t list, bw_mask mask) {
    uint32_t count = 0;
    for (uint32_t i = rows->lists[list].head; i != BW_NONE; i = rows->blocks[i].next) {
        const uint32_t *const words = rows->masks[mask] + i;
        const uint32_t word_count = bw_block_words(&rows->blocks[i]);
        uint32_t any = 0;
        for (uint32_t word = 0; word < word_count; word++) {
            any |= words[word];
        }
        for (uint32_t word = 0; any != 0 && word < word_count; word++) {
            count += bw_count_bits(words[word]);
        }
    }
    return count;
}

/// The bits of `word` at the places of `live`, moved together.
static uint32_t squeezed(uint32_t word, uint32_t live) {
    uint32_t bits = 0;
    for (; word != 0; word &= word - 1) {
        bits |= 1u << bw_count_bits(live & bw_low_bits(bw_lowest_bit(word)));
    }
    return bits;
}

static void write_mask(bw_writer writer, const bw_rows *rows, uint32_t list, bw_mask mask) {
    uint64_t pending = 0;
    uint32_t count = 0;
    for (uint32_t i = rows->lists[list].head; i != BW_NONE; i = rows->blocks[i].next) {
        for (uint32_t word = i; word < i + bw_block_words(&rows->blocks[i]); word++) {
            const uint32_t live = rows->masks[BW_LIVE][word];
            const uint32_t own = rows->masks[mask][word];
            const uint32_t length = bw_count_bits(live);
            pending |= (uint64_t)(own == live ? bw_low_bits(length) : squeezed(own, live)) << count;
            count += length;
            if (count >= 32) {
                bw_write_word(&writer, (uint32_t)pending);
                pending >>= 32;
                count -= 32;
            }
        }
    }
    if (count > 0) {
        bw_write_word(&writer, (uint32_t)pending);
    }
}

/// Counts the rows in each mask, and writes those that have any. A snapshot says which they are.
static void save_masks(bw_saver *saver, const bw_rows *rows, uint32_t list, uint32_t *counts) {
    uint32_t present = 0;
    for (size_t i = 0; i < bw_saved_mask_count; i++) {
        const bw_saved_mask *const saved = &bw_saved_masks[i];
        if ((saved->kinds & bw_list_kind(list)) != 0) {
            counts[saved->mask] = count_in(rows, list, saved->mask);
            present |= counts[saved->mask] > 0 ? 1u << i : 0;
        }
    }
    if (saver->purpose != BW_FOR_SAVE) {
        bw_save_word(saver, present);
    }
    for (; present != 0; present &= present - 1) {
        const bw_saved_mask *const saved = &bw_saved_masks[bw_lowest_bit(present)];
        const uint64_t chunk = bw_section_begin(saver, saved->name);
        if (saver->writer.bytes != NULL) {
            write_mask(saver->writer, rows, list, saved->mask);
        }
        saver->writer.used += bw_words_for(counts[BW_LIVE]) * sizeof(uint32_t);
        bw_section_end(saver, chunk);
    }
}

/// Writes the records of a save.
static void save_records(bw_saver *saver, const bw_rows *rows, uint32_t list) {
    for (uint32_t i = rows->lists[list].head; i != BW_NONE; i = rows->blocks[i].next) {
        for (uint32_t row = bw_block_first(rows, i, BW_LIVE); row != BW_NONE;
             row = bw_block_next(rows, i, BW_LIVE, row + 1)) {
            const bw_record *const own = &rows->records[row];
            const bw_saved_record saved = {own->id,   rows->born[row], own->user_data, own->shooter,
                                           own->team, own->flags,      own->depth};
            bw_tagged_write(&saver->writer, &saver->codec, &bw_record_table, &saved);
        }
    }
}

static void save_cold(bw_saver *saver, const bw_rows *rows, uint32_t list) {
    const size_t size = bw_cold_packed_size();
    unsigned char *to =
        saver->purpose != BW_FOR_SAVE ? saver->writer.bytes + (size_t)saver->writer.used : NULL;
    for (uint32_t i = rows->lists[list].head; i != BW_NONE; i = rows->blocks[i].next) {
        for (uint32_t word = i; word < i + bw_block_words(&rows->blocks[i]); word++) {
            for (uint32_t bits = rows->masks[BW_HAS_COLD][word]; bits != 0; bits &= bits - 1) {
                const bw_cold *const item = &rows->cold[word * BW_GRANULE + bw_lowest_bit(bits)];
                if (to == NULL) {
                    bw_tagged_write(&saver->writer, &saver->codec, &bw_cold_table, item);
                } else {
                    bw_cold_pack(&saver->codec, item, to);
                    to += size;
                }
            }
        }
    }
}

/// Fills the places that have been left for columns, a block at a time.
static void write_columns(unsigned char **places, const bw_rows *rows, uint32_t list) {
    bw_selection picked;
    picked.first = picked.count = 0;
    picked.is_run = true;
    for (uint32_t i = rows->lists[list].head; i != BW_NONE; i = rows->blocks[i].next) {
        bw_mask mask = BW_MASK_COUNT;
        for (size_t k = 0; k < BW_COLUMN_COUNT; k++) {
            const bw_column *const column = &bw_column_table[k];
            if (places[k] == NULL) {
                continue;
            }
            if (mask != column->mask) {
                mask = column->mask;
                bw_select_rows(&picked, rows->masks[mask], i * BW_GRANULE,
                               i * BW_GRANULE + rows->blocks[i].used);
            }
            if (mask == BW_LIVE) {
                bw_block_fetch_next(rows, i, bw_column_at(rows, column, 0), column->size);
            }
            gather(places[k], bw_column_at(rows, column, picked.first), &picked, column->size);
            places[k] += (size_t)picked.count * column->size;
        }
    }
}

void bw_list_save(bw_saver *saver, const bw_rows *rows, uint32_t list) {
    bw_writer *const writer = &saver->writer;
    const uint64_t blob = saver->purpose == BW_FOR_SAVE ? bw_blob_begin(writer) : 0;
    uint32_t counts[BW_MASK_COUNT] = {[BW_LIVE] = rows->lists[list].live};
    unsigned char *places[BW_COLUMN_COUNT] = {NULL};
    save_masks(saver, rows, list, counts);
    for (size_t k = 0; k < BW_COLUMN_COUNT; k++) {
        const bw_column *const column = &bw_column_table[k];
        if (!bw_column_is_stored(column, bw_list_kind(list), saver->purpose) ||
            counts[column->mask] == 0) {
            continue;
        }
        const uint64_t chunk = bw_section_begin(saver, column->name);
        const bw_table *const table = bw_column_members(column, saver->purpose);
        if (table == &bw_record_table) {
            save_records(saver, rows, list);
        } else if (table != NULL) {
            if (saver->purpose == BW_FOR_SAVE || writer->bytes != NULL) {
                save_cold(saver, rows, list);
            }
            writer->used += saver->purpose != BW_FOR_SAVE
                                ? (uint64_t)counts[column->mask] * bw_cold_packed_size()
                                : 0;
        } else {
            places[k] = writer->bytes != NULL ? writer->bytes + (size_t)writer->used : NULL;
            writer->used += (uint64_t)counts[column->mask] * column->size;
        }
        bw_section_end(saver, chunk);
    }
    bw_section_end(saver, blob);
    if (writer->bytes != NULL) {
        write_columns(places, rows, list);
    }
}

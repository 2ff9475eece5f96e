// The tables of what a bullet's state is, and how whole columns of it are written and read.
#include "world/storage/columns.h"

#include "world/storage/members.h"

#define ROW(type, name, storage, used, saved, mask, meaning)                                       \
    {#name, offsetof(bw_rows, name), sizeof(type), used, saved, mask, meaning},
const bw_column bw_column_table[BW_COLUMN_COUNT] = {BW_COLUMNS(ROW)};

const bw_saved_mask bw_saved_masks[] = {
    {"is_hidden", BW_HIDDEN, BW_TREE_ROW, false},
    {"has_entered", BW_ENTERED, BW_ANY_ROW, false},
    {"is_watched", BW_WATCHED, BW_ANY_ROW, false},
    {"is_passing", BW_PASSING, BW_ANY_ROW, false},
    {"has_cold", BW_HAS_COLD, BW_ANY_ROW, false},
    {"has_previous", BW_HAS_PREVIOUS, BW_FREE_ROW, false},
    {"has_arc", BW_HAS_ARC, BW_FREE_ROW, false},
    {"is_fresh", BW_FRESH, BW_FREE_ROW, false},
    {"has_look", BW_HAS_LOOK, BW_ANY_ROW, true},
    {"is_paced", BW_PACED, BW_FREE_ROW, false},
    {"is_easing", BW_EASING, BW_FREE_ROW, false},
    {"is_in_field", BW_IN_FIELD, BW_ANY_ROW, false},
    {"has_kept", BW_HAS_KEPT, BW_ANY_ROW, false},
};
const size_t bw_saved_mask_count = BW_COUNT_OF(bw_saved_masks);

/// Snapshots and hashes take records whole, so they have no padding, and no other reference.
static const bw_member record_members[] = {
    BW_SAVED_AS(bw_record, id.index, BW_HOLDS_SLOT),
    BW_SAVED(bw_record, id.generation), //
    BW_SAVED(bw_record, born),          //
    BW_SAVED(bw_record, user_data),     //
    BW_SAVED(bw_record, shooter),       //
    BW_SAVED(bw_record, team),          //
    BW_SAVED(bw_record, flags),         //
    BW_SAVED(bw_record, depth),
};
const bw_table bw_record_table = BW_TABLE("a bullet", bw_record, record_members);

static const bw_member cold_members[] = {
    BW_SAVED(bw_cold, stopped_at, .high = (double)BW_NEVER),
    BW_SAVED(bw_cold, goal),
    BW_SAVED(bw_cold, offset, BW_WITHIN(BW_MOST_POSITION)),
    BW_SAVED_AS(bw_cold, piece, BW_HOLDS_PIECE),
    BW_SAVED(bw_cold, generation),
    BW_SAVED(bw_cold, scale, .high = BW_MAX_MAGNITUDE, .fallback = 1),
    BW_SAVED(bw_cold, pierces),
    BW_SAVED(bw_cold, bounces),
    BW_SAVED(bw_cold, rounds),
    BW_SAVED(bw_cold, wedged),
    BW_SAVED(bw_cold, seed),
    BW_SAVED(bw_cold, speed_until, .high = (double)BW_NEVER),
    BW_SAVED(bw_cold, turn_until, .high = (double)BW_NEVER),
    BW_SAVED(bw_cold, final_speed, .high = BW_MAX_MAGNITUDE),
    BW_SAVED(bw_cold, turn_rate, BW_WITHIN(BW_MAX_MAGNITUDE)),
    BW_SAVED(bw_cold, origin, BW_WITHIN(BW_MOST_POSITION)),
    BW_SAVED(bw_cold, damage),
    BW_SAVED(bw_cold, spent),
    BW_SAVED(bw_cold, fields),
    BW_SAVED(bw_cold, edges),
    BW_SAVED(bw_cold, flips),
};
const bw_table bw_cold_table = BW_TABLE("a bullet", bw_cold, cold_members);

static uint32_t words_for(uint32_t bits) {
    return bits / 32 + (bits % 32 != 0 ? 1 : 0);
}

static uint32_t low_bits(uint32_t count) {
    return count < 32 ? (1u << count) - 1 : ~0u;
}

/// The rows of a block, or of a part of one, that are in a mask.
typedef struct selection {
    uint32_t first, count;
    bool is_run;                     ///< They follow each other. If not...
    uint16_t offsets[BW_BLOCK_ROWS]; ///< ...they are these, from `first`.
} selection;

static void select_rows(selection *picked, const uint32_t *mask, uint32_t from, uint32_t end) {
    picked->first = bw_bit_next(mask, from, end);
    const uint32_t gap = bw_bit_scan(mask, picked->first, end, ~0u);
    picked->count = gap - picked->first;
    picked->is_run = bw_bit_next(mask, gap, end) == end;
    if (picked->is_run) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t row = picked->first; row < end; row = (row | 31u) + 1) {
        for (uint32_t bits = mask[row / 32] >> row % 32 & low_bits(end - row); bits != 0;
             bits &= bits - 1) {
            picked->offsets[count++] = (uint16_t)(row - picked->first + bw_lowest_bit(bits));
        }
    }
    picked->count = count;
}

BW_INLINE void gather_sized(unsigned char *to, const unsigned char *from, const selection *picked,
                            size_t size) {
    const size_t count = picked->count;
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * size, from + picked->offsets[i] * size, size);
    }
}

static void gather(unsigned char *to, const unsigned char *from, const selection *picked,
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
        bits |= 1u << bw_count_bits(live & low_bits(bw_lowest_bit(word)));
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
            pending |= (uint64_t)(own == live ? low_bits(length) : squeezed(own, live)) << count;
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
        saver->writer.used += words_for(counts[BW_LIVE]) * sizeof(uint32_t);
        bw_section_end(saver, chunk);
    }
}

BW_INLINE void save_items(bw_saver *saver, const bw_rows *rows, uint32_t list, bw_mask mask,
                          const bw_table *table, const void *items) {
    unsigned char *to =
        saver->purpose != BW_FOR_SAVE ? saver->writer.bytes + (size_t)saver->writer.used : NULL;
    for (uint32_t i = rows->lists[list].head; i != BW_NONE; i = rows->blocks[i].next) {
        for (uint32_t word = i; word < i + bw_block_words(&rows->blocks[i]); word++) {
            for (uint32_t bits = rows->masks[mask][word]; bits != 0; bits &= bits - 1) {
                const size_t row = word * BW_GRANULE + bw_lowest_bit(bits);
                const void *const item = (const unsigned char *)items + row * table->size;
                if (to == NULL) {
                    bw_tagged_write(&saver->writer, &saver->codec, table, item);
                } else {
                    bw_pack(&saver->codec, table, item, to);
                    to += bw_packed_size(table);
                }
            }
        }
    }
}

/// Fills the places that have been left for columns, a block at a time.
static void write_columns(unsigned char **places, const bw_rows *rows, uint32_t list) {
    selection picked;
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
                select_rows(&picked, rows->masks[mask], i * BW_GRANULE,
                            i * BW_GRANULE + rows->blocks[i].used);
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
        if ((column->saved & bw_list_kind(list)) == 0 || counts[column->mask] == 0) {
            continue;
        }
        const uint64_t chunk = bw_section_begin(saver, column->name);
        const bw_table *const table = bw_column_members(column, saver->purpose);
        if (table == &bw_record_table) {
            save_items(saver, rows, list, column->mask, &bw_record_table, rows->records);
        } else if (table != NULL) {
            if (saver->purpose == BW_FOR_SAVE || writer->bytes != NULL) {
                save_items(saver, rows, list, column->mask, &bw_cold_table, rows->cold);
            }
            writer->used += saver->purpose != BW_FOR_SAVE
                                ? (uint64_t)counts[column->mask] * bw_packed_size(&bw_cold_table)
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

uint32_t bw_stored_bits(const bw_stored_rows *stored, bw_mask mask, uint32_t first) {
    const unsigned char *const words = stored->masks[mask];
    if (words == NULL) {
        return 0;
    }
    uint64_t bits = bw_word_at(words, first / 32);
    if (first / 32 + 1 < words_for(stored->count)) {
        bits |= (uint64_t)bw_word_at(words, first / 32 + 1) << 32;
    }
    return (uint32_t)(bits >> first % 32) & low_bits(stored->count - first);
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
                         (uint64_t)words_for(stored->count) * sizeof(uint32_t), &part);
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
        if ((column->saved & stored->kind) != 0 && counts[column->mask] > 0) {
            const size_t size = table == NULL    ? column->size
                                : chunks == NULL ? bw_packed_size(table)
                                                 : 0;
            good = open_part(loader, chunks, column->name, (uint64_t)counts[column->mask] * size,
                             &stored->columns[k]);
        }
    }
    return good && (chunks == NULL || bw_chunks_close(chunks, "a list of bullets"));
}

const unsigned char *bw_stored_records(const bw_loader *loader, bw_stored_rows *stored,
                                       uint32_t count, bw_record *room) {
    bw_reader *const records = &stored->columns[BW_COLUMN_records];
    if (loader->purpose != BW_FOR_SAVE) {
        records->at += count * sizeof(bw_record);
        return records->at - count * sizeof(bw_record);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!bw_tagged_read(records, &loader->codec, &bw_record_table, &room[i])) {
            return NULL;
        }
    }
    return (const unsigned char *)room;
}

bool bw_stored_cold(const bw_loader *loader, bw_stored_rows *stored, bw_cold *cold, bool is_new) {
    bw_reader *const column = &stored->columns[BW_COLUMN_cold];
    const size_t size = bw_packed_size(&bw_cold_table);
    if (loader->purpose == BW_FOR_SAVE) {
        bw_loader own = *loader;
        own.reader = *column;
        const bool good = bw_check_tagged(&own, &bw_cold_table, cold);
        *column = own.reader;
        return good;
    }
    const unsigned char *const packed = column->at;
    column->at += size;
    stored->has_read_cold = true;
    // Most bullets have the very same as the one before.
    return (!is_new && memcmp(packed, packed - size, size) == 0) ||
           bw_expect(column,
                     bw_unpack(&loader->codec, &bw_cold_table, packed, (unsigned char *)cold, true),
                     bw_cold_table.noun);
}

bool bw_stored_cold_repeats(const bw_loader *loader, bw_stored_rows *stored, uint32_t count) {
    bw_reader *const column = &stored->columns[BW_COLUMN_cold];
    const size_t size = bw_packed_size(&bw_cold_table);
    const bool repeats = loader->purpose != BW_FOR_SAVE && stored->has_read_cold &&
                         memcmp(column->at, column->at - size, count * size) == 0;
    column->at += repeats ? count * size : 0;
    return repeats;
}

/// New rows that follow each other in one block.
typedef struct stretch {
    uint32_t row, count;
    uint32_t first; ///< Among the stored rows.
} stretch;

static void load_masks(const bw_stored_rows *stored, bw_rows *rows, stretch part) {
    bw_bits_put(rows->masks[BW_LIVE], part.row, part.row + part.count, true);
    if (stored->kind == BW_TREE_ROW) {
        // The next pass works out where leaves are.
        bw_bits_put(rows->masks[BW_FRESH], part.row, part.row + part.count, true);
    }
    for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
        for (uint32_t i = 0; stored->masks[mask] != NULL && i < part.count;) {
            const uint32_t row = part.row + i;
            const uint32_t bits = bw_stored_bits(stored, (bw_mask)mask, part.first + i);
            rows->masks[mask][row / 32] |= (bits & low_bits(part.count - i)) << row % 32;
            i += 32 - row % 32;
        }
    }
}

static void load_records(const bw_loader *loader, bw_stored_rows *stored, bw_rows *rows,
                         stretch part) {
    bw_record *const records = &rows->records[part.row];
    const unsigned char *const from = bw_stored_records(loader, stored, part.count, records);
    uint32_t *const ring = rows->ring.rows;

    if (from != NULL && from != (const unsigned char *)records) {
        memcpy(records, from, part.count * sizeof(bw_record));
    }
    uint32_t i = 0;
    for (; i + 4 <= part.count; i += 4) { // See bw_flip_slots.
        const uint32_t slots[] = {records[i].id.index, records[i + 1].id.index,
                                  records[i + 2].id.index, records[i + 3].id.index};
        for (uint32_t k = 0; k < 4; k++) {
            ring[slots[k]] = part.row + i + k;
        }
    }
    for (; i < part.count; i++) {
        ring[records[i].id.index] = part.row + i;
    }
    for (i = part.row / BW_GRANULE; i * BW_GRANULE < part.row + part.count; i++) {
        rows->due[i] = 0;
    }
}

BW_INLINE uint32_t picked_row(const selection *picked, uint32_t index) {
    return picked->first + (picked->is_run ? index : picked->offsets[index]);
}

static void load_cold(const bw_loader *loader, bw_stored_rows *stored, bw_rows *rows,
                      const selection *picked) {
    bw_reader *const column = &stored->columns[BW_COLUMN_cold];
    const bool is_save = loader->purpose == BW_FOR_SAVE;
    const unsigned char *const packed = column->at;
    const size_t size = bw_packed_size(&bw_cold_table);
    bw_cold *const all = rows->cold;
    // The bullets of one emitter mostly have the same.
    const bool are_alike = !is_save && picked->count > 1 &&
                           memcmp(packed, packed + size, (picked->count - 1) * size) == 0;
    const uint32_t count = are_alike ? 1 : picked->count;
    for (uint32_t i = 0; i < count; i++) {
        bw_cold *const cold = &all[picked_row(picked, i)];
        if (is_save) {
            (void)bw_tagged_read(column, &loader->codec, &bw_cold_table, cold);
        } else {
            (void)bw_unpack(&loader->codec, &bw_cold_table, packed + i * size,
                            (unsigned char *)cold, false);
        }
    }
    bool is_scaled = false; // Reading each just after its stores would stall.
    for (uint32_t i = 0; i < count; i++) {
        is_scaled |= all[picked_row(picked, i)].scale != 1.0f;
    }
    for (uint32_t i = count; i < picked->count; i++) {
        all[picked_row(picked, i)] = all[picked_row(picked, 0)];
    }
    column->at += is_save ? 0 : picked->count * size;
    if (is_scaled) {
        bw_row_edit_block(rows, picked->first)->scaled = true;
    }
}

static void load_column(bw_reader *stored, const bw_column *column, bw_rows *rows,
                        const selection *picked) {
    const bool is_absent = bw_left(stored) == 0;
    const uint32_t each = picked->is_run ? picked->count : 1;
    for (uint32_t i = 0; i < picked->count; i += each) {
        unsigned char *const values = bw_column_at(rows, column, picked_row(picked, i));
        if (is_absent) {
            memset(values, 0, (size_t)each * column->size);
        } else {
            bw_reread(stored, values, (size_t)each * column->size);
        }
    }
}

void bw_list_load(const bw_loader *loader, bw_stored_rows *stored, bw_rows *rows, uint32_t list) {
    for (stretch part = {0, 0, 0}; part.first < stored->count; part.first += part.count) {
        const uint32_t left = stored->count - part.first;
        part.row = bw_rows_append(rows, list, left);
        bw_block *const block = bw_row_edit_block(rows, part.row);
        const uint32_t more = bw_min_u32(left - 1, (uint32_t)(block->capacity - block->used));
        block->used = (uint16_t)(block->used + more);
        block->live = (uint16_t)(block->live + more);
        rows->lists[list].live += more;
        part.count = 1 + more;
        load_masks(stored, rows, part);
        load_records(loader, stored, rows, part);
        selection picked;
        bw_mask mask = BW_MASK_COUNT;
        for (size_t k = 0; k < BW_COLUMN_COUNT; k++) {
            const bw_column *const column = &bw_column_table[k];
            if ((column->saved & stored->kind) == 0 || column->meaning == BW_MEANS_RECORD ||
                (column->mask != BW_LIVE && stored->masks[column->mask] == NULL)) {
                continue;
            }
            if (mask != column->mask) {
                mask = column->mask;
                select_rows(&picked, rows->masks[mask], part.row, part.row + part.count);
            }
            if (column->meaning == BW_MEANS_COLD) {
                load_cold(loader, stored, rows, &picked);
            } else {
                load_column(&stored->columns[k], column, rows, &picked);
            }
        }
    }
}

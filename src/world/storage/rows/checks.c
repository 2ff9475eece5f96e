// Checks stored bullets a column at a time. Nothing here branches on what a sound one holds.
#include "world/storage/rows/checks.h"

#include "world/storage/rows/scans.h"
#include "world/world.h"

/// The magnitudes of floats are in the order of their bits, with NaN last.
static bool floats_are_within(const bw_reader *column, float most) {
    int32_t limit = 0;
    memcpy(&limit, &most, sizeof limit);
    const size_t count = bw_left(column) / sizeof(float);
    int32_t excess = 0;
    for (size_t i = 0; i < count; i++) {
        excess |= limit - (int32_t)(bw_word_at(column->at, i) & INT32_MAX);
    }
    return excess >= 0;
}

/// A float or a double of a column, which is 0 if a save lacks that.
BW_INLINE double number_at(const bw_reader *column, size_t size, size_t index) {
    float single = 0.0f;
    double number = 0.0;
    if (index * size < bw_left(column)) {
        memcpy(size == sizeof single ? (void *)&single : &number, column->at + index * size, size);
    }
    return size == sizeof single ? (double)single : number;
}

BW_INLINE uint64_t bits_of(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/// Adding 2^52 rounds a smaller number to a whole one, and a larger one is whole. This too goes by
/// the bits, so that compilers make vectors of it.
BW_INLINE bool are_ticks(const bw_reader *column, size_t size, bw_ticks most) {
    const size_t count = bw_left(column) / size;
    const uint64_t limit = bits_of((double)most);
    uint64_t excess = 0; // In its sign.
    uint64_t rounded = 0;
    for (size_t i = 0; i < count; i++) {
        float single = 0.0f;
        double ticks = 0.0;
        memcpy(size == sizeof single ? (void *)&single : &ticks, column->at + i * size, size);
        ticks = size == sizeof single ? (double)single : ticks;
        const uint64_t is_small = (bits_of(ticks) - bits_of(0x1p52)) >> 63;
        excess |= bits_of(ticks) | (limit - bits_of(ticks));
        rounded |= (bits_of(ticks + 0x1p52 - 0x1p52) ^ bits_of(ticks)) & (0 - is_small);
    }
    return excess >> 63 == 0 && rounded == 0;
}

static bool is_column_sound(const bw_reader *column, bw_meaning meaning, bw_ticks now) {
    if (meaning <= BW_MEANS_FLOAT) {
        return floats_are_within(column,
                                 meaning == BW_MEANS_FLOAT ? BW_MOST_SPEED : BW_MOST_POSITION);
    }
    if (meaning == BW_MEANS_TICKS) {
        return are_ticks(column, sizeof(float), BW_END_OF_TIME);
    }
    return meaning != BW_MEANS_MOMENT || are_ticks(column, sizeof(double), now);
}

/// Whether each row of one mask is in another.
static bool implies(const bw_stored_rows *stored, bw_mask mask, bw_mask other) {
    uint32_t strays = 0;
    for (uint32_t first = 0; stored->masks[mask] != NULL && first < stored->count; first += 32) {
        strays |= bw_stored_bits(stored, mask, first) & ~bw_stored_bits(stored, other, first);
    }
    return strays == 0;
}

static bool are_arcs_sound(const bw_stored_rows *stored, bw_ticks now) {
    const bw_reader *const paces = &stored->columns[BW_COLUMN_pace];
    uint32_t count = 0;
    bool good = implies(stored, BW_PACED, BW_HAS_ARC) && implies(stored, BW_EASING, BW_HAS_ARC) &&
                implies(stored, BW_EASING, BW_HAS_COLD) &&
                implies(stored, BW_IN_FIELD, BW_HAS_COLD);
    for (size_t i = 0; i < bw_left(paces) / sizeof(float); i++) {
        good &= bw_is_time_scale(number_at(paces, sizeof(float), i));
    }
    for (uint32_t first = 0; stored->masks[BW_HAS_ARC] != NULL && first < stored->count;
         first += 32) {
        for (uint32_t bits = bw_stored_bits(stored, BW_HAS_ARC, first); bits != 0;
             bits &= bits - 1) {
            const double anchor = number_at(&stored->columns[BW_COLUMN_anchor], sizeof(double),
                                            first + bw_lowest_bit(bits));
            const double length =
                number_at(&stored->columns[BW_COLUMN_length], sizeof(float), count++);
            // A step would have to fly every arc since one that ended long ago.
            good &= anchor + 2.0 * length + (double)BW_SUBSTEP >= (double)now;
        }
    }
    return good;
}

static bool is_cold_data(const bw_cold *cold, uint32_t flags, bw_ticks now) {
    return cold->stopped_at <= now &&
           ((flags & BW_ROLLED) == 0 || bw_vec3_within(cold->ground, 2.0f)) &&
           ((flags & BW_STUCK) == 0 || (cold->generation != 0 && (flags & BW_ROLLED) == 0));
}

/// Up to 32 rows.
typedef struct batch {
    const unsigned char *records;
    uint32_t first, count;
} batch;

BW_INLINE uint32_t flags_at(const batch *rows, size_t index) {
    return rows->records[index * sizeof(bw_record) + offsetof(bw_record, flags)];
}

/// Reads and checks the next cold data. Unless `cold` `is_new`, it holds the last that was read.
static bool check_cold(const bw_loader *loader, bw_stored_rows *stored, bw_cold *cold,
                       bool is_new) {
    bw_storage *const storage = &loader->world->storage;
    bw_reader *const column = &stored->columns[BW_COLUMN_cold];
    const uint32_t number = storage->cold_count++;
    if (loader->purpose == BW_FOR_SAVE) {
        bw_loader own = *loader;
        own.reader = *column;
        const bool good = bw_check_tagged(&own, &bw_cold_table, cold);
        *column = own.reader;
        bw_bit_set(storage->new_colds, number);
        return good;
    }
    const size_t size = bw_cold_packed_size();
    const unsigned char *const packed = column->at;
    column->at += size;
    stored->has_read_cold = true;
    if (!is_new && memcmp(packed, packed - size, size) == 0) {
        return true;
    }
    bw_bit_set(storage->new_colds, number);
    return bw_expect(column, bw_cold_check(&loader->codec, packed, cold), bw_cold_table.noun);
}

/// Skips the next `count` cold data if all are the very same as the last that was read. The bullets
/// of one emitter mostly are.
static bool skip_repeated_cold(const bw_loader *loader, bw_stored_rows *stored, uint32_t count) {
    bw_reader *const column = &stored->columns[BW_COLUMN_cold];
    const size_t size = bw_cold_packed_size();
    if (!stored->has_read_cold || memcmp(column->at, column->at - size, count * size) != 0) {
        return false;
    }
    column->at += count * size;
    loader->world->storage.cold_count += count;
    return true;
}

/// Checks what few rows have: flags and cold data.
static bool check_rare(const bw_loader *loader, bw_stored_rows *stored, const batch *rows) {
    const uint32_t allowed = BW_LATE | (stored->kind == BW_TREE_ROW ? BW_HEADS_BEAM | BW_HAS_BECOME
                                                                    : 2 * BW_MEETS_SHOOTER - 1);
    const uint32_t watched = bw_stored_bits(stored, BW_WATCHED, rows->first);
    const uint32_t with_cold = bw_stored_bits(stored, BW_HAS_COLD, rows->first);
    bw_cold cold = {.scale = 1.0f};
    for (uint32_t i = 0; i < rows->count; i++) {
        const uint32_t flags = flags_at(rows, i);
        const bool has_cold = (with_cold >> i & 1u) != 0;
        if (has_cold && !check_cold(loader, stored, &cold, i == bw_lowest_bit(with_cold))) {
            return false;
        }
        const bool good =
            (flags & ~allowed) == 0 &&
            ((flags & (BW_STUCK | BW_LANDED)) == 0 || (watched >> i & 1u) != 0) &&
            (has_cold ? is_cold_data(&cold, flags, loader->now) : (flags & BW_STUCK) == 0);
        if (!bw_expect(&loader->reader, good, "a bullet")) {
            return false;
        }
    }
    return true;
}

static bool are_born_by(const unsigned char *births, uint32_t count, bw_ticks latest) {
    uint64_t excess = 0; // In its sign.
    for (size_t i = 0; i < count; i++) {
        uint64_t born = 0;
        memcpy(&born, births + i * sizeof born, sizeof born);
        excess |= ((uint64_t)latest - born) | (born + (uint64_t)BW_NEVER);
    }
    return excess >> 63 == 0;
}

static bool check_records(const bw_loader *loader, bw_stored_rows *stored, bw_bullet_id next) {
    const bw_storage *const storage = &loader->world->storage;
    const bool is_tree = stored->kind == BW_TREE_ROW;
    // A leaf's birth counts by its attack's age, which may be more than the world's.
    const bw_ticks latest = is_tree ? BW_NEVER : loader->now;
    const bw_record_limits limits = {
        next, {is_tree ? storage->leaves : storage->slots, storage->slot_count}};
    bool good = true;
    for (uint32_t first = 0; good && first < stored->count; first += BW_BLOCK_ROWS) {
        bw_record room[BW_BLOCK_ROWS];
        bw_ticks born[BW_BLOCK_ROWS];
        uint32_t flagged[BW_BLOCK_WORDS] = {0};
        const uint32_t count = bw_min_u32(stored->count - first, BW_BLOCK_ROWS);
        const bw_stored_records from = bw_stored_next(loader, stored, count, room, born);
        good = from.records != NULL &&
               bw_expect(&loader->reader,
                         are_born_by(from.born, count, latest) &&
                             BW_KERNEL_FOR(loader->world->env.simd,
                                           bw_scan_records)(from.records, count, &limits, flagged),
                         "a bullet");
        for (uint32_t i = 0; good && i < count; i += 32) {
            const batch rows = {from.records + i * sizeof(bw_record), first + i,
                                bw_min_u32(count - i, 32)};
            const uint32_t colds = bw_count_bits(bw_stored_bits(stored, BW_HAS_COLD, rows.first));
            good = (flagged[i / 32] == 0 &&
                    (colds == 0 || skip_repeated_cold(loader, stored, colds))) ||
                   check_rare(loader, stored, &rows);
        }
    }
    return good;
}

bool bw_stored_rows_check(const bw_loader *loader, bw_stored_rows *stored, bw_bullet_id next) {
    bool good = true;
    for (size_t k = 0; good && k < BW_COLUMN_COUNT; k++) {
        good = is_column_sound(&stored->columns[k], bw_column_table[k].meaning, loader->now);
    }
    return bw_expect(&loader->reader,
                     good && are_arcs_sound(stored, loader->world->storage.earliest),
                     "a bullet's course") &&
           check_records(loader, stored, next);
}

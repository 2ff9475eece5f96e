// The tables of what a bullet's state is.
#include "world/storage/rows/columns.h"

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
    {"is_finished", BW_FINISHED, BW_ANY_ROW, false},
};
const size_t bw_saved_mask_count = BW_COUNT_OF(bw_saved_masks);

/// For saves. Snapshots and hashes take records whole, so those have no padding, and no reference
/// but the id.
static const bw_member record_members[] = {
    BW_SAVED_AS(bw_saved_record, id.index, BW_HOLDS_SLOT),
    BW_SAVED(bw_saved_record, id.generation), //
    BW_SAVED(bw_saved_record, born),          //
    BW_SAVED(bw_saved_record, user_data),     //
    BW_SAVED(bw_saved_record, shooter),       //
    BW_SAVED(bw_saved_record, team),          //
    BW_SAVED(bw_saved_record, flags),         //
    BW_SAVED(bw_saved_record, depth),
};
const bw_table bw_record_table = BW_TABLE("a bullet", bw_saved_record, record_members);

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

void bw_cold_pack(const bw_codec *codec, const bw_cold *cold, unsigned char *to) {
    bw_pack(codec, &bw_cold_table, cold, to);
}

bool bw_cold_check(const bw_codec *codec, const unsigned char *from, bw_cold *cold) {
    return bw_unpack(codec, &bw_cold_table, from, (unsigned char *)cold, true);
}

void bw_cold_unpack(const bw_codec *codec, const unsigned char *from, bw_cold *cold) {
    (void)bw_unpack(codec, &bw_cold_table, from, (unsigned char *)cold, false);
}

size_t bw_cold_packed_size(void) {
    return bw_packed_size(&bw_cold_table);
}

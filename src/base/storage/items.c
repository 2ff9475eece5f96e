// The parts of items.h that need not be quick.
#include "base/storage/items.h"

/// Hashes a value, and returns whether it is the member's fallback. Both zeros are alike.
static bool hash_value(bw_hash *hash, const bw_member *member, const unsigned char *value) {
    if (member->kind < BW_HOLDS_FLOATS || member->kind > BW_HOLDS_TRANSFORM) {
        bw_hash_bytes(hash, value, member->size);
        return bw_is_fallback(member, value);
    }
    const bool is_double = member->kind == BW_HOLDS_DOUBLES;
    bool is_fallback = true;
    for (size_t i = 0; i < member->size; i += is_double ? sizeof(double) : sizeof(float)) {
        float single = 0.0f;
        double number = 0.0;
        if (is_double) {
            memcpy(&number, value + i, sizeof number);
        } else {
            memcpy(&single, value + i, sizeof single);
        }
        bw_hash_double(hash, is_double ? number : (double)single);
        is_fallback &= is_double ? number == member->fallback : single == (float)member->fallback;
    }
    return is_fallback;
}

void bw_hash_item(bw_saver *saver, const bw_table *table, const void *item) {
    for (uint32_t i = 0; i < table->count; i++) {
        const bw_member *const member = &table->members[i];
        const unsigned char *value = (const unsigned char *)item + member->offset;
        uint32_t reference[2];
        if (bw_is_reference(member->kind)) {
            value = memcpy(reference, value, member->size);
            (void)saver->codec.refer(&saver->codec, member->kind, reference);
        }
        bw_hash own = {(uint64_t)i << 48};
        if (!member->is_look && !hash_value(&own, member, value)) {
            bw_hash_word(&saver->hash, own.state);
        }
    }
    bw_hash_word(&saver->hash, 0);
}

bool bw_check_tagged(bw_loader *loader, const bw_table *table, void *item) {
    bool good = bw_tagged_read(&loader->reader, &loader->codec, table, item);
    for (uint32_t i = 0; good && i < table->count; i++) {
        const bw_member *const member = &table->members[i];
        good = bw_expect(&loader->reader,
                         bw_member_is_sound(member, (unsigned char *)item + member->offset),
                         table->noun);
    }
    return good;
}

bool bw_check_room(const bw_loader *loader, const char *name, uint64_t needed, uint64_t capacity) {
    if (needed > capacity) {
        bw_refuse(loader->reader.errors,
                  loader->purpose == BW_FOR_SAVE ? BW_ERROR_CAPACITY : BW_ERROR_DATA,
                  "%s is %.0f, but the %s needs at least %.0f", name, (double)capacity,
                  loader->reader.noun, (double)needed);
    }
    return needed <= capacity;
}

// Puts the items of tables into a hash, a checkpoint, a snapshot or a save, and takes them out.
//
// A save tags each member. The others only outlive their process in the same release, so they pack
// the members in order. Given a constant table, the loops below compile to plain moves.
#ifndef BW_BASE_STORAGE_ITEMS_H
#define BW_BASE_STORAGE_ITEMS_H

#include "base/hash.h"
#include "base/storage/tagged.h"

#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && !defined(BW_SANITIZED)
#define BW_UNROLLED _Pragma("GCC unroll 64")
#else
#define BW_UNROLLED
#endif

typedef enum bw_purpose {
    BW_FOR_HASH,
    BW_FOR_CHECKPOINT, ///< References stay as they are, and nothing is checked.
    BW_FOR_SNAPSHOT,
    BW_FOR_SAVE,
} bw_purpose;

/// State on its way out. If the writer has no bytes, it is only measured or hashed.
typedef struct bw_saver {
    bw_writer writer;
    bw_purpose purpose;
    bw_hash hash;
    bw_codec codec;
    const bw_world *world;
} bw_saver;

/// State on its way in. It is read twice: once to check it, and once to load it.
typedef struct bw_loader {
    bw_reader reader;
    bw_purpose purpose;
    bw_codec codec;
    bw_world *world;
    bw_ticks now; ///< By the clock that is being checked.
} bw_loader;

/// Hashes the members of an item that are no looks and do not have their fallbacks.
void bw_hash_item(bw_saver *saver, const bw_table *table, const void *item);

/// Reads an item of a save, and checks its ranges.
bool bw_check_tagged(bw_loader *loader, const bw_table *table, void *item);

/// Refuses state that needs more of the capacity called `name` than there is.
bool bw_check_room(const bw_loader *loader, const char *name, uint64_t needed, uint64_t capacity);

BW_INLINE size_t bw_packed_size(const bw_table *table) {
    size_t size = 0;
    BW_UNROLLED
    for (uint32_t i = 0; i < table->count; i++) {
        size += table->members[i].size;
    }
    return size;
}

/// Bytes with no padding, floats or references in them.
BW_INLINE void bw_save_bytes(bw_saver *saver, const void *bytes, size_t size) {
    if (saver->purpose == BW_FOR_HASH) {
        bw_hash_bytes(&saver->hash, bytes, size);
    } else {
        bw_write(&saver->writer, bytes, size);
    }
}

BW_INLINE void bw_save_word(bw_saver *saver, uint32_t word) {
    bw_save_bytes(saver, &word, sizeof word);
}

/// In a save, begins a chunk called `name`. Otherwise neither of these does anything.
BW_INLINE uint64_t bw_section_begin(bw_saver *saver, const char *name) {
    return saver->purpose == BW_FOR_SAVE ? bw_chunk_begin(&saver->writer, name) : 0;
}

BW_INLINE void bw_section_end(bw_saver *saver, uint64_t start) {
    if (saver->purpose == BW_FOR_SAVE) {
        bw_blob_end(&saver->writer, start);
    }
}

/// Whether a member's value is a reference that may be another in another world. Most are zero,
/// which stays, unless it is a version or a slot.
BW_INLINE bool bw_may_vary(const bw_member *member, const unsigned char *value) {
    uint64_t bits = 0;
    memcpy(&bits, value, bw_min_u32(member->size, sizeof bits));
    return bw_is_reference(member->kind) &&
           (bits != 0 || bw_is_version(member->kind) || member->kind == BW_HOLDS_SLOT);
}

/// Writes an item's references to `to`, where it has been packed. If that is null, it only lets the
/// codec see the ids of definitions.
BW_INLINE void bw_pack_references(const bw_codec *codec, const bw_table *table, const void *item,
                                  unsigned char *to) {
    size_t place = 0;
    BW_UNROLLED
    for (uint32_t i = 0; i < table->count; i++) {
        const bw_member *const member = &table->members[i];
        const unsigned char *const value = (const unsigned char *)item + member->offset;
        if ((to != NULL || bw_is_definition_id(member->kind)) && bw_may_vary(member, value) &&
            codec->refer != NULL) {
            uint32_t reference[2];
            const size_t size = bw_min_u32(member->size, sizeof reference);
            (void)codec->refer(codec, member->kind, memcpy(reference, value, size));
            bw_write(&(bw_writer){to, place}, reference, size);
        }
        place += member->size;
    }
}

/// Copies the members of an item to where it is packed, or else back from there.
BW_INLINE void bw_copy_packed(const bw_table *table, unsigned char *to, const unsigned char *from,
                              bool packs) {
    size_t place = 0; // Of the members so far that lie one behind the other...
    size_t size = 0;  // ...and so are one copy.
    BW_UNROLLED
    for (uint32_t i = 0; i < table->count; i++) {
        const size_t end = (size_t)table->members[i].offset + table->members[i].size;
        size += table->members[i].size;
        if (i + 1 == table->count || table->members[i + 1].offset != end) {
            memcpy(to + (packs ? place : end - size), from + (packs ? end - size : place), size);
            place += size;
            size = 0;
        }
    }
}

BW_INLINE void bw_pack(const bw_codec *codec, const bw_table *table, const void *item,
                       unsigned char *to) {
    bw_copy_packed(table, to, item, true);
    bw_pack_references(codec, table, item, to);
}

BW_INLINE void bw_save_item(bw_saver *saver, const bw_table *table, const void *item) {
    if (saver->purpose == BW_FOR_HASH) {
        bw_hash_item(saver, table, item);
    } else if (saver->purpose == BW_FOR_SAVE) {
        bw_tagged_write(&saver->writer, &saver->codec, table, item);
    } else {
        const bw_writer writer = saver->writer;
        saver->writer.used += bw_packed_size(table);
        if (writer.bytes == NULL) {
            bw_pack_references(&saver->codec, table, item, NULL);
        } else {
            bw_pack(&saver->codec, table, item, writer.bytes + (size_t)writer.used);
        }
    }
}

BW_INLINE bool bw_unpack(const bw_codec *codec, const bw_table *table, const unsigned char *from,
                         unsigned char *item, bool checks) {
    bool good = true;
    bw_copy_packed(table, item, from, false);
    BW_UNROLLED
    for (uint32_t i = 0; i < table->count; i++) {
        const bw_member *const member = &table->members[i];
        good &= !checks || bw_member_is_sound(member, from);
        if (bw_may_vary(member, from) && codec->refer != NULL) {
            good &= codec->refer(codec, member->kind, item + member->offset);
        }
        from += member->size;
    }
    return good;
}

/// Reads the members of an item, leaving the rest of it alone, and refuses one out of its range.
BW_INLINE bool bw_check_item(bw_loader *loader, const bw_table *table, void *item) {
    bw_reader packed;
    if (loader->purpose == BW_FOR_SAVE) {
        return bw_check_tagged(loader, table, item);
    }
    return bw_read_part(&loader->reader, bw_packed_size(table), &packed) &&
           bw_expect(&loader->reader, bw_unpack(&loader->codec, table, packed.at, item, true),
                     table->noun);
}

/// Reads an item that has passed its check.
BW_INLINE void bw_load_item(bw_loader *loader, const bw_table *table, void *item) {
    if (loader->purpose == BW_FOR_SAVE) {
        (void)bw_tagged_read(&loader->reader, &loader->codec, table, item);
    } else {
        (void)bw_unpack(&loader->codec, table, loader->reader.at, item, false);
        loader->reader.at += bw_packed_size(table);
    }
}

#endif

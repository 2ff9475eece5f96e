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

/// Packs a member to `to`. If that is null, it only lets the codec see the ids of definitions.
BW_INLINE void bw_pack_member(const bw_codec *codec, const bw_member *member, const void *item,
                              unsigned char *to) {
    const unsigned char *value = (const unsigned char *)item + member->offset;
    uint32_t reference[2];
    if ((to != NULL ? bw_is_reference(member->kind) : bw_is_definition_id(member->kind)) &&
        codec->refer != NULL) {
        value = memcpy(reference, value, bw_min_u32(member->size, sizeof reference));
        (void)codec->refer(codec, member->kind, reference);
    }
    if (to != NULL) {
        memcpy(to, value, member->size);
    }
}

BW_INLINE void bw_save_item(bw_saver *saver, const bw_table *table, const void *item) {
    if (saver->purpose == BW_FOR_HASH) {
        bw_hash_item(saver, table, item);
    } else if (saver->purpose == BW_FOR_SAVE) {
        bw_tagged_write(&saver->writer, &saver->codec, table, item);
    } else if (saver->writer.bytes == NULL) {
        BW_UNROLLED
        for (uint32_t i = 0; i < table->count; i++) {
            bw_pack_member(&saver->codec, &table->members[i], item, NULL);
        }
        saver->writer.used += bw_packed_size(table);
    } else {
        unsigned char *to = saver->writer.bytes + (size_t)saver->writer.used;
        BW_UNROLLED
        for (uint32_t i = 0; i < table->count; i++) {
            bw_pack_member(&saver->codec, &table->members[i], item, to);
            to += table->members[i].size;
        }
        saver->writer.used += bw_packed_size(table);
    }
}

BW_INLINE bool bw_unpack(const bw_codec *codec, const bw_table *table, const unsigned char *from,
                         unsigned char *item, bool checks) {
    bool good = true;
    BW_UNROLLED
    for (uint32_t i = 0; i < table->count; i++) {
        const bw_member *const member = &table->members[i];
        good &= !checks || bw_member_is_sound(member, from);
        memcpy(item + member->offset, from, member->size);
        if (bw_is_reference(member->kind) && codec->refer != NULL) {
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

// The encoding of saves, in which every value carries its name. docs/saves.md describes it.
//
// A blob is a 32-bit size and that many bytes. A chunk is the tag of a name and a blob. An item is
// a blob of chunks, one for each member that does not have its fallback.
#ifndef BW_BASE_STORAGE_TAGGED_H
#define BW_BASE_STORAGE_TAGGED_H

#include "base/storage/table.h"

/// The 64-bit FNV-1a hash, which is a save's checksum.
uint64_t bw_fnv(const unsigned char *bytes, size_t size);

/// The low half of that hash of a name.
uint32_t bw_tag_of(const char *name);

/// Leaves room for the size of a blob, and returns what bw_blob_end needs.
uint64_t bw_blob_begin(bw_writer *writer);
void bw_blob_end(bw_writer *writer, uint64_t start);

/// Writes the tag of a name, and begins its blob.
uint64_t bw_chunk_begin(bw_writer *writer, const char *name);

void bw_write_blob(bw_writer *writer, const void *bytes, size_t size);

/// Points `blob` at the next one, or refuses a stream that ends first.
bool bw_read_blob(bw_reader *reader, bw_reader *blob);

/// Copies a blob that is a name, or empty, and terminates it; or refuses it.
bool bw_blob_to_name(bw_reader blob, char name[BW_MAX_NAME + 1]);

/// Chunks that are being looked up by name.
typedef struct bw_chunks {
    bw_reader all;
    const unsigned char *next; ///< Where a search starts: they mostly come in order.
    uint32_t count, found;
} bw_chunks;

/// Checks that all that is left of `blob` is chunks.
bool bw_chunks_open(bw_chunks *chunks, bw_reader blob);

/// Points `value` at the blob of a chunk. False if there is none.
bool bw_chunks_find(bw_chunks *chunks, const char *name, bw_reader *value);

/// Refuses the chunks of `noun` if one was never looked for.
bool bw_chunks_close(const bw_chunks *chunks, const char *noun);

/// What the encoding needs of its user.
typedef struct bw_codec {
    /// Converts a reference in place, to what is stored or from that. False if it cannot be.
    bool (*refer)(const struct bw_codec *codec, bw_member_kind kind, void *value);
    const bw_world *world; ///< For that.
    /// Zeroed memory for what a pointer points to, or null if refused.
    void *(*take)(void *context, uint64_t size);
    void *context; ///< For that.
} bw_codec;

/// Whether a value that is no pointer is its member's fallback.
bool bw_is_fallback(const bw_member *member, const unsigned char *value);

/// What a pointer member of an item points to.
typedef struct bw_pointee {
    const unsigned char *items; ///< Null if there are none.
    size_t count, stride;
} bw_pointee;

bw_pointee bw_pointee_of(const bw_member *member, const void *item);

/// Writes an item and all that it points to. With no `refer`, references stay as they are.
void bw_tagged_write(bw_writer *writer, const bw_codec *codec, const bw_table *table,
                     const void *item);

/// Reads the members of an item, or refuses. It does not check their ranges.
bool bw_tagged_read(bw_reader *reader, const bw_codec *codec, const bw_table *table, void *item);

#endif

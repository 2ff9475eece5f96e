// The bytes of a snapshot, in order and at any alignment.
//
// All that is written has fixed-width fields and no padding, so equal states give equal bytes on
// every little-endian platform.
#ifndef BW_WORLD_SNAPSHOT_STREAM_H
#define BW_WORLD_SNAPSHOT_STREAM_H

#include "base/errors.h"

#include <string.h>

typedef struct bw_writer {
    unsigned char *bytes; ///< Null while measuring.
    uint64_t used;
} bw_writer;

typedef struct bw_reader {
    const unsigned char *at, *end;
    bw_errors *errors;
} bw_reader;

BW_INLINE void bw_write(bw_writer *writer, const void *data, size_t size) {
    if (writer->bytes != NULL) {
        memcpy(writer->bytes + (size_t)writer->used, data, size);
    }
    writer->used += size;
}

BW_INLINE void bw_write_word(bw_writer *writer, uint32_t word) {
    bw_write(writer, &word, sizeof word);
}

/// Refuses the snapshot unless `what`, a part of it, `is_good`. Returns `is_good`.
BW_INLINE bool bw_expect(const bw_reader *reader, bool is_good, const char *what) {
    if (!is_good) {
        bw_refuse(reader->errors, BW_ERROR_DATA, "snapshot has %s that no world could have", what);
    }
    return is_good;
}

/// Reads what a check has been through already.
BW_INLINE void bw_reread(bw_reader *reader, void *data, size_t size) {
    memcpy(data, reader->at, size);
    reader->at += size;
}

BW_INLINE uint32_t bw_reread_word(bw_reader *reader) {
    uint32_t word = 0;
    bw_reread(reader, &word, sizeof word);
    return word;
}

/// Reads, or refuses a snapshot that ends first.
BW_INLINE bool bw_read(bw_reader *reader, void *data, size_t size) {
    if (size > (size_t)(reader->end - reader->at)) {
        bw_refuse(reader->errors, BW_ERROR_DATA, "snapshot ends in the middle of its contents");
        return false;
    }
    bw_reread(reader, data, size);
    return true;
}

#endif

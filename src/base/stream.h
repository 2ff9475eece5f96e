// The bytes of a snapshot, in order and at any alignment.
//
// All that is written has fixed-width fields and no padding, so equal states give equal bytes on
// every little-endian platform.
#ifndef BW_BASE_STREAM_H
#define BW_BASE_STREAM_H

#include "base/env.h"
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
        bw_refuse(reader->errors, BW_ERROR_DATA, "snapshot has %s that cannot be", what);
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

/// What leads every kind of snapshot.
typedef struct bw_envelope {
    uint32_t magic;
    uint32_t version;  ///< Of the library.
    uint64_t size;     ///< Of the whole snapshot.
    uint64_t checksum; ///< Of all that follows the envelope.
} bw_envelope;

typedef uint64_t bw_checksum_fn(const unsigned char *bytes, size_t size);

/// Fills in the envelope for which a snapshot has left room.
void bw_envelope_seal(void *snapshot, size_t size, uint32_t magic, bw_checksum_fn *checksum);

/// Checks the envelope of a snapshot of `what`, such as "a world", and puts `reader` after it.
bool bw_envelope_open(bw_reader *reader, bw_errors *errors, const void *snapshot, size_t size,
                      uint32_t magic, const char *what, bw_checksum_fn *checksum);

/// Checks that a snapshot of `size` bytes fits the host's buffer.
bool bw_check_snapshot_fits(bw_errors *errors, uint64_t size, size_t capacity);

// Which numbers a snapshot may hold. Each limit is above all that valid calls can lead to, and
// below what would overflow in a step.

/// The greatest acceleration, kept up for the longest time, stays within these.
#define BW_MOST_POSITION 1e30f
#define BW_MOST_SPEED 1e21f

/// NaN is between nothing.
BW_INLINE bool bw_is_between(double value, double low, double high) {
    return value >= low && value <= high;
}

BW_INLINE bool bw_ticks_between(bw_ticks value, bw_ticks low, bw_ticks high) {
    return value >= low && value <= high;
}

BW_INLINE bool bw_vec3_within(bw_vec3 v, float most) {
    return fabsf(v.x) <= most && fabsf(v.y) <= most && fabsf(v.z) <= most;
}

/// Whether a squared length is 1, but for the rounding of floats.
BW_INLINE bool bw_is_unit(double square) {
    return bw_is_between(square, 0.9999, 1.0001);
}

BW_INLINE bool bw_quat_is_unit(bw_quat q) {
    const bw_rotation r = bw_rotation_from(q);
    return bw_is_unit(bw_dot(r.v, r.v) + r.w * r.w);
}

BW_INLINE bool bw_transform_within(const bw_transform *transform, float most) {
    return bw_vec3_within(transform->position, most) && bw_quat_is_unit(transform->rotation);
}

BW_INLINE bool bw_is_time_scale(double scale) {
    return bw_is_between(scale, 0.0, BW_MAX_TIME_SCALE);
}

#endif

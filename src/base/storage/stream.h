// The bytes of a snapshot or a save, in order and at any alignment.
//
// All that is written has fixed-width fields and no padding, so equal states give equal bytes on
// every little-endian platform.
#ifndef BW_BASE_STORAGE_STREAM_H
#define BW_BASE_STORAGE_STREAM_H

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
    const char *noun; ///< "snapshot" or "save", for messages.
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

/// Refuses the stream unless `what`, a part of it, `is_good`. Returns `is_good`.
BW_INLINE bool bw_expect(const bw_reader *reader, bool is_good, const char *what) {
    if (!is_good) {
        bw_refuse(reader->errors, BW_ERROR_DATA, "%s has %s that cannot be", reader->noun, what);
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

/// One of an array of words at any alignment.
BW_INLINE uint32_t bw_word_at(const unsigned char *words, size_t index) {
    uint32_t word = 0;
    memcpy(&word, words + index * sizeof word, sizeof word);
    return word;
}

BW_INLINE size_t bw_left(const bw_reader *reader) {
    return (size_t)(reader->end - reader->at);
}

/// Points `part` at the next `size` bytes, or refuses a stream that ends first.
BW_INLINE bool bw_read_part(bw_reader *reader, uint64_t size, bw_reader *part) {
    if (size > bw_left(reader)) {
        bw_refuse(reader->errors, BW_ERROR_DATA, "%s ends in the middle of its contents",
                  reader->noun);
        return false;
    }
    *part = *reader;
    part->end = reader->at += (size_t)size;
    return true;
}

BW_INLINE bool bw_read(bw_reader *reader, void *data, size_t size) {
    bw_reader part;
    if (!bw_read_part(reader, size, &part)) {
        return false;
    }
    memcpy(data, part.at, size);
    return true;
}

/// What leads every kind of snapshot and save.
typedef struct bw_envelope {
    uint32_t magic;
    uint32_t version;  ///< Of the library, or of a save's format.
    uint64_t size;     ///< With the envelope.
    uint64_t checksum; ///< Of all that follows the envelope.
} bw_envelope;

typedef uint64_t bw_checksum_fn(const unsigned char *bytes, size_t size);

/// A kind of snapshot or save.
typedef struct bw_format {
    const char *owner; ///< Such as "a world".
    uint32_t magic;
    bool is_save;
    bw_checksum_fn *checksum;
} bw_format;

/// Fills in the envelope for which a stream has left room.
void bw_envelope_seal(const bw_format *format, void *bytes, size_t size);

/// Checks an envelope, and puts `reader` after it.
bool bw_envelope_open(const bw_format *format, bw_reader *reader, bw_errors *errors,
                      const void *bytes, size_t size);

/// Checks that `size` bytes of `noun`, such as "snapshot", fit the host's buffer.
bool bw_check_buffer(bw_errors *errors, const char *noun, uint64_t size, size_t capacity);

/// Checks that the 32-bit sizes in a save of `size` bytes can count it.
bool bw_check_save_size(bw_errors *errors, uint64_t size);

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

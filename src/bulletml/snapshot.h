// The layout of a runner's snapshot: an envelope, a header, its emitters, and its actors oldest
// first.
//
// Records have fixed-width fields and no padding, and are read and written with memcpy.
#ifndef BW_BULLETML_SNAPSHOT_H
#define BW_BULLETML_SNAPSHOT_H

#include "base/hash.h"
#include "base/storage/stream.h"
#include "bulletml/runner.h"

#define BW_ML_SNAPSHOT_MAGIC 0x4C4D5742u // "BWML"

typedef struct bw_ml_saved_header {
    bw_ticks step_start, time;
    int64_t frame;
    uint32_t seed;
    uint32_t last_generation;
    uint32_t emitter_count, actor_count;
} bw_ml_saved_header;

typedef struct bw_ml_saved_emitter {
    uint32_t index, generation;
    uint64_t file_digest;
    bw_ml_emitter emitter;
} bw_ml_saved_emitter;

/// Its cells follow it.
typedef struct bw_ml_saved_actor {
    uint32_t emitter, is_top;
    uint32_t sleep; ///< Frames that pass before its turn.
    uint32_t cell_count;
    bw_ml_body body;
    bw_ml_script script;
} bw_ml_saved_actor;

_Static_assert(sizeof(bw_ml_saved_header) == 40 && sizeof(bw_ml_saved_emitter) == 360 &&
                   sizeof(bw_ml_saved_actor) == 368,
               "records must be alike on every platform");

/// The checksum in its envelope.
static inline uint64_t bw_ml_checksum(const unsigned char *bytes, size_t size) {
    bw_hash hash = {size};
    bw_hash_bytes(&hash, bytes, size);
    return hash.state;
}

static const bw_format bw_ml_snapshot_format = {"a BulletML runner", BW_ML_SNAPSHOT_MAGIC, false,
                                                bw_ml_checksum};

/// The file that an emitter plays, or null if its scripts have been stopped.
static inline const bw_bulletml *bw_ml_file_of(const bw_bulletml_runner *runner,
                                               const bw_ml_emitter *emitter) {
    return emitter->pattern != BW_NONE ? runner->patterns[emitter->pattern].file : NULL;
}

#endif

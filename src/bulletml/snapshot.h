// What a runner's snapshots and saves hold: an envelope, a header, its emitters in order of index,
// and its actors oldest first.
#ifndef BW_BULLETML_SNAPSHOT_H
#define BW_BULLETML_SNAPSHOT_H

#include "base/storage/items.h"
#include "bulletml/runner.h"

typedef struct bw_ml_saved_header {
    bw_ticks step_start, time;
    int64_t frame;
    uint32_t seed;
    uint32_t last_generation;
    uint32_t emitter_count, actor_count;
} bw_ml_saved_header;

static const bw_member bw_ml_header_members[] = {
    BW_SAVED(bw_ml_saved_header, step_start),      BW_SAVED(bw_ml_saved_header, time),
    BW_SAVED(bw_ml_saved_header, frame),           BW_SAVED(bw_ml_saved_header, seed),
    BW_SAVED(bw_ml_saved_header, last_generation), BW_SAVED(bw_ml_saved_header, emitter_count),
    BW_SAVED(bw_ml_saved_header, actor_count),
};
static const bw_table bw_ml_header_table =
    BW_TABLE("a header", bw_ml_saved_header, bw_ml_header_members);

// clang-format off
/// Beyond any number that a runner holds, and small enough that no product of six overflows.
#define BW_ML_NUMBERS(type, path) BW_SAVED_AS(type, path, BW_HOLDS_DOUBLES, .low = -1e40, .high = 1e40)
/// Beyond any frame that a runner holds, and small enough that no sum of a few overflows.
#define BW_ML_MAX_FRAME 281474976710656.0
#define BW_ML_FRAME(type, path) BW_SAVED(type, path, .low = -BW_ML_MAX_FRAME, .high = BW_ML_MAX_FRAME)
#define BW_ML_SANE(type, path) BW_SAVED(type, path, .low = -BW_MAX_MAGNITUDE, .high = BW_MAX_MAGNITUDE)

#define BW_ML_BODY_MEMBERS(type)                                                                   \
    BW_ML_NUMBERS(type, body.controls),                                                            \
    BW_ML_NUMBERS(type, body.heading),                                                             \
    BW_ML_NUMBERS(type, body.unit),                                                                \
    BW_ML_NUMBERS(type, body.velocity),                                                            \
    BW_ML_FRAME(type, body.since),                                                                 \
    BW_ML_NUMBERS(type, body.position)
// clang-format on

/// What an emitter plays. It leads the emitter, and is followed by a blob of the file's name.
typedef struct bw_ml_saved_part {
    uint32_t index, generation; ///< The emitter's id.
    bool has_file;
    uint64_t digest;     ///< Of the file.
    uint32_t twin;       ///< How many patterns of that file come before its own.
    uint64_t type_names; ///< Of its pattern.
} bw_ml_saved_part;

static const bw_member bw_ml_part_members[] = {
    BW_SAVED(bw_ml_saved_part, index),
    BW_SAVED(bw_ml_saved_part, generation, .low = 1, .high = UINT32_MAX),
    BW_SAVED(bw_ml_saved_part, has_file),
    BW_SAVED(bw_ml_saved_part, digest),
    BW_SAVED(bw_ml_saved_part, twin),
    BW_SAVED(bw_ml_saved_part, type_names),
};
static const bw_table bw_ml_part_table =
    BW_TABLE("an emitter", bw_ml_saved_part, bw_ml_part_members);

static const bw_member bw_ml_emitter_members[] = {
    BW_ML_NUMBERS(bw_ml_emitter, plane.right),
    BW_ML_NUMBERS(bw_ml_emitter, plane.down),
    BW_ML_NUMBERS(bw_ml_emitter, plane.normal),
    BW_SAVED(bw_ml_emitter, plane.scale, .low = BW_ML_MIN_SCALE, .high = 1e40),
    BW_ML_BODY_MEMBERS(bw_ml_emitter),
    BW_ML_NUMBERS(bw_ml_emitter, origin),
    BW_ML_NUMBERS(bw_ml_emitter, aim),
    BW_ML_SANE(bw_ml_emitter, rank),
    BW_ML_SANE(bw_ml_emitter, rand_min),
    BW_ML_SANE(bw_ml_emitter, rand_max),
    BW_SAVED_AS(bw_ml_emitter, last_frame, BW_HOLDS_BYTES),
    BW_SAVED(bw_ml_emitter, user_data),
    BW_SAVED(bw_ml_emitter, attach_to),
    BW_SAVED(bw_ml_emitter, target),
    BW_SAVED(bw_ml_emitter, shooter),
    BW_ML_SANE(bw_ml_emitter, offset),
    BW_SAVED(bw_ml_emitter, team, .high = UINT16_MAX),
    BW_SAVED(bw_ml_emitter, has_aim),
};
static const bw_table bw_ml_emitter_table =
    BW_TABLE("an emitter", bw_ml_emitter, bw_ml_emitter_members);

/// It is followed by two words, its frames of sleep and its count of cells, by each change that is
/// under way, and by those cells.
static const bw_member bw_ml_actor_members[] = {
    BW_SAVED(bw_ml_actor, emitter),
    BW_SAVED(bw_ml_actor, is_top, .high = 1),
    BW_SAVED(bw_ml_actor, may_stick),
    BW_SAVED_AS(bw_ml_actor, body.bullet, BW_HOLDS_BYTES),
    BW_ML_BODY_MEMBERS(bw_ml_actor),
    BW_ML_FRAME(bw_ml_actor, script.clock),
    BW_SAVED(bw_ml_actor, script.next),
    BW_SAVED(bw_ml_actor, script.base),
    BW_SAVED(bw_ml_actor, script.changing, .high = (1 << BW_ML_CONTROL_COUNT) - 1),
    BW_SAVED(bw_ml_actor, script.seed),
    BW_SAVED(bw_ml_actor, script.draws),
    BW_ML_NUMBERS(bw_ml_actor, script.shot.direction),
    BW_ML_NUMBERS(bw_ml_actor, script.shot.speed),
    BW_SAVED(bw_ml_actor, script.shot.has_direction),
    BW_SAVED(bw_ml_actor, script.shot.has_speed),
    BW_ML_NUMBERS(bw_ml_actor, script.sequence.direction),
    BW_ML_NUMBERS(bw_ml_actor, script.sequence.speed),
    BW_SAVED(bw_ml_actor, script.sequence.has_direction),
    BW_SAVED(bw_ml_actor, script.sequence.has_speed),
};
static const bw_table bw_ml_actor_table = BW_TABLE("a script", bw_ml_actor, bw_ml_actor_members);

static const bw_member bw_ml_change_members[] = {
    BW_ML_FRAME(bw_ml_change, start),  BW_ML_FRAME(bw_ml_change, end),
    BW_ML_NUMBERS(bw_ml_change, from), BW_ML_NUMBERS(bw_ml_change, rate),
    BW_ML_NUMBERS(bw_ml_change, to),
};
static const bw_table bw_ml_change_table = BW_TABLE("a script", bw_ml_change, bw_ml_change_members);

bw_format bw_ml_format(bw_purpose purpose);

/// The file that an emitter plays, or null if its scripts have been stopped.
static inline const bw_bulletml *bw_ml_file_of(const bw_bulletml_runner *runner,
                                               const bw_ml_emitter *emitter) {
    return emitter->pattern != BW_NONE ? runner->patterns[emitter->pattern].file : NULL;
}

#endif

// The state of a runner: its patterns, its emitters, and an actor for each script.
#ifndef BW_BULLETML_RUNNER_H
#define BW_BULLETML_RUNNER_H

#include "base/pool.h"
#include "base/ticks.h"
#include "bulletml/body.h"

#define BW_ML_TICKS_PER_FRAME ((bw_ticks)11760000)
/// A script wakes at least this often, to notice that its bullet or its emitter has gone.
#define BW_ML_LONGEST_SLEEP 32u
#define BW_ML_OUTBOX_SIZE 128u
/// The least `scale`, which keeps every place in the world far within the range of a double.
#define BW_ML_MIN_SCALE 1e-9

typedef struct bw_ml_pattern {
    const bw_bulletml *file;
    bw_bullet_type_id type;
    uint32_t label_count;
    uint32_t labels[BW_BULLETML_MAX_LABELS];
    bw_bullet_type_id label_types[BW_BULLETML_MAX_LABELS];
    /// A digest of its types' names and their labels, in any order. Saves hold it, so it must be
    /// worked out alike in every release.
    uint64_t type_names;
} bw_ml_pattern;

typedef struct bw_ml_emitter {
    bw_ml_plane plane;
    bw_ml_body body;
    bw_vec origin; ///< Where the host has put it, in pixels. Its body has moved on from there.
    bw_vec aim;    ///< The host's point, in pixels.
    /// Where `target` is, in pixels, if `sees_target`. Both are worked out anew for each frame.
    bw_vec target_position;
    bool sees_target;
    double rank, rand_min, rand_max;
    int64_t last_frame; ///< The last frame in which its top actions may run.
    int64_t budget;     ///< Operations left in the frame that is running.
    uint64_t user_data;
    bw_target_id attach_to, target, shooter;
    bw_vec3 offset; ///< From `attach_to`.
    uint32_t team;
    uint32_t pattern; ///< BW_NONE once all its scripts have been stopped.
    uint32_t has_aim;
    uint32_t actors; ///< How many refer to it. It ends when none does.
    uint32_t tops;   ///< How many of those run its top actions.
} bw_ml_emitter;

/// A script, and the body of its bullet. A top action moves its emitter's body instead.
typedef struct bw_ml_actor {
    uint32_t emitter;
    uint32_t is_top;
    /// Its bullet's type sticks, or has changes and so can become one that does. Only such a bullet
    /// is read before each new velocity, which would pull it off what it is stuck to.
    bool may_stick;
    bw_ml_body body;
    bw_ml_script script;
    double cells[];
} bw_ml_actor;

typedef struct bw_ml_entry {
    uint32_t wake; ///< The low bits of the frame of its next turn.
    uint32_t actor;
} bw_ml_entry;

/// New velocities, which the world gets together. It is empty between steps.
typedef struct bw_ml_outbox {
    uint32_t count;
    bw_bullet_id bullets[BW_ML_OUTBOX_SIZE];
    bw_vec3 velocities[BW_ML_OUTBOX_SIZE];
} bw_ml_outbox;

/// What a shot must know of its bullet type.
typedef struct bw_ml_type_notes {
    bw_bullet_type_id id;
    bool may_stick;
    bool uses_heading; ///< To be drawn, to collide, to steer or to fire.
} bw_ml_type_notes;

struct bw_bulletml_runner {
    bw_world *world;
    bw_bulletml_runner_def def;
    bw_errors errors;

    bw_pool pattern_pool;
    bw_ml_pattern *patterns;
    bw_pool emitter_pool;
    bw_ml_emitter *emitters;
    uint32_t *matches; ///< Scratch: the pattern of each emitter that is being read.

    unsigned char *actors;
    size_t actor_size;
    uint32_t *spare; ///< A stack of the free actors below `actor_end`.
    uint32_t spare_count;
    uint32_t actor_end; ///< No actor from here on has been used.

    /// Every actor, oldest first. A frame appends before it has closed its gaps, so there is room
    /// for twice `max_scripts`.
    bw_ml_entry *queue;
    uint32_t queue_count;
    uint32_t *waking; ///< Places in the queue, for the frame that is running.

    bw_ticks step_start, time; ///< Of the latest step that has been announced.
    int64_t frame;             ///< The next to run.
    uint32_t seed;
    uint32_t refused, runaways;
    /// The world has had no room in this step, and nothing has vanished since. Asking it again
    /// would only format the same error message for every shot.
    bool world_is_full;
    bw_ml_type_notes latest_type; ///< Of this frame's latest shot. Its id is null before the first.
    bw_ml_outbox outbox;
};

/// The first frame that begins at or after `time`.
static inline int64_t bw_ml_frame_from(bw_ticks time) {
    return (time + BW_ML_TICKS_PER_FRAME - 1) / BW_ML_TICKS_PER_FRAME;
}

/// Whether a frame of the announced step has yet to run.
static inline bool bw_ml_has_frame_left(const bw_bulletml_runner *runner) {
    return runner->frame * BW_ML_TICKS_PER_FRAME < runner->time;
}

BW_INLINE bw_ml_actor *bw_ml_actor_at(const bw_bulletml_runner *runner, uint32_t index) {
    return (bw_ml_actor *)(void *)(runner->actors + index * runner->actor_size);
}

static inline uint32_t bw_ml_actor_count(const bw_bulletml_runner *runner) {
    return runner->actor_end - runner->spare_count;
}

/// Queues an actor of `emitter` for `frame`, in a runner that has room. The caller starts its body
/// and its script.
BW_INLINE bw_ml_actor *bw_ml_actor_add(bw_bulletml_runner *runner, uint32_t emitter, bool is_top,
                                       int64_t frame) {
    const uint32_t index =
        runner->spare_count > 0 ? runner->spare[--runner->spare_count] : runner->actor_end++;
    runner->queue[runner->queue_count++] = (bw_ml_entry){(uint32_t)frame, index};
    runner->emitters[emitter].actors++;
    runner->emitters[emitter].tops += is_top;
    bw_ml_actor *const actor = bw_ml_actor_at(runner, index);
    actor->emitter = emitter;
    actor->is_top = is_top;
    actor->may_stick = false;
    return actor;
}

/// Whether there is a runner. If so, its messages now start with `call`.
static inline bool bw_ml_enter(bw_bulletml_runner *runner, const char *call) {
    if (runner != NULL) {
        runner->errors.call = call;
    }
    return runner != NULL;
}

/// Brings an emitter's origin and `target_position` up to date with the targets that they follow.
/// `share` is how far through the step it looks.
void bw_ml_emitter_follow(bw_ml_emitter *emitter, bw_world *world, double share);

/// Asks the world to interrupt its coming step for the frames that are left of it, or for none.
void bw_ml_book_frames(bw_bulletml_runner *runner);

#endif

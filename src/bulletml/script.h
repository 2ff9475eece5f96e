// The machine that runs one script for one frame. It knows nothing of worlds or step rates.
//
// All is in BulletML's terms: pixels, frames, and degrees clockwise from up.
#ifndef BW_BULLETML_SCRIPT_H
#define BW_BULLETML_SCRIPT_H

#include "bulletml/program.h"

/// The largest magnitude of any value. Beyond it, angles have no fractions worth keeping.
#define BW_ML_MAX_VALUE 1e12
/// The most frames in a wait or a term, and turns in a repeat.
#define BW_ML_MAX_COUNT 2147483647.0

/// The numbers of a bullet or an emitter that its scripts change.
typedef enum bw_ml_control {
    BW_ML_CONTROL_DIRECTION,
    BW_ML_CONTROL_SPEED,
    BW_ML_CONTROL_ACCEL_X, ///< A second velocity, added to that of direction and speed.
    BW_ML_CONTROL_ACCEL_Y,
    BW_ML_CONTROL_COUNT,
} bw_ml_control;

/// A control's even change over time.
typedef struct bw_ml_change {
    int64_t start, end;
    double from, rate, to;
} bw_ml_change;

/// A direction or a speed that may not have been set.
typedef struct bw_ml_memory {
    double direction, speed;
    uint32_t has_direction, has_speed;
} bw_ml_memory;

/// Its stack of cells is kept beside it.
typedef struct bw_ml_script {
    /// The frame that its waits add up to. It can lag behind, since a bullet's next action starts a
    /// frame late but counts its waits and terms from here.
    int64_t clock;
    uint32_t next;     ///< Its next instruction, or BW_NONE at the end.
    uint32_t base;     ///< The first cell of its frame.
    uint32_t changing; ///< A bit for each control whose change is under way.
    uint32_t seed, draws;
    bw_ml_change changes[BW_ML_CONTROL_COUNT];
    bw_ml_memory shot;     ///< What the next bullet will have.
    bw_ml_memory sequence; ///< What `sequence` goes on from.
} bw_ml_script;

/// A bullet that a script fires.
typedef struct bw_ml_shot {
    double direction, speed;
    const double *frame; ///< Holds the parameters that it inherits.
    uint32_t routine;    ///< Of its actions, or BW_NONE.
    uint32_t label;
    uint32_t seed;
} bw_ml_shot;

/// One script's turn in one frame: what it runs on, and what came of it.
typedef struct bw_ml_turn {
    const bw_bulletml *file;
    bw_ml_script *script;
    double *cells;
    double *controls;
    int64_t frame;
    double rank, rand_min, rand_max;
    /// Operations left. If it ends below zero, the script was cut off at its `next`.
    int64_t budget;
    double (*aim)(struct bw_ml_turn *turn); ///< The direction of the player.
    void (*shoot)(struct bw_ml_turn *turn, const bw_ml_shot *shot);
    bool vanished;
} bw_ml_turn;

/// Sets a script to run `routine`, or nothing if that is BW_NONE, from `frame` on. Its parameters
/// are those in the frame `caller`, or are all missing if that is null.
void bw_ml_script_start(bw_ml_script *script, double *cells, const bw_bulletml *file,
                        uint32_t routine, const double *caller, int64_t frame, uint32_t seed);

/// Runs the script's instructions up to its next wait. Its clock must not be past the frame.
void bw_ml_script_run(bw_ml_turn *turn);

/// Brings a script's changes up to `frame`. This comes before its instructions.
static inline void bw_ml_script_change(bw_ml_script *script, double *controls, int64_t frame) {
    for (uint32_t left = script->changing; left != 0; left &= left - 1) {
        const uint32_t control = bw_lowest_bit(left);
        const bw_ml_change *const change = &script->changes[control];
        if (frame >= change->end) {
            controls[control] = change->to;
            script->changing &= ~(1u << control);
        } else {
            controls[control] = change->from + change->rate * (double)(frame - change->start);
        }
    }
}

/// The cells that a script is using.
static inline uint32_t bw_ml_script_cells(const bw_ml_script *script, const bw_bulletml *file) {
    return script->next != BW_NONE ? script->base + file->instructions[script->next].cells : 0;
}

#endif

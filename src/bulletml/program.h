// A compiled BulletML file: routines of instructions, and their expressions in postfix order.
//
// A script keeps its state in a stack of cells. Each call has a frame there: the place of the
// calling instruction, then the parameters, then a counter for each open <repeat>.
//
// Saves hold those places and cells, and know a file by its digest. So a file must compile to the
// same instructions and terms in every release, or else old saves must be converted.
#ifndef BW_BULLETML_PROGRAM_H
#define BW_BULLETML_PROGRAM_H

#include "base/expressions/terms.h"

#include <bulletweave/bulletml.h>

/// A `type` attribute.
typedef enum bw_ml_type {
    BW_ML_UNTYPED,
    BW_ML_AIM,
    BW_ML_ABSOLUTE,
    BW_ML_RELATIVE,
    BW_ML_SEQUENCE,
} bw_ml_type;

typedef enum bw_ml_op {
    // These four only choose the next instruction, so a script runs them before it sleeps.
    BW_ML_RETURN,
    BW_ML_LOOP,        ///< Counts down its frame's last cell, and goes back to `target`.
    BW_ML_NEXT_ACTION, ///< A bullet starts at most one of its actions in a frame.
    BW_ML_END,

    BW_ML_NOTHING, ///< An empty action, which a sleeping script must still wake up for.
    BW_ML_CALL,    ///< Of routine `target`, with an expression for each of its parameters.
    BW_ML_RESTART, ///< A recursive call. It can never return, so it drops the stack.
    BW_ML_REPEAT,  ///< Pushes a counter.
    BW_ML_WAIT,
    BW_ML_FIRE, ///< Forgets the direction and speed of the last shot.
    BW_ML_DIRECTION,
    BW_ML_SPEED,
    BW_ML_SHOOT,    ///< A bullet with `label`, which runs routine `target` unless that is BW_NONE.
    BW_ML_DURATION, ///< The <term> of the changes that follow.
    BW_ML_CHANGE_DIRECTION,
    BW_ML_CHANGE_SPEED,
    BW_ML_ACCEL_X,
    BW_ML_ACCEL_Y,
    BW_ML_VANISH,
} bw_ml_op;

typedef struct bw_ml_instruction {
    uint8_t op;          ///< A bw_ml_op.
    uint8_t type;        ///< A bw_ml_type.
    uint16_t cells;      ///< Of its frame, in use as it starts.
    uint32_t cost;       ///< In operations: one, and one for each term.
    uint32_t expression; ///< Its first term.
    uint32_t target;
    uint32_t label; ///< An index into the file's labels, or BW_NONE.
    uint32_t routine;
    uint32_t line, column;
} bw_ml_instruction;

/// An element that is called, a top action, or the actions of a bullet.
typedef struct bw_ml_routine {
    uint32_t first, end; ///< Its instructions.
    uint32_t parameters;
    uint32_t cells; ///< The most that it and its calls use.
} bw_ml_routine;

struct bw_bulletml {
    bw_ml_instruction *instructions;
    bw_term *terms;
    bw_ml_routine *routines; ///< The top actions come first.
    char **labels;
    uint32_t instruction_count, term_count, routine_count, label_count;
    uint32_t top_count;
    uint32_t stack_size;
    uint32_t warning_count;
    bool horizontal;
    uint64_t digest;       ///< Of all that scripts depend on.
    bw_file_error warning; ///< Its `file` is the file's name, whether or not there is a warning.
};

/// The index of a bullet's label, or BW_NONE.
uint32_t bw_ml_find_label(const bw_bulletml *file, const char *label);

#endif

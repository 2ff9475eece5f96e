// Runs a script's instructions, with the arithmetic and the quirks of libbulletml.
#include "bulletml/script.h"

#include "base/maths.h"
#include "base/random.h"

#include <string.h>

#define DEFAULT_SPEED 1.0

static double bounded(double value) {
    return bw_clamp(value, -BW_ML_MAX_VALUE, BW_ML_MAX_VALUE);
}

static double draw(const void *context, uint32_t index) {
    const bw_ml_turn *const turn = context;
    (void)index; // A script draws afresh each time.
    const double unit = 0.5 + 0.5 * bw_random(turn->script->seed, turn->script->draws++);
    return turn->rand_min + (turn->rand_max - turn->rand_min) * unit;
}

/// Evaluates the expression at `*cursor` and moves that past it. What is not finite becomes 0.
static double evaluate(const bw_ml_turn *turn, const bw_term **cursor) {
    const bw_inputs inputs = {.parameters = turn->cells + turn->script->base,
                              .share = turn->rank,
                              .random = draw,
                              .context = turn};
    const double value = bw_terms_evaluate(cursor, &inputs);
    return fabs(value) < HUGE_VAL ? bounded(value) : 0.0;
}

static double value_of(const bw_ml_turn *turn, const bw_ml_instruction *instruction) {
    const bw_term *cursor = &turn->file->terms[instruction->expression];
    return evaluate(turn, &cursor);
}

static int64_t count_of(const bw_ml_turn *turn, const bw_ml_instruction *instruction) {
    return (int64_t)bw_clamp(value_of(turn, instruction), -BW_ML_MAX_COUNT, BW_ML_MAX_COUNT);
}

/// Wraps an angle into 0 to 360, both included: as in libbulletml, 360 and 720 give 360, not 0.
static double normalise(double degrees) {
    if (degrees < -360.0 || degrees > 720.0) {
        const double rest = fmod(degrees, 360.0);
        degrees = rest == 0.0 && degrees > 0.0 ? 360.0 : rest;
    }
    if (degrees > 360.0) {
        return degrees - 360.0;
    }
    return degrees < 0.0 ? degrees + 360.0 : degrees;
}

/// Evaluates a <direction>. The next `sequence` adds to the result, even of a <changeDirection>.
static double take_direction(bw_ml_turn *turn, const bw_ml_instruction *instruction) {
    bw_ml_memory *const memory = &turn->script->sequence;
    double direction = value_of(turn, instruction);
    if (instruction->type == BW_ML_ABSOLUTE) {
        direction -= turn->file->horizontal ? 90.0 : 0.0;
    } else if (instruction->type == BW_ML_RELATIVE) {
        direction += turn->controls[BW_ML_CONTROL_DIRECTION];
    } else if (instruction->type != BW_ML_SEQUENCE) {
        direction += turn->aim(turn);
    } else {
        direction = memory->has_direction ? direction + memory->direction : turn->aim(turn);
    }
    memory->has_direction = true;
    memory->direction = normalise(direction);
    return memory->direction;
}

/// As take_direction, for a <speed>.
static double take_speed(const bw_ml_turn *turn, const bw_ml_instruction *instruction) {
    bw_ml_memory *const memory = &turn->script->sequence;
    double speed = value_of(turn, instruction);
    if (instruction->type == BW_ML_RELATIVE) {
        speed += turn->controls[BW_ML_CONTROL_SPEED];
    } else if (instruction->type == BW_ML_SEQUENCE) {
        speed = memory->has_speed ? speed + memory->speed : DEFAULT_SPEED;
    }
    memory->has_speed = true;
    memory->speed = bounded(speed);
    return memory->speed;
}

static void shoot(bw_ml_turn *turn, const bw_ml_instruction *instruction) {
    bw_ml_script *const script = turn->script;
    if (!script->shot.has_speed) {
        script->shot.has_speed = script->sequence.has_speed = true;
        script->shot.speed = script->sequence.speed = DEFAULT_SPEED;
    }
    if (!script->shot.has_direction) {
        script->shot.has_direction = script->sequence.has_direction = true;
        script->shot.direction = script->sequence.direction = turn->aim(turn);
    }
    const bw_ml_shot shot = {.direction = script->shot.direction,
                             .speed = script->shot.speed,
                             .frame = turn->cells + script->base,
                             .routine = instruction->target,
                             .label = instruction->label,
                             .seed = bw_mix(script->seed, script->draws++)};
    turn->shoot(turn, &shot);
}

static void start_change(const bw_ml_turn *turn, bw_ml_control control, double to, int64_t frames) {
    bw_ml_script *const script = turn->script;
    const double from = turn->controls[control];
    to = bounded(to);
    script->changes[control] = (bw_ml_change){.start = script->clock,
                                              .end = script->clock + frames,
                                              .from = from,
                                              .rate = frames > 0 ? (to - from) / (double)frames : 0,
                                              .to = to};
    script->changing |= 1u << control;
}

/// Where a `sequence` change ends: its value is added in each frame.
static double sequence_end(const bw_ml_turn *turn, const bw_ml_instruction *instruction,
                           bw_ml_control control, int64_t frames) {
    return turn->controls[control] + value_of(turn, instruction) * (double)frames;
}

/// Turns the short way round. As in libbulletml, at most one whole turn is taken off.
static double short_way(double from, double to) {
    const double direct = to - from;
    const double other = direct > 0.0 ? direct - 360.0 : direct + 360.0;
    return from + (fabs(direct) < fabs(other) ? direct : other);
}

static void change_direction(bw_ml_turn *turn, const bw_ml_instruction *instruction,
                             int64_t frames) {
    const bw_ml_control control = BW_ML_CONTROL_DIRECTION;
    const double to = instruction->type == BW_ML_SEQUENCE
                          ? sequence_end(turn, instruction, control, frames)
                          : short_way(turn->controls[control], take_direction(turn, instruction));
    start_change(turn, control, to, frames);
}

static void change_speed(const bw_ml_turn *turn, const bw_ml_instruction *instruction,
                         int64_t frames) {
    const double to = instruction->type == BW_ML_SEQUENCE
                          ? sequence_end(turn, instruction, BW_ML_CONTROL_SPEED, frames)
                          : take_speed(turn, instruction);
    start_change(turn, BW_ML_CONTROL_SPEED, to, frames);
}

static void change_accel(const bw_ml_turn *turn, const bw_ml_instruction *instruction,
                         bw_ml_control control, int64_t frames) {
    const bool is_flipped = turn->file->horizontal && control == BW_ML_CONTROL_ACCEL_Y;
    double to = value_of(turn, instruction) * (is_flipped ? -1.0 : 1.0);
    if (instruction->type == BW_ML_SEQUENCE) {
        to = turn->controls[control] + to * (double)frames;
    } else if (instruction->type == BW_ML_RELATIVE) {
        to += turn->controls[control];
    }
    start_change(turn, control, to, frames);
}

static void call(const bw_ml_turn *turn, const bw_ml_instruction *instruction) {
    bw_ml_script *const script = turn->script;
    const bw_ml_routine *const callee = &turn->file->routines[instruction->target];
    double *const frame = turn->cells + script->base + instruction->cells;
    const bw_term *cursor = &turn->file->terms[instruction->expression];
    frame[0] = (double)(instruction - turn->file->instructions);
    for (uint32_t i = 1; i <= callee->parameters; i++) {
        frame[i] = evaluate(turn, &cursor);
    }
    if (instruction->op == BW_ML_RESTART) {
        memmove(turn->cells, frame, (1 + callee->parameters) * sizeof *frame);
        script->base = 0;
    } else {
        script->base += instruction->cells;
    }
    script->next = callee->first;
}

static void return_to_caller(const bw_ml_turn *turn) {
    bw_ml_script *const script = turn->script;
    if (script->base == 0) {
        script->next = BW_NONE;
        return;
    }
    const uint32_t caller = (uint32_t)turn->cells[script->base];
    script->base -= turn->file->instructions[caller].cells;
    script->next = caller + 1;
}

static void loop(const bw_ml_turn *turn, const bw_ml_instruction *instruction) {
    double *const counter = &turn->cells[turn->script->base + instruction->cells - 1];
    if (*counter > 1.0) {
        *counter -= 1.0;
        turn->script->next = instruction->target;
    }
}

/// Finds the next element as a script goes to sleep, so that a wait at the very end of a bullet's
/// action is not followed by the frame's delay between actions.
static void find_next_element(const bw_ml_turn *turn) {
    bw_ml_script *const script = turn->script;
    while (script->next != BW_NONE) {
        const bw_ml_instruction *const instruction = &turn->file->instructions[script->next];
        if (instruction->op > BW_ML_END) {
            return;
        }
        script->next++;
        if (instruction->op == BW_ML_RETURN) {
            return_to_caller(turn);
        } else if (instruction->op == BW_ML_LOOP) {
            loop(turn, instruction);
        } else if (instruction->op == BW_ML_END) {
            script->next = BW_NONE;
        }
    }
}

/// Returns whether the script stays awake.
static bool start_wait(const bw_ml_turn *turn, const bw_ml_instruction *instruction) {
    const int64_t frames = count_of(turn, instruction);
    turn->script->clock += frames > 0 ? frames : 0;
    if (turn->script->clock <= turn->frame) {
        return true;
    }
    find_next_element(turn);
    return false;
}

/// Returns whether the script goes on in this frame. `duration` is the latest <term>.
static bool execute(bw_ml_turn *turn, const bw_ml_instruction *instruction, int64_t *duration) {
    bw_ml_script *const script = turn->script;
    switch ((bw_ml_op)instruction->op) {
    case BW_ML_RETURN:
        return_to_caller(turn);
        return script->next != BW_NONE;
    case BW_ML_LOOP:
        loop(turn, instruction);
        break;
    case BW_ML_NEXT_ACTION:
        return false;
    case BW_ML_END:
        script->next = BW_NONE;
        return false;
    case BW_ML_NOTHING:
        break;
    case BW_ML_CALL:
    case BW_ML_RESTART:
        call(turn, instruction);
        break;
    case BW_ML_REPEAT:
        turn->cells[script->base + instruction->cells] = (double)count_of(turn, instruction);
        break;
    case BW_ML_WAIT:
        return start_wait(turn, instruction);
    case BW_ML_FIRE:
        script->shot.has_direction = script->shot.has_speed = false;
        break;
    case BW_ML_DIRECTION:
        script->shot.direction = take_direction(turn, instruction);
        script->shot.has_direction = true;
        break;
    case BW_ML_SPEED:
        script->shot.speed = take_speed(turn, instruction);
        script->shot.has_speed = true;
        break;
    case BW_ML_SHOOT:
        shoot(turn, instruction);
        break;
    case BW_ML_DURATION:
        *duration = count_of(turn, instruction);
        break;
    case BW_ML_CHANGE_DIRECTION:
        change_direction(turn, instruction, *duration);
        break;
    case BW_ML_CHANGE_SPEED:
        change_speed(turn, instruction, *duration);
        break;
    case BW_ML_ACCEL_X:
        change_accel(turn, instruction, BW_ML_CONTROL_ACCEL_X, *duration);
        break;
    case BW_ML_ACCEL_Y:
        change_accel(turn, instruction, BW_ML_CONTROL_ACCEL_Y, *duration);
        break;
    case BW_ML_VANISH:
        turn->vanished = true;
        break;
    }
    return true;
}

void bw_ml_script_run(bw_ml_turn *turn) {
    int64_t duration = 0;
    for (bool awake = true; awake;) {
        const bw_ml_instruction *const instruction = &turn->file->instructions[turn->script->next];
        turn->budget -= instruction->cost;
        if (turn->budget < 0) {
            return;
        }
        turn->script->next++;
        awake = execute(turn, instruction, &duration);
    }
}

void bw_ml_script_start(bw_ml_script *script, double *cells, const bw_bulletml *file,
                        uint32_t routine, const double *caller, int64_t frame, uint32_t seed) {
    // A change is written before its bit is set, so the changes can stay as they are.
    memset(script, 0, offsetof(bw_ml_script, changes));
    script->shot = script->sequence = (bw_ml_memory){.has_direction = false};
    script->clock = frame;
    script->seed = seed;
    script->next = BW_NONE;
    if (routine != BW_NONE) {
        script->next = file->routines[routine].first;
        cells[0] = 0.0;
        for (uint32_t i = 1; i <= file->routines[routine].parameters; i++) {
            cells[i] = caller != NULL ? caller[i] : 1.0;
        }
    }
}

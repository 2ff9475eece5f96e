// Follows the calls between routines, to find recursion and the size of a script's stack.
//
// BulletML has no conditions and every repeat runs at least once, so a call that leads back to its
// own routine never returns. With a wait on the way it is a loop; without one it is a mistake.
#include "bulletml/compile.h"

#include <stdlib.h>
#include <string.h>

/// The longest chain of calls.
#define MAX_CALLS 256u

typedef enum mark { UNSEEN, OPEN, DONE, PAUSES } mark;

typedef struct linker {
    bw_bulletml *file;
    bw_ml_report *report;
    uint8_t *marks; ///< A mark for each routine.
} linker;

static bw_ml_place place_of(const bw_ml_instruction *instruction) {
    return (bw_ml_place){instruction->line, instruction->column};
}

static bool check_depth(const linker *l, const bw_ml_instruction *call, uint32_t depth) {
    return depth < MAX_CALLS ||
           bw_ml_fail(l->report, place_of(call), "calls nest more than %u deep", MAX_CALLS);
}

/// Whether a script can go to sleep, or end, at this instruction.
static bool may_pause(const bw_bulletml *file, const bw_ml_instruction *instruction) {
    if (instruction->op == BW_ML_WAIT) {
        const bw_term *const terms = &file->terms[instruction->expression];
        const bool is_number = terms[0].kind == BW_TERM_NUMBER && terms[1].kind == BW_TERM_END;
        return !is_number || terms[0].number >= 1.0;
    }
    return instruction->op == BW_ML_END || instruction->op == BW_ML_NEXT_ACTION;
}

/// Follows a routine up to its first pause, and marks it PAUSES, or DONE if it returns with none.
static bool find_pause(linker *l, uint32_t routine, uint32_t depth) {
    l->marks[routine] = OPEN;
    for (uint32_t i = l->file->routines[routine].first; i < l->file->routines[routine].end; i++) {
        const bw_ml_instruction *const instruction = &l->file->instructions[i];
        const bool is_call = instruction->op == BW_ML_CALL;
        const uint32_t callee = instruction->target;
        if (is_call && l->marks[callee] == OPEN) {
            return bw_ml_fail(l->report, place_of(instruction),
                              "endless recursion: this reference leads back to itself, with no "
                              "<wait> on the way");
        }
        if (is_call && l->marks[callee] == UNSEEN &&
            !(check_depth(l, instruction, depth) && find_pause(l, callee, depth + 1))) {
            return false;
        }
        if (may_pause(l->file, instruction) || (is_call && l->marks[callee] == PAUSES)) {
            l->marks[routine] = PAUSES;
            return true;
        }
    }
    l->marks[routine] = DONE;
    return true;
}

/// Adds the cells of a routine's calls to its own.
static bool measure(linker *l, uint32_t index, uint32_t depth) {
    bw_ml_routine *const routine = &l->file->routines[index];
    l->marks[index] = OPEN;
    for (uint32_t i = routine->first; i < routine->end; i++) {
        bw_ml_instruction *const call = &l->file->instructions[i];
        if (call->op != BW_ML_CALL) {
            continue;
        }
        if (l->marks[call->target] == UNSEEN &&
            !(check_depth(l, call, depth) && measure(l, call->target, depth + 1))) {
            return false;
        }
        const bw_ml_routine *const callee = &l->file->routines[call->target];
        uint32_t cells = callee->cells;
        if (l->marks[call->target] == OPEN) {
            call->op = BW_ML_RESTART;
            cells = 1 + callee->parameters; // The new frame is built on top, and then moved down.
        }
        routine->cells = bw_max_u32(routine->cells, call->cells + cells);
    }
    l->marks[index] = DONE;
    l->file->stack_size = bw_max_u32(l->file->stack_size, routine->cells);
    return true;
}

static bool visit_all(linker *l, bool (*visit)(linker *, uint32_t, uint32_t)) {
    memset(l->marks, UNSEEN, l->file->routine_count);
    for (uint32_t i = 0; i < l->file->routine_count; i++) {
        if (l->marks[i] == UNSEEN && !visit(l, i, 0)) {
            return false;
        }
    }
    return true;
}

bool bw_ml_link(bw_bulletml *file, bw_ml_report *report) {
    linker l = {file, report, bw_ml_allocate(report, file->routine_count, 1)};
    const bool linked = l.marks != NULL && visit_all(&l, find_pause) && visit_all(&l, measure);
    free(l.marks);
    return linked;
}

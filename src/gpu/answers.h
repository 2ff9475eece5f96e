// The CPU's half of the round trip. A candidate brings its whole course, so the CPU can sweep it
// through steps that the GPU has not run yet, against the poses that targets really have in them.
#ifndef BW_GPU_ANSWERS_H
#define BW_GPU_ANSWERS_H

#include "collision/probe.h"
#include "gpu/devices/device.h"

/// A candidate's first contact so far.
typedef struct bw_verdict {
    bw_ticks cleared; ///< The moment of the contact, or else the end of the latest step.
    bw_contact contact;
    bw_vec surface_velocity;
    uint32_t near; ///< As in bw_gpu_answer.
    uint32_t slot, course;
    float room_below, room_above; ///< As in bw_gpu_answer.
} bw_verdict;

/// What a cast that the host is given stands for.
typedef struct bw_gpu_question {
    bw_sweep sweep;
    bw_span stretch;
    bw_sweep_leg leg;
    uint32_t step, target, verdict;
} bw_gpu_question;

typedef struct bw_answers {
    bw_gpu_candidate *candidates; ///< Of the latest report.
    uint32_t candidate_count;
    bw_verdict *verdicts;
    uint32_t verdict_count;
    bw_gpu_answer *items;
    bw_host_cast *casts;
    bw_gpu_question *questions;
    uint32_t cast_count, cast_capacity;
} bw_answers;

void bw_answers_carve(bw_answers *answers, bw_arena *arena, uint32_t max_candidates);

/// Answers the candidates up to the end of the latest step, and returns how many `items` there are.
uint32_t bw_answers_find(bw_gpu *gpu);

#endif

// Ends a round: takes what was reported off the queues, and clears the counts for the next.
// A rehearsal only loses its happenings.
#include "state.glsl"

layout(local_size_x = BW_REACH_SAMPLES) in;
BUFFER(BW_BINDING_EXCHANGE) writeonly buffer Report {
    bw_gpu_summary summary;
    uint reported_counts[];
};

bw_gpu_queue take(bw_gpu_queue queue, uint capacity, uint room, out uint taken) {
    uint count = min(queue.count, capacity);
    taken = min(count, room);
    return bw_gpu_queue((queue.first + taken) % capacity, count - taken);
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint taken;
    if (constants.is_rehearsal != 0u) {
        if (thread == 0u) {
            summary.queued_happenings = take(state.happenings, constants.happening_capacity,
                                             constants.happening_room, taken)
                                            .count +
                                        uint(state.happenings.count > constants.happening_capacity);
            summary.happenings = taken;
            state.happenings.count = 0u;
        }
        return;
    }
    summary.tally.reaches[thread] = state.tally.reaches[thread];
    state.tally.reaches[thread] = 0.0;
    for (uint i = thread; i < LAUNCH.count; i += BW_REACH_SAMPLES) {
        reported_counts[i] = type_counts[i];
    }
    if (thread != 0u) {
        return;
    }
    uint deaths = 0u;
    uint queued_deaths = 0u;
    for (uint bank = 0u; bank < constants.bank_count; bank++) {
        bw_gpu_queue rest =
            take(state.banks[bank].notices, MOST_NOTICES, constants.death_room - deaths, taken);
        bw_gpu_list empty = bw_gpu_list(uint[3](0u, 0u, 1u), 0u);
        state.banks[bank] = bw_gpu_ledger(bw_gpu_list[BW_LISTS](empty, empty), rest);
        deaths += taken;
        queued_deaths += rest.count;
    }
    bw_gpu_queue rest =
        take(state.happenings, constants.happening_capacity, constants.happening_room, taken);
    state.happenings = rest;
    summary.round = constants.round;
    summary.happenings = taken;
    summary.deaths = deaths;
    summary.queued_happenings = rest.count;
    summary.queued_deaths = queued_deaths;
    summary.tally.candidates = state.tally.candidates;
    summary.tally.held = state.tally.held;
    summary.tally.lag = state.tally.lag;
    summary.tally.changing = state.tally.changing;
    state.tally.candidates = state.tally.held = state.tally.lag = state.tally.changing = 0u;
}

// Ends a round: takes what was reported off the queues, and clears the counts for the next.

layout(local_size_x = BW_REACH_SAMPLES) in;
layout(std430, binding = BW_BINDING_REPORT) writeonly buffer Report { bw_gpu_summary summary; };

bw_gpu_queue take(bw_gpu_queue queue, uint capacity, uint room, out uint taken) {
    uint count = min(queue.count, capacity);
    taken = min(count, room);
    return bw_gpu_queue((queue.first + taken) % capacity, count - taken);
}

void main() {
    uint i = gl_LocalInvocationID.x;
    summary.tally.reaches[i] = state.tally.reaches[i];
    state.tally.reaches[i] = 0.0;
    if (i != 0u) {
        return;
    }
    uint hits;
    uint deaths;
    state.hits = take(state.hits, constants.hit_capacity, constants.hit_room, hits);
    state.notices = take(state.notices, constants.notice_capacity, constants.death_room, deaths);
    summary.hits = hits;
    summary.deaths = deaths;
    summary.queued_hits = state.hits.count;
    summary.queued_deaths = state.notices.count;
    summary.tally.candidates = state.tally.candidates;
    summary.tally.held = state.tally.held;
    summary.tally.lag = state.tally.lag;

    for (uint list = 0u; list < BW_LISTS; list++) {
        state.lists[list] = bw_gpu_list(uint[3](0u, 0u, 1u), 0u);
    }
    state.tally.candidates = 0u;
    state.tally.held = 0u;
    state.tally.lag = 0u;
}

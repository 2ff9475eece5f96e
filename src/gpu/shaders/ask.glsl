// Lists the candidates of one rank. The lowest rank goes first, in case the report is too small.
#include "state.glsl"

layout(local_size_x = BW_GROUP_SIZE) in;
BUFFER(BW_BINDING_EXCHANGE) writeonly buffer Report { bw_gpu_candidate candidates[]; };

// Held bullets with no answer on its way come first, and of those the half that lag the most.
uint rank_of(bw_gpu_record record, uint tag) {
    bool is_held = has(tag, BW_TAG_HELD);
    if (!has(tag, BW_TAG_ALIVE) || !(is_held || has(record.flags, BW_IS_ASKING)) ||
        record.asked == constants.round) {
        return BW_NONE;
    }
    if (!is_held || record.asked > constants.answered_round) {
        return 2u;
    }
    return 2u * (constants.step + 1u - record.step) > state.tally.lag ? 0u : 1u;
}

void main() {
    uint slot = listed_slot(BW_LIST_BUSY);
    if (slot == BW_NONE) {
        return;
    }
    uint tag = TAG(slot);
    bw_gpu_record record = records[slot];
    if (rank_of(record, tag) != LAUNCH.rank) {
        return;
    }
    uint place = atomicAdd(state.tally.candidates, 1u);
    if (place < constants.max_candidates) {
        bool shuns = has(record.flags, BW_IS_SHUNNING);
        records[slot].asked = constants.round;
        candidates[constants.reported_candidates + place] = bw_gpu_candidate(
            read_motion(slot), read_arc(slot), uintBitsToFloat(COLUMN(BW_COLUMN_EASING, slot)),
            record.passages, uvec4[2](record.recent * uint(shuns), record.older * uint(shuns)),
            moment_of(record.clock, later(record.stop, record.clock),
                      max(record.last_fraction, 0.0)),
            record.step, record.course, FIRST_SLOT + slot, record.identity.generation,
            record.identity.shooter, record.identity.team, tag, record.flags, record.spent,
            record.mark, record.scale, uint[3](0u, 0u, 0u));
    }
}

// Copies as many of a bank's notices as there is room for into a report, and with the first bank
// the happenings.
#include "state.glsl"

layout(local_size_x = BW_GROUP_SIZE) in;
BUFFER(BW_BINDING_STATE) readonly buffer Queue { uvec4 queued[]; };
BUFFER(BW_BINDING_EXCHANGE) writeonly buffer Happenings { uvec4 reported[]; };
BUFFER(BW_BINDING_EXCHANGE) writeonly buffer Deaths { bw_gpu_death deaths[]; };

// Neighbouring threads write neighbouring quads, which a bus carries best.
void copy_happenings(uint threads) {
    uint count =
        min(state.happenings.count, min(constants.happening_capacity, constants.happening_room));
    for (uint i = item_index(); i < count * BW_HAPPENING_QUADS; i += threads) {
        uint place =
            (state.happenings.first + i / BW_HAPPENING_QUADS) % constants.happening_capacity;
        reported[constants.reported_happenings * BW_HAPPENING_QUADS + i] =
            queued[(constants.queued_happenings + place) * BW_HAPPENING_QUADS +
                   i % BW_HAPPENING_QUADS];
    }
}

void main() {
    uint threads = gl_NumWorkGroups.x * BW_GROUP_SIZE;
    if (LAUNCH.bank == 0u) {
        copy_happenings(threads);
    }
    uint first = 0u;
    for (uint bank = 0u; bank < LAUNCH.bank; bank++) {
        first = min(first + state.banks[bank].notices.count, constants.death_room);
    }
    uint count = min(LEDGER.notices.count, constants.death_room - first);
    for (uint i = item_index(); i < count; i += threads) {
        uvec4 notice = NOTICE(i);
        uint slot = notice.x;
        uint version = TAG(slot) & BW_TAG_TYPE;
        deaths[constants.reported_deaths + first + i] = bw_gpu_death(
            bw_gpu_notice(FIRST_SLOT + slot, notice.y, notice.z, uintBitsToFloat(notice.w)),
            read_motion(slot).position, version, records[slot].identity.user_data,
            records[slot].identity.generation, 0u);
        if (notice.y < BW_NOTICE_FREED) {
            atomicAdd(type_counts[version], BW_NONE);
        }
    }
}

// What a round changes: the columns of bullets, its counts and its queues.
#include "buffers.glsl"

BUFFER(BW_BINDING_STATE) buffer State {
    bw_gpu_state state;
    uint type_counts[];
};

#define LEDGER state.banks[LAUNCH.bank]

void write_motion(uint slot, bw_gpu_motion motion) {
    COLUMN(BW_COLUMN_MOTION, slot) = uvec4(floatBitsToUint(motion.position), motion.low);
    COLUMN(BW_COLUMN_MOTION + 1u, slot) = uvec4(floatBitsToUint(motion.velocity), motion.high);
}

void write_arc(uint slot, bw_gpu_arc arc) {
    COLUMN(BW_COLUMN_ARC, slot) = uvec4(floatBitsToUint(arc.travel), arc.ticks);
    COLUMN(BW_COLUMN_ARC + 1u, slot) = floatBitsToUint(vec4(arc.velocity, arc.pace));
}

void write_status(uint slot, bw_gpu_status status) {
    COLUMN(BW_COLUMN_STATUS, slot) = uvec4(status.due, status.goal, status.goal_generation);
}

uint groups_for(uint items) {
    return max(min(items, constants.spread), (items + BW_GROUP_SIZE - 1u) / BW_GROUP_SIZE);
}

// Makes room for some slots in a list, and returns the place of the first.
uint lengthen(uint list, uint count) {
    uint first = atomicAdd(LEDGER.lists[list].count, count);
    uint groups = groups_for(first + count);
    if (groups != groups_for(first)) {
        atomicMax(LEDGER.lists[list].groups[0], min(groups, BW_GROUP_ROW));
        atomicMax(LEDGER.lists[list].groups[1], (groups - 1u) / BW_GROUP_ROW + 1u);
    }
    return first;
}

void list_as_busy(uint slot) {
    uint item = lengthen(BW_LIST_BUSY, 1u);
    LISTED(BW_LIST_BUSY, item) = slot;
}

// This thread's slot in a list, or BW_NONE.
uint listed_slot(uint list) {
    uint count = LEDGER.lists[list].count;
    uint share = min((count + constants.spread - 1u) / constants.spread, BW_GROUP_SIZE);
    uint item = group_index() * share + gl_LocalInvocationID.x;
    return gl_LocalInvocationID.x < share && item < count ? LISTED(list, item) : BW_NONE;
}

#define MOST_NOTICES (BW_MOST_NOTICES * constants.bank_slots)
#define NOTICE(place) COLUMN(BW_COLUMN_NOTICES, (LEDGER.notices.first + (place)) % MOST_NOTICES)

// A bullet leaves only so many notices before its slot is used again, so there is always room.
void post_notice(uint slot, uint cause, uint step, float time) {
    uint place = atomicAdd(LEDGER.notices.count, 1u);
    NOTICE(place) = uvec4(slot, cause, step, floatBitsToUint(time));
}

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

void list_as_busy(uint slot) {
    uint item = atomicAdd(LEDGER.busy, 1u);
    BUSY_SLOT(item) = slot;
    if (item % BW_GROUP_SIZE == 0u) {
        uint group = item / BW_GROUP_SIZE;
        atomicMax(LEDGER.groups[0], min(group + 1u, BW_GROUP_ROW));
        atomicMax(LEDGER.groups[1], group / BW_GROUP_ROW + 1u);
    }
}

// This thread's slot in the list of busy ones, or BW_NONE.
uint busy_slot() {
    return item_index() < LEDGER.busy ? BUSY_SLOT(item_index()) : BW_NONE;
}

#define MOST_NOTICES (BW_MOST_NOTICES * constants.bank_slots)
#define NOTICE(place) COLUMN(BW_COLUMN_NOTICES, (LEDGER.notices.first + (place)) % MOST_NOTICES)

// A bullet leaves only so many notices before its slot is used again, so there is always room.
void post_notice(uint slot, uint cause, uint step, float time) {
    uint place = atomicAdd(LEDGER.notices.count, 1u);
    NOTICE(place) = uvec4(slot, cause, step, floatBitsToUint(time));
}

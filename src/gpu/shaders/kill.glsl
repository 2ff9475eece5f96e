// Marks a batch of bullets as ended by the host.
#include "buffers.glsl"

layout(local_size_x = BW_GROUP_SIZE) in;
BUFFER(BW_BINDING_EXCHANGE) readonly buffer Batch { bw_gpu_kill kills[]; };

void main() {
    if (item_index() >= LAUNCH.count) {
        return;
    }
    bw_gpu_kill kill = kills[item_index()];
    uint slot = kill.slot - FIRST_SLOT;
    if (slot < constants.bank_slots && records[slot].identity.generation == kill.generation) {
        atomicOr(TAG(slot), kill.tag); // A batch may name one bullet twice.
    }
}

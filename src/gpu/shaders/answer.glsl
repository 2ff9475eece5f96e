// Tells candidates how far they may fly, unless they have changed course since they asked.
#include "buffers.glsl"

layout(local_size_x = BW_GROUP_SIZE) in;
BUFFER(BW_BINDING_EXCHANGE) readonly buffer Batch { bw_gpu_answer answers[]; };

void main() {
    uint item = item_index();
    if (item >= LAUNCH.count) {
        return;
    }
    uint slot = answers[item].slot - FIRST_SLOT;
    if (slot < constants.bank_slots && records[slot].course == answers[item].course) {
        bool touches = answers[item].piece != BW_NONE;
        records[slot].cleared = answers[item].cleared;
        records[slot].answer = touches ? item : BW_NONE;
        TAG(slot) |= touches ? BW_TAG_WATCHED : 0u;
    }
}

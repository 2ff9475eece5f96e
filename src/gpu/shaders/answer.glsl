// Tells candidates how far they may fly, unless they have changed course since they asked.

layout(local_size_x = BW_GROUP_SIZE) in;
layout(std430, binding = BW_BINDING_BATCH) readonly buffer Batch { bw_gpu_answer answers[]; };

void main() {
    uint item = item_index();
    if (item >= constants.count) {
        return;
    }
    uint slot = answers[item].slot;
    if (records[slot].progress.course == answers[item].course) {
        records[slot].memory.cleared = answers[item].cleared;
        records[slot].memory.answer = item;
        tags[slot] |= answers[item].piece != BW_NONE ? BW_TAG_ANSWERED : 0u;
    }
}

// Puts a batch of shots into their slots.

layout(local_size_x = BW_GROUP_SIZE) in;
layout(std430, binding = BW_BINDING_BATCH) readonly buffer Batch { bw_gpu_birth births[]; };

void main() {
    if (item_index() < constants.count) {
        bw_gpu_birth birth = births[item_index()];
        tags[birth.slot] = birth.tag;
        motions[birth.slot] = birth.motion;
        records[birth.slot].identity = birth.identity;
        if (has(birth.tag, BW_TAG_REANCHORED)) {
            records[birth.slot].progress.scale = 1.0;
            records[birth.slot].memory.previous = birth.motion.position;
        }
    }
}

// Writes the draw commands, with no instances yet.

layout(local_size_x = BW_GROUP_SIZE) in;
layout(std430, binding = BW_BINDING_BATCH) readonly buffer Batch { bw_gpu_command commands[]; };
layout(std430, binding = BW_BINDING_COMMANDS) writeonly buffer Commands { uint command_words[]; };

void main() {
    uint version = item_index();
    if (version < constants.count && commands[version].index != BW_NONE) {
        for (uint i = 0u; i < 5u; i++) {
            command_words[5u * commands[version].index + i] = commands[version].words[i];
        }
    }
}

// Writes the draw commands, with no instances yet. Each type has room for all the slots that have
// it.
#include "state.glsl"

layout(local_size_x = BW_GROUP_SIZE) in;
BUFFER(BW_BINDING_EXCHANGE) writeonly buffer Commands { uint command_words[]; };

bw_gpu_command command_at(uint place) {
    return load_command(constants.commands + place * COMMAND_QUADS);
}

void main() {
    uint place = item_index();
    if (place >= LAUNCH.count) {
        return;
    }
    uint first_instance = 0u;
    for (uint i = 0u; i < place; i++) {
        first_instance += type_counts[command_at(i).version];
    }
    // A command with no indices has no fifth word, so the kernel `write` always finds this there.
    bw_gpu_command command = command_at(place);
    command_words[5u * place] = command.count;
    command_words[5u * place + 1u] = 0u;
    command_words[5u * place + 2u] = command.first;
    command_words[5u * place + 3u] =
        command.is_indexed != 0u ? command.base_vertex : first_instance;
    command_words[5u * place + 4u] = first_instance;
}

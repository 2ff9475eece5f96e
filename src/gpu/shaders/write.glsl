// Writes an instance for each bullet in view, and counts it in the draw command of its type.

layout(local_size_x = BW_PAGE_SLOTS) in;
layout(std430, binding = BW_BINDING_BATCH) readonly buffer Batch { bw_gpu_command commands[]; };
layout(std430, binding = BW_BINDING_COMMANDS) buffer Commands { uint command_words[]; };
layout(std430, binding = BW_BINDING_INSTANCES) writeonly buffer Words { uint instance_words[]; };
layout(std430, binding = BW_BINDING_INSTANCES) writeonly buffer Vectors { vec4 instance_vectors[]; };

// A group counts its own bullets first, so that it adds to each command only once.
shared uint counts[BW_PAGE_SLOTS];

// The place of this thread's instance among those of its type. Every thread must call it.
uint claim(uint command) {
    uint thread = gl_LocalInvocationID.x;
    counts[thread] = 0u;
    barrier();
    uint place = command < BW_PAGE_SLOTS ? atomicAdd(counts[command], 1u) : 0u;
    barrier();
    if (counts[thread] > 0u) {
        counts[thread] = atomicAdd(command_words[5u * thread + 1u], counts[thread]);
    }
    barrier();
    if (command < BW_PAGE_SLOTS) {
        return counts[command] + place;
    }
    return command != BW_NONE ? atomicAdd(command_words[5u * command + 1u], 1u) : 0u;
}

void put_word(uint instance, uint offset, uint word) {
    instance_words[instance * (constants.stride / 4u) + offset / 4u] = word;
}

void put_pair(uint instance, uint offset, uvec2 pair) {
    if (offset != BW_NO_ATTRIBUTE) {
        put_word(instance, offset, pair.x);
        put_word(instance, offset + 4u, pair.y);
    }
}

void put_attributes(uint instance, Bullet bullet, bw_ticks moment) {
    bw_gpu_identity identity = records[bullet.slot].identity;
    if (constants.color_offset != BW_NO_ATTRIBUTE) {
        put_word(instance, constants.color_offset,
                 packUnorm4x8(unpackUnorm4x8(TYPE(bullet.tag).color).wzyx));
    }
    if (constants.age_offset != BW_NO_ATTRIBUTE) {
        float age = max(seconds_between(identity.born, moment), 0.0);
        put_word(instance, constants.age_offset, floatBitsToUint(age));
    }
    put_pair(instance, constants.id_offset,
             uvec2(constants.first_id + bullet.slot, identity.generation));
    put_pair(instance, constants.user_data_offset, identity.user_data);
}

void put_floats(uint instance, mat4 floats) {
    uint format = constants.format;
    uint count = format == BW_LAYOUT_4X4   ? 16u
                 : format == BW_LAYOUT_3X4 ? 12u
                 : format == BW_LAYOUT_2X4 ? 8u
                 : format == BW_LAYOUT_2D  ? 6u
                                           : 4u;
    if (constants.stride % 16u == 0u && count % 4u == 0u) {
        uint first = instance * (constants.stride / 16u);
        for (uint i = 0u; i < 4u; i++) {
            if (4u * i < count) {
                instance_vectors[first + i] = floats[i];
            }
        }
        return;
    }
    for (uint i = 0u; i < count; i += 2u) {
        put_pair(instance, 4u * i, floatBitsToUint(floats[0].xy));
        floats = mat4(floats[0].zw, floats[1].xy, floats[1].zw, floats[2].xy, floats[2].zw,
                      floats[3].xy, floats[3].zw, vec2(0));
    }
}

void main() {
    uint slot = page_slot();
    Bullet bullet = Bullet(slot, tags[slot], motions[slot]);
    uint step = constants.step;
    bw_ticks moment = constants.moment;
    uint command = BW_NONE;
    mat4 floats = mat4(0);
    if (group_index() < constants.count && has(bullet.tag, BW_TAG_ALIVE)) {
        hold_back(bullet, step, moment);
        Look look = look_of(bullet, place_drawn(bullet, step, moment));
        floats = arrange(look);
        if (is_active(bullet, constants.end) && is_in_view(look)) {
            command = commands[bullet.tag & BW_TAG_TYPE].index;
        }
    }
    uint place = claim(command);
    if (command != BW_NONE) {
        uint instance = commands[bullet.tag & BW_TAG_TYPE].first_instance + place;
        put_floats(instance, floats);
        if (constants.has_attributes != 0u) {
            put_attributes(instance, bullet, moment);
        }
    }
}

// Writes an instance for each bullet in view, and counts it in the draw command of its type.
#define BANK_ACCESS restrict readonly
#include "look.glsl"

layout(local_size_x = BW_PAGE_SLOTS) in;
BUFFER(BW_BINDING_EXCHANGE) buffer Commands { uint command_words[]; };
BUFFER(BW_BINDING_STATE) writeonly buffer Instances { uint instance_words[]; };
BUFFER(BW_BINDING_STATE) writeonly buffer Vectors { vec4 instance_vectors[]; };

// A group counts a page's bullets first, so that it adds to each command only once.
shared uint counts[BW_PAGE_SLOTS];
// The places of the page's first instances. The last stays 0, for commands that do not fit here.
shared uint firsts[BW_PAGE_SLOTS + 1u];
// For each thread, which of those its place counts from, or BW_NONE; and that place.
shared uvec2 places[BW_PAGE_SLOTS];
// The instances change hands here, so that neighbouring threads write neighbouring bytes. The two
// spare items of a row keep those threads in different banks of shared memory.
#define ROW (BW_PAGE_SLOTS + 2u)
shared vec4 vectors[4u * ROW];

// Takes room for some instances of a command, and returns the place of the first.
uint take_room(uint command, uint count) {
    return command_words[5u * command + 4u] + atomicAdd(command_words[5u * command + 1u], count);
}

// Counts a bullet, and returns its item of `places`.
uvec2 count_in(uint command) {
    return command < BW_PAGE_SLOTS ? uvec2(command, atomicAdd(counts[command], 1u))
           : command != BW_NONE    ? uvec2(BW_PAGE_SLOTS, take_room(command, 1u))
                                   : uvec2(BW_NONE);
}

// Takes room for a page's instances, and shows them to all threads. Every one must call it.
void share(uint command, mat4 floats) {
    uint thread = gl_LocalInvocationID.x;
    uvec2 place = count_in(command);
    barrier(); // By now each thread has also written its share of the page before.
    uint count = counts[thread];
    places[thread] = place;
    for (uint i = 0u; i < 4u; i++) {
        vectors[i * ROW + thread] = floats[i];
    }
    if (count > 0u) {
        counts[thread] = 0u;
        firsts[thread] = take_room(thread, count);
    }
    barrier();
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
    float age = max(seconds_between(paced_birth(bullet, identity.born, moment), moment), 0.0);
    if (constants.color_offset != BW_NO_ATTRIBUTE) {
        vec4 color = unpackUnorm4x8(identity.color).wzyx;
        bw_gpu_type type = type_of(bullet.tag);
        float dead =
            is_fading(bullet.tag) ? max(seconds_between(anchor_of(bullet), moment), 0.0) : 0.0;
        if (type.fade_in > 0.0) {
            color.a *= clamp((age - dead - records[bullet.slot].appears) / type.fade_in, 0.0, 1.0);
        }
        color.a *= dead > 0.0 ? max(1.0 - dead / type.fade_out, 0.0) : 1.0;
        put_word(instance, constants.color_offset, packUnorm4x8(color));
    }
    if (constants.age_offset != BW_NO_ATTRIBUTE) {
        put_word(instance, constants.age_offset, floatBitsToUint(age));
    }
    put_pair(instance, constants.id_offset,
             uvec2(constants.first_id + FIRST_SLOT + bullet.slot, identity.generation));
    put_pair(instance, constants.user_data_offset, identity.user_data);
}

// Writes this thread's share of the page's instances: one column of four of them.
void put_vectors() {
    uint column = gl_LocalInvocationID.x % 4u;
    for (uint i = 0u; i < 4u; i++) {
        uint owner = (i * BW_PAGE_SLOTS + gl_LocalInvocationID.x) / 4u;
        uvec2 place = places[owner];
        vec4 vector = vectors[column * ROW + owner];
        uint instance = firsts[min(place.x, BW_PAGE_SLOTS)] + place.y;
        if (place.x != BW_NONE) {
            instance_vectors[instance * (constants.stride / 16u) + column] = vector;
        }
    }
}

// Every thread must call it.
void draw(Bullet bullet) {
    uint thread = gl_LocalInvocationID.x;
    uint step = constants.step;
    bw_ticks moment = constants.moment;
    uint command = BW_NONE;
    mat4 floats = mat4(0);
    if (has(bullet.tag, BW_TAG_ALIVE) ? !is_doomed(bullet.tag) : is_fading(bullet.tag)) {
        read_rest(bullet);
        hold_back(bullet, step, moment);
        bw_gpu_type type = type_of(bullet.tag);
        Look look = look_of(bullet, type, place_drawn(bullet, type, step, moment));
        floats = arrange(look);
        if (is_active(bullet, constants.end) && is_in_view(look)) {
            command = table_word(4u * constants.command_places + (bullet.tag & BW_TAG_TYPE));
        }
    }
    share(command, floats);

    uint count = constants.float_count;
    bool is_aligned = (constants.stride % 16u | count % 4u) == 0u;
    if (is_aligned && thread % 4u < count / 4u) {
        put_vectors();
    }
    if ((!is_aligned || constants.has_attributes != 0u) && command != BW_NONE) {
        uint instance = firsts[places[thread].x] + places[thread].y;
        for (uint i = 0u; !is_aligned && i < count; i += 2u) {
            vec4 vector = vectors[i / 4u * ROW + thread];
            put_pair(instance, 4u * i, floatBitsToUint(i % 4u == 0u ? vector.xy : vector.zw));
        }
        if (constants.has_attributes != 0u) {
            put_attributes(instance, bullet, moment);
        }
    }
}

void main() {
    uvec2 pages = pages_of_group(WITH_TREES ? 1u : BW_PAGE_RUN);
    counts[gl_LocalInvocationID.x] = 0u;
    if (gl_LocalInvocationID.x == 0u) {
        firsts[BW_PAGE_SLOTS] = 0u;
    }
    barrier();
    for (uint page = pages.x; page < pages.y; page++) {
        draw(glance_at(slot_in(page)));
    }
}

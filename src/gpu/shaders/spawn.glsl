// Puts a batch of shots into their slots.
#include "state.glsl"

layout(local_size_x = BW_GROUP_SIZE) in;
BUFFER(BW_BINDING_EXCHANGE) readonly buffer Batch { bw_gpu_birth births[]; };

// The key of a passage that a type has through the piece of a key, or 0 if it has none.
uint passage_through(bw_gpu_span span, bw_gpu_type type, uint key) {
    uint index = key % (1u << BW_KEY_INDEX_BITS);
    index = has(type.traits, BW_TYPE_BY_PART) ? index : piece_of(span, index).target;
    return key != 0u ? 0x80000000u | piece_of(span, index).generation << BW_KEY_INDEX_BITS | index
                     : 0u;
}

// Keeps a bullet that passes through the target of a key from entering its ring.
void spare_ring(inout bw_gpu_record record, bw_gpu_span span, uint key) {
    uint flags = piece_of(span, key % (1u << BW_KEY_INDEX_BITS)).flags;
    if (key != 0u && has(flags, BW_PIECE_GRAZES_ON_ENTRY) &&
        !any(equal(record.grazed, uvec4(key)))) {
        record.grazed = uvec4(key, record.grazed.xyz);
    }
}

// Gives a leaf what its parent remembers of its hits, as inherit in src/step/changes/children.c.
void inherit(inout bw_gpu_record record, bw_gpu_birth birth, bw_gpu_type type, bw_gpu_arm arm) {
    bw_gpu_heritage heritage = load_heritage(birth.heritage);
    bool is_aimed = heritage.is_aimed != 0u;
    record.flags = heritage.depth << BW_DEPTH_SHIFT | (is_aimed ? BW_IS_SHUNNING : 0u);
    if (is_aimed || has(type.traits, BW_TYPE_CHOOSES)) {
        record.recent = heritage.recent;
        record.older = heritage.older;
    }
    // One that is larger than its parent is meant to hit what that is in.
    bool grows = type.radius + type.half_length > heritage.radius || arm.resizes != 0u;
    if (!grows || is_aimed || type.homing_groups != 0u) {
        bw_gpu_span span = span_of(birth.step);
        for (uvec4 rest = heritage.inside; rest.x != 0u; rest = uvec4(rest.yzw, 0)) {
            record.passages = uvec4(passage_through(span, type, rest.x), record.passages.xyz);
            spare_ring(record, span, record.passages.x);
        }
        for (uvec4 rest = heritage.recent; is_aimed && rest.x != 0u; rest = uvec4(rest.yzw, 0)) {
            spare_ring(record, span, rest.x);
        }
        record.margin = max(heritage.radius - type.radius, 0.0);
    }
}

void main() {
    if (item_index() >= LAUNCH.count) {
        return;
    }
    bw_gpu_birth birth = births[item_index()];
    uint slot = birth.slot - FIRST_SLOT;
    if (slot >= constants.bank_slots) {
        return;
    }
    bw_gpu_type type = type_of(birth.tag);
    bw_gpu_record record = bw_gpu_record(
        birth.identity, bw_ticks(birth.motion.low, birth.motion.high), bw_ticks(0), birth.step, 0u,
        -1.0, 0u, uvec4(0), uvec4(0), uvec4(0), uvec4(0), uvec4(0), birth.motion.position, 1.0,
        vec3(0), 0.0, bw_ticks(0), 0u, BW_NONE, 0u, 0u, 0u, 0u, 0u, 0u, 0u, BW_NONE,
        type.first_timer, 0u, 0.0, 0u, 0u, birth.next_order, 0u);
    if (has(birth.tag, BW_TAG_IN_TREE)) {
        bw_gpu_arm arm = arm_of(birth.motion);
        record.clock = arm.fired;
        record.previous = arm.position;
        record.appears = seconds_between(arm.born, arm.shown);
        if (birth.heritage != BW_NONE) {
            inherit(record, birth, type, arm);
        }
    } else if (has(birth.tag, BW_TAG_ON_ARC)) {
        // One that steers has flown its age from where it was shot.
        birth.motion.low = birth.identity.born.x;
        birth.motion.high = birth.identity.born.y;
        write_arc(slot, blank_arc(birth.motion.velocity));
    }
    if (birth.identity.born != record.clock && type.on_time != 0u) {
        record.alarm = bw_ticks(BW_NONE);
    }
    TAG(slot) = birth.tag;
    write_motion(slot, birth.motion);
    write_status(slot, bw_gpu_status(add_ticks(birth.identity.born, type.first_due), birth.goal,
                                     birth.goal_generation));
    records[slot] = record;
    atomicAdd(type_counts[birth.tag & BW_TAG_TYPE], 1u);
}

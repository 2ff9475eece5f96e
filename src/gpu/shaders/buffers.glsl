// The buffers that all kernels share. With the tables they take 4 of the 8 blocks that OpenGL
// promises.
#include "maths.glsl"
#include "tables.glsl"
#include "loaders.glsl"

CONSTANTS uniform Constants { bw_gpu_constants only_constants[1]; };
#define constants only_constants[ZERO]

#ifndef BANK_ACCESS
#define BANK_ACCESS
#endif

BUFFER(BW_BINDING_BANK) BANK_ACCESS buffer Records { bw_gpu_record records[]; };
BUFFER(BW_BINDING_BANK) BANK_ACCESS buffer Quads { uvec4 bank_quads[]; };
BUFFER(BW_BINDING_BANK) BANK_ACCESS buffer Words { uint bank_words[]; };

// A `slot` counts from the start of its bank, unless it goes to or comes from the CPU.
#define FIRST_SLOT (LAUNCH.bank * constants.bank_slots)
#define COLUMN(column, slot) bank_quads[(BW_RECORD_QUADS + (column)) * constants.bank_slots + (slot)]
#define TAG(slot) bank_words[4u * (BW_RECORD_QUADS + BW_COLUMN_COUNT) * constants.bank_slots + (slot)]
#define LISTED(list, item) TAG(((list) + 1u) * constants.bank_slots + (item))

// About how often this thread has been round a loop; see bw_gpu_constants.most_effort.
uint effort = 0u;

bw_gpu_type type_of(uint tag) {
    return load_type(constants.types + (tag & BW_TAG_TYPE) * TYPE_QUADS);
}

bw_gpu_arm arm_of(bw_gpu_motion motion) {
    return load_arm(constants.arms + motion.low * ARM_QUADS);
}

bw_gpu_span span_of(uint step) {
    return load_span(constants.history + step % constants.max_lag * constants.step_size);
}

bw_gpu_piece piece_of(bw_gpu_span span, uint piece) {
    return load_piece(span.pieces + piece * PIECE_QUADS);
}

bw_gpu_motion read_motion(uint slot) {
    uvec4 a = COLUMN(BW_COLUMN_MOTION, slot);
    uvec4 b = COLUMN(BW_COLUMN_MOTION + 1u, slot);
    return bw_gpu_motion(uintBitsToFloat(a.xyz), a.w, uintBitsToFloat(b.xyz), b.w);
}

bw_gpu_arc read_arc(uint slot) {
    uvec4 a = COLUMN(BW_COLUMN_ARC, slot);
    vec4 b = uintBitsToFloat(COLUMN(BW_COLUMN_ARC + 1u, slot));
    return bw_gpu_arc(uintBitsToFloat(a.xyz), a.w, b.xyz, b.w);
}

// An arc of no length, after which the next is planned.
bw_gpu_arc blank_arc(vec3 velocity) {
    return bw_gpu_arc(vec3(0), 0u, velocity, 1.0);
}

bw_gpu_status read_status(uint slot) {
    uvec4 quad = COLUMN(BW_COLUMN_STATUS, slot);
    return bw_gpu_status(quad.xy, quad.z, quad.w);
}

uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

// This thread's place in a list.
uint item_index() {
    return group_index() * BW_GROUP_SIZE + gl_LocalInvocationID.x;
}

bool is_fading(uint tag) {
    return (tag & (BW_TAG_ALIVE | BW_TAG_FADING)) == BW_TAG_FADING;
}

// Whether the host has ended a bullet, which dies in the next round.
bool is_doomed(uint tag) {
    return has(tag, BW_TAG_KILLED) || (has(tag, BW_TAG_IMPLODED) && has(tag, BW_TAG_IN_TREE));
}

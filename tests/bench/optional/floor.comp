#version 430
// Only moves the bytes that the GPU library moves for a bullet. Each layer of the launch is a pass:
// 0 and 1 are the step and the matrices of a plain bullet, and 2 and 3 what steering adds to those.

layout(local_size_x = 256) in;
layout(std430, binding = 0) buffer Columns { uvec4 columns[]; };
layout(std430, binding = 1) writeonly buffer Matrices { uvec4 matrices[]; };

void main() {
    uint count = gl_NumWorkGroups.x * 256u;
    uint bullet = gl_GlobalInvocationID.x;
    uint pass = gl_WorkGroupID.y;
    uint first = (pass < 2u ? 0u : 2u * count) + bullet;
    uvec4 sum = columns[first] ^ columns[first + count];
    if (pass < 2u) {
        sum.x ^= columns[5u * count + bullet / 4u][bullet % 4u];
    } else if (pass == 2u) {
        sum ^= columns[4u * count + bullet];
    }
    // The columns hold one word throughout, but the compiler cannot know that.
    for (uint i = 0u; i < 4u && (pass == 1u || sum.y == 1u); i++) {
        matrices[gl_WorkGroupID.x * 1024u + i * 256u + gl_LocalInvocationID.x] = sum;
    }
    for (uint i = 0u; i < 4u && pass == 2u; i++) {
        columns[i * count + bullet] = sum;
    }
}

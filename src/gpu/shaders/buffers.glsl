// The buffers that all kernels share, and their lists.

layout(std140, binding = 0) uniform Constants { bw_gpu_constants constants; };

layout(std430, binding = BW_BINDING_TAGS) buffer Tags { uint tags[]; };
layout(std430, binding = BW_BINDING_MOTIONS) buffer Motions { bw_gpu_motion motions[]; };
layout(std430, binding = BW_BINDING_RECORDS) buffer Records { bw_gpu_record records[]; };
layout(std430, binding = BW_BINDING_NOTICES) buffer Notices { bw_gpu_notice notices[]; };
layout(std430, binding = BW_BINDING_STATE) buffer State {
    bw_gpu_state state;
    uint listed_slots[];
};

layout(std430, binding = BW_BINDING_TYPES) readonly buffer Types { bw_gpu_type types[]; };
layout(std430, binding = BW_BINDING_ARMS) readonly buffer Arms { bw_gpu_arm arms[]; };
layout(std430, binding = BW_BINDING_STAGES) readonly buffer Stages { bw_gpu_stage stages[]; };
layout(std430, binding = BW_BINDING_STAGES) readonly buffer Patterns { uint pattern_words[]; };
layout(std430, binding = BW_BINDING_PIECES) readonly buffer Pieces { bw_gpu_piece pieces[]; };
layout(std430, binding = BW_BINDING_SCENE) readonly buffer Scene {
    bw_gpu_scene scene;
    uint scene_words[];
};

#define TYPE(tag) types[(tag) & BW_TAG_TYPE]
#define SPAN(step) scene.spans[(step) % constants.max_lag]

bool has(uint bits, uint any_of) {
    return (bits & any_of) != 0u;
}

uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

// This thread's place in a list.
uint item_index() {
    return group_index() * BW_GROUP_SIZE + gl_LocalInvocationID.x;
}

void add_to_list(uint list, uint slot) {
    uint item = atomicAdd(state.lists[list].count, 1u);
    listed_slots[BW_LISTS * item + list] = slot;
    if (item % BW_GROUP_SIZE == 0u) {
        uint group = item / BW_GROUP_SIZE;
        atomicMax(state.lists[list].groups[0], min(group + 1u, BW_GROUP_ROW));
        atomicMax(state.lists[list].groups[1], group / BW_GROUP_ROW + 1u);
    }
}

// This thread's slot in a list, or BW_NONE.
uint listed_slot(uint list) {
    uint item = item_index();
    return item < state.lists[list].count ? listed_slots[BW_LISTS * item + list] : BW_NONE;
}

// This thread's slot, if its group has a page, as the first `constants.count` do.
uint page_slot() {
    uint page = constants.first_page + min(group_index(), constants.count - 1u);
    return scene_words[constants.pages + page] * BW_PAGE_SLOTS + gl_LocalInvocationID.x;
}

// A bullet leaves at most two notices before its slot is used again, so there is always room.
void post_notice(uint slot, uint cause, uint step, float time) {
    uint place = state.notices.first + atomicAdd(state.notices.count, 1u);
    notices[place % constants.notice_capacity] = bw_gpu_notice(slot, cause, step, time);
}

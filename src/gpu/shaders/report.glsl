// Copies as many of the queued events as there is room for into a report.

layout(local_size_x = BW_GROUP_SIZE) in;
layout(std430, binding = BW_BINDING_HITS) readonly buffer Hits { bw_gpu_hit hits[]; };
layout(std430, binding = BW_BINDING_REPORT_HITS) writeonly buffer ReportHits {
    bw_gpu_hit reported_hits[];
};
layout(std430, binding = BW_BINDING_REPORT_DEATHS) writeonly buffer ReportDeaths {
    bw_gpu_death reported_deaths[];
};

void main() {
    uint threads = gl_NumWorkGroups.x * BW_GROUP_SIZE;
    uint hit_count = min(state.hits.count, min(constants.hit_capacity, constants.hit_room));
    for (uint i = item_index(); i < hit_count; i += threads) {
        reported_hits[i] = hits[(state.hits.first + i) % constants.hit_capacity];
    }
    uint death_count = min(state.notices.count, constants.death_room);
    for (uint i = item_index(); i < death_count; i += threads) {
        bw_gpu_notice notice = notices[(state.notices.first + i) % constants.notice_capacity];
        bw_gpu_identity identity = records[notice.slot].identity;
        reported_deaths[i] =
            bw_gpu_death(notice, motions[notice.slot].position, tags[notice.slot] & BW_TAG_TYPE,
                         identity.user_data, identity.generation, 0u);
    }
}

// Walks the hierarchy of one step's targets, which is laid out as a bw_bvh.

// As bw_sweep.
struct Sweep {
    vec3 from, to;
    float radius;
    float start, end;
    uint groups, shooter, team;
};

struct Search {
    uint step;
    vec3 origin, inverse; // Of the sweep.
    float reach;
    uint level, lane; // The next box. Lanes are counted across a level.
    bool has_ended;
};

Search begin_search(uint step, Sweep sweep) {
    vec3 path = sweep.to - sweep.from;
    vec3 inverse = 1.0 / mix(path, vec3(1e-20), lessThan(abs(path), vec3(1e-20)));
    float reach = sweep.radius + 4.0 * (skin_at(sweep.from) + skin_at(sweep.to));
    return Search(step, sweep.from, inverse, reach, SPAN(step).level_count - 1u, 0u, false);
}

bool crosses(Search search, vec3 low, vec3 high) {
    vec3 a = (low - search.reach - search.origin) * search.inverse;
    vec3 b = (high + search.reach - search.origin) * search.inverse;
    vec3 enter = min(a, b);
    vec3 leave = max(a, b);
    return low.x <= high.x && max(max(enter.x, enter.y), max(enter.z, 0.0)) <=
                                  min(min(leave.x, leave.y), min(leave.z, 1.0));
}

vec3 node_corner(uint word) {
    return uintBitsToFloat(uvec3(scene_words[word], scene_words[word + 8u], scene_words[word + 16u]));
}

// The next target whose box the sweep may touch, or BW_NONE. A remote target's box is grown by
// where it may get to before an answer could arrive.
uint next_target(inout Search search) {
    uint top = SPAN(search.step).level_count - 1u;
    uint nodes = SPAN(search.step).nodes;
    uint found = BW_NONE;
    while (!search.has_ended && found == BW_NONE) {
        uint node = SPAN(search.step).first[search.level] + search.lane / 8u;
        uint word = nodes + 48u * node + search.lane % 8u;
        bool is_near = crosses(search, node_corner(word), node_corner(word + 24u));
        if (is_near && search.level > 0u) {
            search.level--;
            search.lane *= 8u;
        } else {
            found = is_near ? search.lane : BW_NONE;
            // Each trailing zero digit of the next lane is a node that is finished.
            uint finished = uint(findLSB(search.lane + 1u)) / 3u;
            search.lane = (search.lane + 1u) >> (3u * finished);
            search.level += finished;
            search.has_ended = search.level > top;
        }
    }
    // A bw_bvh_item is four words, of which the last is its index.
    return found == BW_NONE ? BW_NONE : scene_words[SPAN(search.step).order + 4u * found + 3u];
}

// As bw_side_meets, for an index into `pieces`.
bool meets(Sweep sweep, uint target) {
    return has(pieces[target].groups, sweep.groups) && pieces[target].generation != sweep.shooter &&
           (sweep.team == 0u || pieces[target].team != sweep.team);
}

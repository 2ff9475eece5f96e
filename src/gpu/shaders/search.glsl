// Walks the hierarchy of one step's targets, which is laid out as a bw_bvh.
#include "buffers.glsl"

struct Walk {
    uint level, lane; // The next box. Lanes are counted across a level.
    bool has_ended;
};

struct Box {
    vec3 low, high;
    uint groups; // Of all that is in it.
};

// A segment with a radius.
struct Ray {
    vec3 origin, inverse;
    float reach;
};

// Whose shot a bullet is.
struct Side {
    uint shooter, team;
};

Walk begin_walk(bw_gpu_span span) {
    return Walk(span.level_count - 1u, 0u, false);
}

vec3 node_corner(uint word) {
    return vec3(table_float(word), table_float(word + 8u), table_float(word + 16u));
}

// A remote target's box is grown by where it may get to before an answer could arrive.
Box box_at(bw_gpu_span span, Walk walk) {
    uint node = table_word(4u * span.levels + walk.level) + walk.lane / 8u;
    uint word = 4u * span.nodes + 48u * node + walk.lane % 8u;
    Box box = Box(node_corner(word), node_corner(word + 24u),
                  table_word(4u * span.groups + 8u * node + walk.lane % 8u));
    box.groups = box.low.x <= box.high.x ? box.groups : 0u;
    return box;
}

// Goes into the walk's box if it `is_near`, or else past it. Returns its target, or BW_NONE.
uint walk_on(bw_gpu_span span, inout Walk walk, bool is_near) {
    uint target = BW_NONE;
    effort++;
    if (is_near && walk.level > 0u) {
        walk.level--;
        walk.lane *= 8u;
    } else {
        if (is_near) {
            target = tables[span.order + walk.lane].w; // The index of a bw_bvh_item.
        }
        // Each trailing zero digit of the next lane is a node that is finished.
        uint finished = uint(findLSB(walk.lane + 1u)) / 3u;
        walk.lane = (walk.lane + 1u) >> (3u * finished);
        walk.level += finished;
        walk.has_ended = walk.level >= span.level_count;
    }
    return target;
}

Ray ray_along(vec3 from, vec3 to, float radius) {
    vec3 path = to - from;
    return Ray(from, 1.0 / mix(path, vec3(1e-20), lessThan(abs(path), vec3(1e-20))),
               radius + 4.0 * (skin_at(from) + skin_at(to)));
}

bool crosses(Ray ray, vec3 low, vec3 high) {
    vec3 a = (low - ray.reach - ray.origin) * ray.inverse;
    vec3 b = (high + ray.reach - ray.origin) * ray.inverse;
    vec3 enter = min(a, b);
    vec3 leave = max(a, b);
    return max(max(enter.x, enter.y), max(enter.z, 0.0)) <=
           min(min(leave.x, leave.y), min(leave.z, 1.0));
}

// The next target in some groups whose box a ray crosses, or BW_NONE once there is none.
uint next_target(bw_gpu_span span, inout Walk walk, Ray ray, uint groups) {
    uint target = BW_NONE;
    while (!walk.has_ended && target == BW_NONE) {
        Box box = box_at(span, walk);
        target = walk_on(span, walk, has(box.groups, groups) && crosses(ray, box.low, box.high));
    }
    return target;
}

bool is_foe(bw_gpu_piece target, Side side) {
    return target.generation != side.shooter && (side.team == 0u || target.team != side.team);
}

uint key_of(uint piece, uint generation) {
    return 0x80000000u | generation << BW_KEY_INDEX_BITS | piece;
}

bool holds(uvec4 keys, uint key) {
    return any(equal(keys, uvec4(key)));
}

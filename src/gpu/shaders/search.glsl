// Walks the hierarchy of one step's targets.
#include "buffers.glsl"

// The addresses of the next box, and past the last. A remote target's box is grown by where it may
// get to before an answer could arrive.
struct Walk {
    uint next, end;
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
    return Walk(span.boxes, span.boxes_end);
}

bool goes_on(Walk walk) {
    return walk.next < walk.end;
}

// Goes into the walk's next box if that `is_near`, or else past it. Returns its target, or BW_NONE.
uint walk_on(inout Walk walk, bw_gpu_box box, bool is_near) {
    bool is_leaf = box.link >= BW_BOX_LEAF;
    effort++;
    walk.next = is_near || is_leaf ? walk.next + BOX_QUADS : box.link;
    return is_near && is_leaf ? box.link - BW_BOX_LEAF : BW_NONE;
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
uint next_target(inout Walk walk, Ray ray, uint groups) {
    uint target = BW_NONE;
    while (both(goes_on(walk), target == BW_NONE)) {
        bw_gpu_box box = load_box(walk.next);
        target = walk_on(walk, box, both(has(box.groups, groups), crosses(ray, box.low, box.high)));
    }
    return target;
}

bool is_foe(bw_gpu_piece target, Side side) {
    return both(target.generation != side.shooter,
                either(side.team == 0u, target.team != side.team));
}

uint key_of(uint piece, uint generation) {
    return 0x80000000u | generation << BW_KEY_INDEX_BITS | piece;
}

bool holds(uvec4 keys, uint key) {
    return any(equal(keys, uvec4(key)));
}

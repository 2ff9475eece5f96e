// A busy bullet while a thread works on it: its contacts in order, and its passages.

layout(std430, binding = BW_BINDING_BATCH) readonly buffer Batch { bw_gpu_answer answers[]; };

Bullet bullet;
bw_gpu_type type;
bw_gpu_identity identity;
bw_gpu_progress progress;
bw_gpu_memory memory;
uvec4 passages;

// The step that the bullet has got to.
bw_ticks step_start;
bw_ticks step_end;
uint base; // The index of its piece 0.

// Throws away every answer about the bullet's future, those that are on their way included.
void change_course() {
    progress.course++;
    memory.cleared = progress.clock;
    memory.asked = 0u;
    bullet.tag &= ~BW_TAG_ANSWERED;
}

uint key_of(uint piece) {
    return 0x80000000u | pieces[base + piece].generation << BW_KEY_INDEX_BITS | piece;
}

uint passage_key(uint piece) {
    return key_of(type.by_part != 0u ? piece : pieces[base + piece].target);
}

void open_passage(uint piece) {
    bullet.tag |= BW_TAG_PASSING | (passages.w != 0u ? BW_TAG_CROWDED : 0u);
    passages = uvec4(passage_key(piece), passages.xyz);
}

// Whether a sphere is still in what a passage through a piece lasts for.
bool is_passing(uint piece, vec3 center, float radius, float when) {
    Body body = body_of(base, piece);
    uint index = base + piece;
    if (type.by_part == 0u && pieces[index].next != BW_NONE) {
        body.shape = Shape(BW_SHAPE_SPHERE, pieces[index].whole_center, pieces[index].whole_center,
                           pieces[index].whole_radius);
    } else if (pieces[index].bounds > 0.0) {
        body.shape = Shape(BW_SHAPE_SPHERE, pieces[index].center, pieces[index].center,
                           pieces[index].bounds);
    }
    vec3 local = to_local(pose_of(body, when), center);
    return surface_of(body.shape, local, vec3(1, 0, 0)).gap <= radius + skin_at(center);
}

// As bw_passages_close.
void close_passages(vec3 center, float radius, float when) {
    uvec4 kept = uvec4(0);
    for (uvec4 rest = passages.wzyx; rest != uvec4(0); rest = uvec4(rest.yzw, 0)) {
        uint piece = rest.x % (1u << BW_KEY_INDEX_BITS);
        if (rest.x == 0u || pieces[base + piece].generation == 0u || key_of(piece) != rest.x) {
            continue;
        }
        if (is_passing(piece, center, radius, when)) {
            kept = uvec4(rest.x, kept.xyz);
        } else if (pieces[base + piece].is_remote != 0u) {
            change_course();
        }
    }
    passages = kept;
    bullet.tag &= kept.x == 0u ? ~(BW_TAG_PASSING | BW_TAG_CROWDED) : ~0u;
}

bool precedes(Contact a, Contact b) {
    return a.fraction < b.fraction || (a.fraction == b.fraction && a.piece < b.piece);
}

bool is_remote(uint kind) {
    return kind == BW_SHAPE_MESH || kind == BW_SHAPE_HOST;
}

// Replaces `first` with a sweep's next contact with a target, if that comes before it. Returns
// whether the target has a remote shape that the bullet may hit.
bool probe_target(Sweep sweep, uint target, inout Contact first) {
    Contact last = Contact(float(progress.last_fraction), progress.last_piece);
    float slop = has(bullet.tag, BW_TAG_REBOUNDED) ? 4.0 * skin_at(sweep.from) : 0.0;
    bool may_be_forgotten =
        has(bullet.tag, BW_TAG_CROWDED) && !has(pieces[base + target].groups, type.stopped_by);
    bool asks = false;
    for (uint piece = target; piece != BW_NONE; piece = pieces[base + piece].next) {
        Body body = body_of(base, piece);
        if (pieces[base + piece].is_broken != 0u || body.shape.kind == BW_SHAPE_NONE ||
            any(equal(passages, uvec4(passage_key(piece))))) {
            continue;
        }
        if (is_remote(body.shape.kind)) {
            asks = true;
            continue;
        }
        stop_needless_spin(body, piece != target);
        Contact contact = Contact(sweep_body(body, sweep, slop), piece);
        if (contact.fraction <= 1.0 && precedes(last, contact) && precedes(contact, first) &&
            !(may_be_forgotten && contact.fraction == 0.0)) {
            first = contact;
        }
    }
    return asks;
}

// A sweep's next contact with the shapes that are here, and whether it is near a remote one.
Contact probe(Sweep sweep, out bool asks) {
    Contact first = Contact(MISS, BW_NONE);
    asks = false;
    Search search = begin_search(progress.step, sweep);
    while (!search.has_ended) {
        uint target = next_target(search);
        uint index = base + target;
        if (target != BW_NONE && meets(sweep, index) &&
            crosses(search, pieces[index].low, pieces[index].high) &&
            reaches_sphere(sweep, index) && probe_target(sweep, target, first)) {
            asks = true;
        }
    }
    return first;
}

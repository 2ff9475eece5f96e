// A busy bullet while a thread works on it, and what changes its course.
#include "state.glsl"
#include "steering.glsl"
#include "sweep.glsl"

Bullet bullet;
bw_gpu_record record;
bw_gpu_status status;
vec4 easing; // The members of a bw_easing.

// What one pass over it reads first.
bw_gpu_type type;
bw_gpu_span span; // Of the step that it has got to, or else of the latest.
Place here, there; // The ends of its stretch.

uint death; // Its cause, or BW_NONE.

// The latest that it has announced.
BUFFER(BW_BINDING_STATE) writeonly buffer Queue { bw_gpu_happening happenings[]; };
uint happening_place;
#define happening happenings[happening_place]

#define MOST_SPEED 1e9 // As BW_MAX_MAGNITUDE.

bool is(uint flag) {
    return has(record.flags, flag);
}

void put(uint flag, bool is_set) {
    record.flags = (record.flags & ~flag) | flag * uint(is_set);
}

// Whether it has been through the latest step, so that only the host's orders can reach it.
bool is_ahead() {
    return record.step > constants.step;
}

Side own_side() {
    return Side(record.identity.shooter, record.identity.team);
}

Chooser own_chooser() {
    return Chooser(own_side(), record.recent, record.older);
}

float step_fraction(bw_ticks moment) {
    return fraction_of(span.start, span.end, moment);
}

float step_time(bw_ticks moment) {
    return mix(seconds_between(span.start, moment), 0.0, is_ahead());
}

// As bw_path_tolerance.
float path_tolerance() {
    return max(0.01 * type.radius * here.scale, 5e-4);
}

// Throws away every answer about the bullet's future, those that are on their way included.
void change_course() {
    record.course++;
    record.cleared = record.clock;
    record.asked = 0u;
    record.answer = BW_NONE;
}

// Whether a piece has yet to break at a moment. Of hits at one moment, lower slots come first.
bool stands(bw_gpu_piece piece, bw_ticks moment) {
    bool comes_first = FIRST_SLOT + bullet.slot <= piece.flags >> BW_PIECE_BREAKER_SHIFT;
    return either(is_before(moment, piece.gone_at), both(moment == piece.gone_at, comes_first));
}

// Whether it stands still for now; see wait_until.
bool is_waiting() {
    return both(!is_in_tree(bullet), is_before(record.clock, anchor_of(bullet)));
}

void begin_stretch(bw_ticks moment) {
    put(BW_IS_ARRIVING, both(is(BW_IS_ARRIVING), moment == record.clock));
    record.clock = moment;
    record.last_fraction = -1.0;
}

// When the bullet reaches an age, if its time goes on at the pace of its arc.
bw_ticks moment_at_age(bw_ticks age) {
    bw_ticks moment = add_ticks(record.identity.born, age);
    if (both(bullet.arc.pace != 1.0, is_before(anchor_of(bullet), moment))) {
        float ticks =
            float_of(subtract_ticks(moment, anchor_of(bullet))) / max(bullet.arc.pace, 1e-18);
        moment = add_ticks(anchor_of(bullet), ticks_of(min(ceil(ticks), 1e18)));
    }
    return moment;
}

bw_ticks birth_at(bw_ticks moment) {
    return paced_birth(bullet, record.identity.born, moment);
}

bw_ticks age_now() {
    return subtract_ticks(record.clock, birth_at(record.clock));
}

// As bw_bullet_swing.
void swing_to(vec3 velocity) {
    float arm = type.half_length * here.scale;
    float sine = length(cross(unit_or(here.velocity, vec3(0)), unit_or(velocity, vec3(0))));
    record.margin += both(record.passages.x != 0u, record.margin < arm) ? arm * sine : 0.0;
}

// Starts the bullet's free flight anew, out of its tree or off its piece.
void anchor(vec3 position, vec3 velocity, bw_ticks moment) {
    record.identity.born = birth_at(moment);
    // Its easing has been taken on to the end of an arc that it will not finish.
    float unflown =
        clamp(float_of(subtract_ticks(arc_end_of(bullet), moment)), 0.0, float(bullet.arc.ticks));
    easing.xz += unflown * bullet.arc.pace * vec2(greaterThan(easing.xz, vec2(0)));
    bullet.scale = here.scale;
    bullet.tag &= ~(BW_TAG_IN_TREE | BW_TAG_ON_ARC);
    bullet.tag |=
        BW_TAG_HAS_PREVIOUS | (needs_arcs(bullet.tag, type, span.field_flags) ? BW_TAG_ON_ARC : 0u);
    velocity =
        keep_heading(velocity * min(MOST_SPEED / max(largest(velocity), 1.0), 1.0), here.velocity);
    bullet.motion = bw_gpu_motion(position, moment.x, velocity, moment.y);
    bullet.arc = blank_arc(velocity);
    put(BW_IS_ROLLING | BW_IS_STUCK | BW_IS_ATTACHED, false);
    begin_stretch(moment);
    change_course();
}

#define SHORTEST_HOP (1.0 / 15.0)

// As bw_landing_speed.
float landing_speed_in(vec3 gravity) {
    return has(type.traits, BW_TYPE_LANDS) ? type.landing_speed + 0.5 * SHORTEST_HOP * length(gravity)
                                           : 0.0;
}

// Has a bullet that was just anchored stand still until `moment`.
void wait_until(bw_ticks moment) {
    bullet.motion.low = moment.x;
    bullet.motion.high = moment.y;
    record.previous = bullet.motion.position;
}

void die(uint cause, bw_ticks moment, vec3 position) {
    death = cause;
    bullet.motion.position = position;
    begin_stretch(moment);
}

// Queues a happening, for the caller to complete. False if the queue is full.
bool announce(uint kind, bw_ticks moment, vec3 point, vec3 velocity) {
    uint count = atomicAdd(state.happenings.count, 1u);
    if (count >= constants.happening_capacity) {
        return false;
    }
    happening_place = constants.queued_happenings +
                      (state.happenings.first + count) % constants.happening_capacity;
    happening.point = point;
    happening.kind = kind;
    happening.velocity = shown_velocity(velocity);
    happening.time = step_time(moment);
    happening.moment = moment;
    happening.user_data = record.identity.user_data;
    happening.slot = FIRST_SLOT + bullet.slot;
    happening.generation = record.identity.generation;
    happening.step = record.step;
    happening.type = bullet.tag & BW_TAG_TYPE;
    happening.shooter = record.identity.shooter;
    happening.team = record.identity.team;
    return true;
}

// Has some of the changes of its type fall due now.
void set_off(uint changes) {
    record.due = changes;
    record.due_from = type.changes;
    put(BW_IS_STRIKING | BW_IS_TIMED, false);
}

// Notes a stop or an edge. Returns whether there have been too many in quick succession.
bool is_out_of_rounds(bw_ticks moment) {
    bool is_quick = coarse(moment) - record.stopped_at <= SUBSTEP >> BW_COARSE_BITS;
    record.rounds = is_quick ? record.rounds : 0u;
    return record.rounds >= constants.max_rounds;
}

void count_round(bw_ticks moment) {
    record.rounds++;
    record.stopped_at = coarse(moment);
}

// Has a bullet that is out of rounds, and was just anchored, wait for new ones.
void wait_for_rounds() {
    wait_until(earlier(span.end, after(record.clock, uint(BW_GPU_BEAT))));
    record.rounds = 0u;
}

// Makes a target the latest of those that the bullet has grazed or hit. `due` is as in its record.
void note_graze(uint key, uint due) {
    bvec4 same = equal(record.grazed, uvec4(key));
    if (!any(same)) {
        record.grazed = uvec4(key, record.grazed.xyz);
        record.graze_due = uvec4(0u, record.graze_due.xyz);
        same = bvec4(true, false, false, false);
    }
    record.graze_due = record.graze_due * uvec4(not(same)) + due * uvec4(same);
}

// What the CPU and the kernels exchange. Both C and GLSL read this file, so every vector starts on
// 16 bytes and every 64-bit number on 8.
//
// A kernel has four buffers, which is all that Vulkan promises:
// - A bank holds bullets. There are as many as the device's limit on a buffer calls for.
// - The tables hold what the CPU writes, in which a kernel only ever marks breaks. An address
//   counts their quads, of 16 bytes. For each BW_TABLE the build writes a function that loads one:
//   load_type for bw_gpu_type.
// - The state holds counts, and the happenings that wait to be reported.
// - The last is a batch from the CPU or a report to it.
//
// A remote shape is a mesh or one that the host resolves. A bullet near one is a candidate, and
// flies on only as far as the CPU's answers reach.
#ifndef BW_GPU_RECORDS_H
#define BW_GPU_RECORDS_H

#include "base/shared.h"
#include "base/ticks.h"

#include <bulletweave/base.h>

#ifndef BW_IN_GLSL
/// Up to four pieces, the latest first, and then zeros. See BW_KEY_INDEX_BITS.
typedef struct bw_gpu_keys {
    uint32_t keys[4];
} bw_gpu_keys;

/// A number with twice a float's digits, as the sum of two floats.
typedef struct bw_gpu_pair {
    float high, low;
} bw_gpu_pair;
#endif

#define BW_TABLE(name) BW_RECORD(name)

/// In bytes.
#define BW_QUAD 16u

#define BW_BINDING_BANK 0
#define BW_BINDING_TABLES 1
#define BW_BINDING_STATE 2    ///< Or the host's instances.
#define BW_BINDING_EXCHANGE 3 ///< The batch, a report or the host's draw commands.
#define BW_BINDINGS 4

/// The threads of a group that walks a list.
#define BW_GROUP_SIZE 64u
/// The slots of a page, each of which has a thread. Vulkan promises no larger group.
#define BW_PAGE_SLOTS 128u
/// The pages that a group of glance or write_free takes, since there is so little to do for each.
/// A group of any other kernel takes one.
#define BW_PAGE_RUN 8u
/// Groups are launched in rows of this many, since one axis holds too few.
#define BW_GROUP_ROW 1024u
#define BW_MAX_BANKS 64u
#define BW_MAX_LAG 256u
#define BW_MAX_OVERSIZED 32u
#define BW_REACH_SAMPLES 64u
/// A key is a piece's index, under the low bits of its generation and a set bit.
#define BW_KEY_INDEX_BITS 21u
/// The quads of the ring of orders. An order that starts near its end runs on past that.
#define BW_ORDER_RING 65536u
/// Moments that need only be near are kept in one word, without this many low bits.
#define BW_COARSE_BITS 10u

// After its records, a bank has these columns, each of a quad for every slot. Then come its tags
// and its lists, each of a word for every slot.
#define BW_COLUMN_MOTION 0u
#define BW_COLUMN_ARC 2u
#define BW_COLUMN_STATUS 4u
#define BW_COLUMN_EASING 5u
#define BW_COLUMN_NOTICES 6u ///< A ring, with room for BW_MOST_NOTICES from each slot.
#define BW_COLUMN_COUNT 9u
#define BW_MOST_NOTICES 3u
#define BW_RECORD_QUADS 16u

// The lists of a bank's slots that a round makes.
#define BW_LIST_BUSY 0u     ///< Something may happen to these.
#define BW_LIST_SUSPECTS 1u ///< Bullets that coast, and have yet to be screened.
#define BW_LISTS 2u

// A slot's tag is the version of its bullet's type, under these flags.
#define BW_TAG_TYPE 0x000FFFFFu
#define BW_TAG_ALIVE 0x00100000u
#define BW_TAG_IN_TREE 0x00200000u
#define BW_TAG_ON_ARC 0x00400000u
#define BW_TAG_EASING 0x00800000u
#define BW_TAG_HAS_STATUS 0x01000000u   ///< When it is due no longer follows from its type alone.
#define BW_TAG_HAS_PREVIOUS 0x02000000u ///< Its course changed at its anchor.
#define BW_TAG_SCALED 0x04000000u
#define BW_TAG_ENTERED 0x08000000u ///< It has been inside the world's bounds.
#define BW_TAG_HELD 0x10000000u    ///< It has only got as far as its record's `clock`.
#define BW_TAG_WATCHED 0x20000000u ///< It needs a closer look, wherever it is.
#define BW_TAG_KILLED 0x40000000u
#define BW_TAG_IMPLODED 0x80000000u ///< This spares it if it has left its tree.
/// Without BW_TAG_ALIVE: it has died, and is still drawn. If it has BW_TAG_EASING too, it was a
/// leaf, and that column has its rotation.
#define BW_TAG_FADING BW_TAG_HELD

// The flags of a record.
#define BW_IS_CROWDED 0x0001u   ///< It has had to forget a passage that may still be open.
#define BW_IS_REBOUNDED 0x0002u ///< It has left a surface, which it may still be touching.
#define BW_IS_LANDED 0x0004u
#define BW_IS_ROLLING 0x0008u ///< Its arc lies along the surface of its `normal`.
#define BW_IS_STUCK 0x0010u
#define BW_IS_ATTACHED 0x0020u ///< It is stuck, and `normal` has become its place on the piece.
#define BW_IS_SHUNNING 0x0040u ///< It was aimed on by its parent, and passes its recent hits.
#define BW_IS_ASKING 0x0080u   ///< It is heading for a remote shape.
#define BW_IS_STRIKING 0x0100u ///< What is due follows from a hit on `last_piece`...
#define BW_IS_TIMED 0x0200u    ///< ...or from its timers.
#define BW_IS_STEERED 0x0400u  ///< The first change that is due has steered it already.
#define BW_IS_ENDING 0x0800u   ///< It dies once nothing is due.
#define BW_IS_ARRIVING 0x1000u ///< It is piercing all that it starts inside, in order of index.
#define BW_WEDGED_SHIFT 13     ///< 3 bits: as bw_cold.wedged.
#define BW_FLIPS_SHIFT 16      ///< 8 bits: its latest changes of type that came at once.
#define BW_DEPTH_SHIFT 24      ///< 8 bits: as bw_record.depth.

// The traits of a type.
#define BW_TYPE_STEERS 0x0001u
#define BW_TYPE_BENDS 0x0002u   ///< It has acceleration or drag.
#define BW_TYPE_TURNS 0x0004u   ///< It may bounce, at a target or an edge.
#define BW_TYPE_PRESSES 0x0008u ///< As bw_can_press.
#define BW_TYPE_STICKS 0x0010u
#define BW_TYPE_BY_PART 0x0020u
#define BW_TYPE_CULLED 0x0040u ///< The world's bounds end it...
#define BW_TYPE_ENTERS 0x0080u ///< ...but only once it has been inside.
#define BW_TYPE_HAS_EDGES 0x0100u
#define BW_TYPE_QUIET 0x0200u ///< It has no timer, and the end of its lifetime sets nothing off.
#define BW_TYPE_BLASTS_ON_IMPACT 0x0400u
#define BW_TYPE_BLASTS_ON_LIFETIME 0x0800u
#define BW_TYPE_CHOOSES 0x1000u
#define BW_TYPE_RETURNS 0x2000u ///< It homes on its shooter.
#define BW_TYPE_LANDS 0x4000u   ///< It lands rather than make a short hop.

// What the fields of a step do.
#define BW_FIELDS_PUSH 1u    ///< Some have forces or a time scale, so all free bullets fly arcs.
#define BW_FIELDS_CHANGE 2u  ///< Some have a change.
#define BW_FIELDS_RESTART 4u ///< Arcs that were planned before this step no longer hold.
#define BW_FIELDS_PACE 8u    ///< Some have a time scale.

// The flags of a piece.
#define BW_PIECE_COLLIDES 1u
#define BW_PIECE_REMOTE 2u ///< Some shape of its target is.
#define BW_PIECE_GRAZES_ON_ENTRY 4u
#define BW_PIECE_WEARS 8u        ///< Its own health can run out.
#define BW_PIECE_BREAKER_SHIFT 4 ///< The rest is the slot of the bullet that breaks it.
/// The quad of a piece that ends with its flags. The next starts with its `gone_at`.
#define BW_PIECE_FLAGS_QUAD 10u

/// Wear is damage as a whole number of 64 bits, so that its sums come out the same in any order.
#define BW_WEAR_PER_DAMAGE 1073741824.0

// The stages of judge.glsl. Its launch's rank is one of these, plus BW_JUDGE_STAGES times the
// number of the rehearsal.
#define BW_JUDGE_OPEN 0u
#define BW_JUDGE_GATHER 1u
#define BW_JUDGE_DECIDE 2u
#define BW_JUDGE_DEAL 3u
#define BW_JUDGE_STAGES 4u
/// The most rehearsals of a pipelined round.
#define BW_JUDGED_REHEARSALS 6u

/// As BW_ASTERN.
#define BW_GPU_ASTERN (-0.99999)
/// As BW_REACTION.
#define BW_GPU_REACTION 24000000u

// The causes of notices that are no deaths: the bullet has faded out, or has left its tree.
#define BW_NOTICE_FADED 14u
#define BW_NOTICE_FREED 15u
/// Added to the cause of a death after which the bullet keeps its slot, until it has faded out.
#define BW_NOTICE_FADES 16u

// The kinds of happening, besides a hit's, which is its bw_outcome.
#define BW_HAPPENING_GRAZE 16u
#define BW_HAPPENING_EXPLOSION 17u
#define BW_HAPPENING_CHILD 18u
#define BW_HAPPENING_AIMED_CHILD 19u

/// The most values that a formula of `t` may hold at once.
#define BW_FORMULA_DEPTH 8u

/// All that a quiet step reads of a plain bullet, besides its tag.
BW_RECORD(bw_gpu_motion) {
    bw_vec3 position;
    uint32_t low; ///< Of the moment at which a free bullet is here; or its arm, in a tree.
    bw_vec3 velocity;
    uint32_t high; ///< Of that moment; or its leaf.
};

/// A cubic from a bullet's anchor, as in bullets/steering.h.
BW_RECORD(bw_gpu_arc) {
    bw_vec3 travel;
    uint32_t ticks;
    bw_vec3 velocity; ///< At its end.
    float pace;
};

BW_RECORD(bw_gpu_status) {
    bw_ticks due;                   ///< The moment of its next timer, or of its lifetime's end.
    uint32_t goal, goal_generation; ///< The target that it was told to home on.
};

BW_RECORD(bw_gpu_identity) {
    bw_ticks born; ///< When its age was 0.
    uint64_t user_data;
    uint32_t generation;
    uint32_t shooter, team; ///< As in bw_target_filter.
    uint32_t color;
};

/// What only a closer look at a bullet reads. Its path is cut into stretches, which are straight.
BW_RECORD(bw_gpu_record) {
    bw_gpu_identity identity;
    bw_ticks clock, stop; ///< The ends of its stretch.
    uint32_t step;
    /// Changes whenever answers about its future would. Others are then thrown away.
    uint32_t course;
    float last_fraction; ///< Of its latest contact in the stretch, or -1...
    uint32_t last_piece; ///< ...and that piece.

    bw_gpu_keys passages;
    bw_gpu_keys recent, older; ///< The last eight targets that it or its parents have hit.
    bw_gpu_keys grazed;
    bw_gpu_keys graze_due; ///< For each of those, the coarse moment of its next graze; or 0.

    bw_vec3 previous; ///< Where it was as the step of its anchor began.
    float scale;      ///< Of its hitbox, from the tree that it left.
    bw_vec3 normal;   ///< Of its latest contact.
    float margin;     ///< On its radius, for as long as it has a passage.

    bw_ticks cleared; ///< It touches no remote shape before this.
    uint32_t asked;   ///< The last round in which this course was a candidate.
    uint32_t answer;  ///< The place in the batch of its contact at `cleared`, or BW_NONE.

    uint32_t pierces, bounces, edges, rounds;
    uint32_t spent, fields; ///< As in bw_cold.
    uint32_t flags;
    uint32_t mark; ///< The piece that its arc homes on, or that it is stuck to; or BW_NONE.

    bw_ticks alarm;      ///< The age of its next timer, or -1 if that has yet to be found.
    uint32_t stopped_at; ///< Coarse.
    float appears;       ///< The age from which it fades in.

    uint32_t due, due_from; ///< A bit for each change that waits, and the address of change 0.
    uint32_t next_order;
    uint32_t mark_generation; ///< Of what it is stuck to.
};

BW_TABLE(bw_gpu_type) {
    bw_vec3 acceleration;
    float drag;
    bw_ticks first_due; ///< The earlier of `lifetime` and `first_timer`.
    float sense;        ///< How far from its centre a target may matter to it...
    uint32_t sensed;    ///< ...and the groups that may.
    uint32_t traits;
    float radius, half_length;
    uint32_t groups;
    bw_vec3 size;
    float stretch;
    uint32_t facing, color;
    float fade_in;
    uint32_t generation; ///< Of its id.
    bw_ticks lifetime, first_timer;
    float damage;
    uint32_t hurts, stopped_by, pierces;
    uint32_t bounces;
    float pierce_keep, bounce_keep, scatter;
    float thrust, min_speed, max_speed, turn;
    float homing;
    uint32_t homing_groups;
    float homing_range, lead;
    float beat; ///< In ticks.
    float friction;
    float landing_speed; ///< With no gravity.
    uint32_t changes;    ///< The address of the first.
    uint32_t wrap, reflect, edges;
    // The rest have a bit for each change.
    uint32_t children;
    uint32_t on_time, on_hit, on_death, on_bounce;
    uint32_t on_graze, on_edge, on_near;
    float fade_out;
};

/// As bw_change.
BW_TABLE(bw_gpu_change) {
    bw_ticks at, every;
    uint32_t count, near_groups;
    float within;
    uint32_t counts_hits; ///< Whether its volley is the number of the bullet's hits.
    uint32_t aim;
    float turn, speed;
    float over; ///< In ticks.
    uint32_t pattern, pattern_generation, heading, heading_groups;
    float inherit;
    uint32_t become; ///< A version, or BW_NONE.
    uint32_t end;    ///< The cause of the death that it brings, or BW_NONE.
    uint32_t unused;
};

/// One branch of one attack.
BW_TABLE(bw_gpu_arm) {
    bw_quat rotation;
    bw_vec3 position;
    uint32_t seed;
    bw_vec3 drift;
    uint32_t mover;                ///< The piece that carries it...
    uint32_t moves_from;           ///< ...from this step on; or BW_NONE.
    uint32_t stages, stage_count;  ///< The first is an address.
    uint32_t owner;                ///< As bw_owner.
    bw_ticks born, fired;          ///< When its age was 0, and when it appeared.
    bw_ticks shown, hidden, freed; ///< The moments of its active window and of its release.
    uint32_t next;                 ///< The attack's next arm, or BW_NONE.
    uint32_t resizes;
};

/// What the bullets of a child attack take from their parent, as in bw_brood.
BW_TABLE(bw_gpu_heritage) {
    bw_gpu_keys inside, recent, older;
    float radius;
    uint32_t is_aimed, depth, unused;
};

/// As bw_stage and its bw_curve.
BW_TABLE(bw_gpu_stage) {
    bw_gpu_pair start, speed;
    bw_gpu_pair half_accel;
    uint32_t kind, count;
    bw_vec3 axis;
    float step; ///< In turns, as are `first` and `wave_phase`.
    float ramp_first, ramp_last, scatter, first;
    uint32_t ordinal, is_parabola, resize, paths; ///< `paths`, `keys` and `terms` count words.
    bw_ticks wait, loop;
    bw_gpu_pair gain; ///< Of speed, over `ease_time`.
    bw_gpu_pair wave_frequency;
    float ease_time, wave_amplitude, wave_phase;
    uint32_t terms; ///< Its formulas of `t`, or 0. Each term is a bw_term_kind and a float.
    uint32_t keys, key_count, columns, rows;
    bw_vec3 stretch;
    uint32_t layers; ///< Of a grid, as are `columns` and `rows`.
    bw_vec3 stretch_speed;
    uint32_t sides;
    bw_vec3 stretch_accel;
    uint32_t unused;
};

/// An even movement and turn over one step.
BW_TABLE(bw_gpu_track) {
    bw_quat rotation; ///< At the start.
    bw_vec3 from;
    float turns;
    bw_vec3 to;
    uint32_t unused;
    bw_vec3 axis;
    uint32_t also_unused;
};

/// A target or a part during one step, as in bw_piece and bw_target.
BW_TABLE(bw_gpu_piece) {
    bw_gpu_track track;
    bw_vec3 a;
    uint32_t kind;
    bw_vec3 b;
    float radius;
    bw_vec3 center;  ///< Of the sphere that a passage through it lasts for...
    float bounds;    ///< ...and its radius, or 0 if the passage ends with its own shape.
    bw_vec3 low;     ///< Of a target's box.
    uint32_t groups; ///< Its target's.
    bw_vec3 high;
    uint32_t team;
    bw_vec3 whole_center; ///< Of a target's bounding sphere, as the step starts.
    float whole_radius;
    uint32_t target, next, generation, flags;
    bw_ticks gone_at; ///< When it broke, or will in this step; see gpu/rehearsal.h.
    float graze_radius;
    uint32_t graze_every; ///< Coarse.
    bw_ticks health;      ///< As wear, as is...
    bw_ticks heard;       ///< ...how much of its bw_gpu_wear.dealt the CPU has taken in.
};

/// A field during one step, or an order: a cancel or a change of the bullets that a filter picks.
/// The generations of its types follow it.
BW_TABLE(bw_gpu_zone) {
    bw_gpu_change change;
    bw_gpu_track track;
    bw_vec3 a; ///< Of a field, its half-lengths. Otherwise, with `b` and `radius`, as in bw_solid.
    uint32_t kind;
    bw_vec3 b;
    float radius;
    bw_vec3 acceleration;
    float pull;
    float drag, time_scale;
    uint32_t bit;    ///< Of a field that has a change.
    uint32_t pushes; ///< Whether it has a force or a time scale.
    bw_ticks moment; ///< Of an order.
    uint32_t leads;  ///< Whether it was given between steps, and so belongs to the next.
    uint32_t include_inactive;
    uint32_t team, except_team, type_count;
    uint32_t size; ///< In quads, with its types.
};

/// A box of the hierarchy over one step's targets. All the boxes that it holds follow it.
BW_TABLE(bw_gpu_box) {
    bw_vec3 low;
    uint32_t groups; ///< Of all that is in it.
    bw_vec3 high;
    uint32_t link; ///< BW_BOX_LEAF plus its target; or the address past all that it holds.
};

#define BW_BOX_LEAF 0x80000000u

/// One step that is remembered.
BW_TABLE(bw_gpu_span) {
    bw_ticks start, end;
    uint32_t pieces, boxes, boxes_end; ///< Addresses, as are `fields` and `fields_end`.
    uint32_t target_count;
    uint32_t fields, fields_end, field_flags;
    uint32_t kept_fields;   ///< The bits that stand for the same fields as in the step before.
    uint32_t substep_phase; ///< The ticks from the start of a substep to `start`.
    uint32_t unused, also_unused, still_unused;
};

/// As bw_oversized.
BW_TABLE(bw_gpu_oversized) {
    bw_vec3 low;
    float slab_low;
    bw_vec3 high;
    float slab_high;
    bw_vec3 normal;
    uint32_t groups;
};

/// The draw command of one version of a type.
BW_TABLE(bw_gpu_command) {
    uint32_t count, first, base_vertex, is_indexed;
    uint32_t version, unused, also_unused, still_unused;
};

BW_RECORD(bw_gpu_birth) {
    bw_gpu_motion motion;
    bw_gpu_identity identity;
    uint32_t slot, tag;
    uint32_t goal, goal_generation;
    uint32_t step;       ///< In which it appears.
    uint32_t next_order; ///< The first that can act on it.
    uint32_t heritage;   ///< An address, or BW_NONE.
    uint32_t unused;
};

BW_RECORD(bw_gpu_kill) {
    uint32_t slot, generation;
    uint32_t tag; ///< BW_TAG_KILLED or BW_TAG_IMPLODED.
};

/// A bullet's whole course, and what decides which remote shapes it can meet.
BW_RECORD(bw_gpu_candidate) {
    bw_gpu_motion motion;
    bw_gpu_arc arc;
    bw_quat easing; ///< The members of a bw_easing.
    bw_gpu_keys passages;
    bw_gpu_keys shunned[2];
    bw_ticks since; ///< It has got this far...
    uint32_t step;  ///< ...in this step.
    uint32_t course;
    uint32_t slot, generation, shooter, team;
    uint32_t tag, flags, spent, mark;
    float scale;
    uint32_t unused[3];
};

BW_RECORD(bw_gpu_answer) {
    bw_vec3 point;
    uint32_t piece; ///< That it touches at `cleared`, or BW_NONE.
    bw_vec3 normal;
    float distance;
    bw_vec3 offset; ///< As in bw_contact.
    uint32_t near;  ///< The change whose BW_TRIGGER_NEAR this is; BW_NONE for a contact.
    bw_vec3 surface_velocity;
    uint32_t slot;
    uint64_t host_part;
    bw_ticks cleared;
    uint32_t course;
    float room_below, room_above; ///< How far a capsule's centre can move along the normal.
    uint32_t unused;
};

/// A hit, a graze, an explosion or a child attack. The CPU deals the blast of an explosion, and
/// fires a child attack.
///
/// A hit has other uses for a child attack's members. If judge.glsl has dealt it, `inside` starts
/// with its target and the generation of that; in a rehearsal, `volley` and `next_order` are its
/// links.
BW_RECORD(bw_gpu_happening) {
    bw_vec3 point;
    uint32_t kind;
    bw_vec3 normal; ///< The heading of a child attack; the centre of a blast.
    float amount;   ///< A hit's damage; the reach of a child attack's parent.
    bw_vec3 velocity;
    float time;
    bw_ticks moment;
    uint64_t user_data;
    uint64_t host_part;               ///< The id of a child attack's pattern.
    uint32_t piece, piece_generation; ///< The goal of a child attack.
    uint32_t slot, generation, step;
    uint32_t type; ///< A version; the depth of a child attack.
    uint32_t shooter, team, volley, next_order;
    bw_gpu_keys inside, recent, older;
};

#define BW_HAPPENING_QUADS 10u

/// A death, or a release, that waits to be reported.
BW_RECORD(bw_gpu_notice) {
    uint32_t slot, cause, step;
    float time;
};

BW_RECORD(bw_gpu_death) {
    bw_gpu_notice notice;
    bw_vec3 position;
    uint32_t type;
    uint64_t user_data;
    uint32_t generation, unused;
};

/// The items of a ring buffer. While kernels add to it, `count` may pass its capacity.
BW_RECORD(bw_gpu_queue) {
    uint32_t first, count;
};

/// What one round found.
BW_RECORD(bw_gpu_tally) {
    uint32_t candidates;
    uint32_t held;
    uint32_t lag;                    ///< The most steps that a held bullet has yet to finish.
    uint32_t changing;               ///< The held bullets that have changes due.
    float reaches[BW_REACH_SAMPLES]; ///< Of some bullets, as in bw_broadphase; or 0.
};

/// What judge.glsl knows of the health of one target or part.
BW_RECORD(bw_gpu_wear) {
    bw_ticks dealt; ///< By all of its hits. The sum wraps round.
    bw_ticks tried; ///< By those of a rehearsal...
    uint32_t hits;  ///< ...and the link to the first of those, or 0.
    uint32_t generation;
    bw_ticks gone_at; ///< When it breaks...
    uint32_t breaker; ///< ...by the bullet in this slot...
    float slack;      ///< ...with this much wear left, at most...
    uint32_t round;   ///< ...as this round has found. BW_NONE is any earlier; 0, that it stands.
    uint32_t unused;
};

BW_RECORD(bw_gpu_list) {
    uint32_t groups[3]; ///< That cover it.
    uint32_t count;
};

/// The counts of one bank.
BW_RECORD(bw_gpu_ledger) {
    bw_gpu_list lists[BW_LISTS];
    bw_gpu_queue notices;
};

/// The start of the state's buffer. For each version of a type, the number of slots that have it
/// follows. A slot counts until its death is reported.
BW_RECORD(bw_gpu_state) {
    bw_gpu_ledger banks[BW_MAX_BANKS];
    bw_gpu_queue happenings;
    uint32_t old_happenings; ///< That were queued before the round.
    uint32_t last_rehearsal; ///< That is needed, as far as judge.glsl knows.
    bw_gpu_tally tally;
};

/// The start of a report. The numbers of slots of each type follow it.
BW_RECORD(bw_gpu_summary) {
    uint32_t round; ///< A report that was never written has another.
    uint32_t happenings, deaths;
    uint32_t queued_happenings, queued_deaths;
    bw_gpu_tally tally;
};

BW_RECORD(bw_gpu_reading) {
    bw_vec3 position;
    float radius;
    bw_vec3 velocity;
    uint32_t tag; ///< 0 if the slot is empty.
    bw_quat rotation;
    bw_gpu_identity identity;
    uint32_t slot, pierces, bounces, is_active;
};

/// What differs from one launch of a kernel to the next.
BW_RECORD(bw_gpu_launch) {
    uint32_t bank;
    uint32_t first, count; ///< Of the pages, or of the items, that it covers.
    uint32_t rank;         ///< Of the candidates that are being listed; or the rehearsal.
};

/// What is the same for every thread. It holds no arrays of scalars, which a uniform block pads.
BW_RECORD(bw_gpu_constants) {
    bw_ticks start, end; ///< Of the latest step.
    uint32_t step;
    uint32_t finished_step; ///< The last that bullets which are not held have been through.
    uint32_t round, answered_round;
    uint32_t orders, finished_orders; ///< The quads of all so far, and of those that they have had.
    uint32_t field_flags;             ///< Of the latest step.
    uint32_t remote_groups;
    uint32_t bank_slots, bank_count, max_lag, max_rounds;
    uint32_t max_candidates, seed;
    uint32_t happening_capacity;
    uint32_t happening_room, death_room; ///< In the report.
    // The places of the first of these, among items of their size.
    uint32_t queued_happenings, reported_happenings, reported_deaths, reported_candidates;
    // Addresses.
    uint32_t types, arms, order_ring, oversized, cells, pages, commands, command_places;
    uint32_t history, step_size;
    uint32_t first_id;

    bw_vec3 bounds_min;
    uint32_t has_bounds;
    bw_vec3 bounds_max;
    float lookahead; ///< In steps.

    uint32_t mask_x, mask_y, mask_z, grid_groups; ///< As in bw_broadphase.
    uint32_t shift_y, shift_z;
    float inverse_cell, reach;
    uint32_t oversized_count, sample_stride;
    uint32_t is_rehearsal; ///< Whether bullets are resolved without being stored.
    uint32_t most_effort;  ///< Of one thread in one launch, as resolve.glsl counts that.
    /// A short list is spread over up to this many groups, since a group runs in lockstep.
    uint32_t spread;
    uint32_t unused, also_unused, still_unused;
    uint32_t wears;       ///< The place of the first in the state, among items of their size.
    uint32_t float_count; ///< Of the layout that is drawn...

    bw_ticks moment; ///< ...and its moment. The rest is as in bw_instance_sink.
    bw_quat planes[6];
    bw_vec3 forward;
    uint32_t plane_count;
    bw_vec3 up;
    uint32_t format; ///< A bw_layout.
    bw_vec3 camera;
    uint32_t stride;
    bw_vec3 observer_velocity;
    uint32_t has_attributes;
    uint32_t color_offset, age_offset, id_offset, user_data_offset;
};

#endif

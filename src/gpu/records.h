// What the CPU and the kernels exchange. Both C and GLSL read this file, so every vector starts on
// 16 bytes and every 64-bit number on 8.
//
// A remote shape is a mesh or one that the host resolves. A bullet near one is a candidate, and
// flies on only as far as the CPU's answers reach.
#ifndef BW_GPU_RECORDS_H
#define BW_GPU_RECORDS_H

#include "base/ticks.h"

#include <bulletweave/base.h>

#ifndef BW_RECORD
#define BW_RECORD(name)                                                                            \
    typedef struct name name;                                                                      \
    struct name
#endif

#define BW_BINDING_TAGS 0
#define BW_BINDING_MOTIONS 1
#define BW_BINDING_RECORDS 2
#define BW_BINDING_TYPES 3
#define BW_BINDING_ARMS 4
#define BW_BINDING_STAGES 5
#define BW_BINDING_SCENE 6
#define BW_BINDING_PIECES 7
#define BW_BINDING_STATE 8
#define BW_BINDING_HITS 9
#define BW_BINDING_NOTICES 10
#define BW_BINDING_BATCH 11
#define BW_OWN_BINDINGS 12
// The rest hold either the parts of a report or the host's buffers.
#define BW_BINDING_REPORT 12
#define BW_BINDING_REPORT_HITS 13
#define BW_BINDING_REPORT_DEATHS 14
#define BW_BINDING_INSTANCES 12
#define BW_BINDING_COMMANDS 13
#define BW_BINDINGS 15

/// The threads of a group that walks a list.
#define BW_GROUP_SIZE 64u
/// The slots of a page, which is the work of one group.
#define BW_PAGE_SLOTS 256u
/// Groups are launched in rows of this many, since one axis holds too few.
#define BW_GROUP_ROW 1024u
#define BW_MAX_LAG 256u
#define BW_MAX_OVERSIZED 32u
/// A passage's key is a piece's index, under a set bit and the low bits of its generation.
#define BW_KEY_INDEX_BITS 21u

/// A leaf is swept along chords of at most these ticks, 1/240 s, since its path may curve.
#define BW_LONGEST_TREE_STRETCH 2940000
#define BW_REACH_SAMPLES 64u

// The lists of a round.
#define BW_LIST_SUSPECTS 0u ///< Bullets that only fly on or expire, unless they touch a target.
#define BW_LIST_BUSY 1u     ///< Bullets that need a closer look.
#define BW_LISTS 2u

// A slot's tag is the version of its bullet's type, under these flags.
#define BW_TAG_TYPE 0x000FFFFFu
#define BW_TAG_ALIVE 0x00100000u
#define BW_TAG_IN_TREE 0x00200000u
#define BW_TAG_HAS_MEMORY 0x00400000u ///< Its `memory` has been set up.
#define BW_TAG_REANCHORED 0x00800000u ///< Its anchor is not its birth.
#define BW_TAG_HELD 0x01000000u       ///< It has only got as far as its memory's `clock`.
#define BW_TAG_ANSWERED 0x02000000u   ///< Its memory's `answer` names a contact in the batch.
#define BW_TAG_PASSING 0x04000000u    ///< It has an open passage.
#define BW_TAG_CROWDED 0x08000000u    ///< It has had to forget a passage that may still be open.
#define BW_TAG_REBOUNDED 0x10000000u  ///< It has left a surface, which it may still be touching.
#define BW_TAG_ENTERED 0x20000000u    ///< It has been inside the world's bounds.

/// The cause of a notice that is no death: the bullet has left its tree.
#define BW_NOTICE_FREED 15u

/// All that a quiet step reads of a bullet, besides its tag.
BW_RECORD(bw_gpu_motion) {
    bw_vec3 position;
    uint32_t low; ///< Of the moment at which a free bullet is here; or its arm, in a tree.
    bw_vec3 velocity;
    uint32_t high; ///< Of that moment; or its leaf.
};

/// What never changes of a bullet.
BW_RECORD(bw_gpu_identity) {
    bw_ticks born;
    uint64_t user_data;
    uint32_t generation;
    uint32_t shooter, team; ///< As in bw_target_filter.
    uint32_t seed;
};

/// How far a bullet has got. Each step's path is cut into stretches, which are straight.
BW_RECORD(bw_gpu_progress) {
    bw_ticks clock;       ///< The start of its stretch.
    double last_fraction; ///< As in bw_probe.
    uint32_t last_piece;
    uint32_t step;
    /// Changes whenever answers about its future would. Others are then thrown away.
    uint32_t course;
    float scale;          ///< Of its radius, from the tree that it left.
    uint32_t passages[4]; ///< Keys, the latest first; 0 if unused.
    bw_ticks apex;        ///< Of its last hop, whose whole chord would lie in the surface.
    uint32_t pierces, bounces;
};

/// What few bullets need.
BW_RECORD(bw_gpu_memory) {
    bw_vec3 previous; ///< Where it was as the step of its anchor began.
    uint32_t answer;
    bw_ticks cleared;  ///< It touches no remote shape before this.
    uint32_t asked;    ///< The last round in which this course was a candidate.
    uint32_t contacts; ///< In its step.
};

BW_RECORD(bw_gpu_record) {
    bw_gpu_identity identity;
    bw_gpu_progress progress;
    bw_gpu_memory memory;
};

BW_RECORD(bw_gpu_type) {
    bw_vec3 acceleration;
    float drag;
    bw_ticks lifetime;
    float radius;
    uint32_t groups;
    bw_vec3 size;
    float stretch;
    uint32_t facing, color, culling;
    float damage;
    uint32_t hurts, stopped_by, pierces, bounces;
    float pierce_keep, bounce_keep, scatter;
    uint32_t by_part;
    uint32_t index, generation; ///< Its id.
    uint32_t unused[2];
};

/// One branch of one attack.
BW_RECORD(bw_gpu_arm) {
    bw_quat rotation;
    bw_vec3 position;
    uint32_t seed;
    bw_vec3 drift;
    uint32_t mover;                ///< The piece that carries it...
    uint32_t moves_from;           ///< ...from this step on; or BW_NONE.
    uint32_t stages, stage_count;  ///< The first is an index.
    uint32_t owner;                ///< As bw_owner.
    bw_ticks born, fired;          ///< When its age was 0, and when it appeared.
    bw_ticks shown, hidden, freed; ///< The moments of its active window and of its release.
    uint32_t next, unused;         ///< The attack's next arm, or BW_NONE.
};

/// As bw_stage and its bw_curve. Angles are in turns.
BW_RECORD(bw_gpu_stage) {
    double start, speed, accel;
    double wait, loop; ///< In ticks.
    double final_speed, ease_time, wave_period;
    bw_vec3 axis;
    uint32_t kind;
    bw_vec3 stretch;
    uint32_t count;
    bw_vec3 stretch_speed;
    float step;
    bw_vec3 stretch_accel;
    float first;
    uint32_t cells[3], sides;
    float ramp_first, ramp_last, scatter;
    uint32_t ordinal;
    float wave_amplitude, wave_phase;
    uint32_t keys, key_count; ///< Here and in `paths`, an offset is in words.
    uint32_t paths, resize, is_parabola, unused;
};

/// An even movement and turn over one step.
BW_RECORD(bw_gpu_track) {
    bw_quat rotation; ///< At the start.
    bw_vec3 from;
    float turns;
    bw_vec3 to;
    uint32_t unused;
    bw_vec3 axis;
    uint32_t also_unused;
};

/// A target or a part during one step, as in bw_piece and bw_target.
BW_RECORD(bw_gpu_piece) {
    bw_gpu_track track;
    bw_vec3 a;
    uint32_t kind;
    bw_vec3 b;
    float radius;
    bw_vec3 center;  ///< Of the sphere that a passage through it lasts for...
    float bounds;    ///< ...and its radius, or 0 if the passage ends with its own shape.
    bw_vec3 low;     ///< Of a target's box.
    uint32_t groups; ///< Of a target; 0 unless it collides.
    bw_vec3 high;
    uint32_t team;
    bw_vec3 whole_center; ///< Of a target's bounding sphere.
    float whole_radius;
    uint32_t target, next, generation;
    float reach;
    uint32_t is_remote; ///< Whether any shape of its target is.
    uint32_t is_broken;
    uint32_t unused[2];
};

/// One step that is remembered. Offsets are into the scene's words.
BW_RECORD(bw_gpu_span) {
    bw_ticks start, end;
    uint32_t pieces;       ///< The index of its piece 0.
    uint32_t order, nodes; ///< Of the hierarchy over its targets, as in bw_targets.
    uint32_t level_count;
    uint32_t first[8];
};

/// As bw_oversized.
BW_RECORD(bw_gpu_oversized) {
    bw_vec3 low;
    float slab_low;
    bw_vec3 high;
    float slab_high;
    bw_vec3 normal;
    uint32_t groups;
};

/// The start of the scene's buffer. Words follow it.
BW_RECORD(bw_gpu_scene) {
    bw_gpu_span spans[BW_MAX_LAG];
    bw_gpu_oversized oversized[BW_MAX_OVERSIZED];
};

BW_RECORD(bw_gpu_birth) {
    bw_gpu_motion motion;
    bw_gpu_identity identity;
    uint32_t slot, tag;
    uint32_t unused[2];
};

BW_RECORD(bw_gpu_kill) {
    uint32_t slot, generation;
    uint32_t cause; ///< BW_DEATH_CANCELLED spares a bullet that has left its tree.
};

/// As bw_filter, with its region as a bw_solid.
BW_RECORD(bw_gpu_filter) {
    bw_quat rotation;
    bw_vec3 position;
    uint32_t type; ///< The generation of an id, or 0.
    bw_vec3 a;
    uint32_t kind;
    bw_vec3 b;
    float radius;
    uint32_t team, except_team, include_inactive, unused;
};

BW_RECORD(bw_gpu_candidate) {
    bw_gpu_motion motion;
    bw_gpu_identity identity;
    bw_gpu_progress progress;
    uint32_t slot, tag;
    uint32_t unused[2];
};

BW_RECORD(bw_gpu_answer) {
    bw_vec3 point;
    uint32_t piece; ///< Of the contact in the stretch that starts at `cleared`, or BW_NONE.
    bw_vec3 normal;
    float distance;
    double fraction;
    uint64_t host_part;
    bw_ticks cleared;
    uint32_t slot, course;
};

BW_RECORD(bw_gpu_hit) {
    bw_vec3 point;
    float time;
    bw_vec3 normal;
    float damage;
    bw_vec3 velocity;
    uint32_t outcome;
    uint64_t user_data, host_part;
    uint32_t slot, generation, type_index, type_generation;
    uint32_t piece, piece_generation, step, unused;
};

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
    uint32_t lag; ///< The most steps that a held bullet has yet to finish.
    uint32_t unused;
    float reaches[BW_REACH_SAMPLES]; ///< Of some bullets, as in bw_broadphase; or 0.
};

/// The length of a list of slots.
BW_RECORD(bw_gpu_list) {
    uint32_t groups[3]; ///< That cover it.
    uint32_t count;
};

/// The start of the state's buffer. The slots of its lists follow it, taking turns.
BW_RECORD(bw_gpu_state) {
    bw_gpu_list lists[BW_LISTS];
    bw_gpu_queue hits, notices;
    bw_gpu_tally tally;
};

/// The start of a report. Its candidates follow it.
BW_RECORD(bw_gpu_summary) {
    uint32_t hits, deaths;
    uint32_t queued_hits, queued_deaths;
    bw_gpu_tally tally;
};

/// The draw command of one version of a type.
BW_RECORD(bw_gpu_command) {
    uint32_t index; ///< Its place among the commands, or BW_NONE.
    uint32_t first_instance;
    uint32_t words[5];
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

/// What is the same for every thread. It holds no arrays of scalars, which a uniform block pads.
BW_RECORD(bw_gpu_constants) {
    bw_ticks start, end; ///< Of the latest step.
    uint32_t step;
    uint32_t finished_step; ///< The last that bullets which are not held have been through.
    uint32_t round, answered_round;
    uint32_t count; ///< Of the items in the batch, or of pages.
    uint32_t first_page;
    uint32_t rank; ///< Of the candidates that are being listed.
    uint32_t max_lag;
    uint32_t max_rounds, max_candidates, hit_capacity, notice_capacity;
    uint32_t hit_room, death_room; ///< In the report.
    uint32_t pages;                ///< An offset into the scene's words, which start with cells.
    uint32_t remote_groups;

    bw_vec3 bounds_min;
    uint32_t has_bounds;
    bw_vec3 bounds_max;
    float lookahead; ///< In steps.

    uint32_t mask_x, mask_y, mask_z, grid_groups; ///< As in bw_broadphase.
    uint32_t shift_y, shift_z;
    float inverse_cell, reach;
    uint32_t oversized_count, sample_stride;

    bw_ticks moment; ///< That is drawn. The rest is as in bw_instance_sink.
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
    uint32_t first_id, unused, also_unused, still_unused;
};

#endif

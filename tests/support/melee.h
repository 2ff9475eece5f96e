// A seeded fight that mixes every kind of motion, shape and outcome, as data. The library plays it
// at any frame rate, and a slow reference plays it in tiny steps, testing every pair.
#ifndef BW_TESTS_MELEE_H
#define BW_TESTS_MELEE_H

#include "shape_reference.h"

#include <bulletweave/bulletweave.h>

#include <stdbool.h>

enum { MELEE_FLESH = 1, MELEE_WALL = 2 };
enum { MELEE_TARGETS = 12, MELEE_SHOTS = 12, MELEE_MOST_EVENTS = 1024 };
/// Each shot has the type of its number. These come after those.
enum { MELEE_SPARK = MELEE_SHOTS, MELEE_LEAF, MELEE_SLUG, MELEE_TYPES };
/// The sparks of a child attack, and the leaves of the pattern.
enum { MELEE_SPARKS = 3, MELEE_LEAVES = 4 };

#define MELEE_SECONDS 1.5
#define MELEE_BOUNDS 7.0
#define MELEE_SPARK_SPEED 7.0
/// The kind of a melee_event that is a graze. The others are outcomes.
#define MELEE_GRAZE 9u

/// It moves in a line, turns about Z and grows steadily.
typedef struct melee_target {
    bw_target_def def;
    bw_vec3 corners[3]; ///< Of its one triangle, if it is a mesh.
    bw_part_def part;   ///< If it has no shape of its own.
    dvec3 velocity;
    double spin, growth;
} melee_target;

typedef struct melee {
    melee_target targets[MELEE_TARGETS]; ///< The first never breaks, and is what shots home on.
    bw_bullet_def types[MELEE_TYPES];
    bw_child children[MELEE_SHOTS]; ///< Of the types that have one. Each fires a ring of sparks.
    bw_shot shots[MELEE_SHOTS];
    bw_layer layers[3]; ///< Of a pattern of leaves, which is fired at the origin.
    bw_key keys[2];
    bw_vec3 gun; ///< Where an emitter shoots slugs at the first target, and a beam starts.
    double every, slug_speed;
    bw_beam_def beam;
} melee;

typedef struct melee_event {
    uint32_t type, target, kind;
    double time;
} melee_event;

typedef struct melee_result {
    melee_event events[MELEE_MOST_EVENTS]; ///< By type, target, kind and then time.
    uint32_t count;
    double burnt[MELEE_TARGETS]; ///< The seconds for which the beam touched each.
} melee_result;

/// Fills in `fight`, which must not be moved afterwards.
void melee_draw(melee *fight, uint64_t seed);
bw_transform melee_pose(const melee_target *target, double time);
void melee_note(melee_result *result, melee_event event);

/// Plays it with the library, in steps that take turns at these `count` lengths.
void melee_play(const melee *fight, const double *steps, size_t count, melee_result *result);

/// Plays it slowly, with the bullets of every other type larger by `margin` and the rest smaller.
void melee_reference(const melee *fight, double margin, melee_result *result);

#endif

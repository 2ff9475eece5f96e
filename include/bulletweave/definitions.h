// Names, groups and parameters, and sets of definitions that load and unload whole.
//
// Bullet types, patterns, emitter types and meshes are definitions. Creating one under a name that
// is taken replaces it and keeps its id: new shots use the new version, and what is in flight
// finishes with the old one. Definitions refer to each other by id, and may do so in cycles.
//
// Each set has names of its own: it never replaces or removes another set's definitions, though it
// takes over one that is in no set. Where sets share a name, the `_find` calls give the open set's
// definition, or else that of the set that was committed last. Groups and parameters are shared.
//
// Formulas
//
// The `formulas` of a def is text that replaces some of its numbers with expressions, such as
// "radius = 0.1 * area; explosion.radius = 2 * area". Each is named as C names it from the def:
// `amount.start`, `phases[2].duration`, `beam.length`. The text is copied.
//
// An expression has + - * / ^, brackets, sin, cos (both of degrees), sqrt, abs, floor, min, max,
// mod and pi, and the names of parameters that exist. It may end in the word `degrees`, which turns
// it into radians. It takes at most 1,000 bytes and 32 open brackets and signs. Each def says what
// other names it has:
//
//     volley   the number of the volley
//     random   a seeded draw from 0 to 1, afresh for each time that it is written
//     t        an age in seconds
//     u        k / count for child k of a curve
//
// What has no answer, such as a division by zero, gives 0. The result is kept within what its
// number can be, and a whole number takes the nearest.
#ifndef BULLETWEAVE_DEFINITIONS_H
#define BULLETWEAVE_DEFINITIONS_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// The group that targets are in unless they say otherwise. Its name is "default".
#define BW_GROUP_DEFAULT 1u
/// Every group, present or future.
#define BW_GROUP_ALL 0xFFFFFFFFu
/// The most parameters in a world.
#define BW_MAX_PARAMETERS 64
/// The longest `formulas` of one def, in bytes.
#define BW_MAX_FORMULA_BYTES 65536

/// The mask of the group called `name`, which takes the lowest free of the 32 bits if it is new.
/// Hosts that need no names may use any bits directly. Zero if refused.
BW_API uint32_t bw_group_create(bw_world *world, const char *name);

/// The mask of the group called `name`, or zero.
BW_API uint32_t bw_group_find(const bw_world *world, const char *name);

/// A number that formulas and variations can depend on, such as a difficulty. If `name` exists
/// already, returns its id and leaves its value.
BW_API bw_parameter_id bw_parameter_create(bw_world *world, const char *name, double value);

/// The parameter called `name`, or a null id.
BW_API bw_parameter_id bw_parameter_find(const bw_world *world, const char *name);

/// Sets a parameter. Attacks and bullets that are in flight keep the value that they were fired
/// with.
BW_API bw_result bw_parameter_set(bw_world *world, bw_parameter_id parameter, double value);

/// A parameter's value, or 0 if refused.
BW_API double bw_parameter_get(bw_world *world, bw_parameter_id parameter);

/// Opens the set called `name`. Definitions, groups and parameters that are created from now on
/// take effect together at bw_set_commit, or not at all. Until then the world only takes calls
/// that create, declare or find those.
BW_API bw_result bw_set_begin(bw_world *world, const char *name);

/// Puts the open set into effect, and removes whatever an earlier set of that name defined and
/// this one does not. If a declared name was never created, it cancels the set instead.
BW_API bw_result bw_set_commit(bw_world *world);

/// Drops the open set, leaving the world as it was at bw_set_begin.
BW_API bw_result bw_set_cancel(bw_world *world);

/// Removes every definition of the set called `name`. Their ids go stale at once, and their memory
/// is freed when their last user ends. Groups and parameters stay.
BW_API bw_result bw_set_remove(bw_world *world, const char *name);

/// The bullet type that the set called `set` has under `name`, or a null id.
BW_API bw_bullet_type_id bw_set_find_bullet_type(const bw_world *world, const char *set,
                                                 const char *name);

/// The pattern that the set called `set` has under `name`, or a null id.
BW_API bw_pattern_id bw_set_find_pattern(const bw_world *world, const char *set, const char *name);

/// The emitter type that the set called `set` has under `name`, or a null id.
BW_API bw_emitter_type_id bw_set_find_emitter_type(const bw_world *world, const char *set,
                                                   const char *name);

/// The mesh that the set called `set` has under `name`, or a null id.
BW_API bw_mesh_id bw_set_find_mesh(const bw_world *world, const char *set, const char *name);

/// The id that the open set's pattern called `name` has, or will have once the set creates it. This
/// is how a bullet type names a pattern that fires that same type.
BW_API bw_pattern_id bw_pattern_declare(bw_world *world, const char *name);

/// As bw_pattern_declare, for a bullet type. This is how two types become each other.
BW_API bw_bullet_type_id bw_bullet_type_declare(bw_world *world, const char *name);

/// As bw_pattern_declare, for an emitter type.
BW_API bw_emitter_type_id bw_emitter_type_declare(bw_world *world, const char *name);

/// The numbers that a bw_variation can change.
typedef enum bw_field {
    BW_FIELD_COUNT = 0,  ///< Of a layer or an emitter. Rounded, and at least 1.
    BW_FIELD_START = 1,  ///< Of a layer's amount.
    BW_FIELD_SPEED = 2,  ///< Of a layer's amount, or of an emitter's free bullets.
    BW_FIELD_ACCEL = 3,  ///< Of a layer's amount.
    BW_FIELD_SPREAD = 4, ///< Of a layer.
    BW_FIELD_EVERY = 5,  ///< Of an emitter.
    BW_FIELD_TURN = 6,   ///< Of an emitter.
    BW_FIELD_BURST = 7,  ///< Of an emitter. Rounded, and at least 1.
} bw_field;

/// Adds to a number, each time that it is fired:
/// per_volley * (volley mod cycle) + per_parameter * parameter + a seeded draw from +-random.
typedef struct bw_variation {
    uint32_t field; ///< A bw_field.
    uint32_t cycle; ///< Volleys after which `per_volley` starts over; 0 is never.
    double per_volley;
    double random;
    double per_parameter;
    bw_parameter_id parameter; ///< May be null.
    uint32_t reserved[4];
} bw_variation;

BW_END_DECLS

#endif

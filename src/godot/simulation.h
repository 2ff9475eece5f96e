// The library's objects behind a world node, and the attack files that are installed in them.
#ifndef BW_GODOT_SIMULATION_H
#define BW_GODOT_SIMULATION_H

#include "attack_file.h"
#include "ids.h"
#include "shapes.h"

#include <bulletweave/bulletml.h>
#include <bulletweave/bulletweave.h>
#include <bulletweave/threads.h>
#include <bulletweave/trails.h>

/// Something that can be fired, or a run of it.
typedef struct attack_ref {
    bw_file_list kind; ///< One of `attack_lists`.
    int64_t id;
} attack_ref;

typedef struct installed_file {
    gd_value resource;
    file_edition *edition; ///< The one in the world, or null.
    file_edition *tried;   ///< The latest that was offered, so that a refusal is reported once.
    /// One for each name in `attack_lists`.
    attack_ref *attacks;
    uint64_t revision; ///< Counts its editions.
} installed_file;

/// A bullet type that the world has, or that it had while bullets of it may still be reported.
typedef struct known_type {
    bw_bullet_type_id id;
    gd_value name;
    float draw_order;
} known_type;

typedef struct simulation {
    bw_world *world; ///< Null while it is closed.
    bw_bulletml_runner *runner;
    bw_trails *trails;
    bw_threads *threads;
    void *memory;

    installed_file *files;
    size_t file_count;
    /// In the order of their ids. A removed type may share the index of its id with others.
    known_type *types;
    size_t type_count;
    uint64_t revision;   ///< Changes when the bullet types do.
    uint64_t mesh_count; ///< Of all that were ever made.
    int quiet_steps;     ///< Until a full pool is reported again.
    uint32_t refusals;   ///< So far. It tells of those that a call's result does not.
} simulation;

/// Makes the world of `def` and its companions. Reports why not.
bool simulation_open(simulation *sim, bw_world_def def, uint32_t max_trails, uint32_t threads);

/// Frees everything. It may be closed already.
void simulation_close(simulation *sim);

/// Returns false if `dt` is refused.
bool simulation_step(simulation *sim, double dt);

/// A forecast of `seconds`, in temporary memory.
bw_forecast_def simulation_forecast(const simulation *sim, double seconds);

/// Whether a run of an emitter or of BulletML has more to fire.
bool simulation_is_firing(const simulation *sim, attack_ref run);

/// Stops a run if it is firing.
void simulation_stop(const simulation *sim, attack_ref run);

/// Installs a BulletweaveFile, or its new edition, unless that is done. The result is null if there
/// is no good edition, and lasts until another file is installed.
const installed_file *simulation_install(simulation *sim, gd_value resource);

/// The paths of the installed files, as a PackedStringArray.
gd_value simulation_paths(const simulation *sim);

/// Installs those of such paths that are attack files, and are not installed yet.
void simulation_install_paths(simulation *sim, gd_value paths);

/// Learns the bullet types afresh after a load, which gives new ids to those that no file has.
void simulation_relearn_types(simulation *sim);

/// Looks `name` up in `file`, or if that is null in every file, the latest first. An empty name is
/// a file's first attack. Reports a name that is unknown.
bool simulation_find_attack(const simulation *sim, const installed_file *file, const char *name,
                            attack_ref *found);

/// The bullet type called `name`. Reports one that is unknown, and gives a null id.
bw_bullet_type_id simulation_find_type(const simulation *sim, gd_value name);

/// The place of a type in `types`, or `type_count` if it is not there.
size_t simulation_type_place(const simulation *sim, bw_bullet_type_id type);

/// A String, which is empty for a beam.
gd_value simulation_type_name(const simulation *sim, bw_bullet_type_id type);

/// Makes the mesh of an outline that has one, and returns a number for simulation_remove_mesh.
uint64_t simulation_add_mesh(simulation *sim, shape_outline *outline);

/// The mesh stays until the targets that have it are gone. Does nothing with 0.
void simulation_remove_mesh(simulation *sim, uint64_t number);

/// The mask of the groups in a PackedStringArray, or `otherwise` if that is empty or null.
uint32_t simulation_groups(simulation *sim, gd_value names, uint32_t otherwise);

/// Clamps an integer to what a count or a team can be given as, so that the library refuses it.
uint32_t to_count(gd_value integer);

#endif

// Playing BulletML files, as libbulletml plays them, with the bullets of a world.
//
// This is bulletweave::bulletml. Reading a file allocates, with malloc; running it does not.
//
//     bw_bulletml *file = bw_bulletml_read("boss.xml", &error);
//     bw_bulletml_pattern_def def = bw_bulletml_pattern_def_default(file, orb);
//     bw_bulletml_pattern_id pattern = bw_bulletml_pattern_create(runner, &def);
//     bw_bulletml_start(runner, pattern, &from_boss);
//     while (playing) { bw_bulletml_runner_step(runner, dt);  bw_world_step(world, dt); }
//
// Scripts count in pixels and in frames of 1/60 s. Their direction 0 is up, and 90 is right.
#ifndef BULLETWEAVE_BULLETML_H
#define BULLETWEAVE_BULLETML_H

#include <bulletweave/base.h>
#include <bulletweave/file.h> // For bw_file_error alone: bulletweave::file need not be linked.
#include <bulletweave/snapshot.h>

BW_BEGIN_DECLS

/// The largest BulletML file, in bytes.
#define BW_BULLETML_MAX_BYTES 4194304u
/// The most labels that one pattern can give a bullet type of their own.
#define BW_BULLETML_MAX_LABELS 32

/// A compiled BulletML file. It never changes, and any number of runners and threads may share it.
typedef struct bw_bulletml bw_bulletml;

/// Runs scripts for one world, inside a block of the host's memory.
typedef struct bw_bulletml_runner bw_bulletml_runner;

/// Names a file with its bullet types, in a runner. It is null when `generation` is zero.
typedef struct bw_bulletml_pattern_id {
    uint32_t index, generation;
} bw_bulletml_pattern_id;

/// Names one playing of a pattern. It is null when `generation` is zero.
typedef struct bw_bulletml_emitter_id {
    uint32_t index, generation;
} bw_bulletml_emitter_id;

/// What a file holds and needs. The pointers last as long as the file.
typedef struct bw_bulletml_info {
    const char *const *labels; ///< Of its bullets, in UTF-8, sorted and each once.
    /// The first of the things that load but can hardly be meant, such as an element in a place
    /// where it does nothing. Null if there are none.
    const bw_file_error *warning;
    uint32_t label_count;
    uint32_t warning_count;
    uint32_t top_actions; ///< The scripts that an emitter starts with.
    uint32_t stack_size;  ///< The least that a runner's def must give.
    bw_bool horizontal;
    uint32_t reserved[7];
} bw_bulletml_info;

/// The capacities of a runner.
typedef struct bw_bulletml_runner_def {
    /// One for each top action and each bullet whose actions have not ended, and one for any other
    /// bullet until it has begun to move. Default 16,384; at most 2^26.
    uint32_t max_scripts;
    uint32_t max_emitters; ///< Default 256.
    uint32_t max_patterns; ///< Default 256.
    uint32_t stack_size;   ///< Numbers that a script keeps for its calls and repeats. Default 64.
    /// Elements and terms of expressions that an emitter and its bullets may run in one frame. At
    /// that point all their scripts are stopped. Default 2,000,000.
    uint32_t max_operations;
    uint32_t reserved[11];
} bw_bulletml_runner_def;

/// The bullet type of the `<bullet>` elements that have a label.
typedef struct bw_bulletml_label {
    const char *label;
    bw_bullet_type_id bullet;
} bw_bulletml_label;

/// A file, and what its bullets are.
typedef struct bw_bulletml_pattern_def {
    const bw_bulletml *file;         ///< Not copied: it must outlast the pattern.
    const bw_bulletml_label *labels; ///< Those that the file lacks are passed over.
    bw_bullet_type_id bullet;        ///< The type of all other bullets.
    uint32_t label_count;
    uint32_t reserved[9];
} bw_bulletml_pattern_def;

/// Where, and for whom, a pattern plays.
typedef struct bw_bulletml_start_def {
    bw_vec3 position;   ///< In the world, or from the origin of `attach_to` along the world's axes.
    bw_vec3 right;      ///< The script's direction 90. Default (1, 0, 0).
    bw_vec3 down;       ///< Its direction 180, once made square to `right`. Default (0, -1, 0).
    bw_vec3 aim;        ///< The point to aim at, if `has_aim` and there is no target.
    double scale;       ///< World units in a pixel. Default 1.
    double rank;        ///< $rank. Default 0.5.
    double rand_min;    ///< $rand is drawn evenly from here, by default 0...
    double rand_max;    ///< ...up to here, by default 1. Make them equal to fix it.
    double delay;       ///< Seconds of the world's time before it starts.
    uint64_t user_data; ///< Given to each of its bullets.
    bw_target_id attach_to; ///< A target that carries the emitter, but does not turn it.
    bw_target_id target;    ///< What it aims at, and its bullets home on. May be null or stale.
    bw_target_id shooter;   ///< A target that its bullets pass through. May be null or stale.
    uint32_t team;   ///< Its bullets pass through targets of this team. 0 is none; at most 65,535.
    bw_bool has_aim; ///< With nothing to aim at, it aims along `down`.
    uint32_t reserved[10];
} bw_bulletml_start_def;

/// An emitter, as it is now.
typedef struct bw_bulletml_emitter_state {
    bw_vec3 position; ///< Its top actions can move it.
    bw_bool firing;   ///< False once its top actions have ended, vanished or been stopped.
    double rank;
    uint32_t reserved[10];
} bw_bulletml_emitter_state;

/// What is in use, and what went wrong in the last step.
typedef struct bw_bulletml_stats {
    uint32_t scripts, emitters, patterns;
    uint32_t refused;  ///< Shots that the world or `max_scripts` had no room for.
    uint32_t runaways; ///< Emitters that were stopped by `max_operations`.
    uint32_t reserved[11];
} bw_bulletml_stats;

/// Reads and compiles the file at `path`. Returns null on the first mistake, which it describes in
/// `error` unless that is null. Nothing else is opened or fetched, whatever the file names.
BW_API bw_bulletml *bw_bulletml_read(const char *path, bw_file_error *error);

/// As bw_bulletml_read, from `size` bytes of `text`, which are not kept. Messages call it `name`.
BW_API bw_bulletml *bw_bulletml_parse(const char *name, const void *text, size_t size,
                                      bw_file_error *error);

/// Frees a file, which may be null. Its patterns must be removed, or their runners done with.
BW_API void bw_bulletml_free(bw_bulletml *file);

/// What `file` holds and needs. All zero for a null file.
BW_API bw_bulletml_info bw_bulletml_get_info(const bw_bulletml *file);

/// Capacities that hold the busiest patterns of well-known games.
BW_API bw_bulletml_runner_def bw_bulletml_runner_def_default(void);

/// Says whether `def` is valid, and if not writes why to `error`, which may be null.
BW_API bw_result bw_bulletml_runner_def_check(const bw_bulletml_runner_def *def, bw_error *error);

/// The bytes that a runner of `def` needs, at any alignment. Zero if `def` is invalid.
BW_API size_t bw_bulletml_runner_memory_size(const bw_bulletml_runner_def *def);

/// Makes a runner in `memory`, which need not be zeroed and must not move. It takes its seed and
/// its `on_error` from `world`, which must outlast it. To end the runner, free the memory.
/// Returns null, and tells that callback, if `def` is invalid or `size` too small.
BW_API bw_bulletml_runner *bw_bulletml_runner_init(bw_world *world,
                                                   const bw_bulletml_runner_def *def, void *memory,
                                                   size_t size);

/// Runs the script frames that begin in the coming step of the world: one that begins with the step
/// at once, and the others from within it, as interrupts. So call it just before that step, with
/// the same `dt`, and keep the runner until the step has ended. The world's time scale applies.
/// Allocates nothing. Refused shots and runaway scripts don't fail it: they are counted in the
/// stats, which are whole once the world has stepped, and leave a message.
BW_API bw_result bw_bulletml_runner_step(bw_bulletml_runner *runner, double dt);

/// The latest refusal; its code is BW_OK if there was none. Never null, even for a null runner.
BW_API const bw_error *bw_bulletml_runner_last_error(const bw_bulletml_runner *runner);

/// Live counts and the last step's troubles. All zero for a null runner.
BW_API bw_bulletml_stats bw_bulletml_runner_stats(const bw_bulletml_runner *runner);

/// The bytes that a snapshot would take now. It follows what is running. Zero for a null runner.
BW_API size_t bw_bulletml_runner_snapshot_size(const bw_bulletml_runner *runner);

/// Writes a snapshot to `buffer`, at any alignment, and returns its size. Returns zero, with
/// BW_ERROR_CAPACITY, if that is more than `capacity`. Take the world's at the same moment.
BW_API size_t bw_bulletml_runner_snapshot(bw_bulletml_runner *runner, void *buffer,
                                          size_t capacity);

/// Puts a runner into the state of a snapshot, which may come from another runner that has patterns
/// of the files that it plays. Everything is checked first: a snapshot that is cut short, damaged
/// or forged, or of other files, gets BW_ERROR_DATA and leaves the runner untouched.
BW_API bw_result bw_bulletml_runner_restore(bw_bulletml_runner *runner, const void *snapshot,
                                            size_t size);

/// The bytes that a save would take now. Zero for a null runner.
BW_API size_t bw_bulletml_runner_save_size(const bw_bulletml_runner *runner);

/// As bw_bulletml_runner_snapshot, in the format that every later release reads.
BW_API size_t bw_bulletml_runner_save(bw_bulletml_runner *runner, void *buffer, size_t capacity);

/// Puts a runner into the state of a save, right after its world has loaded its own. An emitter
/// whose file has changed or gone stops, as by bw_bulletml_pattern_remove, and has a line in
/// `report` unless that is null. Refusals are those of bw_world_load.
BW_API bw_result bw_bulletml_runner_load(bw_bulletml_runner *runner, const void *save, size_t size,
                                         bw_load_report *report);

/// A pattern of `file` whose bullets are all of the type `bullet`.
BW_API bw_bulletml_pattern_def bw_bulletml_pattern_def_default(const bw_bulletml *file,
                                                               bw_bullet_type_id bullet);

/// Makes a file ready to be started, any number of times.
BW_API bw_bulletml_pattern_id bw_bulletml_pattern_create(bw_bulletml_runner *runner,
                                                         const bw_bulletml_pattern_def *def);

/// Removes a pattern and stops all its scripts, so that its file can be freed. Bullets fly on.
BW_API bw_result bw_bulletml_pattern_remove(bw_bulletml_runner *runner,
                                            bw_bulletml_pattern_id pattern);

/// Playing from the origin in the plane z = 0, with y up, at rank 0.5, for no team.
BW_API bw_bulletml_start_def bw_bulletml_start_def_default(void);

/// Starts a pattern's top actions, with the first script frame that begins once `def->delay` is
/// over. The emitter lasts until they and the scripts of all its bullets have ended.
/// Returns a null id if it or its top actions don't fit.
BW_API bw_bulletml_emitter_id bw_bulletml_start(bw_bulletml_runner *runner,
                                                bw_bulletml_pattern_id pattern,
                                                const bw_bulletml_start_def *def);

/// Ends an emitter's top actions. Its bullets go on with their own scripts.
BW_API bw_result bw_bulletml_emitter_stop(bw_bulletml_runner *runner,
                                          bw_bulletml_emitter_id emitter);

/// Whether `emitter` is alive. A stale id is no error here.
BW_API bw_bool bw_bulletml_emitter_is_alive(const bw_bulletml_runner *runner,
                                            bw_bulletml_emitter_id emitter);

/// Reads an emitter into `state`.
BW_API bw_result bw_bulletml_emitter_get(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter,
                                         bw_bulletml_emitter_state *state);

/// Gives an emitter a new `position`, as in its def. What its scripts have moved it by stays added.
BW_API bw_result bw_bulletml_emitter_move(bw_bulletml_runner *runner,
                                          bw_bulletml_emitter_id emitter, bw_vec3 position);

/// Makes an emitter and its bullets aim at `target`, or at `point` if the target is null or stale.
BW_API bw_result bw_bulletml_emitter_aim(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter,
                                         bw_target_id target, bw_vec3 point);

/// Sets $rank for an emitter and its bullets.
BW_API bw_result bw_bulletml_emitter_set_rank(bw_bulletml_runner *runner,
                                              bw_bulletml_emitter_id emitter, double rank);

BW_END_DECLS

#endif

// Playing an attack file's scene in a world: its targets, fields and timed `fire` entries.
//
// This is part of bulletweave::file, for previews, tools and tests:
//
//     bw_world_def def = bw_file_world_def(file, seconds);   ...make the world...
//     bw_file_install(file, world, &error);
//     bw_scene *scene = bw_scene_start(file, world, NULL, &error);
//     while (playing) { bw_scene_step(scene, dt);  ...read events, draw... }
//     bw_scene_stop(scene);
#ifndef BULLETWEAVE_SCENE_H
#define BULLETWEAVE_SCENE_H

#include <bulletweave/attacks.h>
#include <bulletweave/base.h>
#include <bulletweave/bulletml.h>
#include <bulletweave/file.h>

BW_BEGIN_DECLS

/// A scene that is being played.
typedef struct bw_scene bw_scene;

/// What a `fire` entry does.
typedef enum bw_cue_kind {
    BW_CUE_PATTERN = 0,
    BW_CUE_EMITTER = 1,
    BW_CUE_BULLET = 2,
    BW_CUE_BEAM = 3,
    BW_CUE_CANCEL = 4,
    BW_CUE_SET = 5,
    BW_CUE_BULLETML = 6,
    BW_CUE_CHANGE = 7,
} bw_cue_kind;

/// A `fire` entry that has fallen due, with its names resolved.
typedef struct bw_cue {
    const char *name; ///< Of what it fires; empty if that has none.
    bw_fire_def fire; ///< Of a free bullet, `velocity` is the bullet's own, in the world.
    double delay;     ///< Seconds into the coming step at which it happens; 0 is now.
    bw_pattern_id pattern;
    bw_emitter_type_id emitter;
    bw_bullet_type_id bullet;
    uint32_t kind;  ///< A bw_cue_kind.
    uint32_t index; ///< Its place in the file's `fire` list.
    /// How a BulletML entry starts, or null for any other kind. `on_cue` may change it.
    bw_bulletml_start_def *bulletml;
    float time_scale; ///< Of a pattern's attack, which `fire` has too; otherwise 1.
    uint32_t reserved[5];
} bw_cue;

/// How a scene is played. Each pointer may be null.
typedef struct bw_scene_def {
    const char *pattern; ///< Fires this pattern at the origin instead, with no targets or fields.
    /// Sees each cue first. If it returns true it has dealt with it, and the scene does nothing.
    bw_bool (*on_cue)(void *context, const bw_cue *cue);
    /// Hears of each entry that the world refuses, and where it is in the file. Play goes on.
    void (*on_refusal)(void *context, const bw_file_error *warning);
    void *context;
    const char *player; ///< The name of a target that `steer` moves. Its rotation stays the file's.
    /// Changes `position`, where the player would otherwise be: once before anything is fired, then
    /// for the end of each step.
    void (*steer)(void *context, bw_vec3 *position);
    void *reserved[2];
} bw_scene_def;

/// How the file would like to be shown: its `preview`.
typedef struct bw_preview {
    double time;    ///< A good moment for a picture; 0 if it does not say.
    bw_vec3 center; ///< What to look at, if `radius` is above 0.
    float radius;   ///< How much to show about that; 0 if it does not say.
    float yaw;      ///< The camera's turn about the scene's up, in radians.
    /// The camera's height above the horizon, in radians: pi / 2 looks straight down, with forward
    /// to the right. Only if `has_angles`.
    float pitch;
    bw_bool has_angles;
    float trail;    ///< Seconds of each bullet's path to show; 0 if it does not say.
    bw_bool y_down; ///< Whether +Y should point down the picture, as on a 2D game's screen.
    uint32_t reserved[5];
} bw_preview;

/// The file's own scene, with no hooks.
BW_API bw_scene_def bw_scene_def_default(void);

/// Creates the scene's targets and fields in `world`, in which the file is installed, and fires
/// what is due at time 0. A null `def` is the default. The file and the world must outlast the
/// scene. Returns null, and changes nothing, if those don't fit or a name in `def` is unknown.
BW_API bw_scene *bw_scene_start(const bw_file *file, bw_world *world, const bw_scene_def *def,
                                bw_file_error *error);

/// bw_scene_before_step, bw_world_step and bw_scene_after_step.
BW_API bw_result bw_scene_step(bw_scene *scene, double dt);

/// For a host that steps the world itself: moves the targets and fields, and arranges for what is
/// due in the coming step of `dt` to happen at its own moment. A `change` takes an interrupt.
BW_API bw_result bw_scene_before_step(bw_scene *scene, double dt);

/// Ends that step: does the cancels and parameter changes that fell due in it.
BW_API bw_result bw_scene_after_step(bw_scene *scene);

/// Call this after bw_world_restore, with a snapshot that was taken between this scene's steps.
/// The scene goes on from that moment. Restore its BulletML runner too, if it has one.
BW_API bw_result bw_scene_resync(bw_scene *scene);

/// As bw_scene_resync, for a scene that has just been started in order to load a save into its
/// world. `seconds` is what bw_scene_time was when that was made.
BW_API bw_result bw_scene_resume(bw_scene *scene, double seconds);

/// Simulated seconds since the scene started. Zero for a null scene.
BW_API double bw_scene_time(const bw_scene *scene);

/// Removes the scene's targets and fields, stops its emitters, and frees it. What they fired goes
/// on. Does nothing if `scene` is null.
BW_API void bw_scene_stop(bw_scene *scene);

/// The scene's target called `name`, or a null id.
BW_API bw_target_id bw_scene_find_target(const bw_scene *scene, const char *name);

/// The name of one of the scene's targets, or null. It lasts as long as the file.
BW_API const char *bw_scene_target_name(const bw_scene *scene, bw_target_id target);

/// The name of a part of one of the scene's targets, or null. It lasts as long as the file.
BW_API const char *bw_scene_part_name(const bw_scene *scene, bw_part_id part);

/// The file's `preview`; all zero if it has none.
BW_API bw_preview bw_file_preview(const bw_file *file);

/// The runner that plays the scene's BulletML, or null if its file has none. The scene steps it.
BW_API bw_bulletml_runner *bw_scene_bulletml_runner(const bw_scene *scene);

/// What the file's BulletML called `name` holds and needs; all zero if it has none such. In a file
/// that was read from a .xml, that name is "top".
BW_API bw_bulletml_info bw_file_bulletml_info(const bw_file *file, const char *name);

/// That BulletML as a pattern for a runner of your own, with the bullet types that the file has
/// installed in `world`. It points into the file, and to `labels`, which has room for
/// BW_BULLETML_MAX_LABELS. All zero if there is none such.
BW_API bw_bulletml_pattern_def bw_file_bulletml_pattern(const bw_file *file, const bw_world *world,
                                                        const char *name,
                                                        bw_bulletml_label *labels);

BW_END_DECLS

#endif

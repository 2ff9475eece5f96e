// The BulletML that a file names or is, and the runner that plays it in a scene.
//
// Without bulletweave::bulletml a file cannot name any, so these then have nothing to do.
#ifndef BW_FILE_BULLETML_H
#define BW_FILE_BULLETML_H

#include "file/binding.h"

/// A pattern of a scene's runner, and the bullet types that it was made with.
typedef struct bw_bound_script {
    bw_bulletml_pattern_id id;
    bw_bullet_type_id bullet;
    bw_bulletml_label labels[BW_BULLETML_MAX_LABELS];
} bw_bound_script;

/// A scene's runner. All zero if its file has no BulletML.
typedef struct bw_scripts {
    bw_binding binding;
    const bw_scene_def *hooks;
    bw_bulletml_runner *runner;
    void *memory;
    bw_bound_script *patterns; ///< By their numbers in the file.
} bw_scripts;

/// Compiles the text of the BulletML file at `path` into `model`. Its own mistakes are reported
/// at their places in that file.
bool bw_bulletml_model_compile(bw_model_bulletml *model, const char *path, const void *text,
                               size_t size, bw_mistakes *mistakes);

/// Frees what all of a file's models have compiled.
void bw_bulletml_models_free(bw_file *file);

/// Makes a runner with a pattern for each of the file's models. Close it either way.
bool bw_scripts_open(bw_scripts *scripts, bw_binding binding, const bw_scene_def *hooks,
                     bw_mistakes *mistakes);

/// Offers a `fire` entry of BulletML to the host, and starts it unless the host has.
void bw_scripts_play(bw_scripts *scripts, const bw_model_cue *entry, bw_cue cue);

/// Runs the scripts for the coming step.
void bw_scripts_step(const bw_scripts *scripts, double dt);

/// After that step, tells the host of refused shots and stopped scripts.
void bw_scripts_report(const bw_scripts *scripts);

/// Ends the scripts and frees the runner. Their bullets fly on.
void bw_scripts_close(bw_scripts *scripts);

#endif

// Plays a scene through in long steps, to learn how long it is and where to look.
#ifndef PLAYGROUND_REHEARSAL_H
#define PLAYGROUND_REHEARSAL_H

#include <bulletweave/scene.h>

/// In seconds.
#define LONGEST_SCENE 30.0

/// What a rehearsal finds.
typedef struct survey {
    float length; ///< Seconds that are worth playing.
    float moment; ///< A good one to look at.
    float trail;  ///< Seconds of streak.
    bw_vec3 forward, up;
    bw_vec3 center;
    float radius, yaw, pitch; ///< As in bw_preview.
} survey;

/// What the file's `preview` says, and measurements for the rest but `trail`. Uses up `scene`,
/// which has just started.
survey rehearse(const bw_file *file, bw_world *world, bw_scene *scene);

#endif

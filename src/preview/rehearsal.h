// Plays a scene through in long steps, to learn how to frame it and how long it is worth watching.
#ifndef BW_PREVIEW_REHEARSAL_H
#define BW_PREVIEW_REHEARSAL_H

#include "framing.h"

/// What a rehearsal finds. Times are seconds of play, whatever the scene's `time_scale`.
typedef struct rehearsal {
    framing view;    ///< For a square picture.
    double moment;   ///< The file's `preview` time, or else the fullest of the first moments.
    double length;   ///< Until shortly after the last bullet or beam has left the view.
    bool is_endless; ///< Whether it was still going on when the rehearsal stopped.
    bool overflows;  ///< Whether the world refused a shot, which stops the rehearsal.
} rehearsal;

/// Plays `scene`, which has just started in `world`, for at most `longest` seconds, and less if it
/// is heavy. Restart the scene afterward. False if memory ran out.
bool rehearse(const bw_file *file, bw_world *world, bw_scene *scene, double longest,
              rehearsal *found);

#endif

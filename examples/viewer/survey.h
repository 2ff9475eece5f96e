// Plays a scene through quickly, to learn how long it is and how to frame it.
#ifndef VIEWER_SURVEY_H
#define VIEWER_SURVEY_H

#include "show.h"

typedef struct survey {
    double length; ///< Until its last bullet is gone, or a minute if it goes on.
    double moment; ///< A good one for a picture.
    bw_vec3 center;
    float radius;
    orbit view; ///< In the pattern's axes.
} survey;

/// What the file's `preview` says, and measurements for the rest. Leaves the show at its start.
survey survey_take(show *sh);

#endif

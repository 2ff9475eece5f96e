// Projects the world onto a picture.
#ifndef BW_CLI_CAMERA_H
#define BW_CLI_CAMERA_H

#include "canvas.h"
#include "preview/framing.h"

typedef struct camera {
    mat4s view; ///< From the world to the picture's axes, about its centre, with y downward.
    vec3s center;
    vec3s position; ///< Of the eye, or for a flat view somewhere far in that direction.
    float distance; ///< From the centre to the eye; 0 for a flat view.
    float scale;    ///< Pixels to a unit of length, at the centre.
    float depth;    ///< Of the scene, from its centre to its front.
    spot middle;
} camera;

typedef struct projection {
    spot at;
    float scale;    ///< Pixels to a unit of length there; 0 if it is behind the eye.
    float nearness; ///< From -1 at the back of the scene to 1 at its front; 1 in a flat view.
} projection;

/// The camera for a picture of `size` pixels.
camera camera_make(const framing *view, spot size);

projection camera_project(const camera *eye, vec3s point);

/// Cuts off the part of a segment that lies behind the eye. False if nothing is left.
bool camera_clip(const camera *eye, vec3s *from, vec3s *to);

#endif

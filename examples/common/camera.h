// A perspective camera.
#ifndef SHELL_CAMERA_H
#define SHELL_CAMERA_H

#include "vec.h"

typedef struct camera {
    bw_vec3 position, focus, up;
    float field_of_view; ///< From the bottom of the picture to its top, in radians.
} camera;

/// A camera's place about its focus, with Z up.
typedef struct orbit {
    float yaw, pitch, distance;
} orbit;

/// Turns an orbit by these angles, and moves it in by `zoom` notches of a mouse wheel.
void orbit_move(orbit *o, float yaw, float pitch, float zoom);

/// The camera that looks at `focus` from an orbit.
camera camera_in_orbit(orbit o, bw_vec3 focus);

mat4s camera_view(const camera *c);
mat4s camera_projection(const camera *c, float aspect);

/// The direction through a point of the picture, given from its centre in half-heights, y up.
bw_vec3 camera_ray(const camera *c, float x, float y);

#endif

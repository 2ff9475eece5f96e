// Choosing where to look from, and projecting the world onto a picture.
#ifndef BW_CLI_CAMERA_H
#define BW_CLI_CAMERA_H

#include "base/maths.h"
#include "canvas.h"

#include <bulletweave/scene.h>

/// A ball that a picture should show.
typedef struct sight {
    bw_vec center;
    double radius;
    bool is_bullet; ///< A few bullets that stray far may be left out.
} sight;

typedef struct camera {
    bw_vec center;
    bw_vec right, up, back;
    double distance; ///< From the centre to the eye; 0 for a flat view.
    double scale;    ///< Pixels to a unit of length, at the centre.
    double depth;    ///< Of the scene, from its centre to its front.
    spot middle;
} camera;

typedef struct projection {
    spot at;
    float scale;    ///< Pixels to a unit of length there; 0 if it is behind the eye.
    float nearness; ///< From -1 at the back of the scene to 1 at its front.
} projection;

/// A camera that shows the `sights`, as far as `wish` leaves that open. What lies in a plane is
/// seen flat, and anything else from above and in perspective. `scratch` has room for `count`.
camera camera_frame(const sight *sights, size_t count, double *scratch, const bw_preview *wish,
                    const bw_world_def *world, spot size);

projection camera_project(const camera *eye, bw_vec point);

/// Cuts off what lies behind the eye. False if nothing is left.
bool camera_clip(const camera *eye, bw_vec *from, bw_vec *to);

/// Where the eye is, or for a flat view somewhere far in that direction.
bw_vec camera_position(const camera *eye);

#endif

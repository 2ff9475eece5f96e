// Projects the world onto a picture.
#include "camera.h"

/// Nothing nearer to the eye than this share of its distance is drawn.
#define NEAREST 0.05F

camera camera_make(const framing *view, spot size) {
    const picture_axes axes = framing_axes(view);
    const mat4s turn = glms_look(glms_vec3_zero(), glms_vec3_negate(axes.back), axes.up);
    const mat4s y_down = glms_scale_make((vec3s){{1.0F, -1.0F, 1.0F}});
    const float far = view->distance > 0.0F ? view->distance : 1000.0F * view->depth;
    return (camera){.view =
                        glms_translate(glms_mat4_mul(y_down, turn), glms_vec3_negate(view->center)),
                    .center = view->center,
                    .position = glms_vec3_muladds(axes.back, fminf(far, 1e8F), view->center),
                    .distance = view->distance,
                    .scale = fminf(size.x, size.y) / 2.0F / view->radius,
                    .depth = view->depth,
                    .middle = {size.x / 2.0F, size.y / 2.0F}};
}

/// How far a point of the picture's axes lies before the eye, as a share of the centre's distance.
static float ahead(const camera *eye, vec3s seen) {
    return eye->distance > 0.0F ? 1.0F - seen.raw[2] / eye->distance : 1.0F;
}

projection camera_project(const camera *eye, vec3s point) {
    const vec3s seen = glms_mat4_mulv3(eye->view, point, 1.0F);
    const float share = ahead(eye, seen);
    const float scale = share >= NEAREST * 0.99F ? eye->scale / share : 0.0F;
    return (projection){{eye->middle.x + scale * seen.raw[0], eye->middle.y + scale * seen.raw[1]},
                        scale,
                        eye->distance > 0.0F ? glm_clamp(seen.raw[2] / eye->depth, -1, 1) : 1.0F};
}

bool camera_clip(const camera *eye, vec3s *from, vec3s *to) {
    const float a = ahead(eye, glms_mat4_mulv3(eye->view, *from, 1.0F)) - NEAREST;
    const float b = ahead(eye, glms_mat4_mulv3(eye->view, *to, 1.0F)) - NEAREST;
    if ((a < 0.0F) != (b < 0.0F)) {
        *(a < 0.0F ? from : to) = glms_vec3_lerp(*from, *to, a / (a - b));
    }
    return a >= 0.0F || b >= 0.0F;
}

// A perspective camera.
#include "camera.h"

void orbit_move(orbit *o, float yaw, float pitch, float zoom) {
    o->yaw += yaw;
    o->pitch = glm_clamp(o->pitch + pitch, -1.56f, 1.56f);
    o->distance = glm_clamp(o->distance * powf(0.88f, zoom), 0.5f, 1e5f);
}

camera camera_in_orbit(orbit o, bw_vec3 focus) {
    const bw_vec3 position = v3_along(focus, v3_polar(o.yaw, o.pitch), o.distance);
    return (camera){position, focus, v3(0, 0, 1), 0.9f};
}

mat4s camera_view(const camera *c) {
    return glms_lookat(to_glm(c->position), to_glm(c->focus), to_glm(c->up));
}

mat4s camera_projection(const camera *c, float aspect) {
    const float near_plane = fmaxf(0.1f, 0.01f * v3_length(v3_sub(c->focus, c->position)));
    return glms_perspective(c->field_of_view, aspect, near_plane, near_plane * 20000);
}

bw_vec3 camera_ray(const camera *c, float x, float y) {
    const bw_vec3 ahead = v3_unit(v3_sub(c->focus, c->position));
    const bw_vec3 right = v3_unit(v3_cross(ahead, c->up));
    const bw_vec3 aside = v3_along(v3_scale(right, x), v3_cross(right, ahead), y);
    return v3_unit(v3_along(ahead, aside, tanf(c->field_of_view / 2)));
}

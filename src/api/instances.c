// The entry points of instances.h.
#include "world/instances.h"
#include "api/call.h"

#include <cglm/frustum.h>

bw_view bw_view_default(void) {
    return bw_plain_view();
}

void bw_view_set_frustum(bw_view *view, const float view_projection[16]) {
    if (view == NULL || view_projection == NULL) {
        return;
    }
    mat4 matrix = GLM_MAT4_ZERO_INIT;
    vec4 planes[6];
    memcpy(matrix, view_projection, sizeof matrix);
    glm_frustum_planes(matrix, planes);
    view->plane_count = 0;
    for (size_t i = 0; i < BW_COUNT_OF(planes); i++) {
        // An infinite far plane has no normal.
        if (glm_vec3_norm2(planes[i]) > 0.5f) {
            view->planes[view->plane_count++] =
                (bw_plane){{planes[i][0], planes[i][1], planes[i][2]}, planes[i][3]};
        }
    }
}

size_t bw_world_write_instances(bw_world *world, const bw_view *view, void *instances,
                                size_t capacity) {
    bw_call call;
    bw_instance_sink sink;
    const bool good =
        bw_call_begin(&call, world, __func__, BW_READS) &&
        bw_instance_sink_init(&sink, &world->errors, view, &world->env.axes, instances, capacity);
    size_t count = 0;
    if (good) {
        bw_rows_sequence(&world->bullets.rows);
        count = bw_instances_write(&world->bullets, &sink, &world->drawing);
    }
    (void)bw_call_end(&call, good);
    return count;
}

bw_ranges bw_world_instance_ranges(const bw_world *world) {
    return world != NULL ? (bw_ranges){world->drawing.ranges, world->drawing.range_count}
                         : (bw_ranges){NULL, 0};
}

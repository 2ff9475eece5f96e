// Makes and checks views.
#include "output/instances.h"

#include <string.h>

/// A buffer of more matrices than this does not stay in the cache anyway. Streaming halves the
/// cost of such a one, and doubles that of a smaller one.
#define MOST_CACHED 131072u

/// Checks that an attribute lies after the layout and within the stride, and clear of the others.
static bool check_attribute(bw_errors *errors, const bw_view *view, uint32_t layout_size,
                            size_t index) {
    static const char names[][24] = {"view.color_offset", "view.age_offset", "view.id_offset",
                                     "view.user_data_offset"};
    const uint32_t sizes[] = {view->color_format == BW_COLOR_FLOATS ? 16 : 4, sizeof(float),
                              sizeof(bw_bullet_id), sizeof(uint64_t)};
    const uint32_t offsets[] = {view->color_offset, view->age_offset, view->id_offset,
                                view->user_data_offset};
    const uint32_t offset = offsets[index];
    if (offset == BW_NO_ATTRIBUTE) {
        return true;
    }
    bool fits = offset % 4 == 0 && offset >= layout_size && offset <= view->stride - sizes[index];
    for (size_t other = 0; other < index; other++) {
        fits = fits &&
               (offsets[other] >= offset + sizes[index] || offsets[other] + sizes[other] <= offset);
    }
    if (!fits) {
        bw_refuse(errors, BW_ERROR_ARGUMENT,
                  "%s is %u, but must be a multiple of 4 with %u bytes to itself between the "
                  "layout's %u and the stride of %u",
                  names[index], offset, sizes[index], layout_size, view->stride);
    }
    return fits;
}

static bool prepare_plane(bw_errors *errors, bw_plane *plane) {
    if (!bw_check_direction(errors, "a plane's normal", plane->normal) ||
        !bw_check_number(errors, "a plane's offset", (double)plane->offset)) {
        return false;
    }
    const double factor = 1.0 / bw_length(bw_vec_from(plane->normal));
    *plane = (bw_plane){bw_vec3_from(bw_scale(bw_vec_from(plane->normal), factor)),
                        (float)((double)plane->offset * factor)};
    return true;
}

uint32_t bw_layout_floats(bw_layout layout) {
    static const uint32_t floats[] = {[BW_LAYOUT_4X4] = 16,
                                      [BW_LAYOUT_3X4] = 12,
                                      [BW_LAYOUT_2D] = 6,
                                      [BW_LAYOUT_SPHERE] = 4,
                                      [BW_LAYOUT_2X4] = 8};
    return floats[layout];
}

static bool prepare_view(bw_errors *errors, bw_view *view) {
    if (!bw_check_count(errors, "view.layout", view->layout, 0, BW_LAYOUT_2X4)) {
        return false;
    }
    const uint32_t size = bw_layout_floats((bw_layout)view->layout) * (uint32_t)sizeof(float);
    bool good =
        bw_check_stride(errors, "view.stride", view->stride, size) &&
        bw_check_range(errors, "view.interpolation", (double)view->interpolation, 0.0, 1.0) &&
        bw_check_vec3(errors, "view.camera", view->camera) &&
        bw_check_vec3(errors, "view.observer_velocity", view->observer_velocity) &&
        bw_check_count(errors, "view.plane_count", view->plane_count, 0,
                       BW_COUNT_OF(view->planes)) &&
        bw_check_count(errors, "view.color_format", view->color_format, 0, BW_COLOR_FLOATS) &&
        bw_check_reserved(errors, "view", view->reserved, sizeof view->reserved);
    view->stride = view->stride != 0 ? view->stride : size;
    for (size_t i = 0; good && i < 4; i++) {
        good = check_attribute(errors, view, size, i);
    }
    for (uint32_t i = 0; good && i < view->plane_count; i++) {
        good = prepare_plane(errors, &view->planes[i]);
    }
    return good;
}

bool bw_instance_sink_init(bw_instance_sink *sink, bw_errors *errors, const bw_view *view,
                           const bw_axes *axes, void *instances, size_t capacity) {
    *sink = (bw_instance_sink){.view = view != NULL ? *view : bw_plain_view(),
                               .axes = {bw_vec3_from(axes->forward),
                                        bw_vec3_from(bw_cross(axes->up, axes->forward)),
                                        bw_vec3_from(axes->up)},
                               .has_own_axes = axes->basis.w != 1.0,
                               .instances = instances,
                               .capacity = capacity};
    const bw_view *const own = &sink->view;
    sink->has_attributes = (own->color_offset & own->age_offset & own->id_offset &
                            own->user_data_offset) != BW_NO_ATTRIBUTE;
    return prepare_view(errors, &sink->view) &&
           bw_check_array(errors, "instances", instances, capacity) &&
           bw_check_count(errors, "the address of instances, modulo 4,", (uintptr_t)instances % 4,
                          0, 0);
}

void bw_instance_sink_expect(bw_instance_sink *sink, size_t count) {
    const bw_view *const view = &sink->view;
    const bool is_packed = (view->layout == BW_LAYOUT_4X4 && view->stride == 64) ||
                           (view->layout == BW_LAYOUT_2X4 && view->stride == 32) ||
                           bw_view_is_sprite(view);
    sink->is_large = count > MOST_CACHED;
    sink->streams = sink->is_large && (uintptr_t)sink->instances % 16 == 0 && is_packed;
}

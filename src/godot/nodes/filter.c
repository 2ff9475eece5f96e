// Reads the dictionary that says which bullets a method is for.
#include "filter.h"
#include "binding/fields.h"

static bool read_types(const world_node *self, gd_value one, gd_value several, bw_filter *filter) {
    const size_t listed = gd_is_null(several) ? 0 : gd_size(several);
    if (!gd_is_null(several) && listed == 0) {
        return gd_error("a filter's types are empty: leave them out to pick every type");
    }
    bw_bullet_type_id *types = gd_scratch(listed + 1, sizeof *types);
    filter->types = types;
    for (size_t i = 0; i < listed + !gd_is_null(one); i++) {
        types[filter->type_count++] =
            simulation_find_type(&self->sim, i < listed ? gd_at(several, i) : one);
        if (types[i].generation == 0) {
            return false;
        }
    }
    return true;
}

bool read_region(const world_node *self, const char *owner, gd_value resource, gd_value transform,
                 bw_shape *shape, bw_transform *pose) {
    const placement place = space_place(&self->space, transform);
    const shape_outline outline = read_outline(resource, place.stretch);
    if (gd_true(resource) &&
        (outline.shape.kind == BW_SHAPE_MESH || outline.shape.kind == BW_SHAPE_NONE)) {
        return GD_ERROR("a %s's shape is a circle, sphere, rectangle, box, capsule or boundary",
                        owner);
    }
    *shape = outline.shape;
    *pose = offset_pose(place.pose, outline.offset);
    return true;
}

bool read_filter(const world_node *self, gd_value given, bw_filter *filter) {
    enum { SHAPE, TRANSFORM, TYPE, TYPES, TEAM, EXCEPT_TEAM, OPTION_COUNT };
    static const gd_field fields[] = {{"shape", GD(OBJECT), GD_HINT_RESOURCE, "Shape#D"},
                                      {"transform", GD_TRANSFORM},
                                      {"type", GD(STRING)},
                                      {"types", GD(PACKED_STRING_ARRAY)},
                                      {"team", GD(INT)},
                                      {"except_team", GD(INT)},
                                      {0}};
    gd_value options[OPTION_COUNT];
    if (!self || !gd_read_options(given, fields, self->base.is_2d, options)) {
        return false;
    }
    *filter = bw_filter_default();
    filter->team = to_count(options[TEAM]);
    filter->except_team = to_count(options[EXCEPT_TEAM]);
    return read_region(self, "filter", options[SHAPE], options[TRANSFORM], &filter->region,
                       &filter->transform) &&
           read_types(self, options[TYPE], options[TYPES], filter);
}

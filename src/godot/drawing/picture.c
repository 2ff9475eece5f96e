// Draws a world: its trails, then its beams, then its bullets.
#include "picture.h"
#include "looks.h"

static void add_root(picture *self, gd_value node, const world_space *space) {
    enum { INTERNAL_BACK = 2 };
    self->canvas.is_2d = space->is_2d;
    gd_keep(&self->canvas.root, gd_new(space->is_2d ? "Node2D" : "Node3D"));
    if (space->is_2d) {
        const float scale[] = {space->unit, -space->unit};
        gd_set(self->canvas.root, "scale", gd_from(GD(VECTOR2), scale));
    }
    GD_CALL(node, "add_child", self->canvas.root, gd_bool(false), gd_int(INTERNAL_BACK));
    ribbons_open(&self->trails, &self->canvas);
    ribbons_open(&self->beams, &self->canvas);
}

static bw_vec3 find_camera(gd_value node, const world_space *space) {
    if (space->is_2d) {
        return (bw_vec3){0, 0, (float)BW_MAX_MAGNITUDE / 2};
    }
    const gd_value viewport =
        gd_is_editor() ? gd_call(gd_singleton("EditorInterface"), "get_editor_viewport_3d")
                       : gd_call(node, "get_viewport");
    const gd_value position = gd_get(gd_call(viewport, "get_camera_3d"), "global_position");
    return point_in(space, gd_as(position, GD(VECTOR3)));
}

void picture_draw(picture *self, gd_value node, const simulation *sim, const world_space *space,
                  float moment) {
    if (!gd_true(self->canvas.root)) {
        picture_clear(self);
        add_root(self, node, space);
    }
    const uint64_t fingerprint = looks_fingerprint(self->trail_looks);
    if (fingerprint != self->trail_fingerprint) {
        style_trails(sim, self->trail_looks);
        self->trail_fingerprint = fingerprint;
    }
    bw_view view = bw_view_default();
    view.interpolation = moment;
    view.camera = find_camera(node, space);
    draw_trails(&self->trails, &self->canvas, sim, self->trail_material, view.camera);
    draw_beams(&self->beams, &self->canvas, sim, self->beam_material, view.camera);
    batches_draw(&self->bullets, &self->canvas, sim, self->looks, view);
}

void picture_clear(picture *self) {
    batches_release(&self->bullets);
    ribbons_release(&self->trails);
    ribbons_release(&self->beams);
    gd_set(self->canvas.root, "visible", gd_bool(false));
    gd_call(self->canvas.root, "queue_free"); // Its parent may be busy with its children.
    canvas_release(&self->canvas);
    self->trail_fingerprint = 0;
}

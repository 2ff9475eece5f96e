// Creates, moves, names and removes the targets of a scene.
#include "file/scene/targets.h"

#include "file/formulas.h"

bw_rotation bw_axis_angle_rotation(bw_axis_angle turn, double factor) {
    const bw_vec axis = bw_unit_or(bw_vec_from(turn.axis), bw_vec_of(0.0, 0.0, 1.0));
    return bw_rotation_about(axis, turn.angle * factor);
}

bw_transform bw_trajectory_at(const bw_trajectory *trajectory, double time) {
    const bw_pose pose = {
        bw_add_scaled(bw_add(bw_vec_from(trajectory->position), bw_vec_from(trajectory->move)),
                      bw_vec_from(trajectory->velocity), time),
        bw_rotation_mul(bw_axis_angle_rotation(trajectory->spin, time),
                        bw_axis_angle_rotation(trajectory->rotation, 1.0))};
    return bw_transform_from(pose);
}

bool bw_trajectory_moves(const bw_file *file, const bw_trajectory *trajectory) {
    return !bw_vec3_is_zero(trajectory->velocity) || trajectory->spin.angle != 0.0 ||
           bw_model_find_formula(file, trajectory, sizeof *trajectory);
}

static bw_transform bound_transform(bw_binding binding, const bw_trajectory *home, double time) {
    bw_trajectory trajectory = *home;
    bw_bound_numbers(binding, home, sizeof trajectory, time, &trajectory);
    return bw_trajectory_at(&trajectory, time);
}

static bool is_flat(const bw_file *file, const float *length) {
    return *length <= BW_THINNEST_BOX && !bw_model_find_formula(file, length, sizeof *length);
}

void bw_deepen_flat_box(const bw_file *file, const bw_shape *home, bw_shape *box) {
    if (box->kind == BW_SHAPE_BOX) {
        const bw_vec3 size = box->size;
        const float depth = fminf(size.x + size.y + size.z, (float)BW_MAX_MAGNITUDE);
        box->size = (bw_vec3){is_flat(file, &home->size.x) ? depth : size.x,
                              is_flat(file, &home->size.y) ? depth : size.y,
                              is_flat(file, &home->size.z) ? depth : size.z};
    }
}

static bw_shape bound_shape(const bw_scene_targets *targets, const bw_shape *home, bw_shape shape) {
    if (shape.hollow) { // A flat one is an outline.
        bw_deepen_flat_box(targets->binding.file, home, &shape);
    }
    return shape.kind == BW_SHAPE_MESH ? bw_shape_mesh(targets->meshes[shape.mesh.index]) : shape;
}

static void mesh_set_name(const bw_scene_targets *targets, char name[BW_MAX_NAME + 1]) {
    bw_binding_set_name(name, "scene of ", targets->binding.file->name);
}

static bool create_meshes(bw_scene_targets *targets, bw_mistakes *mistakes) {
    bw_world *world = targets->binding.world;
    const bw_array *list = &targets->binding.file->scene.meshes;
    const bw_model_mesh *meshes = list->items;
    char name[BW_MAX_NAME + 1];
    mesh_set_name(targets, name);
    if (bw_set_begin(world, name) != BW_OK) {
        return bw_mistake_refusal(mistakes, meshes->place, world, "set", name);
    }
    for (size_t i = 0; i < list->count; i++) {
        targets->meshes[i] = bw_mesh_create(world, &meshes[i].def);
        if (targets->meshes[i].generation == 0) {
            bw_mistake_refusal(mistakes, meshes[i].place, world, "a mesh of the", name);
            (void)bw_set_cancel(world);
            return false;
        }
    }
    return bw_set_commit(world) == BW_OK ||
           bw_mistake_refusal(mistakes, meshes->place, world, "set", name);
}

static bool create_part(bw_scene_targets *targets, bw_target_id target, uint32_t number,
                        bw_mistakes *mistakes) {
    const bw_model_part *part = (bw_model_part *)targets->binding.file->scene.parts.items + number;
    bw_part_def def = part->def;
    bw_bound_numbers(targets->binding, &part->home->def, sizeof def, 0.0, &def);
    def.shape = bound_shape(targets, &part->home->def.shape, def.shape);
    def.groups = bw_bound_groups(targets->binding, def.groups);
    def.transform = bound_transform(targets->binding, &part->home->trajectory, 0.0);
    const bw_part_id id = bw_part_create(targets->binding.world, target, &def);
    if (id.generation == 0) {
        return bw_mistake_refusal(mistakes, part->place, targets->binding.world, "part",
                                  part->name);
    }
    targets->parts[number] = id;
    targets->part_numbers[id.index] = number;
    return true;
}

static bool create_target(bw_scene_targets *targets, const bw_model_target *target,
                          bw_mistakes *mistakes) {
    bw_model_target bound = *target;
    bw_bound_numbers(targets->binding, target, sizeof bound, 0.0, &bound);
    bw_target_def def = bound.def;
    def.shape = bound_shape(targets, &target->def.shape, def.shape);
    def.groups = bw_bound_groups(targets->binding, def.groups);
    def.transform = bound_transform(targets->binding, &target->trajectory, 0.0);
    const bw_target_id id = bw_target_create(targets->binding.world, &def);
    if (id.generation == 0) {
        return bw_mistake_refusal(mistakes, target->place, targets->binding.world, "target",
                                  target->name);
    }
    if (bound.invulnerable > 0.0) {
        (void)bw_target_set_invulnerable(targets->binding.world, id, bound.invulnerable);
    }
    targets->target_numbers[id.index] = targets->target_count;
    targets->ids[targets->target_count++] = id;
    for (uint32_t i = 0; i < target->part_count; i++) {
        if (!create_part(targets, id, target->first_part + i, mistakes)) {
            return false;
        }
    }
    return true;
}

bool bw_scene_targets_create(bw_scene_targets *targets, bw_mistakes *mistakes) {
    const bw_model_scene *model = &targets->binding.file->scene;
    bool is_created = model->meshes.count == 0 || create_meshes(targets, mistakes);
    for (uint32_t i = 0; is_created && i < model->target_count; i++) {
        is_created = create_target(targets, &model->targets[i], mistakes);
    }
    return is_created;
}

void bw_scene_targets_move(const bw_scene_targets *targets, bw_span step) {
    const double time = bw_seconds_from(step.end);
    bw_world *world = targets->binding.world;
    const bw_model_scene *model = &targets->binding.file->scene;
    const bw_model_part *parts = model->parts.items;
    for (uint32_t i = 0; i < targets->target_count; i++) {
        const bw_model_target *target = &model->targets[i];
        if (!bw_target_is_alive(world, targets->ids[i])) {
            continue;
        }
        const bw_trajectory *way = &target->trajectory;
        if (bw_trajectory_moves(targets->binding.file, way)) {
            const bool jumps = bw_bound_numbers_jump(targets->binding, way, sizeof *way, step);
            (void)(jumps ? bw_target_teleport : bw_target_move)(
                world, targets->ids[i], bound_transform(targets->binding, way, time));
        }
        for (uint32_t k = target->first_part; k < target->first_part + target->part_count; k++) {
            way = &parts[k].home->trajectory;
            if (bw_trajectory_moves(targets->binding.file, way)) {
                (void)bw_part_move(world, targets->parts[k],
                                   bound_transform(targets->binding, way, time));
            }
        }
    }
}

bw_target_id bw_scene_targets_id(const bw_scene_targets *targets, bw_target_id id) {
    return id.generation ? targets->ids[id.index] : id;
}

bw_part_id bw_scene_targets_part_id(const bw_scene_targets *targets, bw_part_id id) {
    return id.generation ? targets->parts[id.index] : id;
}

bool bw_scene_targets_open(bw_scene_targets *targets, bw_binding binding, bw_store *store) {
    targets->binding = binding;
    const bw_model_scene *model = &targets->binding.file->scene;
    const bw_world_def world = bw_world_get_def(targets->binding.world);
    targets->target_slots = model->target_count ? world.max_targets : 0;
    targets->part_slots = model->parts.count ? world.max_parts : 0;
    targets->ids = bw_store_take(store, model->target_count, sizeof *targets->ids);
    targets->parts = bw_store_take(store, model->parts.count, sizeof *targets->parts);
    targets->meshes = bw_store_take(store, model->meshes.count + 1, sizeof *targets->meshes);
    targets->target_numbers = bw_store_take(store, targets->target_slots, sizeof(uint32_t));
    targets->part_numbers = bw_store_take(store, targets->part_slots, sizeof(uint32_t));
    return targets->ids && targets->parts && targets->meshes && targets->target_numbers &&
           targets->part_numbers;
}

void bw_scene_targets_close(const bw_scene_targets *targets) {
    bw_world *world = targets->binding.world;
    for (uint32_t i = 0; i < targets->target_count; i++) {
        if (bw_target_is_alive(world, targets->ids[i])) {
            (void)bw_target_remove(world, targets->ids[i]);
        }
    }
    if (targets->meshes && targets->meshes[0].generation != 0) {
        char name[BW_MAX_NAME + 1];
        mesh_set_name(targets, name);
        (void)bw_set_remove(world, name);
    }
}

bw_target_id bw_scene_targets_find(const bw_scene_targets *targets, const char *name) {
    const uint32_t number = bw_lookup_find(&targets->binding.file->names[BW_SECTION_TARGETS], name);
    return number < targets->target_count ? targets->ids[number] : (bw_target_id){0};
}

const char *bw_scene_targets_name(const bw_scene_targets *targets, bw_target_id target) {
    if (target.generation == 0 || target.index >= targets->target_slots) {
        return NULL;
    }
    const uint32_t number = targets->target_numbers[target.index];
    const bw_target_id own = targets->ids[number];
    const bool is_own = BW_SAME_ID(own, target);
    return is_own ? targets->binding.file->scene.targets[number].name : NULL;
}

const char *bw_scene_targets_part_name(const bw_scene_targets *targets, bw_part_id part) {
    if (part.generation == 0 || part.index >= targets->part_slots) {
        return NULL;
    }
    const uint32_t number = targets->part_numbers[part.index];
    const bw_part_id own = targets->parts[number];
    const bw_model_part *parts = targets->binding.file->scene.parts.items;
    return BW_SAME_ID(own, part) ? parts[number].name : NULL;
}

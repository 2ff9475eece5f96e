// Creates, moves, names and removes the targets of a scene.
#include "props.h"

bw_rotation bw_turning_rotation(bw_turning turning, double factor) {
    const bw_vec axis = bw_unit_or(bw_vec_from(turning.axis), bw_vec_of(0.0, 0.0, 1.0));
    return bw_rotation_about(axis, turning.angle * factor);
}

bw_transform bw_placement_at(const bw_placement *placement, double time) {
    const bw_pose pose = {
        bw_add_scaled(bw_vec_from(placement->position), bw_vec_from(placement->velocity), time),
        bw_rotation_mul(bw_turning_rotation(placement->spin, time),
                        bw_turning_rotation(placement->rotation, 1.0))};
    return bw_transform_from(pose);
}

static bool moves(const bw_placement *placement) {
    return !bw_vec3_is_zero(placement->velocity) || placement->spin.angle != 0.0;
}

static bw_shape bound_shape(const bw_props *props, bw_shape shape) {
    return shape.kind == BW_SHAPE_MESH ? bw_shape_mesh(props->meshes[shape.mesh.index]) : shape;
}

static void mesh_set_name(const bw_props *props, char name[BW_MAX_NAME + 1]) {
    bw_binding_set_name(name, "scene of ", props->binding.file->name);
}

static bool create_meshes(bw_props *props, bw_mistakes *mistakes) {
    bw_world *world = props->binding.world;
    const bw_growing *list = &props->binding.file->scene.meshes;
    const bw_model_mesh *meshes = list->items;
    char name[BW_MAX_NAME + 1];
    mesh_set_name(props, name);
    if (bw_set_begin(world, name) != BW_OK) {
        return bw_mistake_refusal(mistakes, meshes->place, world, "set", name);
    }
    for (size_t i = 0; i < list->count; i++) {
        props->meshes[i] = bw_mesh_create(world, &meshes[i].def);
        if (props->meshes[i].generation == 0) {
            bw_mistake_refusal(mistakes, meshes[i].place, world, "a mesh of the", name);
            (void)bw_set_cancel(world);
            return false;
        }
    }
    return bw_set_commit(world) == BW_OK ||
           bw_mistake_refusal(mistakes, meshes->place, world, "set", name);
}

static bool create_part(bw_props *props, bw_target_id target, uint32_t number,
                        bw_mistakes *mistakes) {
    const bw_model_part *part = (bw_model_part *)props->binding.file->scene.parts.items + number;
    bw_part_def def = part->def;
    def.shape = bound_shape(props, def.shape);
    def.transform = bw_placement_at(&part->placement, 0.0);
    const bw_part_id id = bw_part_create(props->binding.world, target, &def);
    if (id.generation == 0) {
        return bw_mistake_refusal(mistakes, part->place, props->binding.world, "part", part->name);
    }
    props->parts[number] = id;
    props->part_numbers[id.index] = number;
    return true;
}

static bool create_target(bw_props *props, const bw_model_target *target, bw_mistakes *mistakes) {
    bw_target_def def = target->def;
    def.shape = bound_shape(props, def.shape);
    def.groups = bw_bound_groups(props->binding, def.groups);
    def.transform = bw_placement_at(&target->placement, 0.0);
    const bw_target_id id = bw_target_create(props->binding.world, &def);
    if (id.generation == 0) {
        return bw_mistake_refusal(mistakes, target->place, props->binding.world, "target",
                                  target->name);
    }
    props->target_numbers[id.index] = props->target_count;
    props->targets[props->target_count++] = id;
    for (uint32_t i = 0; i < target->part_count; i++) {
        if (!create_part(props, id, target->first_part + i, mistakes)) {
            return false;
        }
    }
    return true;
}

bool bw_props_create(bw_props *props, bw_mistakes *mistakes) {
    const bw_model_scene *model = &props->binding.file->scene;
    bool is_created = model->meshes.count == 0 || create_meshes(props, mistakes);
    for (uint32_t i = 0; is_created && i < model->target_count; i++) {
        is_created = create_target(props, &model->targets[i], mistakes);
    }
    return is_created;
}

void bw_props_move(const bw_props *props, double time) {
    bw_world *world = props->binding.world;
    const bw_model_scene *model = &props->binding.file->scene;
    const bw_model_part *parts = model->parts.items;
    for (uint32_t i = 0; i < props->target_count; i++) {
        const bw_model_target *target = &model->targets[i];
        if (!bw_target_is_alive(world, props->targets[i])) {
            continue;
        }
        if (moves(&target->placement)) {
            (void)bw_target_move(world, props->targets[i],
                                 bw_placement_at(&target->placement, time));
        }
        for (uint32_t k = target->first_part; k < target->first_part + target->part_count; k++) {
            if (moves(&parts[k].placement)) {
                (void)bw_part_move(world, props->parts[k],
                                   bw_placement_at(&parts[k].placement, time));
            }
        }
    }
}

bw_target_id bw_props_target(const bw_props *props, bw_target_id id) {
    return id.generation ? props->targets[id.index] : id;
}

bw_part_id bw_props_part(const bw_props *props, bw_part_id id) {
    return id.generation ? props->parts[id.index] : id;
}

bool bw_props_open(bw_props *props, bw_binding binding, bw_store *store) {
    props->binding = binding;
    const bw_model_scene *model = &props->binding.file->scene;
    const bw_world_def world = bw_world_get_def(props->binding.world);
    props->target_slots = model->target_count ? world.max_targets : 0;
    props->part_slots = model->parts.count ? world.max_parts : 0;
    props->targets = bw_store_take(store, model->target_count, sizeof *props->targets);
    props->parts = bw_store_take(store, model->parts.count, sizeof *props->parts);
    props->meshes = bw_store_take(store, model->meshes.count + 1, sizeof *props->meshes);
    props->target_numbers = bw_store_take(store, props->target_slots, sizeof(uint32_t));
    props->part_numbers = bw_store_take(store, props->part_slots, sizeof(uint32_t));
    return props->targets && props->parts && props->meshes && props->target_numbers &&
           props->part_numbers;
}

void bw_props_close(const bw_props *props) {
    bw_world *world = props->binding.world;
    for (uint32_t i = 0; i < props->target_count; i++) {
        if (bw_target_is_alive(world, props->targets[i])) {
            (void)bw_target_remove(world, props->targets[i]);
        }
    }
    if (props->meshes && props->meshes[0].generation != 0) {
        char name[BW_MAX_NAME + 1];
        mesh_set_name(props, name);
        (void)bw_set_remove(world, name);
    }
}

bw_target_id bw_props_find_target(const bw_props *props, const char *name) {
    const uint32_t number = bw_lookup_find(&props->binding.file->names[BW_SECTION_TARGETS], name);
    return number < props->target_count ? props->targets[number] : (bw_target_id){0};
}

const char *bw_props_target_name(const bw_props *props, bw_target_id target) {
    if (target.generation == 0 || target.index >= props->target_slots) {
        return NULL;
    }
    const uint32_t number = props->target_numbers[target.index];
    const bw_target_id own = props->targets[number];
    const bool is_own = own.index == target.index && own.generation == target.generation;
    return is_own ? props->binding.file->scene.targets[number].name : NULL;
}

const char *bw_props_part_name(const bw_props *props, bw_part_id part) {
    if (part.generation == 0 || part.index >= props->part_slots) {
        return NULL;
    }
    const uint32_t number = props->part_numbers[part.index];
    const bw_part_id own = props->parts[number];
    const bw_model_part *parts = props->binding.file->scene.parts.items;
    return own.index == part.index && own.generation == part.generation ? parts[number].name : NULL;
}

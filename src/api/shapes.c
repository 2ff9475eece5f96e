// The entry points of shapes.h.
#include "api/call.h"

bw_shape bw_shape_sphere(float radius) {
    return (bw_shape){.kind = BW_SHAPE_SPHERE, .radius = radius};
}

bw_shape bw_shape_box(float x, float y, float z) {
    return (bw_shape){.kind = BW_SHAPE_BOX, .size = {x, y, z}};
}

bw_shape bw_shape_capsule(bw_vec3 from, bw_vec3 to, float radius) {
    return (bw_shape){.kind = BW_SHAPE_CAPSULE, .radius = radius, .from = from, .to = to};
}

bw_shape bw_shape_plane(bw_vec3 normal) {
    return (bw_shape){.kind = BW_SHAPE_PLANE, .normal = normal};
}

bw_shape bw_shape_mesh(bw_mesh_id mesh) {
    return (bw_shape){.kind = BW_SHAPE_MESH, .mesh = mesh};
}

bw_shape bw_shape_host(float radius) {
    return (bw_shape){.kind = BW_SHAPE_HOST, .radius = radius};
}

bw_mesh_def bw_mesh_def_default(void) {
    return (bw_mesh_def){.name = NULL};
}

size_t bw_mesh_memory_size(uint32_t triangle_count) {
    return bw_mesh_bytes(triangle_count);
}

bw_mesh_id bw_mesh_create(bw_world *world, const bw_mesh_def *def) {
    bw_call call;
    bw_handle id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_DEFINES)) {
        id = bw_registry_id(&world->meshes,
                            bw_mesh_build(&world->meshes, &world->errors, def, world->set.is_open));
    }
    (void)bw_call_end(&call, id.generation != 0);
    return (bw_mesh_id){id.index, id.generation};
}

bw_mesh_id bw_mesh_find(const bw_world *world, const char *name) {
    const bw_handle id = world != NULL ? bw_registry_find(&world->meshes, name) : (bw_handle){0, 0};
    return (bw_mesh_id){id.index, id.generation};
}

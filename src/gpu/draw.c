// Has the GPU write instances and draw commands into the host's buffers, and reads bullets back.
#include "base/sort.h"
#include "gpu/rounds.h"
#include "output/instances.h"

bw_result bw_gpu_set_model(bw_gpu *gpu, bw_bullet_type_id type, bw_gpu_model model) {
    bw_call call;
    const bool good = bw_gpu_call_begin(&call, gpu, __func__) &&
                      bw_registry_require(&gpu->world->types, &gpu->world->errors, "type",
                                          BW_HANDLE(type)) != BW_NONE;
    if (good) {
        gpu->drawing.models[type.index] = (bw_type_model){type.generation, model};
    }
    return bw_call_end(&call, good);
}

static bw_gpu_command command_for(const bw_gpu_drawing *drawing, bw_bullet_type_id type,
                                  uint32_t version) {
    const bw_type_model *const given = &drawing->models[type.index];
    const bw_gpu_model model =
        given->generation == type.generation ? given->model : (bw_gpu_model){.count = 4};
    return (bw_gpu_command){.count = model.count,
                            .first = model.first,
                            .base_vertex = (uint32_t)model.base_vertex,
                            .is_indexed = model.indexed,
                            .version = version};
}

/// Gives each type in flight a command, in draw order, and uploads those.
static void lay_out(bw_gpu *gpu) {
    const bw_registry *const registry = &gpu->world->types;
    const bw_index_set *const in_flight = &gpu->types.in_flight;
    bw_gpu_drawing *const drawing = &gpu->drawing;
    uint64_t *const order = gpu->world->drawing.order;
    drawing->draw_count = 0;
    for (uint32_t i = bw_index_set_next(in_flight, 0); i != BW_NONE;
         i = bw_index_set_next(in_flight, i + 1)) {
        order[drawing->draw_count++] = (uint64_t)bw_draw_rank(registry, i) << 32 | i;
    }
    bw_sort(order, gpu->world->drawing.spare, drawing->draw_count);
    for (uint32_t i = 0; i < drawing->draw_count; i++) {
        const uint32_t version = (uint32_t)order[i];
        const bw_bullet_def *const def = &bw_type_at(registry, version)->def;
        const bw_bullet_type_id type = bw_type_id(registry, version);
        drawing->places[version] = i;
        drawing->commands[i] = command_for(drawing, type, version);
        drawing->draws[i] = (bw_gpu_draw){.type = type,
                                          .user_data = def->user_data,
                                          .offset = i * BW_GPU_COMMAND_SIZE,
                                          .color = def->color};
    }
    bw_upload_table(gpu->device, gpu->constants.commands, drawing->commands,
                    drawing->draw_count * sizeof(bw_gpu_command));
    bw_upload_table(gpu->device, gpu->constants.command_places, drawing->places,
                    gpu->types.end * sizeof(uint32_t));
}

static void set_view(bw_gpu_constants *constants, const bw_instance_sink *sink) {
    const bw_view *const view = &sink->view;
    constants->moment =
        bw_span_moment((bw_span){constants->start, constants->end}, (double)view->interpolation);
    for (uint32_t i = 0; i < view->plane_count; i++) {
        const bw_plane plane = view->planes[i];
        constants->planes[i] =
            (bw_quat){plane.normal.x, plane.normal.y, plane.normal.z, plane.offset};
    }
    constants->plane_count = view->plane_count;
    constants->float_count = bw_layout_floats((bw_layout)view->layout);
    constants->format = view->layout;
    constants->camera = view->camera;
    constants->stride = view->stride;
    constants->observer_velocity = view->observer_velocity;
    constants->has_attributes = sink->has_attributes;
    constants->color_offset = view->color_offset;
    constants->age_offset = view->age_offset;
    constants->id_offset = view->id_offset;
    constants->user_data_offset = view->user_data_offset;
}

static bool write_instances(bw_gpu *gpu, const bw_instance_sink *sink, bw_vulkan_range instances,
                            bw_vulkan_range commands) {
    bw_device *const device = gpu->device;
    bw_gpu_catch_up(gpu);
    const uint32_t bullets = gpu->slots.ring.taken.count;
    const uint32_t draws = gpu->types.in_flight.count;
    const bw_output outputs[2] = {{instances, (uint64_t)bullets * sink->view.stride, "instances"},
                                  {commands, (uint64_t)draws * BW_GPU_COMMAND_SIZE, "commands"}};
    if (!device->calls.take_outputs(device, outputs)) {
        return false;
    }
    set_view(&gpu->constants, sink);
    lay_out(gpu);
    if (draws > 0) {
        device->calls.bind_output(device, BW_BINDING_EXCHANGE, 1);
        bw_gpu_run(gpu, BW_PROGRAM_COMMAND, (bw_gpu_launch){.count = draws},
                   bw_groups_for(draws, BW_GROUP_SIZE));
    }
    if (bullets > 0) {
        device->calls.bind_output(device, BW_BINDING_STATE, 0);
        bw_gpu_run_pages(gpu, gpu->trees.pool.taken.count > 0 ? BW_PROGRAM_WRITE_ALL
                                                              : BW_PROGRAM_WRITE_FREE);
    }
    return true;
}

static bool check_request(const bw_gpu *gpu, const bw_view *view, bool is_vulkan) {
    bw_errors *const errors = &gpu->world->errors;
    if (is_vulkan != (gpu->device->calls.begin_frame != NULL)) {
        bw_refuse(errors, BW_ERROR_STATE, "the GPU is on %s", is_vulkan ? "OpenGL" : "Vulkan");
    } else if (view->oldest_first) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the GPU lacks view.oldest_first");
    } else if (view->color_format != BW_COLOR_BYTES) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the GPU lacks BW_COLOR_FLOATS");
    } else {
        return true;
    }
    return false;
}

static bool request(bw_gpu *gpu, const bw_view *view, bw_vulkan_range instances,
                    bw_vulkan_range commands, bool is_vulkan) {
    bw_instance_sink sink;
    if (!bw_instance_sink_init(&sink, &gpu->world->errors, view, &gpu->world->env.axes, NULL, 0) ||
        !check_request(gpu, &sink.view, is_vulkan) || !bw_gpu_enter(gpu)) {
        return false;
    }
    const bool good = write_instances(gpu, &sink, instances, commands);
    bw_gpu_leave(gpu);
    return good;
}

bw_result bw_gpu_write_instances(bw_gpu *gpu, const bw_view *view, uint32_t instances,
                                 uint32_t commands) {
    bw_call call;
    const bw_vulkan_range names[2] = {{instances, 0, 0}, {commands, 0, 0}};
    const bool good =
        bw_gpu_call_begin(&call, gpu, __func__) && request(gpu, view, names[0], names[1], false);
    return bw_call_end(&call, good);
}

bw_result bw_gpu_write_instances_vulkan(bw_gpu *gpu, const bw_view *view, bw_vulkan_range instances,
                                        bw_vulkan_range commands) {
    bw_call call;
    const bool good =
        bw_gpu_call_begin(&call, gpu, __func__) && request(gpu, view, instances, commands, true);
    return bw_call_end(&call, good);
}

bw_gpu_draws bw_gpu_instance_draws(const bw_gpu *gpu) {
    return gpu != NULL ? (bw_gpu_draws){gpu->drawing.draws, gpu->drawing.draw_count}
                       : (bw_gpu_draws){NULL, 0};
}

static bw_gpu_bullet bullet_from(const bw_gpu *gpu, const bw_gpu_reading *reading) {
    const bw_world *const world = gpu->world;
    bw_gpu_bullet bullet = {bw_gpu_bullet_id(gpu, reading->slot, reading->identity.generation),
                            {.type = bw_type_id(&world->types, reading->tag & BW_TAG_TYPE),
                             .user_data = reading->identity.user_data,
                             .age = bw_seconds_from(world->env.step.end - reading->identity.born),
                             .position = reading->position,
                             .velocity = reading->velocity,
                             .rotation = reading->rotation,
                             .radius = reading->radius,
                             .team = reading->identity.team,
                             .pierces = reading->pierces,
                             .bounces = reading->bounces,
                             .active = reading->is_active}};
    if ((reading->tag & BW_TAG_IN_TREE) != 0) {
        const bw_gpu_arm *const arm = &gpu->trees.arms[gpu->slots.items[reading->slot].arm];
        bullet.state.attack = bw_gpu_attack_id(gpu, bw_owner_attack(arm->owner));
        bullet.state.rotation =
            bw_env_without_basis(&world->env, bw_rotation_from(reading->rotation));
    }
    return bullet;
}

/// Where bullets are being read back to.
typedef struct reader {
    bw_gpu_bullet *bullets;
    size_t capacity, count;
} reader;

/// False if the device is lost.
static bool read_pages(bw_gpu *gpu, bw_gpu_launch launch, reader *to) {
    bw_device *const device = gpu->device;
    const uint32_t spare = gpu->reports.capacity;
    device->calls.bind(device, BW_BINDING_EXCHANGE, BW_BUFFER_REPORTS + spare);
    bw_gpu_run(gpu, BW_PROGRAM_READ, launch, launch.count);
    device->calls.send_report(device, spare);
    const bw_gpu_reading *const readings = device->calls.open_report(device, spare, true);
    if (readings == NULL) {
        return bw_device_check(device);
    }
    for (uint32_t i = 0; i < launch.count * BW_PAGE_SLOTS; i++) {
        if (readings[i].tag != 0 && to->count++ < to->capacity) {
            to->bullets[to->count - 1] = bullet_from(gpu, &readings[i]);
        }
    }
    device->calls.close_report(device, spare);
    return true;
}

static size_t read_bullets(bw_gpu *gpu, reader to) {
    const uint32_t most = (uint32_t)(gpu->spare_size / sizeof(bw_gpu_reading) / BW_PAGE_SLOTS);
    const uint32_t *const pages = gpu->slots.bank_pages;
    bw_gpu_catch_up(gpu);
    for (uint32_t bank = 0; bank < gpu->constants.bank_count; bank++) {
        for (uint32_t first = pages[bank]; first < pages[bank + 1]; first += most) {
            const uint32_t count = bw_min_u32(pages[bank + 1] - first, most);
            if (!read_pages(gpu, (bw_gpu_launch){bank, first, count, 0}, &to)) {
                return 0;
            }
        }
    }
    return to.count;
}

size_t bw_gpu_read_bullets(bw_gpu *gpu, bw_gpu_bullet *bullets, size_t capacity) {
    bw_call call;
    size_t count = 0;
    if (bw_gpu_call_begin(&call, gpu, __func__) &&
        bw_check_array(&gpu->world->errors, "bullets", bullets, capacity) &&
        bw_gpu_check_waiting(gpu) && bw_gpu_enter(gpu)) {
        count = read_bullets(gpu, (reader){bullets, capacity, 0});
        bw_gpu_leave(gpu);
    }
    (void)bw_call_end(&call, true);
    return count;
}

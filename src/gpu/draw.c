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
                                  uint32_t first) {
    const bw_type_model *const given = &drawing->models[type.index];
    const bw_gpu_model model =
        given->generation == type.generation ? given->model : (bw_gpu_model){.count = 4};
    return (bw_gpu_command){drawing->draw_count,
                            first,
                            {model.count, 0, model.first,
                             model.indexed ? (uint32_t)model.base_vertex : first,
                             model.indexed ? first : 0}};
}

/// Gives each type in flight room for all of its bullets, in draw order. Returns the number of
/// versions covered.
static uint32_t lay_out(bw_gpu *gpu) {
    const bw_slots *const slots = &gpu->slots;
    bw_gpu_drawing *const drawing = &gpu->drawing;
    uint64_t *const order = gpu->world->drawing.order;
    uint32_t versions = 0;
    for (uint32_t count = 0; count < slots->in_flight.count; versions++) {
        drawing->commands[versions] = (bw_gpu_command){.index = BW_NONE};
        if (bw_index_set_has(&slots->in_flight, versions)) {
            order[count++] = (uint64_t)bw_draw_rank(slots->registry, versions) << 32 | versions;
        }
    }
    bw_sort(order, gpu->world->drawing.spare, slots->in_flight.count);
    uint32_t first = 0;
    for (drawing->draw_count = 0; drawing->draw_count < slots->in_flight.count;
         drawing->draw_count++) {
        const uint32_t version = (uint32_t)order[drawing->draw_count];
        const bw_bullet_def *const def = &bw_type_at(slots->registry, version)->def;
        const bw_bullet_type_id type = bw_type_id(slots->registry, version);
        drawing->commands[version] = command_for(drawing, type, first);
        drawing->draws[drawing->draw_count] =
            (bw_gpu_draw){.type = type,
                          .user_data = def->user_data,
                          .offset = drawing->draw_count * BW_GPU_COMMAND_SIZE,
                          .color = def->color};
        first += slots->type_counts[version];
    }
    return versions;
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
    constants->forward = sink->axes[0];
    constants->up = sink->axes[2];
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

static bool write_instances(bw_gpu *gpu, const bw_instance_sink *sink, uint32_t instances,
                            uint32_t commands) {
    bw_errors *const errors = &gpu->world->errors;
    const bw_slots *const slots = &gpu->slots;
    if (!bw_device_bind_output(gpu->device, BW_BINDING_INSTANCES, instances,
                               (uint64_t)slots->ring.taken.count * sink->view.stride, "instances",
                               errors) ||
        !bw_device_bind_output(gpu->device, BW_BINDING_COMMANDS, commands,
                               (uint64_t)slots->in_flight.count * BW_GPU_COMMAND_SIZE, "commands",
                               errors)) {
        return false;
    }
    bw_gpu_flush(gpu);
    set_view(&gpu->constants, sink);
    const uint32_t versions = lay_out(gpu);
    bw_device_upload(gpu->device, BW_BINDING_BATCH, 0, gpu->drawing.commands,
                     versions * sizeof(bw_gpu_command));
    bw_gpu_run(gpu, BW_PROGRAM_COMMAND, versions, BW_GROUP_SIZE);
    bw_gpu_run(gpu,
               gpu->trees.pool.taken.count > 0 ? BW_PROGRAM_WRITE_WITH_TREES : BW_PROGRAM_WRITE,
               slots->pages.count, 1);
    return true;
}

static bool check_request(bw_errors *errors, const bw_view *view, uint32_t instances,
                          uint32_t commands) {
    if (view->oldest_first) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the GPU lacks view.oldest_first");
    } else if (view->color_format != BW_COLOR_BYTES) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the GPU lacks BW_COLOR_FLOATS");
    } else if (instances == commands) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "instances and commands are both the buffer %u",
                  instances);
    }
    return !view->oldest_first && view->color_format == BW_COLOR_BYTES && instances != commands;
}

bw_result bw_gpu_write_instances(bw_gpu *gpu, const bw_view *view, uint32_t instances,
                                 uint32_t commands) {
    bw_call call;
    bw_instance_sink sink;
    bool good =
        bw_gpu_call_begin(&call, gpu, __func__) &&
        bw_instance_sink_init(&sink, &gpu->world->errors, view, &gpu->world->env.axes, NULL, 0) &&
        check_request(&gpu->world->errors, &sink.view, instances, commands) &&
        bw_device_enter(gpu->device, &gpu->world->errors);
    if (good) {
        good = write_instances(gpu, &sink, instances, commands);
        bw_device_leave(gpu->device);
    }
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

static size_t read_bullets(bw_gpu *gpu, bw_gpu_bullet *bullets, size_t capacity) {
    const uint32_t pages = gpu->slots.pages.count;
    const uint32_t most = (uint32_t)(gpu->batch_size / sizeof(bw_gpu_reading) / BW_PAGE_SLOTS);
    size_t count = 0;
    bw_gpu_flush(gpu);
    for (uint32_t page = 0; page < pages; page++) {
        if (page % most == 0) {
            gpu->constants.first_page = page;
            bw_gpu_run(gpu, BW_PROGRAM_READ, bw_min_u32(pages - page, most), 1);
        }
        bw_gpu_reading readings[BW_PAGE_SLOTS];
        bw_device_download(gpu->device, BW_BINDING_BATCH, page % most * sizeof readings, readings,
                           sizeof readings);
        for (uint32_t i = 0; i < BW_PAGE_SLOTS; i++) {
            if (readings[i].tag != 0 && count++ < capacity) {
                bullets[count - 1] = bullet_from(gpu, &readings[i]);
            }
        }
    }
    gpu->constants.first_page = 0;
    return count;
}

size_t bw_gpu_read_bullets(bw_gpu *gpu, bw_gpu_bullet *bullets, size_t capacity) {
    bw_call call;
    size_t count = 0;
    if (bw_gpu_call_begin(&call, gpu, __func__) &&
        bw_check_array(&gpu->world->errors, "bullets", bullets, capacity) &&
        bw_device_enter(gpu->device, &gpu->world->errors)) {
        count = read_bullets(gpu, bullets, capacity);
        bw_device_leave(gpu->device);
    }
    (void)bw_call_end(&call, true);
    return count;
}

// Records uploads, kernels and their barriers into the host's command buffer.
#include "gpu/devices/vulkan.h"

#include <string.h>

/// The most bytes that vkCmdUpdateBuffer takes.
#define MOST_INLINE 65536u

#define OUR_STAGES (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT)
#define OUR_WRITES (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)
#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)

static void record_barrier(bw_vk_device *device, VkPipelineStageFlags from, VkAccessFlags written,
                           VkPipelineStageFlags to, VkAccessFlags accessed) {
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, written, accessed};
    device->vk.CmdPipelineBarrier(device->commands, from, to, 0, 1, &memory, 0, NULL, 0, NULL);
}

static void barrier(bw_device *base) {
    bw_vk_device *const device = bw_vk_own(base);
    if (device->work != BW_VK_NOTHING && base->loss == NULL) {
        record_barrier(device, OUR_STAGES | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, OUR_WRITES,
                       OUR_STAGES | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                       OUR_WRITES | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT |
                           VK_ACCESS_INDIRECT_COMMAND_READ_BIT);
    }
    device->work = BW_VK_NOTHING;
}

/// Launches on different banks share only atomic counts, but validation sees a hazard in those.
static void begin_work(bw_vk_device *device, bw_vk_work work) {
    if (device->work != work || work == BW_VK_KERNELS) {
        barrier(&device->base);
    }
    device->work = work;
}

static void begin_frame(bw_device *base, void *command_buffer) {
    bw_vk_device *const device = bw_vk_own(base);
    device->commands = command_buffer;
    device->frame++;
    device->staged = 0;
    device->writes = 0;
}

static void bind(bw_device *base, uint32_t binding, uint32_t buffer) {
    bw_vk_own(base)->bound[binding] = bw_vk_own(base)->buffers[buffer].set;
}

static bool enter(bw_device *base) {
    if (bw_vk_own(base)->frame == 0) {
        bw_refuse(base->errors, BW_ERROR_STATE, "there is no frame: call bw_gpu_begin_frame first");
        return false;
    }
    bind(base, BW_BINDING_BANK, BW_BUFFER_BANKS);
    bind(base, BW_BINDING_TABLES, BW_BUFFER_TABLES);
    bind(base, BW_BINDING_STATE, BW_BUFFER_STATE);
    bind(base, BW_BINDING_EXCHANGE, BW_BUFFER_BATCH);
    return true;
}

static void leave(bw_device *base) {
    bw_vk_device *const device = bw_vk_own(base);
    barrier(base);
    if (device->has_outputs) {
        record_barrier(device, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                       ANY_ACCESS | VK_ACCESS_HOST_READ_BIT);
    }
    device->has_outputs = false;
}

static void zero(bw_device *base, uint32_t buffer, uint64_t offset, uint64_t size) {
    bw_vk_device *const device = bw_vk_own(base);
    begin_work(device, BW_VK_WRITES);
    device->vk.CmdFillBuffer(device->commands, device->buffers[buffer].buffer, offset, size, 0);
}

/// What does not fit the frame's share of the staging buffer goes in the command buffer itself.
static void upload(bw_device *base, uint32_t buffer, uint64_t offset, const void *data,
                   size_t size) {
    bw_vk_device *const device = bw_vk_own(base);
    const uint64_t share = device->staging.size / device->def.frames_in_flight;
    VkBuffer to = device->buffers[buffer].buffer;
    begin_work(device, BW_VK_WRITES);
    if (size > sizeof(bw_gpu_constants) && size <= share - device->staged) {
        const VkBufferCopy copy = {
            device->frame % device->def.frames_in_flight * share + device->staged, offset, size};
        memcpy((char *)device->staging.mapping + copy.srcOffset, data, size);
        device->vk.CmdCopyBuffer(device->commands, device->staging.buffer, to, 1, &copy);
        device->staged += size;
        return;
    }
    for (size_t done = 0; done < size; done += MOST_INLINE) {
        device->vk.CmdUpdateBuffer(device->commands, to, offset + done,
                                   size - done < MOST_INLINE ? size - done : MOST_INLINE,
                                   (const char *)data + done);
    }
}

static bool check_output(const bw_vk_device *device, const bw_output *output) {
    const bw_vulkan_range *const range = &output->range;
    bw_errors *const errors = device->base.errors;
    if (range->buffer == 0) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s.buffer is null", output->name);
    } else if (range->offset % device->alignment != 0) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s.offset is %.0f, which is no multiple of %.0f",
                  output->name, (double)range->offset, (double)device->alignment);
    } else if (range->size >= VK_WHOLE_SIZE - range->offset) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s.size must be a number of bytes", output->name);
    } else {
        return bw_device_check_output(&device->base, output, range->size);
    }
    return false;
}

static bool check_outputs(const bw_vk_device *device, const bw_output outputs[2]) {
    const bw_vulkan_range a = outputs[0].range;
    const bw_vulkan_range b = outputs[1].range;
    if (!check_output(device, &outputs[0]) || !check_output(device, &outputs[1])) {
        return false;
    }
    if (a.buffer == b.buffer && a.offset < b.offset + b.size && b.offset < a.offset + a.size) {
        bw_refuse(device->base.errors, BW_ERROR_ARGUMENT, "instances and commands overlap");
        return false;
    }
    if (device->writes == BW_GPU_MAX_WRITES) {
        bw_refuse(device->base.errors, BW_ERROR_CAPACITY,
                  "this frame has written instances BW_GPU_MAX_WRITES (%d) times",
                  BW_GPU_MAX_WRITES);
    }
    return device->writes < BW_GPU_MAX_WRITES;
}

static VkDescriptorSet output_set(const bw_vk_device *device, uint32_t output) {
    return device
        ->outputs[device->frame % device->def.frames_in_flight][device->writes - 1][output];
}

static bool take_outputs(bw_device *base, const bw_output outputs[2]) {
    bw_vk_device *const device = bw_vk_own(base);
    if (!check_outputs(device, outputs)) {
        return false;
    }
    device->writes++;
    for (uint32_t i = 0; i < 2; i++) {
        VkDescriptorBufferInfo range = {VK_NULL_HANDLE, outputs[i].range.offset, outputs[i].needed};
        memcpy(&range.buffer, &outputs[i].range.buffer, sizeof(uint64_t));
        if (range.range != 0) {
            bw_vk_describe(device, output_set(device, i), 0, range);
        }
    }
    return true;
}

static void bind_output(bw_device *base, uint32_t binding, uint32_t output) {
    bw_vk_device *const device = bw_vk_own(base);
    if (!device->has_outputs) {
        record_barrier(device, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
    }
    device->has_outputs = true;
    device->bound[binding] = output_set(device, output);
}

static void run(bw_device *base, bw_program program, bw_gpu_launch launch, uint32_t columns,
                uint32_t rows) {
    bw_vk_device *const device = bw_vk_own(base);
    const bw_vk_functions *const vk = &device->vk;
    begin_work(device, BW_VK_KERNELS);
    vk->CmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                        device->pipelines[program]);
    vk->CmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, device->layout, 0,
                              BW_BINDINGS, device->bound, 0, NULL);
    vk->CmdPushConstants(device->commands, device->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                         sizeof launch, &launch);
    if (columns != 0) {
        vk->CmdDispatch(device->commands, columns, rows, 1);
    } else {
        vk->CmdDispatchIndirect(device->commands, device->buffers[BW_BUFFER_STATE].buffer,
                                bw_groups_offset(program, launch.bank));
    }
}

static void send_report(bw_device *base, uint32_t report) {
    bw_vk_device *const device = bw_vk_own(base);
    record_barrier(device, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                   VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    device->ready_at[report] = device->frame + device->def.frames_in_flight;
}

/// Has the host submit the frame so far, after which nothing is in flight.
static bool finish(bw_vk_device *device) {
    barrier(&device->base);
    device->commands = device->def.submit(device->def.context, device->commands);
    if (device->commands == VK_NULL_HANDLE) {
        device->base.loss = "the Vulkan device has been lost";
        return false;
    }
    memset(device->ready_at, 0, sizeof device->ready_at);
    device->staged = 0;
    device->writes = 0;
    return true;
}

static const void *open_report(bw_device *base, uint32_t report, bool wait) {
    bw_vk_device *const device = bw_vk_own(base);
    return device->frame >= device->ready_at[report] || (wait && finish(device))
               ? device->buffers[BW_BUFFER_REPORTS + report].mapping
               : NULL;
}

static void close_report(bw_device *base, uint32_t report) {
    (void)base;
    (void)report;
}

void bw_vk_add_recording(bw_device_calls *calls) {
    calls->begin_frame = begin_frame;
    calls->enter = enter;
    calls->leave = leave;
    calls->zero = zero;
    calls->upload = upload;
    calls->bind = bind;
    calls->take_outputs = take_outputs;
    calls->bind_output = bind_output;
    calls->run = run;
    calls->barrier = barrier;
    calls->send_report = send_report;
    calls->open_report = open_report;
    calls->close_report = close_report;
}

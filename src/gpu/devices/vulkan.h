// The device on Vulkan 1.0: vulkan_setup.c makes its objects, and vulkan.c records its commands.
#ifndef BW_GPU_DEVICES_VULKAN_H
#define BW_GPU_DEVICES_VULKAN_H

#include "gpu/devices/device.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define BW_VK_INSTANCE_FUNCTIONS(X)                                                                \
    X(GetDeviceProcAddr)                                                                           \
    X(GetPhysicalDeviceMemoryProperties)                                                           \
    X(GetPhysicalDeviceProperties)

#define BW_VK_DEVICE_FUNCTIONS(X)                                                                  \
    X(AllocateDescriptorSets)                                                                      \
    X(AllocateMemory)                                                                              \
    X(BindBufferMemory)                                                                            \
    X(CmdBindDescriptorSets)                                                                       \
    X(CmdBindPipeline)                                                                             \
    X(CmdCopyBuffer)                                                                               \
    X(CmdDispatch)                                                                                 \
    X(CmdDispatchIndirect)                                                                         \
    X(CmdFillBuffer)                                                                               \
    X(CmdPipelineBarrier)                                                                          \
    X(CmdPushConstants)                                                                            \
    X(CmdUpdateBuffer)                                                                             \
    X(CreateBuffer)                                                                                \
    X(CreateComputePipelines)                                                                      \
    X(CreateDescriptorPool)                                                                        \
    X(CreateDescriptorSetLayout)                                                                   \
    X(CreatePipelineLayout)                                                                        \
    X(CreateShaderModule)                                                                          \
    X(DestroyBuffer)                                                                               \
    X(DestroyDescriptorPool)                                                                       \
    X(DestroyDescriptorSetLayout)                                                                  \
    X(DestroyPipeline)                                                                             \
    X(DestroyPipelineLayout)                                                                       \
    X(DestroyShaderModule)                                                                         \
    X(FreeMemory)                                                                                  \
    X(GetBufferMemoryRequirements)                                                                 \
    X(MapMemory)                                                                                   \
    X(UpdateDescriptorSets)

#define BW_VK_MEMBER(name) PFN_vk##name name;

typedef struct bw_vk_functions {
    BW_VK_INSTANCE_FUNCTIONS(BW_VK_MEMBER)
    BW_VK_DEVICE_FUNCTIONS(BW_VK_MEMBER)
} bw_vk_functions;

typedef struct bw_vk_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDescriptorSet set; ///< Each binding of a kernel is a set of its own.
    void *mapping;       ///< Of a report, or of the staging buffer.
    uint64_t size;
} bw_vk_buffer;

/// What has been recorded since the last barrier.
typedef enum bw_vk_work { BW_VK_NOTHING, BW_VK_WRITES, BW_VK_KERNELS } bw_vk_work;

typedef struct bw_vk_device {
    bw_device base;
    bw_vk_functions vk;
    bw_vulkan_def def;
    VkPhysicalDeviceMemoryProperties memory;
    uint64_t alignment; ///< Of a storage buffer's offset.

    VkDescriptorSetLayout plain_layout, tables_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    VkPipeline pipelines[BW_PROGRAMS];
    bw_vk_buffer buffers[BW_BUFFERS];
    bw_vk_buffer staging; ///< It has an equal share for each frame in flight.
    VkDescriptorSet outputs[BW_GPU_MAX_FRAMES][BW_GPU_MAX_WRITES][2];

    VkCommandBuffer commands;
    uint64_t frame;                     ///< Counted from 1.
    uint64_t staged;                    ///< The bytes of its share that the frame has used.
    uint32_t writes;                    ///< Of instances, in the frame.
    uint64_t ready_at[BW_MAX_REPORTS];  ///< The frame from which each can be read.
    VkDescriptorSet bound[BW_BINDINGS]; ///< For the next kernel.
    bw_vk_work work;
    bool has_outputs; ///< The running call writes to buffers of the host's.
} bw_vk_device;

/// Fills in those of `calls` that record commands.
void bw_vk_add_recording(bw_device_calls *calls);

static inline bw_vk_device *bw_vk_own(bw_device *device) {
    return (bw_vk_device *)device;
}

/// Points a binding of a set at a range.
static inline void bw_vk_describe(const bw_vk_device *device, VkDescriptorSet set, uint32_t binding,
                                  VkDescriptorBufferInfo range) {
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = binding,
                                        .descriptorCount = 1,
                                        .descriptorType = binding == 0
                                                              ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                                              : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                        .pBufferInfo = &range};
    device->vk.UpdateDescriptorSets(device->def.device, 1, &write, 0, NULL);
}

#endif

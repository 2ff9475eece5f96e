// The host with no window, on Vulkan.
#include "headless.h"

#ifndef BW_HAS_VULKAN

bw_headless *bw_headless_vulkan(uint32_t frames, bool validates) {
    (void)frames;
    (void)validates;
    return NULL;
}

#else

#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum { MAX_DEVICES = 16, MAX_FAMILIES = 16, MAX_FRAMES = 2, MAX_BUFFERS = 8 };

/// The function vk<name>. Little here is called often, so each is found as it is needed.
#define VK(name) ((PFN_vk##name)host->loader(host->instance, "vk" #name))

typedef struct vk_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
} vk_buffer;

typedef struct vk_host {
    bw_headless base;
    PFN_vkGetInstanceProcAddr loader;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    uint32_t family;
    double stamp_ns;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer frames[MAX_FRAMES];
    VkFence fences[MAX_FRAMES];
    uint32_t frame;
    VkQueryPool stamps;
    vk_buffer buffers[MAX_BUFFERS];

    // Of its kernel.
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} vk_host;

static bool begin_frame(vk_host *host) {
    const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                           VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, NULL};
    const VkFence *const fence = &host->fences[host->frame];
    host->base.command_buffer = host->frames[host->frame];
    return VK(WaitForFences)(host->device, 1, fence, VK_TRUE, UINT64_MAX) == VK_SUCCESS &&
           VK(ResetFences)(host->device, 1, fence) == VK_SUCCESS &&
           VK(BeginCommandBuffer)(host->frames[host->frame], &info) == VK_SUCCESS;
}

static bool send_frame(const vk_host *host) {
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &host->frames[host->frame]};
    return VK(EndCommandBuffer)(host->frames[host->frame]) == VK_SUCCESS &&
           VK(QueueSubmit)(host->queue, 1, &info, host->fences[host->frame]) == VK_SUCCESS;
}

static void end_frame(bw_headless *base) {
    vk_host *const host = (vk_host *)base;
    if (send_frame(host)) {
        host->frame = (host->frame + 1) % base->vulkan.frames_in_flight;
        (void)begin_frame(host);
    }
}

/// A bw_vk_submit_fn. A fence also covers all that its queue was given before.
static void *submit(void *context, void *command_buffer) {
    return send_frame(context) && begin_frame(context) ? command_buffer : NULL;
}

static void finish(bw_headless *base) {
    (void)submit(base, NULL);
}

static void barrier(const vk_host *host) {
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                    VK_ACCESS_MEMORY_WRITE_BIT,
                                    VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    VK(CmdPipelineBarrier)
    (host->base.command_buffer, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
     VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL, 0,
     NULL);
}

static void destroy_buffer(const vk_host *host, vk_buffer *made) {
    VK(DestroyBuffer)(host->device, made->buffer, NULL);
    VK(FreeMemory)(host->device, made->memory, NULL);
    *made = (vk_buffer){VK_NULL_HANDLE, VK_NULL_HANDLE};
}

static bool make_buffer(const vk_host *host, vk_buffer *made, size_t size,
                        VkMemoryPropertyFlags wanted) {
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = size,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    if (VK(CreateBuffer)(host->device, &info, NULL, &made->buffer) != VK_SUCCESS) {
        return false;
    }
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties offered;
    VK(GetBufferMemoryRequirements)(host->device, made->buffer, &needs);
    VK(GetPhysicalDeviceMemoryProperties)(host->physical, &offered);
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
    for (uint32_t i = offered.memoryTypeCount; i-- > 0;) {
        const bool suits = (offered.memoryTypes[i].propertyFlags & wanted) == wanted;
        memory.memoryTypeIndex =
            suits && needs.memoryTypeBits >> i & 1u ? i : memory.memoryTypeIndex;
    }
    return VK(AllocateMemory)(host->device, &memory, NULL, &made->memory) == VK_SUCCESS &&
           VK(BindBufferMemory)(host->device, made->buffer, made->memory, 0) == VK_SUCCESS;
}

static uint64_t name_of(const vk_buffer *buffer) {
    uint64_t name = 0;
    memcpy(&name, &buffer->buffer, sizeof name);
    return name;
}

/// The buffer of a name, or with 0 a free place; failing that, the last.
static vk_buffer *find_buffer(vk_host *host, uint64_t name) {
    vk_buffer *buffer = host->buffers;
    while (name_of(buffer) != name && buffer < host->buffers + MAX_BUFFERS - 1) {
        buffer++;
    }
    return buffer;
}

static bw_vulkan_range add_buffer(bw_headless *base, size_t size, uint32_t word) {
    vk_host *const host = (vk_host *)base;
    vk_buffer *const made = find_buffer(host, 0);
    if (name_of(made) != 0 || !make_buffer(host, made, size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)) {
        return (bw_vulkan_range){0, 0, 0};
    }
    VK(CmdFillBuffer)(base->command_buffer, made->buffer, 0, size, word);
    barrier(host);
    return (bw_vulkan_range){name_of(made), 0, size};
}

static void read_buffer(bw_headless *base, bw_vulkan_range buffer, void *data, size_t size) {
    vk_host *const host = (vk_host *)base;
    vk_buffer copy = {VK_NULL_HANDLE, VK_NULL_HANDLE};
    void *mapping = NULL;
    if (make_buffer(host, &copy, size,
                    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) &&
        VK(MapMemory)(host->device, copy.memory, 0, size, 0, &mapping) == VK_SUCCESS) {
        const VkBufferCopy region = {buffer.offset, 0, size};
        VkBuffer source = find_buffer(host, buffer.buffer)->buffer;
        VK(CmdCopyBuffer)(base->command_buffer, source, copy.buffer, 1, &region);
        barrier(host);
        finish(base);
        memcpy(data, mapping, size);
    }
    destroy_buffer(host, &copy);
}

static void remove_buffer(bw_headless *base, bw_vulkan_range buffer) {
    finish(base);
    destroy_buffer((vk_host *)base, find_buffer((vk_host *)base, buffer.buffer));
}

static void stamp(bw_headless *base, uint32_t index) {
    const vk_host *const host = (vk_host *)base;
    const VkPipelineStageFlagBits last = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
    VK(CmdResetQueryPool)(base->command_buffer, host->stamps, index, 1);
    VK(CmdWriteTimestamp)(base->command_buffer, last, host->stamps, index);
}

static uint64_t read_stamp(const vk_host *host, uint32_t index) {
    uint64_t time = 0;
    const VkResult result =
        VK(GetQueryPoolResults)(host->device, host->stamps, index, 1, sizeof time, &time,
                                sizeof time, VK_QUERY_RESULT_64_BIT);
    return result == VK_SUCCESS ? time : 0;
}

static double between(bw_headless *base, uint32_t first, uint32_t last) {
    const vk_host *const host = (vk_host *)base;
    return (double)(read_stamp(host, last) - read_stamp(host, first)) * host->stamp_ns;
}

static void add_set(vk_host *host, const bw_vulkan_range buffers[2]) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding bindings[2] = {
        {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {1, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    const VkDescriptorSetLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 2, bindings};
    const VkDescriptorPoolSize size = {type, 2};
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 1, &size};
    VK(CreateDescriptorSetLayout)(host->device, &layout, NULL, &host->set_layout);
    VK(CreateDescriptorPool)(host->device, &pool, NULL, &host->set_pool);
    const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                             host->set_pool, 1, &host->set_layout};
    VK(AllocateDescriptorSets)(host->device, &set, &host->set);
    const VkDescriptorBufferInfo ranges[2] = {
        {find_buffer(host, buffers[0].buffer)->buffer, 0, VK_WHOLE_SIZE},
        {find_buffer(host, buffers[1].buffer)->buffer, 0, VK_WHOLE_SIZE}};
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, host->set, 0, 0, 2, type, NULL, ranges, NULL};
    VK(UpdateDescriptorSets)(host->device, 1, &write, 0, NULL);
}

static void add_pipeline(vk_host *host, const bw_headless_kernel *kernel) {
    const VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &host->set_layout, 0, NULL};
    const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                           kernel->size, kernel->words};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
    info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    info.stage.pName = "main";
    VK(CreatePipelineLayout)(host->device, &layout, NULL, &host->layout);
    VK(CreateShaderModule)(host->device, &code, NULL, &info.stage.module);
    info.layout = host->layout;
    VK(CreateComputePipelines)(host->device, VK_NULL_HANDLE, 1, &info, NULL, &host->pipeline);
    VK(DestroyShaderModule)(host->device, info.stage.module, NULL);
}

static void run(bw_headless *base, const bw_headless_kernel *kernel,
                const bw_vulkan_range buffers[2], uint32_t columns, uint32_t rows) {
    vk_host *const host = (vk_host *)base;
    VkCommandBuffer commands = base->command_buffer;
    const VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
    if (host->pipeline == VK_NULL_HANDLE) {
        add_set(host, buffers);
        add_pipeline(host, kernel);
    }
    VK(CmdBindPipeline)(commands, compute, host->pipeline);
    VK(CmdBindDescriptorSets)(commands, compute, host->layout, 0, 1, &host->set, 0, NULL);
    VK(CmdDispatch)(commands, columns, rows, 1);
    barrier(host);
}

static void close_device(vk_host *host) {
    VK(DeviceWaitIdle)(host->device);
    VK(DestroyCommandPool)(host->device, host->pool, NULL);
    VK(DestroyPipeline)(host->device, host->pipeline, NULL);
    VK(DestroyPipelineLayout)(host->device, host->layout, NULL);
    VK(DestroyDescriptorPool)(host->device, host->set_pool, NULL);
    VK(DestroyDescriptorSetLayout)(host->device, host->set_layout, NULL);
    VK(DestroyQueryPool)(host->device, host->stamps, NULL);
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        destroy_buffer(host, &host->buffers[i]);
    }
    for (size_t i = 0; i < MAX_FRAMES; i++) {
        VK(DestroyFence)(host->device, host->fences[i], NULL);
    }
    VK(DestroyDevice)(host->device, NULL);
}

static void close_host(bw_headless *base) {
    vk_host *const host = (vk_host *)base;
    if (host->device != VK_NULL_HANDLE) {
        close_device(host);
    }
    if (host->messenger != VK_NULL_HANDLE) {
        VK(DestroyDebugUtilsMessengerEXT)(host->instance, host->messenger, NULL);
    }
    // The instance stays. Destroying it would unload Mesa, which then leaks.
    free(host);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT type,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data,
                                           void *context) {
    (void)severity;
    (void)type;
    ((bw_headless *)context)->complaints++;
    (void)fprintf(stderr, "%s\n", data->pMessage);
    return VK_FALSE;
}

static bool open_instance(vk_host *host, bool validates) {
    static const char *const layer = "VK_LAYER_KHRONOS_validation";
    static const char *const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                             VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkValidationFeatureEnableEXT hazards =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {
        VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, NULL, 1, &hazards, 0, NULL};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pNext = validates ? &features : NULL,
                                       .enabledLayerCount = validates,
                                       .ppEnabledLayerNames = &layer,
                                       .enabledExtensionCount = validates ? 2 : 0,
                                       .ppEnabledExtensionNames = extensions};
    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = hear,
        .pUserData = host};
    void *const library = dlopen("libvulkan.so.1", RTLD_NOW);
    void *const loader = library != NULL ? dlsym(library, "vkGetInstanceProcAddr") : NULL;
    memcpy(&host->loader, &loader, sizeof loader);
    return loader != NULL && VK(CreateInstance)(&info, NULL, &host->instance) == VK_SUCCESS &&
           (!validates || VK(CreateDebugUtilsMessengerEXT)(host->instance, &messenger, NULL,
                                                           &host->messenger) == VK_SUCCESS);
}

/// Takes the first device that can compute, and software only if there is no other.
static bool choose_device(vk_host *host) {
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (VK(EnumeratePhysicalDevices)(host->instance, &count, devices) < VK_SUCCESS) {
        return false;
    }
    for (uint32_t i = 0; i < count && (host->physical == NULL || host->base.is_software); i++) {
        VkPhysicalDeviceProperties device;
        VkQueueFamilyProperties families[MAX_FAMILIES];
        uint32_t family = MAX_FAMILIES;
        VK(GetPhysicalDeviceProperties)(devices[i], &device);
        VK(GetPhysicalDeviceQueueFamilyProperties)(devices[i], &family, families);
        while (family-- > 0) {
            if ((families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) {
                host->physical = devices[i];
                host->family = family;
                host->stamp_ns = (double)device.limits.timestampPeriod;
                host->base.is_software = device.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
                (void)snprintf(host->base.name, sizeof host->base.name, "%.200s, Vulkan",
                               device.deviceName);
            }
        }
    }
    return host->physical != NULL;
}

static bool open_device(vk_host *host) {
    const float priority = 1.0f;
    const VkDeviceQueueCreateInfo queue = {
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, host->family, 1, &priority};
    const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue};
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          host->family};
    const VkQueryPoolCreateInfo stamps = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                          .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                          .queryCount = BW_HEADLESS_STAMPS};
    const VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL,
                                     VK_FENCE_CREATE_SIGNALED_BIT};
    bool good = VK(CreateDevice)(host->physical, &device, NULL, &host->device) == VK_SUCCESS &&
                VK(CreateCommandPool)(host->device, &pool, NULL, &host->pool) == VK_SUCCESS &&
                VK(CreateQueryPool)(host->device, &stamps, NULL, &host->stamps) == VK_SUCCESS;
    const VkCommandBufferAllocateInfo frame = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                               host->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    for (size_t i = 0; good && i < MAX_FRAMES; i++) {
        VK(GetDeviceQueue)(host->device, host->family, 0, &host->queue);
        good = VK(AllocateCommandBuffers)(host->device, &frame, &host->frames[i]) == VK_SUCCESS &&
               VK(CreateFence)(host->device, &fence, NULL, &host->fences[i]) == VK_SUCCESS;
    }
    return good && begin_frame(host);
}

bw_headless *bw_headless_vulkan(uint32_t frames, bool validates) {
    vk_host *const host = malloc(sizeof *host);
    if (host == NULL) {
        return NULL;
    }
    *host = (vk_host){.base = {.end_frame = end_frame, .finish = finish, .close = close_host}};
    bw_headless *const base = &host->base;
    base->add_buffer = add_buffer;
    base->read_buffer = read_buffer;
    base->remove_buffer = remove_buffer;
    base->stamp = stamp;
    base->between = between;
    base->run = run;
    if (!open_instance(host, validates) || !choose_device(host) || !open_device(host)) {
        close_host(base);
        return NULL;
    }
    base->vulkan = (bw_vulkan_def){.instance = host->instance,
                                   .physical_device = host->physical,
                                   .device = host->device,
                                   .submit = submit,
                                   .context = host,
                                   .frames_in_flight = frames};
    memcpy(&base->vulkan.loader, &host->loader, sizeof host->loader);
    return base;
}

#endif

// Makes and destroys the buffers, descriptor sets and pipelines, in the host's device.
#include "gpu/devices/vulkan.h"

#include "base/jobs.h"

#include <string.h>

/// Each frame can stage one whole batch, and this many bytes more.
#define STAGED_TABLES (4u << 20)

#define MAPPED (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)

_Static_assert(sizeof(bw_vk_device) <= BW_DEVICE_SIZE, "the device must fit its memory");

/// How a buffer is used, what its memory must be, and what that is best to be as well.
typedef struct purpose {
    VkBufferUsageFlags usage;
    VkMemoryPropertyFlags needed, wanted;
} purpose;

static bool check(const bw_vk_device *device, VkResult result, const char *function) {
    const bool lacks_memory =
        result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (result != VK_SUCCESS) {
        bw_refuse(device->base.errors, lacks_memory ? BW_ERROR_CAPACITY : BW_ERROR_UNSUPPORTED,
                  "%s fails with the VkResult %d", function, (int)result);
    }
    return result == VK_SUCCESS;
}

#define TRY(own, function, ...)                                                                    \
    check(own, (own)->vk.function((own)->def.device, __VA_ARGS__), "vk" #function)

/// Takes memory of the first type that has some properties, and room.
static bool allocate(const bw_vk_device *device, const VkMemoryRequirements *needs,
                     VkMemoryPropertyFlags properties, VkDeviceMemory *memory) {
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++) {
        const VkMemoryType type = device->memory.memoryTypes[i];
        const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL,
                                           needs->size, i};
        VkDeviceMemory taken = VK_NULL_HANDLE;
        if ((needs->memoryTypeBits >> i & 1u) != 0 &&
            (type.propertyFlags & properties) == properties &&
            needs->size <= device->memory.memoryHeaps[type.heapIndex].size &&
            device->vk.AllocateMemory(device->def.device, &info, NULL, &taken) == VK_SUCCESS) {
            *memory = taken;
            return true;
        }
    }
    return false;
}

static void destroy_buffer(const bw_vk_device *device, const bw_vk_buffer *buffer) {
    device->vk.DestroyBuffer(device->def.device, buffer->buffer, NULL);
    device->vk.FreeMemory(device->def.device, buffer->memory, NULL);
}

static bool make_buffer(const bw_vk_device *device, bw_vk_buffer *made, uint64_t size,
                        purpose use) {
    const bw_vk_functions *const vk = &device->vk;
    VkDevice handle = device->def.device;
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = use.usage};
    VkBuffer buffer = VK_NULL_HANDLE;
    if (vk->CreateBuffer(handle, &info, NULL, &buffer) != VK_SUCCESS) {
        return false;
    }
    destroy_buffer(device, made); // What an earlier try has left.
    *made = (bw_vk_buffer){.buffer = buffer, .size = size};
    VkMemoryRequirements needs;
    vk->GetBufferMemoryRequirements(handle, buffer, &needs);
    return (allocate(device, &needs, use.needed | use.wanted, &made->memory) ||
            allocate(device, &needs, use.needed, &made->memory)) &&
           vk->BindBufferMemory(handle, buffer, made->memory, 0) == VK_SUCCESS &&
           (use.needed != MAPPED ||
            vk->MapMemory(handle, made->memory, 0, size, 0, &made->mapping) == VK_SUCCESS);
}

static bool add_buffer(bw_device *base, uint32_t buffer, uint64_t size) {
    bw_vk_device *const device = bw_vk_own(base);
    const purpose report = {VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MAPPED,
                            VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
    const purpose local = {
        VK_BUFFER_USAGE_TRANSFER_DST_BIT |
            (buffer == BW_BUFFER_CONSTANTS ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                           : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) |
            (buffer == BW_BUFFER_STATE ? VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT : 0),
        0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    return make_buffer(device, &device->buffers[buffer], size,
                       bw_is_report(buffer) ? report : local) &&
           (buffer != BW_BUFFER_BATCH ||
            make_buffer(device, &device->staging,
                        (size + STAGED_TABLES) * device->def.frames_in_flight,
                        (purpose){VK_BUFFER_USAGE_TRANSFER_SRC_BIT, MAPPED, 0}));
}

static bool add_layouts(bw_vk_device *device) {
    static const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    const VkStructureType type = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO;
    const VkDescriptorSetLayoutCreateInfo plain = {type, NULL, 0, 1, bindings};
    const VkDescriptorSetLayoutCreateInfo tables = {type, NULL, 0, 2, bindings};
    if (!TRY(device, CreateDescriptorSetLayout, &plain, NULL, &device->plain_layout) ||
        !TRY(device, CreateDescriptorSetLayout, &tables, NULL, &device->tables_layout)) {
        return false;
    }
    const VkDescriptorSetLayout sets[BW_BINDINGS] = {device->plain_layout, device->tables_layout,
                                                     device->plain_layout, device->plain_layout};
    const VkPushConstantRange launch = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(bw_gpu_launch)};
    const VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, BW_BINDINGS, sets, 1, &launch};
    return TRY(device, CreatePipelineLayout, &info, NULL, &device->layout);
}

static bool add_set(const bw_vk_device *device, VkDescriptorSetLayout layout,
                    VkDescriptorSet *set) {
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                              device->pool, 1, &layout};
    return TRY(device, AllocateDescriptorSets, &info, set);
}

static VkDescriptorBufferInfo whole(const bw_vk_buffer *buffer) {
    return (VkDescriptorBufferInfo){buffer->buffer, 0, buffer->size};
}

static bool add_sets(bw_vk_device *device) {
    const uint32_t outputs = 2 * BW_GPU_MAX_WRITES * device->def.frames_in_flight;
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BW_BUFFERS + outputs},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
    const VkDescriptorPoolCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, BW_BUFFERS + outputs, 2, sizes};
    bool good = TRY(device, CreateDescriptorPool, &info, NULL, &device->pool);
    for (uint32_t i = 0; good && i < outputs; i++) {
        good =
            add_set(device, device->plain_layout,
                    &device->outputs[i / 2 / BW_GPU_MAX_WRITES][i / 2 % BW_GPU_MAX_WRITES][i % 2]);
    }
    for (uint32_t i = BW_BUFFER_TABLES; good && i < BW_BUFFERS; i++) {
        bw_vk_buffer *const buffer = &device->buffers[i];
        if (buffer->size == 0) {
            continue;
        }
        good = add_set(device, i == BW_BUFFER_TABLES ? device->tables_layout : device->plain_layout,
                       &buffer->set);
        if (good) {
            bw_vk_describe(device, buffer->set, 0, whole(buffer));
        }
    }
    if (good) {
        bw_vk_describe(device, device->buffers[BW_BUFFER_TABLES].set, 1,
                       whole(&device->buffers[BW_BUFFER_CONSTANTS]));
    }
    return good;
}

static VkResult add_pipeline(bw_vk_device *device, uint32_t program) {
    const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                           *bw_kernel_words[program].size,
                                           bw_kernel_words[program].words};
    const VkBool32 is_software = device->base.is_software; // IS_SOFTWARE in prelude.glsl.
    const VkSpecializationMapEntry entry = {0, 0, sizeof is_software};
    const VkSpecializationInfo choices = {1, &entry, entry.size, &is_software};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &choices},
        .layout = device->layout};
    VkDevice handle = device->def.device;
    VkResult result = device->vk.CreateShaderModule(handle, &code, NULL, &info.stage.module);
    if (result == VK_SUCCESS) {
        VkPipelineCache cache = VK_NULL_HANDLE;
        memcpy(&cache, &device->def.pipeline_cache, sizeof(uint64_t));
        result = device->vk.CreateComputePipelines(handle, cache, 1, &info, NULL,
                                                   &device->pipelines[program]);
        device->vk.DestroyShaderModule(handle, info.stage.module, NULL);
    }
    return result;
}

typedef struct compilation {
    bw_vk_device *device;
    VkResult results[BW_PROGRAMS];
} compilation;

/// A bw_job_fn. It starts with the kernel that takes longest.
static void add_pipelines(void *data, uint32_t first, uint32_t end) {
    compilation *const job = data;
    for (uint32_t i = first; i < end; i++) {
        job->results[i] = add_pipeline(job->device, (BW_PROGRAM_RESOLVE + i) % BW_PROGRAMS);
    }
}

static bool complete(bw_device *base, const bw_workers *workers) {
    compilation job = {.device = bw_vk_own(base)};
    bool good = add_layouts(job.device) && add_sets(job.device);
    if (good) {
        bw_job_run(workers, add_pipelines, &job, BW_PROGRAMS, 1);
    }
    for (uint32_t i = 0; good && i < BW_PROGRAMS; i++) {
        good = check(job.device, job.results[i], "making a pipeline");
    }
    return good;
}

static void close_device(bw_device *base) {
    const bw_vk_device *const device = bw_vk_own(base);
    const bw_vk_functions *const vk = &device->vk;
    VkDevice handle = device->def.device;
    for (uint32_t i = 0; i < BW_PROGRAMS; i++) {
        vk->DestroyPipeline(handle, device->pipelines[i], NULL);
    }
    vk->DestroyDescriptorPool(handle, device->pool, NULL);
    vk->DestroyPipelineLayout(handle, device->layout, NULL);
    vk->DestroyDescriptorSetLayout(handle, device->plain_layout, NULL);
    vk->DestroyDescriptorSetLayout(handle, device->tables_layout, NULL);
    for (uint32_t i = 0; i < BW_BUFFERS; i++) {
        destroy_buffer(device, &device->buffers[i]);
    }
    destroy_buffer(device, &device->staging);
}

#define OF_INSTANCE(name) {"vk" #name, offsetof(bw_vk_functions, name), false},
#define OF_DEVICE(name) {"vk" #name, offsetof(bw_vk_functions, name), true},

static bool load_all(bw_vk_device *device) {
    static const struct {
        const char *name;
        size_t offset;
        bool is_of_device;
    } entries[] = {BW_VK_INSTANCE_FUNCTIONS(OF_INSTANCE) BW_VK_DEVICE_FUNCTIONS(OF_DEVICE)};
    PFN_vkGetInstanceProcAddr loader = NULL;
    memcpy(&loader, &device->def.loader, sizeof loader);
    for (size_t i = 0; i < BW_COUNT_OF(entries); i++) {
        const PFN_vkVoidFunction function =
            entries[i].is_of_device && device->vk.GetDeviceProcAddr != NULL
                ? device->vk.GetDeviceProcAddr(device->def.device, entries[i].name)
                : loader(device->def.instance, entries[i].name);
        if (function == NULL) {
            bw_refuse(device->base.errors, BW_ERROR_UNSUPPORTED, "the loader does not find %s",
                      entries[i].name);
            return false;
        }
        memcpy((char *)&device->vk + entries[i].offset, &function, sizeof function);
    }
    return true;
}

bool bw_vulkan_open(bw_device *device, const bw_vulkan_def *def, bw_errors *errors) {
    bw_vk_device *const own = bw_vk_own(device);
    *own = (bw_vk_device){
        .base = {.calls = {.add_buffer = add_buffer, .complete = complete, .close = close_device},
                 .errors = errors,
                 .frames = def->frames_in_flight,
                 .can_wait = def->submit != NULL},
        .def = *def};
    bw_vk_add_recording(&device->calls);
    if (!load_all(own)) {
        return false;
    }
    VkPhysicalDeviceProperties properties;
    own->vk.GetPhysicalDeviceProperties(def->physical_device, &properties);
    own->vk.GetPhysicalDeviceMemoryProperties(def->physical_device, &own->memory);
    own->alignment = properties.limits.minStorageBufferOffsetAlignment;
    device->is_software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    device->max_range = properties.limits.maxStorageBufferRange;
    return true;
}

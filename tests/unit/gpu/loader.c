// Keeps the kernels from test to test: compiling them takes a software driver longer than any test.
#include "loader.h"

#include "support.h"

#include <epoxy/gl.h>
#include <string.h>

#ifdef BW_HAS_VULKAN
#include <vulkan/vulkan_core.h>
#endif

static struct {
    uint64_t hash;   ///< Of its code.
    uint64_t kernel; ///< A program or a pipeline; or 0.
} kept[32];

void *load_among(const stand_in *stand_ins, size_t count, const char *name,
                 bw_gl_loader_fn *others) {
    void *address = others(name);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, stand_ins[i].name) == 0) {
            memcpy(&address, &stand_ins[i].function, sizeof address);
        }
    }
    return address;
}

static uint64_t hash_on(uint64_t hash, const void *code, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash + ((const unsigned char *)code)[i]) * 0x100000001B3u;
    }
    return hash;
}

static uint64_t *place_of(uint64_t hash) {
    size_t i = 0;
    while (kept[i].kernel != 0 && kept[i].hash != hash) {
        assert_true(++i < COUNT_OF(kept));
    }
    kept[i].hash = hash;
    return &kept[i].kernel;
}

static GLuint create_program(GLenum type, GLsizei count, const char *const *sources) {
    uint64_t hash = 0;
    for (GLsizei i = 0; i < count; i++) {
        hash = hash_on(hash, sources[i], strlen(sources[i]));
    }
    uint64_t *const kernel = place_of(hash);
    *kernel = *kernel != 0 ? *kernel : glCreateShaderProgramv(type, count, sources);
    return (GLuint)*kernel;
}

static void keep_program(GLuint program) {
    (void)program;
}

static any_function *function_at(void *address) {
    any_function *function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}

#ifdef BW_HAS_VULKAN

static uint64_t last_module; ///< Its hash.
static bw_gl_loader_fn *chosen_loader;

static void *driver_loader(const char *name) {
    return bw_headless_is_vulkan(host) ? host->vulkan.loader(host->vulkan.instance, name)
                                       : bw_headless_loader(name);
}

#define DRIVER(name) ((PFN_vk##name)function_at(driver_loader("vk" #name)))

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    last_module = hash_on(0, info->pCode, info->codeSize);
    return DRIVER(CreateShaderModule)(device, info, allocator, module);
}

static VkResult create_pipeline(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkComputePipelineCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkPipeline *pipeline) {
    uint64_t *const kernel = place_of(last_module);
    assert_int_equal(count, 1);
    if (*kernel == 0) {
        assert_int_equal(
            DRIVER(CreateComputePipelines)(device, cache, 1, info, allocator, pipeline),
            VK_SUCCESS);
        memcpy(kernel, pipeline, sizeof *kernel);
    }
    memcpy(pipeline, kernel, sizeof *kernel);
    return VK_SUCCESS;
}

static void keep_pipeline(VkDevice device, VkPipeline pipeline,
                          const VkAllocationCallbacks *allocator) {
    (void)device, (void)pipeline, (void)allocator;
}

/// Stands for both vkGetInstanceProcAddr and vkGetDeviceProcAddr.
static void *vulkan_loader(void *owner, const char *name) {
    static const stand_in itself = {"vkGetDeviceProcAddr", (any_function *)vulkan_loader};
    (void)owner;
    return load_among(&itself, 1, name, chosen_loader);
}

#else
#define driver_loader bw_headless_loader
#endif

void *thrifty_loader(const char *name) {
    static const stand_in stand_ins[] = {
#ifdef BW_HAS_VULKAN
        {"vkCreateShaderModule", (any_function *)create_module},
        {"vkCreateComputePipelines", (any_function *)create_pipeline},
        {"vkDestroyPipeline", (any_function *)keep_pipeline},
#endif
        {"glCreateShaderProgramv", (any_function *)create_program},
        {"glDeleteProgram", (any_function *)keep_program}};
    return load_among(stand_ins, COUNT_OF(stand_ins), name, driver_loader);
}

any_function *thrifty_function(const char *name) {
    return function_at(thrifty_loader(name));
}

bw_vulkan_def vulkan_through(bw_gl_loader_fn *loader) {
    bw_vulkan_def def = host->vulkan;
#ifdef BW_HAS_VULKAN
    chosen_loader = loader;
    def.loader = loader != NULL ? vulkan_loader : NULL;
#else
    (void)loader;
#endif
    return def;
}

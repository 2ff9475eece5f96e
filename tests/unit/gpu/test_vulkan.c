// What the library promises a host on Vulkan: it only records, keeps to the frames in flight, and
// needs no more than Vulkan 1.0 offers everywhere.
#include "arena.h"

#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#define DRIVER(name) ((PFN_vk##name)thrifty_function("vk" #name))

/// An eighth of the least that Vulkan promises, so that a small scene needs several buffers.
#define SMALL_RANGE (1u << 24)

/// The driver, as the test wants the library to see it.
static struct {
    bool is_lost;     ///< No kernel runs, and nothing can be submitted.
    uint32_t failing; ///< The number of the first allocation that fails, or 0.
    uint32_t allocations, frees, submissions;
    uint32_t storage_buffers; ///< In the largest set.
    uint32_t modules;
    uint32_t failing_module; ///< Its number, or 0.
    uint32_t lent_modules;   ///< That were made on a worker.
    uint32_t range;          ///< Of a storage buffer.
    VkDeviceSize refused[2]; ///< The bytes of the first and the last allocation that failed.
} driver;

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
    DRIVER(GetPhysicalDeviceProperties)(device, properties);
    properties->limits.maxStorageBufferRange = driver.range;
    properties->limits.minStorageBufferOffsetAlignment = 256;
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                         const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    if (driver.allocations + 1 == driver.failing) {
        driver.refused[driver.refused[0] != 0] = info->allocationSize;
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    driver.allocations++;
    return DRIVER(AllocateMemory)(device, info, allocator, memory);
}

static void free_memory(VkDevice device, VkDeviceMemory memory,
                        const VkAllocationCallbacks *allocator) {
    driver.frees += memory != VK_NULL_HANDLE;
    DRIVER(FreeMemory)(device, memory, allocator);
}

static void dispatch(VkCommandBuffer commands, uint32_t columns, uint32_t rows, uint32_t layers) {
    assert_in_range(columns | rows | layers, 1, 65535);
    if (!driver.is_lost) {
        DRIVER(CmdDispatch)(commands, columns, rows, layers);
    }
}

static void update_sets(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes,
                        uint32_t copy_count, const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; i < count; i++) {
        const bool is_uniform = writes[i].descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        assert_in_range(writes[i].pBufferInfo->range, 1, is_uniform ? 16384 : SMALL_RANGE);
    }
    DRIVER(UpdateDescriptorSets)(device, count, writes, copy_count, copies);
}

static VkResult create_set_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                  const VkAllocationCallbacks *allocator,
                                  VkDescriptorSetLayout *layout) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *const binding = &info->pBindings[i];
        count += binding->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                     ? binding->descriptorCount
                     : 0;
    }
    driver.storage_buffers = count > driver.storage_buffers ? count : driver.storage_buffers;
    return DRIVER(CreateDescriptorSetLayout)(device, info, allocator, layout);
}

static VkResult create_layout(VkDevice device, const VkPipelineLayoutCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkPipelineLayout *layout) {
    assert_in_range(info->setLayoutCount * driver.storage_buffers, 1, 4);
    assert_in_range(info->pPushConstantRanges->size, 1, 128);
    return DRIVER(CreatePipelineLayout)(device, info, allocator, layout);
}

/// Checks that SPIR-V needs no capability such as doubles, and no more threads or shared memory
/// than every device has.
static void check_module(const uint32_t *words, const uint32_t *end) {
    enum { MODE = 16, CAPABILITY = 17, INT = 21, FLOAT = 22, VECTOR = 23, ARRAY = 28 };
    enum { POINTER = 32, CONSTANT = 43, VARIABLE = 59, SHADER = 1, LOCAL_SIZE = 17, WORKGROUP = 4 };
    uint32_t *const numbers = calloc(words[3], sizeof *numbers); // Sizes and values, by id.
    uint32_t threads = 0;
    uint32_t shared = 0;
    assert_int_equal(words[1], 0x10000);
    for (const uint32_t *op = words + 5; op < end; op += *op >> 16) {
        const uint32_t code = *op & 0xFFFF;
        assert_true(code != CAPABILITY || op[1] == SHADER);
        if (code == MODE && op[2] == LOCAL_SIZE) {
            threads = op[3] * op[4] * op[5];
        } else if (code == INT || code == FLOAT) {
            numbers[op[1]] = op[2] / 8;
        } else if (code == VECTOR || code == ARRAY) {
            numbers[op[1]] = numbers[op[2]] * (code == ARRAY ? numbers[op[3]] : op[3]);
        } else if (code == POINTER) {
            numbers[op[1]] = numbers[op[3]];
        } else if (code == CONSTANT) {
            numbers[op[2]] = op[3];
        } else if (code == VARIABLE && op[3] == WORKGROUP) {
            assert_true(numbers[op[1]] > 0);
            shared += numbers[op[1]];
        }
    }
    free(numbers);
    assert_in_range(threads, 1, 128);
    assert_in_range(shared, 0, 16384);
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    check_module(info->pCode, info->pCode + info->codeSize / sizeof(uint32_t));
    if (++driver.modules == driver.failing_module) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    return DRIVER(CreateShaderModule)(device, info, allocator, module);
}

static void *watching_loader(const char *name) {
    static const stand_in watched[] = {
        {"vkGetPhysicalDeviceProperties", (any_function *)get_properties},
        {"vkAllocateMemory", (any_function *)allocate},
        {"vkFreeMemory", (any_function *)free_memory},
        {"vkCmdDispatch", (any_function *)dispatch},
        {"vkUpdateDescriptorSets", (any_function *)update_sets},
        {"vkCreateDescriptorSetLayout", (any_function *)create_set_layout},
        {"vkCreatePipelineLayout", (any_function *)create_layout},
        {"vkCreateShaderModule", (any_function *)create_module}};
    assert_null(strstr(name, "Queue"));
    assert_null(strstr(name, "Wait"));
    return load_among(watched, COUNT_OF(watched), name, thrifty_loader);
}

static void *submit(void *context, void *command_buffer) {
    driver.submissions++;
    return driver.is_lost ? NULL : host->vulkan.submit(context, command_buffer);
}

static bw_vulkan_def watched_device(void) {
    bw_vulkan_def vulkan = vulkan_through(watching_loader);
    vulkan.submit = submit;
    memset(&driver, 0, sizeof driver);
    driver.range = SMALL_RANGE;
    return vulkan;
}

static side *open_framed(uint32_t latency, const bw_vulkan_def *vulkan) {
    const bw_gpu_def def = gpu_def(256, latency);
    side *const gpu = open_vulkan(&def, vulkan);
    gpu->is_untimed = true;
    bw_headless_begin_frame(host, gpu->gpu);
    return gpu;
}

static void the_default_def_plays_the_same_within_the_least_limits(void **state) {
    (void)state;
    (void)watched_device();
    assert_plays_across_buffers(watching_loader);
    assert_true(driver.modules > 0 && driver.storage_buffers > 0);
}

static void a_pipelined_step_only_records_and_waits_out_the_frames_in_flight(void **state) {
    (void)state;
    for (uint32_t frames = 2; frames <= 4; frames += 2) {
        bw_vulkan_def vulkan = watched_device();
        vulkan.frames_in_flight = frames;
        side *const gpu = open_framed(1, &vulkan);
        const uint32_t allocations = driver.allocations;
        play_range(gpu, 20);
        assert_int_equal(gpu->hits.count, 19 - frames);
        for (size_t i = 0; i < gpu->hits.count; i++) {
            assert_int_equal(gpu->hits.items[i].step, i + 2);
            assert_int_equal(gpu->hits.items[i].lateness, frames);
        }
        assert_int_equal(driver.submissions, 0);
        assert_int_equal(driver.allocations, allocations);
        close_side(gpu);
        assert_int_equal(driver.frees, allocations);
    }
}

static void several_steps_in_one_frame_lose_nothing(void **state) {
    (void)state;
    const bw_vulkan_def vulkan = watched_device();
    side *const gpu = open_framed(2, &vulkan);
    const bw_bullet_type_id type = add_plain_type(gpu->world, 0);
    add_target(gpu->world, bw_shape_plane(v3(-1, 0, 0)), v3(0.5, 0, 0));
    for (uint64_t name = 1; name <= 40; name++) {
        side_shoot_at(gpu, type, name, v3(0, 0, 0), v3(60, 0, 0));
        if (name % 4 == 0) {
            side_play(gpu, 1);
        } else {
            side_step_within_frame(gpu);
        }
    }
    side_drain(gpu);
    assert_int_equal(gpu->hits.count, 40);
    for (size_t i = 0; i < 40; i++) {
        assert_int_equal(gpu->hits.items[i].step, gpu->hits.items[i].bullet);
    }
}

static void instances_go_to_ranges_of_one_buffer(void **state) {
    (void)state;
    const bw_vulkan_def vulkan = watched_device();
    side *const gpu = open_framed(2, &vulkan);
    side_shoot_at(gpu, add_plain_type(gpu->world, 2), 1, v3(3, 4, 5), v3(0, 0, 0));
    const bw_vulkan_range whole = host->add_buffer(host, 1024, 0);
    const bw_vulkan_range instances = {whole.buffer, 256, 64};
    const bw_vulkan_range commands = {whole.buffer, 512, 20};
    const bw_vulkan_range wrong[] = {{whole.buffer, 16, 64},
                                     {0, 0, 64},
                                     {whole.buffer, 0, VK_WHOLE_SIZE},
                                     {whole.buffer, 0, 516}};
    static const char *const reasons[] = {"no multiple of 256", "null", "size", "overlap"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_int_equal(bw_gpu_write_instances_vulkan(gpu->gpu, NULL, wrong[i], commands),
                         BW_ERROR_ARGUMENT);
        assert_refused(gpu->world, BW_ERROR_ARGUMENT, reasons[i]);
    }
    assert_int_equal(bw_gpu_write_instances(gpu->gpu, NULL, 1, 2), BW_ERROR_STATE);
    for (int i = 0; i <= BW_GPU_MAX_WRITES; i++) {
        assert_int_equal(bw_gpu_write_instances_vulkan(gpu->gpu, NULL, instances, commands),
                         i < BW_GPU_MAX_WRITES ? BW_OK : BW_ERROR_CAPACITY);
    }
    const float matrix[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 3, 4, 5, 1};
    const VkDrawIndirectCommand command = {4, 1, 0, 0};
    float found[16];
    host->read_buffer(host, instances, found, sizeof found);
    for (size_t i = 0; i < COUNT_OF(matrix); i++) {
        assert_near(found[i], matrix[i], 0);
    }
    host->read_buffer(host, commands, found, sizeof command);
    assert_memory_equal(found, &command, sizeof command);
    host->remove_buffer(host, whole);
}

static void a_lost_device_is_an_error_from_then_on(void **state) {
    (void)state;
    for (uint32_t latency = 0; latency <= 2; latency += 2) {
        const bw_vulkan_def vulkan = watched_device();
        side *const gpu = open_framed(latency, &vulkan);
        play_range(gpu, 3);
        driver.is_lost = true;
        // A pipelined step learns of it when the first report that was never written is due.
        side_play(gpu, latency);
        assert_int_equal(bw_gpu_step(gpu->gpu, DT), BW_ERROR_STATE);
        assert_device_is_lost(gpu);
        assert_int_equal(bw_gpu_begin_frame(gpu->gpu, host->command_buffer), BW_ERROR_STATE);
        close_side(gpu);
        assert_int_equal(driver.frees, driver.allocations);
    }
}

static void a_device_that_runs_out_of_memory_gets_it_all_back(void **state) {
    (void)state;
    bw_world *const world = make_world(16);
    bw_gpu_def def = gpu_def(256, 2);
    def.loader = watching_loader;
    for (uint32_t failing = 1; failing <= 11; failing++) {
        (void)watched_device();
        driver.failing = failing;
        assert_init_refused(world, &def, BW_ERROR_CAPACITY, "out of memory");
        assert_int_equal(driver.frees, failing - 1);
    }
    // If all bullets do not fit one allocation, it tries two.
    (void)watched_device();
    driver.range = UINT32_MAX;
    driver.failing = 1;
    def.max_bullets = 3000000;
    assert_init_refused(world, &def, BW_ERROR_CAPACITY, "max_bullets takes a buffer");
    assert_true(driver.refused[0] > 1u << 30 && driver.refused[1] < 1u << 30);
    assert_ok(bw_world_step(world, DT));
}

/// A worker that does all that it can before the library goes on.
static void *start_worker(void *context, bw_task_fn *task, void *data, uint32_t count) {
    (void)count;
    const uint32_t before = driver.modules;
    task(data);
    driver.lent_modules += driver.modules - before;
    return context;
}

static void wait_for_worker(void *context, void *handle) {
    (void)context, (void)handle;
}

static void the_workers_compile_and_their_failure_is_a_refusal(void **state) {
    (void)state;
    bw_world_def world = world_def(16);
    world.workers = (bw_workers){.start = start_worker, .wait = wait_for_worker, .count = 1};
    bw_gpu_def def = gpu_def(16, 0);
    def.loader = watching_loader;
    (void)watched_device();
    driver.failing_module = 3;
    assert_init_refused(make_world_from(&world), &def, BW_ERROR_CAPACITY, "pipeline");
    assert_int_equal(driver.frees, driver.allocations);
    (void)watched_device();
    side *const gpu = open_side(&world, &def);
    assert_true(driver.lent_modules > 0 && driver.lent_modules == driver.modules);
    play_range(gpu, 3);
    assert_int_equal(gpu->hits.count, 2);
}

static void calls_that_the_host_has_not_provided_for_are_refused(void **state) {
    (void)state;
    bw_vulkan_def vulkan = watched_device();
    vulkan.submit = NULL;
    bw_gpu_def def = gpu_def(16, 2);
    side *const gpu = open_vulkan(&def, &vulkan);
    assert_int_equal(bw_gpu_step(gpu->gpu, DT), BW_ERROR_STATE);
    assert_refused(gpu->world, BW_ERROR_STATE, "bw_gpu_begin_frame");
    assert_int_equal(bw_gpu_begin_frame(gpu->gpu, NULL), BW_ERROR_ARGUMENT);
    assert_ok(bw_gpu_begin_frame(gpu->gpu, host->command_buffer));
    assert_ok(bw_gpu_step(gpu->gpu, DT));
    assert_false(bw_gpu_drain(gpu->gpu));
    assert_refused(gpu->world, BW_ERROR_STATE, "submit is null");

    static const char *const names[] = {"submit", "loader", "device", "frames_in_flight"};
    bw_vulkan_def wrong[] = {vulkan, host->vulkan, host->vulkan, host->vulkan};
    wrong[1].loader = NULL;
    wrong[2].device = NULL;
    wrong[3].frames_in_flight = BW_GPU_MAX_FRAMES + 1;
    bw_world *const world = make_world(16);
    def.latency = 0;
    const size_t size = bw_gpu_memory_size(world, &def);
    void *const memory = malloc(size);
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_null(bw_gpu_init_vulkan(world, &def, &wrong[i], memory, size));
        assert_refused(world, BW_ERROR_ARGUMENT, names[i]);
    }
    free(memory);
}

int run_vulkan_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(the_default_def_plays_the_same_within_the_least_limits),
        GPU_TEST(a_pipelined_step_only_records_and_waits_out_the_frames_in_flight),
        GPU_TEST(several_steps_in_one_frame_lose_nothing),
        GPU_TEST(instances_go_to_ranges_of_one_buffer),
        GPU_TEST(a_lost_device_is_an_error_from_then_on),
        GPU_TEST(a_device_that_runs_out_of_memory_gets_it_all_back),
        GPU_TEST(the_workers_compile_and_their_failure_is_a_refusal),
        GPU_TEST(calls_that_the_host_has_not_provided_for_are_refused),
    };
    return cmocka_run_group_tests_name("Vulkan", tests, NULL, NULL);
}

// Makes a device, an image to draw into and a pipeline, and runs frames. It knows nothing of
// bullets.
#include "renderer.h"

#include <stb_image_write.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define FORMAT VK_FORMAT_R8G8B8A8_SRGB
#define TRY(call) require((call) >= VK_SUCCESS, #call)

// Those of bullet.vert and bullet.frag, in SPIR-V.
extern const uint32_t bullet_vert[], bullet_frag[];
extern const size_t bullet_vert_size, bullet_frag_size;

static void require(bool succeeded, const char *what) {
    if (!succeeded) {
        fprintf(stderr, "error: this failed: %s\n", what);
        exit(1);
    }
}

static uint32_t find_family(VkPhysicalDevice physical) {
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[8];
    uint32_t count = 8;
    uint32_t family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (family < count && (families[family].queueFlags & wanted) != wanted) {
        family++;
    }
    require(family < count, "finding a queue that draws and computes");
    return family;
}

static void open_device(renderer *r) {
    const VkInstanceCreateInfo vulkan = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    uint32_t count = 1;
    TRY(vkCreateInstance(&vulkan, NULL, &r->vulkan));
    TRY(vkEnumeratePhysicalDevices(r->vulkan, &count, &r->physical));
    require(count == 1, "finding a device");

    const float priority = 1.0f;
    const uint32_t family = find_family(r->physical);
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkPhysicalDeviceFeatures features = {.drawIndirectFirstInstance = VK_TRUE};
    const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .pQueueCreateInfos = &queue,
                                       .queueCreateInfoCount = 1,
                                       .pEnabledFeatures = &features};
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = family};
    TRY(vkCreateDevice(r->physical, &device, NULL, &r->device));
    vkGetDeviceQueue(r->device, family, 0, &r->queue);
    TRY(vkCreateCommandPool(r->device, &pool, NULL, &r->pool));
}

static void add_frames(renderer *r) {
    const VkCommandBufferAllocateInfo frames = {.sType =
                                                    VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = r->pool,
                                                .commandBufferCount = FRAMES_IN_FLIGHT};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                     .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    TRY(vkAllocateCommandBuffers(r->device, &frames, r->frames));
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
        TRY(vkCreateFence(r->device, &fence, NULL, &r->fences[i]));
    }
}

static VkDeviceMemory allocate(renderer *r, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(r->physical, &offered);
    uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1u) == 0 ||
           (offered.memoryTypes[type].propertyFlags & wanted) != wanted) {
        require(++type < offered.memoryTypeCount, "finding a type of memory");
    }
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = needs.size,
                                       .memoryTypeIndex = type};
    TRY(vkAllocateMemory(r->device, &info, NULL, &r->memory[r->allocations]));
    return r->memory[r->allocations++];
}

static VkBuffer add_buffer(renderer *r, VkDeviceSize size, VkBufferUsageFlags usage,
                           VkMemoryPropertyFlags wanted) {
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VkBuffer buffer = VK_NULL_HANDLE;
    VkMemoryRequirements needs;
    TRY(vkCreateBuffer(r->device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(r->device, buffer, &needs);
    TRY(vkBindBufferMemory(r->device, buffer, allocate(r, needs, wanted), 0));
    return buffer;
}

static void add_image(renderer *r) {
    const VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = FORMAT,
                                     .extent = {WIDTH, HEIGHT, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                              VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    VkMemoryRequirements needs;
    TRY(vkCreateImage(r->device, &image, NULL, &r->image));
    vkGetImageMemoryRequirements(r->device, r->image, &needs);
    TRY(vkBindImageMemory(r->device, r->image,
                          allocate(r, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = r->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = FORMAT,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    TRY(vkCreateImageView(r->device, &view, NULL, &r->view));
}

/// It follows the last frame's pass, and leaves the image ready to be copied.
static void add_pass(renderer *r) {
    const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkAccessFlags drawn = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    const VkAttachmentDescription image = {.format = FORMAT,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    const VkSubpassDependency order[] = {
        {VK_SUBPASS_EXTERNAL, 0, drawing | VK_PIPELINE_STAGE_TRANSFER_BIT, drawing, drawn, drawn,
         0},
        {0, VK_SUBPASS_EXTERNAL, drawing, VK_PIPELINE_STAGE_TRANSFER_BIT, drawn,
         VK_ACCESS_TRANSFER_READ_BIT, 0}};
    const VkRenderPassCreateInfo pass = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, NULL, 0, 1, &image, 1, &subpass, 2, order};
    TRY(vkCreateRenderPass(r->device, &pass, NULL, &r->pass));
    const VkFramebufferCreateInfo target = {
        VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, NULL, 0, r->pass, 1, &r->view, WIDTH, HEIGHT, 1};
    TRY(vkCreateFramebuffer(r->device, &target, NULL, &r->target));
}

static VkPipelineShaderStageCreateInfo stage_of(const renderer *r, VkShaderStageFlagBits kind,
                                                const uint32_t *words, size_t size) {
    const VkShaderModuleCreateInfo code = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = words};
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main"};
    TRY(vkCreateShaderModule(r->device, &code, NULL, &stage.module));
    return stage;
}

static const VkPipelineVertexInputStateCreateInfo input = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = 1,
    .pVertexBindingDescriptions =
        &(VkVertexInputBindingDescription){0, sizeof(instance), VK_VERTEX_INPUT_RATE_INSTANCE},
    .vertexAttributeDescriptionCount = 2,
    .pVertexAttributeDescriptions = (VkVertexInputAttributeDescription[]){
        {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(instance, center)},
        {1, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(instance, color)}}};

static const VkPipelineInputAssemblyStateCreateInfo strips = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};

static const VkPipelineViewportStateCreateInfo viewport = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .pViewports = &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1},
    .scissorCount = 1,
    .pScissors = &(VkRect2D){{0, 0}, {WIDTH, HEIGHT}}};

static const VkPipelineRasterizationStateCreateInfo filled = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};

static const VkPipelineMultisampleStateCreateInfo one_sample = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};

static const VkPipelineColorBlendStateCreateInfo additive = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments =
        &(VkPipelineColorBlendAttachmentState){.blendEnable = VK_TRUE,
                                               .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                               .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                               .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                               .colorWriteMask = 0xF}};

static void add_pipeline(renderer *r) {
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    TRY(vkCreatePipelineLayout(r->device, &layout, NULL, &r->layout));
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage_of(r, VK_SHADER_STAGE_VERTEX_BIT, bullet_vert, bullet_vert_size),
        stage_of(r, VK_SHADER_STAGE_FRAGMENT_BIT, bullet_frag, bullet_frag_size)};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &strips,
                                               .pViewportState = &viewport,
                                               .pRasterizationState = &filled,
                                               .pMultisampleState = &one_sample,
                                               .pColorBlendState = &additive,
                                               .layout = r->layout,
                                               .renderPass = r->pass};
    TRY(vkCreateGraphicsPipelines(r->device, VK_NULL_HANDLE, 1, &info, NULL, &r->pipeline));
    vkDestroyShaderModule(r->device, stages[0].module, NULL);
    vkDestroyShaderModule(r->device, stages[1].module, NULL);
}

void renderer_open(renderer *r, VkDeviceSize instance_bytes, VkDeviceSize command_bytes) {
    const VkBufferUsageFlags storage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    const VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    *r = (renderer){.frame = 0};
    open_device(r);
    add_frames(r);
    add_image(r);
    add_pass(r);
    add_pipeline(r);
    r->instances =
        add_buffer(r, instance_bytes, storage | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, local);
    r->commands =
        add_buffer(r, command_bytes, storage | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, local);
    r->pixels =
        add_buffer(r, sizeof(uint8_t[HEIGHT][WIDTH][4]), VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                   VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
}

void renderer_close(const renderer *r) {
    vkDestroyPipeline(r->device, r->pipeline, NULL);
    vkDestroyPipelineLayout(r->device, r->layout, NULL);
    vkDestroyFramebuffer(r->device, r->target, NULL);
    vkDestroyRenderPass(r->device, r->pass, NULL);
    vkDestroyImageView(r->device, r->view, NULL);
    vkDestroyImage(r->device, r->image, NULL);
    vkDestroyBuffer(r->device, r->instances, NULL);
    vkDestroyBuffer(r->device, r->commands, NULL);
    vkDestroyBuffer(r->device, r->pixels, NULL);
    for (uint32_t i = 0; i < r->allocations; i++) {
        vkFreeMemory(r->device, r->memory[i], NULL);
    }
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
        vkDestroyFence(r->device, r->fences[i], NULL);
    }
    vkDestroyCommandPool(r->device, r->pool, NULL);
    vkDestroyDevice(r->device, NULL);
    vkDestroyInstance(r->vulkan, NULL);
}

VkCommandBuffer renderer_begin_frame(const renderer *r) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    TRY(vkWaitForFences(r->device, 1, &r->fences[r->frame], VK_TRUE, UINT64_MAX));
    TRY(vkResetFences(r->device, 1, &r->fences[r->frame]));
    TRY(vkBeginCommandBuffer(r->frames[r->frame], &info));
    return r->frames[r->frame];
}

void renderer_begin_drawing(const renderer *r) {
    const VkClearValue night = {.color = {.float32 = {0.002f, 0.003f, 0.008f, 1.0f}}};
    const VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .renderPass = r->pass,
                                        .framebuffer = r->target,
                                        .renderArea = *viewport.pScissors,
                                        .clearValueCount = 1,
                                        .pClearValues = &night};
    const VkDeviceSize start = 0;
    vkCmdBeginRenderPass(r->frames[r->frame], &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(r->frames[r->frame], VK_PIPELINE_BIND_POINT_GRAPHICS, r->pipeline);
    vkCmdBindVertexBuffers(r->frames[r->frame], 0, 1, &r->instances, &start);
}

static void submit(const renderer *r) {
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &r->frames[r->frame]};
    TRY(vkEndCommandBuffer(r->frames[r->frame]));
    TRY(vkQueueSubmit(r->queue, 1, &info, r->fences[r->frame]));
}

void renderer_end_frame(renderer *r) {
    vkCmdEndRenderPass(r->frames[r->frame]);
    submit(r);
    r->frame = (r->frame + 1) % FRAMES_IN_FLIGHT;
}

bool renderer_save(const renderer *r, const char *path) {
    const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {WIDTH, HEIGHT, 1}};
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    VkCommandBuffer commands = renderer_begin_frame(r);
    vkCmdCopyImageToBuffer(commands, r->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, r->pixels, 1,
                           &whole);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
    submit(r);
    void *pixels = NULL;
    TRY(vkQueueWaitIdle(r->queue));
    TRY(vkMapMemory(r->device, r->memory[r->allocations - 1], 0, VK_WHOLE_SIZE, 0, &pixels));
    return stbi_write_png(path, WIDTH, HEIGHT, 4, pixels, 0) != 0;
}

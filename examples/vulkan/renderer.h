// As little of a Vulkan engine as can draw instances into a picture. Any failure ends the program.
#ifndef EXAMPLES_VULKAN_RENDERER_H
#define EXAMPLES_VULKAN_RENDERER_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

enum { WIDTH = 1280, HEIGHT = 720, FRAMES_IN_FLIGHT = 2, MOST_ALLOCATIONS = 4 };

/// What the vertex shader reads of a bullet.
typedef struct instance {
    float center[3], radius;
    uint8_t color[4];
} instance;

typedef struct renderer {
    VkInstance vulkan;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer frames[FRAMES_IN_FLIGHT];
    VkFence fences[FRAMES_IN_FLIGHT];
    uint32_t frame;

    VkImage image;
    VkImageView view;
    VkRenderPass pass;
    VkFramebuffer target;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkBuffer instances, commands, pixels;
    VkDeviceMemory memory[MOST_ALLOCATIONS]; ///< The last is that of `pixels`.
    uint32_t allocations;
} renderer;

/// With buffers of these sizes for instances and for draw commands.
void renderer_open(renderer *r, VkDeviceSize instance_bytes, VkDeviceSize command_bytes);
void renderer_close(const renderer *r);

/// Waits for the frame before last, and begins the command buffer that it had.
VkCommandBuffer renderer_begin_frame(const renderer *r);
/// Begins the render pass, with the pipeline and the instances bound.
void renderer_begin_drawing(const renderer *r);
/// Ends the pass and submits the frame.
void renderer_end_frame(renderer *r);

/// Waits for every frame, and writes the last one as PNG. False if that can't be written.
bool renderer_save(const renderer *r, const char *path);

#endif

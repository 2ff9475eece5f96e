// Lets GLSL read the C headers, and covers what differs between OpenGL and Vulkan.

#define BW_IN_GLSL
#define BW_RECORD(name) struct name
#define BW_SHARED
#define uint32_t uint
#define uint64_t uvec2
#define bw_ticks uvec2
#define bw_vec3 vec3
#define bw_quat vec4
#define bw_gpu_keys uvec4
#define bw_gpu_pair vec2

#define BW_NONE 0xFFFFFFFFu
#define BW_UNLIMITED 0xFFFFFFFFu
#define BW_NO_ATTRIBUTE 0xFFFFFFFFu

// A compiler cannot tell that this is zero.
#define SECRET_ZERO (launched.w >> 31)

#ifdef VULKAN
#define BUFFER(index) layout(std430, set = index, binding = 0)
#define CONSTANTS layout(std140, set = BW_BINDING_TABLES, binding = 1)
layout(push_constant) uniform Launch { uvec4 launched; };
// Mesa's software driver compiles a kernel anew for each value of the constants that it can find.
// So there they are read through an index.
layout(constant_id = 0) const bool IS_SOFTWARE = false;
#define ZERO (IS_SOFTWARE ? SECRET_ZERO : 0u)
#else
#define ZERO 0
#define BUFFER(index) layout(std430, binding = index)
#define CONSTANTS layout(std140, binding = 0)
uniform uvec4 launched;
#endif

#define LAUNCH bw_gpu_launch(launched.x, launched.y, launched.z, launched.w)

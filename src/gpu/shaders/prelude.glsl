// Lets GLSL read records.h.

#define BW_RECORD(name) struct name
#define uint32_t uint
#define uint64_t uvec2
#define bw_ticks uvec2
#define bw_vec3 vec3
#define bw_quat vec4

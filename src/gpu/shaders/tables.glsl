// What the loaders read. shaders.cmake writes those, as loaders.glsl.
#include "gpu/records.h"

BUFFER(BW_BINDING_TABLES) restrict readonly buffer Tables { uvec4 tables[]; };

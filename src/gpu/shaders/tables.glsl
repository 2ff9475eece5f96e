// What the loaders read. shaders.cmake writes those, as loaders.glsl.
#include "gpu/records.h"

#ifndef TABLES_ACCESS
#define TABLES_ACCESS restrict readonly
#endif

BUFFER(BW_BINDING_TABLES) TABLES_ACCESS buffer Tables { uvec4 tables[]; };

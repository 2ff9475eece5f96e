// Writes the instances of free bullets and of leaves.
#define WITH_TREES true
#include "instances.glsl"

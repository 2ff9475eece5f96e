// Writes the instances while no attack is in flight.
#define WITH_TREES false
#include "instances.glsl"

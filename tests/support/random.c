// SplitMix64, and draws that use only exactly rounded arithmetic.
#include "random.h"

#include "geometry.h"

uint64_t random_bits(rng *random) {
    random->state += 0x9E3779B97F4A7C15u;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

uint32_t random_below(rng *random, uint32_t limit) {
    return (uint32_t)(((random_bits(random) >> 32) * limit) >> 32);
}

double random_between(rng *random, double low, double high) {
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}

bool random_chance(rng *random, double probability) {
    return random_between(random, 0.0, 1.0) < probability;
}

bw_vec3 random_point(rng *random, double extent) {
    const double x = random_between(random, -extent, extent);
    const double y = random_between(random, -extent, extent);
    const double z = random_between(random, -extent, extent);
    return v3(x, y, z);
}

bw_vec3 random_vector(rng *random, double length) {
    for (;;) {
        const dvec3 point = widen(random_point(random, 1.0));
        const double distance = d3_length(point);
        if (distance > 0.1 && distance <= 1.0) {
            return narrow(d3_scale(point, length / distance));
        }
    }
}

bw_quat random_rotation(rng *random) {
    const double w = random_between(random, -1.0, 1.0);
    const bw_vec3 axis = random_vector(random, sqrt(1.0 - w * w));
    return (bw_quat){axis.x, axis.y, axis.z, (float)w};
}

bw_transform random_transform(rng *random, double extent) {
    const bw_vec3 position = random_point(random, extent);
    return (bw_transform){position, random_rotation(random)};
}

// The list of the kinds of layer. For each, attacks/layers/kinds.c has its checks and counts, the
// kernel its placement and the file library its keys; one that is missing there does not compile.
#ifndef BW_BASE_LAYER_KINDS_H
#define BW_BASE_LAYER_KINDS_H

#include <bulletweave/layers.h>

#define BW_LAYER_KINDS(X)                                                                          \
    X(BW_LAYER_ROTATE, rotate)                                                                     \
    X(BW_LAYER_SCALE, scale)                                                                       \
    X(BW_LAYER_LINEAR, linear)                                                                     \
    X(BW_LAYER_MESH, mesh)                                                                         \
    X(BW_LAYER_RING, ring)                                                                         \
    X(BW_LAYER_ARC, arc)                                                                           \
    X(BW_LAYER_SPIRAL, spiral)                                                                     \
    X(BW_LAYER_CONE, cone)                                                                         \
    X(BW_LAYER_SPHERE, sphere)                                                                     \
    X(BW_LAYER_LINE, line)                                                                         \
    X(BW_LAYER_GRID, grid)                                                                         \
    X(BW_LAYER_POLYGON, polygon)                                                                   \
    X(BW_LAYER_JITTER, jitter)                                                                     \
    X(BW_LAYER_CURVE, curve)

#endif

// Makes a glTF 2 model safe for assimp.
//
// assimp crashes on some valid models, refuses others over a material or a camera, and misreads a
// few extensions without a word. So it gets a copy that holds only geometry, and what it would
// misread is refused by name.
#ifndef BW_FILE_GLTF_H
#define BW_FILE_GLTF_H

#include "file/mesh/surface.h"

/// In the copy each node's name is its number, followed by this if it has a skin.
#define BW_GLTF_SKINNED " skinned"

typedef struct bw_gltf {
    /// The copy, to be freed; empty for glTF 1, which assimp gets as it is. A skin that had no
    /// inverse bind matrices has ones of all zeros.
    bw_array bytes;
    bool has_integer_weights; ///< assimp reads a skin's weights rightly only if they are floats.
} bw_gltf;

/// Copies a .gltf or a .glb file into a zeroed `model`. On failure `surface` gets the problem.
bool bw_gltf_copy_geometry(bw_gltf *model, const void *bytes, size_t size, bw_surface *surface);

#endif

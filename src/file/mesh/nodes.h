// Gathers the meshes of an assimp scene into one surface, each placed by its node or its skin.
#ifndef BW_FILE_NODES_H
#define BW_FILE_NODES_H

#include "file/mesh/gltf.h"

struct aiScene;

/// Fills an empty surface, in metres if the model states its unit. `gltf` is all zero unless the
/// scene was read from its bytes.
bool bw_surface_add_scene(bw_surface *surface, const struct aiScene *scene, const bw_gltf *gltf);

#endif

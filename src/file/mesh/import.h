// Reads glTF, FBX, PLY and STL meshes through assimp, in builds that have it.
#ifndef BW_FILE_IMPORT_H
#define BW_FILE_IMPORT_H

#include "file/assets.h"
#include "file/mesh/surface.h"

/// Reads all the meshes of the model at `path`, placed as its nodes say, into an empty surface.
/// `path` has an extension. `asset` holds its bytes; files that it refers to come from `source`.
bool bw_surface_import(bw_surface *surface, const char *path, const bw_asset *asset,
                       const bw_asset_source *source);

#endif

// Makes a PLY model safe for assimp.
#ifndef BW_FILE_PLY_H
#define BW_FILE_PLY_H

#include "file/mesh/surface.h"

/// Refuses a file that is cut short, on which assimp would hang or make up vertices. If assimp
/// would misread the file as it is, fills the empty `copy` with bytes to give it instead.
bool bw_ply_prepare(bw_array *copy, const char *bytes, size_t size, bw_surface *surface);

#endif

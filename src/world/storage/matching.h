// Finds the definitions that a snapshot or a save lists among a world's own.
#ifndef BW_WORLD_STORAGE_MATCHING_H
#define BW_WORLD_STORAGE_MATCHING_H

#include "base/storage/items.h"
#include "world/world.h"

/// Reads a catalog into the world's matches. It refuses a snapshot that needs what the world lacks.
/// For a save it makes those versions again, as replaced ones, and fills in the report.
bool bw_catalog_match(bw_loader *loader);

/// Lets go of the versions that were made, which frees those that nothing has come to use.
void bw_matches_release(bw_world *world);

/// Writes how a message calls a definition.
void bw_describe_definition(char *text, size_t size, const bw_registry *registry, const char *name,
                            bw_handle id);

/// Room for that.
#define BW_DESCRIPTION_SIZE (BW_MAX_NAME + 64)

#endif

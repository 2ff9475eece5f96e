// Loads the stored rows of a list of bullets.
#ifndef BW_WORLD_STORAGE_ROWS_LOADING_H
#define BW_WORLD_STORAGE_ROWS_LOADING_H

#include "world/storage/rows/stored.h"

/// Adds checked rows to the end of a list. Their slots are not taken yet.
void bw_list_load(const bw_loader *loader, bw_stored_rows *stored, bw_rows *rows, uint32_t list);

#endif

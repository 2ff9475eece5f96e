// Checks the stored rows of a list of bullets.
#ifndef BW_WORLD_STORAGE_ROWS_CHECKS_H
#define BW_WORLD_STORAGE_ROWS_CHECKS_H

#include "world/storage/rows/stored.h"

/// Checks rows of a type, all of which were fired before `next`, and uses up their columns. Their
/// slots are flipped in the world's `leaves` or, for free bullets, in its `slots`.
bool bw_stored_rows_check(const bw_loader *loader, bw_stored_rows *stored, bw_bullet_id next);

#endif

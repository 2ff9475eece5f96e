// Writes the rows of a list of bullets.
#ifndef BW_WORLD_STORAGE_ROWS_WRITING_H
#define BW_WORLD_STORAGE_ROWS_WRITING_H

#include "world/storage/rows/columns.h"

void bw_list_save(bw_saver *saver, const bw_rows *rows, uint32_t list);

#endif

// Reading the expressions that stand for numbers.
#ifndef BW_FILE_EXPRESSIONS_H
#define BW_FILE_EXPRESSIONS_H

#include "file/read/reader.h"

/// Writes the value of the text `node`, which is no plain number. False after a mistake, which is
/// reported at its own column.
bool bw_read_expression(bw_file_reader *reader, const bw_yaml *node, const char *key,
                        const bw_quantity *quantity, double *number);

#endif

// The two stages that turn a document into a program.
#ifndef BW_BULLETML_COMPILE_H
#define BW_BULLETML_COMPILE_H

#include "bulletml/document.h"

/// Fills a zeroed `file` with routines and labels. Whether or not it succeeds, the file owns them.
bool bw_ml_compile(bw_bulletml *file, const bw_ml_document *document, bw_ml_report *report);

/// Refuses recursion that never waits, turns the rest into restarts, and sizes the stack.
bool bw_ml_link(bw_bulletml *file, bw_ml_report *report);

#endif

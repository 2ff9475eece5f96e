// Compiles the arithmetic in an element's text.
#ifndef BW_BULLETML_EXPRESSION_H
#define BW_BULLETML_EXPRESSION_H

#include "bulletml/report.h"

/// Appends the terms of `text`, and an end, to `terms`, and raises `parameters` to the highest $n.
/// `text` starts with no space. A mistake is reported at `place`, in the element called `element`.
bool bw_ml_compile_expression(bw_ml_report *report, bw_ml_place place, const char *element,
                              const char *text, bw_ml_array *terms, uint32_t *parameters);

#endif

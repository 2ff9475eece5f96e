// Writes parts of a document as JSON.
//
// Each call appends to an array of bytes, which it does not terminate, and returns false if memory
// ran out.
#ifndef BW_FILE_JSON_H
#define BW_FILE_JSON_H

#include "file/yaml/document.h"

/// Appends `text` as it is.
bool bw_json_add(bw_array *json, const char *text);

/// Starts a member of the object that is open: a comma if one is due, the key and a colon.
bool bw_json_add_key(bw_array *json, const char *key);

bool bw_json_add_value(bw_array *json, const bw_yaml *node);

#endif

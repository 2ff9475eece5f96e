// Warnings of keys that are allowed where they stand, but that the keys around them leave unused.
//
// These are never mistakes, since such files must go on loading. Each check follows the reading of
// its map, and does nothing after a mistake.
#ifndef BW_FILE_NO_EFFECT_H
#define BW_FILE_NO_EFFECT_H

#include "file/read/reader.h"

/// Whether `map` has any of the `keys`, which spaces separate.
bool bw_has_any_key(const bw_yaml *map, const char *keys);

/// Warns of each of the `keys`, which spaces separate, that `map` has. `why` ends the sentence
/// "'KEY' has no effect".
void bw_warn_no_effect(bw_file_reader *reader, const bw_yaml *map, const char *keys,
                       const char *why);

void bw_check_layer_keys(bw_file_reader *reader, const bw_yaml *node, const bw_layer *layer);
void bw_check_emitter_keys(bw_file_reader *reader, const bw_yaml *node, const bw_emitter_def *def);

/// Comes before bw_take_formulas, while it is known which of the bullet's numbers have any.
void bw_check_bullet_keys(bw_file_reader *reader, const bw_yaml *node, const bw_bullet_def *def);

/// Checks the effects of a change, which may come of a hit.
void bw_check_effect_keys(bw_file_reader *reader, const bw_yaml *node, const bw_effects *effects,
                          bool is_of_hit);

/// Checks the `rotation` of a target, a part, a field or a `fire` entry.
void bw_check_rotation_keys(bw_file_reader *reader, const bw_yaml *node);

/// Checks the keys of bullets and beams against the ways in which the whole file fires them.
void bw_check_uses(bw_file_reader *reader, const bw_yaml *root);

#endif

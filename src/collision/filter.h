// Checks filters, for the calls and the definitions that take one.
#ifndef BW_COLLISION_FILTER_H
#define BW_COLLISION_FILTER_H

#include "base/registry.h"

#include <bulletweave/queries.h>

/// Checks all of a filter but its attack.
bool bw_check_filter(const bw_registry *types, bw_errors *errors, const bw_filter *filter);

/// Checks an array of at most `most` bullet types, which the host passed as `name`.
bool bw_check_type_list(const bw_registry *types, bw_errors *errors, const char *name,
                        const bw_bullet_type_id *list, uint32_t count, uint32_t most);

#endif

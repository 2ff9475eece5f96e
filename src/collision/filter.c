// A check for each part of a filter.
#include "collision/filter.h"
#include "bullets/types.h"
#include "collision/shapes/solid.h"

bool bw_check_type_list(const bw_registry *types, bw_errors *errors, const char *name,
                        const bw_bullet_type_id *list, uint32_t count, uint32_t most) {
    bool good = bw_check_count(errors, "type_count", count, 0, most) &&
                bw_check_array(errors, name, list, count);
    for (uint32_t i = 0; good && i < count; i++) {
        good = bw_registry_check_reference(types, errors, name, BW_HANDLE(list[i]));
    }
    return good;
}

bool bw_check_filter(const bw_registry *types, bw_errors *errors, const bw_filter *filter) {
    return bw_check_pointer(errors, "filter", filter) &&
           bw_check_shape(NULL, errors, "filter.region", &filter->region, BW_AS_REGION) &&
           bw_check_transform(errors, "filter.transform", filter->transform) &&
           (filter->type.generation == 0 ||
            bw_registry_check_reference(types, errors, "filter.type", BW_HANDLE(filter->type))) &&
           bw_check_type_list(types, errors, "filter.types", filter->types, filter->type_count,
                              BW_MAX_FILTER_TYPES) &&
           bw_check_count(errors, "filter.team", filter->team, 0, BW_MAX_TEAM) &&
           bw_check_count(errors, "filter.except_team", filter->except_team, 0, BW_MAX_TEAM) &&
           bw_check_reserved(errors, "filter", filter->reserved, sizeof filter->reserved);
}

// Which bullets a field or an order acts on.
#include "words.glsl"

// For the zone at an address.
bool takes(bw_gpu_zone zone, uint address, bw_gpu_type type, uint team) {
    bool takes_type = zone.type_count == 0u;
    for (uint i = 0u; i < zone.type_count; i++) {
        takes_type = takes_type || table_word(4u * (address + ZONE_QUADS) + i) == type.generation;
    }
    return takes_type && (zone.team == 0u || zone.team == team) &&
           (zone.except_team == 0u || zone.except_team != team);
}

uint order_address(uint order) {
    return constants.order_ring + order % BW_ORDER_RING;
}

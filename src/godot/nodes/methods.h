// The tables of a world node's methods. Each lies in the file of its name.
#ifndef BW_GODOT_METHODS_H
#define BW_GODOT_METHODS_H

#include "binding/class.h"

extern const gd_method firing_methods[], bullet_methods[], change_methods[], horde_methods[],
    event_methods[], rollback_methods[];

#endif

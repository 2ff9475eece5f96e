// Gives the editor a class's page of help.
#ifndef BW_GODOT_HELP_H
#define BW_GODOT_HELP_H

#include "class.h"

/// Only the editor can take it.
void gd_publish_help(const gd_class *class, bool is_2d);

#endif

// What the command adds for files that are, or that name, BulletML.
#ifndef BW_CLI_BULLETML_H
#define BW_CLI_BULLETML_H

#include "options.h"

#include <bulletweave/scene.h>

/// Refuses --rank, --rand, --emitter and --player for a file that has no BulletML.
bool check_bulletml_options(const options *chosen, const bw_file *file);

/// Applies those options to a script that is about to start.
void apply_bulletml_options(const options *chosen, bw_bulletml_start_def *start);

/// Prints the first warning of each BulletML file on standard error.
void print_bulletml_warnings(const bw_file *file);

/// Prints what a runner needs for the file's BulletML, if it has any.
void print_bulletml_capacities(const bw_file *file);

#endif

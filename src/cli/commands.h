// What each command does.
#ifndef BW_CLI_COMMANDS_H
#define BW_CLI_COMMANDS_H

#include "options.h"

exit_status run_check(const options *chosen);
exit_status run_trace(const options *chosen);
exit_status run_render(const options *chosen);
exit_status run_dodge(const options *chosen);

#endif

// Tells the host what a load could not keep as it was.
#ifndef BW_BASE_STORAGE_REPORT_H
#define BW_BASE_STORAGE_REPORT_H

#include "base/compiler.h"

#include <bulletweave/snapshot.h>
#include <stdio.h>
#include <string.h>

/// Counts something that has been removed, or else changed, and gives it a line if that fits.
static inline void bw_report_add(bw_load_report *report, const char *what, bool is_removed) {
    char *const end = report->text + strlen(report->text);
    const size_t room = sizeof report->text - strlen(report->text);
    *(is_removed ? &report->removed : &report->changed) += 1;
    if ((size_t)snprintf(end, room, "%s has %s\n", what, is_removed ? "gone" : "changed") >= room) {
        *end = '\0';
    }
    // A name from a save may hold anything.
    for (char *at = end; at[0] != '\0' && at[1] != '\0'; at++) {
        *at = (unsigned char)*at < ' ' ? '?' : *at;
    }
}

#endif

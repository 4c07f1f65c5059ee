/* Draws formats/base/progress.h on standard error, after the first second, and only on a terminal. */
#pragma once

void progress_bar_start(void);

/* Before anything else is printed. Harmless if it is not running. */
void progress_bar_stop(void);

/* Safe in a signal handler. */
void progress_bar_erase(void);

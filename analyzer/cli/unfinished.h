/* Files and folders that brlint made, and that must not outlive a run that is interrupted. */
#pragma once

/* Makes Ctrl-C and running out of memory remove them, and a closed pipe or a full quota an ordinary error. */
void unfinished_install_handlers(void);

/* `path` is borrowed until one of the other two is called. */
void unfinished_add(const char *path);
void unfinished_keep(const char *path);
void unfinished_remove(const char *path);

#include "analyzer/cli/unfinished.h"

#include "analyzer/cli/progress_bar.h"
#include "formats/base/status.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Atomic(const char *) paths[4];

static void swap_path(const char *old, const char *replacement)
{
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *expected = old;
        if (atomic_compare_exchange_strong(&paths[i], &expected, replacement))
            return;
    }
}

/* With system calls alone, since it also runs in a signal handler. It follows no link. */
static void remove_tree(int parent, const char *name)
{
    int folder = unlinkat(parent, name, 0) == 0 ? -1 : openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (folder < 0)
        return;
    struct dirent64 entries[8];
    for (long length = 0; (length = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
        for (long at = 0; at < length;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + at);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                remove_tree(folder, entry->d_name);
            at += entry->d_reclen;
        }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static void remove_all(void)
{
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *path = paths[i];
        if (path)
            remove_tree(AT_FDCWD, path);
    }
}

static void end_on_signal(int number)
{
    remove_all();
    progress_bar_erase();
    signal(number, SIG_DFL);
    raise(number);
}

void unfinished_install_handlers(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction inherited;
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(endings[i], &(struct sigaction){.sa_handler = end_on_signal}, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    atexit(remove_all);
}

void unfinished_add(const char *path)
{
    swap_path(NULL, path);
}

void unfinished_keep(const char *path)
{
    swap_path(path, NULL);
}

void unfinished_remove(const char *path)
{
    remove_tree(AT_FDCWD, path);
    unfinished_keep(path);
}

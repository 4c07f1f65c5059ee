#include "analyzer/cli/help.h"
#include "analyzer/cli/options_file.h"
#include "analyzer/cli/output.h"
#include "analyzer/cli/progress_bar.h"
#include "analyzer/cli/unfinished.h"
#include "formats/base/human.h"
#include "formats/base/redact.h"

#include <locale.h>
#include <malloc.h>
#include <unistd.h>

static status refuse_command(const char *word, error *err)
{
    suggestion near = {.word = word};
    const command *cmd = NULL;
    for (size_t number = 0; (cmd = command_by_number(number)); number++)
        suggestion_consider(&near, cmd->name);
    suggestion_consider(&near, "--help");
    suggestion_consider(&near, "--version");
    if (access(word, F_OK) == 0 && !near.best)
        return error_set(err, ST_USAGE, "a command comes first; did you mean: brlint check %s?", word);
    if (near.best)
        return error_set(err, ST_USAGE, "unknown command \"%s\"; did you mean %s?", word, near.best);
    return error_set(err, ST_USAGE, "unknown %s \"%s\"; see brlint --help", word[0] == '-' ? "option" : "command",
                     word);
}

static status print_help(const char *topic, bool wants_version, error *err)
{
    const command *cmd = topic ? command_named(topic) : NULL;
    if (topic && !cmd)
        return refuse_command(topic, err);

    output out = {.file = stdout};
    page p = output_page(&out);
    if (wants_version)
        help_version(&p);
    else if (cmd)
        help_command(&p, cmd);
    else
        help_overview(&p);
    return output_close(&out, ST_OK, err);
}

static status run(char *const *words, size_t count, int *exit_code, error *err)
{
    if (count == 0)
        return error_set(err, ST_USAGE, "no command given; try brlint check PATH, or brlint --help");
    if (text_equal(words[0], "--help") || text_equal(words[0], "-h") || text_equal(words[0], "help"))
        return print_help(words[1], false, err);
    if (text_equal(words[0], "--version") || text_equal(words[0], "-V") || text_equal(words[0], "version"))
        return print_help(NULL, true, err);

    arguments args = {.command = command_named(words[0])};
    if (!args.command)
        return refuse_command(words[0], err);
    status st = arguments_parse(&args, words + 1, count - 1, err);
    if (st == ST_OK && args.wants_help) {
        st = print_help(words[0], false, err);
    } else if (st == ST_OK && (st = arguments_add_options_file(&args, err)) == ST_OK) {
        progress_bar_start();
        st = args.command->run(&args, exit_code, err);
        progress_bar_stop();
    }
    arguments_free(&args);
    return st;
}

int main(int argc, char **argv)
{
    /* libarchive converts member names to the locale's character set, and drops those that do not fit. */
    setlocale(LC_CTYPE, "C.UTF-8");
#ifdef M_MMAP_THRESHOLD
    /* By default glibc raises this as it goes, and then keeps the large arrays that one stage has freed. */
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
    unfinished_install_handlers();

    int exit_code = 0;
    error err = {0};
    if (run(argv + 1, argc > 0 ? (size_t)argc - 1 : 0, &exit_code, &err) == ST_OK)
        return exit_code;

    arena memory = {0};
    page_line(&(page){.file = stderr}, 0, STYLE_PLAIN, "brlint: %s", redact(&memory, err.text));
    arena_free(&memory);
    return EXIT_TROUBLE;
}

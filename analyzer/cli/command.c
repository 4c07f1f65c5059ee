#include "analyzer/cli/command.h"

#define ENTRY(name) extern const command name##_command;
#include "registry/commands.inc"
#undef ENTRY

static const command *const commands[] = {
#define ENTRY(name) &name##_command,
#include "registry/commands.inc"
#undef ENTRY
};

static int compare_positions(const void *left, const void *right)
{
    const command *a = *(const command *const *)left;
    const command *b = *(const command *const *)right;
    return a->position != b->position ? COMPARE(a->position, b->position) : strcmp(a->name, b->name);
}

const command *command_by_number(size_t number)
{
    const command *sorted[COUNT_OF(commands)];
    memcpy((void *)sorted, (const void *)commands, sizeof commands);
    sort_array((void *)sorted, COUNT_OF(sorted), sizeof(const command *), compare_positions);
    return number < COUNT_OF(sorted) ? sorted[number] : NULL;
}

const command *command_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_equal(commands[i]->name, name))
            return commands[i];
    return NULL;
}

const option *command_option(const command *cmd, size_t number)
{
    for (const option_group *const *group = cmd->groups; group && *group; group++)
        for (const option *candidate = (*group)->options; candidate->name; candidate++)
            if (number-- == 0)
                return candidate;
    return NULL;
}

const option *command_option_named(const command *cmd, const char *name)
{
    const option *candidate = NULL;
    for (size_t number = 0; (candidate = command_option(cmd, number)) && !text_equal(candidate->name, name);)
        number++;
    return candidate;
}

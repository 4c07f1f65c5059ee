#include "analyzer/cli/arguments.h"

#include "analyzer/rules/family.h"
#include "formats/base/human.h"
#include "formats/base/parallel.h"
#include "formats/base/release.h"

static bool is_listed_word(const option *known, const char *value)
{
    slice word;
    for (slice rest = slice_of(known->value_name); slice_split(&rest, '|', &word);)
        if (slice_is(word, value) && ascii_lower(value[0]) == value[0])
            return true;
    return false;
}

static bool parse_percent(const char *value, double *percent)
{
    char *end = NULL;
    *percent = strtod(value, &end);
    return end != value && (text_equal(end, "") || text_equal(end, "%")) && *percent >= 0 && *percent <= 100;
}

/* What the option takes, if `value` is not that; else NULL. */
static const char *unmet_expectation(const option *known, const char *value)
{
    release parsed_release;
    uint64_t number = 0;
    double percent = 0;
    switch (known->type) {
    case OPTION_FLAG:
        return text_equal(value, "true") || text_equal(value, "false") ? NULL : "no value, or =true or =false";
    case OPTION_CHOICE:
        return is_listed_word(known, value) ? NULL : known->value_name;
    case OPTION_RELEASE:
        return is_listed_word(known, value) || release_parse(slice_of(value), &parsed_release)
                   ? NULL
                   : "a release, such as v6.5.2";
    case OPTION_NUMBER:
        return slice_to_u64(slice_of(value), &number) && number <= INT64_MAX ? NULL : "a whole number";
    case OPTION_SIZE:
        return human_parse_bytes(slice_of(value), &number) && number ? NULL : "a size, such as 6291456 or 12MiB";
    case OPTION_PERCENT:
        return parse_percent(value, &percent) ? NULL : "a percentage from 0 to 100";
    case OPTION_PATH:
        return value[0] ? NULL : "a path";
    default:
        return NULL;
    }
}

status arguments_add(arguments *args, const option *known, const char *value, const char *origin, error *err)
{
    const char *expectation = unmet_expectation(known, value);
    if (expectation)
        return error_set(err, ST_USAGE, "--%s takes %s, not \"%s\"", known->name, expectation, value);
    if (known->type == OPTION_RULE && rule_name_check(value, err) != ST_OK)
        return error_wrap(err, ST_USAGE, "--%s", known->name);
    *vec_push(&args->given) = (given_option){known, arena_copy(&args->memory, slice_of(value)), origin};
    return ST_OK;
}

static const option *option_with_letter(const command *cmd, char letter)
{
    const option *candidate = NULL;
    for (size_t number = 0; (candidate = command_option(cmd, number)) && candidate->letter != letter;)
        number++;
    return candidate;
}

static status refuse_option(const command *cmd, const char *dashes, const char *name, error *err)
{
    const command *other = NULL;
    for (size_t number = 0; dashes[1] && (other = command_by_number(number)); number++)
        if (command_option_named(other, name))
            return error_set(err, ST_USAGE, "%s has no option --%s, which belongs to %s", cmd->name, name, other->name);

    suggestion near = {.word = name};
    const option *candidate = NULL;
    for (size_t number = 0; (candidate = command_option(cmd, number)); number++)
        suggestion_consider(&near, candidate->name);
    suggestion_consider(&near, "help");
    if (near.best)
        return error_set(err, ST_USAGE, "unknown option %s%s; did you mean --%s?", dashes, name, near.best);
    return error_set(err, ST_USAGE, "unknown option %s%s; see brlint %s --help", dashes, name, cmd->name);
}

/* Reads the option at words[*at], and moves *at past its value. */
static status parse_option(arguments *args, char *const *words, size_t count, size_t *at, error *err)
{
    const char *word = words[*at];
    const char *dashes = word[1] == '-' ? "--" : "-";
    slice rest = slice_of(word + strlen(dashes));
    const char *name = arena_copy(&args->memory, slice_head(rest, slice_find_byte(rest, '=')));
    const char *value = name[0] && rest.len > strlen(name) ? rest.ptr + strlen(name) + 1 : NULL;

    const option *known = NULL;
    if (dashes[1]) {
        known = command_option_named(args->command, name);
    } else if (!command_option_named(args->command, name)) {
        known = option_with_letter(args->command, word[1]);
        value = word[2] ? word + 2 + (word[2] == '=') : NULL;
    }
    if (!known)
        return refuse_option(args->command, dashes, name, err);

    if (!value && known->type == OPTION_FLAG)
        value = "true";
    if (!value && ++*at == count)
        return error_set(err, ST_USAGE, "--%s needs a value: %s", known->name, known->value_name);
    return arguments_add(args, known, value ? value : words[*at], NULL, err);
}

static status check_operand_count(const arguments *args, error *err)
{
    const command *cmd = args->command;
    size_t fewest = 0;
    size_t most = 0;
    bool is_optional = false;
    slice word;
    for (slice rest = slice_of(cmd->operands); slice_split(&rest, ' ', &word);) {
        is_optional = is_optional || slice_starts_with(word, "[");
        fewest += !is_optional;
        most = slice_contains(word, "...") || most == SIZE_MAX ? SIZE_MAX : most + 1;
    }
    if (args->operands.count < fewest && !argument_text(args, "downstream"))
        return error_set(err, ST_USAGE, "%s needs %s; see brlint %s --help", cmd->name, cmd->operands, cmd->name);
    if (args->operands.count > most)
        return error_set(err, ST_USAGE, "unexpected argument \"%s\"; usage: brlint %s %s", args->operands.items[most],
                         cmd->name, cmd->operands);
    return ST_OK;
}

status arguments_parse(arguments *args, char *const *words, size_t count, error *err)
{
    status st = ST_OK;
    bool options_ended = false;
    for (size_t at = 0; at < count && st == ST_OK && !args->wants_help; at++) {
        const char *word = words[at];
        if (options_ended || word[0] != '-' || word[1] == '\0')
            *vec_push(&args->operands) = word;
        else if (text_equal(word, "--"))
            options_ended = true;
        else if (text_equal(word, "--help") || text_equal(word, "-h"))
            args->wants_help = true;
        else
            st = parse_option(args, words, count, &at, err);
    }
    return st == ST_OK && !args->wants_help ? check_operand_count(args, err) : st;
}

const char *argument_item(const arguments *args, const char *name, size_t number)
{
    FOR_EACH(given, args->given)
        if (text_equal(given->option->name, name) && number-- == 0)
            return given->value;
    return NULL;
}

const char *argument_text(const arguments *args, const char *name)
{
    const char *last = NULL;
    FOR_EACH(given, args->given)
        if (text_equal(given->option->name, name))
            last = given->value;
    return last;
}

bool argument_flag(const arguments *args, const char *name)
{
    return text_equal(argument_text(args, name), "true");
}

uint64_t argument_number(const arguments *args, const char *name, uint64_t fallback)
{
    uint64_t number = 0;
    return human_parse_bytes(slice_of(argument_text(args, name)), &number) ? number : fallback;
}

double argument_percent(const arguments *args, const char *name, double fallback)
{
    const char *value = argument_text(args, name);
    double percent = 0;
    return value && parse_percent(value, &percent) ? percent : fallback;
}

unsigned argument_threads(const arguments *args)
{
    uint64_t threads = argument_number(args, "jobs", 0);
    return threads ? (unsigned)MIN_OF(threads, (uint64_t)MOST_THREADS) : parallel_core_count();
}

void arguments_free(arguments *args)
{
    vec_free(&args->given);
    vec_free(&args->operands);
    arena_free(&args->memory);
}

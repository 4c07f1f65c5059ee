#include "formats/config/br_command.h"

enum { DEEPEST_SHELL = 3 }; /* ssh host "sh -c '...'" */

static const char *const subcommands[] = {"full", "db", "table", "point", "raw", "txn", NULL};

/* The flags that take no separate value. */
static const char *const switches[] = {
    "allow-pitr-from-incremental",
    "case-sensitive",
    "check-requirements",
    "checksum",
    "enable-opentracing",
    "fast-load-sys-tables",
    "load-stats",
    "no-credentials",
    "no-schema",
    "online",
    "redact-info-log",
    "redact-log",
    "remove-tiflash",
    "send-credentials-to-tikv",
    "skip-check-path",
    "sys-check-collation",
    "use-checkpoint",
    "use-fsr",
    "wait-tiflash-ready",
    "with-sys-table",
    NULL,
};

/* The flags that brlint reads, and that are useless without their value. */
static const char *const valued_flags[] = {
    "crypter.key",
    "crypter.key-file",
    "crypter.method",
    "db",
    "ddl-batch-size",
    "filter",
    "full-backup-storage",
    "keyspace-name",
    "restored-ts",
    "start-ts",
    "storage",
    "table",
    "with-tidb-placement-mode",
    NULL,
};

static const char *const booleans[] = {"1", "t", "T",     "true",  "True",  "TRUE", "0",
                                       "f", "F", "false", "False", "FALSE", NULL};

static bool is_listed(const char *const *list, const char *word)
{
    while (*list && !text_equal(*list, word))
        list++;
    return *list != NULL;
}

static const char *long_name(char letter)
{
    switch (letter) {
    case 'c':
        return "send-credentials-to-tikv";
    case 'f':
        return "filter";
    case 's':
        return "storage";
    case 't':
        return "table";
    default:
        return "";
    }
}

/* br, ./br, br:v7.5.1, pingcap/br:v7.5.1, br-v7.5.1, .tiup/components/br/v7.5.1/br or $BR. */
static bool names_br(const shell_word *word, release *version)
{
    slice path = slice_of(word->text);
    size_t slash = slice_find_last_byte(path, '/');
    slice name = slice_from(path, slash + 1);
    if (word->has_expansion && slice_starts_with(name, "$"))
        return slice_find_nocase(name, "br") != NOT_FOUND;
    if (!slice_take(&name, "br"))
        return false;
    if (name.len)
        return release_parse(slice_from(name, 1), version) || name.ptr[0] == ':';
    slice folder = slice_head(path, slash == NOT_FOUND ? 0 : slash);
    folder = slice_from(folder, slice_find_last_byte(folder, '/') + 1);
    if (slice_starts_with(folder, "v"))
        release_parse(folder, version);
    return true;
}

/* The first of BR's own arguments, in the first command from `word` on that restores; NULL if there is none. */
static const shell_word *find_arguments(const shell_word *word, const shell_word *end, release *version)
{
    const shell_word *start = word;
    const shell_word *arguments = NULL;
    for (; word != end; word++) {
        bool is_a_value = arguments && word[-1].text[0] == '-' && !text_equal(word[-1].text, "--");
        if (!word->text) {
            start = word + 1;
            arguments = NULL;
            *version = (release){0};
        } else if (text_equal(word->text, "restore") && (arguments || word == start)) {
            return arguments ? arguments : word;
        } else if (!is_a_value && names_br(word, version)) {
            arguments = word + 1;
        }
    }
    return NULL;
}

/* Reads the flag at *at, and moves on to its value if that is the next word. */
static status read_flag(const shell_word **at, arena *memory, br_flag *flag, error *err)
{
    const shell_word *word = *at;
    slice rest = slice_of(word->text);
    *flag = (br_flag){.has_expansion = word->has_expansion};
    if (slice_take(&rest, "--")) {
        size_t equals = slice_find_byte(rest, '=');
        flag->name = arena_copy(memory, slice_head(rest, equals));
        rest = slice_from(rest, equals);
    } else {
        flag->name = long_name(rest.ptr[1]);
        rest = slice_from(rest, 2);
    }

    const char *next = word[1].text;
    bool is_switch = is_listed(switches, flag->name);
    bool needs_value = is_listed(valued_flags, flag->name);
    if (slice_take(&rest, "=") || rest.len) {
        flag->value = rest.ptr;
    } else if (is_switch && next && is_listed(booleans, next)) {
        return error_set(err, ST_USAGE, "BR takes a switch's value only after =, as in --%s=%s", flag->name, next);
    } else if (next && !is_switch &&
               (needs_value || (next[0] != '-' && !is_listed(subcommands, next) && !text_equal(next, "restore")))) {
        flag->value = next;
        flag->has_expansion = (++*at)->has_expansion;
    } else if (needs_value) {
        return error_set(err, ST_USAGE, "--%s lacks its value", flag->name);
    } else {
        flag->value = "true";
    }
    if (is_switch && !flag->has_expansion && !is_listed(booleans, flag->value))
        return error_set(err, ST_USAGE, "--%s takes true or false", flag->name);
    return ST_OK;
}

static status check_selection(const br_command *command, error *err)
{
    bool is_table = text_equal(command->subcommand, "table");
    bool takes_db = is_table || text_equal(command->subcommand, "db");
    const struct {
        const char *name;
        bool is_allowed, is_required;
    } flags[] = {{"db", takes_db, takes_db}, {"table", is_table, is_table}, {"filter", !takes_db, false}};

    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        bool is_given = br_command_flag(command, flags[i].name) != NULL;
        if (is_given ? !flags[i].is_allowed : flags[i].is_required)
            return error_set(err, ST_USAGE, "`br restore %s` %s --%s", command->subcommand,
                             is_given ? "does not take" : "needs", flags[i].name);
    }
    return ST_OK;
}

static status read_arguments(const shell_word *first, arena *memory, br_command *out, error *err)
{
    bool is_restore = false;
    for (const shell_word *word = first; word->text; word++) {
        status st = ST_OK;
        if (word->text[0] == '-' && word->text[1])
            st = read_flag(&word, memory, vec_push(&out->flags), err);
        else if (!is_restore && text_equal(word->text, "restore"))
            is_restore = true;
        else if (is_restore && !out->subcommand && is_listed(subcommands, word->text))
            out->subcommand = word->text;
        else if (!out->subcommand)
            break;
        else if (word->has_expansion)
            st =
                error_set(err, ST_USAGE, "BR's argument %td is a shell variable, which may hold flags; paste its value",
                          word - first + 1);
        else
            st = error_set(err, ST_USAGE, "BR's argument %td is neither a flag nor a flag's value; is a quote missing?",
                           word - first + 1);
        if (st != ST_OK)
            return st;
    }
    if (!out->subcommand)
        return error_set(err, ST_USAGE, "`br restore` needs one of full, db, table, point, raw and txn");
    return check_selection(out, err);
}

/* The command that a word carries for another shell; the empty slice if none does. */
static slice inner_command(const shell_words *words)
{
    FOR_EACH(word, *words)
        if (slice_contains(slice_of(word->text), " restore "))
            return slice_of(word->text);
    return SLICE("");
}

status br_command_parse(slice text, arena *memory, br_command *out, error *err)
{
    *out = (br_command){0};
    text = slice_trim(text);
    if (slice_contains(slice_head(text, slice_find_byte(text, '\n')), "br restore ") ||
        slice_starts_with(text, "# tiup "))
        slice_take(&text, "#"); /* root's prompt, not a comment */

    shell_words words = {0};
    status st = ST_END;
    for (int depth = 0; st == ST_END && depth < DEEPEST_SHELL; depth++) {
        words.count = 0;
        st = shell_split(text, memory, &words, err);
        vec_push(&words)->text = NULL;
        if (st != ST_OK)
            break;
        const shell_word *arguments = find_arguments(words.items, words.items + words.count, &out->release);
        st = arguments ? read_arguments(arguments, memory, out, err) : ST_END;
        text = inner_command(&words);
    }
    vec_free(&words);
    return st == ST_END ? error_set(err, ST_USAGE, "it holds no `br restore` command") : st;
}

const br_flag *br_command_flag(const br_command *command, const char *name)
{
    const br_flag *last = NULL;
    FOR_EACH(flag, command->flags)
        if (text_equal(flag->name, name))
            last = flag;
    return last;
}

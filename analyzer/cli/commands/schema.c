#include "analyzer/cli/case_from_arguments.h"
#include "analyzer/cli/common_options.h"
#include "analyzer/cli/output.h"
#include "analyzer/cli/schema/script.h"
#include "analyzer/load/backup/reread.h"
#include "formats/base/json_writer.h"

#include <time.h>

enum { ONLY_BACKUP = 0 };

static moment in_local_zone(moment utc)
{
    time_t seconds = (time_t)(utc / MICROS_PER_SECOND);
    struct tm local;
    return localtime_r(&seconds, &local) ? utc + local.tm_gmtoff * MICROS_PER_SECOND : utc;
}

/* Makes --time-zone the zone of this process. POSIX counts offsets westwards. */
static status apply_time_zone(const char *offset, error *err)
{
    if (offset) {
        char text[64];
        zoned_moment parsed;
        snprintf(text, sizeof text, "2000-01-01 00:00:00%s", slice_is_nocase(slice_of(offset), "UTC") ? "Z" : offset);
        slice rest = slice_of(text);
        if (!moment_take(&rest, &parsed) || rest.len || !parsed.has_zone)
            return error_set(err, ST_USAGE,
                             "--time-zone takes UTC or an offset such as +08:00, not '%s'; for a zone's name, set TZ",
                             offset);
        int minutes = abs(parsed.zone_minutes);
        snprintf(text, sizeof text, "ZONE%c%d:%02d", parsed.zone_minutes > 0 ? '-' : '+', minutes / 60, minutes % 60);
        setenv("TZ", text, 1);
    }
    tzset();
    return ST_OK;
}

/* The case must hold one backup, with the tables that were asked for. Damage is reported when it is read again. */
static status check_backup(const case_model *c, const arguments *args, error *err)
{
    size_t count = backup_rows(c).count;
    if (count == 0)
        return error_set(err, ST_USAGE, "%s is not a backup", input_rows(c).count ? input_at(c, 0)->path : "the input");

    const backup_row *backup = backup_at(c, ONLY_BACKUP);
    const char *path = backup_path(c, backup);
    if (count > 1)
        return error_set(err, ST_USAGE, "there are %zu backups here; name one, such as %s", count, path);
    if (!backup->is_whole)
        return ST_OK;
    if (!backup_is_snapshot(backup))
        return error_set(err, ST_USAGE, "%s is a backup of kind '%s', which holds no tables", path,
                         backup_kind_name(backup->kind));
    if (backup_selection_of(c)->lacks_database)
        return error_set(err, ST_USAGE, "%s has no database '%s'", path, argument_text(args, "db"));
    if (backup_selection_of(c)->lacks_table)
        return error_set(err, ST_USAGE, "%s has no table '%s' in that database", path, argument_text(args, "table"));
    return ST_OK;
}

static status write_json(FILE *file, statement_list *list, error *err)
{
    json_writer json = {.file = file};
    status st = ST_OK;
    vec_sort(&list->entries, statement_compare_names);
    json_begin_array(&json, NULL);
    FOR_EACH(entry, list->entries) {
        slice text;
        st = statement_text(list, entry, &text, err);
        if (st != ST_OK || ferror(file))
            break;
        json_begin_object(&json, NULL);
        json_put_text(&json, "db", entry->database);
        json_put_text(&json, "name", entry->table->name);
        json_put_slice(&json, "sql", text);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_writer_close(&json);
    return st;
}

static status write_schema(const case_model *c, const arguments *args, error *err)
{
    release br = release_is_known(c->settings.br) ? c->settings.br : RELEASE_NEWEST_KNOWN;
    bool old_collations = slice_is_nocase(slice_of(backup_at(c, ONLY_BACKUP)->new_collations), "False");
    statement_list list = {0};
    output out;

    dialect written = dialect_of(br, old_collations ? DIALECT_OLD_COLLATIONS : 0);
    if (!output_is_json(args))
        written |= DIALECT_FOR_SCRIPT;
    status st = statements_render(&list, c, ONLY_BACKUP, written, in_local_zone, err);
    if (st == ST_OK)
        st = output_open(args, &out, err);
    if (st == ST_OK) {
        if (!output_is_json(args))
            fprintf(out.file, "-- As BR %s writes these tables.\n", release_text(br).text);
        st = output_is_json(args) ? write_json(out.file, &list, err)
                                  : script_write(out.file, c, ONLY_BACKUP, &list, err);
        st = output_close(&out, st, err);
    }
    statements_free(&list);
    return st;
}

static status run_schema(const arguments *args, int *exit_code, error *err)
{
    case_model *c = case_new();
    backups_expect_reread(c);
    status st = apply_time_zone(argument_text(args, "time-zone"), err);
    if (st == ST_OK)
        st = case_from_arguments(c, args, STAGE_SELECT, err);
    if (st == ST_OK)
        st = check_backup(c, args, err);
    if (st == ST_OK)
        st = write_schema(c, args, err);
    case_free(c);
    *exit_code = 0;
    return st;
}

static const option_group session_options = {
    "BR's session",
    (const option[]){
        {"time-zone", OPTION_TEXT, "OFFSET",
         "The zone in which defaults of TIMESTAMP columns are shown, such as +08:00. Default: this host's.",
         .claim = NULL},
        {0},
    },
};

const command schema_command = {
    .name = "schema",
    .position = 4,
    .operands = "BACKUP",
    .summary = "Print a backup's CREATE statements",
    .description = "Prints each table, view and sequence as the restoring BR would write it, with no cluster. "
                   "Text is an SQL script that also creates the databases and placement policies. "
                   "JSON is a list of {db, name, sql}.",
    .groups = (const option_group *const[]){&release_options, &filter_options, &session_options, &reading_options,
                                            &listing_options, NULL},
    .examples =
        (const example[]){
            {"schema /backups/nightly -o schema.sql", "All of a backup's DDL"},
            {"schema /backups/nightly --db shop --table orders", "One table"},
            {"schema /backups/nightly --br v8.5.3 --format json", "The texts that a newer BR would put in its jobs"},
            {0},
        },
    .run = run_schema,
};

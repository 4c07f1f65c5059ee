#include "analyzer/model/bad_files.h"

#include "analyzer/model/backup_selection.h"
#include "analyzer/model/relations/claims.h"
#include "formats/backup/table_filter.h"

bool file_is_selected(const case_model *c, uint32_t backup, uint32_t table)
{
    const backup_selection *selection = backup_selection_of(c);
    if (selection->origin == FILTER_DEFAULT || !backup_is_snapshot(backup_at(c, backup)))
        return true;
    return table != NO_ROW && selection->tables[table];
}

size_t selected_table_count(const case_model *c, uint32_t backup)
{
    const backup_row *b = backup_at(c, backup);
    size_t count = 0;
    for (uint32_t i = 0; i < b->table_count; i++)
        count += file_is_selected(c, backup, b->first_table + i);
    return count;
}

void put_filter_rule(buf *out, const char *database, const char *table)
{
    table_filter_put_name(out, database);
    buf_put_byte(out, '.');
    if (table)
        table_filter_put_name(out, table);
    else
        buf_put_byte(out, '*');
}

static bool has_system_database(const case_model *c, const backup_row *b)
{
    for (uint32_t i = 0; i < b->database_count; i++)
        if (backup_database_at(c, b->first_database + i)->is_system)
            return true;
    return false;
}

const char *restore_filter_of(const case_model *c, uint32_t backup, arena *memory)
{
    const backup_selection *selection = backup_selection_of(c);
    /* Any -f replaces BR's default rules, which must be spelt out only if they leave something out. */
    if (selection->origin == FILTER_DEFAULT && !has_system_database(c, backup_at(c, backup)))
        return "*.*\n";
    buf rules = {0};
    if (selection->origin == FILTER_NAMES) {
        put_filter_rule(&rules, claim_value(c, "br.db"), claim_value(c, "br.table"));
        buf_put_byte(&rules, '\n');
    } else {
        for (size_t i = 0; i < table_filter_rule_count(selection->filter); i++)
            buf_printf(&rules, "%s\n", table_filter_rule_text(selection->filter, i));
    }
    return buf_finish(&rules, memory);
}

uint32_t verified_backup(const case_model *c, const verification_row *run)
{
    for (uint32_t row = 0; run->backup == NO_ROW && row < backup_rows(c).count; row++) {
        const backup_row *b = backup_at(c, row);
        if (b->cluster_id == run->cluster_id && b->end_ts == run->end_ts && b->file_count == run->listed_files &&
            b->size == run->listed_bytes)
            return row;
    }
    return run->backup;
}

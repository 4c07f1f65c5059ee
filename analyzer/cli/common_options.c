#include "analyzer/cli/common_options.h"

const option_group release_options = {
    "Releases",
    (const option[]){
        {"target", OPTION_RELEASE, "RELEASE",
         "TiDB release of the cluster restored into. Default: from logs or facts, else the backup's own.",
         .claim = "target"},
        {"br", OPTION_RELEASE, "RELEASE", "Release of the BR that restores. Default: from its log, else the target.",
         .claim = "br"},
        {0},
    },
};

const option_group restore_options = {
    "The restore",
    (const option[]){
        {"restore", OPTION_TEXT, "COMMAND", "Take BR's options from a pasted 'br restore ...' command line."},
        {"ddl-batch-size", OPTION_NUMBER, "N", "Tables per create job, as in BR. Default: 128.",
         .claim = "br.ddl-batch-size"},
        {"txn-entry-size-limit", OPTION_SIZE, "SIZE",
         "The target's setting, in bytes or as 12MiB. Default: from its config or log, else 6MiB.",
         .claim = "txn-entry-size-limit"},
        {"target-first-id", OPTION_NUMBER, "N",
         "The first id that the target has not used. Default: from its history or BR's log, else a fresh cluster's.",
         .claim = "target-first-id"},
        {0},
    },
};

const option_group replica_options = {
    "The target and its consumers",
    (const option[]){
        {"phase", OPTION_CHOICE, "before|after",
         "Whether the backup is yet to be restored. Default: after, if an input shows the restore.", .claim = "phase"},
        {"drainer", OPTION_RELEASE, "RELEASE|none",
         "Release of the drainer. Default: from its log, else the target's, or none after v8.3.", .claim = "drainer"},
        {"cdc", OPTION_RELEASE, "RELEASE", "Release of TiCDC. Default: from its log.", .claim = "cdc"},
        {"cdc-arch", OPTION_CHOICE, "classic|new", "Architecture of TiCDC. Default: from its log.",
         .claim = "cdc-arch"},
        {"sink-uri", OPTION_TEXT, "URI",
         "The changefeed's sink, for its timeouts. Default: from cdc cli output or the log.", .claim = "sink-uri"},
        {"tiflash", OPTION_RELEASE, "RELEASE", "Release of TiFlash. Default: from its log, else the target.",
         .claim = "tiflash"},
        {"downstream", OPTION_PATH, "PATH", "An input that describes the replication target, not the restored cluster.",
         .repeats = true},
        {0},
    },
};

const option_group filter_options = {
    "Which tables",
    (const option[]){
        {"filter", OPTION_TEXT, "RULE", "A table filter rule, as in BR, such as 'shop.*' or '!shop.tmp_*'.",
         .letter = 'f', .repeats = true, .claim = "br.filter"},
        {"db", OPTION_TEXT, "NAME", "Only this database, as in br restore db.", .claim = "br.db"},
        {"table", OPTION_TEXT, "NAME", "With --db, only this table, as in br restore table.", .claim = "br.table"},
        {"case-sensitive", OPTION_FLAG, NULL, "Match filter rules by case, as in BR.", .claim = "br.case-sensitive"},
        {0},
    },
};

const option_group reading_options = {
    "Reading",
    (const option[]){
        {"crypter.method", OPTION_TEXT, "METHOD", "How the backup is encrypted: aes128-ctr, aes192-ctr or aes256-ctr."},
        {"crypter.key-file", OPTION_PATH, "FILE", "A file that holds the key in hex."},
        {"crypter.key", OPTION_TEXT, "HEX", "The key itself. Other users of the host can see it; prefer a file."},
        {"log.crypter.method", OPTION_TEXT, "METHOD", "How a log backup is encrypted."},
        {"log.crypter.key-file", OPTION_PATH, "FILE", "A file that holds the log backup's key in hex."},
        {"log.crypter.key", OPTION_TEXT, "HEX", "The log backup's key itself."},
        {"master-key", OPTION_TEXT, "URL", "A log backup's master key, as local:///PATH."},
        {"jobs", OPTION_NUMBER, "N", "Threads to use. Default: all cores.", .letter = 'j'},
        {"config", OPTION_PATH, "FILE",
         "A TOML file of options. Default: brlint.toml in the current folder, if there is one."},
        {0},
    },
};

#define OUTPUT_OPTION \
    { \
        "output", OPTION_PATH, "FILE", "Write here, not to standard output.", .letter = 'o' \
    }

const option_group output_file_options = {"Output", (const option[]){OUTPUT_OPTION, {0}}};

const option_group listing_options = {
    "Output",
    (const option[]){
        {"format", OPTION_CHOICE, "text|json", "Default: text."},
        OUTPUT_OPTION,
        {0},
    },
};

const option_group report_options = {
    "The report",
    (const option[]){
        {"format", OPTION_CHOICE, "text|json|junit|sarif|html", "Default: text."},
        OUTPUT_OPTION,
        {"case", OPTION_PATH, "FILE",
         "Also save all that was read and found as a SQLite database, which is itself an input."},
        {"verbose", OPTION_FLAG, NULL, "In text, list every table, evidence line and skipped check.", .letter = 'v'},
        {0},
    },
};

const option_group gate_options = {
    "The exit code",
    (const option[]){
        {"fail-on", OPTION_CHOICE, "error|warning|note", "The least severity that exits 1. Default: error."},
        {"ignore", OPTION_RULE, "RULE|GROUP", "Report this rule's findings, but leave the exit code alone.",
         .repeats = true},
        {"require", OPTION_RULE, "RULE|GROUP", "Exit 3 if this check is skipped, or rests on an assumed target.",
         .repeats = true},
        {"baseline", OPTION_PATH, "FILE", "An earlier JSON report: only findings that it lacks count."},
        {0},
    },
};

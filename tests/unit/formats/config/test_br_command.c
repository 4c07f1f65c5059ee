#include "formats/config/br_command.h"
#include "tests/support/support.h"

/* "release subcommand name=value ...", or the error. */
static void assert_reads_as(const char *text, const char *expected)
{
    arena memory = {0};
    br_command command;
    error err;
    buf seen = {0};
    if (br_command_parse(slice_of(text), &memory, &command, &err) != ST_OK) {
        buf_put_text(&seen, err.text);
    } else {
        buf_printf(&seen, "%s %s", release_text(command.release).text, command.subcommand);
        FOR_EACH(flag, command.flags)
            buf_printf(&seen, " %s=%s%s", flag->name, flag->value, flag->has_expansion ? "?" : "");
    }
    assert_string_equal(buf_text(&seen), expected);
    vec_free(&command.flags);
    buf_free(&seen);
    arena_free(&memory);
}

TEST(the_command_is_found_behind_any_prefix)
{
    assert_reads_as("restore full", "unknown full");
    assert_reads_as("$ sudo -u tidb nohup ./br restore raw", "unknown raw");
    assert_reads_as("# tiup br:v7.5.1 restore full", "v7.5.1 full");
    assert_reads_as("[root@host ~]# tiup br:nightly restore txn", "master txn");
    assert_reads_as("A=1 env B='x y' .tiup/components/br/v6.5.2/br restore full", "v6.5.2 full");
    assert_reads_as("kubectl exec -n restore pod/br -- /br restore point", "unknown point");
    assert_reads_as("docker run pingcap/br:v8.1.0 /br restore full", "v8.1.0 full");
    assert_reads_as("#!/bin/sh\n# don't edit\nbr:v6.1.0 log stop && ${BR} restore full", "unknown full");
    assert_reads_as("ssh host \"sh -c 'br restore db --db=a'\"", "unknown db db=a");
}

TEST(quoting_is_the_shells)
{
    assert_reads_as("br restore full -f '`a b`.*' -f \"\\\"x\\\".\\y\" -f a\\ b.'c'\"d\"",
                    "unknown full filter=`a b`.* filter=\"x\".\\y filter=a b.cd");
    assert_reads_as("br restore full -s \"$(cat 'a b')/$DAY\" -f '$x.y' -f a$.b",
                    "unknown full storage=$(cat 'a b')/$DAY? filter=$x.y filter=a$.b");
    assert_reads_as("br restore full >out 2>&1 -f a.b </dev/null | tee -a log # -f c.d", "unknown full filter=a.b");
}

TEST(continuations_survive_pasting)
{
    assert_reads_as("br restore \\\n full \\ \r\n -f a.b \\ -f c.d\n  -f e.\\\nf \\\n",
                    "unknown full filter=a.b filter=c.d filter=e.f");
    assert_reads_as("br restore full\nmysql -f", "unknown full");
}

TEST(flags_are_read_as_br_reads_them)
{
    assert_reads_as("br --pd a:1 -s /data/br restore --checksum table --db full -tt --new-switch --new-flag 3 -c=0",
                    "unknown table pd=a:1 storage=/data/br checksum=true db=full table=t new-switch=true new-flag=3 "
                    "send-credentials-to-tikv=0");
}

TEST(what_br_refuses_is_refused)
{
    assert_reads_as("br restore", "`br restore` needs one of full, db, table, point, raw and txn");
    assert_reads_as("br restore table --db a", "`br restore table` needs --table");
    assert_reads_as("br restore db --db a -f a.b", "`br restore db` does not take --filter");
    assert_reads_as("br restore full --checksum false",
                    "BR takes a switch's value only after =, as in --checksum=false");
    assert_reads_as("br restore full --checksum=no", "--checksum takes true or false");
    assert_reads_as("br restore full -f", "--filter lacks its value");
    assert_reads_as("br restore full -f 'a.*", "a quote is not closed");
    assert_reads_as("br restore full $FLAGS",
                    "BR's argument 3 is a shell variable, which may hold flags; paste its value");
    assert_reads_as("br restore full -f \xe2\x80\x98x.*\xe2\x80\x99",
                    "it has curly quotes, which a shell takes as text; use straight ones");
}

RUN_TESTS(cmocka_unit_test(the_command_is_found_behind_any_prefix), cmocka_unit_test(quoting_is_the_shells),
          cmocka_unit_test(continuations_survive_pasting), cmocka_unit_test(flags_are_read_as_br_reads_them),
          cmocka_unit_test(what_br_refuses_is_refused))

"""`--restore`: what a pasted command sets, and what it never shows."""

from harness import RECORDED, TestCase, brlint, check

ERP = RECORDED / "backups/erp.tar.zst"
KEY = "0123456789abcdef" * 2


class RestoreOption(TestCase):
    def test_flags_reach_the_simulation(self):
        self.assertIn(
            "batch-loses-history", check(ERP, "--restore", "br restore full --pd pd:2379 -s local:///b").rules()
        )
        run = check(ERP, "--restore", "tiup br:v6.5.1 restore full \\\n  --ddl-batch-size=32 \\\n  --ratelimit 128")
        self.assertEqual(
            (run.code, run.assumption("br")["value"], run.assumption("ddl-batch-size")["value"]), (0, "v6.5.1", 32)
        )

    def test_an_option_of_brlint_wins(self):
        run = check(
            ERP,
            "--restore",
            "br:v6.5.1 restore db --db nope --ddl-batch-size 32",
            "--br",
            "v6.5.2",
            "--ddl-batch-size",
            2,
            "-f",
            "*.*",
        )
        self.assertEqual(
            (run.code, run.assumption("br")["value"], run.assumption("ddl-batch-size")["value"]), (0, "v6.5.2", 2)
        )

    def test_its_key_opens_the_backup_and_is_never_kept(self):
        storage = "'s3://b/p?access-key=AKIDEXAMPLE&secret-access-key=hunter2'"
        command = f"AWS_SECRET_ACCESS_KEY=hunter2 br restore full -s {storage} --crypter.method aes128-ctr --crypter.key {KEY} --azblob.account-key=hunter2"
        case = self.folder / "case.db"
        for form in ("text", "json", "html", "sarif", "junit"):
            run = brlint(
                "check", RECORDED / "backups/aes128-v1", "--restore", command, "--format", form, "--case", case
            )
            self.assertEqual(run.code, 0)
            for secret in (KEY, "hunter2", "AKIDEXAMPLE"):
                self.assertNotIn(secret, run.stdout + run.stderr + case.read_bytes().decode("latin-1"))

    def test_a_key_file_is_used_if_it_is_here(self):
        command = "br restore full --crypter.method aes128-ctr --crypter.key-file "
        backup = RECORDED / "backups/aes128-v1"
        self.assertEqual(check(backup, "--restore", command + str(self.write("key", KEY + "\n"))).code, 0)
        self.assertIn("encrypt", str(check(backup, "--restore", command + str(self.folder / "absent")).findings()))

    def test_a_mistake_is_one_line_with_no_value_in_it(self):
        for command, words in (
            (f"br restore full --crypter.key={KEY[:8]} {KEY[8:]}", "argument 4 is neither"),
            (f"br backup full --crypter.key {KEY}", "no `br restore` command"),
            ("br restore db --db $DB", "--db comes from a shell variable"),
            ("br restore full --ddl-batch-size many", "whole number"),
        ):
            run = brlint("check", ERP, "--restore", command)
            self.assertEqual((run.code, len(run.stderr.splitlines())), (2, 1))
            self.assertIn(words, run.stderr)
            self.assertNotIn(KEY[8:], run.stderr)

"""The command line itself: help, mistakes, options files and the manual."""

import re
import subprocess

from harness import RECORDED, ROOT, TestCase, brlint, check, require_tool

INCIDENT = RECORDED / "backups/incident.tar.zst"


def commands():
    return re.findall(r"^  ([a-z-]+)  +[A-Z]", brlint("--help").stdout, re.M)


def options_of(command):
    return re.findall(r"^  (?:-\w, )?(--[a-z0-9.-]+)", brlint(command, "--help").stdout, re.M)


class Mistakes(TestCase):
    def test_each_gives_exit_2_and_one_line(self):
        unknown = self.write("notes.txt", "call the on-call DBA\n")
        empty = self.write("empty.txt", "")
        cases = [
            ([], "no command given"),
            (["chek", INCIDENT], "did you mean check?"),
            ([INCIDENT], "a command comes first"),
            (["check"], "check needs PATH..."),
            (["check", "absent.txt"], "absent.txt: No such file or directory"),
            (["check", unknown], "notes.txt: not a known kind of input"),
            (["check", INCIDENT, empty], "empty.txt: the file is empty"),
            (["check", self.folder], "nothing of a known kind among its 2 files"),
            (["check", INCIDENT, "--tagret", "v6.5.2"], "did you mean --target?"),
            (["check", INCIDENT, "--batch-size=3"], "did you mean --ddl-batch-size?"),
            (["check", INCIDENT, "--target"], "--target needs a value"),
            (["check", INCIDENT, "--target", "latest"], "takes a release"),
            (["check", INCIDENT, "--ddl-batch-size", "-1"], "takes a whole number"),
            (["check", INCIDENT, "--format", "yaml"], "text|json|junit|sarif|html"),
            (["check", INCIDENT, "--ignore", "batch-splits"], "did you mean batch-split?"),
            (["check", INCIDENT, "--order", "x"], "belongs to simulate"),
            (["simulate", INCIDENT, INCIDENT], "unexpected argument"),
            (["explain", "batch-looses-history"], "did you mean batch-loses-history?"),
            (["check", "a\x1b[2J\nb"], r"a\x1b[2J\nb"),
        ]
        for words, message in cases:
            with self.subTest(words):
                run = brlint(*words)
                self.assertEqual((run.code, run.stdout, run.stderr.count("\n")), (2, "", 1))
                self.assertIn(message, run.stderr)

    def test_a_mistyped_key_is_not_echoed(self):
        for words in (["--crypter.key", "5ecre7zz"], ["--crypter.kye=5ecre7"], ["gs://b/p?access-key=5ecre7"]):
            run = brlint("check", INCIDENT, *words)
            self.assertEqual(run.code, 2)
            self.assertNotIn("5ecre7", run.stderr)

    def test_an_unknown_release_is_treated_as_the_nearest_and_the_report_says_so(self):
        run = check(INCIDENT, "--target", "v6.7.0")
        self.assertEqual(run.assumption("target")["value"], "v6.6.0")
        self.assertIn("v6.7.0 is unknown", run.assumption("target")["source"])
        self.assertIn("batch-loses-history", run.rules("error"))


class Help(TestCase):
    def test_every_command_has_examples(self):
        self.assertLessEqual({"check", "simulate", "inspect", "schema", "verify", "timeline", "test"}, set(commands()))
        for command in commands():
            self.assertRegex(brlint(command, "--help").stdout, rf"(?s)^Usage: brlint {command} .*Examples\n.*brlint ")

    def test_version_names_the_features_and_the_newest_release(self):
        self.assertRegex(brlint("--version").stdout, r"^brlint \d+\.\d+\.\d+\nFeatures: .*zstd.*\n.*known: v\d")

    def test_every_rule_has_a_page_that_explain_prints(self):
        rules = brlint("explain", "--format", "json").json
        pages = {page.stem: page.read_text() for page in (ROOT / "docs/rules").glob("*.md")}
        self.assertEqual(sorted(rule["rule"] for rule in rules), sorted(pages))
        for rule in rules:
            with self.subTest(rule["rule"]):
                self.assertEqual(rule["page"], pages[rule["rule"]])
                self.assertRegex(
                    rule["page"], r"(?s)\| Severity .*\| Releases .*\| Upstream source .*\| Confirmed .*## What to do"
                )
        text = " ".join(brlint("explain", "batch-split").stdout.split())
        self.assertIn(" ".join(pages["batch-split"].split("\n\n")[1].split()), text)

    def test_the_man_page_is_valid_and_has_every_option(self):
        page = self.write("brlint.1", brlint("manual", "man").stdout)
        shown = subprocess.run(
            [require_tool("groff"), "-man", "-ww", "-Tascii", "-P-cbu", page],
            capture_output=True,
            text=True,
            check=True,
        )
        self.assertEqual(shown.stderr, "")
        for command in commands():
            for option in options_of(command):
                self.assertIn(option, shown.stdout)

    def test_bash_completes_commands_options_and_values(self):
        script = self.write("brlint.bash", brlint("manual", "bash").stdout)

        def complete(*words):
            program = 'source "$0"; COMP_WORDS=(brlint "$@"); COMP_CWORD=$#; _brlint; echo "${COMPREPLY[@]}"'
            return subprocess.check_output(["bash", "-c", program, script, *words], text=True).split()

        self.assertEqual(complete("si"), ["simulate"])
        self.assertEqual(complete("check", "x", "--"), ["--help", *options_of("check")])
        self.assertEqual(complete("check", "--phase", ""), ["before", "after"])
        self.assertEqual(complete("explain", "batch-l"), ["batch-loses-history"])
        self.assertEqual(complete("check", "fix"), [])

    def test_zsh_offers_every_option(self):
        script = self.write("_brlint", brlint("manual", "zsh").stdout)
        program = (
            '_arguments() { print -rl -- "$@" }; run() { source "$1" }; words=(brlint check -); CURRENT=3; run "$1"'
        )
        offered = subprocess.check_output([require_tool("zsh"), "-fc", program, "zsh", script], text=True)
        self.assertEqual(re.findall(r"^\*?(--[a-z0-9.-]+)", offered, re.M), ["--help", *options_of("check")])


class OptionsFile(TestCase):
    def test_it_is_found_in_the_current_folder_and_the_command_line_wins(self):
        self.write("brlint.toml", 'ddl-batch-size = 3\nformat = "json"\nlevel = "rows"\n')
        run = brlint("check", INCIDENT, cwd=self.folder)
        self.assertEqual((run.code, run.assumption("ddl-batch-size")["source"]), (0, "brlint.toml"))
        self.assertEqual(run.assumption("options-file")["value"], "brlint.toml")
        self.assertEqual(brlint("check", INCIDENT, "--ddl-batch-size=4", cwd=self.folder).code, 1)
        self.assertFalse(brlint("inspect", INCIDENT, cwd=self.folder).stdout.startswith("{"))

    def test_its_paths_are_relative_to_it(self):
        self.write("ci/key", "0123456789abcdef" * 2)
        options = self.write("ci/options.toml", '[crypter]\nmethod = "aes128-ctr"\nkey-file = "key"\n')
        self.assertEqual(
            check(RECORDED / "backups/aes128-v1", "--config", options).status("metafile-corrupt"), "passed"
        )

    def test_a_mistake_in_it_names_the_line(self):
        for text, message in (
            ('\nfail_on = "note"\n', "line 2: unknown option fail_on; did you mean fail-on?"),
            ("target = [1]", "line 1: target takes one value"),
        ):
            run = brlint("check", INCIDENT, "--config", self.write("o.toml", text))
            self.assertEqual(run.code, 2)
            self.assertIn(f"o.toml: {message}", run.stderr)

"""The examples of the README and docs/. With BRLINT_UPDATE_DOCS=1, an output that differs is rewritten."""

import os
import re
import shlex
import subprocess

from harness import BUILD, ENVIRONMENT, ROOT, TestCase, brlint, require_tool

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
CONSOLE_BLOCK = re.compile(r"^```console\n(.*?)^```$", re.M | re.S)
COMMAND_AND_OUTPUT = re.compile(r"^\$ ((?:.*\\\n|[^\n\"]*\"[^\n\"]*\n[^\"]*\")*.*\n)((?:(?!\$ ).*\n)*)", re.M)


def matches(shown, output):
    """A line `...` stands for any lines."""
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) for line in shown.splitlines(True))
    return re.fullmatch(pattern, output)


def refreshed(shown, output):
    """The output, cut where the page had cut it: each shown stretch starts at the line most like its old first one."""
    lines, kept, at = output.splitlines(True), [], 0
    stretches = re.split(r"(?m)^ *\.\.\.\n", shown)
    if len(stretches) == 1:
        return output
    for number, stretch in enumerate(stretches):
        old = stretch.splitlines(True)
        if old and number and at < len(lines):
            at = max(range(at, len(lines)), key=lambda i: len(os.path.commonprefix([lines[i], old[0]])))
        end = len(lines) if old and number == len(stretches) - 1 else at + len(old)
        kept.append("".join(lines[at:end]))
        at = end
    return "...\n".join(kept)


class Docs(TestCase):
    def run_example(self, command, folder):
        for tool in re.findall(r"(?:^|\| )(jq|sqlite3|parallel|protoc)\b", command):
            require_tool(tool)
        environment = {**ENVIRONMENT, "PATH": f"{BUILD}:{ENVIRONMENT['PATH']}", "TZ": "UTC", "HOME": str(folder)}
        return subprocess.run(
            ["bash", "-c", command],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        ).stdout

    def test_every_console_block_shows_real_output(self):
        for number, page in enumerate(PAGES):
            folder = self.folder / str(number)
            folder.mkdir()
            for name in ("fixtures", "docs"):
                os.symlink(ROOT / name, folder / name)
            text = page.read_text()
            for block in CONSOLE_BLOCK.findall(text):
                for command, shown in COMMAND_AND_OUTPUT.findall(block):
                    output = self.run_example(command, folder)
                    if os.environ.get("BRLINT_UPDATE_DOCS") and not matches(shown, output):
                        text = text.replace(command + shown, command + refreshed(shown, output))
                        page.write_text(text)
                    elif not matches(shown, output):
                        with self.subTest(page=page.name, command=command):
                            self.assertEqual(shown, output)

    def test_commands_that_need_a_cluster_or_the_readers_files_are_at_least_accepted(self):
        """--help comes last, so every option and value before it is checked."""
        texts = [path.read_text() for path in (*PAGES, *(ROOT / "docs/examples").glob("*.yml"))]
        texts += [
            brlint(name, "--help").stdout for name in re.findall(r"(?m)^  ([a-z-]+)  +[A-Z]", brlint("--help").stdout)
        ]
        lines = {
            line
            for text in texts
            for line in re.findall(
                r"(?m)(?:^ *|`|tools/)brlint ((?:check|verify|facts-sql|simulate|inspect|schema|timeline|fixture|test) [^`|>\n]*)",
                CONSOLE_BLOCK.sub("", text),
            )
        }
        self.assertGreater(len(lines), 30)
        refused = {line: run.stderr for line in lines if (run := brlint(*shlex.split(line), "--help")).code}
        self.assertEqual(refused, {})

    def test_every_link_leads_somewhere(self):
        links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())]
        self.assertTrue(links)
        self.assertEqual([f"{page.name}: {link}" for page, link in links if not (page.parent / link).exists()], [])

    def test_the_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text()
        self.assertEqual([page.name for page in (ROOT / "docs").glob("*.md") if f"docs/{page.name}" not in readme], [])

    def test_the_github_example_passes_actionlint(self):
        linted = subprocess.run(
            [require_tool("actionlint"), ROOT / "docs/examples/github-actions.yml"],
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual((linted.returncode, linted.stdout), (0, ""))

"""The manual pages and the bash completion, against the programs' --help."""
import re
import subprocess
import unittest

from desktop import BUILD, SOURCE_ROOT

COMPLETE = """
source /usr/share/bash-completion/bash_completion
source "$1"
shift
compopt() { :; }
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
COMP_POINT=${#COMP_LINE}
_heatline "$1"
printf '%s\\n' "${COMPREPLY[@]}"
"""

COMMANDS = [("heatline",), ("heatline-cli", "functions"), ("heatline-cli", "diff"),
            ("heatline-cli", "heat"), ("heatline-cli", "convert"), ("heatline-cli", "export"),
            ("heatline-cli", "export", "heat")]


def options_in_help(program, *words):
    text = subprocess.check_output([BUILD / "src" / program, *words, "--help"], text=True)
    return set(re.findall(r"--[a-z-]+", text.partition("Application Options:")[2]))


def render(program):
    return subprocess.run(["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rHY=0", "-rLL=200n",
                           BUILD / f"data/man/{program}.1"], capture_output=True, text=True)


def complete(program, *words):
    return set(subprocess.check_output(
        ["bash", "-c", COMPLETE, "bash", SOURCE_ROOT / "data/completion.bash",
         BUILD / "src" / program, *words], cwd=SOURCE_ROOT / "data", text=True).split())


class Pages(unittest.TestCase):
    def test_render_without_warnings(self):
        for program in ["heatline", "heatline-cli"]:
            page = render(program)
            self.assertEqual((page.returncode, page.stderr), (0, ""))
            self.assertNotRegex(page.stdout, "@[A-Z]+@")

    def test_have_every_option(self):
        for command in COMMANDS:
            listed = set(re.findall(r"--[a-z-]+", render(command[0]).stdout))
            self.assertIn("--symbols", options_in_help(*command))
            self.assertEqual(options_in_help(*command) - listed, set(), command)

    def test_give_an_option_where_it_belongs(self):
        page = render("heatline-cli").stdout
        self.assertEqual(page.count("--event=NAME"), 1)
        self.assertRegex(page, r"\n   diff\n(\n| {7}.*\n)*? +--fail-above=PERCENT")
        self.assertIn("\n   export timeline\n", page)


class Completion(unittest.TestCase):
    def test_commands_and_charts(self):
        self.assertEqual(complete("heatline-cli", "in"), {"info", "instructions"})
        self.assertEqual(complete("heatline-cli", "export", "ti"), {"timeline"})

    def test_every_option(self):
        for command in COMMANDS:
            offered = {word.rstrip("=") for word in complete(*command, "--")}
            self.assertEqual({word for word in offered if not word.startswith("--help")},
                             options_in_help(*command), command)

    def test_files_only_where_they_fit(self):
        self.assertEqual(complete("heatline", "example/m"), {"example/mix.h"})
        self.assertEqual(complete("heatline-cli", "info", "--json", "example/m"), {"example/mix.h"})
        self.assertEqual(complete("heatline-cli", "convert", "-o", "example/m"), {"example/mix.h"})
        self.assertEqual(complete("heatline", "--source-dir", "m"), {"man"})
        self.assertEqual(complete("heatline-cli", "info", "--limit", "m"), set())

"""Every command in the README and the docs, as docs/architecture.md says, and their links."""

import os
import re
import shlex
import subprocess
import sys
from functools import cache

import pytest
from manual import (
    INSTALL_BLOCKS,
    PAGES,
    blocks,
    command_cells,
    install_block,
    prose,
    simple_commands,
    spans,
)
from program import BUILD, PROGRAM, ROOT, SEED
from vitis_stand_ins import StandIns

# Each of make's goals has one of these treatments.
RUN_GOALS = {"help", "tables", "report"}
DRY_RUN_GOALS = {"xclbin", "csim", "csynth", "cosim", "ip"}
PLANNED_GOALS = {
    *("all", "run", "install", "test", "test-install", "test-sanitized", "test-slow", "lint"),
    *(
        "format",
        "fuzz",
        "timing",
        "bench",
        "bench-docs",
        "rtl",
        "figures",
        "tls-demo",
        "cycles",
        "front-end",
    ),
}

UNCHANGED = {"cd", "cp", "echo", "export", "find", "head", "mkdir", "openssl", "tar", "tee"}
UNCHANGED |= {"build/venv/bin/python", "v++"}  # the second is a stand-in

# What takes the place of every other program, as the body of a shell function.
SHIMS = {
    # GLITCH fails one good sampler in a thousand, so samples are seeded.
    "pqaccel": f"""case "$*" in
        sample*) "$REAL_PROGRAM" "$@" --seed {SEED} ;;
        *"--backend fpga"*) on_card hw "$@" ;;
        *"--backend hw_emu"*) on_card hw_emu "$@" ;;
        *) "$REAL_PROGRAM" "$@" ;;
    esac""",
    "build/bin/pqaccel": 'pqaccel "$@"',
    "build/bin/driver_rate": '"$REAL_BUILD/bin/driver_rate" "$@" 0.05',
    "make": f"""local goal=${{1:-all}}
    case $goal in
        {"|".join(RUN_GOALS)}) in_checkout "$@" ;;
        {"|".join(DRY_RUN_GOALS)}) in_checkout "${{@/=my-card/=$PWD/my-card}}" DRY_RUN=1 ;;
        *) in_checkout -n "$@" ;;
    esac""",
    "cmake": '[[ $* == "--build build --target $4" ]]; ninja -C "$REAL_BUILD" -t query "$4"',
    "ctest": 'command ctest "${@/#build/$REAL_BUILD}" -N | grep "Total Tests: [1-9]"',
    "pip": 'build/venv/bin/python -m pip "$@" --help',
    "dask": 'build/venv/bin/python -m dask "$@" --help',
    ".ci/run": 'bash -n "$REAL_ROOT/.ci/run"',
    "git": '[[ ! -e $REAL_ROOT/.git ]] || command git -C "$REAL_ROOT" "$@"',
    "yes": 'command yes "$@" || true',  # its pipe closes
    # AMD's, which need a card or an installed Vitis.
    "source": "[[ $1 == /opt/xilinx/* || $1 == /tools/Xilinx/* ]]",
    "xrt-smi": "true",
    "xbutil": "true",
}
PRELUDE = """set -euo pipefail
in_checkout() { command make -s -C "$REAL_ROOT" BUILD="$SCRATCH/build" "$@"; }
on_card() {
    PQACCEL_EMULATED_CARD=$SCRATCH/card "$REAL_PROGRAM" "${@:2}" --xclbin "$SCRATCH/$1.xclbin"
}
""" + "".join(f"{name}() {{ {body}; }}\n" for name, body in SHIMS.items())

# Inline code that starts with one of these is a command, whether or not there is a rule for it.
PROGRAMS = {*SHIMS, *UNCHANGED, "python", "python3", "sudo", "apt-get", "docker", "cargo"}
PLACEHOLDER = re.compile(r"(?<![\w=-])[A-Z]+(?![\w=])|\[|\.\.\.")
NOT_COMMANDS = {"pqaccel file key", "synth_xilinx -family xcup"}  # hashed text; a Yosys setting
LANGUAGES_NOT_RUN = {"", "text", "cpp", "json", "toml"}

XCLBIN_MODE_AT, XCLBIN_MODES = 332, {"hw": 0, "hw_emu": 4}
HLS_REPORT = """<profile><ReportVersion></ReportVersion><TopModelName>top</TopModelName>
<TargetClockPeriod>3.33</TargetClockPeriod><ClockUncertainty>0.90</ClockUncertainty>
<EstimatedClockPeriod>2.4</EstimatedClockPeriod><Worst-caseLatency>99</Worst-caseLatency>
<AreaEstimates><Resources><LUT>1</LUT><FF>2</FF><DSP>3</DSP><BRAM_18K>4</BRAM_18K></Resources>
</AreaEstimates></profile>"""


@cache
def help_of(*command):
    return subprocess.check_output([PROGRAM, *command, "--help"], text=True)


def commands_of_the_program():
    return re.findall(r"^  (\w+)  ", help_of(), re.MULTILINE)


def check_against_help(words):
    """`words` follow the program's name."""
    names = commands_of_the_program()
    if words[:1] in ([], ["--help"], ["--version"], ["COMMAND"]):
        return
    assert words[0] in names, f"pqaccel has no command {words[0]}"
    offered = re.findall(r"(?<![\w-])--?[a-z][\w-]*", help_of(words[0]))
    for option in re.findall(r"(?<![\w-])--?[a-z][\w-]*", " ".join(words[1:])):
        assert option in offered, f"pqaccel {words[0]} has no option {option}"


def check_make(words):
    makefiles = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("make/*.mk")])
    goals = [word for word in words if re.fullmatch(r"[a-z][\w-]*", word)]
    assert set(goals) <= RUN_GOALS | DRY_RUN_GOALS | PLANNED_GOALS, f"no rule for make {goals}"
    assert goals in ([], words[:1]), "give make one goal, first"
    for variable in (word.split("=")[0] for word in words if "=" in word):
        assert re.search(rf"(## .*|_variables = .*)\b{variable}\b", makefiles), (
            f"make ignores {variable}"
        )


def check_known(script):
    for program, *words in simple_commands(script):
        assert program in SHIMS.keys() | UNCHANGED, f"no rule for {program}"
        if program == "make":
            check_make(words)


def inline_commands(page):
    """With the program's name, which the docs often leave out."""
    listed = command_cells(page)
    for span in filter(lambda span: span not in NOT_COMMANDS, spans(page)):
        first, _, rest = span.partition(" ")
        if first in commands_of_the_program() and (rest or span in listed):
            yield f"pqaccel {span}"
        elif (
            span in listed or (rest and first in PROGRAMS) or re.match(r"\w\S* (\w+ )?--?\w", span)
        ):
            yield span


def is_complete(words):
    """Whether a command of the program runs as it stands. The others need arguments or input."""
    alone = {"--help", "--version", "devices", "selftest", "params", "cores", "bench", "completion"}
    return words[0] in alone and not PLACEHOLDER.search(" ".join(words))


class Scratch:
    """A folder that looks enough like a built checkout."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("build/stamps", "build/vitis", "card", "host/model/tesla/tests"):
            (folder / name).mkdir(parents=True)
        for stamp in ("build", "test", "lint", "configure"):
            (folder / "build/stamps" / stamp).touch()
        (folder / "build/venv").symlink_to(sys.prefix)
        for name in ("lib", "generated"):
            (folder / "build" / name).symlink_to(BUILD / name)
        (folder / "platforms").symlink_to(ROOT / "platforms")
        (folder / "build/vitis/csynth.xml").write_text(HLS_REPORT)
        (folder / "emconfig.json").write_text("{}")
        # Its kernels wrap the model. The real ones would take minutes over a card's launches.
        image = bytearray((BUILD / "tests/xclbin/hw_target.xclbin").read_bytes())
        for target, mode in XCLBIN_MODES.items():
            image[XCLBIN_MODE_AT] = mode
            (folder / f"{target}.xclbin").write_bytes(image)

    def run(self, *command):
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
        environment |= {
            "REAL_ROOT": ROOT,
            "REAL_BUILD": BUILD,
            "REAL_PROGRAM": PROGRAM,
            "SCRATCH": self.folder,
        }
        result = subprocess.run(
            ["timeout", "120", *command],  # which also ends what the command started
            cwd=self.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout[-1000:] + result.stderr[-3000:]
        return result.stdout

    def shell(self, script):
        check_known(script)
        # `set -e` overlooks a failure to the left of &&.
        return self.run("bash", "-c", PRELUDE + script.replace(" && ", "; "))

    def page(self, page):
        """What its blocks print: first the shell's, and then Python's."""
        installs = set(map(install_block, INSTALL_BLOCKS))
        scripts = {"sh": "", "python": ""}
        for language, text in blocks(page):
            if language in LANGUAGES_NOT_RUN:
                commands = re.findall(r"^(?:\$ )?(\S+) [a-z-]", text, re.MULTILINE)
                assert not PROGRAMS.intersection(commands), f"mark this block as sh:\n{text}"
            elif text not in installs:
                assert language in scripts, f"no rule for a block of {language}"
                scripts[language] += text
        (self.folder / "page.py").write_text(scripts["python"])
        return self.shell(scripts["sh"]) + self.run(sys.executable, "page.py")

    def inline(self, command):
        program, *words = shlex.split(command)
        if program in ("pqaccel", "build/bin/pqaccel"):
            check_against_help(words)
            if not is_complete(words):
                return
        elif program == "make" and words[-1].endswith("="):  # a variable is named, with no value
            check_make(words)
            return
        self.shell(command)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    StandIns(tmp_path, monkeypatch)
    return Scratch(tmp_path)


@pytest.mark.parametrize("name", [name for name in PAGES if name != "README.md"])
def test_the_blocks_of_a_page_run(scratch, name):
    scratch.page(PAGES[name])


def test_the_blocks_of_the_readme_run(scratch):
    assert "letter.txt: OK\na letter\n" in scratch.page(PAGES["README.md"])
    assert (scratch.folder / "build/try/samples.png").read_bytes().startswith(b"\x89PNG")


def test_the_transcript_in_the_readme_is_what_make_run_prints():
    printed = subprocess.check_output(
        [ROOT / "tools/demo.sh", PROGRAM], stderr=subprocess.STDOUT, text=True
    )
    (transcript,) = (text for language, text in blocks(PAGES["README.md"]) if language == "text")
    for figure in re.findall(r"[1-9][\d,]*(?= cycles| a second)", printed):
        printed = printed.replace(f" {figure} ", " N ")  # they vary with the key
    assert printed.replace(str(BUILD), "build").strip() == transcript.strip()


def test_the_commands_in_tables_and_sentences(scratch):
    pages = {command: name for name, page in PAGES.items() for command in inline_commands(page)}
    assert {"pqaccel devices", "make test", "pqaccel keygen --scheme S -o NAME"} <= pages.keys()
    for command, name in pages.items():
        try:
            scratch.inline(command)
        except AssertionError as error:
            pytest.fail(f"{name}: `{command}`: {error}")


def test_the_options_that_the_text_names_exist():
    helps = "".join(map(help_of, commands_of_the_program()))
    for module in (["bench"], ["dask", "worker"]):
        command = [sys.executable, "-m", *module, "--help"]
        helps += subprocess.check_output(command, cwd=ROOT, text=True)
    offered = {"--version", *re.findall(r"--[\w-]+", helps)}
    for name, page in PAGES.items():
        named = {span.split()[0] for span in spans(page) if re.match("--[a-z]", span)}
        assert named <= offered, name


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("```sh\nuname -a\n```\n", "no rule for uname"),
        ("```sh\necho 1 |\n  sort\n```\n", "no rule for sort"),
        ("```sh\nmake clean\n```\n", "no rule for make"),
        ("```bash\necho\n```\n", "no rule for a block of bash"),
        ("```text\npqaccel devices\n```\n", "mark this block"),
        ("```sh\npqaccel sample | head -1\n```\n", "sigma"),
        ("```sh\npqaccel keygen && echo\n```\n", "scheme"),
        ("1. Then\n\n   ```python\n   1 / 0\n   ```\n", "ZeroDivisionError"),
        ("Run `pqaccel devise`.", "no command devise"),
        ("Run `sign --quickly FILE`.", "no option --quickly"),
        ("Run `make timing SECONDS=1`.", "ignores SECONDS"),
        ("Run `make csim KERNEL=none`.", "none"),
        ("Run `cmake --build build --target none`.", "none"),
        ("Run `pip wheel --quickly .`.", "no such option"),
        ("Run `ls -l`.", "no rule for ls"),
        ("| Command | Does |\n|---|---|\n| `uname` | |\n", "no rule for uname"),
    ],
)
def test_a_wrong_or_unknown_command_is_caught(scratch, page, message):
    with pytest.raises(AssertionError, match=message):
        scratch.page(page)
        for command in inline_commands(page):
            scratch.inline(command)


def test_the_page_on_testing_names_the_goals_that_are_only_checked():
    (row,) = (line for line in PAGES["docs/architecture.md"].splitlines() if "`make -n`" in line)
    assert set(spans(row.split("|")[1])) == PLANNED_GOALS


def test_the_command_line_page_lists_every_command():
    listed = {cell.split()[0] for cell in command_cells(PAGES["docs/command-line.md"])}
    assert listed == set(commands_of_the_program())


def test_the_hardware_figures_in_the_readme_are_recorded_ones():
    row = r"^\| [^|]+ \| ([\d,.]+) \| ?([\d,]*) *\|"
    quoted = set(re.findall(row, PAGES["README.md"], re.MULTILINE))
    assert quoted
    assert quoted <= set(re.findall(row, PAGES["docs/hardware-figures.md"], re.MULTILINE))


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    broken = []
    for name, page in PAGES.items():
        for file, anchor in re.findall(r"\]\(([\w/.-]*)(?:#([\w-]+))?\)", prose(page)):
            target = (ROOT / name).parent / file if file else ROOT / name
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((name, file, anchor))
    assert broken == []
    table = PAGES["README.md"].partition("## Documentation")[2]
    assert [name for name in PAGES if name != "README.md" and f"({name})" not in table] == []


def test_every_path_of_the_project_exists():
    folders = "|".join(path.name for path in ROOT.iterdir() if path.name != "build")
    missing = [
        (name, span)
        for name, page in PAGES.items()
        for span in spans(page)
        if re.fullmatch(rf"({folders})/[a-z0-9_./*-]*", span) and not any(ROOT.glob(span))
    ]
    assert missing == []

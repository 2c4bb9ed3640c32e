"""The README's commands and transcript, and the docs' links."""

import os
import re
import subprocess

from program import BUILD, PROGRAM, ROOT

README = (ROOT / "README.md").read_text()
BLOCKS = re.findall(r"```\w*\n(.*?)```", README, re.DOTALL)


def test_the_transcript_is_what_make_run_prints():
    demo = subprocess.run(
        [ROOT / "tools/demo.sh", PROGRAM],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert demo.stdout.replace(str(BUILD), "build").strip() == BLOCKS[1].strip()


def test_the_usage_example_runs(tmp_path):
    script = BLOCKS[2][BLOCKS[2].index("mkdir") :]
    environment = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    # GLITCH fails one good sampler in a thousand, so the samples are seeded here.
    script = script.replace("pqaccel sample", f"pqaccel sample --seed {'0' * 64}")
    output = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=environment)
    assert output.startswith(b"letter.txt: OK\na letter\n")
    assert (tmp_path / "build/try/samples.png").stat().st_size > 0


def test_every_link_leads_to_a_file():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\(([\w/.-]+)[#)]", page.read_text())
    ]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
    assert {page.name for page in pages[1:]} <= {link.removeprefix("docs/") for _, link in links}

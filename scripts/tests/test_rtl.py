"""The open flow's own logic. None of this needs Bambu, Verilator or Yosys."""

import csv
import re
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from program import BUILD

from pqaccel_dev.cycles import results
from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.cycles.figures import recorded
from pqaccel_dev.cycles.inventory import MEMORY_PORT_LUT
from pqaccel_dev.cycles.launch import launch
from pqaccel_dev.cycles.results import result_of
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.rtl import figures, records, tables
from pqaccel_dev.rtl.__main__ import main, measure_all
from pqaccel_dev.rtl.area import area_of
from pqaccel_dev.rtl.bambu import MEMORY, Function
from pqaccel_dev.rtl.beside_cpu import comparisons
from pqaccel_dev.rtl.graph import Call, Leaf, rounds_of, stages_called
from pqaccel_dev.rtl.measure import can_join, checked, computes, missed_loops, rams_outside
from pqaccel_dev.rtl.schedule import Pipelining, functions_in, loops_of
from pqaccel_dev.rtl.simulate import Trial, joiner, simulate
from pqaccel_dev.rtl.source import source_hash, used_code, workload_hash
from pqaccel_dev.rtl.tools import Cache, FlowError, run

SHA3 = designs()["sha3"]
FIXED = replace(SHA3, timing="fixed", count=9)
AREA = {"lut": 7000, "ff": 1, "dsp": 0, "bram": 0, "uram": 0}

# Stands in for a Verilated stage: copies `count` words at one a cycle.
COPIER = """
#include "rtl/pins.hpp"
struct Model {
  uint8_t clock, last, reset, start, done, reads, writes;
  uint16_t from, to;
  uint32_t count, read, written;
  uint64_t word;
};
extern "C" void make_stage(pqaccel::rtl::Pins* pins) {
  Model* m = new Model{};
  const auto evaluate = [](void* model) {
    Model& m = *static_cast<Model*>(model);
    if (m.clock && !m.last) m.written += m.writes, m.writes = m.reads, m.read += m.reads;
    if (m.start && !m.clock) m.read = m.written = 0;
    m.last = m.clock;
    m.reads = m.read < m.count, m.from = m.read % 32768, m.to = m.written % 32768;
    m.done = m.writes && m.written + 1 == m.count;
  };
  *pins = {&m->clock, &m->reset, &m->start, &m->done, evaluate, m,
           {{0, 0, false, &m->from, &m->reads, &m->word},
            {1, 0, true, &m->to, &m->writes, &m->word}},
           {{2, &m->count}}};
}
"""


@pytest.fixture(scope="module")
def two_copiers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a copier")
    command = ["c++", "-shared", "-fPIC", f"-I{ROOT}", "-xc++", "-", "-o", folder / "stage.so"]
    subprocess.run(command, input=COPIER, text=True, check=True)
    join, template = joiner(Cache(folder)), launch(BUILD, SHA3, 1)

    def trial(depth, rounds=(100,), second=0, altered=b"", lag=0):
        words = b"".join(i.to_bytes(8, "little") for i in range(sum(rounds)))
        traffic = tmp_path_factory.mktemp("traffic")
        for name in ("1-0.in", "1-1.out", "2-1.in"):
            (traffic / name).write_bytes(words)
        (traffic / "2-2.out").write_bytes(altered + words[len(altered) :])
        starts = [sum(rounds[:i]) for i in range(len(rounds))]
        stages = [{"parent": 0, "runs": []}] + [
            {
                "name": f"copy{i}",
                "call": "copy(a, b, count)",
                "parent": 0,
                "rounds": [2 * number + i * lag for number in range(len(rounds))],
                "runs": [
                    [(i, at), (i + 1, at), (-1, count + i * second)]
                    for at, count in zip(starts, rounds, strict=True)
                ],
            }
            for i in range(2)
        ]
        fifos = [{"name": name, "depth": depth, "bytes": 8} for name in ("in", "middle", "out")]
        leaves = [(Leaf(i, Function("", "", [8, 8, -4]), [None] * 3), folder) for i in (1, 2)]
        return simulate(join, leaves, replace(template, stages=stages, fifos=fifos), traffic)

    return trial


def test_joined_stages_overlap_unless_the_fifo_is_too_shallow(two_copiers):
    deep, shallow = two_copiers(2), two_copiers(1)
    assert (deep.cycles, shallow.cycles) == (103, 202)
    assert deep.wrong == shallow.wrong == []
    assert deep.timing != shallow.timing


def test_a_run_may_be_longer_than_a_ports_addresses(two_copiers):
    assert two_copiers(2, rounds=(70_000,)).wrong == []


def test_each_round_drains_before_the_next(two_copiers):
    trial = two_copiers(2, rounds=(10, 20))
    assert (trial.cycles, trial.wrong) == (13 + 23, [])


def test_a_stage_of_another_region_waits_for_its_turn(two_copiers):
    together, in_turn = (two_copiers(32, rounds=(10, 20), lag=lag) for lag in (0, 1))
    assert (together.cycles, in_turn.cycles, in_turn.wrong) == (13 + 23, 2 * (11 + 21), [])


def test_the_simulator_orders_the_regions_of_one_loop(tmp_path):
    counted = launch(BUILD, designs()["g-lattice-12289"], 1, traffic=tmp_path)
    names = [stage["name"] for stage in counted.stages]
    passes, trials = (rounds_of(counted, names.index(x)) for x in ("advance_rows", "hash_jobs"))
    assert (len(passes), passes[0], trials[0]) == (2 * 14 + 3, 0, 1)
    assert sorted([*passes, *trials]) == [*range(passes[-1] + 1)]


def test_a_wrong_word_and_a_deadlock_are_named(two_copiers):
    assert two_copiers(2, altered=b"\x01").wrong == ["out"]
    with pytest.raises(FlowError, match="deadlock:\n  copy1 waits to read word 100 of middle"):
        two_copiers(2, second=1)


def test_the_simulator_gives_each_stages_arguments_and_words(tmp_path):
    counted = launch(BUILD, SHA3, 3, traffic=tmp_path)
    names = [stage["name"] for stage in counted.stages]
    last = Leaf(names.index("write_memory"), Function("", "", [64, -4, -4, -4, -4]), [None] * 5)
    ((words, _, out_words, count, ticket),) = last.runs(counted)
    assert counted.fifos[words[0]]["name"] == "words_out"
    assert (out_words[1], count[1], ticket[1]) == (counted.bytes_out // 64, 3, 0xC0FFEE42)
    assert (tmp_path / f"{last.index}-{words[0]}.in").stat().st_size == counted.bytes_out
    with pytest.raises(FlowError, match="only variables and constants"):
        replace(last, function=Function("", "", [-4, 64, -4, -4, -4])).runs(counted)


def test_stages_are_found_through_plain_calls():
    bodies = {
        "core": "call void @header(ptr %1)\ncall void @region(ptr %1)",
        "region": "call void @pq_stage_follows()\ncall void @leaf(ptr align 4 %2, i32 noundef 7)",
        "leaf": "call void @pq_stage_follows()\ncall void @deeper()",
    }
    assert list(stages_called(bodies, "core", set())) == [Call("leaf", [None, 7])]


def test_a_loops_ii_and_depth_come_from_its_states(tmp_path):
    (tmp_path / "a.hpp").write_text("PQ_LOOP(items)\nfor (;;) {\nPQ_LOOP(rows)\nfor (;;) {\n")
    blocks = {2: (0, [3]), 3: (1, [4]), 4: (2, [4, 7]), 5: (1, [3, 6]), 6: (0, [])}
    blocks[7] = (3, [7, 5])  # a loop that follows at once
    code = "".join(
        f" bloc: {block} {'hpl' * (block == 4)} loop_id: {loop}"
        + "".join(f" succ: {x}\n" for x in after)
        for block, (loop, after) in blocks.items()
    ) + "".join(
        f'@9 gimple_cond scpe: @1 bb_index: {block} srcp: "a.hpp":{line}:1\n'
        for block, line in ((4, 4), (5, 2))
    )
    states = [2, 3, 4, 4, 4, 4, 4, 5, 6]
    edges = [*((i, i + 1) for i in range(8)), (4, 3), (7, 1)]
    machine = "".join(f"{i}[label=< | BB{block} >];\n" for i, block in enumerate(states))
    machine += "".join(f"{a}->{b} [];\n" for a, b in edges)
    assert loops_of(code, machine, [tmp_path]) == {"rows": Pipelining(2, 5 + 1)}


def test_each_function_keeps_its_own_blocks():
    code = "".join(
        f'@{n}1 function_decl name: @{n}2 body: @{n}3\n@{n}2 identifier_node strg: "f{n}"\n'
        f"@{n}3 statement_list\n bloc: 2 loop_id: {n} stmt: @{n}4\n@{n}4 gimple_cond\n"
        for n in (1, 2)
    )
    assert functions_in(code)["f2"].split()[1:] == (
        ["bloc:", "2", "loop_id:", "2", "stmt:", "@24", "@24", "gimple_cond"]
    )


def test_missed_loops_are_listed_by_what_they_cost():
    loops = [{"name": x, "interval": 1, "iterations": n} for x, n in (("a", 1), ("b", 9), ("c", 5))]
    counted = replace(launch(BUILD, SHA3, 1), stages=[{"name": "s", "loops": loops}])
    reached = {"s/a": Pipelining(4, 4), "s/b": Pipelining(2, 2), "s/c": Pipelining(1, 9)}
    assert missed_loops(counted, reached) == ["s/b II 2", "s/a II 4"]


@pytest.mark.parametrize("bad", [(3, 0), (3, 1), (3, 2), (9, 0)])
def test_a_mismatch_in_any_trial_leaves_no_figure(bad):
    assert checked(FIXED, lambda count, _: Trial(count, 1, [])).cycles == 9
    with pytest.raises(FlowError, match="differs from the model in out"):
        checked(FIXED, lambda *case: Trial(1, 1, ["out"] if case == bad else []))


def test_a_secret_that_moves_a_word_but_not_the_total_is_caught():
    with pytest.raises(FlowError, match="depends on a secret"):
        checked(FIXED, lambda count, secret: Trial(count, secret, []))


def test_a_control_that_is_not_caught_fails():
    assert any(design.timing == "leaks" for design in designs().values())
    with pytest.raises(FlowError, match="leak went unseen"):
        checked(replace(FIXED, timing="leaks"), lambda count, _: Trial(count, 1, []))


SOURCE = """namespace a { constexpr int kUsed = Box{2}.x * 3;
constexpr int kFirst = 4, kSecond = 5;
template <typename T, bool B = (1 > 0)> struct Box final : Base<T> { int x = 11; };
template <> struct Box<char> { int y = 12; };
inline __attribute__((always_inline)) Box<int> helper(int x) { return {x + kUsed + 13}; }
enum Kind { kOne = 14 };
bool operator<(Box<int> a, Box<int> b) { return 15; }
inline Box<int> unused() { return 99; } }
extern "C" void pq_top() { helper(kOne + kSecond); }
"""


@pytest.mark.parametrize("number", ["2", "3", "5", "11", "12", "13", "14", "15"])
def test_the_hash_follows_all_code_that_the_top_reaches(number):
    assert used_code(re.sub(rf"\b{number}\b", "0", SOURCE)) != used_code(SOURCE)


def test_the_hash_ignores_layout_order_and_unused_code():
    lines = SOURCE.replace("99", "0").replace(" = ", "\t=  ").splitlines()
    assert used_code("\n\n".join([lines[-1], *lines[:-1]])) == used_code(SOURCE)


def test_a_comment_or_a_move_keeps_a_designs_hash_and_a_width_does_not(tmp_path):
    design = designs()["comba-8"]
    moved = tmp_path / "moved.cpp"
    moved.write_text("// A comment.\n" + design.kernel.source.read_text())
    hashes = [
        source_hash(replace(design, kernel=replace(design.kernel, **change)), BUILD)
        for change in ({}, {"source": moved}, {"lanes": 4})
    ]
    assert hashes[0] == hashes[1] != hashes[2]


@pytest.fixture
def measure(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MEASURED", tmp_path / "measured.jsonl")

    def write(design, **changes):
        hashes = (source_hash(design, BUILD), workload_hash(design))
        record = records.Record(design.name, *hashes, 77, 76, AREA, ["s/rows II 2"], [])
        records.write(records.MEASURED, [replace(record, **changes)])

    monkeypatch.setattr(records, "latest_path", lambda _: tmp_path / "latest.jsonl")
    return write


@pytest.mark.parametrize(
    ("changes", "cycles", "origin"),
    [
        ({}, 77, "yosys"),
        ({"workload_hash": ""}, None, "yosys"),
        ({"source_hash": ""}, None, "estimate"),
    ],
)
def test_a_figure_is_used_only_while_its_hashes_hold(measure, changes, cycles, origin):
    measure(SHA3, **changes)
    result = result_of(BUILD, SHA3, launch(BUILD, SHA3, 1), load_card())
    assert (result.rtl_cycles_per_item, result.area_origin) == (cycles, origin)
    assert (result.lut == 7000) == ("s/rows II 2" in result.rtl_note) == (origin == "yosys")


def test_a_stage_that_was_left_out_is_allowed_for_and_shown(measure):
    measure(SHA3, left_out=["one", "two"])
    result = result_of(BUILD, SHA3, launch(BUILD, SHA3, 1), load_card())
    assert (result.lut, result.area_origin) == (9000, "mostly yosys")
    assert result.rtl_note.startswith("without one, two")


def test_tables_give_each_figures_origin(measure, tmp_path):
    (tmp_path / "generated").symlink_to(BUILD / "generated")
    measure(designs()["comba-8"])
    products, signatures = (
        {row["design"]: row for row in csv.DictReader(path.read_text().splitlines())}
        for path in tables.write_tables(tmp_path)
    )
    assert (len(products), len(signatures)) == (8, 20)
    columns = ("cycles_origin", "area_origin", "thesis_cycles")
    assert [products["comba-8"][x] for x in columns] == ["RTL simulation", "yosys", "114688"]
    assert [products["comba-4"][x] for x in columns] == ["timed C simulation", "estimate", "229376"]
    assert float(products["comba-8"]["cycles_per_item"]) == 77
    assert float(products["comba-4"]["cycles_per_item"]) == recorded()["comba-4"].cycles_per_item


@pytest.mark.parametrize(("timed", "status"), [(104, 0), (106, 1)])
def test_a_run_is_kept_only_if_the_two_simulations_agree(tmp_path, timed, status):
    record = records.Record("sha3", "", "", 100, timed, None, [], [])
    flow = SimpleNamespace(build=tmp_path, depths={}, measure=lambda _: record)
    (tmp_path / "rtl").mkdir()
    assert measure_all(flow, [SHA3]) == status
    assert ("sha3" in records.read(records.latest_path(tmp_path))) == (status == 0)


def test_a_damaged_record_is_refused(measure):
    records.MEASURED.write_text('{"design": "sha3"}\n')
    with pytest.raises(FlowError, match="is damaged"):
        records.valid(BUILD, SHA3)


def test_nothing_is_recorded_if_the_page_has_lost_its_table(measure, tmp_path, monkeypatch):
    (tmp_path / "page.md").write_text("# Figures\n")
    monkeypatch.setattr(figures, "PAGE", tmp_path / "page.md")
    with pytest.raises(FlowError, match="must have one table"):
        figures.update(BUILD)
    assert not records.MEASURED.exists()


def test_the_docs_show_the_recorded_figures(monkeypatch, tmp_path):
    monkeypatch.setattr(records, "latest_path", lambda _: tmp_path / "none")
    measured = figures.valid_records(BUILD)
    for page in (figures.PAGE, figures.README):
        assert figures.redrawn(page, measured) == page.read_text(), "make figures"


def short_of_ten_cores_and_of_pcie(measured):
    rates = comparisons(measured)
    return [name for name, x in rates.items() if x.card < min(10 * x.core, 0.8 * x.pcie)]


def test_each_other_operation_projects_to_ten_cores_or_nearly_fills_pcie():
    measured = records.read(records.MEASURED)
    assert short_of_ten_cores_and_of_pcie(measured) == []
    slowed = replace(measured["cosac-100"], cycles_per_item=20)
    assert short_of_ten_cores_and_of_pcie(measured | {"cosac-100": slowed}) == ["cosac-100"]


def too_small(design, record):
    area, origin = results.area_of(design, record)
    area["lut"] += MEMORY_PORT_LUT
    return [
        name for name, x in area.items() if design.kernel.area(name) < x and origin != "estimate"
    ]


def test_images_are_placed_by_areas_no_smaller_than_yosys_gave(monkeypatch, tmp_path):
    monkeypatch.setattr(records, "latest_path", lambda _: tmp_path / "none")
    measured = figures.valid_records(BUILD)
    assert {name: x for name in measured if (x := too_small(designs()[name], measured[name]))} == {}
    assert too_small(SHA3, replace(measured["sha3"], area=AREA | {"dsp": 9})) == ["dsp"]


def test_area_counts_memory_luts_and_half_blocks():
    cells = {"LUT2": 3, "RAM32M16": 2, "FDRE": 5, "RAMB18E2": 3, "DSP48E2": 1, "CARRY8": 9}
    assert area_of(cells) == {"lut": 19, "ff": 5, "dsp": 1, "bram": 1.5, "uram": 0}
    assert area_of({"URAM288": 2})["uram"] == 2
    with pytest.raises(FlowError, match="LDCE"):
        area_of({"LDCE": 1})


def test_a_ram_is_counted_apart_only_if_no_joined_stage_holds_it():
    rams = [{"banks": 2, "bits": 8, "depth": 10 + user, "user": user} for user in (1, 2)]
    assert rams_outside(replace(launch(BUILD, SHA3, 1), lent_rams=rams), {1}) == [(8, 12)] * 2


def test_a_stage_that_multiplies_gets_no_allowance_and_one_with_registers_is_not_joined():
    stages = {stage["name"]: stage for stage in launch(BUILD, designs()["falcon-aimed"], 1).stages}
    assert computes(stages["judge_proposals"]) and not computes(stages["fetch_targets"])
    counted = SimpleNamespace(stages=[stages["request_trials"]])
    assert can_join(counted, Leaf(0, Function("", "", [8, -4]), []))
    assert not can_join(counted, Leaf(0, Function("", "", [8, MEMORY]), []))


def test_the_simulator_lists_the_rams_that_a_loop_of_rounds_keeps():
    counted = launch(BUILD, designs()["ml-dsa-65-sign-1-narrow"], 1)
    largest = max(counted.lent_rams, key=lambda ram: ram["depth"] * ram["bits"])
    assert counted.stages[largest["user"]]["shares_ram"]
    assert launch(BUILD, SHA3, 1).lent_rams == []


def test_a_missing_tool_is_named(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["measure", f"--build={tmp_path}"]) == 2
    assert "bambu" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_tool_that_fails_or_hangs_is_reported(tmp_path):
    with pytest.raises(FlowError, match="failed:\nthe cause"):
        run([sys.executable, "-c", "raise SystemExit('the cause')"], tmp_path)
    with pytest.raises(FlowError, match="did not end"):
        run(["sleep", "60"], tmp_path, seconds=0.05)


def test_the_cache_keeps_only_finished_work_by_key(tmp_path):
    cache = Cache(tmp_path)

    def fail(folder):
        (folder / "half").touch()
        raise FlowError("stopped")

    with pytest.raises(FlowError):
        cache.get("step", 1, "", fail)
    assert [path.name for path in tmp_path.iterdir()] == ["locks"]
    first = cache.get("step", 1, "", lambda folder: (folder / "whole").touch())
    assert cache.get("step", 1, "", fail) == first
    assert [path.name for path in first.iterdir()] == ["whole"]
    assert cache.get("step", 2, "", lambda folder: None) != first

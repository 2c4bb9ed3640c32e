"""The top's memory ports: each pointer has an interface, and nothing contends for a bundle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pqaccel_dev.vitis.pragmas.spelling import read_pragma
from pqaccel_dev.vitis.pragmas.syntax import (
    Fault,
    Function,
    Node,
    blocks_with,
    calls,
    declared_name,
    statements,
    walk,
)


@dataclass(frozen=True)
class Port:
    name: str
    bundle: str
    role: str  # "read" for a pointer to const, else "write"


def _interfaces(top: Function, mode: str) -> dict[str, dict[str, str]]:
    pragmas = (read_pragma(n.text)[1] for n in top.body.items if n.is_directive("INTERFACE"))
    return {options["port"]: options for options in pragmas if options["mode"].lower() == mode}


def _bundle_of(options: Mapping[str, str]) -> str:
    return options.get("bundle", "gmem")


def _tuning_of(options: Mapping[str, str]) -> frozenset[tuple[str, str]]:
    """The options that belong to a port's bundle, and not to the port."""
    own = ("port", "depth", "bundle", "mode")
    return frozenset((key, value) for key, value in options.items() if key not in own)


def _is_pointer(parameter: Sequence[Node]) -> bool:
    return any(node.text in ("*", "[") for node in parameter)


def _pointers(top: Function) -> dict[str, list[Node]]:
    return {declared_name(nodes): nodes for nodes in top.parameters if _is_pointer(nodes)}


def interface_faults(top: Function, bundle: str | None) -> Iterator[Fault]:
    """`bundle` is the only one that the link connects, or None if any may be used."""
    memory, control = _interfaces(top, "m_axi"), _interfaces(top, "s_axilite")
    pointers, arguments = _pointers(top), {*top.parameter_names, "return"}
    problems = [f"pointer `{name}` has no m_axi interface" for name in pointers.keys() - memory]
    problems += [f"m_axi port `{name}` is no pointer argument" for name in memory.keys() - pointers]
    problems += [f"s_axilite port `{name}` is no argument" for name in control.keys() - arguments]
    for name, options in memory.items():
        if bundle and _bundle_of(options) != bundle:
            problems.append(f"`{name}` is not on bundle {bundle}, the one that the link connects")
        if "depth" not in options:
            problems.append(f"`{name}` has no depth, which co-simulation needs")
    tunings = {(_bundle_of(options), _tuning_of(options)) for options in memory.values()}
    if len(tunings) > len(dict(tunings)):
        problems.append("ports of one bundle have different options, so Vitis drops them all")
    control_bundles = {options.get("bundle", "control") for options in control.values()}
    if control_bundles - {"control"} and (len(control_bundles) > 1 or arguments - control.keys()):
        problems.append("there would be a second control interface, and XRT drives only one")
    for problem in sorted(problems):
        yield Fault(top.body.where, "interface", problem)


def _touched(nodes: Sequence[Node], names: Mapping[str, frozenset[Port]]) -> frozenset[Port]:
    return frozenset(port for node in walk(nodes) for port in names.get(node.text, ()))


def _clashes(users: Sequence[frozenset[Port]], where: str, place: str) -> Iterator[Fault]:
    channels = [channel for ports in users for channel in {(p.bundle, p.role) for p in ports}]
    for bundle, role in sorted({channel for channel in channels if channels.count(channel) > 1}):
        yield Fault(where, "bundle", f"two {place} {role} bundle {bundle} at once")


def _follow(
    function: Function,
    names: dict[str, frozenset[Port]],
    defined: Sequence[Function],
    callers: Sequence[Function],
) -> Iterator[Fault]:
    """`names` says which ports each pointer in the function may point into."""
    for block in walk([function.body]):
        for statement in statements(block):
            texts = [node.text for node in statement]
            if "=" in texts and "*" in texts[1 : texts.index("=")]:
                names[declared_name(statement)] = _touched(statement[texts.index("=") :], names)
    for region in blocks_with("DATAFLOW", function.body):
        stages = [_touched(stage, names) for stage in statements(region)]
        yield from _clashes(stages, region.where, "dataflow stages")
    for loop in blocks_with("PIPELINE", function.body):
        pragmas = [read_pragma(n.text)[1] for n in loop.items if n.is_directive("PIPELINE")]
        if "off" not in pragmas[0]:
            accesses = [names[node.text] for node in walk(loop.items) if node.text in names]
            yield from _clashes(accesses, loop.where, "accesses in a pipelined loop")
    for call in calls(function.body.items):
        passed = [_touched(argument, names) for argument in call.arguments]
        for callee in defined:
            if any(passed) and callee.name == call.name and callee not in callers:
                pairs = zip(callee.parameters, passed, strict=False)
                bound = {declared_name(p): ports for p, ports in pairs if _is_pointer(p)}
                yield from _follow(callee, bound, defined, [*callers, callee])


def bundle_faults(top: Function, defined: Sequence[Function]) -> Iterator[Fault]:
    memory = _interfaces(top, "m_axi")
    names = {}
    for name, nodes in _pointers(top).items():
        bundle = _bundle_of(memory.get(name, {}))
        role = "read" if nodes[0].text == "const" else "write"
        names[name] = frozenset([Port(name, bundle, role)])
    yield from _follow(top, names, defined, [top])

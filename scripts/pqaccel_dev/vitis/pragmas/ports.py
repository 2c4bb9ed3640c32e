"""The top's memory ports: each pointer has an interface, and nothing contends for a bundle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from clang.cindex import CursorKind as Kind
from clang.cindex import TypeKind

from pqaccel_dev.vitis.pragmas.syntax import Fault, Node, blocks_with

_ADDRESSES = (TypeKind.POINTER, TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY)


@dataclass(frozen=True)
class Port:
    name: str
    bundle: str
    role: str  # "read" for a pointer to const, else "write"


def _interfaces(top: Node, mode: str) -> dict[str, Mapping[str, str]]:
    pragmas = top.body.directives("INTERFACE")
    return {options["port"]: options for options in pragmas if options["mode"].lower() == mode}


def _bundle_of(options: Mapping[str, str]) -> str:
    return options.get("bundle", "gmem")


def _tuning_of(options: Mapping[str, str]) -> frozenset[tuple[str, str]]:
    """The options that belong to a port's bundle, and not to the port."""
    own = ("port", "depth", "bundle", "mode")
    return frozenset((key, value) for key, value in options.items() if key not in own)


def _is_pointer(variable: Node) -> bool:
    return variable.cursor.type.get_canonical().kind in _ADDRESSES


def _pointers(top: Node) -> dict[str, Node]:
    return {parameter.name: parameter for parameter in top.parameters if _is_pointer(parameter)}


def interface_faults(top: Node, bundle: str | None) -> Iterator[Fault]:
    """`bundle` is the only one that the link connects, or None if any may be used."""
    memory, control = _interfaces(top, "m_axi"), _interfaces(top, "s_axilite")
    pointers, arguments = _pointers(top), {*(x.name for x in top.parameters), "return"}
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


def _uses(node: Node, names: Mapping[str, frozenset[Port]]) -> list[frozenset[Port]]:
    return [names[x.name] for x in node.walk() if x.kind == Kind.DECL_REF_EXPR and x.name in names]


def _touched(node: Node, names: Mapping[str, frozenset[Port]]) -> frozenset[Port]:
    return frozenset().union(*_uses(node, names))


def _clashes(users: Sequence[frozenset[Port]], where: str, place: str) -> Iterator[Fault]:
    channels = [channel for ports in users for channel in {(p.bundle, p.role) for p in ports}]
    for bundle, role in sorted({channel for channel in channels if channels.count(channel) > 1}):
        yield Fault(where, "bundle", f"two {place} {role} bundle {bundle} at once")


def _follow(function: Node, names: dict[str, frozenset[Port]]) -> Iterator[Fault]:
    """`names` says which ports each pointer in the function may point into."""
    for node in function.walk():
        if node.kind == Kind.VAR_DECL and _is_pointer(node):
            names[node.name] = _touched(node, names)
    for region in blocks_with("DATAFLOW", function):
        stages = [_touched(stage, names) for stage in region.children]
        yield from _clashes(stages, region.where, "dataflow stages")
    for loop in blocks_with("PIPELINE", function):
        if "off" not in loop.directives("PIPELINE")[0]:
            yield from _clashes(_uses(loop, names), loop.where, "accesses in a pipelined loop")
    for call in function.calls:
        if call.callee and call.callee is not function:
            pairs = zip(call.callee.parameters, call.arguments, strict=False)
            bound = {to.name: _touched(given, names) for to, given in pairs if _is_pointer(to)}
            if any(bound.values()):
                yield from _follow(call.callee, bound)


def bundle_faults(top: Node) -> Iterator[Fault]:
    memory = _interfaces(top, "m_axi")
    names = {}
    for name, parameter in _pointers(top).items():
        role = "read" if parameter.words[0] == "const" else "write"
        names[name] = frozenset([Port(name, _bundle_of(memory.get(name, {})), role)])
    yield from _follow(top, names)

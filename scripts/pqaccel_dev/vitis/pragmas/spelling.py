"""The directives that every supported release accepts, from AMD's UG1399."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

VARIABLE = "a variable"
CONSTANT = "a constant"
NAME = r"\w+"
SWITCH = "true|false"

# Options are lower case here. Other values are patterns.
_ARRAY = {
    "variable": VARIABLE,
    "type": "complete|cyclic|block",
    "factor": CONSTANT,
    "dim": CONSTANT,
}
_M_AXI_TUNING = (
    "latency",
    "max_read_burst_length",
    "max_write_burst_length",
    "max_widen_bitwidth",
    "num_read_outstanding",
    "num_write_outstanding",
)


@dataclass(frozen=True)
class Directive:
    options: Mapping[str, str] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    unnamed: tuple[str, ...] = ()  # options whose value may stand alone


DIRECTIVES = {
    "AGGREGATE": Directive({"variable": VARIABLE, "compact": "bit|byte|none|auto"}, ("variable",)),
    "ALLOCATION": Directive(
        {"type": "function|operation", "instances": r"\S+", "limit": CONSTANT},
        ("type", "instances", "limit"),
        unnamed=("type",),
    ),
    "ARRAY_PARTITION": Directive(_ARRAY, ("variable",), unnamed=("type",)),
    "ARRAY_RESHAPE": Directive(_ARRAY, ("variable",), unnamed=("type",)),
    "BIND_OP": Directive(
        {"variable": VARIABLE, "op": "mul|add|sub", "impl": "dsp|fabric", "latency": CONSTANT},
        ("variable", "op"),
    ),
    "BIND_STORAGE": Directive(
        {
            "variable": VARIABLE,
            "type": "fifo|ram_(1p|1wnr|2p|s2p|t2p)|rom_(1p|2p|np)",
            "impl": "auto|bram|uram|lutram|srl|memory",
            "latency": CONSTANT,
        },
        ("variable", "type"),
    ),
    "DATAFLOW": Directive(flags=("disable_start_propagation",)),
    "DEPENDENCE": Directive(
        {
            "variable": VARIABLE,
            "type": "inter|intra",
            "direction": "raw|war|waw",
            "distance": CONSTANT,
            "dependent": SWITCH,
        },
        ("variable",),
        unnamed=("type", "direction", "dependent"),
    ),
    "DISAGGREGATE": Directive({"variable": VARIABLE}, ("variable",)),
    "EXPRESSION_BALANCE": Directive(flags=("off",)),
    "INLINE": Directive(flags=("off", "recursive")),
    "INTERFACE": Directive(
        {
            "mode": "m_axi|s_axilite|axis|ap_ctrl_(chain|hs|none)",
            "port": NAME,
            "bundle": NAME,
            "offset": "slave",
            **dict.fromkeys(("depth", *_M_AXI_TUNING), CONSTANT),
        },
        ("mode", "port"),
        unnamed=("mode",),
    ),
    "LATENCY": Directive({"min": CONSTANT, "max": CONSTANT}),
    "LOOP_FLATTEN": Directive(flags=("off",)),
    "LOOP_TRIPCOUNT": Directive(dict.fromkeys(("min", "max", "avg"), CONSTANT), ("max",)),
    "PIPELINE": Directive({"ii": CONSTANT, "style": "stp|flp|frp"}, flags=("off", "rewind")),
    "STABLE": Directive({"variable": VARIABLE}, ("variable",)),
    "STREAM": Directive(
        {"variable": VARIABLE, "depth": CONSTANT, "type": "fifo|pipo|shared|unsync"}, ("variable",)
    ),
    "UNROLL": Directive({"factor": CONSTANT}, flags=("skip_exit_check",)),
}

_OPTION = re.compile(r"(\w+)(?:\s*=\s*(.+?))?(?:\s+(?=\w)(?<![-+*/%=<>,(] )|$)")


def read_pragma(line: str) -> tuple[str, dict[str, str]]:
    """The directive and its options, a flag's value being empty. Raises ValueError if unsound."""
    head = re.match(r"#\s*pragma\s+HLS\s+(\w+)\s*(.*)", line, re.IGNORECASE)
    if not head or head[1].upper() not in DIRECTIVES:
        raise ValueError(f"`{line}` is no known directive")
    name, rest = head[1].upper(), head[2]
    directive, options = DIRECTIVES[name], {}
    while rest:
        if not (found := _OPTION.match(rest)):
            raise ValueError(f"{name} cannot take `{rest}`")
        key, value, rest = found[1].lower(), found[2] or "", rest[found.end() :]
        if not value and key not in directive.flags:
            owners = [k for k in directive.unnamed if re.fullmatch(directive.options[k], key)]
            if not owners:
                raise ValueError(f"{name} has no option `{key}`")
            key, value = owners[0], key
        if value:
            kind = directive.options.get(key)
            if kind is None:
                raise ValueError(f"{name} has no option `{key}`")
            if kind not in (VARIABLE, CONSTANT) and not re.fullmatch(kind, value, re.IGNORECASE):
                raise ValueError(f"{name} cannot take {key}={value}")
        if key in options:
            raise ValueError(f"{name} has `{key}` twice")
        options[key] = value
    for key in directive.required:
        if key not in options:
            raise ValueError(f"{name} needs `{key}`")
    is_banked = options.get("type", "").lower() in ("cyclic", "block")
    if name.startswith("ARRAY_") and is_banked != ("factor" in options):
        raise ValueError(f"{name} takes a factor with `cyclic` and `block`, and only then")
    return name, options

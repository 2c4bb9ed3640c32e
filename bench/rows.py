"""What is measured, against what, and the target."""

from collections.abc import Iterator
from functools import partial

from bench.provider import provider_rows
from bench.results import Target
from bench.rounds import Row
from bench.sides import Sides, paper

LIBRARIES = "Against libraries"
STANDARDS = "ML-KEM and ML-DSA"
CALLS = "Small calls"
PAPERS = "Against papers, which used other machines"
PATH = "The rest of the path"
SAMPLERS = "Other samplers and generators"
SCHEMES = "Other schemes"
FILES = "Files"

KEY_REUSE = {"one-key": "one key", "own-keys": "a key per item"}
GENERATORS = {"aes256-ctr": "AES", "shake256": "SHAKE"}
RING_TESLA = "ring-tesla-ii"


def against_libraries(sides: Sides) -> Iterator[Row]:
    commands, count = sides.commands, sides.settings.count
    samples = count(20_000_000)
    generic = "--sampler generic --center 0.3"
    for name, title, sigma, center, options, target in (
        ("auto", "`sample`, σ 3.33", 3.33, 0, "", Target(4)),
        ("synced", "`sample -o`, which waits for the disk", 3.33, 0, "-o", None),
        ("generic", "`sample`, `generic`, σ 100, centre 0.3", 100, 0.3, generic, Target(1)),
    ):
        ours = partial(commands.sample, count=samples, sigma=sigma, options=options)
        peers = (sides.numpy(samples, sigma, center),)
        yield Row(f"sample/{name}", LIBRARIES, title, "seconds", ours, peers, target)

    flint = sides.debian("FLINT", "product", "product/ks2", "product/ks4")
    ntl = sides.debian("NTL", "product", "product/twisted")
    product = partial(Row, section=LIBRARIES, quantity="seconds", ours=sides.ours("product"))
    title = "Product, n 512, q 51750913"
    yield product("product/flint-ntl", title=title, peers=(flint, ntl), target=Target(10))
    tfhe = sides.rust("tfhe-ntt", "product")
    yield product("product/tfhe-ntt", title=title, peers=(tfhe,), target=Target(1))

    yield Row(
        "batch-sign",
        LIBRARIES,
        f"`batch sign`, `{RING_TESLA}` (peer: Ed25519)",
        "seconds",
        partial(commands.batch_sign, count=count(20_000)),
        (sides.openssl("ed25519/sign/one-key", needs_new=False),),
        Target(2),
    )


def standards(sides: Sides) -> Iterator[Row]:
    for scheme, ops in (("ml-kem-768", ("encaps", "decaps")), ("ml-dsa-65", ("sign", "verify"))):
        works = {f"{op}/{key}": f"{op}, {words}" for op in ops for key, words in KEY_REUSE.items()}
        native = f"{scheme[:6].replace('-', '')}-native"
        for work, title in {"keygen": "keygen", **works}.items():
            name = f"{scheme}/{work}"
            peers = (
                sides.rust("libcrux", name),
                sides.aws_lc(native, name),
                sides.openssl(name, needs_new=True),
            )
            targets: dict[int, Target | dict[str, Target] | None] = {
                1: Target(1.1 if work.endswith("own-keys") else 1.25),
                8: {"avx512": Target(2), "avx2": Target(1.3)},
                64: None,
                1024: {"avx512": Target(1.5), "avx2": Target(1.1)},
            }
            for batch, target in targets.items():
                sized, heading = f"{name}@{batch}", f"{scheme.upper()} {title}"
                ours = sides.ours(sized)
                yield Row(sized, STANDARDS, heading, "seconds", ours, peers, target, batch=batch)


def small_calls(sides: Sides) -> Iterator[Row]:
    row = partial(Row, section=CALLS, quantity="seconds")
    encaps = "ml-kem-768/encaps/one-key"
    yield row(
        "call/accelerator",
        title="ML-KEM-768 encaps, one key, one item through `Accelerator`",
        ours=sides.ours("accelerator-encaps"),
        peers=(sides.rust("libcrux", encaps), sides.aws_lc("mlkem-native", encaps)),
        target=Target(1.25),
    )
    yield row(
        "call/python",
        title="What Python adds to that call",
        ours=sides.added_by_python("encaps", "accelerator-encaps"),
        target=Target(2e-6, at_most=True),
        each_unit=False,
    )
    yield row(
        "call/sample",
        title="`sample` of 1,024 from Python, σ 3.33, against `normal`",
        ours=sides.python("sample"),
        peers=(sides.python_peer("numpy", "normal"),),
        target=Target(1),
    )
    yield row(
        "call/server",
        title="A lone request to `batch sign` as a server, `ml-dsa-65`",
        ours=partial(sides.commands.server_latency, scheme="ml-dsa-65"),
        target=Target(3e-4, at_most=True),
        each_unit=False,
    )


def against_papers(sides: Sides) -> Iterator[Row]:
    yield Row(
        "knuth-yao",
        PAPERS,
        "`knuth-yao`, σ 6.16, without the generator",
        "cycles",
        sides.our_cycles("knuth-yao"),
        (paper("Karmakar", 25),),
        Target(25 / 12),
    )
    for sampler, sigma, cycles in (
        ("generic", 100, 265),
        ("generic-hidden-sigma", 100, 507),
        ("falcon", 1.7, 478),
        ("cosac", 100, 275),
    ):
        name, title = f"sampler/{sampler}/aes256-ctr/{sigma}", f"`{sampler}`, σ {sigma}"
        target = None if sampler == "cosac" else Target(4)
        ours = sides.our_cycles(name)
        yield Row(name, PAPERS, title, "cycles", ours, (paper("Sun", cycles),), target)
    name, title = "sampler/g-lattice/aes256-ctr/100", "`g-lattice`, n 256, q 12289"
    ours = sides.ours(name, items=256)
    yield Row(name, PAPERS, title, "seconds", ours, (paper("Sun", 2.09e-3),), Target(4))


def rest_of_the_path(sides: Sides) -> Iterator[Row]:
    commands, count = sides.commands, sides.settings.count
    row = partial(Row, section=PATH, each_unit=False)
    for name, title, processes, target in (
        ("threads", "`batch sign`, two threads against one", False, Target(1.8)),
        ("processes", "The machine's limit: two processes against one", True, None),
    ):
        ours = partial(commands.speedup, count=count(100_000), processes=processes)
        yield row(f"path/{name}", title=title, quantity="times", ours=ours, target=target)
    for scheme in (RING_TESLA, "ml-dsa-65"):
        yield row(
            f"path/verify/{scheme}",
            title=f"`verify` of a 1 kB file, `{scheme}`",
            quantity="seconds",
            ours=partial(commands.verify_latency, scheme=scheme),
            target=Target(0.02, at_most=True),
        )
    yield row(
        "path/json",
        title="JSON Lines and hex in `batch sign`",
        quantity="share",
        ours=partial(commands.json_share, count=count(30_000)),
        target=Target(1 / 3, at_most=True),
    )
    for api, words in (("xrt", "native XRT"), ("opencl", "OpenCL")):
        for op in ("encaps", "decaps"):
            yield row(
                f"path/driver/{api}/{op}",
                title=f"ML-KEM-768 {op} records, empty kernel, {words}",
                quantity="per_second",
                ours=sides.driver(api, f"{op}_per_second"),
                target=Target(2e6),
                most_rounds=5,
            )
    yield row(
        "path/driver/overlap",
        title="Time that a sleeping kernel is kept busy",
        quantity="share",
        ours=sides.driver("xrt", "sleeping_kernel_busy"),
        most_rounds=5,
    )
    yield row(
        "path/sw_emu",
        title="`batch sign` on `sw_emu`",
        quantity="per_second",
        ours=partial(commands.emulated_signing, count=count(200)),
        target=Target(50),
        most_rounds=3,
    )
    usual = 10_000
    growth = f"{10 * usual:,} lines against {usual:,}"
    yield row(
        "path/tenfold/time",
        title=f"Time of `batch sign`, {growth}",
        quantity="times",
        ours=partial(commands.tenfold_time, count=usual),
        target=Target(10, at_most=True),
    )
    yield row(
        "path/tenfold/memory",
        title=f"Peak memory of `batch sign`, {growth}",
        quantity="times",
        ours=partial(commands.tenfold_memory, count=usual),
        target=Target(1.03, at_most=True),  # no growth, but for the noise in a resident set
        most_rounds=3,
    )
    yield row(
        "path/memory",
        title=f"Peak memory of `batch sign` at {10 * usual:,} lines",
        quantity="bytes",
        ours=partial(commands.batch_memory, count=10 * usual),
        most_rounds=1,
    )


def other_samplers(sides: Sides) -> Iterator[Row]:
    tables = [("cdt", 3.33), ("cdt", 215), ("knuth-yao", 6.16)]
    one_centre = [*tables, ("bernoulli", 215.73), ("ziggurat", 215)]
    aimed = [("generic", 100), ("generic-hidden-sigma", 100), ("falcon", 1.7), ("cosac", 100)]
    cases = [(*case, generator, "") for case in one_centre for generator in GENERATORS]
    cases += [(*case, "shake256", "") for case in aimed]
    cases += [(*case, "aes256-ctr", "/aimed") for case in aimed]
    for sampler, sigma, generator, suffix in cases:
        name = f"sampler/{sampler}/{generator}/{sigma}{suffix}"
        title = f"`{sampler}`, σ {sigma}, {GENERATORS[generator]}"
        title += ", a centre and width for each sample" if suffix else ""
        yield Row(name, SAMPLERS, title, "cycles", sides.our_cycles(name), most_rounds=5)
    name, title = "sampler/g-lattice/shake256/100", "`g-lattice`, n 256, q 12289, SHAKE"
    yield Row(name, SAMPLERS, title, "seconds", sides.ours(name, items=256), most_rounds=5)


def other_schemes(sides: Sides) -> Iterator[Row]:
    for scheme, ops in (
        (RING_TESLA, ("sign", "verify")),
        ("lwe-256", ("keygen", "encrypt", "decrypt")),
        ("ring-lwe-256", ("encrypt", "decrypt")),
        ("ring-lwe-512-raw", ("encrypt", "decrypt")),
        ("ring-lwe-512", ("keygen", "encaps", "decaps")),
    ):
        for op in ops:
            name = f"{scheme}/{op}" + ("" if op == "keygen" else "/one-key")
            yield Row(name, SCHEMES, f"`{scheme}` {op}", "seconds", sides.ours(name), most_rounds=5)


def files(sides: Sides) -> Iterator[Row]:
    commands, size = sides.commands, sides.settings.count(256_000_000)
    row = partial(Row, section=FILES, each_unit=False)
    for command in ("encrypt", "decrypt"):
        for threads, words in ((1, "one core"), (2, "two cores")):
            yield row(
                f"file/{command}/{threads}",
                title=f"`{command}`, {words}",
                quantity="seconds_per_byte",
                ours=partial(commands.file_cipher, command=command, size=size, threads=threads),
                peers=(sides.openssl("aes-256-gcm", needs_new=False),),
                most_rounds=5,
            )
    for command in ("decrypt", "sign"):
        yield row(
            f"file/{command}/memory",
            title=f"Peak memory of `{command}`",
            quantity="bytes",
            ours=partial(commands.file_memory, command=command, size=size),
            most_rounds=1,
        )


def all_rows(sides: Sides) -> list[Row]:
    groups = (
        standards,
        small_calls,
        against_libraries,
        against_papers,
        rest_of_the_path,
        provider_rows,
        files,
        other_samplers,
        other_schemes,
    )
    return [row for group in groups for row in group(sides)]

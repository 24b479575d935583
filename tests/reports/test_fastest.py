"""The table of shares of the fastest peer."""

from edbench_harness.results import BuildInfo, Results
from edbench_reports.views.fastest import fastest_document
from runs import entry, timing


def cost(op, thousands, cache="warm", probe=50, **more):
    series = timing(op, [thousands * 1000] * 8, probe=probe, **more)
    return series.model_copy(update={"cache": cache})


def rows(*runs):
    return [t.rows for t in fastest_document([Results(entries=run) for run in runs]).tables]


def test_each_operation_has_its_own_fastest_peer():
    batch = {"op": "verify_batch", "batch": 64}
    run = [
        entry(
            "ours-fast", cost("sign", 20), cost(thousands=30, **batch), cost("verify_prepared", 25)
        ),
        entry("ours-fast@adx", cost("sign", 50)),
        entry("ours-comb", cost("sign", 1)),
        entry("wrong", cost("sign", 1), status="failed"),
        entry("a", cost("sign", 40), cost("verify", 100)),
        entry("b", cost("sign", 45), cost("verify", 150), cost(thousands=60, **batch)),
    ]
    assert rows(run) == [
        [
            ["sign", "a", "40.0", "▲2.00 (20.0)", "▽1.25 (50.0)"],
            ["verify_batch, 64", "b", "60.0", "▲2.00 (30.0)", "-"],
            ["verify_prepared", "a (verify)", "100.0", "▲4.00 (25.0)", "-"],
        ]
    ]


def test_a_share_never_joins_two_runs_or_warm_with_cold():
    first = [
        entry("ours-fast", cost("sign", 60, "cold"), cost("sign", 20), cost("verify", 9)),
        entry("a", cost("sign", 80, "cold"), cost("sign", 40)),
    ]
    second = [
        entry("ours-fast", cost("sign", 900, message_bytes=100_000)),
        entry("b", cost("sign", 1000, message_bytes=100_000), cost("sign", 1), cost("verify", 1)),
    ]
    assert rows(first, second) == [
        [
            ["sign", "a", "40.0", "▲2.00 (20.0)"],
            ["sign, 100,000 B", "b", "1,000.0", "▲1.11 (900.0)"],
        ],
        [["sign", "a", "80.0", "▲1.33 (60.0)"]],
    ]


def test_a_busy_peer_that_may_be_the_fastest_withholds_the_share():
    def cell(busy_cost):
        busy = entry("b", cost("keygen", 5), cost("sign", busy_cost, probe=90))
        run = [entry("ours-fast", cost("sign", 20)), entry("a", cost("sign", 40)), busy]
        return rows(run)[0][0][-1]

    assert (cell(45), cell(400)) == ("busy (20.0)", "▲2.00 (20.0)")


def test_a_forced_back_end_meets_the_peers_that_are_held_to_it():
    def needing(flags, name, *series):
        build = BuildInfo(identity=name, compiler="", flags="", source="", sha512="own")
        return entry(name, *series, build=build.model_copy(update={"cpu_flags": flags.split()}))

    run = [
        entry("ours-fast", cost("sign", 5), cost("verify", 5)),
        needing("adx avx2", "ours-fast@avx2", cost("sign", 20), cost("verify", 20)),
        needing("adx", "ours-fast@adx", cost("sign", 30)),
        needing("avx512ifma", "wide", cost("sign", 10)),
        entry("a", cost("sign", 15), cost("verify", 25)),
        needing("avx2", "a@avx2", cost("sign", 40), cost("verify", 80)),
        entry("b", cost("verify", 50)),
        entry("b@avx2", status="skipped"),
    ]
    assert rows(run) == [
        [
            ["sign", "wide", "10.0", "▲2.00 (5.0)", "▽3.00 (30.0)"],
            ["verify", "a", "25.0", "▲5.00 (5.0)", "-"],
        ],
        [["sign", "a@avx2", "40.0", "▲2.00 (20.0)"], ["verify", "b", "50.0", "▲2.50 (20.0)"]],
    ]
    assert fastest_document([Results(entries=run)]).tables[1].title.endswith("peers held to avx2")

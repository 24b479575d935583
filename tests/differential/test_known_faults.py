"""What a manifest declares by version, and the faults that it expects."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edbench.run import announce_failures
from edbench_differential.check.run import run_checks
from edbench_differential.fuzz import campaign
from edbench_differential.fuzz.lanes import make_lanes
from edbench_harness import catalog
from edbench_harness.base.paths import IMPLS_DIR
from edbench_harness.base.progress import Progress
from edbench_harness.results.verdicts import has_only_known_faults, passes
from edbench_harness.session import Selection, prepare
from edbench_harness.spec.acceptance import VersionRange
from folders import user_folder

versions = st.lists(st.integers(0, 11), min_size=3, max_size=3)


@given(versions, versions, versions)
def test_versions_compare_as_numbers(since, version, before):
    def text(numbers):
        return ".".join(map(str, numbers))

    span = VersionRange(since=text(since), before=text(before))
    assert (f"lib {text(version)}-beta1" in span) == (since <= version < before)


def test_an_unknown_version_is_in_no_range_and_final_zeros_do_not_count():
    assert "" not in VersionRange(before="9")
    assert "5.7" in VersionRange(since="5.7.0") and "5.7.0" not in VersionRange(before="5.7")


@pytest.mark.parametrize(
    ("version", "small_keys", "faults"),
    [("5.5.4", "accept", 1), ("5.7.2", "accept", 0), ("5.10", "reject", 0)],
)
def test_the_first_range_that_fits_decides(version, small_keys, faults):
    manifest = catalog.built_in()["wolfssl"].at_version(version).manifest
    assert (manifest.rules.small_order_a, len(manifest.faults)) == (small_keys, faults)


def checked(impl):
    session = prepare(Selection(derived=(impl,)))
    run_checks(session.subjects, "quick", Progress())
    return session


def test_known_faults_still_fail_but_fail_the_run_only_when_it_names_them():
    session = checked(catalog.built_in()["tweetnacl"])
    (entry,) = session.results.entries
    assert has_only_known_faults(entry) and not passes(entry)
    assert entry.reason.startswith("a known fault")
    assert announce_failures(session)
    session.named.clear()
    assert not announce_failures(session)


@pytest.mark.parametrize(
    ("span", "matching", "known"),
    [('before = "2"', "", True), ('before = "1"', "", False), ('before = "2"', "RFC 8032", False)],
)
def test_another_version_or_another_finding_is_not_excused(tmp_path, span, matching, known):
    shutil.copy(IMPLS_DIR / "libsodium/adapter.c", tmp_path)
    adapter = tmp_path / "adapter.c"
    adapter.write_text(adapter.read_text().replace("NULL, m, mlen, sk)", "NULL, m, mlen / 2, sk)"))
    faults = ", ".join(
        f'{{ kind = "{kind}", matching = "{matching}", note = "Half." }}'
        for kind in ("wrong-signature", "wrong-reject", "api-contract", "checksum")
    )
    (tmp_path / "impl.toml").write_text(
        'name = "half"\n[build]\nsources = ["adapter.c"]\nlibraries = ["sodium"]\n'
        f"[[versions]]\n{span}\nfaults = [{faults}]\n"
    )
    (entry,) = checked(catalog.resolve((str(tmp_path),)).choices[0].implementation).results.entries
    assert (entry.status, has_only_known_faults(entry)) == ("failed", known), entry.reason


@pytest.mark.parametrize(("matching", "excused"), [("^fuzz: .*5 bytes", True), ("6 bytes", False)])
def test_the_fuzzer_excuses_only_a_declared_fault(tmp_path, matching, excused):
    folder = user_folder(tmp_path / "mine", verify="if (mlen == 5) abort();")
    fault = f'faults = [{{ kind = "crash", matching = "{matching}", note = "So it is." }}]\n'
    (folder / "impl.toml").write_text(fault + (folder / "impl.toml").read_text())
    selection = Selection(impls=(str(folder),))
    with prepare(selection) as session:
        lanes = make_lanes(session, selection, False, Progress())
        campaign.fuzz(lanes, campaign.Settings(1, tmp_path, cycles=1), Progress())
    (subject,) = session.subjects
    assert subject.entry.fuzz.findings and not session.excuses(subject)
    session.named.clear()
    assert session.excuses(subject) == excused

"""Run tools/stack_probe.c on a build."""

import re
import shutil
import subprocess

from edb_build import LIBRARY, need, run

SIGNING_CALLS = ["seed_keypair", "sign", "signing_key_init", "signing_key_sign", "sign_ctx"]
SIGNING_CALLS += ["sign_ph", "sign_digest", "ph_signer_final"]
BULK_CALLS = ["seed_keypair_many", "sign_many", "signing_key_init_many", "signing_key_sign_many"]
SECRET_CALLS = [*SIGNING_CALLS, *BULK_CALLS, "x25519_public", "x25519"]


def copy_with(folder, *changes):
    """A copy of the library. Each change is a file, old text that it must have, and new text."""
    library = shutil.copytree(LIBRARY, folder / "copy", ignore=shutil.ignore_patterns("build"))
    for file, old, new in changes:
        text = (library / file).read_text()
        assert old in text, f"{file} has changed: plant this fault anew"
        (library / file).write_text(text.replace(old, new))
    return library


def rows_of(*command):
    """For each call, its bytes of stack and its faults."""
    if len(command) > 1:
        need(command[0])
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300
    )
    found = re.findall(r"^(\w+) (\d+)(.*)$", done.stdout, re.M)
    rows = {call: (int(depth), faults.split()) for call, depth, faults in found}
    assert {*SECRET_CALLS, "self_test"} <= rows.keys(), done.stdout
    clean = not any(faults for _, faults in rows.values())
    assert done.stdout.endswith("\nclean\n" if clean else "\nNOT CLEAN\n")
    assert done.returncode == (0 if clean else 1)
    return rows


def probe(build, folder, library=LIBRARY, emulator=(), extra=()):
    objects = [
        build.compile("tools/stack_probe.c", folder, library),
        *build.objects(folder, library),
    ]
    run(*build.command(library), *objects, *extra, "-o", folder / "probe")
    return rows_of(*emulator, folder / "probe")


def faults(rows):
    return {call: found for call, (_, found) in rows.items() if found}


def calls_with(fault, rows):
    return [call for call, (_, found) in rows.items() if fault in found]

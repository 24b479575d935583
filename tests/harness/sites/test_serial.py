import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edbench_differential.oracle import model
from edbench_harness.base.progress import Progress
from edbench_harness.measure.rounds import Effort
from edbench_harness.measure.run import measure
from edbench_harness.session import Selection, prepare
from edbench_harness.sites.process import SiteLostError
from edbench_harness.sites.serial.board import BOARDS_DIR, SerialOptions
from edbench_harness.sites.serial.relay import PAYLOAD_BYTES, Packet, take_packets
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import Status
from edbench_harness.spec.workloads import Workload
from firmware import FLAGS, EmulatedBoard, firmware_folder
from folders import edbench

pytestmark = pytest.mark.extended

SEED = bytes(range(32))
SECRET = SEED + model.sign(SEED, b"").public_key
LONG = bytes(range(256)) * 3  # several packets, with every byte that needs an escape

packets = st.builds(
    Packet, st.integers(0, 255), st.integers(0, 2**32 - 1), st.binary(max_size=PAYLOAD_BYTES)
)


@given(packets, st.binary(), st.integers(0, 1 << 16))
def test_a_packet_survives_noise_before_it_but_not_a_flipped_bit(packet, noise, bit):
    assert take_packets(bytearray(noise + packet.encode())) == [packet]
    spoiled = bytearray(packet.encode())
    spoiled[1 + bit // 8 % (len(spoiled) - 2)] ^= 1 << bit % 8
    assert take_packets(spoiled) in ([], [packet])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return firmware_folder(tmp_path_factory.mktemp("serial") / "mine")


@pytest.fixture
def board(tmp_path):
    with EmulatedBoard(tmp_path) as emulated:
        yield emulated


def flashed(board, folder, layer="mps2-an386", archs=()):
    line = SerialOptions(board.device, str(layer), flash=f"cp {{elf}} {board.flash}")
    session = prepare(Selection(impls=(str(folder),), archs=archs, cflags=FLAGS, serial=line))
    assert session.subjects, session.results.entries[0].reason
    return session


def signs_rightly(runner):
    return runner.call(protocol.sign(SECRET, LONG)).fields == (model.sign(SEED, LONG).signature,)


_NRF52840 = ("-global", "nrf51-soc.flash-size=0x100000", "-global", "nrf51-soc.sram-size=0x40000")
_NRF52840 += ("-icount", "shift=auto")  # its timer makes QEMU notice that the receiver has started


@pytest.mark.parametrize(
    ("layer", "arch", "machine", "options", "warnings"),
    [
        # QEMU has an STM32F405, with the same USART2, and an nRF51, with the same UART.
        ("stm32f4-discovery", "cortex-m4", "netduinoplus2", ("-serial", "null"), []),
        ("nrf52840-dk", "cortex-m0plus", "microbit", _NRF52840, ["cortex-m0,"]),
        ("mps2-an386", "cortex-m3", "mps2-an385", (), []),
        ("mps2-an386", "cortex-m3", "mps2-an386", (), ["cortex-m4,"]),
    ],
)
def test_other_boards_and_cores(board, folder, layer, arch, machine, options, warnings):
    board.machine, board.qemu_options = machine, options
    session = flashed(board, folder, layer, (arch,))
    with session.subjects[0].start() as runner:
        assert signs_rightly(runner)
    assert [text.split()[4] for text in session.results.hosts[0].warnings] == warnings


def test_the_handshake_starts_the_counter_that_a_debugger_stopped(board, folder, tmp_path):
    layer, log = tmp_path / "stopped.c", tmp_path / "writes"
    layer.write_text((BOARDS_DIR / "mps2-an386.c").read_text().replace("edbench_dwt_start();", ""))
    board.qemu_options = ["-d", "trace:nvic_sysreg_write", "-D", log]
    with flashed(board, folder, layer).subjects[0].start() as runner:
        assert signs_rightly(runner)
    assert "addr 0xdfc data 0x1000000" in log.read_text()  # DEMCR.TRCENA


def test_answers_stay_right_through_noise_a_reset_and_crashes(board, folder):
    rng, spoiled = random.Random(1), []

    def spoil(data):
        if len(spoiled) == 6 or rng.random() < 0.5:
            return data
        spoiled.append(at := rng.randrange(len(data)))
        return data[:at] + rng.randbytes(rng.choice((0, 2, 700))) + data[at + 1 :]

    with flashed(board, folder).subjects[0].start() as runner:
        board.spoil = spoil
        while len(spoiled) < 6:
            assert signs_rightly(runner)
        board.reset()
        assert signs_rightly(runner)
        for message, cause in ((b"recurse", "stack overflow"), (b"reset", "the board reset")):
            reply = runner.call(protocol.sign(SECRET, message))
            assert reply.status == Status.CRASH and cause in reply.detail, reply
        too_long = bytes(int(runner.handshake.get("memory")))
        assert runner.call(protocol.sign(SECRET, too_long)).status == Status.UNSUPPORTED
        assert signs_rightly(runner)


def test_a_hang_is_the_implementations_and_silence_is_not(board, folder):
    subject = flashed(board, folder).subjects[0]
    with replace(subject, command=(*subject.command[:-1], "1")).start() as runner:
        assert runner.call(protocol.sign(SECRET, b"hang")).status == Status.TIMEOUT
        assert signs_rightly(runner)
        board.spoil = lambda data: b""
        with pytest.raises(SiteLostError, match="no runner answered"):
            signs_rightly(runner)


def test_another_image_is_refused(board, folder):
    flashed(board, folder)
    line = ("--serial", board.device, "--board", "mps2-an386", "--cflags", FLAGS)
    done = edbench("check", "--impl", "monocypher", *line)
    assert done.returncode == 2
    assert "it runs another image" in done.stderr and "runner.elf" in done.stderr


def test_a_counter_that_stands_still_gives_no_time(board, folder):
    session = flashed(board, folder)
    measure(session, [Workload("sign", 59)], Effort(12, 1), Progress())
    assert session.subjects[0].entry.series == []
    assert "stands still" in session.subjects[0].entry.reason


def test_a_users_board_file_gives_the_cycles(board, folder, tmp_path):
    """Its counter moves by a fixed step at each reading, and wraps every few readings."""
    layer = tmp_path / "stepping.c"
    counter = "static uint32_t count; return count += 1000000007;"
    source = (BOARDS_DIR / "mps2-an386.c").read_text()
    layer.write_text(source.replace("return edbench_dwt_cycles();", counter))
    session = flashed(board, folder, layer)
    measure(session, [Workload("keygen", 0)], Effort(12, 1), Progress())
    (series,) = session.subjects[0].entry.series
    assert series.unit == "cycles"
    assert {sample for each in series.rounds for sample in each.samples} == {1000000007}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ((), "needs both --serial and --board"),
        (("--board", "mps2-an386"), "needs --impl with one name"),
        (("--impl", "ref10", "--board", "nonesuch"), "give a C file, or one of mps2-an386"),
        (("--impl", "ref10", "--board", "mps2-an386", "--arch", "mips"), "needs a Cortex-M target"),
        (("--impl", "ref10", "--board", "mps2-an386", "--flash", "cp {img}"), "{img} is not"),
    ],
)
def test_bad_options(options, complaint, tmp_path):
    done = edbench("check", "--serial", tmp_path / "absent", *options)
    assert done.returncode == 2 and complaint in done.stderr

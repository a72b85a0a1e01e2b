import copy
import pickle
import random
import runpy
from pathlib import Path

import pytest

from helpers import EXAMPLES, answer, interrupted
from tempi import broodwar
from tempi.broodwar import Base, Command, Gatherer, Observation, Setup, Simulation


class Borrower:
    """One of Tempi's techniques, by way of Python's commands."""

    def __init__(self) -> None:
        self.gatherer = Gatherer("timed")

    def step(self, seen: Observation) -> list[Command]:
        return self.gatherer.step(seen)


def test_a_comparison_is_that_of_the_program(executable: Path) -> None:
    arguments = [
        "--techniques=timed",
        "--workers=12",
        "--frames=900",
        "--seeds=3",
        "--race=zerg",
        "--gas=2",
        "--disturb",
    ]
    [told] = answer(executable, "broodwar", "compare", *arguments)
    setup = Setup(frames=900, race="Zerg", gas_workers=2, shifting_units=True)
    rows = broodwar.compare(["Timed", Borrower], workers=12, seeds=3, setup=setup)
    assert [row.technique for row in rows] == ["timed", "Borrower"]
    for row in rows:
        for key in (
            "minerals",
            "minerals_sd",
            "gas",
            "commands",
            "gain_over_builtin",
            "gain_over_lock",
        ):
            assert getattr(row, key) == pytest.approx(told[key]), key


def test_the_example_beats_the_games_own_mining() -> None:
    technique = runpy.run_path(str(EXAMPLES / "mining.py"))["Loyal"]
    [row] = rows = broodwar.compare(technique, seeds=1, setup=Setup(frames=3000))
    assert row.gain_over_builtin
    assert row.gain_over_builtin > 0.05
    assert "Loyal" in str(rows)


def test_a_copy_goes_on_as_the_original_does() -> None:
    simulation = Simulation("destination_start1", 9, Setup(dropped_commands=0.1), seed=3)
    simulation.run(Gatherer("lock"), 400)
    twins = [simulation, copy.deepcopy(simulation), pickle.loads(pickle.dumps(simulation))]
    for twin in twins:
        assert twin.frame == 400
        twin.run(Gatherer("queue"), 300)
        assert twin.observe().workers == simulation.observe().workers
    assert simulation.minerals > 0


def test_a_layout_file_is_a_base(tmp_path: Path) -> None:
    base = Base("Tau_Cross_Exp4")
    (tmp_path / "mine.json").write_text("\ufeff" + base.to_json(), newline="\r\n")
    assert Base(tmp_path / "mine.json").patches == base.patches
    with pytest.raises(FileNotFoundError, match="bundled bases are python_start1"):
        Base("moon")
    (tmp_path / "broken.scx").write_bytes(b"MPQ\x1a")
    with pytest.raises(ValueError, match=r"broken\.scx: "):
        Base.from_map(tmp_path / "broken.scx")


def test_senseless_commands_never_panic() -> None:
    chance, simulation = random.Random(1), Simulation("python_start1", 6, Setup(gas_workers=2))
    seen = simulation.observe()
    workers = [worker.id for worker in seen.workers + seen.gas_workers] * 3 + [-1, 0, 70_000]
    for _ in range(3000):
        worker, target = chance.choice(workers), chance.choice([*range(-1, 25), 65_535, 2**31 - 1])
        x, y = (
            chance.choice([-32_768, -1, 0, 32_767, at + chance.randint(-900, 900)])
            for at in seen.depot.position
        )
        commands = [
            Command.gather(worker, target),
            Command.right_click(worker, target),
            Command.move(worker, (x, y)),
            Command.return_cargo(worker),
            Command.stop(worker),
        ]
        simulation.step(chance.sample(commands, chance.random() < 0.2))
        seen.is_walkable((x, y))
    assert simulation.frame == 3000


def test_misuse_is_named() -> None:
    with pytest.raises(ValueError, match="latency must be from 1 to 24, not 0"):
        broodwar.compare("lock", setup=Setup(latency=0))
    with pytest.raises(TypeError, match="give the class of Borrower"):
        broodwar.compare([Borrower()])  # type: ignore[list-item]
    gatherer = Gatherer("lock")
    Simulation("python_start1").run(gatherer, 5)
    with pytest.raises(ValueError, match="follows one simulation"):
        Simulation("python_start1").run(gatherer, 5)


def test_ctrl_c_ends_long_calls() -> None:
    with interrupted():
        broodwar.compare("tempi", seeds=100, setup=Setup(frames=1_000_000))
    with interrupted():
        Simulation("python_start1").run(Gatherer("tempi"), 10**9)

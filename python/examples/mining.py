"""A mining technique in Python, compared with three of Tempi's."""

import math
from collections.abc import Iterator

from tempi import broodwar
from tempi.broodwar import Command, Observation, Order


class Loyal:
    """Gives each worker one of the nearest patches, and sends it back there when it wanders."""

    def __init__(self) -> None:
        self.patch_of: dict[int, int] = {}

    def step(self, seen: Observation) -> Iterator[Command]:
        for worker in seen.workers:
            if worker.id not in self.patch_of:
                patches = sorted(
                    seen.patches, key=lambda it: math.dist(it.position, seen.depot.position)
                )
                self.patch_of[worker.id] = patches[len(self.patch_of) % len(patches)].id
                yield Command.gather(worker.id, self.patch_of[worker.id])
            elif (
                worker.order == Order.MOVE_TO_MINERALS
                and worker.order_target != self.patch_of[worker.id]
            ):
                yield Command.gather(worker.id, self.patch_of[worker.id])


if __name__ == "__main__":
    print(broodwar.compare([Loyal, "builtin", "lock", "tempi"], workers=[9, 18], seeds=2))

"""The mining lab: a frame-exact simulator of gathering in Brood War, and techniques for it.

>>> simulation = Simulation("python_start1", workers=4)
>>> seen = simulation.observe()
>>> simulation.step(Command.gather(w.id, p.id) for w, p in zip(seen.workers, seen.patches))
>>> for _ in range(500):
...     simulation.step()
>>> simulation.minerals >= 64
True

A class with a method `step(seen)` is a technique, and `compare` holds it against Tempi's.
"""

from tempi._native import Base, Gatherer, Observation, Simulation
from tempi.broodwar._compare import Comparison, Row, Technique, compare
from tempi.broodwar._records import Command, Depot, Obstacle, Order, Resource, Setup, Worker

__all__ = [
    "Base",
    "Command",
    "Comparison",
    "Depot",
    "Gatherer",
    "Observation",
    "Obstacle",
    "Order",
    "Resource",
    "Row",
    "Setup",
    "Simulation",
    "Technique",
    "Worker",
    "compare",
]

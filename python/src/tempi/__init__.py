"""Game bots that count cost in time, not distance.

`tempi.weewar` has Weewar's rules, bots, arena and learning environments.
`tempi.broodwar` has the mining lab.
"""

from tempi import broodwar, weewar
from tempi._native import __version__

__all__ = ["__version__", "broodwar", "weewar"]

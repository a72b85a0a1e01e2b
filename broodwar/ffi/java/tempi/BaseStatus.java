package tempi;

import bwapi.Unit;

/** How one base stands. */
public final class BaseStatus {
    /** The depot, which names the base. */
    public final Unit depot;

    /** Its patches that are not mined out. */
    public final int patches;

    /** The minerals in them, as last seen. */
    public final int mineralsLeft;

    /** Its miners, with those on their way to it. */
    public final int workers;

    /** How many more miners it can use. Negative if it has too many. */
    public final int workersWanted;

    /** The workers at its refineries. */
    public final int gasWorkers;

    /** Whether it is closed. */
    public final boolean isClosed;

    BaseStatus(Units units, int[] fields) {
        depot = units.get(fields[1]);
        patches = fields[2];
        mineralsLeft = fields[3];
        workers = fields[4];
        workersWanted = fields[5];
        gasWorkers = fields[6];
        isClosed = fields[7] != 0;
    }
}

package tempi;

import bwapi.Unit;

/** How one refinery stands. */
public final class RefineryStatus {
    /** The refinery. */
    public final Unit refinery;

    /** The depot that takes its gas, or null if none is near enough. */
    public final Unit base;

    /** The gas left in it. At 0 it goes on giving 2 gas a trip. */
    public final int gasLeft;

    /** Its workers, with those on their way to it. */
    public final int workers;

    /** The workers that it is to have. */
    public final int quota;

    RefineryStatus(Units units, int[] fields) {
        refinery = units.get(fields[1]);
        base = units.get(fields[2]);
        gasLeft = fields[3];
        workers = fields[4];
        quota = fields[5];
    }
}

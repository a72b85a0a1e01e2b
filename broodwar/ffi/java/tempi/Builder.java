package tempi;

import bwapi.Unit;

/** A worker that can be on a spot just as the money for a building is there. */
public final class Builder {
    /** Who is to go. Until it is time, the choice may change from frame to frame. */
    public final Unit worker;

    /** The frame on which to move it. It is the present frame once it is time. */
    public final int leaves;

    /** The frame on which it gets there. */
    public final int arrives;

    /** The frame on which the money is there. */
    public final int affordable;

    Builder(Units units, int[] fields) {
        worker = units.get(fields[1]);
        leaves = fields[2];
        arrives = fields[3];
        affordable = fields[4];
    }
}

package tempi;

import bwapi.Unit;

/** How one worker stands. */
public final class WorkerStatus {
    /** The worker. */
    public final Unit worker;

    /** What it is meant to do. */
    public final Job job;

    /** The depot of the base that it works at or is walking to, or null. */
    public final Unit base;

    /** The patch or refinery that it is meant to go to next, or null. */
    public final Unit target;

    /** Whether it has reached the place of its job. */
    public final boolean hasArrived;

    /** Whether it is pinned to a base. */
    public final boolean isPinned;

    /** Whether it cannot get to its work, as when it is walled in. */
    public final boolean isStuck;

    WorkerStatus(Units units, int[] fields) {
        worker = units.get(fields[1]);
        job = Job.of(fields[2]);
        base = units.get(fields[3]);
        target = units.get(fields[4]);
        hasArrived = fields[5] != 0;
        isPinned = fields[6] != 0;
        isStuck = fields[7] != 0;
    }
}

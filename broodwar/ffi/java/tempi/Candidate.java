package tempi;

import bwapi.Unit;

/** A worker for a job. */
public final class Candidate {
    /** Who is to go. */
    public final Unit worker;

    /** Frames from a move command given now until it is there. */
    public final int travelFrames;

    Candidate(Units units, int[] fields) {
        worker = units.get(fields[1]);
        travelFrames = fields[2];
    }
}

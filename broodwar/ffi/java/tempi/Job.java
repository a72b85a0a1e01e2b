package tempi;

/** What a worker is meant to do. */
public enum Job {
    /** The miner does not have the worker. */
    UNKNOWN,
    /** There is no work within its reach. */
    IDLE,
    /** It mines at a base. */
    MINERALS,
    /** It gathers gas. */
    GAS,
    /** It mines a patch that is far from every depot. */
    FAR_MINING,
    /** It mines a blocking patch away. */
    CLEARING,
    /** It is on a walk, or waits at its end. */
    WALKING;

    /** The numbers of tempi.h start at -1, and a later library may have more. */
    static Job of(int number) {
        return number + 1 < values().length ? values()[number + 1] : UNKNOWN;
    }
}

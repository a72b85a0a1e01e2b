package tempi;

/** Whether a miner is recording. */
public enum RecordingStatus {
    /** It was not asked to. */
    OFF,
    /** It is. */
    ON,
    /** It was stopped, and all of it is written. */
    FINISHED,
    /** It has stopped at the limit of 64 MB. */
    FULL,
    /** It has stopped because a write failed. The miner plays on. */
    FAILED
}

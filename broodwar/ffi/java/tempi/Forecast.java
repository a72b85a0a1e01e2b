package tempi;

/** The bank on some frame. */
public final class Forecast {
    /** The minerals that are left after all that is paid by then. */
    public final int minerals;

    /** The gas that is left. */
    public final int gas;

    /** The minerals that are delivered from now to then. */
    public final int mineralIncome;

    /** The gas that is delivered from now to then. */
    public final int gasIncome;

    Forecast(int[] fields) {
        minerals = fields[1];
        gas = fields[2];
        mineralIncome = fields[3];
        gasIncome = fields[4];
    }
}

package bwapi;

// A class, as JBWAPI's is: the kit's jar is compiled against these, and calls an interface differently.
public abstract class Player {
    public abstract int minerals();

    public abstract int gas();
}

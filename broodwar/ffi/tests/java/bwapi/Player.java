package bwapi;

public interface Player {
    int minerals();

    int gas();
}

package bwapi;

/** The first four stand for the kinds of TempiUnit. */
public enum UnitType {
    Terran_SCV, Terran_Command_Center, Resource_Mineral_Field, Resource_Vespene_Geyser,
    Zerg_Lair, Zerg_Hive;

    public boolean isWorker() { return this == Terran_SCV; }
    public boolean isResourceDepot() { return this == Terran_Command_Center; }
    public boolean isMineralField() { return this == Resource_Mineral_Field; }
    public boolean isBuilding() { return !isWorker(); }
    public Race getRace() { return Race.Terran; }
}

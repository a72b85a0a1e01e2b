package bwapi;

/** The first five stand for the kinds of TempiUnit. */
public enum UnitType {
    Terran_SCV, Terran_Command_Center, Resource_Mineral_Field, Resource_Vespene_Geyser,
    Terran_Refinery, Zerg_Lair, Zerg_Hive, Zerg_Egg, Zerg_Lurker_Egg, None;

    public boolean isWorker() { return this == Terran_SCV; }
    public boolean isResourceDepot() { return this == Terran_Command_Center; }
    public boolean isMineralField() { return this == Resource_Mineral_Field; }
    public boolean isBuilding() { return !isWorker(); }
    public boolean isRefinery() { return this == Terran_Refinery; }
    public int mineralPrice() { return isWorker() ? 50 : isRefinery() ? 100 : 400; }
    public int gasPrice() { return 0; }
    public int buildTime() { return isWorker() ? 300 : isRefinery() ? 600 : 1800; }
    public int tileWidth() { return 4; }
    public int tileHeight() { return isRefinery() ? 2 : 3; }
    public Pair<UnitType, Integer> whatBuilds() {
        return new Pair<>(isWorker() ? Terran_Command_Center : Terran_SCV);
    }
    public Race getRace() { return Race.Terran; }
}

package bwapi;

public enum Race { Zerg, Terran, Protoss }

package bwapi;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** As much of JBWAPI's Unit as the wrapper uses, over a TempiUnit. */
public final class Unit {
    private final Game game;
    private final int[] words;

    Unit(Game game, int[] words) {
        this.game = game;
        this.words = words;
    }

    private double real(int at) {
        return Double.longBitsToDouble((long) words[at + 1] << 32 | words[at] & 0xffffffffL);
    }

    public UnitType getType() { return UnitType.values()[words[1] - 1]; }
    public Player getPlayer() { return words[1] <= 2 || words[1] == 5 ? game.self() : null; }
    public int getID() { return words[2]; }
    public Position getPosition() { return new Position(words[3], words[4]); }
    public double getAngle() { return real(6); }
    public double getVelocityX() { return real(8); }
    public double getVelocityY() { return real(10); }
    public Order getOrder() {
        return Arrays.stream(Order.values()).filter(o -> o.id == words[12]).findAny().orElse(Order.Unknown);
    }
    public Unit getOrderTarget() { return game.getUnit(words[13]); }
    public int getOrderTimer() { return words[14]; }
    public boolean isCarryingMinerals() { return words[15] == 1; }
    public boolean isCarryingGas() { return words[15] == 2; }
    public List<UnitType> getTrainingQueue() { return Collections.emptyList(); }
    public UnitType getBuildType() { return UnitType.None; }
    public int getRemainingTrainTime() { return 0; }
    public int getRemainingBuildTime() { return 0; }
    public int getResources() { return words[16]; }
    public boolean isBeingGathered() { return words[17] != 0; }
    public int getLeft() { return words[18]; }
    public int getTop() { return words[19]; }
    public int getRight() { return words[20]; }
    public int getBottom() { return words[21]; }
    public boolean exists() { return true; }
    public boolean isCompleted() { return true; }
    public boolean isLoaded() { return false; }
    public boolean isLifted() { return false; }

    public boolean move(Position to) { return game.send(getID(), 10, -1, to.getX(), to.getY()); }
    public boolean stop() { return game.send(getID(), 13, -1, 0, 0); }
    public boolean gather(Unit target) { return game.send(getID(), 15, target.getID(), 0, 0); }
    public boolean returnCargo() { return game.send(getID(), 16, -1, 0, 0); }
    public boolean rightClick(Unit target) { return game.send(getID(), 31, target.getID(), 0, 0); }
}

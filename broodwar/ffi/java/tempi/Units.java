package tempi;

import static tempi.Mining.flag;

import bwapi.Game;
import bwapi.Order;
import bwapi.Position;
import bwapi.Race;
import bwapi.Unit;
import bwapi.UnitType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Between JBWAPI's units and the library's numbers. */
final class Units {
    /** An array of TempiUnit. */
    final ByteBuffer buffer =
            ByteBuffer.allocateDirect(Mining.MAX_UNITS * Mining.UNIT_BYTES)
                    .order(ByteOrder.nativeOrder());

    private final Game game;

    Units(Game game) {
        this.game = game;
    }

    static int id(Unit unit) {
        return unit == null ? Mining.NONE : unit.getID();
    }

    Unit get(int id) {
        return id == Mining.NONE ? null : game.getUnit(id);
    }

    /** Fills the buffer with what the game shows, and counts the units in it. */
    int describeAll(Set<Integer> handedOver) {
        int count = 0;
        for (Unit unit : game.getAllUnits()) {
            int kind = kindOf(unit, handedOver);
            if (kind != 0) {
                describe(unit, kind, Mining.UNIT_BYTES * count++);
            }
        }
        return count;
    }

    /** Sends a TempiCommand, and says whether BWAPI accepted it. */
    boolean send(int[] command) {
        Unit worker = get(command[1]), target = get(command[3]);
        switch (command[2]) {
            case Mining.GATHER: return worker.gather(target);
            case Mining.RIGHT_CLICK: return worker.rightClick(target);
            case Mining.RETURN_CARGO: return worker.returnCargo();
            case Mining.MOVE: return worker.move(new Position(command[4], command[5]));
            case Mining.STOP: return worker.stop();
            default: return false;
        }
    }

    /** The workers that are in training, as purchases that are paid for. */
    List<Purchase> trainees() {
        List<Purchase> all = new ArrayList<>();
        for (Unit unit : game.getAllUnits()) {
            UnitType type = unit.getType();
            if (type == UnitType.Zerg_Egg && isOwn(unit) && unit.getBuildType().isWorker()) {
                all.add(new Purchase(unit.getBuildType()).paidFor(unit.getRemainingBuildTime()));
            } else if (type.isResourceDepot() && type.getRace() != Race.Zerg && isOwn(unit)) {
                int frames = unit.getRemainingTrainTime();
                for (UnitType trainee : unit.getTrainingQueue()) {
                    all.add(new Purchase(trainee, unit).paidFor(frames));
                    frames = 0;
                }
            }
        }
        return all;
    }

    boolean isOwn(Unit unit) {
        return game.self() != null && game.self().equals(unit.getPlayer());
    }

    /** 0 for a unit that gathering has nothing to do with. */
    private int kindOf(Unit unit, Set<Integer> handedOver) {
        if (!unit.exists() || unit.isLoaded() || unit.isLifted()
                || !unit.getPosition().isValid(game)) {
            return 0;
        }
        UnitType type = unit.getType();
        // A Hatchery takes minerals while it turns into a Lair or a Hive.
        boolean isReady = isOwn(unit)
                && (unit.isCompleted() || type == UnitType.Zerg_Lair || type == UnitType.Zerg_Hive);
        if (type.isWorker()) {
            return !isReady ? 0
                    : handedOver.contains(unit.getID()) ? Mining.WORKER : Mining.OTHER_WORKER;
        } else if (type.isMineralField()) {
            return Mining.PATCH;
        } else if (type.isResourceDepot() && isReady) {
            return Mining.DEPOT;
        } else if (type.isRefinery() && isReady) {
            return Mining.REFINERY;
        } else if (type == UnitType.Zerg_Egg || type == UnitType.Zerg_Lurker_Egg) {
            return Mining.EGG;
        }
        return type.isBuilding() ? Mining.OBSTACLE : 0;
    }

    /** Writes a TempiUnit. */
    private void describe(Unit unit, int kind, int offset) {
        Race race = unit.getType().getRace();
        buffer.putInt(offset, Mining.UNIT_BYTES)
                .putInt(offset + 4, kind)
                .putInt(offset + 8, unit.getID())
                .putInt(offset + 12, unit.getPosition().getX())
                .putInt(offset + 16, unit.getPosition().getY())
                .putInt(offset + 20, race == Race.Zerg ? Mining.ZERG
                        : race == Race.Terran ? Mining.TERRAN : Mining.PROTOSS)
                .putDouble(offset + 24, unit.getAngle())
                .putDouble(offset + 32, unit.getVelocityX())
                .putDouble(offset + 40, unit.getVelocityY())
                .putInt(offset + 48, number(unit.getOrder()))
                .putInt(offset + 52, id(unit.getOrderTarget()))
                .putInt(offset + 56, unit.getOrderTimer())
                .putInt(offset + 60, unit.isCarryingGas() ? 2 : flag(unit.isCarryingMinerals()))
                .putInt(offset + 64, unit.getResources())
                .putInt(offset + 68, flag(unit.isBeingGathered()))
                .putInt(offset + 72, unit.getLeft())
                .putInt(offset + 76, unit.getTop())
                .putInt(offset + 80, unit.getRight())
                .putInt(offset + 84, unit.getBottom());
    }

    /** BWAPI's numbers for the orders that matter to gathering, and that of Unknown for the rest. */
    private static int number(Order order) {
        switch (order) {
            case Stop: return 1;
            case Guard: return 2;
            case PlayerGuard: return 3;
            case Move: return 6;
            case Follow: return 49;
            case Harvest1: return 79;
            case MoveToGas: return 81;
            case WaitForGas: return 82;
            case HarvestGas: return 83;
            case ReturnGas: return 84;
            case MoveToMinerals: return 85;
            case WaitForMinerals: return 86;
            case MiningMinerals: return 87;
            case Harvest3: return 88;
            case Harvest4: return 89;
            case ReturnMinerals: return 90;
            case ResetCollision: return 150;
            default: return 190;
        }
    }
}

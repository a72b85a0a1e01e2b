package tempi;

import static tempi.Mining.LIBRARY;

import bwapi.Game;
import bwapi.Order;
import bwapi.Position;
import bwapi.Race;
import bwapi.Unit;
import bwapi.UnitType;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Gathers minerals for a JBWAPI bot with the workers that it is given, for one match.
 *
 * <pre>
 * onStart:          miner = new Miner(client.getGame());
 * onUnitComplete:   miner.add(unit);
 * onFrame:          miner.onFrame();
 * to build:         Unit builder = miner.take(spot);
 * onEnd:            miner.close();
 * </pre>
 */
public final class Miner implements AutoCloseable {
    private final Game game;
    private final Set<Integer> workers = new HashSet<>();
    private final ByteBuffer units =
            ByteBuffer.allocateDirect(Mining.MAX_UNITS * Mining.UNIT_BYTES)
                    .order(ByteOrder.nativeOrder());
    private Pointer manager;

    /** A miner with the technique "tempi". */
    public Miner(Game game) {
        this(game, "tempi");
    }

    /** A miner with the technique of that name. */
    public Miner(Game game, String technique) {
        this.game = game;
        int width = game.mapWidth(), height = game.mapHeight();
        byte[] walkable = new byte[16 * width * height], heights = new byte[width * height];
        for (int cell = 0; cell < walkable.length; cell++) {
            walkable[cell] = (byte) flag(game.isWalkable(cell % (4 * width), cell / (4 * width)));
        }
        for (int tile = 0; tile < heights.length; tile++) {
            heights[tile] = (byte) game.getGroundHeight(tile % width, tile / width);
        }
        PointerByReference made = new PointerByReference();
        check(LIBRARY.tempi_manager_new(
                technique, width, height, walkable, walkable.length, heights, heights.length, made));
        manager = made.getValue();
    }

    /** Hands a worker over. Any other unit is ignored, and a worker that dies needs no notice. */
    public void add(Unit unit) {
        if (unit != null && unit.getType().isWorker() && isOwn(unit)) {
            workers.add(unit.getID());
        }
    }

    /** Takes a worker back. It goes on with its last order until you give it another. */
    public void remove(Unit worker) {
        if (worker != null && workers.remove(worker.getID())) {
            check(LIBRARY.tempi_manager_release(manager, worker.getID()));
        }
    }

    /** Whether this worker has been handed over. */
    public boolean has(Unit worker) {
        return worker != null && workers.contains(worker.getID());
    }

    /** The worker that costs the least mining to send to a spot, or null if none can walk there. */
    public Unit cheapestWorker(Position spot) {
        int[] id = {Mining.NONE};
        if (spot.isValid(game)) {
            check(LIBRARY.tempi_manager_cheapest_worker(manager, spot.getX(), spot.getY(), id));
        }
        return id[0] == Mining.NONE ? null : game.getUnit(id[0]);
    }

    /** Takes back the cheapest worker for a job at a spot, or gives null. */
    public Unit take(Position spot) {
        Unit worker = cheapestWorker(spot);
        remove(worker);
        return worker;
    }

    /** How many more workers the base of this depot can use. Negative if it has too many. */
    public int workersWanted(Unit depot) {
        int[] base = sized(5);
        check(LIBRARY.tempi_manager_base(manager, depot.getID(), base));
        return base[4];
    }

    /** The frame on which the bank will hold this sum, if ever, supposing that nothing is spent. */
    public OptionalInt frameWhen(int minerals) {
        int[] frame = {Mining.NONE};
        check(LIBRARY.tempi_manager_frame_when(manager, minerals, frame));
        return frame[0] == Mining.NONE ? OptionalInt.empty() : OptionalInt.of(frame[0]);
    }

    /** The bank on this frame, supposing that nothing is spent. */
    public int bankAt(int frame) {
        int[] minerals = {0};
        check(LIBRARY.tempi_manager_bank_at(manager, frame, minerals));
        return minerals[0];
    }

    /** The share of the planner's predictions that came true, once it has made one. */
    public OptionalDouble predictionRate() {
        int[] statistics = sized(7);
        check(LIBRARY.tempi_manager_statistics(manager, statistics));
        double made = statistics[4], held = statistics[5];
        return made == 0 ? OptionalDouble.empty() : OptionalDouble.of(held / made);
    }

    /** Whether workers are sent to other bases where that pays, as they are by default. */
    public void setSpreading(boolean spreads) {
        check(LIBRARY.tempi_manager_set_spreading(manager, flag(spreads)));
    }

    /** Limits the planner's thinking and its commands in one frame. -1 leaves a limit as it is. */
    public void setBudget(int workPerFrame, int commandsPerFrame) {
        check(LIBRARY.tempi_manager_set_budget(manager, workPerFrame, commandsPerFrame));
    }

    /** Looks at the game and commands the workers. Call it on every frame, from frame 0. */
    public void onFrame() {
        if (game.self() == null) {
            return;
        }
        int count = 0;
        for (Unit unit : game.getAllUnits()) {
            int kind = kindOf(unit);
            if (kind != 0) {
                describe(unit, kind, Mining.UNIT_BYTES * count++);
            }
        }
        int[] frame = {
            20,
            game.getFrameCount(),
            game.getRemainingLatencyFrames(),
            flag(game.isLatComEnabled()),
            game.self().minerals(),
        };
        int[] commands = {0}, command = sized(6);
        check(LIBRARY.tempi_manager_step(manager, frame, units, count, commands));
        for (int index = 0; index < commands[0]; index++) {
            check(LIBRARY.tempi_manager_command(manager, index, command));
            send(game.getUnit(command[1]), command[2], command[3], command[4], command[5]);
        }
    }

    /** Frees the library's memory. Later calls are refused. */
    @Override
    public void close() {
        LIBRARY.tempi_manager_free(manager);
        manager = null;
    }

    private boolean isOwn(Unit unit) {
        return game.self() != null && game.self().equals(unit.getPlayer());
    }

    /** 0 for a unit that mining has nothing to do with. */
    private int kindOf(Unit unit) {
        if (!unit.exists() || unit.isLoaded() || unit.isLifted()
                || !unit.getPosition().isValid(game)) {
            return 0;
        }
        UnitType type = unit.getType();
        // A Hatchery takes minerals while it turns into a Lair or a Hive.
        boolean isReady = isOwn(unit)
                && (unit.isCompleted() || type == UnitType.Zerg_Lair || type == UnitType.Zerg_Hive);
        if (type.isWorker()) {
            return isReady && has(unit) ? Mining.WORKER : 0;
        } else if (type.isMineralField()) {
            return Mining.PATCH;
        } else if (type.isResourceDepot() && isReady) {
            return Mining.DEPOT;
        }
        return type.isBuilding() ? Mining.OBSTACLE : 0;
    }

    /** Writes a TempiUnit. */
    private void describe(Unit unit, int kind, int offset) {
        Race race = unit.getType().getRace();
        Unit target = unit.getOrderTarget();
        units.putInt(offset, Mining.UNIT_BYTES)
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
                .putInt(offset + 52, target == null ? Mining.NONE : target.getID())
                .putInt(offset + 56, unit.getOrderTimer())
                .putInt(offset + 60, flag(unit.isCarryingMinerals()))
                .putInt(offset + 64, unit.getResources())
                .putInt(offset + 68, flag(unit.isBeingGathered()))
                .putInt(offset + 72, unit.getLeft())
                .putInt(offset + 76, unit.getTop())
                .putInt(offset + 80, unit.getRight())
                .putInt(offset + 84, unit.getBottom());
    }

    /** BWAPI's numbers for the orders that matter to mining, and that of Unknown for the rest. */
    private static int number(Order order) {
        switch (order) {
            case Stop: return 1;
            case Guard: return 2;
            case PlayerGuard: return 3;
            case Move: return 6;
            case Follow: return 49;
            case Harvest1: return 79;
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

    /** BWAPI may refuse a command. The manager then sees that nothing came of it. */
    private void send(Unit worker, int action, int target, int x, int y) {
        switch (action) {
            case Mining.GATHER: worker.gather(game.getUnit(target)); break;
            case Mining.RIGHT_CLICK: worker.rightClick(game.getUnit(target)); break;
            case Mining.RETURN_CARGO: worker.returnCargo(); break;
            case Mining.MOVE: worker.move(new Position(x, y)); break;
            case Mining.STOP: worker.stop(); break;
            default: break;
        }
    }

    private static int[] sized(int fields) {
        int[] structure = new int[fields];
        structure[0] = 4 * fields;
        return structure;
    }

    private static int flag(boolean value) {
        return value ? 1 : 0;
    }

    private static void check(int status) {
        if (status != Mining.OK) {
            throw new TempiException(status, LIBRARY.tempi_last_error().getString(0, "UTF-8"));
        }
    }
}

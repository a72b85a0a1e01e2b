package tempi;

import static tempi.Mining.LIBRARY;
import static tempi.Mining.flag;
import static tempi.Mining.sized;
import static tempi.Units.id;

import bwapi.Game;
import bwapi.Position;
import bwapi.TilePosition;
import bwapi.Unit;
import bwapi.UnitType;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Runs the workers that a JBWAPI bot gives it, for one match. tempi.h has the details of each call.
 *
 * <pre>
 * onStart:          miner = new Miner(client.getGame());
 * onUnitComplete:   miner.add(unit);
 * onFrame:          miner.onFrame();
 * for gas:          miner.setGasWorkers(Miner.AS_MANY_AS_PAY);
 * to build:         Unit builder = miner.takeBuilder(type, tile);
 * onEnd:            miner.close();
 * </pre>
 */
public final class Miner implements AutoCloseable {
    /** In place of a number of gas workers: three at most geysers, and four at badly placed ones. */
    public static final int AS_MANY_AS_PAY = -2;

    /** In place of a refinery's own number of workers: as many as the others have. */
    public static final int LIKE_THE_OTHERS = -1;

    private final Game game;
    private final Set<Integer> workers = new HashSet<>();
    private final Units units;
    private Pointer manager;

    /** A miner with the technique "tempi". */
    public Miner(Game game) {
        this(game, "tempi");
    }

    /** A miner with the technique of that name. */
    public Miner(Game game, String technique) {
        this.game = game;
        units = new Units(game);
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
        if (unit != null && unit.getType().isWorker() && units.isOwn(unit)) {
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
        return units.get(id[0]);
    }

    /** Takes back the cheapest worker for a job at a spot, or gives null. */
    public Unit take(Position spot) {
        Unit worker = cheapestWorker(spot);
        remove(worker);
        return worker;
    }

    /** The cheapest of the workers that a filter accepts, with its travel time round all buildings. */
    public Optional<Candidate> findWorker(Position spot, Predicate<Unit> filter) {
        if (!spot.isValid(game)) {
            return Optional.empty();
        }
        int[] ids = excluded(filter), found = sized(3);
        check(LIBRARY.tempi_manager_find_worker(
                manager, spot.getX(), spot.getY(), ids, ids.length, found));
        return Optional.of(new Candidate(units, found)).filter(it -> it.worker != null);
    }

    /** Takes back the worker that {@link #findWorker} gives, or gives null. */
    public Unit takeWorker(Position spot, Predicate<Unit> filter) {
        Unit worker = findWorker(spot, filter).map(it -> it.worker).orElse(null);
        remove(worker);
        return worker;
    }

    /** Frames from a move command until a worker on one spot is on another, if it gets there. */
    public OptionalInt travelFrames(Position from, Position to) {
        int[] frames = {Mining.NONE};
        if (from.isValid(game) && to.isValid(game)) {
            check(LIBRARY.tempi_manager_travel_frames(
                    manager, from.getX(), from.getY(), to.getX(), to.getY(), frames));
        }
        return ifAny(frames[0]);
    }

    /** Who is to leave for a spot, and when, to be there just as the money is. */
    public Optional<Builder> planBuilder(Position spot, int minerals, int gas) {
        return planBuilder(spot, minerals, gas, Collections.emptyList(), worker -> true);
    }

    /** The same, where some purchases have the first claim on the money and a filter says who may go. */
    public Optional<Builder> planBuilder(
            Position spot, int minerals, int gas, List<Purchase> first, Predicate<Unit> filter) {
        if (!spot.isValid(game)) {
            return Optional.empty();
        }
        List<Purchase> all = afterTrainees(first);
        int[] building = {20, spot.getX(), spot.getY(), minerals, gas};
        int[] ids = excluded(filter), plan = sized(5);
        check(LIBRARY.tempi_manager_plan_builder(
                manager, building, Purchase.pack(all), all.size(), ids, ids.length, plan));
        return Optional.of(new Builder(units, plan)).filter(it -> it.worker != null);
    }

    /**
     * Call it on every frame until it gives a worker: it is null until it is time to leave. The
     * worker is then yours, and on its way to the plot with this top left tile.
     */
    public Unit takeBuilder(UnitType type, TilePosition tile) {
        return takeBuilder(type, tile, Collections.emptyList(), worker -> true);
    }

    /** The same, where some purchases have the first claim on the money and a filter says who may go. */
    public Unit takeBuilder(
            UnitType type, TilePosition tile, List<Purchase> first, Predicate<Unit> filter) {
        Position spot = new Position(
                32 * tile.getX() + 16 * type.tileWidth(), 32 * tile.getY() + 16 * type.tileHeight());
        Builder plan =
                planBuilder(spot, type.mineralPrice(), type.gasPrice(), first, filter).orElse(null);
        if (plan == null || plan.leaves > game.getFrameCount() || !plan.worker.move(spot)) {
            return null;
        }
        remove(plan.worker);
        return plan.worker;
    }

    /** The workers for every refinery: a number, which starts at 0, or {@link #AS_MANY_AS_PAY}. */
    public void setGasWorkers(int number) {
        check(LIBRARY.tempi_manager_set_gas_workers(manager, number));
    }

    /** The same for one refinery. {@link #LIKE_THE_OTHERS} takes its own number back. */
    public void setRefineryWorkers(Unit refinery, int number) {
        check(LIBRARY.tempi_manager_set_refinery_workers(manager, id(refinery), number));
    }

    /** The workers of this base leave for other bases at once, and none is sent to it. */
    public void closeBase(Unit depot) {
        check(LIBRARY.tempi_manager_close_base(manager, id(depot)));
    }

    /** Opens a closed base again. */
    public void reopenBase(Unit depot) {
        check(LIBRARY.tempi_manager_reopen_base(manager, id(depot)));
    }

    /** Keeps a worker at the base of this depot. With a null depot it is free again. */
    public void pin(Unit worker, Unit depot) {
        check(LIBRARY.tempi_manager_pin(manager, id(worker), id(depot)));
    }

    /** Whether workers mine far-off patches while every base is mined out. By default they do not. */
    public void setFarMining(boolean isOn) {
        check(LIBRARY.tempi_manager_set_far_mining(manager, flag(isOn)));
    }

    /** Has one worker mine this patch until it is gone. */
    public void clearPatch(Unit patch) {
        check(LIBRARY.tempi_manager_set_patch_use(manager, id(patch), Mining.PATCH_CLEAR));
    }

    /** Sends no worker to this patch. */
    public void avoidPatch(Unit patch) {
        check(LIBRARY.tempi_manager_set_patch_use(manager, id(patch), Mining.PATCH_AVOID));
    }

    /** Treats this patch as usual again. */
    public void resetPatch(Unit patch) {
        check(LIBRARY.tempi_manager_set_patch_use(manager, id(patch), Mining.PATCH_MINE));
    }

    /**
     * Hands a worker over to be walked to a spot through any crowd, by a click on a patch. It waits
     * there until you remove it or end its walk.
     */
    public void walk(Unit worker, Position spot) {
        check(LIBRARY.tempi_manager_walk(manager, id(worker), spot.getX(), spot.getY()));
        add(worker);
    }

    /** Sends a worker that is on a walk, or at its end, back to work. */
    public void endWalk(Unit worker) {
        check(LIBRARY.tempi_manager_end_walk(manager, id(worker)));
    }

    /** How this worker stood on the last frame. */
    public WorkerStatus status(Unit worker) {
        int[] status = sized(8);
        check(LIBRARY.tempi_manager_worker(manager, id(worker), status));
        return new WorkerStatus(units, status);
    }

    /** Who works where. */
    public List<WorkerStatus> workers() {
        return list(LIBRARY::tempi_manager_workers, 8, it -> new WorkerStatus(units, it));
    }

    /** The workers that cannot get to their work, as when they are walled in. */
    public List<Unit> stuckWorkers() {
        List<Unit> stuck = new ArrayList<>();
        workers().stream().filter(it -> it.isStuck).forEach(it -> stuck.add(it.worker));
        return stuck;
    }

    /** How each base stands. */
    public List<BaseStatus> bases() {
        return list(LIBRARY::tempi_manager_bases, 8, it -> new BaseStatus(units, it));
    }

    /** How each refinery stands. */
    public List<RefineryStatus> refineries() {
        return list(LIBRARY::tempi_manager_refineries, 6, it -> new RefineryStatus(units, it));
    }

    /** The patches that map makers use as walls. */
    public List<Unit> blockingPatches() {
        return list(LIBRARY::tempi_manager_blocking_patches, 4, it -> units.get(it[1]));
    }

    /** The bank on a frame, if you buy these and nothing else. Workers in training are counted. */
    public Forecast forecast(int frame, List<Purchase> purchases) {
        List<Purchase> all = afterTrainees(purchases);
        int[] bank = sized(5);
        check(LIBRARY.tempi_manager_forecast(manager, Purchase.pack(all), all.size(), frame, bank));
        return new Forecast(bank);
    }

    /** The frame on which each of these is paid, if it ever is. */
    public List<OptionalInt> schedule(List<Purchase> purchases) {
        List<Purchase> all = afterTrainees(purchases);
        int[] frames = new int[all.size()];
        check(LIBRARY.tempi_manager_schedule(manager, Purchase.pack(all), all.size(), frames));
        List<OptionalInt> paid = new ArrayList<>();
        Arrays.stream(frames).skip(all.size() - purchases.size()).forEach(it -> paid.add(ifAny(it)));
        return paid;
    }

    /** The minerals that the present workers bring in one frame, on average. */
    public double mineralRate() {
        double[] minerals = {0};
        check(LIBRARY.tempi_manager_income_rate(manager, minerals, new double[1]));
        return minerals[0];
    }

    /** The gas that the present workers bring in one frame, on average. */
    public double gasRate() {
        double[] gas = {0};
        check(LIBRARY.tempi_manager_income_rate(manager, new double[1], gas));
        return gas[0];
    }

    /** How many more miners the base of this depot can use. Negative if it has too many. */
    public int workersWanted(Unit depot) {
        int[] base = sized(5);
        check(LIBRARY.tempi_manager_base(manager, id(depot), base));
        return base[4];
    }

    /** The frame on which the bank will hold this sum, if ever, supposing that nothing is spent. */
    public OptionalInt frameWhen(int minerals) {
        int[] frame = {Mining.NONE};
        check(LIBRARY.tempi_manager_frame_when(manager, minerals, frame));
        return ifAny(frame[0]);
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
        int count = units.describeAll(workers);
        int[] frame = {
            20,
            game.getFrameCount(),
            game.getRemainingLatencyFrames(),
            flag(game.isLatComEnabled()),
            game.self().minerals(),
        };
        int[] commands = {0}, command = sized(6);
        check(LIBRARY.tempi_manager_show_gas(manager, game.self().gas()));
        check(LIBRARY.tempi_manager_step(manager, frame, units.buffer, count, commands));
        for (int index = 0; index < commands[0]; index++) {
            check(LIBRARY.tempi_manager_command(manager, index, command));
            if (!units.send(command)) {
                check(LIBRARY.tempi_manager_command_refused(manager, index));
            }
        }
    }

    /** Records the match for {@code tempi broodwar review}. Call it before the first frame. */
    public void record(String path) {
        check(LIBRARY.tempi_manager_record(manager, (path + '\0').getBytes(StandardCharsets.UTF_8)));
    }

    /** Ends the recording, and writes the rest of it. {@link #close} does so too. */
    public void stopRecording() {
        check(LIBRARY.tempi_manager_stop_recording(manager));
    }

    /** Whether it is recording, and if it no longer is, why not. */
    public RecordingStatus recordingStatus() {
        int[] status = {0};
        check(LIBRARY.tempi_manager_recording_status(manager, status));
        return RecordingStatus.values()[status[0]];
    }

    /** The commands that BWAPI has refused. */
    public int commandsRefused() {
        int[] count = {0};
        check(LIBRARY.tempi_manager_commands_refused(manager, count));
        return count[0];
    }

    /** Commands leave the game's client only once in so many frames. */
    public int turnSize() {
        int[] frames = {0};
        check(LIBRARY.tempi_manager_turn_size(manager, frames));
        return frames[0];
    }

    /** Frees the library's memory. Later calls are refused. */
    @Override
    public void close() {
        LIBRARY.tempi_manager_free(manager);
        manager = null;
    }

    /** The ids of the workers that the filter rejects, or that have died since the last frame. */
    private int[] excluded(Predicate<Unit> filter) {
        Predicate<Unit> isUsable = worker -> worker != null && worker.exists() && filter.test(worker);
        return workers.stream().mapToInt(it -> it).filter(it -> !isUsable.test(units.get(it))).toArray();
    }

    private List<Purchase> afterTrainees(List<Purchase> purchases) {
        List<Purchase> all = units.trainees();
        all.addAll(purchases);
        return all;
    }

    /** A function of the library that fills an array of structures. */
    private interface Lister {
        int fill(Pointer manager, int[] entries, int capacity, int[] count);
    }

    private <T> List<T> list(Lister lister, int fields, Function<int[], T> entry) {
        int[] count = {0};
        check(lister.fill(manager, null, 0, count));
        int[] entries = Arrays.copyOf(sized(fields), fields * Math.max(1, count[0]));
        check(lister.fill(manager, entries, count[0], count));
        List<T> all = new ArrayList<>();
        for (int index = 0; index < count[0]; index++) {
            all.add(entry.apply(Arrays.copyOfRange(entries, fields * index, fields * (index + 1))));
        }
        return all;
    }

    private static OptionalInt ifAny(int value) {
        return value == Mining.NONE ? OptionalInt.empty() : OptionalInt.of(value);
    }

    private static void check(int status) {
        if (status != Mining.OK) {
            throw new TempiException(status, LIBRARY.tempi_last_error().getString(0, "UTF-8"));
        }
    }
}

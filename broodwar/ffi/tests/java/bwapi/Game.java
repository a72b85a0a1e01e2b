package bwapi;

import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.ArrayList;
import java.util.List;

/** As much of JBWAPI's Game as the wrapper uses, over a practice game. */
public final class Game {
    interface Practice extends Library {
        int tempi_practice_new(String base, int[] setup, PointerByReference made);

        int tempi_practice_new_with_refinery(String base, int[] setup, PointerByReference made);

        int tempi_practice_gas(Pointer game, int[] gas);

        int tempi_practice_map(Pointer game, int[] width, int[] height,
                PointerByReference walkable, PointerByReference groundHeight);

        int tempi_practice_observe(Pointer game, int[] frame, Pointer units, int room, int[] count);

        int tempi_practice_send(Pointer game, int[] command);

        int tempi_practice_advance(Pointer game);
    }

    private static final int ROOM = 512, UNIT_BYTES = 88;
    private final Practice library = Native.load("tempi_mining", Practice.class);
    private final Pointer game;
    private final int[] width = {0}, height = {0}, frame = {20, 0, 0, 0, 0}, count = {0};
    private final PointerByReference walkable = new PointerByReference();
    private final PointerByReference heights = new PointerByReference();
    private final Memory units = new Memory(ROOM * UNIT_BYTES);
    private final Player self = new Player() {
        @Override public int minerals() { return frame[4]; }

        @Override public int gas() {
            int[] gas = {0};
            check(library.tempi_practice_gas(game, gas));
            return gas[0];
        }
    };

    /** Whether commands are refused, as BWAPI may refuse any. */
    public boolean refuses;

    public Game(String base, int workers, boolean hasRefinery) {
        PointerByReference made = new PointerByReference();
        int[] setup = {24, 0, 1, workers, 2, 1};
        check(hasRefinery ? library.tempi_practice_new_with_refinery(base, setup, made)
                : library.tempi_practice_new(base, setup, made));
        game = made.getValue();
        check(library.tempi_practice_map(game, width, height, walkable, heights));
        units.setInt(0, UNIT_BYTES);
        check(library.tempi_practice_observe(game, frame, units, ROOM, count));
    }

    public void advance() {
        check(library.tempi_practice_advance(game));
        check(library.tempi_practice_observe(game, frame, units, ROOM, count));
    }

    boolean send(int worker, int action, int target, int x, int y) {
        if (refuses) return false;
        check(library.tempi_practice_send(game, new int[] {24, worker, action, target, x, y}));
        return true;
    }

    private static void check(int status) {
        if (status != 0) throw new IllegalStateException("status " + status);
    }

    public int mapWidth() { return width[0]; }
    public int mapHeight() { return height[0]; }
    public boolean isWalkable(int x, int y) { return walkable.getValue().getByte(4 * y * width[0] + x) != 0; }
    public int getGroundHeight(int x, int y) { return heights.getValue().getByte(y * width[0] + x); }
    public int getFrameCount() { return frame[1]; }
    public int getRemainingLatencyFrames() { return frame[2]; }
    public boolean isLatComEnabled() { return frame[3] != 0; }
    public Player self() { return self; }

    public List<Unit> getAllUnits() {
        List<Unit> all = new ArrayList<>();
        for (int index = 0; index < count[0]; index++) {
            all.add(new Unit(this, units.getIntArray(index * UNIT_BYTES, UNIT_BYTES / 4)));
        }
        return all;
    }

    public Unit getUnit(int id) {
        for (int index = 0; index < count[0]; index++) {
            if (units.getInt(index * UNIT_BYTES + 8) == id) {
                return new Unit(this, units.getIntArray(index * UNIT_BYTES, UNIT_BYTES / 4));
            }
        }
        return null;
    }
}

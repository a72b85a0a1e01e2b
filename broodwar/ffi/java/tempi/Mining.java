package tempi;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.nio.ByteBuffer;

/**
 * The functions of tempi.h, through JNA, which JBWAPI already depends on. A structure that is all
 * 32-bit numbers is an {@code int[]} that begins with its size in bytes.
 */
interface Mining extends Library {
    Mining LIBRARY = Native.load("tempi_mining", Mining.class);

    int OK = 0, NONE = -1;
    int WORKER = 1, DEPOT = 2, PATCH = 3, OBSTACLE = 4, REFINERY = 5, OTHER_WORKER = 6, EGG = 7;
    int PATCH_MINE = 0, PATCH_AVOID = 1, PATCH_CLEAR = 2;
    int ZERG = 0, TERRAN = 1, PROTOSS = 2;
    int MOVE = 10, STOP = 13, GATHER = 15, RETURN_CARGO = 16, RIGHT_CLICK = 31;
    int MAX_UNITS = 10000, UNIT_BYTES = 88;

    /** An empty structure with so many fields. */
    static int[] sized(int fields) {
        int[] structure = new int[fields];
        structure[0] = 4 * fields;
        return structure;
    }

    static int flag(boolean value) {
        return value ? 1 : 0;
    }

    Pointer tempi_last_error();

    int tempi_manager_new(String technique, int width, int height, byte[] walkable,
            int walkableCount, byte[] groundHeight, int groundHeightCount, PointerByReference made);

    void tempi_manager_free(Pointer manager);

    int tempi_manager_step(
            Pointer manager, int[] frame, ByteBuffer units, int unitCount, int[] commandCount);

    int tempi_manager_command(Pointer manager, int index, int[] command);

    int tempi_manager_cheapest_worker(Pointer manager, int x, int y, int[] worker);

    int tempi_manager_release(Pointer manager, int worker);

    int tempi_manager_base(Pointer manager, int depot, int[] base);

    int tempi_manager_frame_when(Pointer manager, int minerals, int[] frame);

    int tempi_manager_bank_at(Pointer manager, int frame, int[] minerals);

    int tempi_manager_set_spreading(Pointer manager, int spreads);

    int tempi_manager_set_budget(Pointer manager, int workPerFrame, int commandsPerFrame);

    int tempi_manager_statistics(Pointer manager, int[] statistics);

    int tempi_manager_show_gas(Pointer manager, int gas);

    int tempi_manager_command_refused(Pointer manager, int index);

    int tempi_manager_commands_refused(Pointer manager, int[] count);

    int tempi_manager_turn_size(Pointer manager, int[] frames);

    int tempi_manager_set_gas_workers(Pointer manager, int workers);

    int tempi_manager_set_refinery_workers(Pointer manager, int refinery, int workers);

    int tempi_manager_set_far_mining(Pointer manager, int minesFar);

    int tempi_manager_close_base(Pointer manager, int depot);

    int tempi_manager_reopen_base(Pointer manager, int depot);

    int tempi_manager_pin(Pointer manager, int worker, int depot);

    int tempi_manager_set_patch_use(Pointer manager, int patch, int usage);

    int tempi_manager_walk(Pointer manager, int worker, int x, int y);

    int tempi_manager_end_walk(Pointer manager, int worker);

    int tempi_manager_workers(Pointer manager, int[] workers, int capacity, int[] count);

    int tempi_manager_worker(Pointer manager, int worker, int[] status);

    int tempi_manager_bases(Pointer manager, int[] bases, int capacity, int[] count);

    int tempi_manager_refineries(Pointer manager, int[] refineries, int capacity, int[] count);

    int tempi_manager_blocking_patches(Pointer manager, int[] patches, int capacity, int[] count);

    int tempi_manager_find_worker(
            Pointer manager, int x, int y, int[] excluded, int excludedCount, int[] candidate);

    int tempi_manager_travel_frames(
            Pointer manager, int fromX, int fromY, int toX, int toY, int[] frames);

    int tempi_manager_forecast(
            Pointer manager, int[] purchases, int purchaseCount, int frame, int[] forecast);

    int tempi_manager_schedule(Pointer manager, int[] purchases, int purchaseCount, int[] frames);

    int tempi_manager_income_rate(Pointer manager, double[] minerals, double[] gas);

    int tempi_manager_plan_builder(
            Pointer manager, int[] building, int[] purchases, int purchaseCount,
            int[] excluded, int excludedCount, int[] builder);

    int tempi_manager_record(Pointer manager, byte[] path);

    int tempi_manager_stop_recording(Pointer manager);

    int tempi_manager_recording_status(Pointer manager, int[] status);
}

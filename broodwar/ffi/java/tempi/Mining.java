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
    int WORKER = 1, DEPOT = 2, PATCH = 3, OBSTACLE = 4;
    int ZERG = 0, TERRAN = 1, PROTOSS = 2;
    int MOVE = 10, STOP = 13, GATHER = 15, RETURN_CARGO = 16, RIGHT_CLICK = 31;
    int MAX_UNITS = 10000, UNIT_BYTES = 88;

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
}

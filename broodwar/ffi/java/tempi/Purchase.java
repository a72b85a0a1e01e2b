package tempi;

import bwapi.Race;
import bwapi.Unit;
import bwapi.UnitType;
import java.util.Arrays;
import java.util.List;

/**
 * Something that you mean to buy. In a list, the first has the first claim on the money, and each is
 * paid as soon as it can be without delaying any before it.
 */
public final class Purchase {
    /** The places of TempiPurchase's fields. */
    private static final int MINERALS = 1, GAS = 2, EARLIEST = 3, AFTER_PREVIOUS = 4, DURATION = 5,
            HAS_PRODUCER = 6, PRODUCER = 7, WORKERS = 8, BUILDER_AWAY = 9, GAS_WORKERS = 10;

    private final int[] fields = Mining.sized(11);

    /** Something that only costs money. */
    public Purchase(int minerals, int gas) {
        fields[MINERALS] = minerals;
        fields[GAS] = gas;
    }

    /** A unit or a building, with what it does to your workers. A refinery takes three. */
    public Purchase(UnitType type) {
        this(type, null);
    }

    /** A unit that this building trains, one at a time. */
    public Purchase(UnitType type, Unit producer) {
        this(type.mineralPrice(), type.gasPrice());
        boolean needsWorker = type.whatBuilds().getFirst().isWorker();
        fields[DURATION] = type.buildTime();
        fields[HAS_PRODUCER] = Mining.flag(producer != null);
        fields[PRODUCER] = Units.id(producer);
        fields[WORKERS] = type.isWorker() ? 1 : needsWorker && type.getRace() == Race.Zerg ? -1 : 0;
        fields[BUILDER_AWAY] = needsWorker && type.getRace() == Race.Terran ? type.buildTime() : 0;
        fields[GAS_WORKERS] = type.isRefinery() ? 3 : 0;
    }

    /** It is not paid before this frame. */
    public Purchase notBefore(int frame) {
        return with(EARLIEST, frame);
    }

    /** It waits until the purchase listed just before it is paid, as in a build order. */
    public Purchase afterPrevious() {
        return with(AFTER_PREVIOUS, 1);
    }

    /** One worker does not mine for so many frames from its payment. */
    public Purchase builderAway(int frames) {
        return with(BUILDER_AWAY, frames);
    }

    /** So many workers go from minerals to gas once it is finished. */
    public Purchase gasWorkers(int workers) {
        return with(GAS_WORKERS, workers);
    }

    /** It is paid for already. With 0 frames left, it has yet to start. */
    Purchase paidFor(int framesLeft) {
        return with(MINERALS, 0).with(DURATION, framesLeft > 0 ? framesLeft : fields[DURATION]);
    }

    private Purchase with(int field, int value) {
        fields[field] = value;
        return this;
    }

    static int[] pack(List<Purchase> purchases) {
        return purchases.stream().flatMapToInt(it -> Arrays.stream(it.fields)).toArray();
    }
}

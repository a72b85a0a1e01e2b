import bwapi.Game;
import bwapi.Position;
import bwapi.TilePosition;
import bwapi.Unit;
import bwapi.UnitType;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import tempi.*;

/** Economy BASE RECORDING: makes every call for gas, builders and spending. Run it with -ea. */
public final class Economy {
    private final Game game;
    private final Miner miner;

    private Economy(String base) {
        game = new Game(base, 12, true);
        miner = new Miner(game, "lock");
    }

    public static void main(String[] arguments) {
        Economy test = new Economy(arguments[0]);
        test.miner.record(arguments[1]);
        test.gas();
        test.spending();
        test.wishes();
        assert test.miner.recordingStatus() == RecordingStatus.ON;
        test.miner.stopRecording();
        assert test.miner.recordingStatus() == RecordingStatus.FINISHED;
        System.out.println("frames " + test.game.getFrameCount());
    }

    private void play(int frames) {
        for (int frame = 0; frame < frames; frame++) {
            miner.onFrame();
            game.advance();
        }
    }

    private long count(Job job) {
        return miner.workers().stream().filter(it -> it.job == job).count();
    }

    private void gas() {
        game.getAllUnits().forEach(miner::add);
        miner.setGasWorkers(Miner.AS_MANY_AS_PAY);
        game.refuses = true;
        play(1);
        game.refuses = false;
        assert miner.commandsRefused() == 12 && miner.turnSize() == 1;
        play(600);
        RefineryStatus status = miner.refineries().get(0);
        assert status.workers == 3 && status.quota == 3 && status.gasLeft < 5000 && game.self().gas() > 50;
        miner.setRefineryWorkers(status.refinery, 2);
        play(200);
        assert count(Job.GAS) == 2 && miner.bases().get(0).gasWorkers == 2;
        assert Math.abs(miner.gasRate() - 0.14) < 0.03 && Math.abs(miner.mineralRate() - 0.42) < 0.08;
    }

    private void spending() {
        Unit depot = miner.bases().get(0).depot;
        int now = game.getFrameCount(), bank = game.self().minerals();
        Purchase worker = new Purchase(UnitType.Terran_SCV, depot);
        List<Purchase> plan = Arrays.asList(
                worker, worker, new Purchase(0, 10).notBefore(5000), new Purchase(99999, 0).afterPrevious());
        assert miner.schedule(plan).equals(Arrays.asList(OptionalInt.of(now - 1),
                OptionalInt.of(now + 299), OptionalInt.of(5000), OptionalInt.empty()));
        Forecast forecast = miner.forecast(now + 1000, plan);
        assert Math.abs(bank + forecast.mineralIncome - 100 - forecast.minerals) <= 8;
        assert forecast.gas > forecast.gasIncome && forecast.gasIncome > 100;

        Position spot = new Position(depot.getPosition().getX() + 160, depot.getPosition().getY());
        Builder planned = miner.planBuilder(spot, bank + 200, 0).get();
        assert planned.leaves > now + 200 && planned.arrives == planned.affordable;
        TilePosition tile = new TilePosition(spot.getX() / 32, spot.getY() / 32);
        Unit builder;
        while ((builder = miner.takeBuilder(UnitType.Terran_Command_Center, tile)) == null) play(1);
        assert !miner.has(builder) && miner.status(builder).job == Job.UNKNOWN;
        assert game.self().minerals() > 340 && game.self().minerals() < 400;
        miner.add(builder);
        Unit wanted = miner.workers().get(4).worker;
        assert miner.findWorker(spot, it -> it.getID() == wanted.getID()).get().travelFrames > 10;
        assert miner.takeWorker(spot, it -> false) == null && miner.travelFrames(spot, spot).isPresent();
    }

    private void wishes() {
        play(1);
        BaseStatus base = miner.bases().get(0);
        WorkerStatus one = miner.workers().stream().filter(it -> it.job == Job.MINERALS).findFirst().get();
        miner.pin(one.worker, base.depot);
        miner.avoidPatch(one.target);
        miner.setFarMining(true);
        miner.walk(one.worker, one.worker.getPosition());
        play(1);
        assert miner.status(one.worker).isPinned && miner.status(one.worker).job == Job.WALKING;
        assert miner.bases().get(0).patches == base.patches - 1;
        miner.endWalk(one.worker);
        miner.resetPatch(one.target);
        miner.closeBase(base.depot);
        play(1);
        assert miner.bases().get(0).isClosed && count(Job.IDLE) == 12;
        miner.reopenBase(base.depot);
        miner.clearPatch(one.target);
        play(16);
        assert count(Job.CLEARING) == 1 && miner.stuckWorkers().isEmpty() && miner.blockingPatches().isEmpty();
        try {
            miner.closeBase(one.worker);
            assert false;
        } catch (TempiException refusal) {
            assert refusal.getMessage().contains("not a depot");
        }
    }
}

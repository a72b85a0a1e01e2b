import bwapi.Game;
import bwapi.Unit;
import tempi.Miner;
import tempi.TempiException;

/** Mine BASE TECHNIQUE WORKERS FRAMES: mines in a practice game, and then asks each question. */
public final class Mine {
    public static void main(String[] arguments) {
        Game game = new Game(arguments[0], Integer.parseInt(arguments[2]), false);
        Miner miner = new Miner(game, arguments[1]);
        miner.setSpreading(false);
        miner.setBudget(-1, -1);
        game.getAllUnits().forEach(miner::add);
        while (game.getFrameCount() < Integer.parseInt(arguments[3])) {
            miner.onFrame();
            game.advance();
        }
        Unit depot = game.getAllUnits().get(0);
        int wanted = miner.workersWanted(depot);
        Unit builder = miner.take(depot.getPosition());
        System.out.println("minerals " + game.self().minerals());
        System.out.println("taken " + (miner.has(builder) ? 0 : miner.workersWanted(depot) - wanted));
        System.out.println("soon " + miner.frameWhen(miner.bankAt(game.getFrameCount() + 100)).getAsInt());
        System.out.println("percent " + Math.round(100 * miner.predictionRate().orElse(0)));
        miner.close();
        try {
            miner.onFrame();
        } catch (TempiException refusal) {
            System.out.println("error " + refusal.status);
        }
    }
}

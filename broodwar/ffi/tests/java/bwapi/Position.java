package bwapi;

public final class Position {
    private final int x, y;

    public Position(int x, int y) {
        this.x = x;
        this.y = y;
    }

    public int getX() { return x; }
    public int getY() { return y; }

    public boolean isValid(Game game) {
        return x >= 0 && y >= 0 && x < 32 * game.mapWidth() && y < 32 * game.mapHeight();
    }
}

package bwapi;

public final class TilePosition {
    private final int x, y;

    public TilePosition(int x, int y) {
        this.x = x;
        this.y = y;
    }

    public int getX() { return x; }
    public int getY() { return y; }
}

package bwapi;

public final class Pair<K, V> {
    private final K first;

    Pair(K first) { this.first = first; }

    public K getFirst() { return first; }
}

package bwapi;

public enum Order {
    Stop(1), Guard(2), PlayerGuard(3), Move(6), Follow(49), Harvest1(79),
    MoveToGas(81), WaitForGas(82), HarvestGas(83), ReturnGas(84), MoveToMinerals(85),
    WaitForMinerals(86), MiningMinerals(87), Harvest3(88), Harvest4(89), ReturnMinerals(90),
    ResetCollision(150), Unknown(190);

    final int id;

    Order(int id) { this.id = id; }
}

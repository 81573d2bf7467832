package dev.loam.operator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeapKeeperTest {
    private static final long MIB = 1 << 20;

    private long used;
    private int collections;

    @Test
    void boundsTheGarbageAndCollectsRarely() {
        HeapKeeper keeper = new HeapKeeper(() -> used, () -> {
            used = Math.min(used, 100 * MIB);
            collections++;
        });
        for (int look = 0; look < 1000; look++) {
            used += MIB;
            keeper.run();
            assertThat(used).isLessThanOrEqualTo(250 * MIB);
        }
        assertThat(collections).isBetween(5, 10);
    }
}

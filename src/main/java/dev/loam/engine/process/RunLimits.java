package dev.loam.engine.process;

import java.util.function.LongSupplier;

/**
 * What the processes in the sandbox may take. Sizes are in bytes.
 *
 * @param tasks processes and threads of one run
 * @param output what one process prints
 * @param memory what is there at the moment for all runs together
 * @param disk the size of one run's folders
 * @param files the entries in those folders
 */
record RunLimits(int tasks, long output, LongSupplier memory, long disk, long files) {
    /** For the kernel, for programs' code, and for what a process takes between two looks. */
    private static final long SPARE_MEMORY = 192L << 20;

    static RunLimits usual() {
        long total = Launcher.totalMemory();
        return new RunLimits(
                2048, 256 << 20, () -> total - SPARE_MEMORY - ProcessTable.memory("self"), 4L << 30, 500_000);
    }
}

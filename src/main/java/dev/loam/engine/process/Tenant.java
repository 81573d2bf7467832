package dev.loam.engine.process;

import java.nio.file.Path;

/** Whose run it is, where runs share a machine. */
public interface Tenant {
    /** For a process that runs one user's configuration. */
    Tenant ALONE = new Tenant() {
        @Override
        public String team() {
            return "";
        }

        @Override
        public Runnable awaitMemory(Path provider) {
            return () -> {};
        }

        @Override
        public void filledDisk() {}
    };

    /** Runs of one team answer together for the memory that they take. */
    String team();

    /** Returns, when the run may start this program, what to call when it has ended. */
    Runnable awaitMemory(Path provider);

    /** The run is being ended for the size of its folders, which stay too large until their owner empties them. */
    void filledDisk();
}

package dev.loam.engine.process;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One way to start processes, each as the leader of a new session. */
interface Spawner {
    /** @param command begins with the program's absolute path */
    record Launch(List<String> command, ChildContext context) {}

    interface Spawned {
        long pid();

        /** Both of its streams. */
        InputStream output();

        CompletableFuture<Integer> exitCode();

        /** Kills it, and leaves what it started. */
        void kill();
    }

    Spawned spawn(Launch launch, Children run) throws IOException;

    /** Kills them and all that they started. */
    void end(List<Spawned> processes);

    /** How many bytes one process may print. */
    long outputLimit();

    boolean isolatesSockets();
}

package dev.loam.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;

/** Runs several commands in one JVM, from which the build makes an AOT cache. Each argument is a command line. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] commands) throws IOException, GeneralSecurityException {
        if (System.getenv("KUBECONFIG") != null) {
            RehearsalCluster.start(Path.of(""));
        }
        for (String command : commands) {
            Loam.run(command.split(" "));
        }
        // Not through Exit, since Java writes the cache as it ends.
        Runtime.getRuntime().halt(0);
    }
}

package dev.loam.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;

/** Runs several commands in one JVM, from which the build makes an AOT cache. Each argument is a command line, which starts with {@code !} if it is meant to fail. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] commands) throws IOException, GeneralSecurityException {
        if (System.getenv("KUBECONFIG") != null) {
            RehearsalCluster.start(Path.of(""));
        }
        for (String command : commands) {
            boolean isMeantToFail = command.startsWith("!");
            if ((Loam.run(command.substring(isMeantToFail ? 1 : 0).split(" ")) != 0) != isMeantToFail) {
                Terminal.say("The rehearsal went wrong at: " + command);
                Terminal.flush();
                Runtime.getRuntime().halt(1);
            }
        }
        // Not through Exit, since Java writes the cache as it ends.
        Runtime.getRuntime().halt(0);
    }
}

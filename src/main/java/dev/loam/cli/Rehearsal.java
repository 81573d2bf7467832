package dev.loam.cli;

/** Runs several commands in one JVM, from which the build makes the AOT cache. Each argument is a command line. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] commands) {
        for (String command : commands) {
            Loam.run(command.split(" "));
        }
        Interruption.exit(0);
    }
}

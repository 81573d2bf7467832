package dev.loam.kube.state;

/** For failures that do not end what the caller is doing. */
final class Log {
    private static final System.Logger LOGGER = System.getLogger("dev.loam.kube.state");

    private Log() {}

    static void warn(String message) {
        LOGGER.log(System.Logger.Level.WARNING, message);
    }

    /** Runs a step that the state's safety does not depend on. */
    static void attempt(String purpose, Runnable step) {
        try {
            step.run();
        } catch (StateException failure) {
            warn("Could not " + purpose + ". " + failure.detail());
        }
    }
}

package dev.loam.kube.state;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** For news, and for failures that do not end what the caller is doing. */
final class Log {
    private static final Logger LOGGER = LoggerFactory.getLogger("dev.loam.kube.state");

    private Log() {}

    static void info(String message) {
        LOGGER.info(message);
    }

    static void warn(String message) {
        LOGGER.warn(message);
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

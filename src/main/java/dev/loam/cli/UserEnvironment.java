package dev.loam.cli;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The environment as the user set it, before {@code bin/loam} chose a UTF-8 locale for Java. */
public final class UserEnvironment {
    private static final String USERS_LOCALE = "loam.LC_ALL";

    private UserEnvironment() {}

    public static Map<String, String> all() {
        Map<String, String> environment = new TreeMap<>(System.getenv());
        String locale = System.getProperty(USERS_LOCALE);
        if (locale != null) {
            environment.compute("LC_ALL", (_, _) -> locale.isEmpty() ? null : locale);
        }
        return environment;
    }

    /** An empty variable counts as unset. */
    public static Optional<String> get(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }

    public static Path home() {
        return Path.of(get("HOME").orElseGet(() -> System.getProperty("user.home")));
    }
}

package dev.loam.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a field that the YAML leaves out stands for. */
final class Absent {
    private Absent() {}

    static <T> T or(@Nullable T given, T otherwise) {
        return given == null ? otherwise : given;
    }

    static <T> List<T> orEmpty(@Nullable List<T> given) {
        return or(given, List.of());
    }

    static <T> Map<String, T> orEmpty(@Nullable Map<String, T> given) {
        return or(given, Map.of());
    }
}

package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;

/** Paths inside a source: names joined by {@code /}, with the empty path for its top. */
public final class TreePath {
    private static final int LONGEST_NAME = 255;
    private static final int LONGEST_PATH = 1024;

    private TreePath() {}

    /**
     * Drops {@code .} and empty names, resolves {@code ..}, and refuses a path that leads out.
     *
     * @param origin for the message: "spec.source.inline"
     */
    public static String clean(String path, String origin) {
        if (path.startsWith("/")) {
            throw invalid(path, origin, "is absolute; it must be relative to the top of the source");
        }
        if (path.length() > LONGEST_PATH || path.indexOf(0) >= 0) {
            throw invalid(
                    path.substring(0, Math.min(path.length(), 80)).replace('\0', '?'),
                    origin,
                    "is too long or holds a NUL");
        }
        Deque<String> names = new ArrayDeque<>();
        for (String name : path.split("/")) {
            if (name.equals("..")) {
                if (names.pollLast() == null) {
                    throw invalid(path, origin, "leads out of the source");
                }
            } else if (name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
                throw invalid(path, origin, "has a name of more than " + LONGEST_NAME + " bytes");
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.add(name);
            }
        }
        return String.join("/", names);
    }

    public static String join(String directory, String path) {
        return directory.isEmpty() ? path : path.isEmpty() ? directory : directory + "/" + path;
    }

    static boolean isRelative(String path) {
        return !path.isEmpty() && path.length() <= LONGEST_PATH && !path.startsWith("/") && path.indexOf(0) < 0;
    }

    public static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    static DiagnosticException invalid(String path, String origin, String fault) {
        return Diagnostic.error("Invalid path", "The path \"" + path + "\" in " + origin + " " + fault + ".")
                .exception();
    }
}

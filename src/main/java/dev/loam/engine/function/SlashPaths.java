package dev.loam.engine.function;

import dev.loam.engine.files.Folder;
import java.util.ArrayList;
import java.util.List;

/** Paths as text. {@link Path} would refuse some characters, depending on the locale. */
final class SlashPaths {
    private SlashPaths() {}

    /** Without empty parts, dots, and what ".." undoes. */
    static List<String> parts(String path) {
        List<String> parts = new ArrayList<>();
        for (String part : path.split("/", -1)) {
            if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
                parts.removeLast();
            } else if (!part.isEmpty() && !part.equals(".") && !(part.equals("..") && path.startsWith("/"))) {
                parts.add(part);
            }
        }
        return parts;
    }

    static String clean(String path) {
        String joined = (path.startsWith("/") ? "/" : "") + String.join("/", parts(path));
        return joined.isEmpty() ? "." : joined;
    }

    static String absolute(Folder folder, String path) {
        return clean(path.startsWith("/") ? path : folder.workingDirectory() + "/" + path);
    }

    /** Both are absolute. */
    static String relative(String base, String path) {
        List<String> from = parts(base);
        List<String> to = parts(path);
        int shared = 0;
        while (shared < from.size() && shared < to.size() && from.get(shared).equals(to.get(shared))) {
            shared++;
        }
        return clean("../".repeat(from.size() - shared) + String.join("/", to.subList(shared, to.size())));
    }

    static String baseName(String path) {
        int end = path.length();
        while (end > 0 && path.charAt(end - 1) == '/') {
            end--;
        }
        return path.isEmpty() ? "." : end == 0 ? "/" : path.substring(path.lastIndexOf('/', end - 1) + 1, end);
    }

    static String directoryName(String path) {
        return clean(path.substring(0, path.lastIndexOf('/') + 1));
    }
}

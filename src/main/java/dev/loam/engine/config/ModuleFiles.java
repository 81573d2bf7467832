package dev.loam.engine.config;

import dev.loam.engine.cache.Sha256;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.files.Folder;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.value.Text;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The configuration files of one directory, parsed, each kind in the order of their names. */
record ModuleFiles(List<Body> primary, List<Body> overrides, String digest) {
    private static final List<String> EXTENSIONS = List.of(".tf", ".tf.json", ".tofu", ".tofu.json");

    /** Throws a {@link DiagnosticException} with the errors of all the files. */
    static ModuleFiles read(Folder folder, String directory, ParsedFiles parsed) {
        List<String> names = list(folder, directory).stream()
                .filter(name -> !name.startsWith(".") && !extension(name).isEmpty())
                .toList();
        Set<String> present = Set.copyOf(names);
        Diagnostics errors = new Diagnostics();
        List<Body> primary = new ArrayList<>();
        List<Body> overrides = new ArrayList<>();
        List<String> digests = new ArrayList<>();
        for (String name : names) {
            String extension = extension(name);
            String stem = name.substring(0, name.length() - extension.length());
            if (extension.startsWith(".tf") && present.contains(stem + extension.replace(".tf", ".tofu"))) {
                continue;
            }
            String path = directory.equals(".") ? name : directory + "/" + name;
            errors.attempt(() -> {
                if (!isDirectory(folder, path)) {
                    byte[] content = content(folder, path);
                    ParsedFiles.Parsed file = parsed.parse(path, content, folder.isSecret(content));
                    (stem.equals("override") || stem.endsWith("_override") ? overrides : primary).add(file.body());
                    digests.add(file.digest());
                }
            });
        }
        errors.throwIfErrors();
        return new ModuleFiles(primary, overrides, Sha256.ofParts(digests));
    }

    boolean isEmpty() {
        return primary.isEmpty() && overrides.isEmpty();
    }

    private static String extension(String name) {
        return EXTENSIONS.stream().filter(name::endsWith).findFirst().orElse("");
    }

    static List<String> list(Folder folder, String directory) {
        try {
            return folder.list(directory).stream().sorted(Text.ORDER).toList();
        } catch (IOException failure) {
            throw unreadable("Unreadable module directory", directory, failure);
        }
    }

    static boolean isDirectory(Folder folder, String path) {
        try {
            return folder.kind(path) == Folder.Kind.DIRECTORY;
        } catch (IOException failure) {
            throw unreadable("Unreadable file", path, failure);
        }
    }

    static byte[] content(Folder folder, String path) {
        try {
            return folder.read(path);
        } catch (IOException failure) {
            throw unreadable("Unreadable file", path, failure);
        }
    }

    private static DiagnosticException unreadable(String summary, String path, IOException failure) {
        String reason = switch (failure) {
            case NoSuchFileException _ -> "it does not exist";
            case NotDirectoryException _ -> "it is not a directory";
            case AccessDeniedException denied when denied.getReason() == null -> "permission is denied";
            default -> String.valueOf(failure.getMessage());
        };
        return Diagnostic.error(summary, Text.quote(path) + " cannot be read: " + reason + ".")
                .exception();
    }
}

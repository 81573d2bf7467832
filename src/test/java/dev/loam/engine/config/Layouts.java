package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.files.Folder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Configurations written on one line: " ; " is a line break, and "@name " starts a file other than main.tf. */
public final class Layouts {
    static final ModuleFetcher NO_FETCHER = (_, source, _) -> {
        throw Diagnostic.error("Not fetched", source).exception();
    };

    private Layouts() {}

    public static Map<String, String> files(String layout) {
        Map<String, String> files = new LinkedHashMap<>();
        for (String file : (layout.startsWith("@") ? layout.substring(1) : "main.tf " + layout).split(" @", -1)) {
            String[] parts = file.split(" ", 2);
            files.put(parts[0], parts[1].replace(" ; ", "\n") + "\n");
        }
        return files;
    }

    public static void write(Path directory, String layout) {
        try {
            for (Map.Entry<String, String> file : files(layout).entrySet()) {
                Path path = directory.resolve(file.getKey());
                Files.createDirectories(path.getParent());
                Files.writeString(path, file.getValue());
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static ConfigLoader.Request request(
            Path directory, List<VariableInput> environment, List<VariableInput> variables, ModuleFetcher fetcher) {
        return new ConfigLoader.Request(
                Folder.unconfined(directory), "default", environment, variables, fetcher, new Cancellation());
    }

    static ConfigLoader.Loaded load(Path directory, VariableInput... variables) {
        return new ConfigLoader().load(request(directory, List.of(), List.of(variables), NO_FETCHER));
    }
}

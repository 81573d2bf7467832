package dev.loam.cli.local;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** The provider and module versions that the last run in a folder chose, so that an apply uses those of the plan before it. */
final class ChosenVersions {
    private final Path file;

    ChosenVersions(Path tofuData) {
        file = tofuData.resolve("loam-versions.properties");
    }

    Map<String, String> read() {
        Properties stored = new Properties();
        try (Reader reader = Files.newBufferedReader(file)) {
            stored.load(reader);
        } catch (IOException | IllegalArgumentException noneYet) {
            return Map.of();
        }
        return stored.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, stored::getProperty));
    }

    void keep(Map<String, String> versions) {
        if (versions.equals(read())) {
            return;
        }
        Properties stored = new Properties();
        stored.putAll(versions);
        try {
            Files.createDirectories(file.getParent());
            try (Writer writer = Files.newBufferedWriter(file)) {
                stored.store(writer, null);
            }
        } catch (IOException _) {
            // A folder that cannot be written can still be validated; its versions are chosen afresh each time.
        }
    }
}

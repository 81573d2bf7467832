package dev.loam.engine.process;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The processes that {@code /proc} lists; none on a system without it. */
final class ProcessTable {
    record Row(String pid, long group, long session, int threads) {}

    private ProcessTable() {}

    static List<Row> read() {
        List<Row> rows = new ArrayList<>();
        byte[] buffer = new byte[512];
        for (String name : Objects.requireNonNullElse(new java.io.File("/proc").list(), new String[0])) {
            if (Character.isDigit(name.charAt(0))) {
                row(name, buffer).ifPresent(rows::add);
            }
        }
        return rows;
    }

    /** The bytes that it holds and that no file backs. Zero if it has ended. */
    static long memory(String pid) {
        try {
            // A process chooses its own name, in which the kernel escapes line feeds but not carriage returns.
            return Stream.of(Files.readString(Path.of("/proc", pid, "status"), StandardCharsets.ISO_8859_1)
                            .split("\n"))
                    .filter(line -> line.startsWith("RssAnon:") || line.startsWith("RssShmem:"))
                    .mapToLong(line ->
                            Long.parseLong(line.substring(line.indexOf(':') + 1, line.length() - "kB".length())
                                            .strip())
                                    << 10)
                    .sum();
        } catch (IOException endedMeanwhile) {
            return 0;
        }
    }

    private static Optional<Row> row(String pid, byte[] buffer) {
        try (InputStream stat = new java.io.FileInputStream("/proc/" + pid + "/stat")) {
            String line = new String(buffer, 0, Math.max(0, stat.read(buffer)), StandardCharsets.ISO_8859_1);
            String[] fields = line.substring(line.lastIndexOf(')') + 1).split(" ", 20);
            return fields.length < 20
                    ? Optional.empty()
                    : Optional.of(new Row(
                            pid, Long.parseLong(fields[3]), Long.parseLong(fields[4]), Integer.parseInt(fields[18])));
        } catch (IOException endedMeanwhile) {
            return Optional.empty();
        }
    }
}

package dev.loam.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What Linux has counted for a process. */
record Proc(long pid) {
    private static final double TICKS_PER_SECOND = 100;
    private static final long FORKED_WITHOUT_EXEC = 0x40;

    static Proc self() {
        return new Proc(ProcessHandle.current().pid());
    }

    double ownCpu() {
        return seconds(14);
    }

    /** Of the children that have ended and were waited for, with theirs. */
    double childrenCpu() {
        return seconds(16);
    }

    double cpu() {
        return ownCpu() + childrenCpu();
    }

    /** The resident memory that no file backs, which is what a container's limit cannot reclaim. Zero once it has ended. */
    double mebibytes() {
        // Between spawn and exec, a child shows its parent's memory as its own.
        return (field(9) & FORKED_WITHOUT_EXEC) != 0 ? 0 : status("RssAnon:") / 1024.0;
    }

    long threads() {
        return status("Threads:");
    }

    /** Zero unless the benchmark runs as root, since the operator hides them from its own user. */
    int descriptors() {
        return Objects.requireNonNullElse(new File("/proc/" + pid + "/fd").list(), new String[0]).length;
    }

    List<Proc> family() {
        return ProcessHandle.of(pid).stream()
                .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
                .map(handle -> new Proc(handle.pid()))
                .toList();
    }

    private double seconds(int userField) {
        return (field(userField) + field(userField + 1)) / TICKS_PER_SECOND;
    }

    /** Numbered as in proc_pid_stat(5). */
    private long field(int number) {
        String line = read("stat");
        return line.isEmpty()
                ? 0
                : Long.parseLong(line.substring(line.lastIndexOf(')') + 2).split(" ", -1)[number - 3]);
    }

    private long status(String key) {
        return read("status")
                .lines()
                .filter(line -> line.startsWith(key))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    private String read(String file) {
        try {
            return Files.readString(Path.of("/proc/" + pid, file));
        } catch (IOException ended) {
            return "";
        }
    }
}

package dev.loam.engine.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Starts each process under Landlock and a seccomp filter, without capabilities. */
final class Sandbox implements Spawner {
    private static final int PR_SET_DUMPABLE = 4;
    private static final int ROUNDS_OF_KILLING = 100;
    private static final long ROUND_MILLISECONDS = 20;

    private final int abi;
    private final List<Path> system;
    private final RunLimits limits;
    private final Census census;

    Sandbox(int abi, List<Path> system, RunLimits limits) throws IOException {
        this.abi = abi;
        this.system = system;
        this.limits = limits;
        this.census = new Census(limits);
        // The launching thread shares a child's Landlock domain for a moment. This keeps the child out of its /proc
        // entries.
        Linux.require(Syscall.PRCTL, PR_SET_DUMPABLE, 0);
    }

    /** Throws with the reason if this system cannot hold children in. */
    static Sandbox onThisSystem(List<Path> readable) throws IOException {
        String system = System.getProperty("os.name");
        String architecture = System.getProperty("os.arch");
        if (!system.equals("Linux") || !Set.of("amd64", "aarch64").contains(architecture)) {
            throw new IOException("This is %s on %s.".formatted(system, architecture));
        }
        if (!Linux.has(RestrictedLaunch.NEWEST_FUNCTION)) {
            throw new IOException("The C library is not glibc 2.34 or newer.");
        }
        return new Sandbox(Landlock.abi(), readable, RunLimits.usual());
    }

    @Override
    public Spawned spawn(Launch launch, Children run) throws IOException {
        List<Path> given = launch.context().writable();
        List<Path> writable =
                outside(given, given).stream().map(SystemFiles::real).toList();
        try (Landlock ruleset = new Landlock(abi)) {
            for (Path path : Stream.concat(
                            system.stream(), outside(launch.context().readable(), given).stream())
                    .toList()) {
                ruleset.allowReading(path);
            }
            for (Path path : Stream.concat(SystemFiles.DEVICES.stream(), writable.stream())
                    .toList()) {
                ruleset.allowWriting(path);
            }
            SandboxedProcess process = SandboxedProcess.start(launch, ruleset, abi, writable);
            census.count(process, run);
            return process;
        }
    }

    /** A path within a writable folder needs no rule, and must get none: a child could have made it a link to anywhere. */
    private static List<Path> outside(List<Path> paths, List<Path> writable) {
        return paths.stream()
                .filter(path -> writable.stream().noneMatch(folder -> path.startsWith(folder) && !path.equals(folder)))
                .toList();
    }

    /** A process that was changing its group just then is caught in a later round. */
    @Override
    public void end(List<Spawned> processes) {
        List<SandboxedProcess> left = new ArrayList<>(
                processes.stream().map(SandboxedProcess.class::cast).toList());
        for (int round = 0; round < ROUNDS_OF_KILLING && !left.isEmpty(); round++) {
            left.forEach(SandboxedProcess::killAll);
            CompletableFuture.allOf(
                            left.stream().map(SandboxedProcess::deserted).toArray(CompletableFuture<?>[]::new))
                    .completeOnTimeout(null, ROUND_MILLISECONDS, TimeUnit.MILLISECONDS)
                    .join();
            left.removeIf(process -> process.deserted().isDone());
        }
    }

    @Override
    public boolean isolatesSockets() {
        return abi >= Landlock.ABI_WITH_SOCKETS;
    }

    @Override
    public long outputLimit() {
        return limits.output();
    }
}

package dev.loam.engine.process;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Starts processes with the user's own rights. A process that makes itself a daemon, in a session of its own, is out of reach. */
final class DirectSpawner implements Spawner {
    private static final List<String> NEW_SESSION = Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(program -> Files.isExecutable(Path.of(program)))
            .limit(1)
            .toList();

    private record Started(Process process, CompletableFuture<Integer> exitCode) implements Spawned {
        @Override
        public long pid() {
            return process.pid();
        }

        @Override
        public InputStream output() {
            return process.getInputStream();
        }

        @Override
        public void kill() {
            process.toHandle().destroyForcibly();
        }

        boolean lostItsId() {
            return !process.isAlive() && ProcessHandle.of(pid()).isPresent();
        }
    }

    /** Out of the terminal's reach, so that Ctrl-C goes to Loam alone. */
    static ProcessBuilder inNewSession(List<String> command) {
        List<String> line = new ArrayList<>(NEW_SESSION);
        line.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(line);
        builder.environment().clear();
        return builder;
    }

    @Override
    public Spawned spawn(Launch launch, Children run) throws IOException {
        ProcessBuilder builder = inNewSession(launch.command())
                .directory(launch.context().workingDirectory().toFile())
                .redirectInput(new java.io.File("/dev/null"))
                .redirectErrorStream(true);
        builder.environment().putAll(launch.context().environment());
        Keeper keeper = Keeper.get();
        Process process = builder.start();
        keeper.watch(process.pid());
        return new Started(
                process, CompletableFuture.supplyAsync(() -> awaitExit(process, keeper), Attendants.THREADS));
    }

    private static int awaitExit(Process process, Keeper keeper) {
        try {
            int code = process.waitFor();
            keeper.forgetIfEmpty(process.pid());
            return code;
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    @Override
    public void end(List<Spawned> processes) {
        Set<Long> sessions = new HashSet<>();
        for (Spawned spawned : processes) {
            if (spawned instanceof Started started && !started.lostItsId()) {
                sessions.add(started.pid());
                if (NEW_SESSION.isEmpty()) {
                    started.process().descendants().forEach(ProcessHandle::destroyForcibly);
                }
                started.kill();
            }
        }
        Set<Long> groups = new HashSet<>();
        for (ProcessTable.Row row : ProcessTable.read()) {
            if (sessions.contains(row.session())) {
                groups.add(row.group());
            }
        }
        Keeper.end(sessions, groups);
    }

    @Override
    public boolean isolatesSockets() {
        return false;
    }

    @Override
    public long outputLimit() {
        return Long.MAX_VALUE;
    }
}

package dev.loam.engine.process;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.*;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A child in the sandbox. One attendant launches it and waits for it; another supervises it and what it starts. */
final class SandboxedProcess implements Spawner.Spawned {
    private static final int SIGKILL = 9;

    private final Session session;
    private final InputStream output;
    private final CompletableFuture<Long> started = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    private final CompletableFuture<Boolean> deserted = new CompletableFuture<>();

    private SandboxedProcess(Session session, InputStream output) {
        this.session = session;
        this.output = output;
    }

    static SandboxedProcess start(Spawner.Launch launch, Landlock ruleset, int abi, List<Path> writable)
            throws IOException {
        Session session = new Session(Keeper.get());
        int[] pipe;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ends = arena.allocate(ValueLayout.JAVA_INT, 2);
            Linux.require(Syscall.PIPE2, ends.address(), Linux.O_CLOEXEC);
            pipe = ends.toArray(ValueLayout.JAVA_INT);
        }
        SandboxedProcess process = new SandboxedProcess(session, new PipeReader(pipe[0]));
        RestrictedLaunch restricted = new RestrictedLaunch(launch, ruleset, abi, pipe[1]);
        try {
            Attendants.THREADS.execute(() -> process.supervise(restricted, new AttributeChanges(writable)));
            Attendants.THREADS.execute(() -> process.attend(restricted));
            process.started.join();
            return process;
        } catch (java.util.concurrent.CompletionException failure) {
            Linux.close(pipe[0]);
            session.forget();
            throw new IOException(
                    Objects.requireNonNullElse(failure.getCause(), failure).getMessage(), failure);
        } finally {
            Linux.close(pipe[1]);
        }
    }

    private void supervise(RestrictedLaunch launch, AttributeChanges attributes) {
        try {
            long listener = launch.awaitListener();
            if (listener >= 0) {
                new Supervisor(listener, session, attributes).serve();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } finally {
            // None is left, unless supervision itself failed.
            session.kill();
            var _ = exitCode.thenRun(() -> {
                session.reapOrphans(true);
                session.forget();
                deserted.complete(true);
            });
        }
    }

    private void attend(RestrictedLaunch launch) {
        try (Arena arena = Arena.ofConfined()) {
            long pid = launch.perform();
            started.complete(pid);
            MemorySegment status = arena.allocate(ValueLayout.JAVA_INT);
            Linux.require(Syscall.WAIT4, pid, status.address(), 0, 0);
            int bits = status.get(ValueLayout.JAVA_INT, 0);
            int signal = bits & 0x7f;
            exitCode.complete(signal == 0 ? (bits >> 8) & 0xff : 128 + signal);
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError failure) {
            started.completeExceptionally(failure);
            exitCode.complete(-1);
        }
    }

    @Override
    public long pid() {
        return session.id();
    }

    @Override
    public InputStream output() {
        return output;
    }

    @Override
    public CompletableFuture<Integer> exitCode() {
        return exitCode;
    }

    @Override
    public void kill() {
        if (!exitCode.isDone()) {
            var _ = Linux.call(Syscall.KILL, started.join(), SIGKILL);
        }
    }

    void killAll() {
        session.kill();
        if (exitCode.isDone()) {
            session.reapOrphans(false);
        }
    }

    /** Completes when it and all that it started have ended. */
    CompletableFuture<Boolean> deserted() {
        return deserted;
    }
}

package dev.loam.engine.process;

import dev.loam.engine.diagnostic.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The processes of one run. Closing ends them and all that they started. */
public final class Children implements AutoCloseable {
    private static final long EXIT_WAIT_SECONDS = 5;

    /** @param output the end of what it printed, on either stream */
    public record Exit(int code, String output) {}

    private final Spawner spawner;
    private final ChildContext context;
    private final Queue<Child> started = new java.util.concurrent.ConcurrentLinkedQueue<>();
    private final Deque<Runnable> closeActions = new java.util.concurrent.ConcurrentLinkedDeque<>();
    /** Launches share it; ending the run takes it alone, so that no launch slips past. */
    private final java.util.concurrent.locks.ReadWriteLock gate =
            new java.util.concurrent.locks.ReentrantReadWriteLock();

    private final AtomicReference<@Nullable String> refusal = new AtomicReference<>();
    private boolean closed;

    Children(Spawner spawner, ChildContext context) {
        this.spawner = spawner;
        this.context = context;
    }

    public ChildContext context() {
        return context;
    }

    /** Whether the kernel keeps every child of this launcher from the Unix sockets in another's temporary folder. */
    public boolean isolatesSockets() {
        return spawner.isolatesSockets();
    }

    /** Runs a command to its end, or until the cancellation, and passes on each line that it prints. */
    public Exit run(
            List<String> command,
            Optional<String> directory,
            Map<String, String> extraEnvironment,
            Consumer<String> lines,
            Cancellation cancellation)
            throws IOException {
        Path place = directory.map(context.workingDirectory()::resolve).orElse(context.workingDirectory());
        if (!Files.isDirectory(place)) {
            throw new IOException("There is no directory " + directory.orElse(place.toString()));
        }
        Path temporary = Keeper.get().newTemporaryFolder();
        Map<String, String> environment = new HashMap<>(context.environment());
        environment.putAll(extraEnvironment);
        environment.putIfAbsent("TMPDIR", temporary.toString());
        List<String> line = new ArrayList<>(command);
        line.set(
                0,
                Commands.locate(command.getFirst(), place, context.environment())
                        .toString());
        Child child =
                launch(line, new ChildContext(place, environment, List.of(temporary), List.of()), temporary, lines);
        try (var _ = cancellation.onCancel(() -> spawner.end(List.of(child.process())))) {
            return new Exit(child.exitCode().join(), child.lastOutput());
        }
    }

    /**
     * Starts a provider, once there is memory for it. It may also read the given folder.
     *
     * @param environment what it gets on top of the run's environment, given its temporary folder
     */
    public Child start(
            Path program, Path readable, Function<Path, Map<String, String>> environment, Consumer<String> lines)
            throws IOException {
        Runnable release = context.tenant().awaitMemory(program);
        try {
            Path temporary = Keeper.get().newTemporaryFolder();
            Map<String, String> whole = new HashMap<>(context.environment());
            whole.putAll(environment.apply(temporary));
            Child child = launch(
                    List.of(program.toAbsolutePath().toString()),
                    new ChildContext(context.workingDirectory(), whole, List.of(temporary), List.of(readable, program)),
                    temporary,
                    lines);
            var _ = child.exitCode().thenRun(release);
            return child;
        } catch (IOException failure) {
            release.run();
            throw failure;
        }
    }

    /** Runs the action once the processes have ended; at once if they have. */
    public void onClose(Runnable action) {
        gate.readLock().lock();
        try {
            if (closed) {
                action.run();
            } else {
                closeActions.push(action);
            }
        } finally {
            gate.readLock().unlock();
        }
    }

    /** Ends the run's processes for passing a limit, and lets it start no more. */
    void refuse(String reason) {
        if (refusal.compareAndSet(null, reason + " Loam ended the run's processes.")) {
            Attendants.THREADS.execute(() -> endAll(false));
        }
    }

    /** All that its processes may write: the run's own folders, then their temporary ones. */
    List<Path> folders() {
        return Stream.concat(context.writable().stream(), started.stream().map(Child::temporaryFolder))
                .toList();
    }

    Optional<String> refusal() {
        return Optional.ofNullable(refusal.get());
    }

    @Override
    public void close() {
        try {
            List<Child> ended = endAll(true);
            CompletableFuture.allOf(ended.stream().map(Child::exitCode).toArray(CompletableFuture<?>[]::new))
                    .completeOnTimeout(null, EXIT_WAIT_SECONDS, TimeUnit.SECONDS)
                    .join();
            ended.forEach(child -> remove(child.temporaryFolder()));
            started.clear();
        } finally {
            for (Runnable action = closeActions.poll(); action != null; action = closeActions.poll()) {
                action.run();
            }
        }
    }

    private List<Child> endAll(boolean closing) {
        gate.writeLock().lock();
        try {
            List<Child> all = List.copyOf(started);
            boolean endedBefore = closed;
            closed |= closing;
            if (!endedBefore && !all.isEmpty()) {
                spawner.end(all.stream().map(Child::process).toList());
            }
            return all;
        } finally {
            gate.writeLock().unlock();
        }
    }

    private Child launch(List<String> command, ChildContext own, Path temporary, Consumer<String> lines)
            throws IOException {
        gate.readLock().lock();
        try {
            if (closed || refusal().isPresent()) {
                throw new IOException(refusal().orElse("The run has ended."));
            }
            Commands.checkText(command, own.environment());
            ChildContext whole = new ChildContext(
                    own.workingDirectory(),
                    own.environment(),
                    Stream.concat(context.writable().stream(), own.writable().stream())
                            .toList(),
                    Stream.concat(context.readable().stream(), own.readable().stream())
                            .toList());
            Child child = new Child(
                    spawner.spawn(new Spawner.Launch(command, whole), this),
                    temporary,
                    lines,
                    spawner.outputLimit(),
                    this);
            started.add(child);
            Attendants.THREADS.execute(child::drain);
            return child;
        } catch (IOException failure) {
            remove(temporary);
            throw failure;
        } finally {
            gate.readLock().unlock();
        }
    }

    private static void remove(Path temporary) {
        try {
            Leftovers.delete(temporary);
        } catch (IOException _) {
            // What cannot be removed now goes with the keeper's folder.
        }
    }
}

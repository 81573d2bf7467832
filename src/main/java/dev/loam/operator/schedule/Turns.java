package dev.loam.operator.schedule;

import dev.loam.engine.diagnostic.Cancellation;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Decides which runs go now. Each priority has room that the lower ones cannot take. A run that has lasted a few seconds
 * is mostly waiting for a remote service, and gives its place to the next, so that slow Stacks block no others.
 */
public final class Turns {
    private static final int MOST_RUNS_PER_WORKER = 8;

    private final int workers;
    private final Duration slowAfter;
    private final Map<Priority, Set<Turn>> waiting = new EnumMap<>(Priority.class);
    private final Set<Turn> running = new HashSet<>();
    private final Set<Turn> fresh = new HashSet<>();
    private boolean closed;

    public final class Turn implements AutoCloseable {
        private final Object owner;
        private final CompletableFuture<Boolean> granted = new CompletableFuture<>();
        private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        private final Cancellation cancellation = new Cancellation();

        private Turn(Object owner) {
            this.owner = owner;
        }

        public Cancellation cancellation() {
            return cancellation;
        }

        @Override
        public void close() {
            end(this);
        }
    }

    public Turns(int workers, Duration slowAfter) {
        this.workers = workers;
        this.slowAfter = slowAfter;
    }

    /** Empty if the operator stops first. */
    public Optional<Turn> await(Object owner, Priority priority) {
        Turn turn = new Turn(owner);
        synchronized (this) {
            if (closed) {
                return Optional.empty();
            }
            queue(priority).add(turn);
            grant();
        }
        return turn.granted.join() ? Optional.of(turn) : Optional.empty();
    }

    /** The Stack has changed while its routine check waited. */
    public synchronized void promote(Object owner) {
        queue(Priority.ROUTINE).stream()
                .filter(turn -> turn.owner.equals(owner))
                .findAny()
                .ifPresent(turn -> {
                    queue(Priority.ROUTINE).remove(turn);
                    queue(Priority.CHANGE).add(turn);
                    grant();
                });
    }

    public synchronized int waiting() {
        return waiting.values().stream().mapToInt(Set::size).sum();
    }

    public synchronized int running() {
        return running.size();
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    /** Starts nothing more, cancels what runs, and returns when all of it has ended. */
    public void close(String why) {
        List<Turn> last;
        synchronized (this) {
            closed = true;
            waiting.values().forEach(queue -> queue.forEach(turn -> turn.granted.complete(false)));
            waiting.clear();
            last = List.copyOf(running);
        }
        last.forEach(turn -> turn.cancellation.cancel(why));
        last.forEach(turn -> turn.ended.join());
    }

    private void grant() {
        for (Priority priority : Priority.values()) {
            int reserved = switch (priority) {
                case CHANGE -> 2 * Math.ceilDiv(workers, 2);
                case NEW -> Math.ceilDiv(workers, 2);
                case ROUTINE -> 0;
            };
            Iterator<Turn> queue = queue(priority).iterator();
            while (queue.hasNext()
                    && fresh.size() < workers + reserved
                    && running.size() < workers * MOST_RUNS_PER_WORKER + reserved) {
                Turn turn = queue.next();
                queue.remove();
                running.add(turn);
                fresh.add(turn);
                var _ = turn.ended
                        .copy()
                        .completeOnTimeout(false, slowAfter.toMillis(), TimeUnit.MILLISECONDS)
                        .thenRun(() -> makeRoom(turn));
                turn.granted.complete(true);
            }
        }
    }

    private synchronized void makeRoom(Turn turn) {
        fresh.remove(turn);
        grant();
    }

    private synchronized void end(Turn turn) {
        running.remove(turn);
        makeRoom(turn);
        turn.ended.complete(true);
    }

    private Set<Turn> queue(Priority priority) {
        return waiting.computeIfAbsent(priority, _ -> new LinkedHashSet<>());
    }
}

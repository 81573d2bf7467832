package dev.loam.operator.schedule;

import dev.loam.engine.diagnostic.Cancellation;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Decides which runs go now. Each priority has room that the lower ones cannot take. A run that has lasted a few seconds
 * is mostly waiting for a remote service, and gives its place to the next, so that slow Stacks block no others.
 *
 * <p>Namespaces share fairly. The one with the fewest runs goes first, and none waits for what another has beyond an equal
 * share. A namespace gets a place only while it holds fewer than are free, so long runs always leave room for others.
 */
public final class Turns {
    private static final int PLACES_PER_WORKER = 12;

    private final int workers;
    private final Duration slowAfter;

    /** By namespace, the one served longest ago first. */
    private final Map<Priority, Map<String, SequencedMap<ResourceID, Turn>>> waiting = new EnumMap<>(Priority.class);

    private final Set<Turn> running = new HashSet<>();
    private final Set<Turn> fresh = new HashSet<>();
    private boolean closed;

    public final class Turn implements AutoCloseable {
        private final ResourceID stack;
        private final CompletableFuture<Boolean> granted = new CompletableFuture<>();
        private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        private final Cancellation cancellation = new Cancellation();

        private Turn(ResourceID stack) {
            this.stack = stack;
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

    /** For one turn of a Stack at a time. Empty if the operator stops first. */
    public Optional<Turn> await(ResourceID stack, Priority priority) {
        Turn turn = new Turn(stack);
        synchronized (this) {
            if (closed) {
                return Optional.empty();
            }
            enqueue(priority, turn);
            grant();
        }
        return turn.granted.join() ? Optional.of(turn) : Optional.empty();
    }

    /** The Stack has changed while its routine check waited. */
    public synchronized void promote(ResourceID stack) {
        dequeue(Priority.ROUTINE, stack).ifPresent(turn -> {
            enqueue(Priority.CHANGE, turn);
            grant();
        });
    }

    public synchronized int waiting() {
        return queues().mapToInt(Map::size).sum();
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
            queues().forEach(queue -> queue.values().forEach(turn -> turn.granted.complete(false)));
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
            for (Optional<Turn> next = next(priority, reserved); next.isPresent(); next = next(priority, reserved)) {
                start(priority, next.get());
            }
        }
    }

    private Optional<Turn> next(Priority priority, int reserved) {
        if (lines(priority).isEmpty()) {
            return Optional.empty();
        }
        Map<String, Integer> places = countByNamespace(running);
        Map<String, Integer> busy = countByNamespace(fresh);
        int free = workers * PLACES_PER_WORKER + 2 * reserved - running.size();
        return lines(priority).entrySet().stream()
                .filter(line -> places.getOrDefault(line.getKey(), 0) < free
                        && competitors(busy, line.getKey()) < workers + reserved)
                .min(Comparator.comparingInt(line -> places.getOrDefault(line.getKey(), 0)))
                .map(line -> line.getValue().firstEntry().getValue());
    }

    /** Another namespace's runs count only up to as many as this one would then have. */
    private static int competitors(Map<String, Integer> busy, String namespace) {
        int level = busy.getOrDefault(namespace, 0) + 1;
        return busy.values().stream().mapToInt(count -> Math.min(count, level)).sum();
    }

    private void start(Priority priority, Turn turn) {
        var _ = dequeue(priority, turn.stack);
        String namespace = namespace(turn.stack);
        Optional.ofNullable(lines(priority).remove(namespace))
                .ifPresent(line -> lines(priority).put(namespace, line));
        running.add(turn);
        fresh.add(turn);
        var _ = turn.ended
                .copy()
                .completeOnTimeout(false, slowAfter.toMillis(), TimeUnit.MILLISECONDS)
                .thenRun(() -> makeRoom(turn));
        turn.granted.complete(true);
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

    private void enqueue(Priority priority, Turn turn) {
        lines(priority)
                .computeIfAbsent(namespace(turn.stack), _ -> new LinkedHashMap<>())
                .put(turn.stack, turn);
    }

    private Optional<Turn> dequeue(Priority priority, ResourceID stack) {
        Map<ResourceID, Turn> line = lines(priority).get(namespace(stack));
        if (line == null) {
            return Optional.empty();
        }
        Turn turn = line.remove(stack);
        if (line.isEmpty()) {
            lines(priority).remove(namespace(stack));
        }
        return Optional.ofNullable(turn);
    }

    private Map<String, SequencedMap<ResourceID, Turn>> lines(Priority priority) {
        return waiting.computeIfAbsent(priority, _ -> new LinkedHashMap<>());
    }

    private Stream<SequencedMap<ResourceID, Turn>> queues() {
        return waiting.values().stream().flatMap(lines -> lines.values().stream());
    }

    private static Map<String, Integer> countByNamespace(Set<Turn> turns) {
        Map<String, Integer> counts = new HashMap<>();
        turns.forEach(turn -> counts.merge(namespace(turn.stack), 1, Integer::sum));
        return counts;
    }

    private static String namespace(ResourceID stack) {
        return stack.getNamespace().orElseThrow();
    }
}

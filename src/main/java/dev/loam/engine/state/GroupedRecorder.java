package dev.loam.engine.state;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records with one write in flight; the next takes all that finished meanwhile. */
public final class GroupedRecorder implements StateRecorder {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    /** All that goes into one write, and its outcome for those who wait. */
    private static final class Batch {
        final Map<ObjectAddress, Optional<StoredObject>> objects = new HashMap<>();
        final CompletableFuture<Boolean> stored = new CompletableFuture<>();
        Optional<Map<String, StoredOutput>> outputs = Optional.empty();
        Optional<String> checks = Optional.empty();
        Set<ResourceInstance> notes = Set.of();
        boolean hasResults;
        boolean isLast;
    }

    private interface Attempt {
        void run() throws IOException, StateSink.LostException;
    }

    private final Snapshot from;
    private final StateSink sink;

    // Guarded by this.
    private final Map<ObjectAddress, StoredObject> objects;
    private final Set<ResourceInstance> inheritedNotes;
    private final Set<ResourceInstance> ownNotes = new HashSet<>();
    private Map<String, StoredOutput> outputs;
    private Batch next = new Batch();
    private boolean awaited;
    private boolean writing;

    private final CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
    private volatile CompletableFuture<Boolean> lastFailingWrite = CompletableFuture.completedFuture(true);
    private volatile @Nullable String lostReason;
    private volatile String rescueAdvice = "";

    // The writing thread's own.
    private @Nullable WriteEncoder encoder;
    private Set<ResourceInstance> storedNotes;
    private boolean hasUnstoredChanges;

    /** @param unresolved the notes that are stored beside the snapshot; each stays until its instance gets an object */
    public GroupedRecorder(Snapshot from, Set<ResourceInstance> unresolved, StateSink sink) {
        this.from = from;
        this.sink = sink;
        this.objects = new HashMap<>(from.state().objects());
        this.outputs = from.state().outputs();
        this.inheritedNotes = new HashSet<>(unresolved);
        this.storedNotes = Set.copyOf(unresolved);
    }

    @Override
    public synchronized void begin(State refreshed) {
        for (ObjectAddress address : List.copyOf(objects.keySet())) {
            if (!refreshed.objects().containsKey(address)) {
                change(address, Optional.empty());
            }
        }
        refreshed.objects().forEach((address, object) -> change(address, Optional.of(object)));
        changeOutputs(refreshed.outputs());
    }

    @Override
    public void awaitHealthy() {
        await(lastFailingWrite);
        if (lostReason != null || !persist(sink::confirm, () -> {})) {
            throw lost();
        }
    }

    @Override
    public void noteCreate(ResourceInstance instance) {
        if (!sink.keepsNotes()) {
            awaitHealthy();
            return;
        }
        await(submit(() -> ownNotes.add(instance)));
    }

    @Override
    public void record(Map<ObjectAddress, Optional<StoredObject>> results, Optional<ResourceInstance> resolved) {
        await(submit(() -> {
            results.forEach((address, object) -> next.hasResults |= change(address, object));
            resolved.ifPresent(instance -> {
                ownNotes.remove(instance);
                // A second create that fails says nothing of the first, whose object may be just why it failed.
                if (results.getOrDefault(ObjectAddress.current(instance), Optional.empty())
                        .isPresent()) {
                    inheritedNotes.remove(instance);
                }
            });
        }));
    }

    @Override
    public synchronized void recordChecks(String json) {
        next.checks = Optional.of(json)
                .filter(_ -> !json.equals(from.otherFields().getOrDefault(StateFormat.CHECKS_FIELD, "null")));
    }

    @Override
    public State finish(Map<String, StoredOutput> finalOutputs) {
        await(submit(() -> {
            changeOutputs(finalOutputs);
            next.isLast = true;
        }));
        synchronized (this) {
            return new State(Collections.unmodifiableMap(new TreeMap<>(objects)), outputs);
        }
    }

    /** Ends the retries of a failing write, and refuses all later ones. */
    public void abandon() {
        if (lostReason == null) {
            lostReason = "The run was ended before its results could be stored.";
        }
        abandoned.complete(true);
    }

    private boolean change(ObjectAddress address, Optional<StoredObject> object) {
        if (address.instance().resource().mode() == Resource.Mode.EPHEMERAL) {
            return false;
        }
        StoredObject old = object.isPresent() ? objects.put(address, object.get()) : objects.remove(address);
        boolean differs = !object.equals(Optional.ofNullable(old));
        if (differs) {
            next.objects.put(address, object);
        }
        return differs;
    }

    private void changeOutputs(Map<String, StoredOutput> values) {
        if (!values.equals(outputs)) {
            outputs = Collections.unmodifiableMap(new TreeMap<>(values));
            next.outputs = Optional.of(outputs);
        }
    }

    private synchronized CompletableFuture<Boolean> submit(Runnable changes) {
        changes.run();
        if (!writing) {
            writing = true;
            Thread.ofVirtual().name("state-writer").start(this::writeWhileAwaited);
        }
        awaited = true;
        return next.stored;
    }

    private void writeWhileAwaited() {
        for (Batch batch = take(); batch != null; batch = take()) {
            try {
                batch.stored.complete(write(batch));
            } catch (RuntimeException | Error bug) {
                batch.stored.completeExceptionally(bug);
            }
        }
    }

    private synchronized @Nullable Batch take() {
        writing = awaited;
        if (!awaited) {
            return null;
        }
        Batch batch = next;
        batch.notes = Stream.concat(inheritedNotes.stream(), ownNotes.stream()).collect(Collectors.toUnmodifiableSet());
        next = new Batch();
        awaited = false;
        return batch;
    }

    private boolean write(Batch batch) {
        hasUnstoredChanges |= !batch.objects.isEmpty() || batch.outputs.isPresent() || batch.checks.isPresent();
        boolean needsWhole = batch.isLast
                && (encoder == null ? from.lineage().isEmpty() && sink.storesEmptyState() : encoder.isMidway());
        if (!hasUnstoredChanges && !needsWhole && batch.notes.equals(storedNotes)) {
            return lostReason == null;
        }
        if (encoder == null) {
            encoder = new WriteEncoder(from);
        }
        batch.objects.forEach(encoder::put);
        batch.outputs.ifPresent(encoder::setOutputs);
        batch.checks.ifPresent(encoder::setChecks);
        StateSink.Write write = encoder.next(hasUnstoredChanges, batch.isLast, batch.notes);
        if (lostReason == null && persist(() -> sink.store(write), () -> lastFailingWrite = batch.stored)) {
            storedNotes = batch.notes;
            hasUnstoredChanges = false;
            return true;
        }
        if (batch.hasResults) {
            StateSink.Write whole = encoder.next(false, true, batch.notes);
            persist(() -> rescueAdvice = " " + sink.rescue(whole), () -> {});
        }
        return false;
    }

    /** Tries until it works, and says whether it did. */
    private boolean persist(Attempt attempt, Runnable onFailure) {
        Duration pause = FIRST_PAUSE;
        while (!abandoned.isDone()) {
            try {
                attempt.run();
                return true;
            } catch (StateSink.LostException lost) {
                lostReason = lost.getMessage();
                return false;
            } catch (IOException _) {
                onFailure.run();
                abandoned
                        .copy()
                        .completeOnTimeout(false, pause.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            }
        }
        return false;
    }

    private void await(CompletableFuture<Boolean> stored) {
        if (!stored.join()) {
            throw lost();
        }
    }

    private DiagnosticException lost() {
        return Diagnostic.error("The state could not be stored", lostReason + rescueAdvice)
                .exception();
    }
}

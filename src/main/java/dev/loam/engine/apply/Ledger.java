package dev.loam.engine.apply;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.eval.Guard;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StateRecorder;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.state.StoredOutput;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** The state as an apply changes it. Nothing that is put here is lost, even when it cannot be stored yet. */
final class Ledger {
    private final StateRecorder recorder;
    private final Map<ObjectAddress, StoredObject> objects;
    private final Map<ResourceInstance, ObjectAddress> deposed = new ConcurrentHashMap<>();

    Ledger(StateRecorder recorder, State refreshed) {
        this.recorder = recorder;
        this.objects = new ConcurrentHashMap<>(refreshed.objects());
        recorder.begin(refreshed);
    }

    Optional<StoredObject> find(ObjectAddress address) {
        return Optional.ofNullable(objects.get(address));
    }

    /** Where a create-first replace has put the instance's old object. */
    ObjectAddress deposedBy(ResourceInstance instance) {
        return Objects.requireNonNull(deposed.get(instance));
    }

    /** Waits until a change may start. A create of a remote object is noted first, so that a crash cannot hide it. */
    void admit(ResourceChange change, boolean creating) {
        recorder.awaitHealthy();
        if (creating && !change.provider().source().isLogical()) {
            recorder.noteCreate(change.instance());
        }
    }

    void put(ObjectAddress address, Optional<StoredObject> object) {
        write(Map.of(address, object), Optional.empty());
    }

    /**
     * Stores the outcome of a create. An old object that is still there is deposed in the same write.
     *
     * @param certain false if the provider may have made an object without saying so
     */
    void created(ResourceInstance instance, Optional<StoredObject> object, boolean certain) {
        Map<ObjectAddress, Optional<StoredObject>> updates = new HashMap<>();
        ObjectAddress current = ObjectAddress.current(instance);
        if (object.isPresent()) {
            updates.put(current, object);
            find(current)
                    .ifPresent(old ->
                            updates.put(deposed.computeIfAbsent(instance, this::freeDeposedAddress), Optional.of(old)));
        }
        write(updates, Optional.of(instance).filter(_ -> certain));
    }

    State finish(Map<String, StoredOutput> outputs, Guard guard) {
        guard.attempt(() -> "", () -> recorder.finish(outputs));
        return new State(Map.copyOf(objects), outputs);
    }

    private void write(Map<ObjectAddress, Optional<StoredObject>> updates, Optional<ResourceInstance> resolved) {
        updates.forEach((address, object) -> objects.compute(address, (_, _) -> object.orElse(null)));
        recorder.record(updates, resolved);
    }

    private ObjectAddress freeDeposedAddress(ResourceInstance instance) {
        return Stream.generate(() -> new ObjectAddress(
                        instance,
                        Optional.of(HexFormat.of()
                                .toHexDigits(ThreadLocalRandom.current().nextInt()))))
                .filter(address -> !objects.containsKey(address))
                .findFirst()
                .orElseThrow();
    }
}

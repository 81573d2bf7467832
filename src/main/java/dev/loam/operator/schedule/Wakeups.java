package dev.loam.operator.schedule;

import dev.loam.api.Stack;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Wakes the Stacks that a changed object may matter to. Whether one then runs is up to its {@link Schedule}. */
public final class Wakeups extends AbstractEventSource<Void, Stack> implements ResourceEventAware<Stack> {
    private final Interests interests = new Interests();
    private final Watches watches;
    private final Turns turns;
    private final Consumer<Stack> left;

    /** @param left is told of a Stack that is gone, or has moved to another shard */
    public Wakeups(Watches watches, Turns turns, Consumer<Stack> left) {
        super(Void.class, "inputs");

        this.watches = watches;
        this.turns = turns;
        this.left = left;
    }

    @Override
    public void start() {
        super.start();
        watches.onChange(this::changed);
    }

    @Override
    public void stop() {
        watches.onChange(_ -> {});
        super.stop();
    }

    @Override
    public void onResourceCreated(Stack stack) {
        follow(stack);
    }

    @Override
    public void onResourceUpdated(Stack now, Stack before) {
        follow(now);
        if (!Signatures.ownPart(now).equals(Signatures.ownPart(before))) {
            turns.promote(ResourceID.fromResource(now));
        }
        // After a gap in the watch, a Stack that was deleted and made again looks like an update.
        if (!now.getMetadata().getUid().equals(before.getMetadata().getUid())) {
            left.accept(before);
        }
    }

    @Override
    public void onResourceDeleted(Stack stack) {
        interests.forget(ResourceID.fromResource(stack));
        left.accept(stack);
    }

    @Override
    public Set<Void> getSecondaryResources(Stack primary) {
        return Set.of();
    }

    private void changed(Watched object) {
        if (!watches.isBusy(object)) {
            interests.in(object).forEach(this::wake);
        }
        if (object.kind().equals(Watched.STACK)) {
            interests.in(Watched.anyStack(object.namespace())).stream()
                    .filter(stack -> !stack.getName().equals(object.name()))
                    .forEach(this::wake);
        }
    }

    private void wake(ResourceID id) {
        turns.promote(id);
        getEventHandler().handleEvent(new Event(id));
    }

    private void follow(Stack stack) {
        Set<Watched> all = new HashSet<>(Watched.inputs(stack));
        all.add(Watched.state(stack));
        if (stack.isMarkedForDeletion()) {
            all.add(Watched.anyStack(stack.namespace()));
        }
        interests.set(ResourceID.fromResource(stack), all);
    }
}

package dev.loam.cli.local;

import dev.loam.cli.Terminal;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.apply.ApplyListener;
import dev.loam.engine.plan.Action;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ConcurrentHashMap;

/** A line when a step of an apply starts and ends, and now and then for one that takes long. */
final class ProgressLines implements ApplyListener, AutoCloseable {
    private static final long REMINDER_MILLIS = 10_000;

    private record Step(ObjectAddress address, Action action) {}

    private final Map<Step, Instant> running = new ConcurrentHashMap<>();
    private final Map<Action, Integer> done = new ConcurrentHashMap<>();
    private final Timer reminders = new Timer(true);

    ProgressLines() {
        reminders.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        running.forEach((step, start) -> Terminal.say(
                                step.address() + ": still " + verb(step.action()) + "ing, " + since(start)));
                    }
                },
                REMINDER_MILLIS,
                REMINDER_MILLIS);
    }

    @Override
    public void started(ObjectAddress address, Action action) {
        running.put(new Step(address, action), Instant.now());
        Terminal.say(address + ": " + verb(action) + "ing");
    }

    @Override
    public void finished(ObjectAddress address, Action action, boolean succeeded) {
        Instant start = Objects.requireNonNullElseGet(running.remove(new Step(address, action)), Instant::now);
        if (succeeded) {
            done.merge(action, 1, Integer::sum);
        }
        Terminal.say(address + ": " + (succeeded ? "done" : "failed") + " after " + since(start));
    }

    @Override
    public void printed(ResourceInstance address, String line) {
        Terminal.say(address + " (local-exec): " + line);
    }

    String totals() {
        return "%d added, %d changed, %d destroyed"
                .formatted(
                        done.getOrDefault(Action.CREATE, 0),
                        done.getOrDefault(Action.UPDATE, 0),
                        done.getOrDefault(Action.DELETE, 0));
    }

    @Override
    public void close() {
        reminders.cancel();
    }

    private static String verb(Action action) {
        return switch (action) {
            case CREATE -> "creat";
            case READ -> "read";
            case UPDATE -> "updat";
            case DELETE -> "destroy";
            case DELETE_THEN_CREATE, CREATE_THEN_DELETE -> "replac";
            case FORGET -> "forgett";
            case NO_OP -> "record";
        };
    }

    private static String since(Instant start) {
        return Duration.between(start, Instant.now()).toSeconds() + "s";
    }
}

package dev.loam.engine.plan;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.graph.Tasks;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Asks, for each plain create, whether its name is taken. */
final class NameChecks {
    private NameChecks() {}

    static Map<ResourceInstance, NameCheck> run(Draft draft) {
        List<ResourceChange> creates = draft.changes.values().stream()
                .filter(change -> change.action() == Action.CREATE
                        && !change.provider().source().isLogical())
                .toList();
        if (creates.isEmpty()) {
            return Map.of();
        }
        Set<List<Object>> freed = draft.changes.values().stream()
                .filter(change -> change.action().deletes())
                .flatMap(change -> name(change, change.before()).stream())
                .collect(Collectors.toSet());
        Map<ResourceInstance, NameCheck> checks = new ConcurrentHashMap<>();
        Tasks.forEach(creates, draft.evaluation.context().parallelism(), change -> {
            if (!draft.evaluation.context().cancellation().isCancelled()
                    && name(change, change.after()).filter(freed::contains).isEmpty()) {
                Preflight.check(
                                draft.evaluation.providers().get(change.provider()),
                                change.provider().source(),
                                change.type(),
                                change.after(),
                                draft.evaluation.meta(change.instance(), change.provider()))
                        .ifPresent(check -> checks.put(change.instance(), check));
            }
            return true;
        });
        return Map.copyOf(checks);
    }

    private static Optional<List<Object>> name(ResourceChange change, Value object) {
        return Preflight.name(change.provider().source(), change.type(), Marks.strip(object))
                .map(name -> List.of(change.provider(), change.type().name(), name));
    }
}

package dev.loam.operator.schedule;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which Stacks each object matters to. An informer's own index will not do: it lacks a Stack for a moment at each update. */
final class Interests {
    private final Map<Watched, Set<ResourceID>> stacksByObject = new HashMap<>();
    private final Map<ResourceID, Set<Watched>> objectsByStack = new HashMap<>();

    synchronized void set(ResourceID stack, Set<Watched> objects) {
        forget(stack);
        objectsByStack.put(stack, objects);
        objects.forEach(object ->
                stacksByObject.computeIfAbsent(object, _ -> new HashSet<>()).add(stack));
    }

    synchronized void forget(ResourceID stack) {
        for (Watched object : objectsByStack.getOrDefault(stack, Set.of())) {
            stacksByObject.computeIfPresent(
                    object, (_, stacks) -> stacks.remove(stack) && stacks.isEmpty() ? null : stacks);
        }
        objectsByStack.remove(stack);
    }

    synchronized List<ResourceID> in(Watched object) {
        return List.copyOf(stacksByObject.getOrDefault(object, Set.of()));
    }
}

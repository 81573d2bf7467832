package dev.loam.engine.plan;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ModuleInstance.Step;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.Reference;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.graph.DagBuilder;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StoredObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives stored objects the addresses that {@code moved} blocks, and adding or removing {@code count}, call for. */
final class Moves {
    /** @param origins where each moved instance was stored */
    record Result(State state, Map<ResourceInstance, ResourceInstance> origins) {
        Optional<ResourceInstance> origin(ResourceInstance instance) {
            return origins.isEmpty() ? Optional.empty() : Optional.ofNullable(origins.get(instance));
        }
    }

    private final ModuleTree tree;
    private final List<Move> moves;
    private final Places places;

    /** The resources and module calls that a block names. */
    private final Set<Move.Named> written;

    private final Map<ResourceInstance, ResourceInstance> blocked = new TreeMap<>();

    private Moves(ModuleTree tree, State state) {
        this.tree = tree;
        this.moves = inOrder(declared(tree));
        this.places = new Places(moves, state.objects().keySet());
        this.written = moves.stream()
                .flatMap(move -> Stream.of(
                        move.named(move.block().from()), move.named(move.block().to())))
                .collect(Collectors.toSet());
    }

    static List<Move> declared(ModuleTree tree) {
        return tree.modules().entrySet().stream()
                .flatMap(module -> module.getValue().moved().stream().map(block -> new Move(module.getKey(), block)))
                .toList();
    }

    static Result apply(ModuleTree tree, State state, Diagnostics warnings) {
        Moves moves = new Moves(tree, state);
        moves.follow();
        moves.blocked.forEach((from, to) -> warnings.add(Diagnostic.warning(
                "Unresolved resource instance address changes",
                "%s cannot move to %s, because an object is already there. Unless that is mended, it will be destroyed."
                        .formatted(from, to))));

        Map<ResourceInstance, ResourceInstance> origins = new HashMap<>(moves.places.origins());
        origins.entrySet().removeIf(entry -> entry.getKey().equals(entry.getValue()));
        if (origins.isEmpty()) {
            return new Result(state, Map.of());
        }
        Map<ResourceInstance, ResourceInstance> destinations =
                origins.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));
        Map<ObjectAddress, StoredObject> objects = new HashMap<>();
        state.objects()
                .forEach((address, object) -> objects.put(
                        new ObjectAddress(
                                destinations.getOrDefault(address.instance(), address.instance()), address.deposed()),
                        object));
        return new Result(new State(objects, state.outputs()), origins);
    }

    /** A move into a module can expose an object to that module's own blocks, so passes repeat until nothing moves. */
    private void follow() {
        Set<List<Object>> done = new HashSet<>();
        boolean moved = true;
        while (moved) {
            moved = false;
            for (Move move : moves) {
                moved |= follow(move, done);
            }
            moved = moved || followImplied();
        }
    }

    private boolean follow(Move move, Set<List<Object>> done) {
        Set<Object> occupied = places.at(move, move.block().to()).stream()
                .flatMap(place -> move.occupiedBy(place).stream())
                .collect(Collectors.toSet());
        boolean moved = false;
        for (ResourceInstance place : places.at(move, move.block().from())) {
            Optional<ResourceInstance> destination = move.destination(place);
            if (destination.isPresent()
                    && done.add(List.of(
                            move, Objects.requireNonNull(places.origins().get(place))))) {
                moved |= relocate(
                        place,
                        destination.get(),
                        move.occupiedBy(destination.get())
                                .filter(occupied::contains)
                                .isPresent());
            }
        }
        return moved;
    }

    private boolean followImplied() {
        boolean moved = false;
        for (ResourceInstance place : List.copyOf(places.origins().keySet())) {
            ResourceInstance destination = implied(place);
            if (!destination.equals(place) && !blocked.containsKey(place)) {
                moved |= relocate(place, destination, false);
            }
        }
        return moved;
    }

    private boolean relocate(ResourceInstance from, ResourceInstance to, boolean isOccupied) {
        if (isOccupied || places.origins().containsKey(to)) {
            blocked.put(from, to);
            return false;
        }
        places.move(from, to);
        blocked.remove(from);
        return true;
    }

    private ResourceInstance implied(ResourceInstance instance) {
        List<Step> steps = new ArrayList<>();
        ModulePath path = ModulePath.ROOT;
        for (Step step : instance.module().steps()) {
            path = path.child(step.call());
            if (!tree.modules().containsKey(path)) {
                return instance;
            }
            steps.add(new Step(
                    step.call(), impliedKey(step.key(), tree.call(path).repetition(), path, Optional.empty())));
        }
        ResourceDeclaration declared = tree.module(path).resources().get(instance.resource());
        InstanceKey key = declared == null
                ? instance.key()
                : impliedKey(instance.key(), declared.repetition(), path, Optional.of(instance.resource()));
        return new ResourceInstance(new ModuleInstance(List.copyOf(steps)), instance.resource(), key);
    }

    /** Only where no written block names the resource or the module call. */
    private InstanceKey impliedKey(
            InstanceKey key, Repetition repetition, ModulePath module, Optional<Resource> resource) {
        InstanceKey first = new InstanceKey.Index(0);
        InstanceKey implied = repetition instanceof Repetition.Count && key instanceof InstanceKey.None
                ? first
                : !Reference.isKeyed(repetition) && key.equals(first) ? InstanceKey.NONE : key;
        return implied.equals(key) || written.contains(new Move.Named(module, resource)) ? key : implied;
    }

    /** Each after those that feed it; otherwise the narrower first, since it names an object by its old place. */
    private static List<Move> inOrder(List<Move> moves) {
        DagBuilder<Move> order = new DagBuilder<>();
        moves.stream().sorted(Comparator.comparingInt(Move::depth).reversed()).forEach(order::add);
        Map<Move.Named, Map<Optional<InstanceKey>, List<Move>>> arriving = moves.stream()
                .collect(Collectors.groupingBy(
                        move -> move.named(move.block().to()),
                        Collectors.groupingBy(move -> move.key(move.block().to()))));
        for (Move move : moves) {
            Map<Optional<InstanceKey>, List<Move>> byKey =
                    arriving.getOrDefault(move.named(move.block().from()), Map.of());
            (move.movesAllInstances()
                            ? byKey.keySet().stream()
                            : Stream.of(
                                    Optional.<InstanceKey>empty(),
                                    move.key(move.block().from())))
                    .flatMap(key -> byKey.getOrDefault(key, List.of()).stream())
                    .filter(earlier -> !earlier.equals(move) && earlier.feeds(move))
                    .forEach(earlier -> order.waitFor(move, earlier));
        }
        return order.build(cycles -> new DiagnosticException(cycles.stream()
                        .flatMap(Set::stream)
                        .map(move -> Diagnostic.error(
                                move.block().range(),
                                "Cyclic dependency in move statements",
                                "This moved block and others lead an object in a circle, so it has no final address."))
                        .toList()))
                .vertices();
    }
}

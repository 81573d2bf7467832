package dev.loam.operator.policy;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.value.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a plan makes changes, without the values: attribute paths by address. It tells whether a later plan makes the
 * same change again.
 */
public record Footprint(SortedMap<String, List<String>> paths) {
    public static final Footprint NONE = new Footprint(Collections.emptySortedMap());

    private static final String CREATE = "(create)";

    public static Footprint of(Plan plan) {
        SortedMap<String, List<String>> paths = new TreeMap<>();
        for (ResourceChange change : plan.changes()) {
            switch (change.action()) {
                case NO_OP, READ -> {}
                case CREATE -> paths.put(change.address().toString(), List.of(CREATE));
                case DELETE, FORGET -> paths.put(change.address().toString(), List.of("(delete)"));
                case UPDATE, CREATE_THEN_DELETE, DELETE_THEN_CREATE ->
                    paths.put(change.address().toString(), changedPaths(change));
            }
        }
        plan.outputs().stream()
                .filter(output -> output.action() != Action.NO_OP)
                .forEach(output -> paths.put("output." + output.name(), List.of("(value)")));
        return new Footprint(paths);
    }

    /** The changes that put back what the refresh has just found changed or gone, whatever else the plan does. */
    public static Footprint ofUndoneDrift(Plan plan) {
        Map<ObjectAddress, ResourceChange> drift =
                plan.drift().stream().collect(Collectors.toMap(ResourceChange::address, change -> change));
        SortedMap<String, List<String>> paths = new TreeMap<>();
        for (ResourceChange change : plan.changes()) {
            ResourceChange drifted = drift.get(change.address());
            if (drifted == null || change.action() == Action.NO_OP) {
                continue;
            }
            List<String> undone = change.action() == Action.CREATE ? List.of(CREATE) : undonePaths(drifted, change);
            if (!undone.isEmpty()) {
                paths.put(change.address().toString(), undone);
            }
        }
        return new Footprint(paths);
    }

    public boolean touchesNothing() {
        return paths.isEmpty();
    }

    /** The part of this one that the other touches too. */
    public Footprint overlap(Footprint other) {
        SortedMap<String, List<String>> common = new TreeMap<>();
        paths.forEach((address, own) -> {
            List<String> theirs = other.paths.getOrDefault(address, List.of());
            List<String> both = own.stream()
                    .filter(path -> theirs.stream().anyMatch(their -> isWithin(path, their) || isWithin(their, path)))
                    .toList();
            if (!both.isEmpty()) {
                common.put(address, both);
            }
        });
        return new Footprint(common);
    }

    public Footprint plus(Footprint other) {
        SortedMap<String, List<String>> both = new TreeMap<>(paths);
        other.paths.forEach((address, theirs) -> both.merge(
                address,
                theirs,
                (own, _) ->
                        Stream.concat(own.stream(), theirs.stream()).distinct().toList()));
        return new Footprint(both);
    }

    /** Computed attributes become unknown as a result of a change, so they stand for it only if nothing else does. */
    private static List<String> changedPaths(ResourceChange change) {
        List<Difference> all = Difference.of(change).stream()
                .filter(difference -> !difference.isNullAgainstEmpty())
                .toList();
        List<Difference> known =
                all.stream().filter(difference -> difference.after().isKnown()).toList();
        return all.isEmpty()
                ? List.of("(object)")
                : (known.isEmpty() ? all : known).stream().map(Difference::path).toList();
    }

    private static List<String> undonePaths(ResourceChange drifted, ResourceChange change) {
        Map<String, Value> formerly = new HashMap<>();
        Difference.of(drifted).stream()
                .filter(difference -> !difference.isNullAgainstEmpty())
                .forEach(difference -> formerly.put(difference.path(), difference.before()));
        return Difference.of(change).stream()
                .filter(difference -> Optional.ofNullable(formerly.get(difference.path()))
                        .filter(former -> Difference.same(former, difference.after()))
                        .isPresent())
                .map(Difference::path)
                .toList();
    }

    private static boolean isWithin(String path, String outer) {
        return path.equals(outer) || path.startsWith(outer + ".") || path.startsWith(outer + "[");
    }
}

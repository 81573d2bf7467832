package dev.loam.operator.policy;

import dev.loam.api.Reasons;
import dev.loam.api.StackStatus.Risk;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.NameCheck;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds what in a plan may need a person.
 *
 * @param unresolved creates whose results a crash kept from being stored
 * @param cutOffDeletes the addresses of instances whose deletes may have been sent without their results being stored
 * @param isAsLastTime whether a provider instance is given all that it was given in its last good run
 * @param notConverging changes that were planned again straight after they were applied
 */
public record Risks(
        Plan plan,
        Set<ResourceInstance> unresolved,
        Set<String> cutOffDeletes,
        Predicate<ProviderInstance> isAsLastTime,
        Footprint notConverging) {
    private static final Set<String> WITHOUT_CONSEQUENCE = Set.of("terraform_data", "null_resource");
    private static final int SUSPICIOUSLY_MANY = 3;

    /** Hard ones first. */
    public List<Risk> find() {
        return Stream.of(repeats(), pointingElsewhere(), everything(), takenNames(), unresolvedCreates(), destructive())
                .flatMap(risks -> risks)
                .toList();
    }

    public static boolean hasGoneObjects(Plan plan) {
        return plan.drift().stream().anyMatch(Risks::isGone);
    }

    private Stream<Risk> destructive() {
        if (plan.options().mode() == PlanOptions.Mode.DESTROY) {
            return Stream.empty();
        }
        return managedChanges()
                .filter(change -> change.action().deletes() || change.action() == Action.FORGET)
                .filter(change -> change.runsDestroyProvisioner()
                        || !WITHOUT_CONSEQUENCE.contains(
                                change.instance().resource().type()))
                .map(change -> new Risk(
                        "Destructive",
                        false,
                        change.address().toString(),
                        change.address() + " would be "
                                + (change.action().replaces()
                                        ? "replaced."
                                        : change.action() == Action.FORGET ? "forgotten." : "deleted.")));
    }

    private Stream<Risk> everything() {
        long existing = plan.refreshed().objects().keySet().stream()
                .filter(address -> address.instance().resource().isManaged())
                .count();
        boolean all = existing > 0
                && managedChanges()
                                .filter(change -> change.action() == Action.DELETE)
                                .count()
                        >= existing;
        return all && plan.options().mode() != PlanOptions.Mode.DESTROY
                ? Stream.of(new Risk(
                        "DeletesEverything",
                        true,
                        null,
                        "Every object in the state would be deleted. Check spec.source and its path."))
                : Stream.empty();
    }

    private Stream<Risk> takenNames() {
        return managedChanges()
                .flatMap(change -> plan.nameChecks().get(change.instance()) instanceof NameCheck.Taken(String id)
                        ? Stream.of(new Risk(
                                "NameTaken",
                                true,
                                change.instance().toString(),
                                "The name of %s is taken. Choose another, or adopt the object with:\nimport {\n  to = %s\n  id = %s\n}"
                                        .formatted(change.instance(), change.instance(), Text.quote(id))))
                        : Stream.empty());
    }

    private Stream<Risk> unresolvedCreates() {
        return managedChanges()
                .filter(change -> change.action().creates() && unresolved.contains(change.instance()))
                .filter(change -> !change.provider().source().isLogical())
                .filter(change -> !(plan.nameChecks().get(change.instance()) instanceof NameCheck.Free))
                .map(
                        change -> new Risk(
                                "UnresolvedCreate",
                                true,
                                change.instance().toString(),
                                change.instance()
                                        + " was being created when a run was cut off, so it may exist already. If it does, import or delete it; if not, approve."));
    }

    private Stream<Risk> pointingElsewhere() {
        Map<ProviderInstance, List<ResourceChange>> gone = plan.drift().stream()
                .filter(Risks::isGone)
                .filter(change -> !change.provider().source().isLogical()
                        && !isLocal(change.provider().source()))
                .collect(Collectors.groupingBy(ResourceChange::provider, LinkedHashMap::new, Collectors.toList()));
        return gone.entrySet().stream().flatMap(entry -> pointingElsewhere(entry.getKey(), entry.getValue()).stream());
    }

    private Optional<Risk> pointingElsewhere(ProviderInstance provider, List<ResourceChange> gone) {
        String cause;
        if (!isAsLastTime.test(provider) || gone.stream().anyMatch(this::cameFromAnotherInstance)) {
            cause = "its settings are not those of the last good run";
        } else if (gone.stream()
                                .filter(change -> !cutOffDeletes.contains(
                                        change.instance().toString()))
                                .count()
                        >= SUSPICIOUSLY_MANY
                && !hasSurvivors(provider)) {
            cause = "those are all that it had";
        } else {
            return Optional.empty();
        }
        String objects = gone.getFirst().address() + (gone.size() > 1 ? " and " + (gone.size() - 1) + " more" : "");
        return Optional.of(new Risk(
                "PointsElsewhere",
                true,
                provider.toString(),
                "%s no longer finds %s, and %s. It may point at another server or account, while the objects live on. Approve only if they are really gone."
                        .formatted(provider, objects, cause)));
    }

    private boolean cameFromAnotherInstance(ResourceChange gone) {
        StoredObject stored = plan.stored()
                .state()
                .objects()
                .get(gone.movedFrom().map(ObjectAddress::current).orElse(gone.address()));
        return stored != null && !stored.provider().equals(gone.provider());
    }

    private boolean hasSurvivors(ProviderInstance provider) {
        return managedChanges()
                .anyMatch(change ->
                        change.provider().equals(provider) && !change.before().isNull());
    }

    private Stream<Risk> repeats() {
        if (notConverging.touchesNothing()) {
            return Stream.empty();
        }
        return Footprint.of(plan).overlap(notConverging).paths().entrySet().stream()
                .map(entry -> new Risk(
                        Reasons.NOT_CONVERGING,
                        true,
                        entry.getKey(),
                        "%s changes again straight after it was applied, at %s. Write the value as the provider returns it, or add it to ignore_changes."
                                .formatted(
                                        entry.getKey(),
                                        entry.getValue().stream()
                                                .map(path -> path.replaceFirst("^\\.", ""))
                                                .collect(Collectors.joining(", ")))));
    }

    private Stream<ResourceChange> managedChanges() {
        return plan.changes().stream()
                .filter(change -> change.instance().resource().isManaged());
    }

    private static boolean isGone(ResourceChange drift) {
        return drift.action() == Action.DELETE && drift.instance().resource().isManaged();
    }

    /** Its files go with the operator's Pod, and it has nothing to point with. */
    private static boolean isLocal(ProviderSource source) {
        return source.type().equals("local") && Set.of("hashicorp", "opentofu").contains(source.namespace());
    }
}

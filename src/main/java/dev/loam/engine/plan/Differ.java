package dev.loam.engine.plan;

import dev.loam.engine.address.Resource;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.change.IgnoredChanges;
import dev.loam.engine.change.PlanValidity;
import dev.loam.engine.change.Proposal;
import dev.loam.engine.change.ReplacePaths;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.eval.Complaints;
import dev.loam.engine.eval.Instance;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.Provider.Remote;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Equality;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValuePath;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Asks a provider what it would make of one configured instance, and judges the answer. The plan and the apply both do this. */
public final class Differ {
    /**
     * @param action a replace is {@link Action#DELETE_THEN_CREATE} here, whichever half will go first
     * @param planned its value has marks
     */
    public record Difference(Action action, Remote planned, List<ValuePath> replacePaths) {}

    private final Instance instance;
    private final ObjectValues values;
    private final ProviderSchema.ResourceType type;
    private final Schema schema;
    private final Provider provider;
    private final Complaints complaints;
    private final Value configuration;
    private final Value bare;

    /** @param configuration with its marks */
    public Differ(Instance instance, Value configuration, ObjectValues values) {
        this.instance = instance;
        this.values = values;
        this.type = instance.resource().type();
        this.schema = type.schema();
        this.provider = instance.provider();
        this.complaints = instance.complaints();
        this.configuration = configuration;
        this.bare = Marks.strip(configuration);
    }

    public static Remote nothing(Schema schema) {
        return new Remote(Value.nullOf(schema.type()), Bytes.EMPTY);
    }

    /** @param prior its value has marks, and is null for a create */
    public Difference against(Remote prior, boolean forceReplace) {
        complaints.accept(provider.validate(Resource.Mode.MANAGED, type, bare));
        Value before = Marks.strip(prior.value());
        Value wanted = ignoringChanges(prior.value(), configuration);
        Value sent = Marks.strip(wanted);
        Provider.Planned reply = complaints.accept(provider.plan(
                type,
                new Remote(before, prior.privateData()),
                Proposal.of(schema, before, sent),
                sent,
                instance.meta()));
        Value after = reply.object().value();
        if (!reply.legacy()) {
            refuse(PlanValidity.check(
                    schema,
                    before,
                    sent,
                    after,
                    !configuration.isHidden() && !prior.value().isHidden()));
        } else if (!before.isNull()) {
            after = instance.resource().lifecycle().ignoreAllChanges() ? before : ignoringChanges(before, after);
        }
        if (after.isNull()) {
            refuse(List.of("it planned no object at all"));
        }
        Remote planned =
                new Remote(values.marked(schema, after, wanted), reply.object().privateData());
        if (before.isNull()) {
            return new Difference(Action.CREATE, planned, List.of());
        }

        List<ValuePath> replacePaths = replacePaths(before, after, reply.requiresReplace());
        boolean mustReplace =
                forceReplace || replacePaths.stream().anyMatch(path -> ReplacePaths.namesWriteOnly(schema, path));
        if (!mustReplace && Equality.certainlyEqual(before, after)) {
            boolean sameMarks = Marks.pathsWith(prior.value(), Mark.SENSITIVE)
                    .equals(Marks.pathsWith(planned.value(), Mark.SENSITIVE));
            return new Difference(sameMarks ? Action.NO_OP : Action.UPDATE, planned, List.of());
        }
        if (!mustReplace && replacePaths.isEmpty()) {
            return new Difference(Action.UPDATE, planned, List.of());
        }
        return new Difference(
                Action.DELETE_THEN_CREATE, successor(reply.object().privateData()), replacePaths);
    }

    private Remote successor(Bytes privateData) {
        Value none = Value.nullOf(schema.type());
        Reply<Provider.Planned> reply = provider.plan(
                type, new Remote(none, privateData), Proposal.of(schema, none, bare), bare, instance.meta());
        if (reply.hasErrors()) {
            complaints.accept(reply);
        }
        Remote planned = reply.result().object();
        return new Remote(values.marked(schema, planned.value(), configuration), planned.privateData());
    }

    private Value ignoringChanges(Value prior, Value wanted) {
        CompiledResource resource = instance.resource();
        if (prior.isNull()) {
            return wanted;
        }
        if (resource.lifecycle().ignoreAllChanges()) {
            return Marks.apply(IgnoredChanges.all(schema, Marks.strip(prior)), Marks.paths(prior));
        }
        if (resource.ignoredPaths().isEmpty()) {
            return wanted;
        }
        Value result = IgnoredChanges.apply(schema, prior, wanted, resource.ignoredPaths());
        if (!result.isHidden() && !prior.isHidden()) {
            return result;
        }
        // What is ignored is sensitive if it was before. The other marks stay, since they make no change.
        Map<ValuePath, Set<Mark>> marks = new HashMap<>(Marks.paths(result));
        marks.replaceAll((path, given) -> isIgnored(path) && path.find(prior).isPresent()
                ? given.stream().filter(mark -> mark != Mark.SENSITIVE).collect(Collectors.toSet())
                : given);
        Marks.paths(prior).forEach((path, given) -> {
            if (isIgnored(path)) {
                marks.merge(path, given, Marks::union);
            }
        });
        return Marks.apply(Marks.strip(result), marks);
    }

    private boolean isIgnored(ValuePath path) {
        return instance.resource().ignoredPaths().stream()
                .anyMatch(ignored -> Collections.indexOfSubList(path.steps(), ignored.steps()) == 0);
    }

    private List<ValuePath> replacePaths(Value before, Value after, List<ValuePath> reported) {
        try {
            return reported.isEmpty() ? reported : ReplacePaths.filter(schema, before, after, reported);
        } catch (ValueException missing) {
            throw invalid(List.of(missing.describe()));
        }
    }

    private void refuse(List<String> problems) {
        if (!problems.isEmpty()) {
            throw invalid(problems);
        }
    }

    private DiagnosticException invalid(List<String> problems) {
        return providerFault(instance, "Provider produced invalid plan", problems);
    }

    public static DiagnosticException providerFault(Instance instance, String summary, List<String> problems) {
        return new DiagnosticException(problems.stream()
                .map(problem -> instance.complaints()
                        .error(
                                summary,
                                "%s answered wrongly for %s: %s. This is a fault in the provider, which its maintainers should hear of."
                                        .formatted(
                                                instance.resource().provider().block(), instance.address(), problem)))
                .toList());
    }
}

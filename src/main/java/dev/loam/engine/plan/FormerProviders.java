package dev.loam.engine.plan;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.config.ProviderDeclaration;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.eval.NotKnownYet;
import dev.loam.engine.eval.ProviderPool;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the provider instance through which to delete an object, starting from the one that the state names. */
record FormerProviders(Draft draft) {
    ProviderInstance find(ObjectAddress address, ProviderInstance named) {
        if (draft.graph.providers().containsKey(named.block()) && isDeclared(address, named)) {
            return named;
        }
        ProviderSchema schema = draft.evaluation.context().providers().schema(named.source());
        Optional<Value> remembered = Optional.ofNullable(
                        draft.options.rememberedProviders().get(named))
                .flatMap(configuration -> fit(configuration, schema.configuration()));
        if (remembered.isPresent()) {
            draft.evaluation.providers().revive(named, remembered.get());
            return named;
        }
        if (draft.graph.providers().containsKey(named.block())) {
            throw missing("Provider instance not present", address, named, "that element of the provider's for_each");
        }
        // The block was renamed together with the resource's reference to it.
        Optional<ProviderInstance> renamed = Optional.ofNullable(
                        draft.graph.resources().get(address.instance().block()))
                .map(resource -> resource.provider().block().instance(named.key()));
        if (renamed.isPresent() && isDeclared(address, renamed.get())) {
            return renamed.get();
        }
        if (named.equals(
                new ProviderBlock(ModulePath.ROOT, named.source(), Optional.empty()).instance(InstanceKey.NONE))) {
            draft.evaluation.providers().revive(named, SchemaValues.empty(schema.configuration()));
            return named;
        }
        throw missing("Provider configuration not present", address, named, "the provider block");
    }

    private boolean isDeclared(ObjectAddress address, ProviderInstance instance) {
        ProviderPool pool = draft.evaluation.providers();
        if (!pool.isReached(instance.block())) {
            throw new NotKnownYet(Diagnostic.error(
                    "Provider configuration not available",
                    "%s is deleted through %s, whose configuration cannot be evaluated yet."
                            .formatted(address, instance)));
        }
        Value configuration = pool.instances(instance.block()).get(instance.key());
        if (configuration != null && draft.options.rounds()) {
            requireKnown(draft.graph, instance, configuration);
        }
        return configuration != null;
    }

    static void requireKnown(BlockGraph graph, ProviderInstance instance, Value configuration) {
        if (!configuration.isWhollyKnown()) {
            String arguments = ((Mapping) configuration.unmarked())
                    .entries().entrySet().stream()
                            .filter(entry -> !entry.getValue().isWhollyKnown())
                            .map(Map.Entry::getKey)
                            .collect(Collectors.joining(", "));
            Diagnostic unknown = Diagnostic.error(
                    "Provider configuration not known",
                    "These arguments of %s are not known until apply: %s.".formatted(instance, arguments));
            throw new NotKnownYet(Objects.requireNonNull(graph.providers().get(instance.block()))
                    .declaration()
                    .map(ProviderDeclaration::range)
                    .map(unknown::at)
                    .orElse(unknown));
        }
    }

    /** The provider may have gained or lost arguments since the configuration was remembered. */
    private static Optional<Value> fit(Value remembered, Schema schema) {
        Map<String, Value> arguments = new HashMap<>(((Mapping) SchemaValues.empty(schema)).entries());
        ((Mapping) remembered.unmarked()).entries().forEach(arguments::replace);
        try {
            return Optional.of(
                    Conversion.convert(Value.object(arguments), schema.type()).marked(remembered.marks()));
        } catch (ValueException _) {
            return Optional.empty();
        }
    }

    private static DiagnosticException missing(
            String summary, ObjectAddress address, ProviderInstance named, String what) {
        return Diagnostic.error(
                        summary,
                        "%s can be deleted only through %s, which is no longer configured. Take two steps: first put back %s and apply without the resource, then remove it again."
                                .formatted(address, named, what))
                .exception();
    }
}

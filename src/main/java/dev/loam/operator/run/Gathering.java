package dev.loam.operator.run;

import dev.loam.api.Annotations;
import dev.loam.api.Reasons;
import dev.loam.api.StackSpec;
import dev.loam.engine.value.Value;
import dev.loam.kube.Documents;
import dev.loam.kube.source.FetchedSource;
import dev.loam.kube.source.MissingInputException;
import dev.loam.kube.source.ReferencedObjects;
import dev.loam.operator.inputs.Inputs;
import dev.loam.operator.inputs.ReferencedData;
import dev.loam.operator.report.RunFailure;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gathers a run's materials and opens them. */
record Gathering(RunContext context, StateSession session) {
    Workbench current() {
        return open(materials(context.stack.getSpec(), Map.of(), this::fetch));
    }

    /**
     * For a deletion: what is still there, and the last inputs for what is not. If that does not load, as when the Stack
     * was left with a broken configuration, the one last applied.
     */
    Workbench currentOrLast() {
        Optional<LastInputs> stored = session.store()
                .documents()
                .read(LastInputs.DOCUMENT)
                .map(bytes ->
                        RunFailure.during(Reasons.STATE_UNREADABLE, () -> Documents.read(bytes, LastInputs.class)));
        if (stored.isEmpty()) {
            return current();
        }
        LastInputs last = stored.get();
        try {
            return open(materials(context.stack.getSpec(), last.objects(), this::fetch));
        } catch (RunFailure failure) {
            context.journal.log(
                    "Destroying with the configuration last applied, because the current one does not load: "
                            + failure.getMessage());
            return open(materials(last.spec(), last.objects(), _ -> last.source()));
        }
    }

    private Materials materials(
            StackSpec spec, Map<String, Map<String, byte[]>> remembered, Function<Inputs, FetchedSource> fetch) {
        ReferencedData data = new ReferencedData(
                new ReferencedObjects(context.services.client(), context.stack.namespace()),
                context.upstream::outputs,
                remembered);
        Inputs inputs = Inputs.load(spec, data, context.secrets::add);
        FetchedSource source = RunFailure.during(Reasons.INVALID_CONFIGURATION, () -> fetch.apply(inputs));
        source.secrets().forEach(context.secrets::add);
        context.report.revision(source.revision());
        return new Materials(spec, inputs, data.used(), source);
    }

    private FetchedSource fetch(Inputs inputs) {
        try {
            return context.services
                    .sources()
                    .fetch(context.stack, inputs.registryTokens(), pins(), context.cancellation);
        } catch (MissingInputException missing) {
            throw RunFailure.of(Reasons.INPUT_MISSING, missing.diagnostics());
        }
    }

    private Workbench open(Materials materials) {
        Workbench bench = RunFailure.during(
                Reasons.INVALID_CONFIGURATION, () -> Workbench.open(context, session, materials, pins()));
        context.secrets.recall(
                session.memory(),
                Stream.concat(
                        bench.variables().values().stream(),
                        materials.inputs().environment().values().stream().map(Value::of)));
        Map<String, String> chosen = new TreeMap<>(bench.run().pins());
        chosen.putAll(materials.source().pins());
        session.memory().pins = chosen;
        requests().handle(Annotations.UPGRADE);
        context.report.providers(bench.run().providers());
        return bench;
    }

    private Map<String, String> pins() {
        return requests().open(Annotations.UPGRADE).isPresent() ? Map.of() : session.memory().pins;
    }

    private Requests requests() {
        return new Requests(context, session.memory());
    }
}

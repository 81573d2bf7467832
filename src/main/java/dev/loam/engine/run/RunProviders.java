package dev.loam.engine.run;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.analysis.ProviderResolver;
import dev.loam.engine.builtin.BuiltinProvider;
import dev.loam.engine.cache.Sha256;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.eval.ProviderSupply;
import dev.loam.engine.graph.Tasks;
import dev.loam.engine.install.InstallException;
import dev.loam.engine.install.Installation;
import dev.loam.engine.plugin.Plugins;
import dev.loam.engine.process.Children;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.provider.ProviderPackage;
import dev.loam.engine.provider.ProviderSchema;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** The provider packages of one run and the processes that it starts. One that only the state names is installed when it is needed. */
final class RunProviders implements AutoCloseable {
    private final Engine.Settings settings;
    private final Plugins plugins;
    private final Installation installation;
    private final RunInputs inputs;
    private final ModuleTree tree;
    private final Map<ProviderSource, List<String>> constraints;
    private final String memoryScope;
    private final Children children;
    private final ProviderSupply supply = new ProviderSupply(this::install);
    private final Map<ProviderSource, ProviderPackage> packages = new ConcurrentHashMap<>();

    RunProviders(
            Engine.Settings settings, Plugins plugins, Installation installation, RunInputs inputs, ModuleTree tree) {
        this.settings = settings;
        this.plugins = plugins;
        this.installation = installation;
        this.inputs = inputs;
        this.tree = tree;
        this.constraints = ProviderResolver.requirements(tree);
        this.memoryScope = Sha256.ofParts(
                inputs.identity(), new TreeMap<>(inputs.children().environment()).toString());
        this.children = settings.launcher().open(inputs.children());
    }

    /** Installs what the configuration needs, side by side. */
    Map<ProviderSource, ProviderSchema> schemas() {
        Map<ProviderSource, ProviderSchema> schemas = new ConcurrentHashMap<>();
        Diagnostics failures = new Diagnostics();
        AtomicBoolean lasting = new AtomicBoolean();
        Tasks.forEach(List.copyOf(constraints.keySet()), inputs.parallelism(), source -> {
            try {
                schemas.put(source, supply.schema(source));
            } catch (DiagnosticException failure) {
                // A package that is there and does not start may start next time.
                lasting.compareAndSet(false, !(failure instanceof InstallException) && !packages.containsKey(source));
                failure.diagnostics()
                        .forEach(diagnostic -> failures.add(ProviderResolver.firstMention(tree, source)
                                .map(diagnostic::at)
                                .orElse(diagnostic)));
            }
            return true;
        });
        if (failures.hasErrors()) {
            throw lasting.get() ? new DiagnosticException(failures.toList()) : new InstallException(failures.toList());
        }
        return Map.copyOf(schemas);
    }

    ProviderSupply supply() {
        return supply;
    }

    Children children() {
        return children;
    }

    String memoryScope() {
        return memoryScope;
    }

    List<ProviderPackage> packages() {
        return packages.values().stream()
                .sorted(Comparator.comparing(unpacked -> unpacked.source().toString()))
                .toList();
    }

    @Override
    public void close() {
        try (children) {
            supply.close();
        }
    }

    private ProviderFactory install(ProviderSource source) {
        if (source.equals(ProviderSource.BUILT_IN)) {
            return new BuiltinProvider(inputs.folder(), inputs.remoteStates());
        }
        if (!settings.allowsProvider().test(source)) {
            throw Diagnostic.error(
                            "Provider not allowed",
                            "The administrator of this operator has not listed %s among the providers that may run."
                                    .formatted(source))
                    .exception();
        }
        ProviderPackage unpacked = installation.provider(source, constraints.getOrDefault(source, List.of()));
        packages.put(source, unpacked);
        return plugins.factory(unpacked, children, memoryScope, inputs.cancellation());
    }
}

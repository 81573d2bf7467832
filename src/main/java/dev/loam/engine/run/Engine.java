package dev.loam.engine.run;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.config.ConfigLoader;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.config.Removed;
import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.eval.RunContext;
import dev.loam.engine.install.Installation;
import dev.loam.engine.install.Installer;
import dev.loam.engine.install.Limits;
import dev.loam.engine.plugin.Plugins;
import dev.loam.engine.process.Launcher;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The engine as a library. One serves the whole process, and holds what may be kept between runs. */
public final class Engine implements AutoCloseable {
    /**
     * @param shared whether runs belong to different tenants, as in the operator: guarded providers and confined sources
     * @param allowsProvider what the administrator lets run
     */
    public record Settings(
            Path cacheDirectory,
            Limits limits,
            Optional<String> providerMirror,
            Launcher launcher,
            boolean shared,
            Predicate<ProviderSource> allowsProvider,
            boolean allowsLocalExec) {}

    private final Settings settings;
    private final Installer installer;
    private final Plugins plugins;
    private final ConfigLoader loader = new ConfigLoader();
    private final Compilations compilations = new Compilations();

    public Engine(Settings settings) {
        this(settings, settings.shared() ? Plugins.Settings.shared() : Plugins.Settings.local());
    }

    public Engine(Settings settings, Plugins.Settings pluginSettings) {
        this.settings = settings;
        this.installer = new Installer(new Installer.Settings(
                settings.cacheDirectory(),
                settings.providerMirror(),
                settings.shared(),
                System.getenv(),
                settings.limits()));
        this.plugins = new Plugins(settings.cacheDirectory(), pluginSettings);
    }

    public Installer installer() {
        return installer;
    }

    public Plugins plugins() {
        return plugins;
    }

    /**
     * Loads the configuration, installs what it needs and validates it. Throws {@link InstallException} if a provider or module
     * could not be had this time, and a plain {@link DiagnosticException} for what only a person can mend.
     */
    public Run open(RunInputs inputs) {
        Installation installation = installer.open(
                new Installer.Request(inputs.folder(), inputs.tokens(), inputs.pins(), inputs.cancellation()));
        ConfigLoader.Loaded loaded = loader.load(new ConfigLoader.Request(
                inputs.folder(),
                inputs.workspace(),
                inputs.environmentVariables(),
                inputs.variables(),
                installation,
                inputs.cancellation()));
        if (settings.shared()) {
            loaded.tree().requireFiles();
        }
        if (!settings.allowsLocalExec()) {
            refuseProvisioners(loaded.tree());
        }
        RunProviders providers = new RunProviders(settings, plugins, installation, inputs, loaded.tree());
        boolean opened = false;
        try {
            BlockGraph graph = compilations.graph(loaded.tree(), providers.schemas());
            RunContext context = new RunContext(
                    graph,
                    inputs.folder(),
                    inputs.workspace(),
                    Optional.ofNullable(inputs.children().environment().get("HOME")),
                    providers.supply(),
                    providers.children(),
                    inputs.parallelism(),
                    settings.shared(),
                    ConcurrentHashMap.newKeySet(),
                    inputs.hidden(),
                    inputs.cancellation());
            List<Diagnostic> warnings = Stream.concat(
                            loaded.tree().warnings().stream(),
                            compilations.validate(context, providers.memoryScope()).stream())
                    .toList();
            opened = true;
            return new Run(context, loaded, providers, installation, warnings);
        } finally {
            if (!opened) {
                providers.close();
            }
        }
    }

    @Override
    public void close() {
        plugins.close();
    }

    private static void refuseProvisioners(ModuleTree tree) {
        Diagnostics refusals = new Diagnostics();
        for (ModuleDefinition module : tree.modules().values()) {
            Stream.concat(
                            module.resources().values().stream().map(ResourceDeclaration::provisioners),
                            module.removed().stream().map(Removed::provisioners))
                    .flatMap(List::stream)
                    .forEach(
                            provisioner -> refusals.error(
                                    provisioner.range(),
                                    "local-exec is turned off",
                                    "The administrator of this operator does not allow provisioners. Remove the block, or use a provider's resource instead."));
        }
        refusals.throwIfErrors();
    }
}

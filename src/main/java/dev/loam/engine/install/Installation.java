package dev.loam.engine.install;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.cache.Once;
import dev.loam.engine.config.ModuleFetcher;
import dev.loam.engine.config.Version;
import dev.loam.engine.config.VersionConstraint;
import dev.loam.engine.files.Folder;
import dev.loam.engine.provider.ProviderPackage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The providers and modules of one run. Each method throws a {@link DiagnosticException}, and may be called from any thread. */
public final class Installation implements ModuleFetcher {
    private final Map<String, String> earlierPins;
    private final Map<String, String> pins = new ConcurrentHashMap<>();
    private final Once<ProviderInstaller> providers;
    private final ModuleInstaller modules;

    Installation(Fetching fetching, Folder folder, Map<String, String> earlierPins) {
        Registries registries = new Registries(fetching);
        this.earlierPins = earlierPins;
        this.providers = new Once<>(() -> new ProviderInstaller(
                origin(fetching, registries), installedByTofu(fetching, folder), LockFile.read(folder)));
        this.modules =
                new ModuleInstaller(fetching, new Once<>(() -> new ModuleResolver(fetching, registries)), folder);
    }

    /** Obeys {@code .terraform.lock.hcl} in the working directory, then the pins, then takes the newest that fits. */
    public ProviderPackage provider(ProviderSource source, List<String> constraints) {
        String key = source.toString();
        Optional<Version> pinned = Optional.ofNullable(earlierPins.get(key)).flatMap(Version::tryParse);
        try {
            ProviderPackage installed =
                    providers.get().install(source, VersionConstraint.ofProvider(constraints), pinned);
            pins.put(key, installed.version());
            return installed;
        } catch (IOException failure) {
            throw new InstallException("Cannot install provider", source + ": " + InstallException.reason(failure));
        }
    }

    @Override
    public String fetch(ModulePath module, String source, Optional<String> version) {
        String key = module.toString();
        try {
            ModuleInstaller.Installed installed = modules.install(
                    String.join(".", module.calls()), source, version, ModulePin.parse(earlierPins.get(key)));
            installed.pin().ifPresent(pin -> pins.put(key, pin.toString()));
            return installed.directory();
        } catch (IOException failure) {
            throw new InstallException("Cannot install module", module + ": " + InstallException.reason(failure));
        }
    }

    /** What was chosen, to be handed to the next run. It holds no secret. */
    public Map<String, String> pins() {
        return new TreeMap<>(pins);
    }

    private static Optional<ProviderOrigin> installedByTofu(Fetching fetching, Folder folder) {
        return fetching.settings().confined()
                        || fetching.settings().providerMirror().isPresent()
                ? Optional.empty()
                : Optional.of(new FilesystemMirror(
                        new TofuInit(folder.workingDirectory()).providers(),
                        fetching.providers(),
                        fetching.cancellation()));
    }

    private static ProviderOrigin origin(Fetching fetching, Registries registries) {
        String mirror = fetching.settings().providerMirror().orElse("");
        if (mirror.isBlank()) {
            return new ProviderRegistry(fetching, registries);
        }
        if (mirror.startsWith("https://")) {
            return new NetworkMirror(Urls.directory(Urls.parse(mirror)), fetching);
        }
        if (!Files.isDirectory(Path.of(mirror))) {
            throw new InstallException(
                    "Invalid provider mirror",
                    "LOAM_PROVIDER_MIRROR is " + Urls.shown(mirror)
                            + ", which is neither a folder nor an HTTPS address.");
        }
        return new FilesystemMirror(Path.of(mirror), fetching.providers(), fetching.cancellation());
    }
}

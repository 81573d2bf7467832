package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.files.Folder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Brings providers and modules from where users have them. One serves the whole process. */
public final class Installer {
    /**
     * @param providerMirror a folder or an HTTPS URL; if present, the only source of providers
     * @param confined whether sources act for a tenant: no local paths, no ambient credentials, no link-local hosts
     * @param environment gives the proxy and extra certificate authorities; unless confined, credentials too
     */
    public record Settings(
            Path cacheDirectory,
            Optional<String> providerMirror,
            boolean confined,
            Map<String, String> environment,
            Limits limits) {
        public Settings(Path cacheDirectory, Optional<String> providerMirror, boolean confined) {
            this(cacheDirectory, providerMirror, confined, System.getenv(), Limits.DEFAULT);
        }
    }

    /**
     * What one run brings to an installation.
     *
     * @param tokens registry tokens by host
     * @param pins the versions chosen before, by the keys that {@link Installation#pins} gave; empty to upgrade
     */
    public record Request(
            Folder folder, Map<String, String> tokens, Map<String, String> pins, Cancellation cancellation) {}

    private final Settings settings;
    private final ProviderStore providers;

    public Installer(Settings settings) {
        this.settings = settings;
        this.providers = new ProviderStore(
                new Cache(
                        settings.cacheDirectory().resolve("install"),
                        settings.limits().cacheSize()),
                settings.limits());
    }

    public Installation open(Request request) {
        return new Installation(
                request,
                () -> new ProviderInstaller(new FilesystemMirror(
                        Path.of(settings.providerMirror()
                                .orElseThrow(() -> Diagnostic.error(
                                                "No provider mirror",
                                                "Set LOAM_PROVIDER_MIRROR to a folder of providers.")
                                        .exception())),
                        providers,
                        request.cancellation())));
    }
}

package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.files.Folder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Brings providers and modules from where users have them. One serves the whole process. */
public final class Installer {
    /**
     * @param providerMirror a folder or an HTTPS URL; if present, the only source of providers
     * @param confined whether sources act for a tenant: no local paths, no ambient credentials, no link-local hosts
     */
    public record Settings(Path cacheDirectory, Optional<String> providerMirror, boolean confined) {}

    /**
     * What one run brings to an installation.
     *
     * @param tokens registry tokens by host
     * @param pins the versions chosen before, by the keys that {@link Installation#pins} gave; empty to upgrade
     */
    public record Request(
            Folder folder, Map<String, String> tokens, Map<String, String> pins, Cancellation cancellation) {}

    public Installer(Settings settings) {}

    public Installation open(Request request) {
        throw new UnsupportedOperationException();
    }
}

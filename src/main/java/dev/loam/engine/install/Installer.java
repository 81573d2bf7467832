package dev.loam.engine.install;

import dev.loam.engine.cache.Once;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.files.Folder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Brings providers, modules and sources from where users have them. One serves the whole process. */
public final class Installer {
    /**
     * @param providerMirror a folder or an HTTPS URL; if present, the only source of providers
     * @param confined whether sources act for a tenant: no local paths, no ambient credentials, no link-local hosts
     * @param environment gives the proxy and extra certificate authorities; unless confined, the user's home and SSH agent too
     */
    public record Settings(
            Path cacheDirectory,
            Optional<String> providerMirror,
            boolean confined,
            Map<String, String> environment,
            Limits limits) {}

    /**
     * What one run brings to an installation.
     *
     * @param tokens registry tokens by host, and what {@link Credentials#withGit} added
     * @param pins the versions chosen before, by the keys that {@link Installation#pins} gave; empty to upgrade
     */
    public record Request(
            Folder folder, Map<String, String> tokens, Map<String, String> pins, Cancellation cancellation) {}

    private final Settings settings;
    private final Cache cache;
    private final Once<TreeStore> trees;
    private final Once<Http> http;

    public Installer(Settings settings) {
        this.settings = settings;
        this.cache = new Cache(
                settings.cacheDirectory().resolve("install"), settings.limits().cacheSize());
        this.trees = new Once<>(() -> new TreeStore(cache, settings.limits()));
        this.http = Once.retrying(() -> new Http(settings.environment(), settings.confined()));
    }

    public Limits limits() {
        return settings.limits();
    }

    public Installation open(Request request) {
        return new Installation(fetching(request.tokens(), request.cancellation()), request.folder(), request.pins());
    }

    /** A module that is to be a root module. */
    public ModulePackage module(
            String source,
            Optional<String> version,
            Optional<String> pin,
            Map<String, String> tokens,
            Cancellation cancellation) {
        Fetching fetching = fetching(tokens, cancellation);
        return new ModuleResolver(fetching, new Registries(fetching))
                .resolve(source, version, pin.flatMap(ModulePin::parse));
    }

    public GitCheckout git(String url, GitReference reference, Map<String, String> tokens, Cancellation cancellation) {
        return reported(url, () -> new GitFetcher(fetching(tokens, cancellation)).fetch(GitUrl.parse(url), reference));
    }

    /** A tar.gz file, checked against {@code algorithm:hex} before it is unpacked. */
    public FileTree artifact(String url, String digest, Cancellation cancellation) {
        return reported(
                url,
                () -> new ArchiveFetcher(fetching(Map.of(), cancellation))
                        .fetch(Urls.parse(url), ArchiveFormat.TAR_GZIP, Optional.of(new Checksum(digest))));
    }

    private Fetching fetching(Map<String, String> tokens, Cancellation cancellation) {
        return new Fetching(settings, cache, trees, http, new Credentials(tokens), cancellation);
    }

    private static <T> T reported(String url, Cache.Work<T> fetch) {
        try {
            return fetch.run();
        } catch (IOException failure) {
            throw new InstallException(
                    "Cannot fetch source", Urls.shown(url) + ": " + InstallException.reason(failure));
        }
    }
}
